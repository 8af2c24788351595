use std::collections::{BTreeMap, BTreeSet};

use whydown_sdk::prelude::*;
use whydown_text::add_name;

use crate::UNIT;
use crate::platform::{Need, Platform};

pub(crate) const SERVICE_DISABLED: Rule = Rule::new("service-disabled", "nodeip-configuration.service is disabled")
    .meaning(
        "This unit picks a node's own address and pins the kubelet and CRI-O to it. It is disabled in the \
         MachineConfig in force, on a platform that needs it: one with an API VIP, or None. The kubelet then guesses \
         its address at every status update, and can pick a VIP. With the platform unknown, this is only a lead.",
    )
    .look_alikes(
        "It is disabled on healthy AWS, Azure and GCP clusters, and on vSphere without VIPs. Old rendered configs are \
         kept but not used. `inactive (dead)` is the normal state after it has run.",
    )
    .next_steps(&[WORKAROUND, FIND_OVERRIDE])
    .collect("`oc get infrastructure,machineconfig,machineconfigpool -o yaml`")
    .explains(&[
        "kubelet-ip-empty",
        "ip-flapping",
        "wrong-address",
    ])
    .reach(Reach::Cluster)
    .distributions(&["OpenShift"])
    .sources(&[crate::UNIT_SOURCE])
    .examples(&[
        Example::alarm(example!("BareMetal\n    baremetal:\n      apiServerInternalIP: 10.20.0.5")),
        Example::alarm(
            "apiVersion: v1\nbaseDomain: example.com\nplatform:\n  ovirt:\n    api_vip: 10.20.0.5\n---\n\
             kind: MachineConfig\nmetadata:\n  name: 00-master\nspec:\n  config:\n    systemd:\n      units:\n      \
             - enabled: false\n        name: nodeip-configuration.service",
        ),
        Example::quiet(example!("GCP")),
        Example::lead("      enabled: false\n      name: nodeip-configuration.service"),
    ]);

/// A disabled unit on the given platform.
macro_rules! example {
    ($platform:literal) => {
        concat!(
            "apiVersion: machineconfiguration.openshift.io/v1\nkind: MachineConfig\nmetadata:\n  name: 00-worker\n",
            "spec:\n  config:\n    systemd:\n      units:\n      - enabled: false\n",
            "        name: nodeip-configuration.service\n---\n",
            "apiVersion: config.openshift.io/v1\nkind: Infrastructure\nmetadata:\n  name: cluster\n",
            "status:\n  platformStatus:\n    type: ",
            $platform
        )
    };
}
use example;

const WORKAROUND: &str = "On one node at a time, run `systemctl enable --now nodeip-configuration && systemctl \
                          daemon-reload && systemctl restart kubelet`. Check that the address in \
                          /etc/systemd/system/kubelet.service.d/20-nodenet.conf is the node's own.";
const FIND_OVERRIDE: &str = "For a lasting fix, find the config that disables it: `oc get machineconfig -o yaml | grep -B1 \
                             'name: nodeip-configuration'`.";
const OVIRT_FIX: &str = "On oVirt and RHV, OpenShift 4.6 shipped it disabled (bug 1948533). The lasting fix is an upgrade \
                         to a late 4.6.z, or to 4.7.";

/// Lines that name the unit come with [`Runs`](crate::service_failed::Runs)' subscription.
pub(crate) const LITERALS: [&str; 2] = ["enabled: false", "enabled: true"];

/// A MachineConfig that says whether the unit runs.
struct Config {
    name: String,
    pool: String,
    /// Rendered configs outrank their parts and go by age. The parts are merged in the order of their names.
    precedence: (bool, Option<Time>),
    is_enabled: bool,
    proof: Proof,
}

/// One half of a unit's entry in a manifest that arrives as lines.
struct Half {
    source: u32,
    line: u64,
    /// `None` for the line with the name.
    is_enabled: Option<bool>,
    proof: Proof,
}

