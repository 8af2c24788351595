//! Which rule can explain which, over all plugins.

use std::collections::{BTreeMap, BTreeSet};

use crate::plugin::RuleInfo;

pub(crate) struct RuleGraph {
    rules: BTreeMap<String, RuleInfo>,
    /// For each rule, all that can cause it, with the number of links between them.
    causes: BTreeMap<String, BTreeMap<String, u32>>,
}

impl RuleGraph {
    pub(crate) fn new<'a>(rules: impl Iterator<Item = &'a RuleInfo>) -> Self {
        let rules: BTreeMap<String, RuleInfo> = rules
            .map(|rule| {
                (
                    rule.id.clone(),
                    RuleInfo {
                        examples: Vec::new(),
                        ..rule.clone()
                    },
                )
            })
            .collect();
        let mut direct = BTreeMap::<&str, BTreeSet<&str>>::new();
        for rule in rules.values() {
            for effect in &rule.explains {
                direct.entry(effect).or_default().insert(&rule.id);
            }
            direct
                .entry(&rule.id)
                .or_default()
                .extend(rule.explained_by.iter().map(String::as_str));
        }
        let causes_of = |effect: &String| {
            let mut distances = BTreeMap::new();
            let mut frontier = vec![effect.as_str()];
            // Each rule joins the frontier once, so cycles end.
            for distance in 1.. {
                let next = frontier
                    .iter()
                    .filter_map(|rule| direct.get(rule))
                    .flatten()
                    .copied();
                frontier = next
                    .filter(|cause| {
                        cause != effect
                            && *distances.entry((*cause).to_owned()).or_insert(distance) == distance
                    })
                    .collect::<BTreeSet<_>>()
                    .into_iter()
                    .collect();
                if frontier.is_empty() {
                    break;
                }
            }
            (effect.clone(), distances)
        };
        Self {
            causes: rules.keys().map(causes_of).collect(),
            rules,
        }
    }

    pub(crate) fn rule(&self, id: &str) -> Option<&RuleInfo> {
        self.rules.get(id)
    }

    /// The rules that can cause `effect`, with the number of links to each.
    pub(super) fn causes(&self, effect: &str) -> impl Iterator<Item = (&RuleInfo, u32)> {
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
