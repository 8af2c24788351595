//! A user's regular expression, and the literals by which its lines are found before they are parsed or masked.

use regex::{Regex, RegexBuilder};
use regex_syntax::hir::{Hir, HirKind};

use crate::Error;
use crate::mask::REDACTED;
use crate::parse::line::plain_run;

/// A shorter literal is in nearly every line.
const LEAST_USEFUL: usize = 2;

pub(super) struct Grep {
    regex: Regex,
    /// A pattern that raw text matches wherever `regex` may match that text parsed and masked.
    pub(super) marks: Option<String>,
}

impl Grep {
    /// As in `journalctl`, a pattern without capitals ignores case.
    pub(super) fn new(pattern: &str) -> Result<Self, Error> {
        let ignores_case = pattern.starts_with("(?i)") || !has_capitals(pattern);
        let regex = RegexBuilder::new(pattern)
            .case_insensitive(ignores_case)
            .multi_line(true)
            .build()
            .map_err(|error| {
                // The lines above the last only point at the place.
                let error = error.to_string();
                let cause = error.lines().last().unwrap_or_default();
                Error::Configuration(format!(
                    "`{pattern}` is not a regular expression: {}",
                    cause.trim_start_matches("error: ")
                ))
            })?;
        let parsed = regex_syntax::parse(pattern.strip_prefix("(?i)").unwrap_or(pattern)).ok();
        let marks = parsed.as_ref().and_then(required).map(|literals| {
            let escaped: Vec<String> = literals.into_iter().map(regex::escape).collect();
            let flags = if ignores_case { "(?i)" } else { "" };
            format!("{flags}{}", escaped.join("|"))
        });
        Ok(Self { regex, marks })
    }

    pub(super) fn is_match(&self, text: &str) -> bool {
        self.regex.is_match(text)
    }
}

/// The letter of a class such as `\S` is none.
fn has_capitals(pattern: &str) -> bool {
    let previous = std::iter::once(' ').chain(pattern.chars());
    (pattern.chars().zip(previous)).any(|(it, previous)| it.is_uppercase() && previous != '\\')
}

/// Literals of which every match holds one.
fn required(pattern: &Hir) -> Option<Vec<&str>> {
    match pattern.kind() {
        HirKind::Literal(literal) => Some(vec![lasting_part(str::from_utf8(&literal.0).ok()?)?]),
        HirKind::Capture(group) => required(&group.sub),
        HirKind::Repetition(repeated) if repeated.min > 0 => required(&repeated.sub),
        HirKind::Concat(parts) => parts
            .iter()
            .filter_map(required)
            .max_by_key(|literals| literals.iter().map(|it| it.len()).min()),
        HirKind::Alternation(choices) => {
            let choices: Option<Vec<_>> = choices.iter().map(required).collect();
            choices.map(|choices| choices.concat())
        }
        _ => None,
    }
}

/// The longest part that neither decoding nor masking can have put into a line. If masking could,
/// `password=(guess|<redacted>)` would find a line only when the guess is right.
fn lasting_part(literal: &str) -> Option<&str> {
    let parts = literal.split(['<', '>']).map(plain_run);
    parts
        .filter(|part| part.len() >= LEAST_USEFUL && !REDACTED.contains(&part.to_lowercase()))
        .max_by_key(|part| part.len())
}
