//! Picks the events that one plugin subscribed to.

use globset::{Glob, GlobBuilder, GlobSet};

use crate::order::{Resolved, Round, Source};
use crate::parse::Kind;
use crate::plugin::abi;
use crate::scan::SelectionBuilder;
use crate::spool::packed::{Part, Record};

const UNKNOWN_PROGRAM: &str = "unknown";
const MAX_LINES_BEFORE: usize = 100;

/// One subscription, less its patterns.
struct Scope {
    kind: Kind,
    takes_everything: bool,
    /// It asks for partial objects, and so not for whole ones.
    is_partial: bool,
    lines_before: Option<usize>,
    /// The kinds of resources that it does without, if it takes everything.
    except: Vec<String>,
    programs: Vec<String>,
    paths: Option<GlobSet>,
    least_level: u8,
}

/// A plugin's subscriptions, keyed by the selection's pattern numbers.
pub(crate) struct Routes {
    scopes: Vec<Scope>,
    /// For each pattern: the scopes that have it.
    by_pattern: Vec<Vec<Route>>,
    /// For each kind: whether a scope takes all its events.
    takes_everything: [bool; 3],
}

#[derive(Clone, Copy)]
struct Route {
    scope: usize,
    reason: Reason,
}

/// Why a plugin gets an event, from the weakest reason to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reason {
    Place,
    /// Its level, or a subscription to everything.
    Kind,
    /// With the pattern's number in the plugin's own count.
    Pattern(u32),
}

/// Why a plugin's subscriptions cannot be served.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadSubscription {
    #[error("it subscribes to events of kind {0}, which needs a newer whydown")]
    Kind(u8),
    #[error("it subscribes to the literal {0:?}; a literal is a part of one line")]
    Literal(String),
    #[error(
        "it subscribes to {0:?} lines before a hit; that takes a number up to {MAX_LINES_BEFORE}"
    )]
    LinesBefore(String),
    #[error("it subscribes to a bad path: {0}")]
    Path(#[from] globset::Error),
}

fn kind_of(subscription: &abi::Subscription) -> Result<Kind, BadSubscription> {
    [Kind::Log, Kind::Sample, Kind::Resource]
        .into_iter()
        .find(|kind| *kind as u8 == subscription.kind)
        .ok_or(BadSubscription::Kind(subscription.kind))
}

fn wants_errors(subscription: &abi::Subscription) -> bool {
    subscription.kind == Kind::Log as u8 && abi::is_set(&subscription.attributes, "errors")
}

pub(crate) fn takes_everything(subscription: &abi::Subscription) -> bool {
    subscription.patterns.is_empty() && !wants_errors(subscription)
}

fn lines_before(subscription: &abi::Subscription) -> Result<Option<usize>, BadSubscription> {
    let given = abi::values(&subscription.attributes, "lines-before").next();
    let number = |text: &str| {
        let lines = text.parse().ok().filter(|lines| *lines <= MAX_LINES_BEFORE);
        lines.ok_or_else(|| BadSubscription::LinesBefore(text.into()))
    };
    given.map(number).transpose()
}

/// In the ABI, `*` is the only wildcard.
fn stars_only(glob: &str) -> Result<Glob, globset::Error> {
    let mut escaped = glob
        .split('*')
        .map(globset::escape)
        .collect::<Vec<_>>()
        .join("*");
    while escaped.contains("**") {
        escaped = escaped.replace("**", "*");
    }
    GlobBuilder::new(&escaped).backslash_escape(false).build()
}

