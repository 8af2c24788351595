//! Reads printed values back into the API's own. Each reader gives `None` for text that it does not know.

use super::super::tree::Value;
use super::draft::{Data, Draft};

/// Reads a text that stands on this line.
pub(super) type Read = fn(&str, usize) -> Option<Data>;

/// Whether `kubectl` printed this for a field that is not set.
pub(super) fn is_unset(text: &str) -> bool {
    matches!(text, "" | "<none>" | "<unset>" | "<nil>" | "N/A")
}

pub(super) fn is_name(text: &str) -> bool {
    let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.');
    !text.is_empty() && text.bytes().all(is_name_byte)
}

pub(super) fn is_count(text: &str) -> bool {
    text.parse::<u32>().is_ok()
}

/// The seconds of an age such as `3d4h` or `2y10d`.
pub(super) fn seconds(age: &str) -> Option<u64> {
    let mut total = 0_u64;
    for part in age.split_inclusive(|c: char| !c.is_ascii_digit()) {
        let (count, unit) = part.split_at_checked(part.len() - 1)?;
        let unit = match unit {
            "s" => 1,
            "m" => 60,
            "h" => 3600,
            "d" => 86_400,
            "y" => 365 * 86_400,
            _ => return None,
        };
        total = total.saturating_add(u64::from(count.parse::<u32>().ok()?) * unit);
    }
    (!age.is_empty()).then_some(total)
}

/// Whether this can stand in a column of ages. A clock that is behind makes an age invalid.
pub(super) fn is_age(text: &str) -> bool {
    seconds(text).is_some() || matches!(text, "<unknown>" | "<invalid>")
}

pub(super) fn is_truth(text: &str) -> bool {
    matches!(text, "True" | "False" | "Unknown")
}

pub(super) fn text(text: &str, _: usize) -> Option<Data> {
    (text != "<unknown>").then(|| if is_unset(text) { "" } else { text }.into())
}

/// The first word, as in `Terminating (lasts 5m)`.
pub(super) fn word(words: &str, line: usize) -> Option<Data> {
    text(words.split_whitespace().next().unwrap_or_default(), line)
}

/// The number with which the text begins, as in `30s` or `5 seconds`.
pub(super) fn number(text: &str, _: usize) -> Option<Data> {
    if is_unset(text) {
        return Some(Value::Null);
    }
    let digits = text.split_whitespace().next()?.trim_end_matches('s');
    Some(Value::Number(
        digits.parse::<i64>().ok()?.to_string().into(),
    ))
}

/// A port or a share, which may be a number or a string.
pub(super) fn number_or_text(written: &str, line: usize) -> Option<Data> {
    if is_count(written) || is_unset(written) {
        number(written, line)
    } else {
        text(written, line)
    }
}

pub(super) fn truth(text: &str, _: usize) -> Option<Data> {
    match text {
        "True" | "true" => Some(true.into()),
        "False" | "false" => Some(false.into()),
        _ => is_unset(text).then_some(Value::Null),
    }
}

/// `Tue, 11 Jun 2024 09:40:02 +0200`. An unset time is printed as the year 1.
pub(super) fn time(text: &str, _: usize) -> Option<Data> {
    let time = jiff::fmt::rfc2822::parse(text).ok()?.timestamp();
    (time.as_second() > 0).then(|| time.to_string().as_str().into())
}

/// The items of `a,b`, `a, b` or `[a b]`.
pub(super) fn items(text: &str) -> impl Iterator<Item = &str> {
    let inner = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    inner
        .unwrap_or(text)
        .split([',', ' '])
        .filter(|item| !is_unset(item))
}

fn sequence<'a>(items: impl Iterator<Item = &'a str>, line: usize) -> Data {
    Value::Sequence(items.map(|item| Draft::new(item.into(), line)).collect())
}

pub(super) fn list(text: &str, line: usize) -> Option<Data> {
    Some(sequence(items(text), line))
}

