//! Small judgements about names.

/// How the names of systemd's units end.
pub(crate) const UNIT_TYPES: [&str; 10] = [
    "service",
    "socket",
    "mount",
    "automount",
    "target",
    "timer",
    "path",
    "scope",
    "slice",
    "swap",
];
/// What Kubernetes makes the random parts of names from: no vowels, and nothing that looks like one.
pub(crate) const RANDOM_LETTERS: &str = "bcdfghjklmnpqrstvwxz2456789";

/// Any number of machines call themselves so.
pub(crate) fn is_localhost(name: &str) -> bool {
    short_host(name) == "localhost"
}

/// A host name without its domain. An address stays whole.
pub(crate) fn short_host(name: &str) -> &str {
    match name.split_once('.') {
        Some((first, _)) if !first.is_empty() && name.parse::<std::net::IpAddr>().is_err() => first,
        _ => name,
    }
}

/// Whether it has only [`RANDOM_LETTERS`].
pub(crate) fn is_generated(suffix: &str) -> bool {
    suffix.chars().all(|it| RANDOM_LETTERS.contains(it))
}

/// The file that a source is, or the archive that holds it.
pub(crate) fn on_disk(source: &str) -> &str {
    source
        .split_once("!/")
        .map_or(source, |(archive, _)| archive)
}

/// What stands for the folders that a shortened path leaves out.
pub(crate) const FOLDERS_LEFT_OUT: &str = "…";

/// Whether `short` is `path` with none or some of its folders left out. Both are split at their slashes.
pub(crate) fn abbreviates(short: &[&str], path: &[&str]) -> bool {
    // Whether the parts of `short` so far can stand for the first so many of `path`.
    let mut reached: Vec<bool> = (0..=path.len()).map(|count| count == 0).collect();
    for part in short {
        let mut next = vec![false; reached.len()];
        for (at, name) in path.iter().enumerate() {
            next[at + 1] = match *part {
                FOLDERS_LEFT_OUT => reached[at] || next[at],
                _ => reached[at] && part == name,
            };
        }
        reached = next;
    }
    reached[path.len()]
}

/// `; did you mean `x`?` if a known name is close to the unknown one, and else nothing.
pub(crate) fn suggestion<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let likeness = |name: &str| {
        // People leave out the plugin's name, or get only that part wrong.
        let last_part = |id: &str| id.rsplit('/').next().unwrap_or_default().to_lowercase();
        let whole = strsim::normalized_damerau_levenshtein(&unknown.to_lowercase(), name);
        whole.max(
            0.95 * strsim::normalized_damerau_levenshtein(&last_part(unknown), &last_part(name)),
        )
    };
    let scored = known
        .into_iter()
        .map(|name| (likeness(name), name))
        .filter(|(likeness, _)| *likeness >= 0.6);
    scored
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| format!("; did you mean `{name}`?"))
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_lose_their_domain() {
        assert_eq!(
            ["m0.example.com", "m0", "10.0.0.1", "fd00::1"].map(short_host),
            ["m0", "m0", "10.0.0.1", "fd00::1"]
        );
    }

    #[test]
    fn suggests_only_what_is_close() {
        let known = ["etcd-election/quorum-lost", "certs/expired"];
        assert_eq!(
            suggestion("quorum-loss", known),
            "; did you mean `etcd-election/quorum-lost`?"
        );
        assert_eq!(
            suggestion("cert/expird", known),
            "; did you mean `certs/expired`?"
        );
        assert_eq!(suggestion("banana", known), "");
    }
}
