//! Finds places in a list by a key, or by a name that is near one.

use std::collections::BTreeMap;

/// A name is compared with this many on each side of it in the alphabet, when a slip is looked for.
const NEIGHBOURS: usize = 100;

/// Places in a list, under keys of any meaning.
#[derive(Default)]
pub(crate) struct Index(BTreeMap<String, Vec<usize>>);

impl Index {
    pub(crate) fn add(&mut self, key: String, place: usize) {
        let places = self.0.entry(key).or_default();
        if places.last() != Some(&place) {
            places.push(place);
        }
    }

    pub(crate) fn get(&self, key: &str) -> &[usize] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }

    /// All those in a namespace.
    pub(crate) fn within(&self, namespace: &str) -> impl Iterator<Item = usize> {
        crate::read::beginning(&self.0, placed(namespace, ""))
            .flatten()
            .copied()
    }

    /// Those in a namespace whose names sort near one.
    pub(crate) fn around(&self, namespace: &str, name: &str) -> Vec<usize> {
        let (prefix, own) = (placed(namespace, ""), placed(namespace, name));
        let is_inside = |(key, _): &(&String, &Vec<usize>)| key.starts_with(&prefix);
        let before = self
            .0
            .range(..own.clone())
            .rev()
            .take_while(is_inside)
            .take(NEIGHBOURS);
        let after = self.0.range(own..).take_while(is_inside).take(NEIGHBOURS);
        after
            .chain(before)
            .flat_map(|(_, places)| places)
            .copied()
            .collect()
    }
}

pub(crate) fn placed(namespace: &str, name: &str) -> String {
    [namespace, "\0", name].concat()
}
