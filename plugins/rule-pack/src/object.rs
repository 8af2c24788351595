//! `objects` and `where`: what the fields of a Kubernetes object must be.

use whydown_sdk::{Json, Resource};
use whydown_text::Search;

use crate::condition::{Captures, Condition, Seen};
use crate::fields::{self, Fields};
use crate::ledger::MAX_HISTORIES;
use crate::named::Named;
use crate::yaml::{Location, Node, Result};

pub(crate) const KEYS: &[&str] = &["objects", "where"];
/// One more than a rule can follow, so that an object with more is reported as a problem.
const MAX_WAYS: usize = MAX_HISTORIES + 1;

/// One way in which an object matches: a choice of items for its `*` steps.
#[derive(Clone, Default)]
pub(crate) struct Way {
    /// The first field that a test found set, to quote.
    pub(crate) pointer: Option<String>,
    pub(crate) captures: Captures,
}

/// The pointer at which an object fails.
type Outcome = std::result::Result<Vec<Way>, String>;

enum Part {
    Field(Box<Condition>),
    /// Some item of the list or map passes all of these.
    AnyItem(Tests),
}

/// Each part with its pointer, which starts from the object or from an item.
#[derive(Default)]
struct Tests(Vec<(&'static str, Part)>);

/// The object or an item in it, and where that is.
struct Place<'a> {
    object: &'a Resource<'a>,
    item: Option<&'a Json>,
    pointer: &'a str,
    /// Only captures are wanted, so a failed test is passed over.
    is_lenient: bool,
}

impl<'a> Place<'a> {
    fn value(&self, pointer: &str) -> Option<&'a Json> {
        match self.item {
            Some(item) => item.pointer(pointer),
            None => self.object.value(pointer),
        }
    }

    /// `None` if the evidence does not tell: a table shows few fields, and a manifest has no status yet.
    fn seen(&self, pointer: &str) -> Option<Seen<'a>> {
        let is_status = self.item.is_none() && pointer.starts_with("/status");
        let is_unknown = self.object.is_partial() || self.object.is_manifest() && is_status;
        match self.value(pointer) {
            Some(value) => Some(Seen::of_json(value)),
            None => (!is_unknown).then_some(Seen::Unset),
        }
    }
}

/// Splits a pointer around its first `*` step.
fn around_any_item(pointer: &str) -> Option<(&str, &str)> {
    let mut steps = pointer
        .match_indices("/*")
        .map(|(at, step)| (&pointer[..at], &pointer[at + step.len()..]));
    steps.find(|(_, rest)| rest.is_empty() || rest.starts_with('/'))
}

impl Tests {
    /// Pointers that are the same up to a `*` test the same item.
    fn add(&mut self, pointer: &'static str, condition: Condition) {
        let Some((list, rest)) = around_any_item(pointer) else {
            return self.0.push((pointer, Part::Field(condition.into())));
        };
        for (known, part) in &mut self.0 {
            if let Part::AnyItem(tests) = part
                && *known == list
            {
                return tests.add(rest, condition);
            }
        }
        let mut tests = Self::default();
        tests.add(rest, condition);
        self.0.push((list, Part::AnyItem(tests)));
    }

    fn conditions(&self) -> Vec<&Condition> {
        let mut all = Vec::new();
        for (_, part) in &self.0 {
            match part {
                Part::Field(condition) => all.push(&**condition),
                Part::AnyItem(tests) => all.extend(tests.conditions()),
            }
        }
        all
    }

    fn check(&self, place: &Place<'_>) -> Outcome {
        let mut ways = vec![Way::default()];
        for (pointer, part) in &self.0 {
            let whole = [place.pointer, pointer].concat();
            let own = match part {
                Part::Field(condition) => check_field(condition, place.seen(pointer), whole),
                Part::AnyItem(tests) => tests.check_items(place, place.value(pointer), &whole),
            };
            let own = match own {
                Err(_) if place.is_lenient => continue,
                own => own?,
            };
            let joined = ways
                .iter()
                .flat_map(|way| own.iter().map(|more| way.and(more)));
            ways = joined.take(MAX_WAYS).collect();
        }
        Ok(ways)
    }

