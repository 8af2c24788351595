//! Patterns that are written once under `patterns`, and used by name.

use crate::expression::Expression;
use crate::fields::{self, Fields, Keys};
use crate::pattern::{self, Pattern};
use crate::yaml::{Node, Result, Value};

const USE: &str = "use";
pub(crate) const USE_KEYS: &[&str] = &[USE];

/// The named patterns that a rule may use: its pack's and its own.
#[derive(Clone)]
pub(crate) struct Named {
    /// Each is one pattern, or a list of them.
    patterns: Vec<(&'static str, Node)>,
    /// An earlier start has compiled every regex, so now each can wait until it is needed.
    is_checked: bool,
}

impl Named {
    pub(crate) fn new(is_checked: bool) -> Self {
        Self {
            patterns: Vec::new(),
            is_checked,
        }
    }

    /// These, and the `patterns` of a pack or a rule.
    pub(crate) fn and_those_of(&self, map: &Fields<'_>) -> Result<Self> {
        let mut all = self.clone();
        let Some(node) = map.get("patterns") else {
            return Ok(all);
        };
        let Value::Map(children) = &node.value else {
            return Err(node.error("expected patterns by name", "write `my-name: {text: ...}`"));
        };
        for entry in children.chunks_exact(2) {
            let name = fields::name(&entry[0])?;
            if all.get(name).is_some() {
                let wrong = format!("there is already a pattern named `{name}`");
                return Err(entry[0].error(&wrong, "rename one"));
            }
            // Among the earlier names only, so that none can stand inside itself.
            if !self.is_checked {
                all.check(&entry[1])?;
            }
            all.patterns.push((name, entry[1].clone()));
        }
        Ok(all)
    }

    /// Finds a fault even in a pattern that nothing uses yet.
    fn check(&self, definition: &Node) -> Result<()> {
        for item in definition.items() {
            let map = pattern::fields(item, pattern::KEYS)?;
            if let Some(node) = map.get(USE) {
                let wrong = "a named pattern cannot be made from another";
                return Err(node.error(wrong, "write its keys out"));
            }
            Pattern::parse(&map, &pattern::Scope::default(), self)?;
        }
        Ok(())
    }

    fn get(&self, name: &str) -> Option<&Node> {
        let found = self.patterns.iter().find(|(known, _)| *known == name);
        found.map(|(_, node)| node)
    }

    /// The patterns under `key`, with each `use` replaced by what it names.
    pub(crate) fn expand<'a>(
        &'a self,
        map: &Fields<'a>,
        key: &str,
        keys: Keys,
    ) -> Result<Vec<Fields<'a>>> {
        let mut expanded = Vec::new();
        for item in map.items(key) {
            let own = pattern::fields(item, keys)?;
            let Some(reference) = own.get(USE) else {
                expanded.push(own);
                continue;
            };
            for shared in self.definition(reference)?.items() {
                expanded.push(own.joined(&pattern::fields(shared, pattern::KEYS)?)?);
            }
        }
        Ok(expanded)
    }

    fn definition(&self, reference: &Node) -> Result<&Node> {
        let name = fields::text(reference)?;
        self.get(name).ok_or_else(|| {
            let known: Vec<&str> = self.patterns.iter().map(|(name, _)| *name).collect();
            let suggestion = if known.is_empty() {
                "define it under `patterns`".into()
            } else {
                fields::suggest(name, &known)
            };
            reference.error(&format!("no pattern above is named `{name}`"), &suggestion)
        })
    }

    /// A rule's `capture`: regexes, and the names of patterns that are only a `regex`.
    pub(crate) fn captures(&self, rule: &Fields<'_>) -> Result<Vec<Expression>> {
        let mut regexes = Vec::new();
        for item in rule.items("capture") {
            if !matches!(item.value, Value::Map(_)) {
                regexes.push(self.regex(item)?);
                continue;
            }
            let reference = Fields::of(item, "a capture", &[USE_KEYS])?.require(USE, "my-name")?;
            for shared in self.definition(reference)?.items() {
                let map = Fields::of(shared, "a pattern for `capture`", &[&["regex"]])?;
                regexes.push(self.regex(map.require("regex", "'...'")?)?);
            }
        }
        Ok(regexes)
    }

    pub(crate) fn regex(&self, node: &Node) -> Result<Expression> {
        if self.is_checked {
            fields::sought_text(node).map(Expression::unchecked)
        } else {
            Expression::checked(node)
        }
    }
}
