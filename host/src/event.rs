//! Events as callers see them, which is also what a line of `whydown events` holds.

use serde::{Deserialize, Serialize};

use crate::report::Time;

/// The version of the events format that this release writes.
pub(crate) const VERSION: u32 = 1;

/// What an [`Event`] is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EventKind {
    /// A log record, or any other line of text.
    #[default]
    Log,
    /// One value of one metric series.
    Sample,
    /// A Kubernetes object.
    Resource,
}

/// How serious a program thought a log record was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Level {
    Debug,
    Info,
    Warning,
    Error,
    Fatal,
}

impl Level {
    /// The level that the plugin ABI gives this number.
    pub(crate) fn numbered(number: u8) -> Option<Self> {
        let levels = [
            Self::Debug,
            Self::Info,
            Self::Warning,
            Self::Error,
            Self::Fatal,
        ];
        levels
            .get(usize::from(number / 10).checked_sub(1)?)
            .copied()
    }
}

/// A normalized event. Make one with [`log`](Self::log), [`sample`](Self::sample) or [`resource`](Self::resource),
/// and set what else is known.
///
/// ```
/// use whydown::{Event, Level};
///
/// let mut event = Event::log("api.log", 7, "etcdserver: request timed out");
/// event.level = Some(Level::Error);
/// event.host = "master-0".into();
/// assert!(event.to_json().contains(r#""level":"error""#));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Event {
    /// What it is.
    #[serde(rename = "type")]
    pub kind: EventKind,
    /// When it happened.
    pub time: Option<Time>,
    /// Instead of `time` when the evidence holds no year: the same day and time in a stand-in year before 1950.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stand_in_time: Option<Time>,
    /// The path that findings cite it by.
    pub source: String,
    /// Where one file holds several containers' logs, the line at which this one's begins.
    #[serde(skip_serializing_if = "is_zero")]
    pub part: u64,
    /// The line that findings cite it by, from 1.
    pub line: u64,
    /// A log's level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    /// The host that a log names.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub host: String,
    /// The program that wrote a log.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub program: String,
    /// A log's message, a sample's metric name, or a resource's body as JSON.
    pub message: String,
    /// A sample's value. In JSON it is a string if it is not finite.
    #[serde(with = "value", skip_serializing_if = "Option::is_none")]
    pub value: Option<f64>,
    /// A log's fields, a sample's labels, or a resource's `kind`, `namespace` and `name`. An object in JSON.
    #[serde(with = "pairs", skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<(String, String)>,
    /// What the program wrote, without wrappers. Empty if that is `raw`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// The lines that findings quote. Empty if that is `message`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub raw: String,
}

/// One line of an events file.
pub(crate) fn json_line(content: &impl Serialize) -> String {
    #[derive(Serialize)]
    struct Versioned<T> {
        whydown: u32,
        #[serde(flatten)]
        content: T,
    }
    // Only a map with keys that are not strings can fail, and there is none.
    crate::mask::printable_json(
        serde_json::to_string(&Versioned {
            whydown: VERSION,
            content,
        })
        .unwrap_or_default(),
    )
}

fn is_zero(number: &u64) -> bool {
    *number == 0
}

impl Event {
    /// A log record.
    pub fn log(source: impl Into<String>, line: u64, message: impl Into<String>) -> Self {
        Self {
            source: source.into(),
            line,
            message: message.into(),
            ..Self::default()
        }
    }

    /// A metric sample. Its labels go in `fields`.
    pub fn sample(
        source: impl Into<String>,
        line: u64,
        name: impl Into<String>,
        value: f64,
    ) -> Self {
        Self {
            kind: EventKind::Sample,
            value: Some(value),
            ..Self::log(source, line, name)
        }
    }

    /// A Kubernetes object, as JSON.
    pub fn resource(source: impl Into<String>, line: u64, json: impl Into<String>) -> Self {
        Self {
            kind: EventKind::Resource,
            ..Self::log(source, line, json)
        }
    }

    /// One line of an events file, without its newline.
    #[must_use]
    pub fn to_json(&self) -> String {
        json_line(self)
    }
}

/// JSON has no NaN or infinity, and metrics do.
mod value {
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub(super) fn serialize<S: Serializer>(
        value: &Option<f64>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        match *value {
            None => serializer.serialize_none(),
            Some(f64::INFINITY) => serializer.serialize_str("+Inf"),
            Some(f64::NEG_INFINITY) => serializer.serialize_str("-Inf"),
            Some(value) if value.is_nan() => serializer.serialize_str("NaN"),
            Some(value) => serializer.serialize_f64(value),
        }
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<f64>, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Written {
            Number(f64),
            Text(String),
        }
        match Option::deserialize(deserializer)? {
            None => Ok(None),
            Some(Written::Number(value)) => Ok(Some(value)),
            Some(Written::Text(text)) => text.parse().map(Some).map_err(de::Error::custom),
        }
    }
}

/// An object whose keys keep their order, and may repeat.
mod pairs {
    use serde::{Deserializer, Serializer, de};

    pub(super) fn serialize<S: Serializer>(
        pairs: &[(String, String)],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Vec<(String, String)>, D::Error> {
        struct Pairs;

        impl<'de> de::Visitor<'de> for Pairs {
            type Value = Vec<(String, String)>;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("an object of strings")
            }

            fn visit_map<M: de::MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect()
            }
        }

        deserializer.deserialize_map(Pairs)
    }
}