#[derive(Default)]
pub(crate) struct Configs {
    /// By name. `None` for one that says nothing of the unit.
    configs: BTreeMap<String, Option<Config>>,
    /// The name of each node's config, and of each pool's.
    on_nodes: BTreeMap<String, Option<String>>,
    of_pools: BTreeMap<String, Option<String>>,
    half: Option<Half>,
    /// What loose lines show: a manifest in part, or `systemctl` output.
    shown_disabled: Vec<Proof>,
    shown_enabled: Option<Proof>,
}

/// Keeps what an object's best form says. A superseded one fills a gap, since the better form may be only a row.
fn keep<T>(table: &mut BTreeMap<String, Option<T>>, object: &Resource<'_>, value: Option<T>) {
    if !object.is_superseded() || !table.contains_key(object.name()) {
        table.insert(object.name().into(), value.filter(|_| !object.is_deleted()));
    }
}

impl Config {
    fn of(config: &Resource<'_>) -> Option<Self> {
        // They are large, and most do not mention the unit.
        if !config.json().contains(UNIT) {
            return None;
        }
        let name = config.name();
        let units = config.items("/spec/config/systemd/units");
        let at = units
            .iter()
            .rposition(|unit| unit["name"].as_str() == Some(UNIT))?;
        let (field, is_enabled) =
            match (units[at]["mask"].as_bool(), units[at]["enabled"].as_bool()) {
                (Some(true), _) => ("mask", false),
                (_, Some(is_enabled)) => ("enabled", is_enabled),
                _ => return None,
            };
        let rendered = name
            .strip_prefix("rendered-")
            .and_then(|rest| Some(rest.rsplit_once('-')?.0));
        let role = config.text("/metadata/labels/machineconfiguration.openshift.io~1role");
        let created = rendered
            .and(config.text("/metadata/creationTimestamp"))
            .and_then(Time::parse);
        Some(Self {
            name: name.into(),
            pool: rendered
                .or(role)
                .or(name.split('-').nth(1))
                .unwrap_or(name)
                .into(),
            precedence: (rendered.is_some(), created),
            is_enabled,
            proof: config
                .cite(&format!("/spec/config/systemd/units/{at}/{field}"))
                .note(UNIT),
        })
    }
}

impl Configs {
    pub(crate) fn node(&mut self, node: &Resource<'_>) {
        let config =
            node.text("/metadata/annotations/machineconfiguration.openshift.io~1currentConfig");
        // A row does not show it.
        if config.is_some() || !node.is_partial() {
            keep(&mut self.on_nodes, node, config.map(String::from));
        }
    }

    pub(crate) fn pool(&mut self, pool: &Resource<'_>) {
        let config = pool.text("/status/configuration/name");
        keep(&mut self.of_pools, pool, config.map(String::from));
    }

    pub(crate) fn machine_config(&mut self, config: &Resource<'_>) {
        keep(&mut self.configs, config, Config::of(config));
    }

    pub(crate) fn log(&mut self, log: &Log<'_>) {
        let text = log.text().trim();
        let opens_entry = text.starts_with("- ");
        let Some((key, value)) = text.trim_start_matches("- ").split_once(": ") else {
            return self.listing(text, log);
        };
        let is_enabled = match (key, value) {
            ("enabled", value) => Some(value == "true"),
            ("name", UNIT) => None,
            _ => return self.listing(text, log),
        };
        let half = Half {
            source: log.source().id,
            line: log.line(),
            is_enabled,
            proof: log.cite(),
        };
        let is_partner = |other: &Half| {
            let is_next = other.source == half.source && other.line + 1 == half.line;
            is_next && !opens_entry && other.is_enabled.is_some() != is_enabled.is_some()
        };
        match self.half.take().filter(is_partner) {
            Some(other) => self.show(
                is_enabled.or(other.is_enabled) == Some(true),
                vec![other.proof, half.proof],
            ),
            None => self.half = Some(half),
        }
    }

    /// The `Loaded:` line of `systemctl status`, or a row of `systemctl list-unit-files`.
    fn listing(&mut self, text: &str, log: &Log<'_>) {
        let Some((before, after)) = text.split_once(UNIT) else {
            return;
        };
        if before.is_empty() || before.starts_with("Loaded: ") {
            match after.split([' ', ';']).find(|word| !word.is_empty()) {
                Some("enabled") => self.show(true, vec![log.cite()]),
                Some("disabled" | "masked") => self.show(false, vec![log.cite()]),
                _ => {}
            }
        }
    }

