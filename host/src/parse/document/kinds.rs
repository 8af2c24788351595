//! Tells what kind of object a tree is: from itself, the list around it, the path of its file, or its shape.

use super::internal;
use super::tree::Node;

pub(super) const INSTALL_CONFIG: &str = "InstallConfig";

/// What an object is taken to be if it does not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Implied<'a> {
    pub(crate) kind: &'a str,
    pub(crate) api_version: Option<&'a str>,
}

/// Go's clients drop the kind of what they list, so collectors that are written in Go often save none.
fn implied_by_shape(node: &Node<'_>) -> Option<Implied<'static>> {
    const SHAPES: [(&str, [&str; 2]); 4] = [
        ("Pod", ["spec", "containers"]),
        ("Node", ["status", "nodeInfo"]),
        ("Service", ["spec", "clusterIP"]),
        ("Event", ["involvedObject", "kind"]),
    ];
    node.text(&["metadata", "name"])?;
    let has = |[outer, inner]: [&str; 2]| node.get(outer).is_some_and(|it| it.get(inner).is_some());
    let (kind, _) = SHAPES.into_iter().find(|(_, field)| has(*field))?;
    Some(Implied {
        kind,
        api_version: Some("v1"),
    })
}

/// Whether a document of this kind is an API error or an audit record, which are read as logs.
pub(super) fn is_log(kind: &str, api_version: Option<&str>) -> bool {
    kind == "Status" || api_version.is_some_and(|version| version.starts_with("audit.k8s.io/"))
}

/// Fills in `kind` and `apiVersion`. False if the tree is not an object.
pub(super) fn identify(node: &mut Node<'_>, implied: Option<Implied<'_>>) -> bool {
    if internal::is_internal(node) {
        internal::translate(node);
    }
    let has = |key| node.get(key).is_some();
    let has_metadata = node
        .get("metadata")
        .is_some_and(|metadata| !metadata.entries().is_empty());
    let own_kind = node.text(&["kind"]);
    let implied = match own_kind {
        Some(kind) => {
            // An owner reference or an Event's subject has a kind too, and its name beside it.
            let is_reference = has("name") && !has("spec");
            if is_log(kind, node.text(&["apiVersion"]))
                || !(has_metadata || (has("apiVersion") && !is_reference))
            {
                return false;
            }
            implied.filter(|implied| implied.kind == kind)
        }
        None if has("baseDomain")
            && ["platform", "controlPlane", "compute"].into_iter().any(has) =>
        {
            Some(Implied {
                kind: INSTALL_CONFIG,
                api_version: Some("v1"),
            })
        }
        None => {
            let is_reduced_event = |kind| kind == "Event" && has("reason") && has("lastTimestamp");
            implied
                .filter(|implied| has_metadata || is_reduced_event(implied.kind))
                .or_else(|| implied_by_shape(node))
        }
    };
    let Some(implied) = implied else {
        return own_kind.is_some();
    };
    node.fill("kind", implied.kind);
    if let Some(api_version) = implied.api_version {
        node.fill("apiVersion", api_version);
    }
    true
}
