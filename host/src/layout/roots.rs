//! Recognises bundles by their marker paths, and finds the one that a file belongs to.

use rustc_hash::FxHashMap;

use super::collectors::{LAYOUTS, Layout};
use super::file_names::split;

/// The bundles of a run, by their root: a path that is empty or ends in `/`.
pub(super) struct Roots<'a> {
    /// Each one's place in [`LAYOUTS`].
    layouts: FxHashMap<&'a str, usize>,
    /// The lengths of the roots, longest first. Only these prefixes of a path need a look-up.
    lengths: Vec<usize>,
}

impl<'a> Roots<'a> {
    pub(super) fn find(paths: impl Iterator<Item = &'a str>) -> Self {
        let mut layouts = FxHashMap::default();
        let mut parts = Vec::new();
        for path in paths {
            split(path, &mut parts);
            let mut length = 0;
            for (index, part) in parts.iter().enumerate() {
                let is_marked = |layout: &&Layout| (layout.is_marker)(&parts[index..]);
                if let Some(layout) = LAYOUTS.iter().position(is_marked) {
                    // Of two bundles unpacked into one folder, the same one wins in any order.
                    let known = layouts.entry(&path[..length]).or_insert(layout);
                    *known = layout.min(*known);
                }
                length += part.len() + 1;
            }
        }
        let mut lengths: Vec<usize> = layouts.keys().map(|root: &&str| root.len()).collect();
        lengths.sort_unstable_by(|a, b| b.cmp(a));
        lengths.dedup();
        Self { layouts, lengths }
    }

    /// The innermost bundle around `path`.
    pub(super) fn around(&self, path: &str) -> Option<(&'a str, &'static Layout)> {
        let prefixes = self.lengths.iter().filter_map(|length| path.get(..*length));
        let mut folders = prefixes.filter(|prefix| prefix.is_empty() || prefix.ends_with('/'));
        folders
            .find_map(|folder| self.layouts.get_key_value(folder))
            .map(|(root, layout)| (*root, LAYOUTS[*layout]))
    }
}
