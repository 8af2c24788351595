//! Reads an object's fields as `kubectl` prints them. Paths are JSON pointers.

use serde_json::Value;

use super::ObjectForm;
use crate::browse::selector::scalar;
use crate::time::{Micros, SECOND};

pub(super) const NONE: &str = "<none>";
pub(super) const UNKNOWN: &str = "<unknown>";

#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub(super) body: &'a Value,
    pub(super) form: ObjectForm,
    /// When it was collected.
    pub(super) now: Option<Micros>,
    /// The node that its file is from. Empty if that is not known.
    pub(super) node: &'a str,
}

impl<'a> View<'a> {
    pub(super) fn at(&self, path: &str) -> &'a Value {
        self.body.pointer(path).unwrap_or(&Value::Null)
    }

    pub(super) fn has(&self, path: &str) -> bool {
        !self.at(path).is_null()
    }

    pub(super) fn text(&self, path: &str) -> &'a str {
        self.at(path).as_str().unwrap_or_default()
    }

    pub(super) fn number(&self, path: &str) -> i64 {
        self.at(path).as_i64().unwrap_or_default()
    }

    /// Each element of a list.
    pub(super) fn each(&self, path: &str) -> impl DoubleEndedIterator<Item = Self> + use<'a> {
        let view = *self;
        let elements = self.at(path).as_array().into_iter().flatten();
        elements.map(move |body| Self { body, ..view })
    }

    /// What the API leaves out is unset. What a printout leaves out is unknown, and so is a manifest's status.
    pub(super) fn is_unknown(&self, path: &str) -> bool {
        let may_lack_it = match self.form {
            ObjectForm::Whole => false,
            ObjectForm::Manifest => path.starts_with("/status"),
            ObjectForm::Row | ObjectForm::Description => true,
        };
        may_lack_it && self.body.pointer(path).is_none()
    }

    /// A value or a list of them, or `unset` if there is none.
    pub(super) fn or(&self, path: &str, unset: &str) -> String {
        let text = match self.at(path) {
            Value::Array(values) => values.iter().map(scalar).collect::<Vec<_>>().join(","),
            value => scalar(value),
        };
        match text.is_empty() {
            true if self.is_unknown(path) => UNKNOWN.into(),
            true => unset.into(),
            false => text,
        }
    }

    pub(super) fn condition(&self, kind: &str) -> Option<Self> {
        self.each("/status/conditions")
            .find(|it| it.text("/type") == kind)
    }

    pub(super) fn is(&self, condition: &str) -> bool {
        self.condition(condition)
            .is_some_and(|it| it.text("/status") == "True")
    }

    /// Go writes a time that is not set as the year 1.
    pub(super) fn time(&self, path: &str) -> Option<Micros> {
        let time = self.text(path).parse::<jiff::Timestamp>().ok()?;
        Some(time.as_microsecond()).filter(|time| *time > 0)
    }

    /// A collector reads objects for a while, so one may be younger than the time that it noted.
    pub(super) fn age_of(&self, time: Option<Micros>) -> String {
        let age = self
            .now
            .zip(time)
            .map(|(now, time)| now.saturating_sub(time));
        age.map_or(UNKNOWN.into(), |age| duration(age / SECOND))
    }

    pub(super) fn age(&self, path: &str) -> String {
        self.age_of(self.time(path))
    }

    /// `a=b,c=d`.
    pub(super) fn pairs(&self, path: &str) -> Vec<String> {
        let pairs = self.at(path).as_object().into_iter().flatten();
        pairs
            .map(|(key, value)| format!("{key}={}", scalar(value)))
            .collect()
    }

    /// A label selector with `matchLabels` and `matchExpressions`.
    pub(super) fn selector(&self, path: &str) -> Vec<String> {
        let mut terms = self.pairs(&format!("{path}/matchLabels"));
        terms.extend(self.each(&format!("{path}/matchExpressions")).map(|term| {
            match (term.text("/key"), term.text("/operator")) {
                (key, "Exists") => key.to_owned(),
                (key, "DoesNotExist") => format!("!{key}"),
                (key, sign) => {
                    format!("{key} {} ({})", sign.to_lowercase(), term.or("/values", ""))
                }
            }
        }));
        terms
    }
}

/// With commas between them, or `unset` if there are none.
pub(super) fn joined<T: AsRef<str>>(items: impl IntoIterator<Item = T>, unset: &str) -> String {
    let items: Vec<T> = items.into_iter().collect();
    let items: Vec<&str> = items
        .iter()
        .map(AsRef::as_ref)
        .filter(|it| !it.is_empty())
        .collect();
    if items.is_empty() {
        unset.into()
    } else {
        items.join(",")
    }
}

/// Two or three digits of precision, with kubectl's steps.
pub(super) fn duration(seconds: i64) -> String {
    const MINUTE: (i64, char) = (60, 'm');
    const HOUR: (i64, char) = (60 * MINUTE.0, 'h');
    const DAY: (i64, char) = (24 * HOUR.0, 'd');
    const YEAR: (i64, char) = (365 * DAY.0, 'y');
    let seconds = seconds.max(0);
    let ((size, unit), finer) = match seconds {
        _ if seconds < 2 * MINUTE.0 => ((1, 's'), None),
        _ if seconds < 10 * MINUTE.0 => (MINUTE, Some((1, 's'))),
        _ if seconds < 3 * HOUR.0 => (MINUTE, None),
        _ if seconds < 8 * HOUR.0 => (HOUR, Some(MINUTE)),
        _ if seconds < 2 * DAY.0 => (HOUR, None),
        _ if seconds < 8 * DAY.0 => (DAY, Some(HOUR)),
        _ if seconds < 2 * YEAR.0 => (DAY, None),
        _ if seconds < 8 * YEAR.0 => (YEAR, Some(DAY)),
        _ => (YEAR, None),
    };
    match finer.map(|(fine, fine_unit)| (seconds % size / fine, fine_unit)) {
        Some((rest @ 1.., fine_unit)) => format!("{}{unit}{rest}{fine_unit}", seconds / size),
        _ => format!("{}{unit}", seconds / size),
    }
}
