//! A table of `kubectl get` below its header.

use super::super::api;
use super::cells::Header;
use super::draft::{Object, UNKNOWN};
use super::events::{self, Subject};
use super::prompt::Prompt;
use super::values::{is_age, is_count, is_truth};
use super::{columns, shapes};

/// The headings that follow `NAME` in each kind's table, as far as they tell it apart, in all versions.
#[rustfmt::skip]
const SIGNATURES: &[(&str, &[&str])] = &[
    ("Pod", &["READY", "STATUS", "RESTARTS"]),
    ("Node", &["STATUS", "ROLES"]),
    ("Node", &["STATUS", "AGE", "VERSION"]),
    ("Node", &["LABELS", "STATUS"]),
    ("Deployment", &["READY", "UP-TO-DATE", "AVAILABLE"]),
    ("Deployment", &["DESIRED", "CURRENT", "UP-TO-DATE", "AVAILABLE"]),
    ("DaemonSet", &["DESIRED", "CURRENT", "READY", "UP-TO-DATE", "AVAILABLE", "NODE SELECTOR"]),
    ("ReplicaSet", &["DESIRED", "CURRENT", "READY", "AGE"]),
    ("StatefulSet", &["READY", "AGE", "CONTAINERS"]),
    ("Job", &["COMPLETIONS", "DURATION"]),
    ("Job", &["STATUS", "COMPLETIONS", "DURATION"]),
    ("CronJob", &["SCHEDULE", "SUSPEND"]),
    ("CronJob", &["SCHEDULE", "TIMEZONE", "SUSPEND"]),
    ("Service", &["TYPE", "CLUSTER-IP"]),
    ("Service", &["CLUSTER-IP", "EXTERNAL-IP"]),
    ("Endpoints", &["ENDPOINTS", "AGE"]),
    ("EndpointSlice", &["ADDRESSTYPE", "PORTS"]),
    ("Ingress", &["CLASS", "HOSTS"]),
    ("Ingress", &["HOSTS", "ADDRESS", "PORTS"]),
    ("PersistentVolumeClaim", &["STATUS", "VOLUME", "CAPACITY"]),
    ("PersistentVolume", &["CAPACITY", "ACCESS MODES", "RECLAIM POLICY"]),
    ("StorageClass", &["PROVISIONER"]),
    ("ResourceQuota", &["AGE", "REQUEST", "LIMIT"]),
    ("ResourceQuota", &["REQUEST", "LIMIT"]),
    ("HorizontalPodAutoscaler", &["REFERENCE", "TARGETS"]),
    ("PodDisruptionBudget", &["MIN AVAILABLE", "MAX UNAVAILABLE"]),
    ("NetworkPolicy", &["POD-SELECTOR"]),
    ("ConfigMap", &["DATA", "AGE"]),
    ("Secret", &["TYPE", "DATA", "AGE"]),
    ("ServiceAccount", &["SECRETS", "AGE"]),
    ("APIService", &["SERVICE", "AVAILABLE"]),
    ("CertificateSigningRequest", &["AGE", "SIGNERNAME"]),
    ("CertificateSigningRequest", &["AGE", "REQUESTOR"]),
    ("ClusterOperator", &["VERSION", "AVAILABLE", "PROGRESSING", "DEGRADED"]),
    ("ClusterVersion", &["VERSION", "AVAILABLE", "PROGRESSING", "SINCE"]),
    ("MachineConfigPool", &["CONFIG", "UPDATED", "UPDATING"]),
];

/// A row's cells, each with its heading.
pub(super) type Cells<'a> = Vec<(&'a str, &'a str)>;

pub(super) struct Table {
    header: Header,
    kind: Option<&'static str>,
    /// What the command asked for, if that is no built-in kind.
    resource: Option<String>,
}

