//! Steps through JSON text without building it. Values stay text, so numbers keep their digits and keys their order.

use std::borrow::Cow;

use crate::parse::line;
use crate::quotes;

/// Real records are a few levels deep. The bound keeps a run of open brackets from being measured over and over.
const MAX_DEPTH: usize = 64;

/// Why a value has no end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unfinished {
    /// The bytes end first.
    Cut,
    Broken,
}

/// Passes white space, Markdown quoting, the colours of `jq -C`, and the separator of JSON text sequences.
pub(super) fn skip_blanks(bytes: &[u8], mut at: usize) -> usize {
    loop {
        match bytes.get(at) {
            Some(&line::ESC) => at += 1 + line::sequence_len(&bytes[at + 1..]),
            Some(..=b' ' | b'>') => at += 1,
            _ => return at,
        }
    }
}

/// Just past the string whose opening quote is at `at`.
fn string_end(bytes: &[u8], at: usize) -> Result<usize, Unfinished> {
    let (quote, _) = quotes::string_end(bytes, at + 1);
    match memchr::memchr(b'\n', &bytes[at..quote]) {
        Some(_) => Err(Unfinished::Broken),
        None if quote == bytes.len() => Err(Unfinished::Cut),
        None => Ok(quote + 1),
    }
}

/// Just past the value that begins at `at`.
pub(super) fn value_end(bytes: &[u8], mut at: usize) -> Result<usize, Unfinished> {
    let (mut depth, mut previous) = (0, b':');
    loop {
        let byte = *bytes.get(at).ok_or(Unfinished::Cut)?;
        at = match byte {
            b'"' => string_end(bytes, at)?,
            // Elsewhere a bracket begins the record after one that was cut.
            b'{' | b'[' if matches!(previous, b':' | b',' | b'[') && depth < MAX_DEPTH => {
                depth += 1;
                at + 1
            }
            b'}' | b']' if depth > 0 => {
                depth -= 1;
                at + 1
            }
            b':' | b',' if depth > 0 => at + 1,
            b'0'..=b'9' | b'-' | b't' | b'f' | b'n' => {
                let ends = |byte: &u8| !byte.is_ascii_alphanumeric() && !b"+-.".contains(byte);
                at + bytes[at..].iter().position(ends).ok_or(Unfinished::Cut)?
            }
            _ => return Err(Unfinished::Broken),
        };
        if depth == 0 {
            return Ok(at);
        }
        (at, previous) = (skip_blanks(bytes, at), byte);
    }
}

/// The values in an array, or the keys and values in an object, up to the first that is not whole.
pub(super) fn elements(text: &str) -> impl Iterator<Item = &str> {
    let bytes = text.as_bytes();
    let mut at = usize::from(text.starts_with(['{', '[']));
    std::iter::from_fn(move || {
        let mut start = skip_blanks(bytes, at);
        if matches!(bytes.get(start), Some(b',' | b':')) {
            start = skip_blanks(bytes, start + 1);
        }
        at = value_end(bytes, start).ok()?;
        text.get(start..at)
    })
}

/// An object's keys, decoded, and their values as written.
pub(super) fn members(object: &str) -> impl Iterator<Item = (Cow<'_, str>, &str)> {
    let mut elements = elements(object);
    std::iter::from_fn(move || Some((text(elements.next()?), elements.next()?)))
}

pub(super) fn member<'a>(object: &'a str, name: &str) -> Option<&'a str> {
    members(object).find_map(|(key, value)| (key == name).then_some(value))
}

/// What a string says. Any other value stays as it is written.
pub(super) fn text(value: &str) -> Cow<'_, str> {
    match value
        .strip_prefix('"')
        .and_then(|body| body.strip_suffix('"'))
    {
        Some(body) => line::unescaped(body),
        None => value.into(),
    }
}

/// A value on one line, as loggers write it.
pub(super) fn compact(value: &str) -> String {
    let bytes = value.as_bytes();
    let (mut compact, mut at) = (String::with_capacity(value.len()), 0);
    while at < bytes.len() {
        let end = match bytes[at] {
            b'"' => string_end(bytes, at).unwrap_or(bytes.len()),
            _ => value.ceil_char_boundary(at + 1),
        };
        compact.push_str(&value[at..end]);
        at = skip_blanks(bytes, end);
    }
    compact
}

pub(super) fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Writes an object.
#[derive(Default)]
pub(super) struct ObjectText(String);

impl ObjectText {
    /// Adds a value that is JSON already.
    pub(super) fn value(&mut self, key: &str, value: &str) {
        self.0.push(if self.0.is_empty() { '{' } else { ',' });
        self.0.extend([&quote(key), ":", value]);
    }

    pub(super) fn string(&mut self, key: &str, text: &str) {
        self.value(key, &quote(text));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn finish(self) -> String {
        if self.is_empty() {
            "{}".into()
        } else {
            self.0 + "}"
        }
    }
}

/// The object that a list of named values stands for: OTLP's `{key, value}`, or CloudWatch's `{field, value}`.
pub(super) fn from_named_values(list: &str) -> String {
    let mut object = ObjectText::default();
    for pair in elements(list) {
        let name = member(pair, "key").or_else(|| member(pair, "field"));
        if let Some((name, value)) = name.zip(member(pair, "value")) {
            object.value(&text(name), &from_any_value(value));
        }
    }
    object.finish()
}

/// The plain value inside OTLP's `{"stringValue": ...}` and its kin. Any other value stays as it is.
pub(super) fn from_any_value(value: &str) -> Cow<'_, str> {
    let first = members(value).next().filter(|_| value.starts_with('{'));
    match first.as_ref().map(|(kind, inner)| (kind.as_ref(), *inner)) {
        Some(("stringValue" | "intValue" | "doubleValue" | "boolValue", inner)) => inner.into(),
        Some(("kvlistValue", inner)) => {
            from_named_values(member(inner, "values").unwrap_or_default()).into()
        }
        _ => value.into(),
    }
}

/// The object that `{name="value", other="value"}` stands for, and what follows it.
pub(super) fn from_label_set(text: &str) -> Option<(String, &str)> {
    let (mut object, mut rest) = (ObjectText::default(), text.strip_prefix('{')?);
    loop {
        rest = rest.trim_start_matches([',', ' ']);
        if let Some(after) = rest.strip_prefix('}') {
            return Some((object.finish(), after));
        }
        let (name, value) = rest.split_once('=')?;
        let is_name = name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte));
        if !is_name || !value.starts_with('"') {
            return None;
        }
        let end = string_end(value.as_bytes(), 0).ok()?;
        object.value(name, &value[..end]);
        rest = &value[end..];
    }
}
