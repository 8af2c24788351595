//! One bundle as its layout sees it: what it contains, and what the layout concludes about all of it.

use std::collections::BTreeMap;

use super::clues::Clues;
use super::facts::Fact;
use super::identity::{Collected, Identity, Zone};

/// What a layout may ask about one bundle. Paths are given from the bundle's root.
#[derive(Clone, Copy)]
pub(super) struct Contents<'a> {
    /// Empty, or ending in `/`.
    pub(super) root: &'a str,
    pub(super) clues: &'a Clues,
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

    /// The folder around the root.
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
    /// For a bundle of one machine: its name, and the seconds by which its clock is east of UTC.
    pub(super) node: Option<String>,
    pub(super) offset: Option<i32>,
    /// For a bundle of several machines: their names, by their folder.
    pub(super) nodes: BTreeMap<String, String>,
}

impl Bundle {
    /// Says that a file comes from the bundle's one machine.
    pub(super) fn place_on_its_node(&self, identity: &mut Identity) {
        identity.node.clone_from(&self.node);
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
