//! Settles every file's identity, once all paths and clues are known.

use rustc_hash::FxHashMap;

use super::bundle::{Bundle, Contents};
use super::clues::Clues;
use super::collectors::{LAYOUTS, Layout};
use super::facts::Fact;
use super::file_names::{split, uncompressed};
use super::identity::{Identity, Zone};
use super::pods::{Pods, node_of_static_pod};
use super::roots::Roots;
use super::{container_log, dates};

/// The length of a container's id as runtimes abbreviate it.
const SHORT_ID: usize = 12;

/// A file, or a section of one, as the scan found it.
#[derive(Clone, Copy)]
pub(crate) struct Found<'a> {
    pub(crate) path: &'a str,
    /// What its content says of its origin. It overrides what the path says.
    pub(crate) stated: &'a Identity,
}

/// The identity of each of `files`, which are all those of the run.
pub(crate) fn resolve(files: &[Found<'_>], clues: &Clues) -> Vec<Identity> {
    let mut resolver = Resolver::new(files, clues);
    files.iter().map(|file| resolver.identify(file)).collect()
}

struct Resolver<'a> {
    clues: &'a Clues,
    roots: Roots<'a>,
    /// By root, as far as they have been surveyed.
    bundles: FxHashMap<&'a str, Bundle>,
    /// By the root of their bundle. A Pod places logs only in its own.
    pods: FxHashMap<Option<&'a str>, Pods<'a>>,
    /// Those of single files, as far as they were asked for.
    pods_in_file: FxHashMap<&'a str, Pods<'a>>,
    /// A buffer for a path's components.
    parts: Vec<&'a str>,
}

impl<'a> Resolver<'a> {
    fn new(files: &'a [Found<'a>], clues: &'a Clues) -> Self {
        let roots = Roots::find(files.iter().map(|file| file.path));
        let mut pods = FxHashMap::<_, Pods<'_>>::default();
        for (path, listed) in &clues.pods {
            let root = roots.around(path).map(|(root, _)| root);
            pods.entry(root).or_default().add(listed);
        }
        Self {
            clues,
            roots,
            bundles: FxHashMap::default(),
            pods,
            pods_in_file: FxHashMap::default(),
            parts: Vec::new(),
        }
    }

    fn identify(&mut self, file: &Found<'a>) -> Identity {
        let around = self.roots.around(file.path);
        let root = around.map(|(root, _)| root);
        split(&file.path[root.map_or(0, str::len)..], &mut self.parts);
        let mut identity = in_any_tree(&self.parts);
        if let Some((root, layout)) = around {
            let clues = self.clues;
            let bundle = self.bundles.entry(root);
            let bundle = bundle.or_insert_with(|| survey(layout, Contents { root, clues }));
            identity.layout = Some(layout.name.to_owned());
            identity.bundle = Some(root.len());
            identity.collected = bundle.collected;
            (layout.identify)(bundle, &self.parts, &mut identity);
        }
        if let Some(Fact::Container {
            namespace,
            pod,
            container,
        }) = self.inspection_of(file.path)
        {
            identity.set_pod(namespace, pod, container.as_deref());
        }
        self.complete_from_pods(file.path, root, &mut identity);
        identity.overlay(file.stated);
        if file.stated.pod.is_some() {
            self.complete_from_pods(file.path, root, &mut identity);
        }
        if identity.container.is_some() {
            identity.zone = Zone::OfContainer;
        }
        identity
    }

    /// `<name>-<id>.log` is described by `<name>-<id>.inspect`.
    fn inspection_of(&self, path: &str) -> Option<&'a Fact> {
        let (stem, _) = uncompressed(path).rsplit_once('.')?;
        let id = stem.as_bytes().last_chunk::<SHORT_ID>()?;
        let is_id = id.iter().all(u8::is_ascii_hexdigit);
        is_id.then(|| self.clues.fact(stem, ".inspect"))?
    }

    /// The nearest Pods know best: a dump in one file has both Pods and their logs.
    fn complete_from_pods(
        &mut self,
        path: &'a str,
        root: Option<&'a str>,
        identity: &mut Identity,
    ) {
        if identity.pod.is_none() {
            return;
        }
        if let Some(listed) = self.clues.pods.get(path) {
            let in_file = self.pods_in_file.entry(path).or_insert_with(|| {
                let mut pods = Pods::default();
                pods.add(listed);
                pods
            });
            if in_file.complete(identity) {
                return;
            }
        }
        if !self
            .pods
            .get(&root)
            .is_some_and(|pods| pods.complete(identity))
            && let (None, Some(namespace), Some(pod), Some(container)) = (
                &identity.node,
                &identity.namespace,
                &identity.pod,
                &identity.container,
            )
        {
            identity.node = node_of_static_pod(namespace, pod, container).map(str::to_owned);
        }
    }
}

/// What a path plainly says wherever it stands.
fn in_any_tree(parts: &[&str]) -> Identity {
    let mut identity = Identity {
        scraped: parts.last().and_then(|name| dates::in_name(name)),
        ..Identity::default()
    };
    if let Some(log) = container_log(parts) {
        identity.namespace = log.namespace.map(str::to_owned);
        identity.pod = log.pod.map(str::to_owned);
        identity.container = log.container.map(str::to_owned);
        identity.zone = Zone::OfContainer;
    } else {
        for layout in LAYOUTS {
            (layout.identify_anywhere)(parts, &mut identity);
        }
    }
    identity
}

fn survey(layout: &Layout, contents: Contents<'_>) -> Bundle {
    let mut bundle = (layout.survey)(&contents);
    // Only the collectors' own names count: any other folder may be named for the day on which a ticket was opened.
    let in_name = |name| {
        LAYOUTS
            .iter()
            .find_map(|layout| (layout.collected_in_name)(name))
    };
    bundle.collected = bundle
        .collected
        .or_else(|| contents.root.rsplit('/').find_map(in_name));
    bundle
}
