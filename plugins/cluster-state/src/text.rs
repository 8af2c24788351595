//! Picking names out of messages, and putting them into sentences.

use std::time::Duration;

use whydown_sdk::{Finding, Resource, parse_duration};
use whydown_text::{Search, list_first, shortened};

/// A message in a finding's detail fills two lines at most. The evidence quotes the rest.
const SUMMARY_BYTES: usize = 170;
const LISTED_NAMES: usize = 8;

pub(crate) fn is_name(text: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '.'))
}

pub(crate) fn word_before<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    text.around(marker)?.0.rsplit(' ').next()
}

/// An age in a table, such as `3d4h`.
pub(crate) fn printed_age(object: &Resource<'_>, pointer: &str) -> Option<Duration> {
    parse_duration(object.text(pointer)?)
}

/// The start of a message's first line.
pub(crate) fn summary(message: &str) -> String {
    let line = message
        .trim_start()
        .split(['\n', '\r'])
        .next()
        .unwrap_or_default();
    let line = line
        .around("\\n")
        .map_or(line, |(first, _)| first)
        .replace('\\', "");
    shortened(line.trim_end_matches([' ', '.']), SUMMARY_BYTES)
}

/// Ends a sentence, unless it was cut short.
pub(crate) fn sentence(parts: &[&str]) -> String {
    let text = parts.concat();
    if text.ends_with('.') {
        text
    } else {
        text + "."
    }
}

/// The client that the cluster's users have.
#[derive(Clone, Copy)]
pub(crate) enum Client {
    Kubectl,
    Oc,
}

impl Client {
    /// Words a finding's steps for it. `oc` takes all the arguments of `kubectl`.
    pub(crate) fn word(self, mut finding: Finding) -> Finding {
        if let Self::Oc = self {
            for step in &mut finding.next_steps {
                *step = step.replace("`kubectl ", "`oc ");
            }
        }
        finding
    }
}

/// "a, b and c", or "a, b, ... and 40 more".
pub(crate) fn list(names: &[impl AsRef<str>]) -> String {
    list_first(LISTED_NAMES, names)
}
