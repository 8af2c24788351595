//! Rows without a header, known by their shape. `grep` and people leave headers out, and chat programs put several
//! rows on one line.

use super::cells::span;
use super::draft::Object;
use super::events::{self, Subject};
use super::table::Cells;
use super::values::{is_age, is_count, is_name, is_truth};
use super::{columns, containers, units};

/// The two counts of `1/2`.
pub(super) fn ready(cell: &str) -> Option<(u32, u32)> {
    let (ready, all) = cell.split_once('/')?;
    Some((ready.parse().ok()?, all.parse().ok()?))
}

/// `get` prefixes names with their kind when it lists several kinds.
pub(super) fn name(cell: &str) -> Option<&str> {
    let prefixed = cell.split_once('/').filter(|(kind, _)| kind.len() > 1);
    let name = prefixed
        .map_or(cell, |(_, name)| name)
        .trim_start_matches('`');
    // People redact parts of names with all sorts of characters.
    let has_substance = name.contains(|c: char| c.is_ascii_alphanumeric());
    (has_substance && !name.contains(['/', '=']) && !name.ends_with(':')).then_some(name)
}

/// Without a header, a time or a count before the cells must not pass for a name.
fn bare_name(cell: &str) -> Option<&str> {
    let is_wordlike = |name: &&str| name.contains(|c: char| c.is_ascii_alphabetic() || c == '.');
    name(cell)
        .filter(is_wordlike)
        .filter(|name| !name.contains(':'))
        .and(Some(cell))
}

pub(super) fn rows(text: &str) -> Vec<Object> {
    if let Some(cells) = events::row(text) {
        return vec![events::read(&cells, &Subject::default())];
    }
    let words: Vec<&str> = text
        .split_whitespace()
        .filter(|word| *word != "|")
        .map(|word| word.trim_matches(['"', ',', '`']))
        .collect();
    if let Some(object) = containers::row(text, &words).or_else(|| units::row(text, &words)) {
        return vec![object];
    }
    let row_at = |at| {
        let (before, rest) = words.split_at(at);
        let (kind, cells) = pod(text, before, rest)
            .or_else(|| node(before, rest))
            .or_else(|| conditions(text, before, rest))?;
        columns::read(kind, &cells)
    };
    (1..words.len()).filter_map(row_at).collect()
}

type Row<'a> = (&'static str, Cells<'a>);

/// `[NAMESPACE] NAME`, then `READY STATUS RESTARTS [(5m ago)] AGE [IP NODE]`.
fn pod<'a>(text: &'a str, before: &[&'a str], words: &[&'a str]) -> Option<Row<'a>> {
    let [counts, status, rest @ ..] = words else {
        return None;
    };
    ready(counts).filter(|_| status.starts_with(char::is_uppercase))?;
    let name =
        bare_name(before.last()?).filter(|name| !name.contains('/') || name.starts_with("po"))?;
    let mut cells = vec![("NAME", name), ("READY", *counts), ("STATUS", *status)];
    if let [namespace, _] = before
        && is_name(namespace)
    {
        cells.push(("NAMESPACE", namespace));
    }
    let (restarts, rest) = match rest {
        // A row that was cut after its status still tells of a crash loop.
        [] => return status.ends_with("BackOff").then_some(("Pod", cells)),
        [count, ..] if !is_count(count) => return None,
        [_, _, "ago)", ..] => rest.split_at(3),
        _ => rest.split_at(1),
    };
    cells.push(("RESTARTS", span(text, restarts)));
    cells.extend(
        rest.first()
            .filter(|age| is_age(age))
            .map(|age| ("AGE", *age)),
    );
    if let [_, ip, node, ..] = rest
        && (ip.contains(['.', ':']) || *ip == "<none>")
        && (is_name(node) || *node == "<none>")
    {
        cells.extend([("IP", *ip), ("NODE", *node)]);
    }
    Some(("Pod", cells))
}

