//! The first few requests: whether the API answers, what it serves, and which namespaces this user may read.

use std::collections::BTreeSet;

use futures_util::{StreamExt, stream};
use http::StatusCode;
use serde_json::Value;

use super::api::{Api, Keep, Miss, Reply};
use super::collector::CONCURRENCY;
use super::kinds::{NAMESPACE, NODE, POD, PROJECT, is_name};
use super::lists::Page;

/// How many namespaces are tried for a user who may not list the pods of all.
const MOST_NAMESPACES: usize = 500;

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

/// The namespaces that this user can learn of.
pub(super) async fn known_namespaces(api: &Api) -> BTreeSet<String> {
    for kind in [NAMESPACE, PROJECT] {
        if let Ok(page) = Page::get(api, &kind.path(None, MOST_NAMESPACES)).await {
            let name = |it: Value| it["metadata"]["name"].as_str().map(str::to_owned);
            let names = page.objects().flatten().filter_map(name);
            return names.take(MOST_NAMESPACES).collect();
        }
    }
    BTreeSet::new()
}

/// Those in which listing pods is not forbidden.
pub(super) async fn readable(api: &Api, namespaces: BTreeSet<String>) -> BTreeSet<String> {
    let try_one = async |name: String| {
        let reply = api.get(&POD.path(Some(&name), 1), Keep::All).await;
        (!reply.is_err_and(|miss| miss.is(StatusCode::FORBIDDEN))).then_some(name)
    };
    let names = stream::iter(namespaces.into_iter().filter(|name| is_name(name)));
    let tried = names.map(try_one).buffer_unordered(CONCURRENCY);
    tried.filter_map(std::future::ready).collect().await
}

/// A list in a namespace that does not exist is empty, and no error.
pub(super) async fn is_missing(api: &Api, namespace: &str) -> bool {
    let reply = api
        .get(&format!("/api/v1/namespaces/{namespace}"), Keep::All)
        .await;
    reply.is_err_and(|miss| miss.is(StatusCode::NOT_FOUND))
}
