//! `kind export logs`: a folder for each node.

use super::Layout;
use crate::layout::Identity;
use crate::layout::bundle::Bundle;
use crate::layout::file_names::{log_stem, unit};

pub(super) const LAYOUT: Layout = Layout {
    name: "kind-export",
    is_marker: |parts| matches!(parts, ["kind-version.txt"] | [_, "kubernetes-version.txt"]),
    identify,
    ..Layout::NOTHING
};

fn identify(_: &Bundle, parts: &[&str], identity: &mut Identity) {
    let [node, rest @ ..] = parts else { return };
    // An archive beside the nodes is not one of them.
    if !rest.is_empty() && !node.ends_with('!') {
        identity.node = Some((*node).to_owned());
    }
    if let [file] = rest {
        identity.unit = log_stem(file)
            .filter(|stem| matches!(*stem, "kubelet" | "containerd" | "crio"))
            .map(unit);
    }
}
