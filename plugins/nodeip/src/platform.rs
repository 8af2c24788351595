//! The cluster's platform, and whether it relies on nodeip-configuration.service.

use std::net::IpAddr;

use whydown_sdk::prelude::*;

pub(crate) const KINDS: [&str; 4] = [
    "Infrastructure",
    "ControllerConfig",
    "InstallConfig",
    "ClusterVersion",
];
/// Lines of an Infrastructure or an install-config that was pasted in part.
const API_VIP_LINES: [&str; 3] = ["apiServerInternalIP: ", "apiVIP: ", "api_vip: "];
/// keepalived and Talos, as they take a VIP.
const ANNOUNCEMENTS: [&str; 2] = ["Sending gratuitous ARP on ", "enabled shared IP"];
/// A kubelet's version, before and since its logs were structured.
const VERSIONS: [&str; 2] = ["] Version: v1.", "kubeletVersion=\"v1."];
/// Far more than the control plane and the ingress of any cluster have.
const MAX_ANNOUNCED: usize = 1000;

pub(crate) fn literals() -> impl Iterator<Item = &'static str> {
    API_VIP_LINES
        .into_iter()
        .chain(ANNOUNCEMENTS)
        .chain(VERSIONS)
}

/// oVirt's install-config has the last two.
const API_VIP_KEYS: [&str; 6] = [
    "apiServerInternalIP",
    "apiServerInternalIPs",
    "apiVIP",
    "apiVIPs",
    "api_vip",
    "api_vips",
];
const INGRESS_VIP_KEYS: [&str; 6] = [
    "ingressIP",
    "ingressIPs",
    "ingressVIP",
    "ingressVIPs",
    "ingress_vip",
    "ingress_vips",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    Needed,
    NotNeeded,
    Unknown,
}

pub(crate) struct Vip {
    pub(crate) address: IpAddr,
    /// `API`, `ingress`, or `shared` if only a log tells of it.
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
    minor_of_kubelets: Option<u32>,
    announced: Vec<Vip>,
    has_more_announced: bool,
}

impl Platform {
    pub(crate) fn resource(&mut self, resource: &Resource<'_>) {
        match resource.kind() {
            "ClusterVersion" => {
                let version = resource
                    .text("/status/desired/version")
                    .and_then(|version| version.strip_prefix("4."));
                let minor = version.and_then(|version| version.split('.').next()?.parse().ok());
                self.minor = match resource.is_superseded() {
                    true => self.minor.or(minor),
                    false => minor.or(self.minor),
                };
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
        if rank < self.rank || (rank == self.rank && resource.is_superseded()) || name.is_empty() {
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

    pub(crate) fn node(&mut self, node: &Resource<'_>) {
        if let Some(version) = node
            .text("/status/nodeInfo/kubeletVersion")
            .and_then(|it| it.strip_prefix("v1."))
        {
            self.note_kubelet(version);
        }
    }

    /// Takes what follows `v1.`. OpenShift's builds end in `+` and a commit, and its 4.6 is Kubernetes 1.19.
    fn note_kubelet(&mut self, version: &str) {
        let word = version
            .split([' ', '"'])
            .next()
            .filter(|word| word.contains('+'));
        let minor = word.and_then(|word| word.split('.').next()?.parse::<u32>().ok());
        self.minor_of_kubelets = self
            .minor_of_kubelets
            .max(minor.and_then(|minor| minor.checked_sub(13)));
    }

    pub(crate) fn log(&mut self, literal: &str, log: &Log<'_>) {
        let Some((before, after)) = log.text().split_once(literal) else {
            return;
        };
        let vip = |text: &str, role| {
            let address = text.trim().trim_matches(['"', '\'']).parse().ok()?;
            Some(Vip {
                address,
                role,
                proof: log.cite().note(&["the ", role, " VIP"].concat()),
            })
        };
        if VERSIONS.contains(&literal) {
            if before.contains(" server.go:") {
                self.note_kubelet(after);
            }
        } else if ANNOUNCEMENTS.contains(&literal) {
            let new = after.split([' ', '"']).find_map(|word| vip(word, "shared"));
            if let Some(new) = new.filter(|new| self.vip(new.address).is_none()) {
                self.has_more_announced |= self.announced.len() == MAX_ANNOUNCED;
                self.announced
                    .extend((!self.has_more_announced).then_some(new));
            }
        } else if self.rank == 0
            && before.trim().is_empty()
            && let Some(vip) = vip(after, "API")
        {
            self.vips = vec![vip];
        }
    }

    pub(crate) fn admit_excess(&self, out: &mut Conclusion) {
        if self.has_more_announced {
            out.incomplete(format!(
                "it follows {MAX_ANNOUNCED} VIPs, and left the rest out"
            ));
        }
    }

    pub(crate) fn vip(&self, address: IpAddr) -> Option<&Vip> {
        self.vips
            .iter()
            .chain(&self.announced)
            .find(|vip| vip.address == address)
    }

    /// The first VIP in a value of `--node-ip`.
    pub(crate) fn vip_among(&self, addresses: &str) -> Option<&Vip> {
        addresses
            .split(',')
            .find_map(|address| self.vip(address.trim().parse().ok()?))
    }

    fn minor(&self) -> Option<u32> {
        self.minor.or(self.minor_of_kubelets)
    }

    /// Whether the unit is needed only by a version that nothing has shown.
    pub(crate) fn is_need_assumed(&self) -> bool {
        self.minor().is_none() && self.api_vip().is_none() && self.name.eq_ignore_ascii_case("none")
    }

    fn api_vip(&self) -> Option<&Vip> {
        self.vips.iter().find(|vip| vip.role == "API")
    }

    /// Follows the machine-config-operator's templates for the unit.
    pub(crate) fn need(&self) -> Need {
        let since = |first: u32| match self.minor() {
            Some(minor) if minor >= first => Need::Needed,
            Some(_) => Need::NotNeeded,
            None => Need::Unknown,
        };
        match (
            self.name.to_ascii_lowercase().as_str(),
            self.api_vip().is_some(),
        ) {
            ("kubevirt", true) if self.minor().is_some_and(|minor| minor <= 10) => Need::Needed,
            ("kubevirt", _) => since(15),
            (_, true) => Need::Needed,
            ("none", _) if since(6) == Need::NotNeeded => Need::NotNeeded,
            ("none", _) => Need::Needed,
            ("external", _) => since(17),
            // The installer gives these a VIP or refuses them. Only an object that was trimmed can lack it.
            ("baremetal" | "openstack" | "ovirt", _) if self.rank == 1 => Need::Needed,
            ("" | "baremetal" | "openstack" | "ovirt", _) => Need::Unknown,
            // It also takes an external cloud provider, which these objects do not show.
            _ if self.is_single_node && since(16) == Need::Needed => Need::Unknown,
            _ => Need::NotNeeded,
        }
    }

    /// oVirt had no unit of its own until a 4.6.z release.
    pub(crate) fn may_be_ovirt_4_6(&self) -> bool {
        (self.name.is_empty() || self.name.eq_ignore_ascii_case("ovirt"))
            && self.minor().is_none_or(|minor| minor == 6)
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
