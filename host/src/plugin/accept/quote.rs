//! Turns a plugin's citation into a quote. The path, line and text all come from the host's own copy.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use crate::fingerprint;
use crate::mask::{self, Masker};
use crate::order::{Resolved, Silence, Source};
use crate::parse::document::{self, printed};
use crate::parse::{Format, Kind, field, line};
use crate::plugin::abi;
use crate::report::Evidence;
use crate::spool::packed::{Part, Record};
use crate::time::{Micros, shown};

const QUOTE_BYTES: usize = 500;
const GIST_BYTES: usize = 220;
/// Parsing a larger object again for one quote would take too much memory.
const UNFOLDED_OBJECT_BYTES: usize = 256 << 10;
/// Fields that say where a line was written, not what happened.
const DULL_FIELDS: &[&str] = &[
    "caller",
    "logger",
    "pid",
    "unit",
    "pod",
    "module",
    "stacktrace",
    "first-time",
    "series",
    "type",
    "stream",
    field::READ_AS,
];

/// An event that a plugin may cite.
pub(crate) struct Kept {
    record: Vec<u8>,
    time: Micros,
    source: u32,
}

pub(crate) type KeptEvents = HashMap<u64, Arc<Kept>, rustc_hash::FxBuildHasher>;

impl Kept {
    pub(crate) fn of(event: Resolved<'_>) -> Self {
        Self {
            record: event.record.bytes().to_vec(),
            time: event.time,
            source: event.source,
        }
    }

    pub(crate) fn size(&self) -> usize {
        self.record.len() + 64
    }

    /// Its source's place.
    pub(crate) fn source(&self) -> u32 {
        self.source
    }

