//! What tells one cluster from another. Of the marks that two bundles both have, the first in this order decides.

use std::collections::BTreeMap;

use whydown_sdk::prelude::*;
use whydown_text::{after_each, name_after};

use crate::role::control_plane;
use crate::summary::lines::API_WAIT;

/// Also the end of the keys under which etcd names both ids when they do not match.
const ETCD_ID: &str = "cluster-id\":\"";
pub(crate) const LITERALS: &[&str] = &[ETCD_ID, API_WAIT];
/// Within what the host takes. The surest are kept.
const MAX_MARKS: usize = 2000;
/// A machine may have been installed a few times.
const VALUES_OF_A_MARK: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    ClusterId,
    SystemNamespace,
    ApiService,
    ApiAddress,
    /// etcd's cluster id, and the nodes that its members run on: a restore or a split changes the id alone.
    ControlPlane,
}

impl Mark {
    fn name(self) -> &'static str {
        match self {
            Self::ClusterId => "cluster id",
            Self::SystemNamespace => "uid of kube-system",
            Self::ApiService => "uid of the Service kubernetes",
            Self::ApiAddress => "API address",
            Self::ControlPlane => "control plane",
        }
    }
}

/// The values of each mark in each bundle.
#[derive(Default)]
pub(crate) struct Marks(BTreeMap<(Mark, String), BTreeMap<String, Proof>>);

impl Marks {
    fn add(&mut self, mark: Mark, value: &str, source: &Source, cite: impl FnOnce() -> Proof) {
        if value.is_empty() {
            return;
        }
        let bundle = source.attribute("bundle").unwrap_or_default();
        let values = self.0.entry((mark, bundle.into())).or_default();
        if values.len() < VALUES_OF_A_MARK && !values.contains_key(value) {
            values.insert(value.into(), cite());
        }
    }

    pub(crate) fn object(&mut self, object: &Resource<'_>) {
        let (mark, pointer) = match (object.kind(), object.namespace(), object.name()) {
            _ if object.is_manifest() => return,
            ("ClusterVersion", ..) => (Mark::ClusterId, "/spec/clusterID"),
            ("Namespace", _, "kube-system") => (Mark::SystemNamespace, "/metadata/uid"),
            ("Service", Some("default"), "kubernetes") => (Mark::ApiService, "/metadata/uid"),
            ("Infrastructure", _, "cluster") => (Mark::ApiAddress, "/status/apiServerURL"),
            _ => return,
        };
        let value = object.text(pointer).unwrap_or_default();
        let value = name_after(value, "https://").unwrap_or(value);
        self.add(mark, value, object.source(), || object.cite(pointer));
    }

    pub(crate) fn log(&mut self, log: &Log<'_>) {
        let (text, source) = (log.text(), log.source());
        // Through a tunnel, the installer names a local address.
        if let Some(host) =
            name_after(text, &[API_WAIT, "https://"].concat()).filter(|it| it.starts_with("api."))
        {
            self.add(Mark::ApiAddress, host, source, || log.cite());
        }
        // An application's own etcd says nothing of the cluster.
        let static_pod = source.namespace.as_ref().zip(source.pod.as_ref());
        let node = match static_pod {
            Some((namespace, pod)) => control_plane(namespace, pod).map(|(_, node)| node),
            None => log
                .node()
                .filter(|_| source.unit.as_deref() == Some("etcd")),
        };
        let Some(node) = node else {
            return;
        };
        let ids = after_each(text, ETCD_ID).filter_map(|rest| name_after(rest, ""));
        for id in ids.filter(|id| *id != "0") {
            for value in [["etcd ", id].concat(), ["node ", node].concat()] {
                self.add(Mark::ControlPlane, &value, source, || log.cite());
            }
        }
    }

    pub(crate) fn conclude(&self, out: &mut Conclusion) {
        let mut room = MAX_MARKS;
        for ((mark, _), values) in &self.0 {
            // A part of a bundle's values could make it differ from its own cluster.
            let Some(left) = room.checked_sub(values.len()) else {
                return out.incomplete(
                    "there are too many bundles to check that all come from one cluster; analyze fewer at a time",
                );
            };
            room = left;
            for (value, proof) in values {
                out.mark(mark.name(), value, proof);
            }
        }
    }
}
