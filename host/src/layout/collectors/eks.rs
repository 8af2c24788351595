//! Amazon's `eks-log-collector.sh`: one worker node.

use super::Layout;
use crate::layout::bundle::{Bundle, Contents};
use crate::layout::facts::{self, Fact, Reader, is_host_name};
use crate::layout::file_names::{log_stem, unit};
use crate::layout::{Collected, Identity, dates};

const INSTANCE_ID: &str = "system/instance-id.txt";

pub(super) const LAYOUT: Layout = Layout {
    name: "eks-logs",
    is_marker,
    survey,
    identify,
    collected_in_name,
    clue,
    ..Layout::NOTHING
};

fn is_marker(parts: &[&str]) -> bool {
    matches!(
        parts,
        ["system", "instance-id.txt"]
            | ["var_log", "aws-routed-eni", _]
            | ["containerd", "containerd-log.txt"]
    )
}

/// `eks_<instance>_2024-03-08_1400-UTC_<version>.tar.gz`
fn collected_in_name(name: &str) -> Option<Collected> {
    let (minute, _) = name.strip_prefix("eks_")?.split_once("-UTC")?;
    dates::in_name(&format!("{minute}00")).map(Collected::At)
}

fn clue(parts: &[&str]) -> Option<Reader> {
    match parts {
        [.., "system", "instance-id.txt"] => Some(facts::hostname),
        [.., "kernel", "uname.txt"] => Some(name_in_uname),
        _ => None,
    }
}

fn name_in_uname(text: &str) -> Option<Fact> {
    let name = text.strip_prefix("Linux ")?.split(' ').next()?;
    is_host_name(name).then(|| Fact::Hostname(name.to_owned()))
}

fn survey(contents: &Contents<'_>) -> Bundle {
    let instance = contents.hostname(&[INSTANCE_ID]);
    let name = contents.hostname(&["kernel/uname.txt"]).or_else(|| {
        contents.host_of_journals(|parts| matches!(parts, ["kubelet" | "containerd", _]))
    });
    Bundle {
        alias: name.as_ref().and(instance.clone()),
        node: name.or(instance),
        ..Bundle::default()
    }
}

fn identify(bundle: &Bundle, parts: &[&str], identity: &mut Identity) {
    bundle.place_on_its_node(identity);
    match *parts {
        [service @ "kubelet", "kubelet.log"]
        | [service @ "docker", "docker.log"]
        | [service @ "containerd", "containerd-log.txt"] => identity.unit = Some(unit(service)),
        ["nodeadm", file] if file.starts_with("nodeadm-") => {
            identity.unit = log_stem(file).map(unit)
        }
        // The VPC CNI's daemons and its plugin write to the node. A rotated log has the time before `.log`.
        ["var_log", "aws-routed-eni", file] => {
            let programs = [
                "ipamd",
                "network-policy-agent",
                "egress-v4-plugin",
                "egress-v6-plugin",
            ];
            let program = programs
                .into_iter()
                .find(|program| file.starts_with(program));
            identity.unit = Some(program.unwrap_or("aws-cni").to_owned());
        }
        // What the user data ran, such as the script that joins the cluster.
        ["var_log", file] if file.starts_with("cloud-init") => {
            identity.command = Some("cloud-init".to_owned())
        }
        _ => {}
    }
}
