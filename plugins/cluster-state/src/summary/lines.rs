//! The few lines that tell a cluster's distribution, version or name where the evidence has only logs.

use whydown_sdk::prelude::*;
use whydown_text::after;

use super::{Basis, KUBEADM, OPENSHIFT, Summary};

pub(crate) const API_WAIT: &str = "for the Kubernetes API at ";
const INSTALLER: &str = "OpenShift Installer ";
const KUBEADM_INIT: &str = "[init] Using Kubernetes version: ";
const MINIKUBE: &str = "Preparing Kubernetes ";
const KUBELET: &str = "kubeletVersion";
const SERVERS: [&str; 2] = ["Starting k3s ", "Starting rke2 "];
pub(crate) const LITERALS: &[&str] = &[
    API_WAIT,
    INSTALLER,
    KUBEADM_INIT,
    MINIKUBE,
    "\"Kubelet version\"",
    SERVERS[0],
    SERVERS[1],
    "minikube v1.",
    "/var/snap/microk8s/",
    "/var/lib/k0s/",
    "[talos] task ",
];
/// The start of a journal's tag.
const BY_PROGRAM: [(&str, &str); 5] = [
    ("k3s", "k3s"),
    ("rke2", "RKE2"),
    ("k0s", "k0s"),
    ("microk8s.daemon", "microk8s"),
    ("bootkube.sh", OPENSHIFT),
];

/// The version that follows a marker, as in `v1.31.2+k3s1`.
fn version_after<'a>(text: &'a str, marker: &str) -> &'a str {
    let rest = after(text, marker).unwrap_or_default();
    let rest = rest
        .trim_start_matches(['"', '\\', ':', '='])
        .trim_start_matches("agent ");
    let is_part = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '+');
    rest.split(|c| !is_part(c)).next().unwrap_or_default()
}

impl Summary {
    /// Any line tells who wrote it.
    pub(crate) fn writer(&mut self, log: &Log<'_>) {
        self.source(log.source(), || log.cite());
        if !self.known.contains_key("distribution")
            && let Some(program) = log.program()
            && let Some((_, name)) = BY_PROGRAM
                .iter()
                .find(|(start, _)| program.starts_with(start))
        {
            self.learn("distribution", name, Basis::Line, || log.cite());
        }
    }

    pub(crate) fn log(&mut self, log: &Log<'_>) {
        let (text, cite) = (log.text(), || log.cite());
        for literal in log.literals().filter(|it| LITERALS.contains(it)) {
            let distribution = match literal {
                API_WAIT | INSTALLER => OPENSHIFT,
                KUBEADM_INIT => KUBEADM,
                "minikube v1." => "minikube",
                "/var/snap/microk8s/" => "microk8s",
                "/var/lib/k0s/" => "k0s",
                "[talos] task " => "Talos",
                _ => "",
            };
            self.learn("distribution", distribution, Basis::Line, cite);
            match literal {
                API_WAIT => self.learn_api(text, Basis::Line, cite),
                INSTALLER => {
                    let release = version_after(text, literal).trim_start_matches('v');
                    if release.starts_with(|c: char| c.is_ascii_digit()) {
                        self.learn("release", release, Basis::Line, cite);
                    }
                }
                "\"Kubelet version\"" => {
                    self.learn_version(version_after(text, KUBELET), Basis::Line, cite)
                }
                _ => self.learn_version(version_after(text, literal), Basis::Line, cite),
            }
        }
    }
}
