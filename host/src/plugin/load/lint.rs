//! What an author should know about a plugin that loads.

use crate::names::suggestion;
use crate::plugin::info::{Expectation, PluginInfo, RuleInfo};

const MAX_NAME_BYTES: usize = 64;

impl PluginInfo {
    /// Whether a plugin or a rule may have this name: up to 64 lowercase letters, digits and dashes.
    #[must_use]
    pub fn is_name(text: &str) -> bool {
        (1..=MAX_NAME_BYTES).contains(&text.len())
            && !text.starts_with('-')
            && text
                .bytes()
                .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
    }

    /// Its [`warnings`](Self::warnings), the rules that lack a firing example or a near miss, and the links to rules
    /// that neither it nor any of `others` has.
    #[must_use]
    pub fn review(&self, others: &[&Self]) -> Vec<String> {
        let mut remarks = self.warnings.clone();
        if self.path.is_some()
            && others
                .iter()
                .any(|other| other.path.is_none() && other.name == self.name)
        {
            remarks.push(format!(
                "`{0}` is the name of a built-in plugin, so it only runs with `--skip {0}`",
                self.name
            ));
        }
        if self.rules.is_empty() {
            remarks.push("it has no rules, so it can report nothing".into());
        }
        let plugins = others
            .iter()
            .copied()
            .filter(|other| other.name != self.name)
            .chain([self]);
        let known: Vec<&str> = plugins
            .flat_map(|plugin| &plugin.rules)
            .map(|rule| rule.id.as_str())
            .collect();
        for rule in &self.rules {
            remarks.extend(missing_examples(rule));
            for (verb, ids) in [
                ("explains", &rule.explains),
                ("is explained by", &rule.explained_by),
            ] {
                remarks.extend(
                    ids.iter()
                        .filter(|id| !known.contains(&id.as_str()))
                        .map(|id| {
                            let hint = suggestion(id, known.iter().copied());
                            format!(
                                "{} {verb} `{id}`, which no loaded plugin has{hint}",
                                rule.id
                            )
                        }),
                );
            }
        }
        remarks
    }
}

fn missing_examples(rule: &RuleInfo) -> impl Iterator<Item = String> {
    let has = |expect: Expectation| rule.examples.iter().any(|example| example.expect == expect);
    let (is_claimed, is_lead) = (
        has(Expectation::Alarm) || has(Expectation::Recovered),
        has(Expectation::Lead),
    );
    // A lead is all that some rules ever report, and a near miss for the others.
    let kinds = [
        (is_claimed || is_lead, "example that fires it"),
        (
            has(Expectation::Quiet) || (is_claimed && is_lead),
            "near miss: an example that must stay quiet",
        ),
    ];
    kinds
        .into_iter()
        .filter(|(is_there, _)| !is_there)
        .map(|(_, kind)| format!("{} has no {kind}", rule.id))
}
