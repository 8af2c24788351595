//! Judges symbolic links. None is followed: a target inside the input is read under its own name, and one outside
//! it is not the sender's to have read.

use rustc_hash::FxHashSet;

use super::Omission;
use super::place::{Place, SYSTEM_FOLDERS};
use super::refusal::Refusal;
use crate::layout;

/// A link, in a folder or in an archive.
pub(super) struct Link<'a> {
    pub(super) place: Place<'a>,
    /// Its path from the root of the folder or archive.
    pub(super) within: &'a str,
    pub(super) target: &'a str,
}

/// Why a link's target is not in the input.
#[derive(Clone, Copy)]
pub(super) enum Absence {
    Outside,
    Missing,
}

impl Link<'_> {
    /// Whether the input is a copy of a node's files, and so `holds` the absolute target below one of its folders.
    pub(super) fn has_copied_target(&self, holds: &dyn Fn(&str) -> bool) -> bool {
        let Some(target) = self.target.strip_prefix('/').and_then(normalized) else {
            return false;
        };
        !target.is_empty()
            && folders_above(self.within).any(|root| {
                let copy = format!("{root}{target}");
                copy != self.within && holds(&copy)
            })
    }

    /// Whether evidence is lost with the target.
    pub(super) fn judge(&self, absence: Absence, holds: &dyn Fn(&str) -> bool) -> Omission {
        let (harmless, loss): (_, fn(String) -> Refusal) = match absence {
            Absence::Outside => ("a link that leads out of the input", Refusal::LinkLeadsOut),
            Absence::Missing => ("a link that leads nowhere", Refusal::LinkDangles),
        };
        if self.is_ordinary(holds) {
            Omission::Harmless(harmless)
        } else {
            Omission::Loss(loss(self.target.into()))
        }
    }

    fn is_ordinary(&self, holds: &dyn Fn(&str) -> bool) -> bool {
        let mut steps = self.target.split('/');
        let top = steps.find(|step| !matches!(*step, "" | "." | ".."));
        // sos copies each link as it stands, and chooses for itself which targets to collect.
        let is_in_sosreport = self.place.is_in_sosreport()
            || folders_above(self.within).any(|root| holds(&format!("{root}sos_commands")));
        let leads_to_device = self.target.starts_with("/dev/");
        if is_in_sosreport || leads_to_device || layout::skip_reason(self.within).is_some() {
            return true;
        }
        let names_evidence = |place: Place<'_>| place.names_log() || place.names_archive();
        let is_systems = self.place.is_in_system_folder()
            || top.is_some_and(|top| SYSTEM_FOLDERS.contains(&top));
        is_systems && !names_evidence(self.place) && !names_evidence(Place::new(self.target, 0))
    }
}

/// The root, and then each folder on the way to `path`, with its slash.
fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    let ends = path.match_indices('/').map(|(slash, _)| slash + 1);
    [0].into_iter().chain(ends).map(|end| &path[..end])
}

/// Without `.`, `..` and needless slashes. `None` if it leads above its root.
fn normalized(path: &str) -> Option<String> {
    let mut steps = Vec::new();
    for step in path.split('/') {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()?),
            _ => steps.push(step),
        }
    }
    Some(steps.join("/"))
}

/// What an archive holds. Its links are judged at the end, since a target may come after its link.
#[derive(Default)]
pub(super) struct Contents {
    /// Hashes of the paths of all members and of the folders above them.
    paths: FxHashSet<u64>,
    link_paths: FxHashSet<u64>,
    links: Vec<StoredLink>,
}

struct StoredLink {
    name: String,
    within: String,
    target: String,
}

impl Contents {
    pub(super) fn add(&mut self, member: &str) {
        /// No real path is deeper, and each folder takes memory.
        const DEEPEST: usize = 32;
        let member = normalized(member).unwrap_or_default();
        let ends = member.rmatch_indices('/').map(|(slash, _)| slash);
        for end in [member.len()].into_iter().chain(ends).take(DEEPEST) {
            if !self.paths.insert(hash(&member[..end])) {
                break;
            }
        }
    }

    /// `name` is what the report calls the `member`, which has been added.
    pub(super) fn add_link(&mut self, name: String, member: &str, target: String) {
        let within = normalized(member).unwrap_or_default();
        self.link_paths.insert(hash(&within));
        self.links.push(StoredLink {
            name,
            within,
            target,
        });
    }

    pub(super) fn holds(&self, member: &str) -> bool {
        normalized(member).is_some_and(|path| self.holds_normalized(&path))
    }

    /// What lies behind another link is judged with that link.
    fn holds_normalized(&self, path: &str) -> bool {
        let is_link = |folder: &str| {
            self.link_paths
                .contains(&hash(folder.trim_end_matches('/')))
        };
        path.is_empty() || self.paths.contains(&hash(path)) || folders_above(path).any(is_link)
    }

    /// The links whose targets the archive lacks, by name. `given` is as in [`Place`].
    pub(super) fn broken_links(&self, given: usize) -> impl Iterator<Item = (&str, Omission)> {
        self.links.iter().filter_map(move |stored| {
            let link = Link {
                place: Place::new(&stored.name, given),
                within: &stored.within,
                target: &stored.target,
            };
            let holds = |path: &str| self.paths.contains(&hash(path));
            let inside = normalized(&format!("{}/../{}", link.within, link.target))
                .filter(|_| !link.target.starts_with('/'));
            let absence = match inside {
                Some(target) if target != link.within && self.holds_normalized(&target) => {
                    return None;
                }
                Some(_) => Absence::Missing,
                None if link.has_copied_target(&holds) => return None,
                None => Absence::Outside,
            };
            Some((stored.name.as_str(), link.judge(absence, &holds)))
        })
    }
}

fn hash(path: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(path.as_bytes())
}