    fn check_items(&self, place: &Place<'_>, list: Option<&Json>, pointer: &str) -> Outcome {
        let items: Vec<(String, &Json)> = match list {
            Some(Json::Array(items)) => items
                .iter()
                .enumerate()
                .map(|(at, item)| (at.to_string(), item))
                .collect(),
            Some(Json::Object(members)) => members
                .iter()
                .map(|(key, item)| (escaped(key), item))
                .collect(),
            _ => Vec::new(),
        };
        let mut ways: Vec<Way> = Vec::new();
        for (step, item) in items {
            let (item, pointer) = (Some(item), &[pointer, "/", &step].concat());
            for way in self
                .check(&Place {
                    item,
                    pointer,
                    ..*place
                })
                .unwrap_or_default()
            {
                // Items that capture nothing, or the same, are one way.
                if ways.len() < MAX_WAYS
                    && ways.last().is_none_or(|last| last.captures != way.captures)
                {
                    ways.push(way);
                }
            }
        }
        match ways.is_empty() {
            false => Ok(ways),
            true if self.conditions().into_iter().any(Condition::is_test) => {
                Err([pointer, "/*"].concat())
            }
            true => Ok(vec![Way::default()]),
        }
    }
}

/// A key as a step of a JSON pointer.
pub(crate) fn escaped(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

fn check_field(condition: &Condition, seen: Option<Seen<'_>>, pointer: String) -> Outcome {
    let mut way = Way::default();
    match seen {
        Some(seen) if condition.holds(&seen) => {
            condition.capture(&seen, &mut way.captures);
            way.pointer = (condition.is_test() && !matches!(seen, Seen::Unset)).then_some(pointer);
        }
        None if !condition.is_test() => {}
        _ => return Err(pointer),
    }
    Ok(vec![way])
}

impl Way {
    fn and(&self, other: &Self) -> Self {
        Self {
            pointer: self.pointer.clone().or_else(|| other.pointer.clone()),
            captures: [&self.captures[..], &other.captures].concat(),
        }
    }

    pub(crate) fn quoted(&self) -> &str {
        self.pointer.as_deref().unwrap_or("/metadata/name")
    }
}

pub(crate) struct ObjectTest {
    pub(crate) at: Location,
    pub(crate) kinds: Vec<&'static str>,
    tests: Tests,
    /// An object whose text lacks one of these need not be parsed.
    words: Vec<&'static str>,
}

impl ObjectTest {
    /// `kinds` are the rule's, for a pattern that has no `objects` of its own.
    pub(crate) fn parse(map: &Fields<'_>, kinds: &[&'static str], named: &Named) -> Result<Self> {
        let stated = map.require("where", "{/status/phase: Pending}")?;
        let kinds = match map.get("objects") {
            Some(_) => map.list("objects", &fields::text)?,
            None => kinds.to_vec(),
        };
        if kinds.is_empty() {
            return Err(stated.error(
                "`where` needs the kinds that it tests",
                "add `objects: [Pod]`",
            ));
        }
        let mut all = Tests::default();
        // Each map of a list picks items of its own.
        for group in stated.items() {
            let mut tests = Tests::default();
            for (key, test) in fields::entries(group, "{/status/phase: Pending}")? {
                tests.add(pointer(key)?, Condition::parse(test, named)?);
            }
            all.0.extend(tests.0);
        }
        if all.0.is_empty() {
            return Err(stated.error(
                "`where` is empty",
                "write it like `{/status/phase: Pending}`",
            ));
        }
        Ok(Self {
            at: stated.at,
            kinds,
            words: all
                .conditions()
                .into_iter()
                .filter_map(Condition::required_word)
                .collect(),
            tests: all,
        })
    }

    pub(crate) fn names(&self) -> Vec<&'static str> {
        self.tests
            .conditions()
            .into_iter()
            .flat_map(Condition::names)
            .collect()
    }

    pub(crate) fn can_turn_down(&self) -> bool {
        self.tests.conditions().into_iter().any(Condition::is_test)
    }

    /// The ways in which it matches, or else the pointer at which it fails. Only a trace is told which.
    pub(crate) fn check(&self, object: &Resource<'_>) -> Outcome {
        if !whydown_sdk::tracing() && !self.words.iter().all(|word| object.json().has(word)) {
            return Err(String::new());
        }
        self.tests.check(&Place {
            object,
            item: None,
            pointer: "",
            is_lenient: false,
        })
    }

    /// What an object that fails the tests captures all the same.
    pub(crate) fn captures_of(&self, object: &Resource<'_>) -> Vec<Way> {
        if self.names().is_empty() {
            return vec![Way::default()];
        }
        let place = Place {
            object,
            item: None,
            pointer: "",
            is_lenient: true,
        };
        self.tests.check(&place).unwrap_or_default()
    }
}

fn pointer(key: &Node) -> Result<&'static str> {
    let pointer = fields::text(key)?;
    if pointer.starts_with('/') {
        return Ok(pointer);
    }
    let meant = pointer.trim_start_matches('.').replace('.', "/");
    Err(key.error(
        &format!("`{pointer}` is not a JSON pointer"),
        &format!("did you mean `/{meant}`?"),
    ))
}
