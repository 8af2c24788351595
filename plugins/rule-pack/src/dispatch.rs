//! Asks the host for the lines that a pack's patterns may match, and routes each to those patterns only.

use whydown_sdk::{Log, Subscription};

use crate::pattern::{Pattern, Scope};
use crate::rule::PackRule;

/// A pattern that a line may match. A rule's patterns are numbered through `match` and then `recovery`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Candidate {
    pub(crate) rule: usize,
    pub(crate) pattern: usize,
}

/// One subscription: what is sought within one scope.
struct Search {
    scope: Scope,
    /// Empty for the patterns that need every line.
    literals: Vec<&'static str>,
    /// For each literal.
    candidates: Vec<Vec<Candidate>>,
}

#[derive(Default)]
pub(crate) struct Dispatch {
    searches: Vec<Search>,
    without_literal: Vec<Candidate>,
    kinds: Vec<&'static str>,
    /// Reused from line to line.
    found: Vec<Candidate>,
}

impl Dispatch {
    pub(crate) fn new(rules: &[PackRule]) -> Self {
        let mut dispatch = Self::default();
        for (rule, stated) in rules.iter().enumerate() {
            let patterns = stated
                .triggers
                .iter()
                .map(|trigger| &trigger.pattern)
                .chain(&stated.recovery);
            for (pattern, stated) in patterns.enumerate() {
                dispatch.add(stated, Candidate { rule, pattern });
            }
            for kind in &stated.objects {
                position_or_push(&mut dispatch.kinds, kind);
            }
        }
        dispatch
    }

    fn add(&mut self, pattern: &Pattern, candidate: Candidate) {
        // A trace must see the lines that a scope excludes, in order to say so.
        let scope = if whydown_sdk::tracing() {
            Scope::default()
        } else {
            pattern.scope.clone()
        };
        let fits = |search: &Search| {
            search.scope == scope && search.literals.is_empty() == pattern.literals.is_empty()
        };
        let at = self
            .searches
            .iter()
            .position(fits)
            .unwrap_or(self.searches.len());
        if at == self.searches.len() {
            self.searches.push(Search {
                scope,
                literals: Vec::new(),
                candidates: Vec::new(),
            });
        }
        let search = &mut self.searches[at];
        for literal in &pattern.literals {
            let at = position_or_push(&mut search.literals, literal);
            search
                .candidates
                .resize_with(search.literals.len(), Vec::new);
            search.candidates[at].push(candidate);
        }
        if pattern.literals.is_empty() {
            self.without_literal.push(candidate);
        }
    }

    pub(crate) fn subscriptions(&self) -> impl Iterator<Item = Subscription> {
        let logs = self.searches.iter().map(
            |Search {
                 scope, literals, ..
             }| {
                let logs = if literals.is_empty() {
                    Subscription::every_log()
                } else {
                    Subscription::logs(literals.clone())
                };
                let logs = logs
                    .programs(scope.programs.clone())
                    .paths(scope.paths.clone());
                scope
                    .level
                    .into_iter()
                    .fold(logs, Subscription::least_level)
            },
        );
        logs.chain((!self.kinds.is_empty()).then(|| Subscription::resources(self.kinds.clone())))
    }

    /// In the pack's order.
    pub(crate) fn candidates(&mut self, log: &Log<'_>) -> &[Candidate] {
        self.found.clone_from(&self.without_literal);
        for index in log.literal_indexes() {
            let of_literal = self
                .searches
                .iter()
                .flat_map(|search| &search.candidates)
                .nth(index);
            for candidate in of_literal.into_iter().flatten() {
                if let Err(at) = self.found.binary_search(candidate) {
                    self.found.insert(at, *candidate);
                }
            }
        }
        &self.found
    }
}

fn position_or_push(list: &mut Vec<&'static str>, item: &'static str) -> usize {
    list.iter()
        .position(|known| *known == item)
        .unwrap_or_else(|| {
            list.push(item);
            list.len() - 1
        })
}
