//! `microk8s inspect`: one machine's services, and what its `kubectl` says of the cluster.

use super::Layout;
use crate::layout::bundle::{Bundle, Contents};
use crate::layout::facts::{self, Fact, Reader};
use crate::layout::file_names::unit;
use crate::layout::{Collected, Identity, dates};

const DAEMON: &str = "snap.microk8s.daemon-";

pub(super) const LAYOUT: Layout = Layout {
    name: "microk8s-inspect",
    is_marker: is_of_a_daemon,
    survey,
    identify,
    collected_in_name,
    clue,
    ..Layout::NOTHING
};

fn is_of_a_daemon(parts: &[&str]) -> bool {
    matches!(parts, [folder, "journal.log" | "systemctl.log"] if folder.starts_with(DAEMON))
}

fn collected_in_name(name: &str) -> Option<Collected> {
    dates::in_name(name.strip_prefix("inspection-report-")?).map(Collected::OnNodeClock)
}

fn clue(parts: &[&str]) -> Option<Reader> {
    matches!(parts, [.., "sys", "uptime"]).then_some(facts::uptime)
}

fn survey(contents: &Contents<'_>) -> Bundle {
    Bundle {
        // `sys/vm_name` is the hypervisor.
        node: contents.host_of_journals(is_of_a_daemon),
        collected: match contents.fact("sys/uptime") {
            Some(Fact::TimeOfDay(time)) => Some(Collected::AtNodeTimeOfDay(*time)),
            _ => None,
        },
        ..Bundle::default()
    }
}

fn identify(bundle: &Bundle, parts: &[&str], identity: &mut Identity) {
    match *parts {
        ["k8s" | "juju" | "kubeflow", ..] => return,
        [folder, _] if folder.starts_with(DAEMON) => identity.unit = Some(unit(folder)),
        _ => {}
    }
    bundle.place_on_its_node(identity);
}