    fn show(&mut self, is_enabled: bool, proofs: Vec<Proof>) {
        if is_enabled {
            self.shown_enabled = proofs.into_iter().next();
        } else if self.shown_disabled.is_empty() {
            self.shown_disabled = proofs;
        }
    }

    /// The configs that nodes run; failing that, those of the pools; failing that, each pool's last word.
    fn in_force(&self) -> Vec<&Config> {
        let (mut on_nodes, configs) = (BTreeSet::new(), self.configs.values().flatten());
        on_nodes.extend(self.on_nodes.values().flatten());
        let standing = |config: &Config| {
            (
                on_nodes.contains(&config.name),
                self.of_pools
                    .values()
                    .flatten()
                    .any(|name| *name == config.name),
                config.precedence,
            )
        };
        let is_outranked = |config: &Config| {
            let mut rivals = configs.clone().filter(|rival| rival.pool == config.pool);
            rivals.any(|rival| (standing(rival), &rival.name) > (standing(config), &config.name))
        };
        configs
            .clone()
            .filter(|config| on_nodes.contains(&config.name) || !is_outranked(config))
            .collect()
    }

    /// `pinned` shows that the kubelets have an address all the same.
    pub(crate) fn conclude(
        &self,
        platform: &Platform,
        pinned: Option<&Proof>,
        out: &mut Conclusion,
    ) {
        let need = platform.need();
        if need == Need::NotNeeded {
            return out.ruled_out(
                &SERVICE_DISABLED,
                platform.describe() + " does not need it",
                platform.proofs().next(),
            );
        }
        let in_force = self.in_force();
        let mut finding = Finding::new(&SERVICE_DISABLED);
        let mut pools = Vec::new();
        for config in in_force.iter().filter(|config| !config.is_enabled) {
            add_name(&mut pools, config.pool.clone());
            finding = finding.evidence(&config.proof);
        }
        if !pools.is_empty() {
            finding.title += &format!(" for {} nodes", pools.join(" and "));
        } else if in_force.is_empty() && !self.shown_disabled.is_empty() {
            finding.evidence.clone_from(&self.shown_disabled);
            finding = match self.shown_enabled {
                Some(_) => finding.confidence(Confidence::Possible),
                None => finding.confidence(Confidence::Likely),
            }
            .unproven("That this is the config in force. Add `oc get machineconfig,machineconfigpool -o yaml`.");
        } else {
            return match in_force
                .first()
                .map(|config| &config.proof)
                .or(self.shown_enabled.as_ref())
            {
                Some(proof) => out.ruled_out(&SERVICE_DISABLED, "the unit is enabled", Some(proof)),
                None => out.no_evidence(&SERVICE_DISABLED, "no MachineConfigs"),
            };
        }
        finding.evidence.extend(platform.proofs().cloned());
        let harm = "Without it the kubelet guesses its address, and can pick a VIP.";
        finding = if need == Need::Needed {
            finding.detail(format!("It is needed on {}. {harm}", platform.describe()))
        } else {
            finding.detail(harm).confidence(Confidence::Possible).unproven(
                "That the platform needs it: oVirt (RHV), bare metal and others with an API VIP do, clouds do not. \
                     Add `oc get infrastructure cluster -o yaml`.",
            )
        };
        if let Some(proof) = pinned {
            finding.detail +=
                " The kubelets seen here still have an address, so new nodes are the ones at risk.";
            finding = finding
                .severity(Severity::Warning)
                .evidence(&proof.clone().note("still pinned"));
        }
        let lasting_fix = if platform.may_be_ovirt_4_6() {
            OVIRT_FIX
        } else {
            FIND_OVERRIDE
        };
        if finding.confidence == Confidence::Possible {
            finding = finding.ended_by(crate::CLUSTER_WELL);
        }
        out.report(finding.next_step(WORKAROUND).next_step(lasting_fix));
    }
}
