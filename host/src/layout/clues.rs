//! Collects what small files and Pod objects tell about other files, and resolves every file's identity from it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::bundle::{Layout, Roots};
use super::{Identity, clock, installer, place, sosreport, split};

/// Whether the file's first bytes should be given to [`Clues::note_file`].
pub(crate) fn is_clue(path: &str) -> bool {
    reader(path).is_some()
}

fn reader(path: &str) -> Option<fn(&str) -> Option<Fact>> {
    Some(match path.rsplit('/').next()? {
        "hostname" | "hostname.txt" => hostname,
        "timestamp" => timestamp,
        "date" | "date_--utc" | "timedatectl" => sosreport::clock,
        name if name.ends_with(".inspect") => installer::inspected_container,
        _ => return None,
    })
}

/// What one file tells.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fact {
    Hostname(String),
    Collected(i64),
    /// What the node's clock showed, in its own zone and in UTC.
    Clock {
        local: Option<i64>,
        utc: Option<i64>,
    },
    Container {
        namespace: String,
        pod: String,
        container: Option<String>,
    },
}

fn hostname(text: &str) -> Option<Fact> {
    let name = text
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty() && !line.starts_with('#'))?;
    let is_name = name.len() <= 253
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
    // Any number of machines call themselves localhost.
    (is_name && name.split('.').next() != Some("localhost"))
        .then(|| Fact::Hostname(name.to_owned()))
}

/// A must-gather notes when each of its steps began and ended. A last line that was cut short may lack its zone.
fn timestamp(text: &str) -> Option<Fact> {
    let whole_lines = text.lines().filter(|line| line.split(' ').nth(3).is_some());
    whole_lines
        .filter_map(|line| clock::date_time(line.as_bytes()))
        .max()
        .map(Fact::Collected)
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Placement {
    namespace: String,
    pod: String,
    node: String,
}

/// What the files read so far tell about identity and time. The order in which they are noted does not matter.
#[derive(Debug, Default)]
pub(crate) struct Clues {
    facts: BTreeMap<String, Fact>,
    /// By the path of the file that holds the Pods.
    placements: BTreeMap<String, BTreeSet<Placement>>,
}

/// What holds for a whole bundle.
#[derive(Default)]
pub(super) struct Bundle {
    pub(super) collected: Option<i64>,
    pub(super) offset: Option<i32>,
    /// Host names by the folder of their machine, which is empty if the bundle is of one machine.
    pub(super) hostnames: BTreeMap<String, String>,
}

/// The node of each (bundle root, namespace, pod), or `None` where the evidence disagrees.
type Nodes<'a> = FxHashMap<(Option<&'a str>, &'a str, &'a str), Option<&'a str>>;

impl Clues {
    pub(crate) fn note_file(&mut self, path: &str, head: &[u8]) {
        let fact = reader(path)
            .and_then(|read| read(String::from_utf8_lossy(head).trim_start_matches('\u{feff}')));
        if let Some(fact) = fact {
            self.add(path.to_owned(), fact);
        }
    }

    /// Notes that a Pod object in the file at `path` is on `node`.
    pub(crate) fn note_pod(&mut self, path: &str, namespace: &str, pod: &str, node: &str) {
        if !node.is_empty() && !node.contains("***") {
            let placement = Placement {
                namespace: namespace.to_owned(),
                pod: pod.to_owned(),
                node: node.to_owned(),
            };
            self.placements
                .entry(path.to_owned())
                .or_default()
                .insert(placement);
        }
    }

    pub(crate) fn merge(&mut self, other: Clues) {
        for (path, fact) in other.facts {
            self.add(path, fact);
        }
        for (path, placements) in other.placements {
            self.placements.entry(path).or_default().extend(placements);
        }
    }