/// `NAME [LABELS]`, then `STATUS [ROLES] AGE [VERSION [INTERNAL-IP EXTERNAL-IP]]`.
fn node<'a>(before: &[&'a str], words: &[&'a str]) -> Option<Row<'a>> {
    const ROLES: [&str; 7] = [
        "master", "control", "worker", "<none>", "compute", "infra", "etcd",
    ];
    let (status, rest) = words.split_first()?;
    matches!(status.split(',').next()?, "Ready" | "NotReady").then_some(())?;
    let age = rest.iter().take(2).position(|word| is_age(word));
    let version = rest.iter().take(3).position(|word| word.starts_with("v1."));
    let has_role = rest
        .first()
        .is_some_and(|word| ROLES.iter().any(|role| word.contains(role)));
    let is_bare = before.len() == 1 && rest.len() == 1;
    // Before Kubernetes 1.2 the labels came second, and there was no age at first.
    let has_labels = before.len() == 2 && before[1].contains("kubernetes.io/hostname=");
    if !(version.is_some() || has_labels || (age.is_some() && (has_role || is_bare))) {
        return None;
    }
    let name = bare_name(before.iter().rev().nth(has_labels.into())?)?;
    let mut cells = vec![("NAME", name), ("STATUS", *status)];
    cells.extend(age.filter(|at| *at == 1).map(|_| ("ROLES", rest[0])));
    cells.extend(age.map(|at| ("AGE", rest[at])));
    cells.extend(version.map(|at| ("VERSION", rest[at])));
    let is_address = |word: &str| word.parse::<std::net::IpAddr>().is_ok();
    // Before Kubernetes 1.11 the only address was the external one.
    if let Some([internal, external, ..]) = version.map(|at| &rest[at + 1..])
        && is_address(internal)
        && (is_address(external) || *external == "<none>")
    {
        cells.extend([("INTERNAL-IP", *internal), ("EXTERNAL-IP", *external)]);
    }
    Some(("Node", cells))
}

/// An operator is `NAME [VERSION]`, three conditions and `SINCE [MESSAGE]`. A pool is `NAME [CONFIG]`, three
/// conditions and its machine counts.
fn conditions<'a>(text: &'a str, before: &[&'a str], words: &[&'a str]) -> Option<Row<'a>> {
    /// Further rows may follow on the line, and each would repeat all of them.
    const MAX_MESSAGE_WORDS: usize = 200;
    let (statuses, rest) = words.split_first_chunk::<3>()?;
    statuses
        .iter()
        .all(|status| is_truth(status))
        .then_some(())?;
    let last = *before.last().filter(|word| !is_truth(word))?;
    let has_config = last.starts_with("rendered-");
    let has_version = last.starts_with(|c: char| c.is_ascii_digit()) && last.contains('.');
    let name = bare_name(
        before
            .iter()
            .rev()
            .nth(usize::from(has_config || has_version))?,
    )?;
    let mut cells = vec![("NAME", name)];
    let has_counts = rest
        .get(..2)
        .is_some_and(|counts| counts.iter().all(|count| is_count(count)));
    if has_config || has_counts {
        cells.extend(has_config.then_some(("CONFIG", last)));
        cells.extend(
            ["UPDATED", "UPDATING", "DEGRADED"]
                .into_iter()
                .zip(*statuses),
        );
        return Some(("MachineConfigPool", cells));
    }
    let since = rest.first().filter(|since| is_age(since));
    cells.extend(has_version.then_some(("VERSION", last)));
    cells.extend(
        ["AVAILABLE", "PROGRESSING", "DEGRADED"]
            .into_iter()
            .zip(*statuses),
    );
    cells.extend(since.map(|since| ("SINCE", *since)));
    let message = rest
        .get(1..rest.len().min(MAX_MESSAGE_WORDS))
        .unwrap_or_default();
    cells.push(("MESSAGE", span(text, message)));
    (has_version || since.is_some()).then_some(("ClusterOperator", cells))
}
