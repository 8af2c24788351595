//! Rows of `crictl ps`, `crictl pods` and `docker ps`, which are all there is to see while the API is down.

use super::cells::span;
use super::draft::{Draft, Object};
use super::values::{is_count, is_name, number};

pub(super) fn is_header(text: &str) -> bool {
    (text.starts_with("CONTAINER") || text.starts_with("POD ID")) && text.contains("CREATED")
}

/// Splits `16 seconds ago` or `About a minute ago` from the end of `words`, and gives it as `kubectl` would.
fn take_age<'w, 'a>(words: &'w [&'a str]) -> Option<(&'w [&'a str], String)> {
    let (rest, count, unit) = match words {
        [rest @ .., "Less", "than", "a", unit, "ago"] => (rest, 0, unit),
        [rest @ .., "About", "a" | "an", unit, "ago"] => (rest, 1, unit),
        [rest @ .., count, unit, "ago"] => (rest, u64::from(count.parse::<u32>().ok()?), unit),
        _ => return None,
    };
    let age = match unit.trim_end_matches('s') {
        "second" => format!("{count}s"),
        "minute" => format!("{count}m"),
        "hour" => format!("{count}h"),
        "day" => format!("{count}d"),
        "week" => format!("{}d", count * 7),
        "month" => format!("{}d", count * 30),
        "year" => format!("{}d", count * 365),
        _ => return None,
    };
    Some((rest, age))
}

/// `ID [IMAGE [COMMAND]] CREATED STATE`, and then what each program has.
pub(super) fn row(text: &str, words: &[&str]) -> Option<Object> {
    let (created, rest) = words.split_at(words.iter().position(|word| *word == "ago")? + 1);
    let ([id, about @ ..], age) = take_age(created)? else {
        return None;
    };
    id.bytes()
        .all(|byte| byte.is_ascii_hexdigit())
        .then_some(())?;
    let (state, rest) = rest.split_first()?;
    let mut object = match (*state, rest) {
        ("Ready" | "NotReady", [pod, namespace, attempt, ..]) if is_count(attempt) => {
            let mut object = Object::new("PodSandbox");
            name(&mut object.0, pod, attempt);
            object.0.put("metadata/namespace", *namespace, 0);
            object.0.put("status/state", *state, 0);
            object
        }
        (_, [.., last]) if last.starts_with("k8s_") => docker(state, span(text, rest), last)?,
        ("Running" | "Exited" | "Created" | "Unknown", _) => crictl(state, rest)?,
        _ => return None,
    };
    object.0.put("metadata/uid", *id, 0);
    object.0.put("printed/age", age.as_str(), 0);
    if let Some(image) = about.first() {
        object.0.put("spec/image", *image, 0);
    }
    Some(object)
}

fn name(body: &mut Draft, name: &str, attempt: &str) {
    body.put("metadata/name", name, 0);
    body.read("status/attempt", number, attempt, 0);
}

/// `NAME ATTEMPT [POD-ID [POD [NAMESPACE]]]`.
fn crictl(state: &str, words: &[&str]) -> Option<Object> {
    let [container, attempt, rest @ ..] = words else {
        return None;
    };
    (is_name(container) && is_count(attempt)).then_some(())?;
    let mut object = Object::new("Container");
    name(&mut object.0, container, attempt);
    object.0.put("status/state", state, 0);
    for (path, value) in ["spec/sandbox", "spec/pod", "metadata/namespace"]
        .into_iter()
        .zip(rest)
    {
        if is_name(value) && *value != "unknown" {
            object.0.put(path, *value, 0);
        }
    }
    Some(object)
}

/// Docker's name is `k8s_CONTAINER_POD_NAMESPACE_UID_ATTEMPT`, and its status `Up 5 minutes` or `Exited (1) ...`.
fn docker(state: &str, status: &str, full_name: &str) -> Option<Object> {
    let [_, container, pod, namespace, _, attempt] = full_name.split('_').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let is_up = state == "Up";
    let (kind, own_name, state) = match container {
        "POD" => ("PodSandbox", pod, if is_up { "Ready" } else { "NotReady" }),
        _ => (
            "Container",
            container,
            if is_up { "Running" } else { state },
        ),
    };
    let mut object = Object::new(kind);
    name(&mut object.0, own_name, attempt);
    object.0.put("metadata/namespace", namespace, 0);
    object.0.put("spec/pod", pod, 0);
    object.0.put("status/state", state, 0);
    if let Some((code, _)) = status
        .strip_prefix('(')
        .and_then(|rest| rest.split_once(')'))
    {
        object.0.read("status/exitCode", number, code, 0);
    }
    Some(object)
}
