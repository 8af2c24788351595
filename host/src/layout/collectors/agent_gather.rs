//! `agent-gather`, which is run on one host of OpenShift's agent-based installer.

use super::Layout;
use crate::layout::bundle::{Bundle, Contents};
use crate::layout::dates::{self, Reading};
use crate::layout::{Collected, Identity};

pub(super) const LAYOUT: Layout = Layout {
    name: "agent-gather",
    is_marker,
    survey,
    identify,
    collected_in_name,
    ..Layout::NOTHING
};

fn is_marker(parts: &[&str]) -> bool {
    matches!(
        parts,
        ["etc", "assisted" | "assisted-service", _, ..]
            | ["postgresql", "hosts-status" | "clusters-status"]
    )
}

/// `agent-gather-20240308-140000UTC.tar.xz`
fn collected_in_name(name: &str) -> Option<Collected> {
    let stamp = name.strip_prefix("agent-gather-")?.split('.').next()?;
    let (time, zone) = stamp.split_at_checked("20240308-140000".len())?;
    let local = dates::date_time(time)?;
    Some(Reading::in_zone(local, zone).collected())
}

fn survey(contents: &Contents<'_>) -> Bundle {
    Bundle {
        node: contents.host_of_journals(|parts| parts == ["journal.export"]),
        ..Bundle::default()
    }
}

fn identify(bundle: &Bundle, parts: &[&str], identity: &mut Identity) {
    match parts {
        // The installer's database and manifests are about all hosts.
        ["postgresql", ..] | ["etc", "assisted", "manifests", ..] => return,
        [.., "agent-tui.log"] => identity.unit = Some("agent-tui".to_owned()),
        _ => {}
    }
    bundle.place_on_its_node(identity);
}