    /// The identity of each of `paths`, which are all the paths of the run.
    pub(crate) fn resolve(&self, paths: &[&str]) -> Vec<Identity> {
        let roots = Roots::find(paths);
        let nodes = self.nodes(&roots);
        let mut bundles = FxHashMap::default();
        let mut parts = Vec::new();
        let identify = |path| {
            let mut identity = Identity::default();
            let around = roots.around(path);
            split(
                &path[around.map_or(0, |(root, _)| root.len())..],
                &mut parts,
            );
            place::anywhere(&parts, &mut identity);
            identity.scraped = parts.last().and_then(|name| clock::in_name(name));
            if let Some((root, layout)) = around {
                let bundle = bundles
                    .entry(root)
                    .or_insert_with(|| self.bundle(root, layout));
                identity.layout = Some(layout.name().to_owned());
                identity.collected = bundle.collected;
                place::in_bundle(layout, bundle, &parts, &mut identity);
            }
            if let Some(Fact::Container {
                namespace,
                pod,
                container,
            }) = self.inspection_of(path)
            {
                identity.set_pod(namespace, pod, container.as_deref());
            }
            if let (None, Some(namespace), Some(pod)) =
                (&identity.node, &identity.namespace, &identity.pod)
            {
                let listed = nodes.get(&(
                    around.map(|(root, _)| root),
                    namespace.as_str(),
                    pod.as_str(),
                ));
                identity.node = listed
                    .copied()
                    .unwrap_or_else(|| place::node_of_static_pod(&identity))
                    .map(str::to_owned);
            }
            identity
        };
        paths.iter().copied().map(identify).collect()
    }

    /// The node of a pod whose object is in the file at `path`. A dump in one file has both Pods and their logs.
    pub(crate) fn node_in_file(&self, path: &str, namespace: &str, pod: &str) -> Option<&str> {
        let first = Placement {
            namespace: namespace.to_owned(),
            pod: pod.to_owned(),
            node: String::new(),
        };
        let found = self.placements.get(path)?.range(first..).next()?;
        (found.namespace == namespace && found.pod == pod).then_some(&found.node)
    }

    /// A tar can hold one path twice; the same fact wins in any order.
    fn add(&mut self, path: String, fact: Fact) {
        if self.facts.get(&path).is_none_or(|known| fact > *known) {
            self.facts.insert(path, fact);
        }
    }

    pub(super) fn fact(&self, folder: &str, name: &str) -> Option<&Fact> {
        self.facts.get(&format!("{folder}{name}"))
    }

    /// The facts below `folder`, by their path from there.
    pub(super) fn below(&self, folder: String) -> impl Iterator<Item = (&str, &Fact)> {
        self.facts
            .range(folder.clone()..)
            .map_while(move |(path, fact)| Some((path.strip_prefix(&folder)?, fact)))
    }

    /// `<name>-<id>.log` is described by `<name>-<id>.inspect`.
    fn inspection_of(&self, path: &str) -> Option<&Fact> {
        let (stem, _) = super::names::uncompressed(path).rsplit_once('.')?;
        stem.as_bytes()
            .last_chunk::<12>()
            .filter(|id| id.iter().all(u8::is_ascii_hexdigit))?;
        self.fact(stem, ".inspect")
    }

    fn nodes<'a>(&'a self, roots: &Roots<'a>) -> Nodes<'a> {
        let mut nodes = Nodes::default();
        for (path, placements) in &self.placements {
            let root = roots.around(path).map(|(root, _)| root);
            for Placement {
                namespace,
                pod,
                node,
            } in placements
            {
                nodes
                    .entry((root, namespace, pod))
                    .or_insert(Some(node))
                    .take_if(|known| known != node);
            }
        }
        nodes
    }

    fn bundle(&self, root: &str, layout: Layout) -> Bundle {
        let mut bundle = match layout {
            Layout::Installer => installer::bundle(self, root),
            Layout::Sosreport => sosreport::bundle(self, root),
            Layout::MustGather => {
                let parent = root
                    .trim_end_matches('/')
                    .trim_end_matches(|character| character != '/');
                let time = |folder| match self.fact(folder, "timestamp") {
                    Some(Fact::Collected(time)) => Some(*time),
                    _ => None,
                };
                // The inner file has the cluster's clock, and the outer one the clock of whoever collected it.
                Bundle {
                    collected: time(root).or_else(|| time(parent)),
                    ..Bundle::default()
                }
            }
            _ => Bundle::default(),
        };
        bundle.collected = bundle
            .collected
            .or_else(|| root.rsplit('/').find_map(time_in_bundle_name));
        bundle
    }
}

/// Only the collectors' own names count: any other folder may be named for the day on which a ticket was opened.
fn time_in_bundle_name(name: &str) -> Option<i64> {
    if name.starts_with("sosreport-") {
        return clock::day_in_name(name);
    }
    ["log-bundle-", "support-bundle-", "insights-"]
        .iter()
        .find_map(|prefix| clock::in_name(name.strip_prefix(prefix)?))
}
