//! Writes a JSON value as block YAML, laid out as kubectl does it.

use std::fmt::{self, Write};

use serde_json::Value;

use crate::mask::{printable, printable_json};

/// What YAML 1.1 reads as something else than text.
const KEYWORDS: [&str; 9] = ["true", "false", "yes", "no", "y", "n", "on", "off", "null"];

/// Writes `value` from the present place, which is at column `indent`, and ends its last line.
pub(super) fn write(value: &Value, indent: usize, out: &mut dyn Write) -> fmt::Result {
    let margin = |place: usize| " ".repeat(if place == 0 { 0 } else { indent });
    match value {
        Value::Object(entries) if !entries.is_empty() => {
            for (place, (key, value)) in entries.iter().enumerate() {
                write!(out, "{}{}:", margin(place), one_line(key))?;
                write_entry(value, indent, out)?;
            }
            Ok(())
        }
        Value::Array(elements) if !elements.is_empty() => {
            for (place, element) in elements.iter().enumerate() {
                write!(out, "{}- ", margin(place))?;
                write(element, indent + 2, out)?;
            }
            Ok(())
        }
        Value::String(text) if is_block(text) => {
            out.write_str(if text.ends_with('\n') { "|\n" } else { "|-\n" })?;
            text.lines().try_for_each(|line| match line {
                "" => out.write_char('\n'),
                _ => writeln!(out, "{}{line}", margin(1)),
            })
        }
        Value::String(text) => writeln!(out, "{}", one_line(text)),
        other => writeln!(out, "{other}"),
    }
}

/// What follows a key at column `indent`. A list is not indented under its key.
fn write_entry(value: &Value, indent: usize, out: &mut dyn Write) -> fmt::Result {
    let below = match value {
        Value::Object(entries) if !entries.is_empty() => indent + 2,
        Value::Array(elements) if !elements.is_empty() => indent,
        _ => {
            return out
                .write_char(' ')
                .and_then(|()| write(value, indent + 2, out));
        }
    };
    write!(out, "\n{}", " ".repeat(below))?;
    write(value, below, out)
}

/// Whether a literal block gives the text back as it is.
fn is_block(text: &str) -> bool {
    let is_safe = |piece: &str| printable(piece) == piece;
    text.contains('\n')
        && !text.starts_with(char::is_whitespace)
        && !text
            .strip_suffix('\n')
            .unwrap_or(text)
            .ends_with(char::is_whitespace)
        && text.split(['\n', '\t']).all(is_safe)
}

/// Plain where no reader could take it for anything else, and otherwise in the quotes of JSON.
fn one_line(text: &str) -> String {
    let is_keyword = KEYWORDS.iter().any(|word| word.eq_ignore_ascii_case(text));
    let is_plain = !is_keyword
        && !may_be_number_or_time(text)
        && text.starts_with(|it: char| it.is_alphanumeric() || "-/_$(<".contains(it))
        && !matches!(text, "-" | "<<")
        && !text.starts_with("- ")
        && !text.starts_with("---")
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
        && printable(text) == text;
    if is_plain {
        text.to_owned()
    } else {
        printable_json(Value::from(text).to_string())
    }
}

fn may_be_number_or_time(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let is_date = matches!(
        text.as_bytes(),
        [b'0'..=b'9', _, _, _, b'-', b'0'..=b'9', ..]
    );
    let is_sexagesimal = digits
        .bytes()
        .all(|it| it.is_ascii_digit() || b":_".contains(&it));
    is_date
        || is_sexagesimal
        || digits.replace('_', "").parse::<f64>().is_ok()
        || ["0x", "0o", "0b", "."]
            .iter()
            .any(|start| digits.starts_with(start))
}
