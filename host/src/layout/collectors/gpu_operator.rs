//! The must-gather of NVIDIA's GPU operator: one flat folder, whose file names hold the pod or the node.

use super::{ContainerLog, Layout, must_gather};
use crate::layout::Identity;
use crate::layout::bundle::Bundle;
use crate::layout::file_names::log_stem;

const OPERATOR: &str = "gpu-operator";

pub(super) const LAYOUT: Layout = Layout {
    name: "gpu-operator-must-gather",
    is_marker: |parts| {
        matches!(
            parts,
            ["gpu_operand_pods.yaml" | "gpu_operator_pod.yaml" | "gpu_nodes.descr"]
        )
    },
    survey: must_gather::survey,
    identify,
    container_log,
    ..Layout::NOTHING
};

fn container_log<'a>(parts: &[&'a str]) -> Option<ContainerLog<'a>> {
    let stem = log_stem(parts.last()?)?;
    match stem.strip_suffix(".previous").unwrap_or(stem) {
        "gpu_operator_pod" => Some(ContainerLog {
            container: Some(OPERATOR),
            ..ContainerLog::default()
        }),
        // It has all the pod's containers, and each line names its own.
        operand => Some(ContainerLog {
            pod: Some(operand.strip_prefix("gpu_operand_pod_")?),
            ..ContainerLog::default()
        }),
    }
}

fn identify(_: &Bundle, parts: &[&str], identity: &mut Identity) {
    let Some(stem) = parts.last().and_then(|file| log_stem(file)) else {
        return;
    };
    if identity.container.as_deref() == Some(OPERATOR) {
        identity.workload = Some(OPERATOR.to_owned());
    }
    for (prefix, command) in [
        ("nvidia-bug-report_", "nvidia-bug-report"),
        ("gpu_device_usage_", "nvidia-smi"),
    ] {
        if let Some(node) = stem.strip_prefix(prefix) {
            identity.node = Some(node.to_owned());
            identity.command = Some(command.to_owned());
        }
    }
}