impl Table {
    pub(super) fn headed_by(text: &str, prompt: &mut Prompt) -> Option<Self> {
        let start = text.trim_start_matches(['|', ' ', '`']);
        if !["NAME", "LAST", "EVENT"]
            .iter()
            .any(|first| start.starts_with(first))
            || text.contains(char::is_lowercase)
        {
            return None;
        }
        let header = Header::new(text.trim_start_matches('`'));
        let names: Vec<&str> = header.names.iter().map(String::as_str).collect();
        let lists_events =
            names.contains(&"REASON") && names.iter().take(2).any(|name| name.starts_with("LAST"));
        let after_name = match names.iter().take(3).position(|name| *name == "NAME") {
            Some(at) => &names[at + 1..],
            None if lists_events => &[],
            None => return None,
        };
        let signed = SIGNATURES
            .iter()
            .find(|(_, headings)| after_name.starts_with(headings));
        let signed = signed.map(|(kind, _)| *kind);
        let (asked, resource) = (prompt.kind(), prompt.forget_resource());
        // People mistype and abbreviate commands, so the headings decide, where no two kinds share them.
        let kind = match signed {
            _ if lists_events => Some("Event"),
            Some("ReplicaSet" | "StorageClass" | "ConfigMap") | None if resource.is_some() => asked,
            _ => signed,
        };
        Some(Self {
            header,
            resource: resource.filter(|_| kind.is_none()),
            kind,
        })
    }

    pub(super) fn lists_events(&self) -> bool {
        self.kind == Some("Event")
    }

    pub(super) fn row(&self, text: &str) -> Option<Object> {
        if self.lists_events() {
            return self.event(text);
        }
        let cells = self.cells(text)?;
        let name = cell(&cells, "NAME")?;
        let (kind, resource) = match name.split_once('/').filter(|(prefix, _)| prefix.len() > 1) {
            Some((prefix, _)) => (api::named(prefix).map(|known| known.kind), Some(prefix)),
            None => (self.kind, self.resource.as_deref()),
        };
        if !is_row(&cells, kind) || (kind.is_none() && resource.is_none()) {
            return None;
        }
        let mut object = columns::read(kind.unwrap_or(UNKNOWN), &cells)?;
        if let (None, Some(resource)) = (kind, resource) {
            object.0.put("printed/resource", resource, 0);
        }
        Some(object)
    }

    fn cells<'a>(&'a self, text: &'a str) -> Option<Cells<'a>> {
        let headings = self.header.names.iter().map(String::as_str);
        Some(
            headings
                .zip(self.header.cells(text.trim_end_matches('`'))?)
                .collect(),
        )
    }

    fn event(&self, text: &str) -> Option<Object> {
        let is_event = |cells: &Cells<'_>| {
            cell(cells, "TYPE").is_some_and(events::is_type) && cell(cells, "MESSAGE").is_some()
        };
        // Words alone cannot be fitted to so many free columns.
        let is_laid_out = text.contains("  ") || text.contains('\t');
        let by_header = is_laid_out
            .then(|| self.cells(text))
            .flatten()
            .filter(is_event);
        let cells = by_header.or_else(|| events::row(text))?;
        Some(events::read(&cells, &Subject::default()))
    }
}

pub(super) fn cell<'a>(cells: &[(&str, &'a str)], heading: &str) -> Option<&'a str> {
    cells
        .iter()
        .find(|(known, _)| *known == heading)
        .map(|(_, cell)| *cell)
}

/// Tells a row from prose, and from the row of another table, that happen to fit the columns.
fn is_row(cells: &Cells<'_>, kind: Option<&str>) -> bool {
    let holds = |heading, test: fn(&str) -> bool| cell(cells, heading).is_none_or(test);
    let is_of_its_kind = match kind {
        Some("Pod") => holds("READY", |ready| shapes::ready(ready).is_some()),
        Some("Node") => holds("STATUS", |status| {
            status.contains("Ready") || status.contains("Unknown")
        }),
        Some("ClusterOperator") => holds("DEGRADED", |cell| cell.is_empty() || is_truth(cell)),
        _ => true,
    };
    let is_telling = |text: &str| {
        is_age(text)
            || is_count(text)
            || is_truth(text)
            || shapes::ready(text).is_some()
            || text == "<none>"
    };
    let is_prose = |text: &str| text.ends_with([':', ',', '?']);
    let has_no_figures =
        cell(cells, "AGE").is_none() && !cells.iter().any(|(_, text)| is_prose(text));
    let is_plausible =
        cells.iter().any(|(_, text)| is_telling(text)) || (has_no_figures && cells.len() > 1);
    is_of_its_kind && is_plausible && !cells.iter().any(|(heading, text)| heading == text)
}