    pub(crate) fn record(&self) -> Record<'_> {
        Record::at(&self.record)
    }

    /// The last moment at which a repeat of it would have been seen.
    pub(crate) fn heard_until(&self, silence: &Silence<'_>) -> Option<Micros> {
        silence.heard_until(self.record(), self.source)
    }

    /// The node that it comes from.
    pub(crate) fn node<'a>(&'a self, sources: &'a [Source]) -> Option<&'a str> {
        let of_source = sources[self.source as usize].identity.node.as_deref();
        let host = self.record().text(Part::Host);
        of_source.or((!host.is_empty()).then_some(host))
    }

    /// Of the message that is cited. An object holds many, each in a field of its own.
    pub(crate) fn fingerprint(&self, cited: &abi::Evidence) -> u64 {
        let record = self.record();
        if record.kind() != Kind::Resource {
            return fingerprint::of(record.text(Part::Text));
        }
        // A row of Events is a log line too.
        if record.is_partial() && record.field("kind") == Some("Event") {
            return fingerprint::of(record.text(Part::Raw));
        }
        // `/state/waiting/reason` and `/state/waiting/message` tell of the same.
        let pointer = cited.pointer.as_deref().unwrap_or_default();
        let parent = pointer.rsplit_once('/').map(|(parent, _)| parent);
        let names = ["kind", "namespace", "name"].map(|name| record.field(name));
        rustc_hash::FxBuildHasher.hash_one((names, parent))
    }

    /// `masked` is its raw text after masking, which comes before cutting, or a cut could hide what marks a
    /// secret. `literals` are those that it matched, which stand in if the plugin names no better part.
    pub(crate) fn quote(
        &self,
        cited: &abi::Evidence,
        masked: &str,
        literals: &[&str],
        sources: &[Source],
        masker: &Masker,
    ) -> Evidence {
        let record = self.record();
        let raw = record.text(Part::Raw);
        let longest = literals.iter().max_by_key(|it| (it.len(), **it));
        let literal = longest.copied().unwrap_or_default();
        let chosen = cited
            .focus
            .and_then(|span| raw.get(span.start as usize..span.end as usize))
            .filter(|part| !part.trim().is_empty());
        let pointer = cited.pointer.as_deref().unwrap_or_default();
        let focus = match record.kind() {
            Kind::Resource => pointer
                .rsplit('/')
                .find(|step| step.parse::<usize>().is_err())
                .unwrap_or_default(),
            Kind::Log if literal.is_empty() => chosen.unwrap_or_else(|| reason(record)),
            _ => chosen.unwrap_or(literal),
        };
        let sought = if masked.contains(focus) {
            focus
        } else {
            line::plain_run(focus)
        };
        let first = match record.kind() {
            Kind::Resource if record.is_partial() => {
                printed::locate(raw, record.field("kind").unwrap_or_default(), pointer)
            }
            Kind::Resource => document::locate(raw, pointer),
            _ => masked
                .find(sought)
                .map_or(0, |at| masked[..at].matches('\n').count()),
        };
        // A line that only opens a brace would quote nothing.
        let lines = || (0..).zip(masked.split('\n'));
        let has_words = |(_, line): &(u64, &str)| line.contains(char::is_alphanumeric);
        let (offset, line) = lines()
            .skip(first)
            .chain(lines())
            .find(has_words)
            .unwrap_or((0, masked));
        let text = cut(line.trim(), sought, QUOTE_BYTES);
        let gist = match record.kind() {
            Kind::Log => gist(record, focus, masker),
            Kind::Resource => whole_message(record, pointer, masker).unwrap_or_default(),
            Kind::Sample => String::new(),
        };
        let source = &sources[self.source as usize];
        // An export may hold a message of many lines in one of its own, or those lines far apart.
        let offset = if source.format == Format::Stream || record.field(field::ONE_LINE).is_some() {
            0
        } else {
            offset
        };
        Evidence {
            source: mask::sanitize(&source.path),
            line: record.line() + offset,
            gist: if gist.is_empty() {
                cut(line.trim().trim_start_matches("- "), sought, GIST_BYTES)
            } else {
                gist
            },
            // An object's focus is only the name of a field.
            focus: match record.kind() {
                Kind::Log => {
                    let matched = last_of(literals, &text).filter(|_| chosen.is_none());
                    whole_words(&text, matched.unwrap_or(sought).trim()).to_owned()
                }
                Kind::Resource | Kind::Sample => String::new(),
            },
            text,
            note: mask::printable(&masker.text(&cited.note)).into_owned(),
            time: shown(self.time),
            ..Evidence::default()
        }
    }
}

/// The one that ends last in `text`: a chain of errors ends in its reason.
fn last_of<'a>(literals: &[&'a str], text: &str) -> Option<&'a str> {
    let end_and_length = |literal: &str| Some((text.find(literal)? + literal.len(), literal.len()));
    let present = literals.iter().copied().filter(|it| text.contains(it));
    present.max_by_key(|literal| end_and_length(literal))
}

/// `part` as it stands in `text`, with the rest of the names at its ends. Empty if it is not there.
fn whole_words<'a>(text: &'a str, part: &str) -> &'a str {
    let Some(at) = text.find(part).filter(|_| !part.is_empty()) else {
        return "";
    };
    let is_in_name = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
    let (mut before, mut after) = (&text[..at], &text[at + part.len()..]);
    if part.starts_with(is_in_name) {
        before = before.trim_end_matches(is_in_name);
    }
    if part.ends_with(is_in_name) {
        after = after.trim_start_matches(is_in_name);
    }
    &text[before.len()..text.len() - after.len()]
}

/// The journal adds dozens of fields to each entry, all named in capitals, that only say where it came from.
fn is_dull(field: &str) -> bool {
    const JOURNAL_PREFIXES: [&str; 4] = ["_", "SYSLOG_", "CODE_", "PRIORITY"];
    let is_journals = JOURNAL_PREFIXES
        .iter()
        .any(|prefix| field.starts_with(prefix))
        && !field.bytes().any(|byte| byte.is_ascii_lowercase());
    is_journals || DULL_FIELDS.contains(&field)
}

