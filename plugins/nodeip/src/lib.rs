//! Diagnoses unpinned, flapping and wrong node addresses.

mod addresses;
mod ip_flapping;
mod kubelet_ip_empty;
mod platform;
mod service_disabled;
mod service_failed;
#[cfg(test)]
mod tests;
mod wrong_address;

use whydown_sdk::prelude::*;

use addresses::Addresses;
use ip_flapping::IP_FLAPPING;
use kubelet_ip_empty::{KUBELET_IP_EMPTY, Kubelets};
use platform::Platform;
use service_disabled::{Configs, SERVICE_DISABLED};
use service_failed::{Runs, SERVICE_FAILED};
use wrong_address::WRONG_ADDRESS;

const UNIT: &str = "nodeip-configuration.service";

/// Kubernetes itself supports no more nodes.
const MAX_NODES: usize = 5_000;

/// Something for each node, in the order of appearance. The name is empty when the evidence gives none.
#[derive(Default)]
struct PerNode<T>(Vec<(String, T)>);

impl<T: Default> PerNode<T> {
    /// Past [`MAX_NODES`], further hosts are judged together, without a name.
    fn entry(&mut self, name: &str) -> &mut T {
        let position = |name| self.0.iter().position(|(known, _)| known == name);
        let is_full = self.0.len() >= MAX_NODES;
        let at = position(name)
            .or_else(|| position("").filter(|_| is_full))
            .unwrap_or_else(|| {
                self.0
                    .push((if is_full { "" } else { name }.into(), T::default()));
                self.0.len() - 1
            });
        &mut self.0[at].1
    }
}

/// A finding about one node, which its title names in place of `{node}`.
fn node_finding(rule: &Rule, node: &str, title: &str) -> Finding {
    let finding = Finding::new(rule)
        .title(title.replace("{node}", if node.is_empty() { "a node" } else { node }));
    if node.is_empty() {
        finding
    } else {
        finding.subject("node", node)
    }
}

#[derive(Default)]
struct NodeIp {
    platform: Platform,
    configs: Configs,
    runs: Runs,
    kubelets: Kubelets,
    addresses: Addresses,
}

impl Plugin for NodeIp {
    const ABOUT: About = About::new(
        "nodeip",
        env!("CARGO_PKG_VERSION"),
        "Unpinned, flapping and wrong node addresses",
    );

    fn start(_: &Settings) -> Result<Self, String> {
        Ok(Self::default())
    }

    fn plan(&self) -> Plan {
        Plan::new([
            SERVICE_DISABLED,
            SERVICE_FAILED,
            KUBELET_IP_EMPTY,
            IP_FLAPPING,
            WRONG_ADDRESS,
        ])
        .subscribe(Subscription::resources(platform::KINDS))
        .subscribe(Subscription::resources([
            "MachineConfig",
            "MachineConfigPool",
            "Node",
        ]))
        .subscribe(Subscription::logs(self.runs.literals()))
        .subscribe(Subscription::logs(service_disabled::LITERALS))
        .subscribe(Subscription::logs(addresses::LITERALS))
        .subscribe(Subscription::logs([
            kubelet_ip_empty::FLAG,
            platform::API_VIP,
        ]))
    }

    fn resource(&mut self, resource: &Resource<'_>) {
        match resource.kind() {
            "MachineConfig" => self.configs.machine_config(resource),
            "MachineConfigPool" => self.configs.pool(resource),
            "Node" => {
                self.configs.node(resource);
                self.addresses.node(resource);
            }
            _ => self.platform.resource(resource),
        }
    }

    fn log(&mut self, log: &Log<'_>) {
        match log.literals().next() {
            Some(kubelet_ip_empty::FLAG) => self.kubelets.log(log),
            Some(platform::API_VIP) => self.platform.log(log),
            Some(literal) if addresses::LITERALS.contains(&literal) => {
                self.addresses.log(literal, log)
            }
            _ => {
                self.configs.log(log);
                self.runs.log(log);
            }
        }
    }

    fn conclude(&self, out: &mut Conclusion) {
        self.configs
            .conclude(&self.platform, self.kubelets.pinned(), out);
        self.runs.conclude(out);
        ip_flapping::conclude(&self.addresses, &self.platform, out);
        wrong_address::conclude(&self.addresses, &self.platform, out);
        // Last, because on an unknown platform it only matters beside another finding.
        self.kubelets.conclude(&self.platform, out);
        self.addresses.alias(&self.platform, out);
    }
}

export_plugin!(NodeIp);
