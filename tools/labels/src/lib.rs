//! Judges a report by the labels of its case, for the tests and for `cargo xtask score`. docs/corpus.md has the format.

mod judge;
mod report;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use regex_lite::{Regex, RegexBuilder};
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

pub use judge::Judge;
pub use report::{Quote, Report};

/// The keys that describe a case, and are not judged.
const NOTES: &[&str] = &[
    "summary",
    "origin",
    "labels",
    "family",
    "kind",
    "source",
    "repository",
    "commit",
    "path",
    "confirmed_cause",
    "reshaped",
];

/// A mistyped key or rule id would otherwise pass for ever.
#[derive(Debug, thiserror::Error)]
pub enum BadLabels {
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error("there is no label `{0}`")]
    Key(String),
    #[error("there is no rule {0}")]
    Rule(String),
}

/// A case's `case.json`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Labels {
    must: Vec<String>,
    must_not: Vec<String>,
    ongoing: Vec<String>,
    leads: Vec<String>,
    root: Vec<String>,
    decisive: Vec<String>,
    also_right: Vec<String>,
    #[serde(deserialize_with = "regexes")]
    names: Vec<Regex>,
    unrelated: Vec<[String; 2]>,
    healthy: bool,
    counts: BTreeMap<String, u64>,
    secrets: Vec<String>,
    #[serde(flatten)]
    notes: BTreeMap<String, IgnoredAny>,
}

fn regexes<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<Regex>, D::Error> {
    let compile = |text: &String| RegexBuilder::new(text).case_insensitive(true).build();
    let compiled = Vec::deserialize(json)?.iter().map(compile).collect();
    Result::map_err(compiled, serde::de::Error::custom)
}

impl Labels {
    pub fn parse(json: &str) -> Result<Self, BadLabels> {
        let labels: Self = serde_json::from_str(json)?;
        let unknown = labels
            .notes
            .keys()
            .find(|key| !NOTES.contains(&key.as_str()));
        match unknown {
            Some(key) => Err(BadLabels::Key(key.clone())),
            None => Ok(labels),
        }
    }

    /// Refuses the first rule that the labels name and that is not among `rules`.
    pub fn check_rules(&self, rules: &[String]) -> Result<(), BadLabels> {
        let lists = [
            &self.must,
            &self.must_not,
            &self.ongoing,
            &self.leads,
            &self.root,
            &self.also_right,
        ];
        let unknown = lists
            .into_iter()
            .flatten()
            .chain(self.unrelated.iter().flatten())
            .chain(self.counts.keys())
            .find(|id| !rules.contains(id));
        unknown.map_or(Ok(()), |id| Err(BadLabels::Rule(id.clone())))
    }

    pub fn names_a_line(&self) -> bool {
        !self.decisive.is_empty()
    }

    pub fn is_healthy(&self) -> bool {
        self.healthy
    }

    /// Whether the case has a fault that goes on when its evidence ends.
    pub fn is_broken(&self) -> bool {
        !(self.decisive.is_empty() && self.ongoing.is_empty() && self.names.is_empty())
    }
}
