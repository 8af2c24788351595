//! Which rule can explain which, over all plugins.

use std::collections::{BTreeMap, BTreeSet};

/// What linking needs to know of a rule.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rule {
    pub(crate) id: String,
    pub(crate) title: String,
    pub(crate) collect: String,
    pub(crate) explains: Vec<String>,
    pub(crate) explained_by: Vec<String>,
    pub(crate) symptom_only: bool,
}

/// For each rule, the rules that directly cause it. A link may be declared at either end.
type DirectCauses<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

pub(crate) struct RuleGraph {
    rules: BTreeMap<String, Rule>,
    /// For each rule, all that can cause it, with the number of links between them.
    causes: BTreeMap<String, BTreeMap<String, u32>>,
}

impl RuleGraph {
    pub(crate) fn new(rules: impl Iterator<Item = Rule>) -> Self {
        let rules: BTreeMap<String, Rule> = rules.map(|rule| (rule.id.clone(), rule)).collect();
        let mut direct = DirectCauses::new();
        for rule in rules.values() {
            for effect in &rule.explains {
                direct.entry(effect).or_default().insert(&rule.id);
            }
            let named = rule.explained_by.iter().map(String::as_str);
            direct.entry(&rule.id).or_default().extend(named);
        }
        let causes = rules
            .keys()
            .map(|effect| (effect.clone(), distances_to(effect, &direct)))
            .collect();
        Self { rules, causes }
    }

    pub(super) fn rule(&self, id: &str) -> Option<&Rule> {
        self.rules.get(id)
    }

    /// The rules that can cause `effect`, with the number of links to each.
    pub(super) fn causes(&self, effect: &str) -> impl Iterator<Item = (&Rule, u32)> {
        self.causes
            .get(effect)
            .into_iter()
            .flatten()
            .filter_map(|(cause, distance)| Some((self.rules.get(cause)?, *distance)))
    }

    pub(super) fn explains(&self, cause: &str, effect: &str) -> bool {
        self.causes
            .get(effect)
            .is_some_and(|causes| causes.contains_key(cause))
    }
}

/// Every other rule from which links lead to `effect`, by the shortest way.
fn distances_to(effect: &str, direct: &DirectCauses<'_>) -> BTreeMap<String, u32> {
    let mut distances = BTreeMap::new();
    let mut frontier = vec![effect];
    let mut distance = 0;
    // Each rule joins the frontier once, so cycles end.
    while !frontier.is_empty() {
        distance += 1;
        for rule in std::mem::take(&mut frontier) {
            for &cause in direct.get(rule).into_iter().flatten() {
                if cause != effect && !distances.contains_key(cause) {
                    distances.insert(cause.to_owned(), distance);
                    frontier.push(cause);
                }
            }
        }
    }
    distances
}
