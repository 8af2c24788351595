//! The cluster's platform, and whether it relies on nodeip-configuration.service.

use std::net::IpAddr;

use whydown_sdk::prelude::*;

pub(crate) const KINDS: [&str; 4] = [
    "Infrastructure",
    "ControllerConfig",
    "InstallConfig",
    "ClusterVersion",
];
/// A line of an Infrastructure that was pasted in part.
pub(crate) const API_VIP: &str = "apiServerInternalIP: ";

const API_VIP_KEYS: [&str; 4] = [
    "apiServerInternalIP",
    "apiServerInternalIPs",
    "apiVIP",
    "apiVIPs",
];
const INGRESS_VIP_KEYS: [&str; 4] = ["ingressIP", "ingressIPs", "ingressVIP", "ingressVIPs"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    Needed,
    NotNeeded,
    Unknown,
}

pub(crate) struct Vip {
    pub(crate) address: IpAddr,
    /// `API` or `ingress`.
    pub(crate) role: &'static str,
    pub(crate) proof: Proof,
}

#[derive(Default)]
pub(crate) struct Platform {
    /// Empty if unknown.
    name: String,
    proof: Option<Proof>,
    /// How far the object that named it is to be trusted: the cluster's state beats the installer's input.
    rank: u8,
    vips: Vec<Vip>,
    is_single_node: bool,
    /// The 16 of 4.16.
    minor: Option<u32>,
}

impl Platform {
    pub(crate) fn resource(&mut self, resource: &Resource<'_>) {
        match resource.kind() {
            "ClusterVersion" => {
                let version = resource
                    .text("/status/desired/version")
                    .and_then(|version| version.strip_prefix("4."));
                self.minor = version
                    .and_then(|version| version.split('.').next()?.parse().ok())
                    .or(self.minor);
            }
            "InstallConfig" => {
                if let Some(name) = resource.body()["platform"]
                    .as_object()
                    .and_then(|names| names.keys().next())
                {
                    let pointer = ["/platform/", name].concat();
                    self.adopt(1, resource, name, &pointer, &pointer);
                }
            }
            "ControllerConfig" => self.status(2, resource, "/spec/infra/status"),
            _ => self.status(3, resource, "/status"),
        }
    }

    fn status(&mut self, rank: u8, resource: &Resource<'_>, status: &str) {
        let pointers = ["/platformStatus/type", "/platform"].map(|field| [status, field].concat());
        let Some((name, pointer)) = pointers
            .iter()
            .find_map(|at| Some((resource.text(at)?, at)))
        else {
            return;
        };
        self.adopt(
            rank,
            resource,
            name,
            pointer,
            &[status, "/platformStatus/", &name.to_ascii_lowercase()].concat(),
        );
        self.is_single_node |=
            resource.text(&[status, "/controlPlaneTopology"].concat()) == Some("SingleReplica");
    }

    fn adopt(
        &mut self,
        rank: u8,
        resource: &Resource<'_>,
        name: &str,
        pointer: &str,
        details: &str,
    ) {
        if rank <= self.rank || name.is_empty() {
            return;
        }
        (self.rank, self.name) = (rank, name.into());
        self.proof = Some(resource.cite(pointer).note("the platform"));
        self.vips.clear();
        for (role, keys) in [("API", API_VIP_KEYS), ("ingress", INGRESS_VIP_KEYS)] {
            for pointer in keys.map(|key| [details, "/", key].concat()) {
                let listed = resource.items(&pointer).iter().filter_map(Json::as_str);
                for address in listed
                    .chain(resource.text(&pointer))
                    .filter_map(|text| text.parse().ok())
                {
                    let proof = resource
                        .cite(&pointer)
                        .note(&["the ", role, " VIP"].concat());
                    self.vips.push(Vip {
                        address,
                        role,
                        proof,
                    });
                }
            }
        }
    }

    pub(crate) fn log(&mut self, log: &Log<'_>) {
        if self.rank == 0
            && let Some(Ok(address)) = log.text().trim().strip_prefix(API_VIP).map(str::parse)
        {
            self.vips = vec![Vip {
                address,
                role: "API",
                proof: log.cite().note("the API VIP"),
            }];
        }
    }

    pub(crate) fn vip(&self, address: IpAddr) -> Option<&Vip> {
        self.vips.iter().find(|vip| vip.address == address)
    }

    fn api_vip(&self) -> Option<&Vip> {
        self.vips.iter().find(|vip| vip.role == "API")
    }

    /// Follows the machine-config-operator's templates for the unit.
    pub(crate) fn need(&self) -> Need {
        let since = |first: u32| match self.minor {
            Some(minor) if minor >= first => Need::Needed,
            Some(_) => Need::NotNeeded,
            None => Need::Unknown,
        };
        match (
            self.name.to_ascii_lowercase().as_str(),
            self.api_vip().is_some(),
        ) {
            ("kubevirt", true) if self.minor.is_some_and(|minor| minor <= 10) => Need::Needed,
            ("kubevirt", _) => since(15),
            (_, true) => Need::Needed,
            ("none", _) if since(6) == Need::NotNeeded => Need::NotNeeded,
            ("none", _) => Need::Needed,
            ("external", _) => since(17),
            // These nearly always have a VIP, which a partial object or a defaulted install-config leaves out.
            ("" | "baremetal" | "openstack" | "ovirt", _) => Need::Unknown,
            // It also takes an external cloud provider, which these objects do not show.
            _ if self.is_single_node && since(16) == Need::Needed => Need::Unknown,
            _ => Need::NotNeeded,
        }
    }

    /// oVirt had no unit of its own until a 4.6.z release.
    pub(crate) fn may_be_ovirt_4_6(&self) -> bool {
        (self.name.is_empty() || self.name.eq_ignore_ascii_case("ovirt"))
            && self.minor.is_none_or(|minor| minor == 6)
    }

    /// Such as "platform VSphere with an API VIP".
    pub(crate) fn describe(&self) -> String {
        let vip = if self.api_vip().is_some() {
            " with an API VIP"
        } else {
            ""
        };
        if self.name.is_empty() {
            ["a platform", vip].concat()
        } else {
            ["platform ", &self.name, vip].concat()
        }
    }

    pub(crate) fn proofs(&self) -> impl Iterator<Item = &Proof> {
        self.proof
            .iter()
            .chain(self.api_vip().map(|vip| &vip.proof))
    }
}