/// The end of a line's error, or else of its message. In a chain of errors that is the reason.
fn reason(record: Record<'_>) -> &str {
    let error = record.field("err").or_else(|| record.field("error"));
    let text = error.unwrap_or_else(|| record.text(Part::Message));
    let line = text.lines().next().unwrap_or_default().trim_end();
    &line[line.ceil_char_boundary(line.len().saturating_sub(GIST_BYTES / 2))..]
}

/// The end of an object's message, which has the reason. YAML folds it over lines, of which only the first is cited.
fn whole_message(record: Record<'_>, pointer: &str, masker: &Masker) -> Option<String> {
    let body = record.text(Part::Message);
    let is_a_message = pointer.starts_with("/status/") && pointer.ends_with("/message");
    if !is_a_message || body.len() > UNFOLDED_OBJECT_BYTES {
        return None;
    }
    let object: serde_json::Value = serde_json::from_str(body).ok()?;
    let message = masker.text(object.pointer(pointer)?.as_str()?);
    let message = message.trim();
    let reason = message.rsplit(": ").next().unwrap_or(message);
    (!message.contains('\n')).then(|| cut(message, reason, GIST_BYTES))
}

/// The line of the message that matters, and then the fields, the telling ones first.
fn gist(record: Record<'_>, focus: &str, masker: &Masker) -> String {
    let message = masker.text(record.text(Part::Message));
    let mut gist = message
        .lines()
        .find(|line| line.contains(focus))
        .or_else(|| message.lines().next())
        .unwrap_or_default()
        .trim()
        .to_owned();
    let lead_holds_focus = gist.contains(focus);
    let inside = record.span(Part::Message).range();
    let spans = record
        .field_spans()
        .filter(|(name, _)| !inside.contains(&(name.start as usize)));
    let mut fields: Vec<_> = spans
        .map(|(name, value)| (record.slice(name), record.slice(value)))
        .collect();
    fields.retain(|(name, value)| {
        !value.is_empty() && !is_dull(name) && !message.contains(&format!("{name}="))
    });
    let is_error = |name: &str| matches!(name, "error" | "err");
    fields.sort_by_key(|(name, value)| {
        (
            lead_holds_focus || !(value.contains(focus) || *name == focus),
            !is_error(name),
        )
    });
    for (index, (name, value)) in fields.into_iter().enumerate() {
        let value = mask::field(name, value);
        let field = if index == 0 && is_error(name) {
            format!(": {value}")
        } else {
            format!(" {name}={value}")
        };
        gist.push_str(&masker.text(&field));
    }
    // One field may hold the name of another's secret.
    cut(masker.text(&gist).trim(), focus, GIST_BYTES)
}

/// At most about `limit` bytes of `line`, from its start if `focus` is then still in view.
fn cut(line: &str, focus: &str, limit: usize) -> String {
    if line.len() <= limit {
        return mask::printable(line).into_owned();
    }
    let at = line.find(focus).unwrap_or(0);
    let start = if at + focus.len() <= limit * 3 / 4 {
        0
    } else {
        at.saturating_sub(limit / 4).min(line.len() - limit)
    };
    let (start, end) = (
        line.ceil_char_boundary(start),
        line.floor_char_boundary(start + limit),
    );
    let mark = |is_cut: bool| if is_cut { "…" } else { "" };
    format!(
        "{}{}{}",
        mark(start > 0),
        mask::printable(&line[start..end]),
        mark(end < line.len())
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_cut_around_the_focus_on_character_boundaries() {
        let line = format!("{}needle{}", "é".repeat(400), "ü".repeat(400));
        let middle = cut(&line, "needle", 101);
        assert!(
            middle.starts_with("…é")
                && middle.contains("needle")
                && middle.ends_with("ü…")
                && middle.len() < 110
        );
        assert_eq!(cut(&line, "absent", 4), "éé…");
        assert_eq!(cut("aaaaaaaaaaaaaaaa needle", "needle", 10), "…aaa needle");
        assert_eq!(cut("short", "", 10), "short");
    }
}
