//! Collects, during the scan, what small files and objects tell about other files.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::collectors::LAYOUTS;
use super::facts::Fact;
use super::file_names::components;
use super::pods::Pod;
use crate::parse::Event;

/// What the files read so far tell about identity and time. The order in which they are noted does not matter.
#[derive(Debug, Default)]
pub(crate) struct Clues {
    facts: BTreeMap<String, Fact>,
    /// By the path of the file that holds them.
    pub(super) pods: BTreeMap<String, BTreeSet<Pod>>,
    pub(super) nodes: BTreeMap<String, BTreeSet<Node>>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Node {
    pub(super) name: String,
    pub(super) addresses: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct NodeBody {
    status: NodeStatus,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct NodeStatus {
    addresses: Vec<NodeAddress>,
}

#[derive(Deserialize)]
struct NodeAddress {
    address: String,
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

    /// Notes an object in the file at `path`, if it is a Pod or a Node.
    pub(crate) fn note_object(&mut self, path: &str, object: &Event) {
        let field = |name| object.field(name).filter(|value| !value.is_empty());
        match (field("kind"), field("name")) {
            (Some("Pod"), Some(name)) => {
                self.note_pod(path, field("namespace"), name, field("node"))
            }
            (Some("Node"), Some(name)) => {
                let body: NodeBody =
                    serde_json::from_str(object.get(object.message)).unwrap_or_default();
                let addresses = body.status.addresses.into_iter().map(|it| it.address);
                self.nodes.entry(path.to_owned()).or_default().insert(Node {
                    name: name.to_owned(),
                    addresses: addresses.collect(),
                });
            }
            _ => {}
        }
    }

    pub(super) fn note_pod(
        &mut self,
        path: &str,
        namespace: Option<&str>,
        name: &str,
        node: Option<&str>,
    ) {
        self.pods.entry(path.to_owned()).or_default().insert(Pod {
            namespace: namespace.map(str::to_owned),
            name: name.to_owned(),
            // A support bundle redacts with asterisks.
            node: node.filter(|node| !node.contains("***")).map(str::to_owned),
        });
    }

    pub(crate) fn merge(&mut self, other: Clues) {
        for (path, fact) in other.facts {
            self.add(path, fact);
        }
        for (path, pods) in other.pods {
            self.pods.entry(path).or_default().extend(pods);
        }
        for (path, nodes) in other.nodes {
            self.nodes.entry(path).or_default().extend(nodes);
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
