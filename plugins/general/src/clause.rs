//! Finds the innermost clause of an error chain, and tells how much it says.

use whydown_text::{Search, shortened};

use crate::grade::{has_any_word, speaks_of_failure};

/// A clause this short, such as "permission denied", needs the one before it.
const TELLING_BYTES: usize = 48;
const TITLE_BYTES: usize = 180;
/// A shorter run may also stand earlier in the line.
const FOCUS_BYTES: usize = 12;

/// How Go, gRPC and command runners say that something did not work, without saying what or why.
const VAGUE: &[&str] = &[
    "context deadline exceeded",
    "context canceled",
    "operation was canceled",
    "timed out waiting for",
    "request timed out",
    "Timeout waiting for",
    "exit status",
    "exit code",
    "non-zero",
    "signal: ",
    "broken pipe",
    "reset by peer",
    "closed network connection",
    "connection is closing",
    "election lost",
    "leaderelection lost",
    "to complete",
    "see above",
    "fatal errors occurred",
    "unknown error",
    "Unhandled Error",
    "not healthy after",
    "some steps failed",
];
const VAGUE_WHOLES: &[&str] = &[
    "EOF",
    "unexpected EOF",
    "timeout",
    "timed out",
    "<nil>",
    "null",
];
/// The words of the C library, of Go's `net` and of gRPC for a peer that does not answer.
const UNREACHABLE: &[&str] = &[
    "connection refused",
    "Connection refused",
    "ECONNREFUSED",
    "i/o timeout",
    "no route to host",
    "No route to host",
    "network is unreachable",
    "connect: ",
    "deadline exceeded",
    "Client.Timeout",
    "handshake timeout",
    "was refused",
    "Cannot connect",
    "timed out",
    "connection lost",
    ": EOF",
];
/// Words that say what is wrong with something, and not only that an attempt failed.
const CAUSE_WORDS: &[&str] = &[
    "already",
    "bad",
    "corrupt",
    "corrupted",
    "denied",
    "duplicate",
    "exceeded",
    "exhausted",
    "exists",
    "expired",
    "forbidden",
    "illegal",
    "incompatible",
    "insufficient",
    "invalid",
    "malformed",
    "mismatch",
    "missing",
    "must",
    "permitted",
    "read-only",
    "refused",
    "required",
    "such",
    "unauthorized",
    "unknown",
    "unmarshal",
    "unreachable",
    "unrecognized",
    "unsupported",
    "x509",
    "found",
    "exist",
    "left",
    "limit",
    "format",
];

fn last_clause(reason: &str) -> &str {
    reason.rsplit(": ").next().unwrap_or(reason)
}

/// The end of the chain, with as many clauses before it as it needs to be understood.
pub(crate) fn innermost(reason: &str) -> String {
    let reason = reason.replace("\\n", " ").replace('\\', "");
    let reason = reason.trim_end_matches([' ', '.', ',', ':', '}']);
    // A dump of data may follow the reason.
    let dump = reason
        .rsplit_once(": ")
        .filter(|(_, last)| last.starts_with(['[', '{']) && !speaks_of_failure(last));
    let reason = dump.map_or(reason, |(reason, _)| reason);
    let mut start = reason.len();
    for (at, _) in reason.rmatch_indices(": ").chain([(0, "")]) {
        let from = if at == 0 { 0 } else { at + 2 };
        let is_enough = reason.len() - start >= TELLING_BYTES
            && !is_vague(&reason[start..])
            && (speaks_of_failure(&reason[start..]) || reason.len() - start >= 2 * TELLING_BYTES);
        let is_too_long = reason.len() - from > TITLE_BYTES && start < reason.len();
        if is_enough || is_too_long {
            break;
        }
        start = from;
    }
    let clause = &reason[start..];
    let clause = clause.rsplit("desc = ").next().unwrap_or(clause);
    shortened(without_stray_quote(clause.trim()), TITLE_BYTES)
}

/// A clause from inside a quoted error ends with a quote that it did not open.
fn without_stray_quote(clause: &str) -> &str {
    match clause.matches('"').count() % 2 {
        1 => clause.strip_suffix('"').unwrap_or(clause),
        _ => clause,
    }
}

/// A part of the innermost clause that stands in the line as it is, for the quote to be cut around.
pub(crate) fn focus(reason: &str) -> &str {
    let tail = &reason[reason.ceil_char_boundary(reason.len().saturating_sub(TITLE_BYTES / 2))..];
    let is_escaped = |byte: &u8| matches!(byte, b'"' | b'\\' | b'<' | b'>' | b'&' | b'\n');
    let mut runs = tail.as_bytes().rsplit(is_escaped);
    let run = runs.find(|run| run.len() >= FOCUS_BYTES);
    run.and_then(|run| str::from_utf8(run).ok()).unwrap_or(tail)
}

/// Whether it only says that something took too long, was cut off, or failed elsewhere.
pub(crate) fn is_vague(reason: &str) -> bool {
    let last = last_clause(reason).trim_matches(['"', '\\', '.', ' ']);
    let is_vague = VAGUE_WHOLES.contains(&last) || VAGUE.iter().any(|phrase| last.has(phrase));
    // `exit status 2: stderr...` goes on to say why, and `dial tcp X: ...` at least says to whom.
    is_vague
        && !names_a_cause(
            &last
                .replace("deadline exceeded", "")
                .replace("unknown error", ""),
        )
}

pub(crate) fn names_a_cause(reason: &str) -> bool {
    let tail = &reason[reason.ceil_char_boundary(reason.len().saturating_sub(TITLE_BYTES))..];
    has_any_word(tail, CAUSE_WORDS)
}

pub(crate) fn is_unreachable(reason: &str) -> bool {
    UNREACHABLE.iter().any(|phrase| reason.has(phrase))
}

pub(crate) const MOST_TELLING: u8 = 3;

/// From 0 for a vague reason to [`MOST_TELLING`] for one that says what is wrong here.
pub(crate) fn telling(reason: &str) -> u8 {
    if is_vague(reason) {
        0
    } else if is_unreachable(last_clause(reason)) {
        2
    } else if names_a_cause(reason) {
        MOST_TELLING
    } else {
        1
    }
}
