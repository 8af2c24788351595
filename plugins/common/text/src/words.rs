//! Lists, counts and quotes in a finding.

use whydown_sdk::{Finding, Proof};

/// `a`, `a and b`, or `a, b and c`.
#[must_use]
pub fn list(items: &[String]) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [most @ .., last] => format!("{} and {last}", most.join(", ")),
    }
}

/// As [`list`], or `a, b and 40 more` if that leaves out two or more.
#[must_use]
pub fn list_first(count: usize, names: &[impl AsRef<str>]) -> String {
    let more = names.len().saturating_sub(count);
    let shown = if more > 1 { &names[..count] } else { names };
    let mut items = Vec::from_iter(shown.iter().map(|name| name.as_ref().to_owned()));
    items.extend((more > 1).then(|| format!("{more} more")));
    list(&items)
}

/// `namespace/name`, or the name alone.
#[must_use]
pub fn qualified(namespace: &str, name: &str) -> String {
    [namespace, if namespace.is_empty() { "" } else { "/" }, name].concat()
}

/// The text, or its start and ` ...`. It is cut between words, so that the host still recognizes a secret.
#[must_use]
pub fn shortened(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.into();
    }
    let head = &text[..text.floor_char_boundary(bytes)];
    [head.rsplit_once(' ').unwrap_or_default().0, " ..."].concat()
}

/// Adds a name to a list that is kept sorted and without repeats.
pub fn add_name(names: &mut Vec<String>, name: String) {
    if let Err(at) = names.binary_search(&name) {
        names.insert(at, name);
    }
}

/// Adds the quotes that a finding does not have yet.
#[must_use]
pub fn quoting<'a>(mut finding: Finding, proofs: impl IntoIterator<Item = &'a Proof>) -> Finding {
    for proof in proofs {
        if finding
            .evidence
            .iter()
            .all(|known| known.event() != proof.event())
        {
            finding.evidence.push(proof.clone());
        }
    }
    finding
}

/// `once`, `twice` or `3 times`.
#[must_use]
pub fn times(count: u64) -> String {
    match count {
        1 => "once".into(),
        2 => "twice".into(),
        _ => format!("{count} times"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_counts_the_rest() {
        assert_eq!(list_first(2, &["a", "b", "c"]), "a, b and c");
        assert_eq!(list_first(2, &["a", "b", "c", "d"]), "a, b and 2 more");
    }

    #[test]
    fn no_word_is_cut_in_two() {
        assert_eq!(shortened("token é3f9a1", 13), "token é3f9a1");
        assert_eq!(shortened("token é3f9a1", 7), "token ...");
    }
}
