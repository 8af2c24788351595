//! Rows of `kubectl get`, known by their shape: pasted rows often come without a header, with their padding
//! collapsed or turned into tabs or Markdown, or several on one line.

use std::time::Duration;

use whydown_sdk::parse_duration;

use crate::text::is_name;

/// Healthy rows are wanted too, because they mend earlier ones.
pub(crate) const LITERALS: &[&str] = &[
    "CrashLoopBackOff",
    "  Running  ",
    "  Completed  ",
    "   Error   ",
    " Init:Error ",
    " OOMKilled ",
    " RunContainerError ",
    // With collapsed padding, by the first digit of the restarts.
    " Running 0 ",
    "1 Running 1",
    "1 Running 2",
    "1 Running 3",
    "1 Running 4",
    "1 Running 5",
    "1 Running 6",
    "1 Running 7",
    "1 Running 8",
    "1 Running 9",
    " NotReady  ",
    " NotReady,Sched",
    " NotReady <none>",
    " NotReady control",
    " NotReady master",
    " NotReady worker",
    " NotReady compute",
    " NotReady infra",
    " NotReady etcd",
    " NotReady agent",
    " NotReady node",
    "   NotReady",
    // Without roles, by the first digit of the age.
    " NotReady 1",
    " NotReady 2",
    " NotReady 3",
    " NotReady 4",
    " NotReady 5",
    " NotReady 6",
    " NotReady 7",
    " NotReady 8",
    " NotReady 9",
    "   Ready   ",
    " Ready,Sched",
    " Ready <none>",
    " Ready control",
    " Ready master",
    " Ready worker",
    "   True    ",
    "   False   ",
    " True True ",
    " True False ",
    " False True ",
    " False False ",
    " Unknown True ",
    "| NotReady ",
    "| Ready    ",
    "| True     ",
    "| False    ",
    "True | True",
    "True | False",
    "False | True",
    "False | False",
    "\tNotReady\t<",
    "\tNotReady\tc",
    "\tNotReady\tm",
    "\tNotReady\tw",
    "\tTrue\tTrue\t",
    "\tTrue\tFalse",
    "\tFalse\tTrue",
    "\tFalse\tFalse",
];

pub(crate) struct PodRow<'a> {
    pub(crate) namespace: &'a str,
    pub(crate) name: &'a str,
    pub(crate) is_ready: bool,
    pub(crate) status: &'a str,
    pub(crate) restarts: u32,
    /// Shown since Kubernetes 1.22.
    pub(crate) last_restart: Option<Duration>,
    pub(crate) age: Option<Duration>,
    pub(crate) node: &'a str,
}

pub(crate) struct NodeRow<'a> {
    pub(crate) name: &'a str,
    pub(crate) is_ready: bool,
    pub(crate) age: Option<Duration>,
}

/// A cluster operator, or a machine config pool.
pub(crate) struct ConditionRow<'a> {
    pub(crate) name: &'a str,
    /// AVAILABLE of an operator, UPDATED of a pool.
    pub(crate) first: &'a str,
    pub(crate) is_degraded: bool,
    pub(crate) message: String,
}

