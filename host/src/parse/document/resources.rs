//! Reads a document of objects, item by item, and decides what becomes of one that is broken.

use std::ops::Range;

use super::kinds::{self, Implied};
use super::output::Output;
use super::tree::{Fault, MAX_DEPTH, Node, Outline, Value};
use super::{json, object, yaml};

/// The items in a list's first bytes are held back until all of them have parsed, so that a pasted list with an elision
/// can still be read as lines. Past this, memory matters more.
const HELD_BACK_BYTES: usize = 256 * 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    Yaml,
    Json,
}

pub(super) struct Reader<'a, 'o> {
    text: &'a str,
    range: Range<usize>,
    syntax: Syntax,
    alias_budget: usize,
    output: &'a mut Output<'o>,
}

impl<'a, 'o> Reader<'a, 'o> {
    pub(super) fn new(
        text: &'a str,
        range: Range<usize>,
        syntax: Syntax,
        output: &'a mut Output<'o>,
    ) -> Self {
        Self {
            text,
            range,
            syntax,
            alias_budget: output.request.max_alias_nodes,
            output,
        }
    }

    /// False, with nothing emitted, if the document does not hold objects.
    pub(super) fn read(mut self, outline: &Outline) -> Result<bool, String> {
        let (kind, api_version) = (outline.kind.as_deref(), outline.api_version.as_deref());
        let item_kind = kind
            .map(|kind| kind.strip_suffix("List").unwrap_or(kind))
            .filter(|kind| !kind.is_empty());
        if let Some(kind) = item_kind
            && self.output.request.whole_file
            && api_version.is_some()
            && !outline.cut_short
            && !kinds::is_log(kind, api_version)
            && !object::matters(
                kind,
                &self.text[self.range.clone()],
                self.output.request.wants_kind,
            )
        {
            return Ok(true);
        }
        match &outline.items {
            Some(items) if outline.cut_short || kind.is_none_or(|kind| kind.ends_with("List")) => {
                self.read_list(outline, items)
            }
            _ => self.read_whole(),
        }
    }

    fn parse_whole(&mut self) -> Result<Node<'a>, Fault> {
        match self.syntax {
            Syntax::Yaml => yaml::parse(self.text, self.range.clone(), &mut self.alias_budget),
            Syntax::Json => json::parse(self.text, self.range.start),
        }
    }

    /// What the items of a list of this kind are, or failing that, what the file's path implies.
    fn implied<'k>(
        &self,
        list_kind: Option<&'k str>,
        api_version: Option<&'k str>,
    ) -> Option<Implied<'k>> {
        let kind = list_kind
            .and_then(|kind| kind.strip_suffix("List"))
            .filter(|kind| !kind.is_empty());
        kind.map(|kind| Implied { kind, api_version })
            .or(self.output.request.implied)
    }

    /// Reads one object, or a list that could not be split by its outline.
    fn read_whole(&mut self) -> Result<bool, String> {
        let mut root = match self.parse_whole() {
            Ok(root) => root,
            Err(Fault::Syntax(_)) => return Ok(false),
            Err(limit) => return Err(self.explain(limit)),
        };
        let [kind, api_version] =
            ["kind", "apiVersion"].map(|key| root.text(&[key]).map(str::to_owned));
        let implied = self.implied(kind.as_deref(), api_version.as_deref());
        let is_list =
            root.get("items").is_some() && kind.as_ref().is_none_or(|kind| kind.ends_with("List"));
        let mut objects = match take_items(&mut root, is_list) {
            Some(items) if items.is_empty() => return Ok(kind.is_some() || implied.is_some()),
            Some(items) => items,
            None => vec![root],
        };
        if !objects
            .iter_mut()
            .all(|object| kinds::identify(object, implied))
        {
            return Ok(false);
        }
        self.emit(&mut objects).map(|()| true)
    }

    fn read_list(&mut self, outline: &Outline, mut items: &[Range<usize>]) -> Result<bool, String> {
        let request = self.output.request;
        let implied = self.implied(outline.kind.as_deref(), outline.api_version.as_deref());
        let is_cut_file = outline.cut_short && request.whole_file && request.is_data_file;
        let is_typed = outline.kind.is_some() || outline.api_version.is_some() || implied.is_some();
        let is_cut_list = is_cut_file && is_typed;
        match self.syntax {
            // Half an item parses, but what it lacks would mislead.
            Syntax::Yaml if is_cut_file && outline.kind.is_none() => {
                items = &items[..items.len().saturating_sub(1)]
            }
            Syntax::Json if outline.cut_short && !is_cut_file => return Ok(false),
            _ => {}
        }
        if items.is_empty() && !is_typed {
            return Ok(false);
        }
        let (mut held, mut emitted, mut first_fault) = (Vec::new(), false, None);
        for item in items {
            let parsed = match self.syntax {
                Syntax::Yaml => yaml::parse_item(self.text, item.clone(), &mut self.alias_budget),
                Syntax::Json => json::parse(self.text, item.start),
            };
            let identified = parsed.and_then(|mut object| {
                kinds::identify(&mut object, implied)
                    .then_some(object)
                    .ok_or(Fault::Syntax(item.start))
            });
            match identified {
                Ok(object) => held.push(object),
                // The item may name an anchor in another one.
                Err(Fault::Syntax(_))
                    if !emitted && self.text[item.clone()].contains(" *") && !is_cut_file =>
                {
                    self.alias_budget = request.max_alias_nodes;
                    return self.read_whole();
                }
                Err(Fault::Syntax(_)) if !emitted && !is_cut_list => return Ok(false),
                Err(fault) => first_fault = first_fault.or(Some(fault)),
            }
            if item.end - self.range.start > HELD_BACK_BYTES {
                emitted = true;
                self.emit(&mut held)?;
            }
        }
        self.emit(&mut held)?;
        match first_fault {
            None | Some(Fault::Syntax(_)) if is_cut_file => Err(format!(
                "the list is cut short at line {}; only the items before it were read",
                self.output.line_at(self.range.end.saturating_sub(1))
            )),
            Some(fault) => Err(self.explain(fault)),
            None => Ok(true),
        }
    }

    fn emit(&mut self, objects: &mut Vec<Node<'_>>) -> Result<(), String> {
        let outcome = objects
            .drain(..)
            .try_for_each(|one| object::emit(one, &mut self.alias_budget, self.output));
        outcome.map_err(|fault| self.explain(fault))
    }

    fn explain(&self, fault: Fault) -> String {
        let line = |offset| self.output.line_at(offset);
        match fault {
            Fault::Syntax(at) => format!(
                "an item of the list is broken at line {}; the others were read",
                line(at)
            ),
            Fault::TooDeep(at) => format!(
                "the document nests more than {MAX_DEPTH} levels deep at line {}",
                line(at)
            ),
            Fault::TooManyAliases(at) => format!(
                "YAML aliases expand to more than {} nodes at line {}; raise the limit with --max-yaml-aliases",
                self.output.request.max_alias_nodes,
                line(at)
            ),
        }
    }
}

/// The items of a list, or the elements of a bare sequence.
fn take_items<'a>(root: &mut Node<'a>, is_list: bool) -> Option<Vec<Node<'a>>> {
    let items = if is_list {
        root.get_mut("items")?
    } else {
        root
    };
    match &mut items.value {
        Value::Sequence(elements) => Some(std::mem::take(elements)),
        Value::Null if is_list => Some(Vec::new()),
        _ => None,
    }
}
