//! Finds the patterns of a rule pack that its examples leave untried.
//!
//! Only the interpreter knows its patterns. In a trace it ends with a line for each, which this reads:
//! `RULE#NUMBER decided 2, turned down 1: the pattern at FILE:LINE`, with `-` if it can turn no line down.

use std::collections::BTreeMap;

use whydown::{Expectation, RuleInfo};

/// What the examples made of one pattern.
struct Tried {
    location: String,
    has_decided: bool,
    /// `None` if every line that holds its text matches it.
    has_turned_down: Option<bool>,
}

/// What one rule's examples made of its patterns.
#[derive(Default)]
pub(super) struct Coverage {
    patterns: BTreeMap<u32, Tried>,
    is_reached_by_near_miss: bool,
}

impl Coverage {
    /// Takes the trace of one example.
    pub(super) fn add(&mut self, rule: &RuleInfo, expect: Expectation, trace: &[String]) {
        let name = rule.id.rsplit('/').next().unwrap_or_default();
        for (number, mut tried) in trace.iter().filter_map(|line| parse(line, name)) {
            self.is_reached_by_near_miss |=
                matches!(expect, Expectation::Quiet | Expectation::Lead);
            if let Some(earlier) = self.patterns.get(&number) {
                tried.has_decided |= earlier.has_decided;
                tried.has_turned_down = tried.has_turned_down.max(earlier.has_turned_down);
            }
            self.patterns.insert(number, tried);
        }
    }

    pub(super) fn gaps(&self, rule: &RuleInfo) -> Vec<String> {
        let (id, mut gaps) = (&rule.id, Vec::new());
        for Tried {
            location,
            has_decided,
            has_turned_down,
        } in self.patterns.values()
        {
            if !has_decided {
                gaps.push(format!(
                    "{location}: no example of {id} is decided by this pattern; add one"
                ));
            }
            if *has_turned_down == Some(false) {
                gaps.push(format!(
                    "{location}: this pattern of {id} has no near miss; add an example that holds its text, and \
                     fails its regex, scope or `unless`"
                ));
            }
        }
        // A pattern that takes every line with its text may catch all that the others turn down.
        let can_be_missed = !self.patterns.is_empty()
            && self
                .patterns
                .values()
                .all(|tried| tried.has_turned_down.is_some());
        let has_quiet = rule
            .examples
            .iter()
            .any(|example| example.expect == Expectation::Quiet);
        if can_be_missed && has_quiet && !self.is_reached_by_near_miss {
            gaps.push(format!(
                "no quiet example of {id} holds the text of any of its patterns, so none tests it"
            ));
        }
        gaps
    }
}

fn parse(line: &str, rule: &str) -> Option<(u32, Tried)> {
    let (number, rest) = line
        .strip_prefix(rule)?
        .strip_prefix('#')?
        .split_once(" decided ")?;
    let (decided, rest) = rest.split_once(", turned down ")?;
    let (turned_down, location) = rest.split_once(": the pattern at ")?;
    let tried = Tried {
        location: location.into(),
        has_decided: decided != "0",
        has_turned_down: (turned_down != "-").then_some(turned_down != "0"),
    };
    Some((number.parse().ok()?, tried))
}
