//! The volumes that a claim has to be compared with. Thousands are bound, and nearly all are alike.

use std::collections::BTreeSet;

use super::index::{Index, placed};
use crate::read::object::Object;
use crate::read::store::Store;

#[derive(Default)]
pub(crate) struct Volumes<'a> {
    taken: Vec<&'a Object>,
    by_holder: Index,
    /// The first of those that fit the same claims.
    distinct: Vec<&'a Object>,
}

impl<'a> Volumes<'a> {
    pub(super) fn new(store: &'a Store) -> Self {
        let (mut volumes, mut likenesses) = (Self::default(), BTreeSet::new());
        for volume in store.all("PersistentVolume") {
            let holder = volume.setting("spec/claimRef");
            let traits = [
                "spec/storageClassName",
                "spec/capacity",
                "spec/accessModes",
                "spec/volumeMode",
            ];
            let traits = traits.map(|path| volume.setting(path).json()).join("\0");
            let labels = if holder.is_set() {
                "taken"
            } else {
                volume.labels().json()
            };
            if likenesses.insert(placed(&traits, labels)) {
                volumes.distinct.push(volume);
            }
            if holder.is_set() {
                volumes
                    .by_holder
                    .add(holder.text_at("name").into(), volumes.taken.len());
                volumes.taken.push(volume);
            }
        }
        volumes
    }

    /// Those that are reserved for a claim of this name, and one of each sort.
    pub(crate) fn for_claim(&self, name: &str) -> Vec<&'a Object> {
        let reserved = self.by_holder.get(name).iter().map(|at| self.taken[*at]);
        reserved.chain(self.distinct.iter().copied()).collect()
    }
}
