//! One bundle as its layout sees it: what it contains, and what the layout concludes about all of it.

use std::collections::BTreeMap;

use super::clues::{Clues, Node};
use super::facts::{Fact, is_host_name};
use super::file_names::components;
use super::identity::{Collected, Identity, Zone};
use super::resolve::Found;

/// What a layout may ask about one bundle. Paths are given from the bundle's root.
#[derive(Clone, Copy)]
pub(super) struct Contents<'a> {
    /// Empty, or ending in `/`.
    pub(super) root: &'a str,
    pub(super) clues: &'a Clues,
    pub(super) files: &'a [&'a Found<'a>],
    pub(super) nodes: &'a [&'a Node],
}

impl<'a> Contents<'a> {
    pub(super) fn fact(&self, path: &str) -> Option<&'a Fact> {
        self.clues.fact(self.root, path)
    }

    /// The facts below `folder`, which is empty or ends in `/`, by their path from there.
    pub(super) fn facts_below(
        &self,
        folder: &str,
    ) -> impl Iterator<Item = (&'a str, &'a Fact)> + use<'a> {
        self.clues.below(format!("{}{folder}", self.root))
    }

    /// The name in the first of these files that has one.
    pub(super) fn hostname(&self, paths: &[&str]) -> Option<String> {
        paths.iter().find_map(|path| match self.fact(path)? {
            Fact::Hostname(name) => Some(name.clone()),
            _ => None,
        })
    }

    /// The components of each file's path.
    pub(super) fn paths(&self) -> impl Iterator<Item = Vec<&'a str>> + use<'a> {
        let root = self.root.len();
        self.files
            .iter()
            .map(move |file| components(&file.path[root..]))
    }

    /// The machine that wrote the journals at these paths. It may have been renamed, so each journal votes for the
    /// last name that it has.
    pub(super) fn host_of_journals(&self, is_journal: fn(&[&str]) -> bool) -> Option<String> {
        let mut votes = BTreeMap::<&str, usize>::new();
        for (file, _) in self
            .files
            .iter()
            .zip(self.paths())
            .filter(|(_, parts)| is_journal(parts))
        {
            if let Some(host) = file.hosts.iter().rfind(|host| is_host_name(host)) {
                *votes.entry(host).or_default() += 1;
            }
        }
        let (host, _) = votes.into_iter().max_by_key(|(_, count)| *count)?;
        Some(host.to_owned())
    }

    /// The folder around the root, to be asked for facts.
    pub(super) fn parent(&self) -> Self {
        let folder = self.root.trim_end_matches('/');
        Self {
            root: folder.trim_end_matches(|character| character != '/'),
            ..*self
        }
    }
}

/// What holds for a whole bundle.
#[derive(Default)]
pub(super) struct Bundle {
    pub(super) collected: Option<Collected>,
    /// For a bundle of one machine: its name, another name, and the seconds by which its clock is east of UTC.
    pub(super) node: Option<String>,
    pub(super) alias: Option<String>,
    pub(super) offset: Option<i32>,
    /// For a bundle of several machines: their names, by their folder.
    pub(super) nodes: BTreeMap<String, String>,
}

impl Bundle {
    /// Says that a file comes from the bundle's one machine.
    pub(super) fn place_on_its_node(&self, identity: &mut Identity) {
        identity.node.clone_from(&self.node);
        identity.hostname.clone_from(&self.alias);
        if let (Zone::OfNode, Some(offset)) = (identity.zone, self.offset) {
            identity.zone = Zone::NodeAt(offset);
        }
    }

    /// Says that a file comes from the machine that `folder` holds, which is often named by its address.
    pub(super) fn place_in_folder(&self, folder: &str, identity: &mut Identity) {
        let name = self.nodes.get(folder).filter(|name| *name != folder);
        identity.hostname = name.map(|_| folder.to_owned());
        identity.node = Some(name.map_or(folder, String::as_str).to_owned());
    }
}
