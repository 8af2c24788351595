//! Tells which other program a reason blames, so that the host can follow the trail to that one's own failure.

use whydown_sdk::prelude::*;
use whydown_text::Search;

use crate::clause;
use crate::layer::Layer;
use crate::program::Program;
use crate::said::{LastWords, Said};

/// The ports, sockets and words by which others refer to each.
const ADDRESSES: &[(Layer, &[&str])] = &[
    (
        Layer::Runtime,
        &[
            "containerd.sock",
            "crio.sock",
            "docker.sock",
            "cri-dockerd.sock",
        ],
    ),
    (
        Layer::Etcd,
        &[":2379", "etcd", "storage factory", "kine.sock"],
    ),
    (
        Layer::ApiServer,
        &[
            ":6443",
            ":8443/api",
            ":16443",
            ":7445",
            ".0.1:443",
            ":443/api",
        ],
    ),
    (Layer::Kubelet, &[":10250", ":10248"]),
    (Layer::Dns, &[".0.10:53"]),
];

/// The layer that did not answer, if that is the reason. Whoever loses a lease could not reach the API.
pub(crate) fn blamed_by(said: &Said) -> Option<Layer> {
    if said.reason.has("election lost") || said.reason.has("eaderelection lost") {
        return Some(Layer::ApiServer);
    }
    let is_named = |addresses: &[&str]| addresses.iter().any(|it| said.reason.has(it));
    let (layer, _) = ADDRESSES
        .iter()
        .find(|(_, addresses)| is_named(addresses))?;
    clause::is_unreachable(&said.reason).then_some(*layer)
}

/// Reports what the program's last words blame, and returns it.
pub(crate) fn follow(program: &Program, words: &LastWords, out: &mut Conclusion) -> Option<Layer> {
    let mut ends = [&words.reason].into_iter().chain(&words.end);
    let (said, layer) = ends.find_map(|said| Some((said, blamed_by(said)?)))?;
    if layer == program.layer() {
        return None;
    }
    let mut needed = vec![("program", layer.component()?)];
    // Each node has its own.
    if layer == Layer::Runtime && !program.node.is_empty() {
        needed.push(("node", &program.node));
    }
    let dependent = program.subjects();
    if !dependent.is_empty() {
        out.relate(dependent, "blames", needed, &said.proof);
    }
    Some(layer)
}