pub(super) fn access_modes(text: &str, line: usize) -> Option<Data> {
    let spelled = items(text).map(|mode| match mode {
        "RWO" => "ReadWriteOnce",
        "ROX" => "ReadOnlyMany",
        "RWX" => "ReadWriteMany",
        "RWOP" => "ReadWriteOncePod",
        other => other,
    });
    Some(sequence(spelled, line))
}

/// `a=b,c=d`.
pub(super) fn labels(text: &str, line: usize) -> Option<Data> {
    let mut labels = Draft::empty(line);
    for pair in text.split(',').filter(|pair| !is_unset(pair)) {
        let (key, value) = pair.split_once('=')?;
        labels.entry(key, line).value = value.into();
    }
    Some(labels.value)
}

/// A requirement of a selector: `key in (a,b)`, `key in [a, b]`, `key notin (a)`, `key`, `!key`.
pub(super) fn requirement(text: &str, line: usize) -> Option<Draft> {
    let (key, rest) = text.split_once(' ').unwrap_or((text, "exists"));
    let (operator, values) = rest.split_once(' ').unwrap_or((rest, ""));
    let operator = match operator {
        _ if key.starts_with('!') => "DoesNotExist",
        "in" => "In",
        "notin" => "NotIn",
        "exists" => "Exists",
        "doesnotexist" => "DoesNotExist",
        "gt" => "Gt",
        "lt" => "Lt",
        _ => return None,
    };
    let key = key.trim_start_matches('!');
    let mut requirement = Draft::of([("key", key), ("operator", operator)], line);
    if !values.is_empty() {
        requirement.read("values", list, values.trim_matches(['(', ')']), line);
    }
    Some(requirement)
}

/// A label selector, as `app=web,tier in (a,b)`.
pub(super) fn selector(text: &str, line: usize) -> Option<Data> {
    let mut selector = Draft::empty(line);
    if text.starts_with("<none>") {
        return Some(selector.value);
    } else if text.is_empty() || text.starts_with('<') {
        return None;
    }
    let mut is_in_set = false;
    let terms = text.split(|c| {
        is_in_set = c == '(' || (is_in_set && c != ')');
        c == ',' && !is_in_set
    });
    for term in terms {
        match term.split_once('=') {
            Some((key, value)) => {
                selector.at("matchLabels", line).entry(key, line).value = value.into()
            }
            None => selector.append("matchExpressions", requirement(term, line)?),
        }
    }
    Some(selector.value)
}

/// `Kind/name`.
pub(super) fn reference(text: &str, line: usize) -> Option<Data> {
    let (kind, name) = text.split_once('/')?;
    Some(Draft::of([("kind", kind), ("name", name)], line).value)
}

/// `namespace/name`, or nothing.
pub(super) fn claim(text: &str, line: usize) -> Option<Data> {
    let Some((namespace, name)) = text.split_once('/') else {
        return is_unset(text).then_some(Value::Null);
    };
    Some(Draft::of([("namespace", namespace), ("name", name)], line).value)
}

/// The addresses of a load balancer, which may still be pending.
pub(super) fn balancer(text: &str, line: usize) -> Option<Data> {
    let addresses = items(text).filter(|item| !item.starts_with(['<', '(']));
    let ingress = addresses.map(|address| {
        let is_ip = address.parse::<std::net::IpAddr>().is_ok();
        Draft::of([(if is_ip { "ip" } else { "hostname" }, address)], line)
    });
    Some(Value::Sequence(ingress.collect()))
}

/// Sets the counts of a text such as `1 desired | 0 available` or `2 Active (1 Ready) / 0 Failed`, by their words.
pub(super) fn put_counts(object: &mut Draft, text: &str, paths: &[(&str, &str)], line: usize) {
    let words: Vec<&str> = text.split([' ', '(', ')']).collect();
    for pair in words.windows(2) {
        if let Some((_, path)) = paths.iter().find(|(word, _)| *word == pair[1]) {
            object.read(path, number, pair[0], line);
        }
    }
}
