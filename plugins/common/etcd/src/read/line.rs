//! A log line, split around the literal that selected it.

use std::time::Duration;

use whydown_sdk::{Log, parse_duration};
use whydown_text::Search;

use crate::MemberId;

pub(super) struct Line<'a, 'log> {
    pub(super) log: &'log Log<'a>,
    pub(super) before: &'a str,
    pub(super) after: &'a str,
}

impl<'a, 'log> Line<'a, 'log> {
    pub(super) fn new(log: &'log Log<'a>, literal: &str) -> Option<Self> {
        let mut parts = [log.message(), log.text()]
            .into_iter()
            .chain(log.fields().map(|(_, value)| value));
        let (before, after) = parts.find_map(|part| part.around(literal))?;
        Some(Self { log, before, after })
    }

    /// A zap field. Pagers and pastes cut lines short, and then the host has no fields to give.
    pub(super) fn field(&self, name: &str) -> Option<&'a str> {
        self.log
            .field(name)
            .or_else(|| json_value(self.after, name))
    }

    pub(super) fn id_field(&self, name: &str) -> Option<MemberId> {
        MemberId::from_hex(self.field(name)?)
    }

    pub(super) fn duration_field(&self, name: &str) -> Option<Duration> {
        parse_duration(self.field(name)?)
    }
}

/// The text up to the first byte that ends a word in a message.
pub(super) fn word(text: &str) -> &str {
    &text[..text
        .bytes()
        .position(|b| b" \t\n\",)]}\\".contains(&b))
        .unwrap_or(text.len())]
}

/// The first string, number or list item under a key, in JSON that need not be whole.
pub(super) fn json_value<'a>(json: &'a str, key: &str) -> Option<&'a str> {
    let mut rest = json;
    loop {
        let (before, following) = rest.around(key)?;
        rest = following;
        if let Some(value) = rest.strip_prefix("\":").filter(|_| before.ends_with('"')) {
            let value = value.trim_start_matches([' ', '[']);
            return value
                .strip_prefix('"')
                .map_or(Some(word(value)), |quoted| quoted.split('"').next());
        }
    }
}

pub(super) fn leading_id(text: &str) -> Option<MemberId> {
    MemberId::from_hex(&text[..text.bytes().take_while(u8::is_ascii_hexdigit).count()])
}

pub(super) fn trailing_id(text: &str) -> Option<MemberId> {
    MemberId::from_hex(
        &text[text.len() - text.bytes().rev().take_while(u8::is_ascii_hexdigit).count()..],
    )
}

pub(super) fn leading_number(text: &str) -> Option<u64> {
    text[..text.bytes().take_while(u8::is_ascii_digit).count()]
        .parse()
        .ok()
}

pub(super) fn leading_duration(text: &str) -> Option<Duration> {
    parse_duration(word(text))
}
