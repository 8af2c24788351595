//! Rows of `crictl ps -a` and `docker ps -a`, which are all there is to see while the API is down.

use std::time::Duration;

use crate::table::PodRow;
use crate::text::is_name;

pub(crate) const LITERALS: &[&str] = &["   Exited  ", "ago Exited ", "   Exited ("];

/// Init containers are meant to exit, and every reboot adds to their attempts.
const INIT_WORDS: [&str; 9] = [
    "init", "install", "setup", "wait", "mount", "config", "copy", "ensure", "clean",
];

/// The time that ends in `ago`, as `16 seconds` or `About a minute`, if it is under an hour.
fn age(words: &[&str]) -> Option<Duration> {
    let [.., count, unit, "ago"] = words else {
        return None;
    };
    let count: u32 = if *count == "a" {
        1
    } else {
        count.parse().ok()?
    };
    match unit.trim_end_matches('s') {
        "second" => Some(Duration::from_secs(count.into())),
        "minute" => Some(Duration::from_secs(60 * u64::from(count))),
        _ => None,
    }
}

/// A container that has exited, with the time since it was created as its last restart.
pub(crate) fn exited(line: &str) -> Option<PodRow<'_>> {
    let cells: Vec<_> = line.split_whitespace().collect();
    let (created, rest) = cells.split_at(cells.iter().position(|cell| *cell == "Exited")?);
    let (container, name, namespace, attempt) = match rest[1..] {
        ["(0)", ..] => return None,
        // Docker's name is `k8s_CONTAINER_POD_NAMESPACE_UID_ATTEMPT`.
        [.., last] if last.starts_with("k8s_") => match last.split('_').collect::<Vec<_>>()[..] {
            [_, container, pod, namespace, _, attempt] if container != "POD" => {
                (container, pod, namespace, attempt)
            }
            _ => return None,
        },
        [container, attempt, _, pod, namespace] => (container, pod, namespace, attempt),
        [container, attempt, _, pod] => (container, pod, "", attempt),
        [container, attempt, ..] => (container, container, "", attempt),
        _ => return None,
    };
    if !is_name(name) || INIT_WORDS.iter().any(|word| container.contains(word)) {
        return None;
    }
    Some(PodRow {
        namespace,
        name,
        is_ready: false,
        status: "Exited",
        restarts: attempt.parse().ok()?,
        last_restart: Some(age(created)?),
        age: None,
        node: "",
    })
}
