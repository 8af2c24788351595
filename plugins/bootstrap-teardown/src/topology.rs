//! Whether the control plane is meant to be a single node.

use whydown_sdk::prelude::*;

const DETECTED: &str = "Detected Single Node deployment";

/// The installer's word, and an install-config that was pasted in part and so arrives as lines.
pub(crate) const LITERALS: &[&str] = &[
    DETECTED,
    "controlPlane:",
    "replicas: 1",
    "replicas: 3",
    "name: worker",
];

/// `replicas` stands at most this many lines below `controlPlane`.
const SECTION_LINES: u64 = 30;

#[derive(Default)]
pub(crate) struct Topology {
    single: Option<Proof>,
    /// A cluster of several nodes, or a single one that bootstraps in place, without a second machine.
    is_contradicted: bool,
    /// The source and line of a `controlPlane` whose `replicas` is still to come.
    section: Option<(u32, u64)>,
}

impl Topology {
    /// What shows that the one control-plane node had a separate bootstrap machine.
    pub(crate) fn single_node(&self) -> Option<&Proof> {
        self.single.as_ref().filter(|_| !self.is_contradicted)
    }

    pub(crate) fn resource(&mut self, resource: &Resource<'_>) {
        match (resource.kind(), resource.name()) {
            ("InstallConfig", _) => {
                const REPLICAS: &str = "/controlPlane/replicas";
                self.is_contradicted |= resource.body().get("bootstrapInPlace").is_some();
                // Unset, it is three.
                self.learn(
                    resource.body().pointer(REPLICAS).and_then(Json::as_u64) == Some(1),
                    resource.cite(REPLICAS),
                );
            }
            ("Infrastructure", _) => {
                const TOPOLOGY: &str = "/status/controlPlaneTopology";
                if let Some(topology) = resource.text(TOPOLOGY) {
                    self.learn(topology == "SingleReplica", resource.cite(TOPOLOGY));
                }
            }
            ("ConfigMap", "cluster-config-v1") => {
                const CONFIG: &str = "/data/install-config";
                if let Some(config) = resource.text(CONFIG) {
                    let below = config
                        .lines()
                        .skip_while(|line| line.trim_end() != "controlPlane:")
                        .skip(1);
                    let mut section = below.take_while(|line| line.starts_with(' '));
                    self.is_contradicted |= config.contains("bootstrapInPlace:");
                    self.learn(
                        section.any(|line| line.trim() == "replicas: 1"),
                        resource.cite(CONFIG),
                    );
                }
            }
            _ => {}
        }
    }

    pub(crate) fn log(&mut self, log: &Log<'_>) {
        let source = log.source().id;
        let is_in_section = self
            .section
            .is_some_and(|at| at.0 == source && at.1.abs_diff(log.line()) <= SECTION_LINES);
        match log.text().trim().trim_start_matches("- ") {
            "controlPlane:" => self.section = Some((source, log.line())),
            "name: worker" => self.section = None,
            line @ ("replicas: 1" | "replicas: 3") if is_in_section => {
                self.section = None;
                self.learn(line == "replicas: 1", log.cite());
            }
            line if line.contains(DETECTED) => self.learn(true, log.cite()),
            _ => {}
        }
    }

    fn learn(&mut self, is_single: bool, proof: Proof) {
        self.is_contradicted |= !is_single;
        self.single.get_or_insert(proof);
    }
}
