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
