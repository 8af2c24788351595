//! Reads containers' logs and nodes' journals, which the API server fetches from the kubelets.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io;

use http::StatusCode;

use super::api::{Keep, Miss, Reply};
use super::collector::Collector;
use super::gaps::{Cause, Topic};
use super::targets::{Choice, Node, Pod};

/// Of one log.
const LINES: usize = 10_000;
const BYTES: usize = 4 << 20;
const TOTAL_BYTES: usize = 512 << 20;
/// A kubelet that has failed so many requests in a row is asked no more, since each may take the whole timeout.
const FAILURES_OF_ONE_NODE: u32 = 3;

/// What a kubelet sends with status 200 in place of a log. Without the node log query, that is a listing of `/var/log`.
const LOG_IS_GONE: &str = "unable to retrieve container logs for ";
const NO_JOURNAL: [&str; 6] = [
    "<!doctype html>",
    "<pre>",
    "options present and query resolved to log files",
    "log not found for ",
    "error: journal output not available",
    "failed to get logging cmd",
];

/// The 404 of something that is no kubelet, or serves no logs. For a pod that has gone, the API names the pod.
const NO_SUCH_PATH: &str = "the server could not find the requested resource";

pub(super) struct Log<'a> {
    topic: Topic,
    /// What a gap calls it.
    name: String,
    node: &'a str,
    address: String,
    file: String,
}

pub(super) fn of_pods<'a>(collector: &Collector, pods: Choice<'a, Pod>) -> Vec<Log<'a>> {
    let name = |pod: &Pod| format!("{}/{}", pod.namespace, pod.name);
    for pod in pods.left {
        collector
            .gaps()
            .add(Topic::Logs, Cause::Limit, &name(pod), None);
    }
    let mut logs = Vec::new();
    for pod in pods.taken {
        let folder = format!("namespaces/{}/pods/{}", pod.namespace, pod.name);
        for container in &pod.containers {
            let log = |file: &str, option: &str| Log {
                topic: Topic::Logs,
                name: name(pod),
                node: &pod.node,
                address: format!(
                    "/api/v1/{folder}/log?container={}&timestamps=true&tailLines={LINES}{option}",
                    container.name
                ),
                file: format!("{folder}/{}/{file}.log", container.name),
            };
            logs.push(log("current", ""));
            logs.extend(
                container
                    .has_previous
                    .then(|| log("previous", "&previous=true")),
            );
        }
    }
    logs
}

pub(super) fn of_nodes<'a>(
    collector: &Collector,
    nodes: Choice<'a, Node>,
    is_openshift: bool,
) -> Vec<Log<'a>> {
    for node in nodes.left {
        collector
            .gaps()
            .add(Topic::Journals, Cause::Limit, &node.name, None);
    }
    let mut logs = Vec::new();
    for node in nodes.taken {
        let log = |file: &str, query: String| Log {
            topic: Topic::Journals,
            name: node.name.clone(),
            node: &node.name,
            address: format!(
                "/api/v1/nodes/{}/proxy/logs/{query}&tailLines={LINES}",
                node.name
            ),
            file: format!("nodes/{}/{file}.log", node.name),
        };
        // OpenShift's older kubelets have their own names for the options, so `oc` too sends both.
        logs.extend(node.units.iter().map(|unit| match is_openshift {
            true => log(
                unit,
                format!("journal?unit={unit}&query={unit}&tail={LINES}"),
            ),
            false => log(unit, format!("?query={unit}")),
        }));
        // Only there can one ask for the kernel's lines and those of all other units.
        logs.extend(is_openshift.then(|| log("journal", format!("journal?tail={LINES}"))));
    }
    logs
}

pub(super) struct Reader<'a> {
    collector: &'a Collector,
    stored_bytes: Cell<usize>,
    failures: RefCell<BTreeMap<&'a str, u32>>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(collector: &'a Collector) -> Self {
        Self {
            collector,
            stored_bytes: Cell::new(0),
            failures: RefCell::default(),
        }
    }

    pub(super) async fn read(&self, log: Log<'a>) -> io::Result<()> {
        let failures = self.failures.borrow().get(log.node).copied();
        if failures >= Some(FAILURES_OF_ONE_NODE) {
            let detail = format!("the kubelet of {} failed earlier requests", log.node);
            self.gap(&log, Cause::Failed, Some(detail));
        } else if self.stored_bytes.get() >= TOTAL_BYTES {
            self.gap(&log, Cause::Limit, None);
        } else {
            match self.collector.api.get(&log.address, Keep::End(BYTES)).await {
                Ok(reply) => self.store(&log, &reply).await?,
                Err(miss) => self.note(&log, &miss),
            }
        }
        Ok(())
    }

    async fn store(&self, log: &Log<'a>, reply: &Reply) -> io::Result<()> {
        self.failures.borrow_mut().remove(log.node);
        let text = String::from_utf8_lossy(&reply.body);
        let begins_with = |start: &&str| text.trim_start().starts_with(start);
        if log.topic == Topic::Journals && NO_JOURNAL.iter().any(begins_with) {
            self.gap(log, Cause::NotOffered, None);
        } else if text.starts_with(LOG_IS_GONE) {
            self.gap(log, Cause::Gone, None);
        } else if !text.is_empty() {
            if reply.is_cut || text.lines().count() >= LINES {
                self.gap(log, Cause::Cut, None);
            }
            self.stored_bytes.update(|bytes| bytes + text.len());
            self.collector.archive.add_text(&log.file, &text).await?;
        }
        Ok(())
    }

    fn note(&self, log: &Log<'a>, miss: &Miss) {
        let is_absent = matches!(
            miss.status(),
            Some(StatusCode::BAD_REQUEST | StatusCode::NOT_FOUND | StatusCode::METHOD_NOT_ALLOWED)
        );
        let is_not_served =
            miss.is(StatusCode::METHOD_NOT_ALLOWED) || miss.to_string().contains(NO_SUCH_PATH);
        match log.topic {
            Topic::Journals if is_absent => self.gap(log, Cause::NotOffered, None),
            _ if is_absent && !is_not_served => self.gap(log, Cause::Gone, None),
            topic => self.collector.gaps().add_miss(topic, &log.name, miss),
        }
        if log.topic == Topic::Logs && miss.is_outage() {
            *self.failures.borrow_mut().entry(log.node).or_default() += 1;
            self.collector.note_server_error(miss);
        }
    }

    fn gap(&self, log: &Log<'_>, cause: Cause, detail: Option<String>) {
        self.collector
            .gaps()
            .add(log.topic, cause, &log.name, detail);
    }
}