pub(crate) enum Row<'a> {
    Pod(PodRow<'a>),
    Node(NodeRow<'a>),
    Operator(ConditionRow<'a>),
    Pool(ConditionRow<'a>),
}

/// Enough words of a MESSAGE cell for a summary.
const MESSAGE_WORDS: usize = 40;

pub(crate) fn rows<'a>(line: &'a str, each: &mut dyn FnMut(Row<'a>)) {
    let cells: Vec<_> = line
        .split_whitespace()
        .filter(|cell| *cell != "|")
        .map(|cell| cell.trim_matches(['"', ',', '`']))
        .collect();
    for at in 1..cells.len() {
        let (before, rest) = cells.split_at(at);
        if let Some(row) = pod(before, rest)
            .or_else(|| node(before, rest))
            .or_else(|| conditions(before, rest))
        {
            each(row);
        }
    }
}

/// `get` prefixes names with their kind when it lists several kinds.
fn name(cell: &str) -> Option<&str> {
    let name = cell
        .split_once('/')
        .filter(|(kind, _)| kind.len() > 1)
        .map_or(cell, |(_, name)| name);
    // People redact parts of names with all sorts of characters.
    (name.contains(|c: char| c.is_ascii_alphabetic() || c == '.')
        && !name.contains(['/', ':', '=']))
    .then_some(name)
}

/// `[NAMESPACE] NAME`, then `READY STATUS RESTARTS [(5m ago)] AGE [IP NODE]`.
fn pod<'a>(before: &[&'a str], cells: &[&'a str]) -> Option<Row<'a>> {
    let [ready, status, rest @ ..] = cells else {
        return None;
    };
    // A row that was cut after its status still tells of a crash loop.
    let (restarts, rest) = rest
        .split_first()
        .or((*status == "CrashLoopBackOff").then_some((&"0", rest)))?;
    let (ready, containers) = ready.split_once('/')?;
    let is_ready = ready.parse::<u32>().ok()? == containers.parse::<u32>().ok()?;
    let (last_restart, rest) = match rest {
        [ago, "ago)", rest @ ..] => (
            parse_duration(ago.trim_start_matches('(')).or(Some(Duration::MAX)),
            rest,
        ),
        _ => (None, rest),
    };
    Some(Row::Pod(PodRow {
        namespace: if before.len() == 2 && is_name(before[0]) {
            before[0]
        } else {
            ""
        },
        name: name(before.last()?)?,
        is_ready,
        status,
        restarts: restarts.parse().ok()?,
        last_restart,
        age: rest.first().copied().and_then(parse_duration),
        node: match rest {
            [_, ip, node, ..] if (ip.contains(['.', ':']) || *ip == "<none>") && is_name(node) => {
                node
            }
            _ => "",
        },
    }))
}

/// `NAME [LABELS]`, then `STATUS [ROLES] AGE [VERSION]`.
fn node<'a>(before: &[&'a str], cells: &[&'a str]) -> Option<Row<'a>> {
    let (status, rest) = cells.split_first()?;
    let is_ready = match status.split(',').next()? {
        "Ready" => true,
        "NotReady" => false,
        _ => return None,
    };
    let age = rest.iter().take(2).copied().find_map(parse_duration);
    let has_version = rest.iter().take(3).any(|cell| cell.starts_with("v1."));
    let has_role = [
        "master", "control", "worker", "<none>", "compute", "infra", "etcd",
    ]
    .iter()
    .any(|role| rest.first().is_some_and(|cell| cell.contains(role)));
    let is_bare = before.len() == 1 && rest.len() == 1;
    // Before Kubernetes 1.2 the labels came second, and there was no age at first.
    let has_labels = before.len() == 2 && before[1].contains("kubernetes.io/hostname=");
    let name = name(before.iter().rev().nth(has_labels.into())?)?;
    (has_version || has_labels || (age.is_some() && (has_role || is_bare))).then_some(Row::Node(
        NodeRow {
            name,
            is_ready,
            age,
        },
    ))
}

/// An operator is `NAME [VERSION]`, three conditions and `SINCE [MESSAGE]`. A pool is `NAME [CONFIG]`, three
/// conditions and its machine counts.
fn conditions<'a>(before: &[&'a str], cells: &[&'a str]) -> Option<Row<'a>> {
    let is_status = |cell: &&str| matches!(*cell, "True" | "False" | "Unknown");
    let ([first, _, degraded], rest) = cells
        .split_first_chunk()
        .filter(|(three, _)| three.iter().all(is_status))?;
    let last = before.last().filter(|cell| !is_status(cell))?;
    let has_config = last.starts_with("rendered-");
    let has_version = last.starts_with(|c: char| c.is_ascii_digit()) && last.contains('.');
    let name = name(
        before
            .iter()
            .rev()
            .nth(usize::from(has_config || has_version))?,
    )?;
    let mut row = ConditionRow {
        name,
        first,
        is_degraded: *degraded == "True",
        message: String::new(),
    };
    if has_config
        || rest
            .get(..2)
            .is_some_and(|counts| counts.iter().all(|count| count.parse::<u32>().is_ok()))
    {
        return Some(Row::Pool(row));
    }
    let since = rest.first().copied().and_then(parse_duration);
    row.message = rest
        .get(1..rest.len().min(MESSAGE_WORDS))
        .unwrap_or_default()
        .join(" ");
    (has_version || since.is_some()).then_some(Row::Operator(row))
}
