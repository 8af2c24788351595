//! Events, as rows of `get events`, `kubectl events` and `describe`. A row has an age in place of a time.

use super::super::api;
use super::cells::span;
use super::draft::{Object, UNKNOWN};
use super::table::Cells;
use super::values::{is_age, is_count, is_name, is_unset, number};

/// The type is among the first words of a row, even in the oldest layout.
const WORDS_BEFORE_TYPE: usize = 9;

/// The described object. What its description did not tell is empty.
#[derive(Default)]
pub(super) struct Subject {
    kind: String,
    namespace: String,
    name: String,
}

impl Subject {
    pub(super) fn of(object: &Object) -> Self {
        Self {
            kind: Some(object.kind())
                .filter(|kind| *kind != UNKNOWN)
                .unwrap_or_default()
                .into(),
            namespace: object.metadata("namespace").into(),
            name: object.metadata("name").into(),
        }
    }
}

pub(super) fn is_type(word: &str) -> bool {
    matches!(word, "Normal" | "Warning")
}

/// How many words the age at the start takes: `5m`, or `5m (x3 over 9m)`.
fn age_length(words: &[&str]) -> Option<usize> {
    match words {
        [age, count, "over", _, ..] if is_age(age) && count.starts_with("(x") => Some(4),
        [age, ..] => is_age(age).then_some(1),
        [] => None,
    }
}

/// The cells of a row, by its shape alone.
pub(super) fn row(text: &str) -> Option<Cells<'_>> {
    let head = || text.split_whitespace().filter(|word| *word != "|");
    let at = head().take(WORDS_BEFORE_TYPE).position(is_type)?;
    let words: Vec<&str> = head().collect();
    let (before, [kind, reason, rest @ ..]) = words.split_at(at) else {
        return None;
    };
    if !(reason.starts_with(char::is_uppercase) && is_name(reason)) {
        return None;
    }
    let mut cells = vec![("TYPE", *kind), ("REASON", *reason)];
    let message = match before {
        [] => described(text, rest, &mut cells)?,
        _ => listed(text, before, rest, &mut cells)?,
    };
    cells.push(("MESSAGE", span(text, message)));
    Some(cells)
}

/// After the reason: `AGE FROM`. Returns the message.
fn described<'w, 'a>(
    text: &'a str,
    rest: &'w [&'a str],
    cells: &mut Cells<'a>,
) -> Option<&'w [&'a str]> {
    let (age, rest) = rest.split_at(age_length(rest)?);
    cells.push(("LAST SEEN", span(text, age)));
    let (source, message) = rest.split_at(match rest {
        // Until 1.19 the host followed: `kubelet, node-1`.
        [component, _, _, ..] if component.ends_with(',') => 2,
        [component, _, ..]
            if span(text, &rest[..2]).len() > component.len() + rest[1].len() + 1 =>
        {
            1
        }
        [component, _, ..] => usize::from(component.starts_with(char::is_lowercase)),
        _ => 0,
    });
    cells.push(("SOURCE", span(text, source)));
    Some(message)
}

/// `[NAMESPACE] LAST-SEEN` before the type and `OBJECT` after the reason, or the two ages and the count that old
/// versions begin with. Returns the message.
fn listed<'w, 'a>(
    text: &'a str,
    before: &[&'a str],
    rest: &'w [&'a str],
    cells: &mut Cells<'a>,
) -> Option<&'w [&'a str]> {
    let (namespace, before) = before.split_at(usize::from(!is_age(before[0])));
    if let [namespace] = namespace {
        cells.push(("NAMESPACE", is_name(namespace).then_some(*namespace)?));
    }
    if let [one, other, count, about @ ..] = before
        && is_age(one)
        && is_age(other)
        && is_count(count)
    {
        // `get` has the last time first, and `describe` has it second.
        let mut ages = [*one, *other];
        ages.sort_by_key(|age| super::values::seconds(age));
        cells.extend([
            ("LAST SEEN", ages[0]),
            ("FIRST SEEN", ages[1]),
            ("COUNT", *count),
        ]);
        if let [name, kind, ..] = about
            && api::named(kind).is_some_and(|known| known.kind == *kind)
        {
            cells.extend([("NAME", *name), ("KIND", *kind)]);
        }
        return Some(rest);
    }
    (age_length(before)? == before.len()).then_some(())?;
    cells.push(("LAST SEEN", span(text, before)));
    let (object, message) = rest.split_first()?;
    cells.push((
        if object.contains('/') {
            "OBJECT"
        } else {
            "KIND"
        },
        object,
    ));
    Some(message)
}

