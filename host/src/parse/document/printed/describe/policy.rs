//! Described quotas, limit ranges, namespaces, service accounts, autoscalers and disruption budgets.

use super::super::columns::put_quota;
use super::super::draft::Draft;
use super::super::values::{list, number, number_or_text, put_counts, reference, selector};
use super::outline::Entry;
use super::{Field, find, read_conditions, read_fields, read_phase};

/// The words of each row below the table's rule of dashes.
fn rows<'a>(entries: &[Entry<'a>]) -> impl Iterator<Item = (usize, Vec<&'a str>)> {
    let below = entries
        .iter()
        .skip_while(|entry| !entry.text.starts_with("----"))
        .skip(1);
    below.map(|row| (row.line, row.text.split_whitespace().collect()))
}

pub(super) fn quota(entries: &[Entry<'_>], body: &mut Draft) {
    read_fields(entries, &[("Scopes", "spec/scopes", list)], body);
    for (line, words) in rows(entries) {
        if let [resource, used, hard] = words[..]
            && hard.starts_with(|first: char| first.is_ascii_digit())
        {
            put_quota(body, resource, used, hard, line);
        }
    }
}

pub(super) fn limit_range(entries: &[Entry<'_>], body: &mut Draft) {
    const COLUMNS: [&str; 5] = [
        "min",
        "max",
        "defaultRequest",
        "default",
        "maxLimitRequestRatio",
    ];
    for (line, words) in rows(entries) {
        let Some(([kind, resource], amounts)) = words
            .split_first_chunk()
            .filter(|(_, rest)| rest.len() == COLUMNS.len())
        else {
            continue;
        };
        let limits = body.list("spec/limits", line);
        if limits
            .last()
            .is_none_or(|last| last.text(&["type"]) != Some(kind))
        {
            limits.push(Draft::of([("type", *kind)], line));
        }
        let at = limits.len() - 1;
        for (field, amount) in COLUMNS
            .into_iter()
            .zip(amounts)
            .filter(|(_, amount)| **amount != "-")
        {
            *limits[at].at(field, line).entry(resource, line) = Draft::new((*amount).into(), line);
        }
    }
}

pub(super) fn namespace(entries: &[Entry<'_>], body: &mut Draft) {
    read_phase(entries, body);
    read_conditions(entries, &["lastTransitionTime"], body);
}

pub(super) fn service_account(entries: &[Entry<'_>], body: &mut Draft) {
    for (key, field) in [
        ("Image pull secrets", "imagePullSecrets"),
        ("Mountable secrets", "secrets"),
    ] {
        let Some(entry) = find(entries, key) else {
            continue;
        };
        let secret = |(line, written): (usize, &str)| {
            Draft::of([("name", written.trim_end_matches(" (not found)"))], line)
        };
        body.list(field, entry.line)
            .extend(entry.lines().into_iter().map(secret));
    }
}

pub(super) fn autoscaler(entries: &[Entry<'_>], body: &mut Draft) {
    const FIELDS: &[Field] = &[
        ("Reference", "spec/scaleTargetRef", reference),
        ("Min replicas", "spec/minReplicas", number),
        ("Max replicas", "spec/maxReplicas", number),
    ];
    const REPLICAS: &[(&str, &str)] = &[
        ("current", "status/currentReplicas"),
        ("desired", "status/desiredReplicas"),
    ];
    read_fields(entries, FIELDS, body);
    read_conditions(entries, &[], body);
    if let Some(pods) = entries.iter().find(|entry| entry.key.ends_with(" pods")) {
        put_counts(body, pods.value, REPLICAS, pods.line);
    }
    for metric in find(entries, "Metrics")
        .into_iter()
        .flat_map(|all| &all.children)
    {
        if let Some((current, target)) = metric.value.split_once(" / ") {
            let fields = [
                ("name", metric.key.trim()),
                ("current", current),
                ("target", target),
            ];
            body.append("printed/metrics", Draft::of(fields, metric.line));
        }
    }
}

pub(super) fn budget(entries: &[Entry<'_>], body: &mut Draft) {
    const FIELDS: &[Field] = &[
        ("Min available", "spec/minAvailable", number_or_text),
        ("Max unavailable", "spec/maxUnavailable", number_or_text),
        ("Selector", "spec/selector", selector),
    ];
    const STATUS_FIELDS: &[Field] = &[
        ("Allowed disruptions", "status/disruptionsAllowed", number),
        ("Current", "status/currentHealthy", number),
        ("Desired", "status/desiredHealthy", number),
        ("Total", "status/expectedPods", number),
    ];
    read_fields(entries, FIELDS, body);
    if let Some(status) = find(entries, "Status") {
        read_fields(&status.children, STATUS_FIELDS, body);
    }
}
