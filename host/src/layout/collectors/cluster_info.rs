//! `kubectl cluster-info dump`, as a folder or as one file. In both, markers stand around each container's log.

use super::Layout;
use crate::layout::Identity;
use crate::layout::bundle::Bundle;
use crate::layout::sections::{Marker, Part, Section, Sectioning};
use crate::parse::Stamp;

const START: &str = "==== START logs for container ";
const END: &str = "==== END logs for container ";

pub(super) const LAYOUT: Layout = Layout {
    name: "cluster-info-dump",
    is_marker,
    identify,
    sections: Some(Sectioning {
        literals: &[" logs for container "],
        marker,
        time_stated_in: |_| Stamp::None,
        settle,
    }),
    ..Layout::NOTHING
};

fn is_marker(parts: &[&str]) -> bool {
    matches!(
        parts,
        [
            _,
            "replication-controllers.json" | "replication-controllers.yaml"
        ] | ["kube-system", _, "logs.txt"]
    )
}

fn identify(_: &Bundle, parts: &[&str], identity: &mut Identity) {
    if let [namespace, pod, "logs.txt"] = parts {
        identity.set_pod(namespace, pod, None);
    }
}

fn marker(line: &str) -> Option<Marker> {
    let line = line.strip_suffix(" ====")?;
    // The end shares its line with the log's last one, if that had no line end.
    if let Some((_, subject)) = line.rsplit_once(END) {
        return names(subject).map(|_| Marker::End);
    }
    let [namespace, pod, container] = names(line.strip_prefix(START)?)?;
    let mut section = Section::default();
    section.stated.set_pod(namespace, pod, Some(container));
    Some(Marker::Start(section.into()))
}

/// A dump in one file may be part of another bundle, as it is of microk8s's.
fn settle(parts: &mut [Part<'_>]) {
    for part in parts {
        part.identity
            .layout
            .get_or_insert_with(|| LAYOUT.name.to_owned());
    }
}

/// Reads `<container> of pod <namespace>/<pod>`.
fn names(subject: &str) -> Option<[&str; 3]> {
    let (container, rest) = subject.split_once(" of pod ")?;
    let (namespace, pod) = rest.split_once('/')?;
    Some([namespace, pod, container]).filter(|names| {
        names
            .iter()
            .all(|name| !name.is_empty() && !name.contains(' '))
    })
}
