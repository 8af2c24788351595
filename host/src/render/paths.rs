//! Shortens the long paths of bundles, keeping the parts that tell files apart.

use std::collections::HashMap;

use unicode_width::UnicodeWidthStr;

use crate::names::{FOLDERS_LEFT_OUT, abbreviates};
use crate::report::{Evidence, Report, Source};

/// A shared folder this short stays on each path, where a terminal can open it.
const LONGEST_KEPT_FOLDER: usize = 16;

pub(super) struct Paths<'a> {
    /// The folder that holds every source, with its final slash. May be empty.
    folder: &'a str,
    /// How often each name occurs in the sources' paths.
    uses: HashMap<&'a str, usize>,
    sources: &'a [Source],
}

impl<'a> Paths<'a> {
    pub(super) fn new(report: &'a Report) -> Self {
        let paths = || report.sources.iter().map(|source| source.path.as_str());
        let shared = paths().reduce(|shared, path| {
            let length = shared
                .bytes()
                .zip(path.bytes())
                .take_while(|(left, right)| left == right)
                .count();
            &shared[..shared.floor_char_boundary(length)]
        });
        let folder = shared.and_then(|shared| Some(&shared[..=shared.rfind('/')?]));
        let mut uses = HashMap::new();
        paths()
            .flat_map(|path| path.split('/'))
            .for_each(|name| *uses.entry(name).or_insert(0) += 1);
        Self {
            folder: folder
                .filter(|folder| folder.len() > LONGEST_KEPT_FOLDER)
                .unwrap_or(""),
            uses,
            sources: &report.sources,
        }
    }

    /// The folder that [`relative`](Self::relative) leaves out.
    pub(super) fn folder(&self) -> Option<&'a str> {
        Some(self.folder.trim_end_matches(['/', '!'])).filter(|folder| !folder.is_empty())
    }

    pub(super) fn relative<'p>(&self, path: &'p str) -> &'p str {
        path.strip_prefix(self.folder).unwrap_or(path)
    }

    /// `file:line`, in `width` columns if that leaves enough to tell the file from all others.
    pub(super) fn location(&self, quote: &Evidence, width: usize) -> String {
        let line = format!(":{}", quote.line);
        self.shorten(
            self.relative(&quote.source),
            width.saturating_sub(line.len()),
        ) + &line
    }

    /// Replaces folders with `…`, the commonest first: `namespaces` and `logs` go, and a pod's name stays.
    pub(super) fn shorten(&self, path: &str, width: usize) -> String {
        const DEEPEST: usize = 32;
        let mut names: Vec<&str> = path.rsplitn(DEEPEST, '/').collect();
        names.reverse();
        let mut by_use = Vec::from_iter(0..names.len() - 1);
        by_use.sort_by_key(|&at| std::cmp::Reverse(self.uses.get(names[at])));
        let mut short = path.to_owned();
        for at in by_use {
            if short.width() <= width {
                break;
            }
            let name = std::mem::replace(&mut names[at], FOLDERS_LEFT_OUT);
            let mut kept = names.clone();
            kept.dedup_by(|left, right| *left == FOLDERS_LEFT_OUT && *right == FOLDERS_LEFT_OUT);
            if self.fits_another(&kept, path) {
                names[at] = name;
            } else {
                short = kept.join("/");
            }
        }
        short
    }

    /// Whether `whydown show` could take `short` for another file than `path`.
    fn fits_another(&self, short: &[&str], path: &str) -> bool {
        let named = || short.iter().filter(|name| **name != FOLDERS_LEFT_OUT);
        let rarest = named().min_by_key(|name| self.uses.get(**name));
        let others = self.sources.iter().map(|it| self.relative(&it.path));
        others
            .filter(|other| short.last().is_some_and(|file| other.ends_with(file)))
            .filter(|other| *other != path && rarest.is_some_and(|name| other.contains(name)))
            .any(|other| abbreviates(short, &Vec::from_iter(other.split('/'))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn report(paths: impl IntoIterator<Item = String>) -> Report {
        let sources = paths
            .into_iter()
            .map(|path| Source {
                path,
                ..Source::default()
            })
            .collect();
        Report {
            sources,
            ..Report::default()
        }
    }

    #[test]
    fn a_long_path_keeps_its_pod_and_file() {
        let pods = ["etcd-cp-0.lab.example.net", "etcd-cp-1.lab.example.net"];
        let report = report(pods.map(|pod| {
            format!(
                "gather.tar.gz!/image/namespaces/openshift-etcd/pods/{pod}/etcd/logs/current.log"
            )
        }));
        let quote = Evidence {
            source: report.sources[1].path.clone(),
            line: 12,
            ..Evidence::default()
        };
        let paths = Paths::new(&report);
        assert_eq!(
            paths.location(&quote, 80),
            "etcd-cp-1.lab.example.net/etcd/logs/current.log:12"
        );
        assert_eq!(
            paths.location(&quote, 44),
            "etcd-cp-1.lab.example.net/…/current.log:12"
        );
        assert_eq!(
            paths.folder(),
            Some("gather.tar.gz!/image/namespaces/openshift-etcd/pods")
        );
    }

    #[test]
    fn names_that_differ_inside_a_character_share_only_their_folder() {
        let report = report(["é", "è"].map(|name| format!("collected/on/monday/{name}.log")));
        assert_eq!(
            Paths::new(&report).relative(&report.sources[0].path),
            "é.log"
        );
    }
}