pub(super) fn read(cells: &Cells<'_>, subject: &Subject) -> Object {
    let mut object = Object::new("Event");
    let body = &mut object.0;
    let Subject {
        kind,
        namespace,
        name,
    } = subject;
    let has_object = cells.iter().any(|(heading, _)| *heading == "OBJECT");
    let known = [("kind", kind), ("namespace", namespace), ("name", name)];
    for (key, value) in known
        .into_iter()
        .filter(|(_, value)| !value.is_empty() && !has_object)
    {
        body.at("involvedObject", 0).put(key, value.as_str(), 0);
    }
    for &(heading, value) in cells.iter().filter(|(_, value)| !is_unset(value)) {
        match heading {
            "TYPE" => body.put("type", value, 0),
            "REASON" => body.put("reason", value, 0),
            "COUNT" => body.read("count", number, value, 0),
            "NAMESPACE" => body.put("involvedObject/namespace", value, 0),
            "KIND" => body.put("involvedObject/kind", value, 0),
            "SUBOBJECT" => body.put("involvedObject/fieldPath", value, 0),
            "NAME" if has_object => body.put("metadata/name", value, 0),
            // From 1.8 on it is the Event's own, which is its object's with a dot and 16 digits added.
            "NAME" => {
                let named = value
                    .rsplit_once('.')
                    .filter(|(_, suffix)| suffix.len() == 16);
                body.put(
                    "involvedObject/name",
                    named.map_or(value, |(name, _)| name),
                    0,
                );
            }
            "OBJECT" => {
                let (kind, name) = value.split_once('/').unwrap_or((value, ""));
                body.put(
                    "involvedObject/kind",
                    api::named(kind).map_or(kind, |known| known.kind),
                    0,
                );
                body.put("involvedObject/name", name, 0);
            }
            "SOURCE" => {
                let parts = value.split(", ");
                for (path, part) in ["source/component", "source/host"].into_iter().zip(parts) {
                    body.put(path, part, 0);
                }
            }
            "FIRST SEEN" | "FIRSTSEEN" => body.put("printed/firstSeen", value, 0),
            "LAST SEEN" | "LASTSEEN" => {
                let words: Vec<&str> = value.split_whitespace().collect();
                body.put(
                    "printed/lastSeen",
                    words.first().copied().unwrap_or_default(),
                    0,
                );
                if let [_, count, _, first] = words[..] {
                    body.read("count", number, count.trim_start_matches("(x"), 0);
                    body.put("printed/firstSeen", first.trim_end_matches(')'), 0);
                }
            }
            // New versions of `describe` put the container before the message.
            "MESSAGE" => match value
                .split_once("}: ")
                .filter(|(path, _)| path.starts_with("spec."))
            {
                Some((path, message)) => {
                    body.put("involvedObject/fieldPath", format!("{path}}}").as_str(), 0);
                    body.put("message", message, 0);
                }
                None => body.put("message", value, 0),
            },
            _ => {}
        }
    }
    if let Some(namespace) = body
        .text(&["involvedObject", "namespace"])
        .map(str::to_owned)
    {
        body.put("metadata/namespace", namespace.as_str(), 0);
    }
    object
}
