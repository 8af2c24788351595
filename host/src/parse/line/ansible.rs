//! The results of Ansible tasks.

use super::header::{letters, name, take};
use super::json;
use super::layers::{Layers, Step, span_of};
use crate::parse::{Event, Format, Level, Span, Stamp};

/// Ends the line after a failure that does not count.
pub(super) const IGNORING: &str = "...ignoring";

/// `fatal: [m0]: FAILED! => {...}` and its kin: the level, the target, and what follows that.
fn playbook(text: &str) -> Option<(Level, &str, &str)> {
    let (word, rest) = letters(text);
    let level = match word {
        "fatal" | "failed" => Level::Error,
        "ok" | "changed" | "skipping" => Level::Info,
        _ => return None,
    };
    // A delegated task has `[target -> delegate]`.
    let (host, rest) = take(rest.strip_prefix(": [")?, |byte| {
        byte != b']' && byte != b' '
    });
    let rest = if rest.starts_with(" -> ") {
        take(rest, |byte| byte != b']').1
    } else {
        rest
    };
    Some((level, host, rest.strip_prefix(']')?)).filter(|_| !host.is_empty())
}

/// The same from `m0 | FAILED! => {...}`, which the `ansible` command prints.
pub(super) fn ad_hoc(text: &str) -> Option<(Level, &str, &str)> {
    let (host, rest) = name(text)?;
    let (word, rest) = take(rest.strip_prefix(" | ")?, |byte| byte != b' ');
    let level = match word {
        "FAILED!" | "UNREACHABLE!" => Level::Error,
        "SUCCESS" | "CHANGED" => Level::Info,
        _ => return None,
    };
    rest.starts_with(" =>").then_some((level, host, rest))
}

pub(super) fn peel(event: &mut Event, line: Span, layers: &mut Layers) -> Option<Step> {
    let text = event.get(line);
    let (level, host, rest) = playbook(text).or_else(|| ad_hoc(text))?;
    let ignored = text.ends_with(IGNORING);
    let result = rest
        .find("=> {")
        .map(|arrow| span_of(event, &rest[arrow + 3..]));
    event.host = span_of(event, host);
    layers.note(Format::Ansible, Stamp::None, level);
    let message = result.and_then(|result| read_result(event, result));
    if ignored {
        event.push_field("ignored", "true");
    }
    Some(Step::Message(message.unwrap_or(line)))
}

/// Adds the result's fields, and returns what it says went wrong.
fn read_result(event: &mut Event, result: Span) -> Option<Span> {
    let (mut msg, mut stderr) = (Span::default(), Span::default());
    json::members(event, result, |event, key, value| {
        match event.get(key) {
            "msg" => return msg = value,
            "stdout_lines" | "stderr_lines" => return,
            "stderr" | "module_stderr" => stderr = value,
            _ => {}
        }
        event.fields.push((key, value));
    });
    let (summary, detail) = (event.get(msg).trim(), event.get(stderr).trim());
    match (summary.is_empty(), summary.contains(detail)) {
        (true, true) => None,
        (true, false) => Some(stderr),
        (false, true) => Some(msg),
        (false, false) => {
            let both = [summary, detail].join("\n");
            Some(event.push(&both))
        }
    }
}