impl Routes {
    /// Checks the subscriptions, and only then adds their patterns to the selection.
    pub(crate) fn new(
        subscriptions: &[abi::Subscription],
        selection: &mut SelectionBuilder,
    ) -> Result<Self, BadSubscription> {
        let mut scopes = Vec::new();
        for subscription in subscriptions {
            let kind = kind_of(subscription)?;
            if let Some(bad) = subscription
                .patterns
                .iter()
                .find(|text| kind == Kind::Log && (text.is_empty() || text.contains('\n')))
            {
                return Err(BadSubscription::Literal(bad.clone()));
            }
            let globs = subscription
                .paths
                .iter()
                .map(|glob| stars_only(glob))
                .collect::<Result<Vec<_>, _>>();
            let paths = globs
                .and_then(|globs| (!globs.is_empty()).then(|| GlobSet::new(globs)).transpose());
            scopes.push(Scope {
                kind,
                takes_everything: takes_everything(subscription),
                is_partial: kind == Kind::Resource
                    && abi::is_set(&subscription.attributes, "partial"),
                lines_before: lines_before(subscription)?.filter(|_| kind == Kind::Log),
                except: abi::values(&subscription.attributes, "except")
                    .map(Into::into)
                    .collect(),
                programs: subscription.programs.clone(),
                paths: paths?,
                least_level: subscription.least_level,
            });
        }
        let mut by_pattern: Vec<Vec<_>> = Vec::new();
        let mut own_number = 0;
        for (index, (scope, subscription)) in scopes.iter().zip(subscriptions).enumerate() {
            if scope.takes_everything && scope.is_partial {
                selection.add_every_partial();
            } else if scope.takes_everything {
                selection.add_everything(scope.kind, &scope.except);
            }
            let mut add = |number: u32, reason| {
                by_pattern.resize(by_pattern.len().max(number as usize + 1), Vec::new());
                by_pattern[number as usize].push(Route {
                    scope: index,
                    reason,
                });
            };
            let mut numbers = Vec::new();
            for pattern in &subscription.patterns {
                let number = if scope.is_partial {
                    selection.add_partial(pattern)
                } else {
                    selection.add(scope.kind, pattern)
                };
                add(number, Reason::Pattern(own_number));
                numbers.push(number);
                own_number += 1;
            }
            if wants_errors(subscription) {
                add(selection.add_errors(), Reason::Kind);
            }
            if let Some(lines) = scope.lines_before {
                add(selection.add_surroundings(&numbers, lines), Reason::Place);
            }
        }
        let mut takes_everything = [false; 3];
        for scope in &scopes {
            takes_everything[scope.kind as usize] |= scope.takes_everything;
        }
        Ok(Self {
            takes_everything,
            scopes,
            by_pattern,
        })
    }

    /// Whether the plugin has this pattern.
    pub(crate) fn has(&self, pattern: u32) -> bool {
        self.by_pattern
            .get(pattern as usize)
            .is_some_and(|routes| !routes.is_empty())
    }

    /// The events of this round that the plugin could want. In a dense log most plugins want none.
    pub(super) fn candidates<'a>(&'a self, round: &'a Round) -> impl Iterator<Item = Resolved<'a>> {
        let may_want_any =
            self.takes_everything.contains(&true) || round.patterns().any(|it| self.has(it));
        let may_want = |kind: Kind, hits: &[u32]| {
            self.takes_everything[kind as usize] || hits.iter().any(|hit| self.has(*hit))
        };
        may_want_any
            .then(|| round.events_where(may_want))
            .into_iter()
            .flatten()
    }

    /// Why the plugin wants this record, if it does. Its numbers of the matched patterns are added to `hits`.
    pub(super) fn admit(
        &self,
        record: Record<'_>,
        source: &Source,
        hits: &mut Vec<u32>,
    ) -> Option<Reason> {
        let before = hits.len();
        let routes = record
            .hits()
            .filter_map(|it| self.by_pattern.get(it as usize));
        let mut strongest = None;
        for route in routes.flatten() {
            if self.scopes[route.scope].admits(record, source) {
                strongest = strongest.max(Some(route.reason));
                if let Reason::Pattern(own) = route.reason {
                    hits.push(own);
                }
            }
        }
        hits[before..].sort_unstable();
        let takes_it = |scope: &Scope| {
            let is_excepted = |kind: &String| record.field("kind") == Some(kind);
            scope.takes_everything
                && scope.kind == record.kind()
                && scope.admits(record, source)
                && !scope.except.iter().any(is_excepted)
        };
        let is_taken =
            self.takes_everything[record.kind() as usize] && self.scopes.iter().any(takes_it);
        strongest.max(is_taken.then_some(Reason::Kind))
    }
}

impl Scope {
    fn admits(&self, record: Record<'_>, source: &Source) -> bool {
        let in_paths = |paths: &GlobSet| {
            paths.is_match(&source.path) || paths.is_match(format!("/{}", source.path))
        };
        record.is_partial() == self.is_partial
            && (record.level() == 0 || record.level() >= self.least_level)
            && (self.programs.is_empty() || self.has_program(record, source))
            && self.paths.as_ref().is_none_or(in_paths)
    }

    fn has_program(&self, record: Record<'_>, source: &Source) -> bool {
        let unit = source.identity.unit.as_deref().unwrap_or_default();
        let container = source.identity.container.as_deref().unwrap_or_default();
        let names = [
            record.text(Part::Program),
            container,
            unit,
            unit.trim_end_matches(".service"),
        ];
        let is_unknown = names.iter().all(|name| name.is_empty());
        self.programs.iter().any(|program| {
            if is_unknown {
                program == UNKNOWN_PROGRAM
            } else {
                !program.is_empty() && names.contains(&program.as_str())
            }
        })
    }
}
