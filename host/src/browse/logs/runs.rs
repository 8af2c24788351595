//! Tells the logs of a container's earlier runs from that of its latest.

use rustc_hash::FxHashMap;

use crate::order::Source;
use crate::parse::Format;

/// For each source, whether its container was started again afterwards.
///
/// Collectors that ask the API put `previous` in the name. The kubelet numbers its files. Where a runtime names each
/// run by an id, only their times tell.
pub(super) fn earlier(sources: &[Source]) -> Vec<bool> {
    let mut is_earlier: Vec<bool> = sources.iter().map(is_named_previous).collect();
    let mut containers = FxHashMap::<_, Vec<usize>>::default();
    for (place, source) in sources.iter().enumerate() {
        let identity = &source.identity;
        if identity.container.is_some() && !is_earlier[place] && source.format != Format::Stream {
            let names = (&identity.namespace, &identity.pod, &identity.container);
            let (folder, _) = source.path.rsplit_once('/').unwrap_or_default();
            containers.entry((folder, names)).or_default().push(place);
        }
    }
    for runs in containers.into_values() {
        let order = |place: usize| {
            (
                stem(&sources[place]).parse::<u64>().ok(),
                sources[place].began,
            )
        };
        let run = |place: usize| (stem(&sources[place]), sources[place].part);
        let latest = runs.iter().copied().max_by_key(|place| order(*place));
        for (place, latest) in runs.into_iter().filter_map(|place| Some((place, latest?))) {
            is_earlier[place] = run(place) != run(latest) && order(place) < order(latest);
        }
    }
    is_earlier
}

/// The file's name without what follows `.log`, which rotation adds to within one run.
fn stem(source: &Source) -> &str {
    let file = source.path.rsplit('/').next().unwrap_or_default();
    file.rsplit_once(".log").map_or(file, |(stem, _)| stem)
}

fn is_named_previous(source: &Source) -> bool {
    let identity = &source.identity;
    let is_a_pods = identity.pod.is_some() || identity.container.is_some();
    let stem = stem(source);
    (is_a_pods || identity.workload.is_some())
        && (stem.starts_with("previous.")
            || stem.ends_with("previous")
            || source.path.contains("/logs-previous/"))
}
