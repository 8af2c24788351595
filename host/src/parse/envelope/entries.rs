//! Exports that give each record a block of lines, one for each value.

use std::borrow::Cow;

use saphyr_parser::{Event, Parser};

use super::syntax::{self, ObjectText};
use super::{Framing, Labelled, Pieces, Window, object};
use crate::parse::{Format, Stamp, line};

/// What `journalctl -o verbose` puts before a field.
const FIELD_INDENT: &str = "    ";
/// gcloud sorts an entry's keys, and every entry has an `insertId`.
const FIRST_GCLOUD_KEYS: [&str; 3] = ["errorGroups:", "httpRequest:", "insertId:"];

#[derive(Clone, Copy)]
pub(super) enum Entries {
    /// `journalctl -o verbose`.
    Journal,
    /// The YAML that `gcloud logging read` prints unless it is told otherwise.
    Gcloud,
}

pub(super) fn sniff(first_lines: &[Cow<'_, str>]) -> Option<Entries> {
    first_lines.iter().find_map(|text| {
        if begins_gcloud_entry(text) {
            return Some(Entries::Gcloud);
        }
        journal_time(unquoted(text).trim_start()).map(|_| Entries::Journal)
    })
}

impl Framing for Entries {
    fn next(&mut self, window: Window<'_>, at: usize, pieces: &mut Pieces) -> Option<usize> {
        let (first, below) = window.line(at)?;
        let is_first = match self {
            Self::Journal => journal_time(unquoted(&first).trim_start()).is_some(),
            Self::Gcloud => begins_gcloud_entry(&first),
        };
        if !is_first {
            pieces.text(at..below);
            return Some(below);
        }
        let margin = line::margin(first.as_bytes(), true);
        let mut lines = vec![first[margin..].to_owned()];
        let end = window.take_lines(below, |text| {
            let text = text.get(margin..).unwrap_or_default();
            let goes_on = match self {
                Self::Journal => text.starts_with(FIELD_INDENT),
                Self::Gcloud => is_yaml_body(text),
            };
            lines.extend(goes_on.then(|| text.to_owned()));
            goes_on
        })?;
        let labelled = match self {
            Self::Journal => journal_entry(&lines),
            Self::Gcloud => gcloud_entry(&lines),
        };
        match labelled {
            Some(labelled) => pieces.record(at, labelled),
            None => pieces.text(at..end),
        }
        Some(end)
    }

    fn format(&self) -> Format {
        match self {
            Self::Journal => Format::JournalVerbose,
            Self::Gcloud => Format::ExportYaml,
        }
    }
}

fn unquoted(text: &str) -> &str {
    text.trim_start_matches('>')
}

/// The time in `Tue 2025-03-04 10:02:09.123456 UTC [s=…;t=…]`.
fn journal_time(text: &str) -> Option<Stamp> {
    let (stamp, rest) = line::weekday_time(text)?;
    let cursor = rest.trim().strip_prefix("[s=")?;
    // The cursor has the time too, which helps where the zone's name has several meanings.
    let in_cursor = cursor
        .split(';')
        .find_map(|part| u64::from_str_radix(part.strip_prefix("t=")?, 16).ok())
        .and_then(|micros| line::any_time(&micros.to_string()));
    Some(
        in_cursor
            .filter(|_| !matches!(stamp, Stamp::Exact(_)))
            .unwrap_or(stamp),
    )
}

fn journal_entry(lines: &[String]) -> Option<Labelled> {
    let mut fields: Vec<(&str, String)> = Vec::new();
    let mut lines_down = 0;
    for (number, text) in (1..).zip(&lines[1..]) {
        let text = &text[FIELD_INDENT.len()..];
        match (text.split_once('='), fields.last_mut()) {
            (Some((name, value)), _) if !name.starts_with(' ') => {
                fields.push((name, value.into()));
                if name == "MESSAGE" {
                    lines_down = number;
                }
            }
            // Further lines of a value are indented to where it began.
            (_, Some((name, value))) => {
                let indent = text
                    .bytes()
                    .take(name.len() + 1)
                    .take_while(|byte| *byte == b' ');
                value.extend(["\n", &text[indent.count()..]]);
            }
            (_, None) => return None,
        }
    }
    let mut entry = ObjectText::default();
    entry.string("__REALTIME_TIMESTAMP", "");
    fields
        .iter()
        .for_each(|(name, value)| entry.string(name, value));
    let (_, mut labelled) = object::open(&entry.finish(), true);
    labelled.record.stamp = journal_time(&lines[0])?;
    Some(Labelled {
        lines_down,
        ..labelled
    })
}

fn begins_gcloud_entry(text: &str) -> bool {
    FIRST_GCLOUD_KEYS.iter().any(|key| text.starts_with(key))
}

/// Whether a line goes on with a YAML mapping: it is blank, indented, an item, or a key.
fn is_yaml_body(text: &str) -> bool {
    let key = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    text.is_empty()
        || text.starts_with(' ')
        || text.starts_with("- ")
        || (key > 0 && text[key..].starts_with(':'))
}

fn gcloud_entry(lines: &[String]) -> Option<Labelled> {
    let (_, labelled) = object::open(&yaml_as_json(&lines.join("\n"))?, true);
    let holds_text = |text: &String| {
        let keys = ["textPayload:", "  message:", "  MESSAGE:", "  msg:"];
        keys.iter().any(|key| text.starts_with(key))
    };
    Some(Labelled {
        lines_down: lines.iter().position(holds_text).unwrap_or(0) as u64,
        ..labelled
    })
}

/// A YAML value as JSON in which every scalar is a string.
fn yaml_as_json(yaml: &str) -> Option<String> {
    struct Open {
        is_mapping: bool,
        nodes: usize,
    }
    let (mut json, mut open) = (String::new(), Vec::<Open>::new());
    for parsed in Parser::new_from_str(yaml) {
        let (event, _) = parsed.ok()?;
        let is_node = matches!(
            event,
            Event::Scalar(..) | Event::MappingStart(..) | Event::SequenceStart(..)
        );
        if is_node && let Some(parent) = open.last_mut() {
            if parent.nodes > 0 {
                json.push(if parent.is_mapping && parent.nodes % 2 == 1 {
                    ':'
                } else {
                    ','
                });
            }
            parent.nodes += 1;
        }
        match event {
            Event::Scalar(text, ..) => json.push_str(&syntax::quote(&text)),
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                let is_mapping = matches!(event, Event::MappingStart(..));
                json.push(if is_mapping { '{' } else { '[' });
                open.push(Open {
                    is_mapping,
                    nodes: 0,
                });
            }
            Event::MappingEnd | Event::SequenceEnd => {
                json.push(if open.pop()?.is_mapping { '}' } else { ']' })
            }
            Event::Alias(_) => return None,
            _ => {}
        }
    }
    Some(json)
}
