//! Label and field selectors, as `kubectl` has them.

use serde_json::Value;

use crate::Error;

/// Requirements that all have to hold.
#[derive(Debug, Default)]
pub(super) struct Selector(Vec<Requirement>);

#[derive(Debug)]
struct Requirement {
    key: String,
    test: Test,
}

#[derive(Debug)]
enum Test {
    Exists,
    Absent,
    In(Vec<String>),
    NotIn(Vec<String>),
    Above(i64),
    Below(i64),
}

impl Selector {
    /// `None` selects everything.
    pub(super) fn parse(text: Option<&str>) -> Result<Self, Error> {
        let text = text.unwrap_or_default().trim();
        if text.is_empty() {
            return Ok(Self::default());
        }
        let mut is_in_set = false;
        let terms = text.split(|character| {
            is_in_set = (is_in_set || character == '(') && character != ')';
            character == ',' && !is_in_set
        });
        let requirements = terms.map(|term| {
            Requirement::parse(term.trim()).ok_or_else(|| {
                Error::Configuration(format!(
                    "`{term}` is no part of a selector; write it like app=web, tier!=db, 'env in (qa,prod)', canary or '!canary'"
                ))
            })
        });
        requirements.collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn admits_labels(&self, object: &Value) -> bool {
        let labels = &object["metadata"]["labels"];
        self.0
            .iter()
            .all(|it| it.holds(labels.get(&it.key).map(scalar)))
    }

    pub(super) fn finds_fields_in(&self, object: &Value) -> bool {
        self.0.iter().all(|it| !field(object, &it.key).is_null())
    }

    /// Any field can be selected by. One that is absent is empty.
    pub(super) fn admits_fields(&self, object: &Value) -> bool {
        self.0
            .iter()
            .all(|it| it.holds(Some(scalar(field(object, &it.key)))))
    }
}

/// The field at a path such as `status.phase` or `{.status.containerStatuses[0].restartCount}`, or null.
pub(super) fn field<'a>(object: &'a Value, path: &str) -> &'a Value {
    let steps = path.split(['.', '[', ']', '{', '}']);
    steps
        .filter(|step| !step.is_empty())
        .fold(object, |value, step| match step.parse::<usize>() {
            Ok(index) if value.is_array() => &value[index],
            _ => &value[step],
        })
}

/// A string without its quotes, nothing for null, and anything else as JSON.
pub(super) fn scalar(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

impl Requirement {
    fn parse(term: &str) -> Option<Self> {
        let is_in_key = |it: char| it.is_ascii_alphanumeric() || "-_./".contains(it);
        let named = term.strip_prefix('!').unwrap_or(term).trim_start();
        let (key, rest) = named.split_at(named.find(|it| !is_in_key(it)).unwrap_or(named.len()));
        let test = match rest.trim() {
            _ if key.is_empty() => return None,
            "" if term.starts_with('!') => Test::Absent,
            "" => Test::Exists,
            _ if term.starts_with('!') => return None,
            rest => Test::parse(rest)?,
        };
        let key = key.into();
        Some(Self { key, test })
    }

    fn holds(&self, value: Option<String>) -> bool {
        let number = || value.as_ref()?.parse::<i64>().ok();
        let is_among = |values: &[String]| value.as_ref().is_some_and(|it| values.contains(it));
        match &self.test {
            Test::Exists => value.is_some(),
            Test::Absent => value.is_none(),
            Test::In(values) => is_among(values),
            Test::NotIn(values) => !is_among(values),
            Test::Above(bound) => number().is_some_and(|it| it > *bound),
            Test::Below(bound) => number().is_some_and(|it| it < *bound),
        }
    }
}

impl Test {
    /// What follows the key.
    fn parse(text: &str) -> Option<Self> {
        let signs = ["!=", "==", "=", "notin", "in", ">", "<"];
        let sign = signs.into_iter().find(|sign| text.starts_with(sign))?;
        let rest = text[sign.len()..].trim();
        let value = |text: &str| {
            let text = text.trim();
            (!text.contains([' ', '=', '!', '(', ')'])).then(|| text.to_owned())
        };
        let set = || -> Option<Vec<String>> {
            let inside = rest.strip_prefix('(')?.strip_suffix(')')?;
            inside.split(',').map(value).collect()
        };
        Some(match sign {
            "!=" => Self::NotIn(vec![value(rest)?]),
            "notin" => Self::NotIn(set()?),
            "in" => Self::In(set()?),
            ">" => Self::Above(rest.parse().ok()?),
            "<" => Self::Below(rest.parse().ok()?),
            _ => Self::In(vec![value(rest)?]),
        })
    }
}
