//! The layouts: a file for each collector, which fills one [`Layout`] and is listed in [`LAYOUTS`].
//!
//! A path is given as its components, to be matched with slice patterns. `docs/extending.md` shows how to add one.

mod agent_gather;
mod any_tree;
mod cluster_info;
mod eks;
mod gpu_operator;
mod harvester;
mod insights;
mod install_log;
mod installer;
mod journal;
mod kind;
mod microk8s;
mod minikube;
mod must_gather;
mod node_folders;
mod rancher;
mod sosreport;
mod talos;
mod troubleshoot;
mod whydown;

use super::bundle::{Bundle, Contents};
use super::facts::Reader;
use super::identity::{Collected, Identity};
use super::resolve::Found;
use super::sections::Sectioning;

/// Where the markers of two layouts give the same root, the earlier one wins.
pub(super) const LAYOUTS: &[&Layout] = &[
    &any_tree::LAYOUT,
    &whydown::LAYOUT,
    &installer::LAYOUT,
    // It has a few objects where a must-gather has them.
    &insights::LAYOUT,
    &must_gather::LAYOUT,
    &gpu_operator::LAYOUT,
    &sosreport::LAYOUT,
    &kind::LAYOUT,
    &troubleshoot::LAYOUT,
    &harvester::LAYOUT,
    &talos::LAYOUT,
    &microk8s::LAYOUT,
    &rancher::LAYOUT,
    &eks::LAYOUT,
    &agent_gather::LAYOUT,
    &cluster_info::LAYOUT,
    &node_folders::LAYOUT,
    &minikube::LAYOUT,
    &install_log::LAYOUT,
    &journal::LAYOUT,
];

/// What one collector writes. A layout fills what it needs, and takes the rest from [`Layout::NOTHING`].
pub(super) struct Layout {
    /// As reports and plugins know it.
    pub(super) name: &'static str,

    // These get paths from the bundle's root, after the scan.
    /// Whether only this layout has such a path directly below its root.
    pub(super) is_marker: fn(&[&str]) -> bool,
    /// Concludes what holds for a whole bundle.
    pub(super) survey: fn(&Contents<'_>) -> Bundle,
    /// Adds to the identity of one of its files.
    pub(super) identify: fn(&Bundle, &[&str], &mut Identity),
    /// Reads the name that the collector gives the folder or archive. It counts if the survey finds no date.
    pub(super) collected_in_name: fn(&str) -> Option<Collected>,

    // These are asked of every path in any tree, since a stream's bundle is known only at its end. They match the
    // path's end, and must be sure of it.
    /// How to read a small file that tells of others. The survey gets the fact.
    pub(super) clue: fn(&[&str]) -> Option<Reader>,
    /// Why a file is not read: it only repeats others, or could only mislead.
    pub(super) skip: fn(&[&str]) -> Option<&'static str>,
    /// Whether a file is what a container printed. No objects are looked for in it.
    pub(super) container_log: for<'a> fn(&[&'a str]) -> Option<ContainerLog<'a>>,
    /// Identifies any other file that is unmistakable even when it was taken out of its bundle.
    pub(super) identify_anywhere: fn(&[&str], &mut Identity),
    /// Where objects are saved without their kind.
    pub(super) kinds: &'static [KindAt],

    // These are for layouts that are one file.
    /// Whether a file that is in no bundle has this layout, by what the scan found in it.
    pub(super) is_file: fn(&Found<'_>) -> bool,
    /// How one file holds many logs.
    pub(super) sections: Option<Sectioning>,
}

impl Layout {
    const NOTHING: Self = Self {
        name: "",
        is_marker: |_| false,
        survey: |_| Bundle::default(),
        identify: |_, _, _| {},
        collected_in_name: |_| None,
        clue: |_| None,
        skip: |_| None,
        container_log: |_| None,
        identify_anywhere: |_, _| {},
        kinds: &[],
        is_file: |_| false,
        sections: None,
    };
}

/// As much as a path says of the container that wrote the file.
#[derive(Clone, Copy, Default)]
pub(super) struct ContainerLog<'a> {
    pub(super) namespace: Option<&'a str>,
    pub(super) pod: Option<&'a str>,
    pub(super) container: Option<&'a str>,
}

impl<'a> ContainerLog<'a> {
    fn of(namespace: &'a str, pod: &'a str, container: &'a str) -> Self {
        Self {
            namespace: Some(namespace),
            pod: Some(pod),
            container: Some(container),
        }
    }
}

/// The kind of the objects in a JSON or YAML file.
pub(super) struct KindAt {
    /// The end of the file's path, less its extension. `*` is any one component.
    pub(super) path: &'static str,
    pub(super) kind: &'static str,
    pub(super) api_version: &'static str,
}

const fn kind_at(path: &'static str, kind: &'static str, api_version: &'static str) -> KindAt {
    KindAt {
        path,
        kind,
        api_version,
    }
}
