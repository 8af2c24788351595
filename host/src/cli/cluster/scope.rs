//! Decides which namespaces are read: all, those that were asked for, or those that this user may read.

use std::collections::BTreeSet;

use futures_util::{StreamExt, stream};
use http::StatusCode;
use serde_json::Value;

use super::api::{Api, Keep};
use super::collector::{CONCURRENCY, Collector, Halt};
use super::gaps::{Cause, Topic};
use super::kinds::{NAMESPACE, POD, PROJECT, is_name};
use super::lists::Page;
use super::probe::Probe;

const SYSTEM_NAMESPACE: &str = "kube-system";
/// How many namespaces are tried for a user who may not list the pods of all.
const MOST_NAMESPACES: usize = 500;

/// `None` is all.
pub(super) type Scope = Option<BTreeSet<String>>;

/// `own` is the namespace of the user's context.
pub(super) async fn choose(
    collector: &Collector,
    probe: &Probe,
    asked: &[String],
    own: String,
) -> Result<Scope, Halt> {
    let (namespaces, cause, detail) = match (asked, &probe.pods) {
        // The refusal names the user, who may not be the one that was meant.
        ([], Err(refusal)) if refusal.is(StatusCode::FORBIDDEN) => (
            allowed(&collector.api, own).await,
            Cause::Forbidden,
            Some(refusal.to_string()),
        ),
        ([], _) => return Ok(None),
        _ => (with_system(collector, asked).await?, Cause::NotAsked, None),
    };
    for name in &namespaces {
        collector
            .gaps()
            .add(Topic::Namespaces, cause, name, detail.clone());
    }
    Ok(Some(namespaces))
}

async fn allowed(api: &Api, own: String) -> BTreeSet<String> {
    let mut known = listed(api).await;
    known.extend([own.clone(), SYSTEM_NAMESPACE.to_owned()]);
    let mut allowed = with_readable_pods(api, known).await;
    // Even without its pods, other kinds may be allowed there.
    if allowed.is_empty() {
        allowed.insert(if is_name(&own) { own } else { "default".into() });
    }
    allowed
}

/// An application's fault may lie in DNS or the network.
async fn with_system(collector: &Collector, asked: &[String]) -> Result<BTreeSet<String>, Halt> {
    let api = &collector.api;
    for name in asked {
        // A list in a namespace that does not exist is empty, and no error.
        let path = format!("/api/v1/namespaces/{name}");
        let reply = api.get(&path, Keep::All).await;
        if reply.is_err_and(|miss| miss.is(StatusCode::NOT_FOUND)) {
            return Err(Halt::NoSuchNamespace(name.clone()));
        }
    }
    let mut namespaces = with_readable_pods(api, [SYSTEM_NAMESPACE.to_owned()].into()).await;
    if namespaces.is_empty() {
        let name = format!("pods in {SYSTEM_NAMESPACE}");
        collector
            .gaps()
            .add(Topic::Objects, Cause::Forbidden, &name, None);
    }
    namespaces.extend(asked.iter().cloned());
    Ok(namespaces)
}

async fn listed(api: &Api) -> BTreeSet<String> {
    for kind in [NAMESPACE, PROJECT] {
        if let Ok(page) = Page::get(api, &kind.path(None, MOST_NAMESPACES)).await {
            let name = |it: Value| it["metadata"]["name"].as_str().map(str::to_owned);
            let names = page.objects().flatten().filter_map(name);
            return names.take(MOST_NAMESPACES).collect();
        }
    }
    BTreeSet::new()
}

async fn with_readable_pods(api: &Api, namespaces: BTreeSet<String>) -> BTreeSet<String> {
    let try_one = |name: String| async move {
        let reply = api.get(&POD.path(Some(&name), 1), Keep::All).await;
        (!reply.is_err_and(|miss| miss.is(StatusCode::FORBIDDEN))).then_some(name)
    };
    let names = stream::iter(namespaces.into_iter().filter(|name| is_name(name)));
    let tried = names.map(try_one).buffer_unordered(CONCURRENCY);
    tried.filter_map(std::future::ready).collect().await
}
