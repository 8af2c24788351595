//! Collects, during the scan, what small files and objects tell about other files.

use std::collections::{BTreeMap, BTreeSet};

use super::collectors::LAYOUTS;
use super::facts::Fact;
use super::file_names::components;
use super::pods::Pod;

/// What the files read so far tell about identity and time. The order in which they are noted does not matter.
#[derive(Debug, Default)]
pub(crate) struct Clues {
    facts: BTreeMap<String, Fact>,
    /// By the path of the file that holds them.
    pub(super) pods: BTreeMap<String, BTreeSet<Pod>>,
}

impl Clues {
    /// Reads the start of a file, if any layout learns from a file at such a path.
    pub(crate) fn note_file(&mut self, path: &str, head: &[u8]) {
        let parts = components(path);
        let reader = LAYOUTS.iter().find_map(|layout| (layout.clue)(&parts));
        if let Some(fact) = reader.and_then(|read| read(&String::from_utf8_lossy(head))) {
            self.add(path.to_owned(), fact);
        }
    }

    /// Notes that a Pod object in the file at `path` is on `node`.
    pub(crate) fn note_pod(&mut self, path: &str, namespace: &str, pod: &str, node: &str) {
        // A support bundle redacts with asterisks.
        if !node.is_empty() && !node.contains("***") {
            self.pods.entry(path.to_owned()).or_default().insert(Pod {
                namespace: namespace.to_owned(),
                name: pod.to_owned(),
                node: node.to_owned(),
            });
        }
    }

    pub(crate) fn merge(&mut self, other: Clues) {
        for (path, fact) in other.facts {
            self.add(path, fact);
        }
        for (path, pods) in other.pods {
            self.pods.entry(path).or_default().extend(pods);
        }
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
}
