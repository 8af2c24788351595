//! The first few requests: whether the API answers, and what it serves.

use std::collections::BTreeSet;

use serde_json::Value;

use super::api::{Api, Keep, Miss, Reply};
use super::kinds::{NODE, POD};

pub(super) struct Probe {
    pub(super) version: Result<Reply, Miss>,
    readiness: Result<Reply, Miss>,
    pub(super) pods: Result<Reply, Miss>,
    nodes: Result<Reply, Miss>,
}

impl Probe {
    /// All at once, so that an API that hangs costs one timeout.
    pub(super) async fn send(api: &Api, namespace: Option<&str>) -> Self {
        let (pods, nodes) = (POD.path(namespace, 1), NODE.path(None, 1));
        let (version, readiness, pods, nodes) = tokio::join!(
            api.get("/version", Keep::All),
            api.get("/readyz?verbose", Keep::All),
            api.get(&pods, Keep::All),
            api.get(&nodes, Keep::All),
        );
        Self {
            version,
            readiness,
            pods,
            nodes,
        }
    }

    /// Why nothing can be listed, if that is so. An API server without its storage still tells its version.
    pub(super) fn outage(&self) -> Option<&Miss> {
        let miss = self.pods.as_ref().err().filter(|_| self.nodes.is_err())?;
        (miss.is_outage() || matches!(miss, Miss::OutOfTime)).then_some(miss)
    }

    /// The server's own list of its checks. One that fails comes with status 500.
    pub(super) fn readiness(&self) -> Option<String> {
        let text = match &self.readiness {
            Ok(reply) => String::from_utf8_lossy(&reply.body).into_owned(),
            Err(Miss::Status { body, .. }) => body.clone(),
            Err(_) => return None,
        };
        (text.starts_with("[+]") || text.starts_with("[-]")).then_some(text)
    }

    pub(super) fn release(&self) -> Option<String> {
        let version: Value = serde_json::from_slice(&self.version.as_ref().ok()?.body).ok()?;
        let release = version["gitVersion"].as_str()?;
        (release.len() < 100).then(|| release.to_owned())
    }
}

/// Such as `apps/v1`. RBAC answers before a route is looked for, so a 403 would not show that a kind exists.
pub(super) async fn served_versions(api: &Api) -> Option<BTreeSet<String>> {
    let reply = api.get("/apis", Keep::All).await.ok()?;
    let list: Value = serde_json::from_slice(&reply.body).ok()?;
    let groups = list["groups"].as_array()?.iter();
    let versions = groups.filter_map(|it| it["versions"].as_array()).flatten();
    let names = versions.filter_map(|version| version["groupVersion"].as_str());
    Some(names.map(str::to_owned).collect())
}
