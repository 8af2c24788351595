//! How bad a line is, by the conventions of languages, loggers and shells.

use whydown_sdk::Level;
use whydown_text::Search;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Grade {
    /// Usage text, stack frames, and what a program says while it shuts down.
    Chatter,
    /// The program is at work.
    Plain,
    /// A warning, or text without a level, in words of failure.
    Trouble,
    Error,
    /// The program goes no further.
    Fatal,
}

/// How runtimes, loaders and Kubernetes' own commands say that the process ends, whatever the reason.
pub(crate) const FATAL_LITERALS: &[&str] = &[
    "\"command failed\"",
    "\"Failed to run ",
    "Exception in thread \"main\"",
    "thread 'main' panicked",
    "error while loading shared libraries",
    "symbol lookup error",
    "Observed a panic",
    "flag provided but not defined",
    "exec user process caused",
    "APPLICATION FAILED TO START",
    "Fatal glibc error",
];
const FATAL_STARTS: &[&str] = &[
    "panic: ",
    "fatal error: ",
    "Fatal error",
    "FATAL ",
    "FATAL: ",
];
const ERROR_STARTS: &[&str] = &[
    "error",
    "Error",
    "ERROR",
    "[ERROR",
    "[error",
    "fatal: ",
    "Fatal: ",
    "Caused by: ",
    "[emerg]",
];

const CHATTER_STARTS: &[&str] = &[
    "goroutine ",
    "created by ",
    "runtime.",
    "panic(",
    "[signal ",
    "exit status ",
    "at ",
    "File \"",
    "Traceback ",
    "During handling ",
    "The above exception",
    "stack backtrace",
    "note: run with",
    "Node.js v",
    "Usage:",
    "usage:",
    "Usage of ",
    "Flags:",
    "Run '",
    "Try `",
    "Try '",
    "Use \"",
    "See '",
    "To see the stack trace",
    "-",
    "^",
    "...",
    "}",
    "]",
    ")",
    "```",
    "/go/",
    "/usr/local/go/",
    "raise ",
    "throw ",
];
const SHUTDOWN_WORDS: &[&str] = &[
    "shutting",
    "shutdown",
    "stopping",
    "stopped",
    "closing",
    "closed",
    "exiting",
    "terminating",
    "terminated",
    "bye",
];

/// English for "it did not work".
const FAILURE_WORDS: &[&str] = &[
    "aborted",
    "aborting",
    "can't",
    "cannot",
    "conflict",
    "corrupt",
    "corrupted",
    "couldn't",
    "denied",
    "didn't",
    "doesn't",
    "err",
    "error",
    "exceeded",
    "exception",
    "exhausted",
    "expired",
    "fail",
    "failed",
    "failing",
    "fails",
    "failure",
    "fatal",
    "forbidden",
    "illegal",
    "incompatible",
    "insufficient",
    "invalid",
    "malformed",
    "mismatch",
    "missing",
    "panic",
    "refused",
    "rejected",
    "segfault",
    "unable",
    "unauthorized",
    "unavailable",
    "unexpected",
    "unknown",
    "unreachable",
    "unrecognized",
    "unsupported",
];
/// With the word before them.
const FAILURE_PAIRS: &[[&str; 2]] = &[
    ["could", "not"],
    ["can", "not"],
    ["does", "not"],
    ["did", "not"],
    ["not", "found"],
    ["not", "permitted"],
    ["not", "allowed"],
    ["not", "supported"],
    ["not", "valid"],
    ["not", "ready"],
    ["none", "are"],
    ["no", "endpoints"],
    ["no", "matches"],
    ["not", "set"],
    ["not", "running"],
    ["no", "such"],
    ["no", "space"],
    ["no", "route"],
    ["timed", "out"],
    ["i/o", "timeout"],
    ["too", "many"],
    ["out", "of"],
    ["in", "use"],
    ["read-only", "file"],
    ["must", "be"],
    ["is", "required"],
    ["segmentation", "fault"],
];
/// The program says that it carries on.
const TOLERANT_WORDS: &[&str] = &[
    "ignoring",
    "ignored",
    "continuing",
    "deprecated",
    "optional",
    "fallback",
    "defaulting",
];

/// "Received SIGTERM, shutting down".
const SHUTDOWN_WORD_PLACE: usize = 6;
/// The longest word in any of the lists.
const WORD_BYTES: usize = 16;
/// Words of failure come early. The rest of a long line is data.
const JUDGED_BYTES: usize = 600;

/// A word in small letters, or nothing if it is longer than any that matters.
#[derive(Clone, Copy, Default)]
struct Word([u8; WORD_BYTES], usize);

impl Word {
    fn new(text: &[u8]) -> Self {
        let mut word = Self::default();
        if let Some(room) = word.0.get_mut(..text.len()) {
            room.copy_from_slice(text);
            room.make_ascii_lowercase();
            word.1 = text.len();
        }
        word
    }

    fn is(&self, other: &str) -> bool {
        let other = other.as_bytes();
        self.1 == other.len() && self.0[0] == other[0] && self.0[..self.1] == *other
    }

    fn is_among(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is(word))
    }
}

