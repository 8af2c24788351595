//! What people and their scripts copy off machines: a folder for each node, with its `/var/log` and its journals.

use super::Layout;
use crate::layout::Identity;
use crate::layout::bundle::{Bundle, Contents};
use crate::layout::file_names::{log_stem, three_names, unit};
use crate::layout::pods::static_container_of;

const SERVICES: [&str; 5] = ["kubelet", "containerd", "crio", "docker", "cri-docker"];

pub(super) const LAYOUT: Layout = Layout {
    name: "node-folders",
    is_marker,
    survey,
    identify,
    ..Layout::NOTHING
};

/// A folder may as well be named `before` or `logs`. A static pod in it that bears its name shows that it is a node's.
fn is_marker(parts: &[&str]) -> bool {
    let [node, "var", "log", "pods", folder, _, _] = parts else {
        return false;
    };
    three_names(folder).is_some_and(|[_, pod, _]| static_container_of(pod, node).is_some())
}

fn service(file: &str) -> Option<&str> {
    log_stem(file).filter(|stem| SERVICES.contains(stem))
}

/// The folders beside that one are nodes if they hold the like.
fn survey(contents: &Contents<'_>) -> Bundle {
    let mut bundle = Bundle::default();
    for parts in contents.paths() {
        let folder = match parts[..] {
            [folder, "var", "log", ..] => folder,
            [folder, file] if service(file).is_some() => folder,
            _ => continue,
        };
        bundle.nodes.insert(folder.to_owned(), folder.to_owned());
    }
    bundle
}

fn identify(bundle: &Bundle, parts: &[&str], identity: &mut Identity) {
    if let [folder, .., file] = parts
        && bundle.nodes.contains_key(*folder)
    {
        bundle.place_in_folder(folder, identity);
        if let (None, Some(service)) = (&identity.container, service(file)) {
            identity.unit = Some(unit(service));
        }
    }
}
