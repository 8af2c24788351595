//! Says where the later report's silence proves nothing.

use std::collections::BTreeSet;

use super::matching::{self, node};
use crate::report::{Cluster, Doubt, Finding, Report, Source, State};

/// Why `after` might not show the finding even if it went on.
pub(super) fn about(finding: &Finding, before: &Report, after: &Report) -> Option<String> {
    if difference(&before.cluster, &after.cluster).is_some() {
        return Some("the later evidence is of another cluster".into());
    }
    let is_over = |it: &&Finding| it.state == State::Recovered || !it.well.is_empty();
    let over = Vec::from_iter(after.findings.iter().filter(is_over));
    if !matching::pairs(&[finding], &over).is_empty() {
        return None;
    }
    rule_did_not_run(&finding.rule, after)
        .or_else(|| unread(after).map(|why| format!("the later evidence {why}")))
        .or_else(|| evidence_is_missing(finding, before, after))
}

fn rule_did_not_run(rule: &str, after: &Report) -> Option<String> {
    let plugin = rule.split('/').next().unwrap_or(rule);
    if after.skipped.iter().any(|skipped| skipped == rule) {
        Some("its rule was skipped".into())
    } else if after.plugins.iter().all(|run| run.name != plugin) {
        Some(format!("the plugin {plugin} did not run"))
    } else {
        let gap = after.not_checked.iter().find(|gap| gap.rule == rule)?;
        Some(format!("its rule was not checked: {}", gap.reason))
    }
}

fn unread(report: &Report) -> Option<&'static str> {
    match report.doubt()? {
        Doubt::Incomplete => Some("was not analyzed in full"),
        Doubt::NothingRecognised => Some("holds no known log, object or metric"),
        Doubt::OpenLead => None,
    }
}

/// Whether the later collection lacks the node, the namespace or the kind of file that showed the finding.
fn evidence_is_missing(finding: &Finding, before: &Report, after: &Report) -> Option<String> {
    let is_quoted = |file: &&Source| finding.evidence.iter().any(|it| it.source == file.path);
    let quoted = Vec::from_iter(before.sources.iter().filter(is_quoted));
    let node_of = |file: &Source| file.node.as_deref().map(node);
    let collected = BTreeSet::from_iter(after.sources.iter().filter_map(node_of));
    let is_collected = |file: &&Source| node_of(file).is_none_or(|it| collected.contains(&it));
    if !quoted.iter().any(is_collected) {
        let name = quoted.first()?.node.as_ref()?;
        return Some(format!("the later evidence has no file from {name}"));
    }
    let namespace = finding.subjects.get("namespace");
    if let Some(name) = namespace.filter(|name| lacks_namespace(after, name, &quoted)) {
        return Some(format!(
            "the later evidence has no file of the namespace {name}"
        ));
    }
    let has_its_like = |file: &&Source| after.sources.iter().any(|it| is_alike(it, file));
    let first = quoted
        .first()
        .filter(|_| !quoted.iter().any(has_its_like))?;
    Some(format!(
        "the later evidence has no file like {}",
        file_name(first)
    ))
}

/// Collectors that can be held to some namespaces give each a folder. whydown's own says when it was.
fn lacks_namespace(after: &Report, name: &str, quoted: &[&Source]) -> bool {
    let is_in_its_folder = |file: &Source| file.path.split('/').any(|folder| folder == name);
    let is_own_bundle = |file: &Source| file.layout.as_deref() == Some("whydown-bundle");
    let may_lack_it = match after.sources.iter().any(is_own_bundle) {
        true => after
            .not_checked
            .iter()
            .any(|gap| gap.rule.starts_with("collect/namespaces-")),
        false => quoted.iter().any(|file| is_in_its_folder(file)),
    };
    may_lack_it && !after.sources.iter().any(is_in_its_folder)
}

fn file_name(file: &Source) -> &str {
    file.path.rsplit('/').next().unwrap_or_default()
}

/// A log's format may change with what it says, and its name with who saved it.
fn is_alike(one: &Source, other: &Source) -> bool {
    let holds_objects = |file: &Source| matches!(file.format.as_str(), "yaml" | "json");
    one.format == other.format
        || file_name(one) == file_name(other)
        || (holds_objects(one) && holds_objects(other))
}

pub(super) fn warnings(before: &Report, after: &Report) -> Vec<String> {
    let mut warnings = Vec::new();
    if let Some(difference) = difference(&before.cluster, &after.cluster) {
        warnings.push(format!("These are different clusters: {difference}."));
    }
    let periods = before.period.zip(after.period);
    if periods.is_some_and(|(before, after)| after.last < before.last) {
        warnings.push("The evidence given as the later one ends before the other.".into());
    }
    if let Some(why) = unread(before) {
        warnings.push(format!(
            "The earlier evidence {why}, so what is new may have been there."
        ));
    }
    if let Some(why) = unread(after) {
        warnings.push(format!(
            "The later evidence {why}, so a new fault may have been missed."
        ));
    }
    warnings
}

/// How two clusters differ, by the surest mark that both have.
fn difference(one: &Cluster, other: &Cluster) -> Option<String> {
    for (mark, ours, theirs) in [("id", &one.id, &other.id), ("name", &one.name, &other.name)] {
        if let (Some(ours), Some(theirs)) = (ours, theirs) {
            let words = || format!("the {mark} is {ours} in one and {theirs} in the other");
            return (ours != theirs).then(words);
        }
    }
    let [ours, theirs] =
        [one, other].map(|it| BTreeSet::from_iter(it.nodes.iter().map(|name| node(name))));
    let are_apart = !ours.is_empty() && !theirs.is_empty() && ours.is_disjoint(&theirs);
    are_apart.then(|| "they have no node in common".into())
}