fn words(text: &str) -> impl Iterator<Item = Word> {
    let head = &text.as_bytes()[..text.len().min(JUDGED_BYTES)];
    // `--fail-swap-on`, `max_errors`, `#failure=3` and `example.com/unreachable` are names.
    let is_gap = |byte: &u8| {
        !(byte.is_ascii_alphanumeric() || matches!(byte, b'\'' | b'-' | b'_' | b'.' | b'/' | b'='))
    };
    let words = head.split(is_gap).map(without_marks);
    words.filter(|word| !word.is_empty()).map(Word::new)
}

fn without_marks(mut word: &[u8]) -> &[u8] {
    while let [b'\'' | b'.', rest @ ..] | [rest @ .., b'\'' | b'.'] = word {
        word = rest;
    }
    word
}

pub(crate) fn has_any_word(text: &str, wanted: &[&str]) -> bool {
    words(text).any(|word| word.is_among(wanted))
}

pub(crate) fn speaks_of_failure(text: &str) -> bool {
    let mut before = Word::default();
    text.starts_with("Expected ")
        || words(text).any(|word| {
            let before = std::mem::replace(&mut before, word);
            let is_denied = before.is_among(&["no", "0", "without"]);
            (word.is_among(FAILURE_WORDS) && !is_denied)
                || FAILURE_PAIRS
                    .iter()
                    .any(|[a, b]| word.is(b) && before.is(a))
        })
}

pub(crate) fn is_tolerated(text: &str) -> bool {
    has_any_word(text, TOLERANT_WORDS) || text.has("falling back") || text.has("non-fatal")
}

fn is_shutdown(text: &str) -> bool {
    words(text)
        .take(SHUTDOWN_WORD_PLACE)
        .any(|word| word.is_among(SHUTDOWN_WORDS))
}

/// As CoreDNS's lines do, which have no time and so no known format.
pub(crate) fn begins_with_a_level(text: &str) -> bool {
    starts_with_any(text, &["[ERROR] ", "[WARNING] ", "[WARN] ", "[INFO] "])
}

pub(crate) fn begins_usage(text: &str) -> bool {
    starts_with_any(text, &["Usage:", "usage:", "Usage of "])
}

fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| text.starts_with(start))
}

/// `KeyError: 'x'`, `java.io.IOException: x`.
fn is_exception(text: &str) -> bool {
    let name = text.split([':', ' ']).next().unwrap_or_default();
    let is_whole = text[name.len()..].starts_with(':') || text.len() == name.len();
    is_whole && (name.ends_with("Error") || name.ends_with("Exception"))
}

/// `mv: cannot remove`, `/entry.sh: line 3: x: not found`, `exec /app: no such file`: a name, a colon and a complaint.
fn is_from_a_tool(text: &str) -> bool {
    let text = text.strip_prefix("exec ").unwrap_or(text);
    let is_name = |name: &str| {
        let is_allowed =
            |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "/._-".contains(c);
        name.chars().all(is_allowed)
            && !matches!(name, "message" | "reason" | "msg" | "warning" | "info")
    };
    let parts = text.around(": ");
    parts.is_some_and(|(name, rest)| is_name(name) && rest.contains(' ') && speaks_of_failure(rest))
}

fn is_a_name_or_heading(text: &str) -> bool {
    let is_a_heading = text.contains("   ") && !text.contains(|c: char| c.is_ascii_lowercase());
    is_a_heading || !(text.contains(' ') || is_exception(text))
}

/// A Go frame's function, or its place.
fn is_go_frame(text: &str) -> bool {
    let first = text.split(' ').next().unwrap_or_default();
    let is_call = first.contains('.') && first.contains('(') && text.ends_with(')');
    is_call || (first.has(".go:") && (text.has(" +0x") || first.len() == text.len()))
}

/// `first` is the first line of the message, and `reason` that with its error field.
pub(crate) fn of(
    level: Option<Level>,
    first: &str,
    reason: &str,
    has_fatal_literal: bool,
) -> Grade {
    match level {
        _ if reason.is_empty() => Grade::Chatter,
        Some(Level::Fatal) => Grade::Fatal,
        Some(Level::Error) if has_fatal_literal => Grade::Fatal,
        Some(Level::Error) => Grade::Error,
        Some(Level::Warning) if speaks_of_failure(reason) => Grade::Trouble,
        Some(_) if is_shutdown(first) => Grade::Chatter,
        Some(_) => Grade::Plain,
        None => without_level(first, reason, has_fatal_literal),
    }
}

fn without_level(first: &str, reason: &str, has_fatal_literal: bool) -> Grade {
    if has_fatal_literal || starts_with_any(first, FATAL_STARTS) {
        Grade::Fatal
    } else if starts_with_any(first, CHATTER_STARTS) || is_go_frame(first) {
        Grade::Chatter
    } else if is_a_name_or_heading(first) && first == reason {
        Grade::Plain
    } else if starts_with_any(first, ERROR_STARTS) || is_exception(first) || is_from_a_tool(first) {
        Grade::Error
    } else if speaks_of_failure(reason) {
        Grade::Trouble
    } else if is_shutdown(first) {
        Grade::Chatter
    } else {
        Grade::Plain
    }
}
