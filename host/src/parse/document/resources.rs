//! Reads a document of objects, item by item, and decides what becomes of one that is broken.

use std::ops::Range;

use super::kinds::{self, Implied};
use super::object::{self, Object};
use super::output::Output;
use super::tree::{Fault, Node, Outline, Value};
use super::{Page, Refusal, Remark, json, yaml};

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
            output,
        }
    }

    /// False, with nothing emitted, if the document does not hold objects.
    pub(super) fn read(mut self, outline: &Outline) -> Result<bool, Refusal> {
        let (kind, api_version) = (outline.kind.as_deref(), outline.api_version.as_deref());
        let item_kind = kind
            .map(|kind| kind.strip_suffix("List").unwrap_or(kind))
            .filter(|kind| !kind.is_empty());
        let (text, wants) = (
            &self.text[self.range.clone()],
            self.output.request.wants_kind,
        );
        let is_unwanted = item_kind.is_some_and(|kind| {
            !kinds::is_log(kind, api_version) && !object::matters(kind, text, wants)
        });
        let is_sound = api_version.is_some() && !outline.cut_short;
        if is_unwanted && is_sound && self.output.request.whole_file {
            return Ok(true);
        }
        if !is_unwanted {
            self.note_page(outline);
        }
        match &outline.items {
            Some(items) if outline.cut_short || kind.is_none_or(|kind| kind.ends_with("List")) => {
                self.read_list(outline, items)
            }
            _ => self.read_whole(),
        }
    }

    fn note_page(&mut self, outline: &Outline) -> Option<()> {
        let kind = outline.kind.as_deref().unwrap_or("List");
        let is_list = kind.ends_with("List") && (outline.kind.is_some() || outline.items.is_some());
        let range = outline.metadata.clone().filter(|_| is_list)?;
        let metadata = match self.syntax {
            Syntax::Yaml => yaml::parse(self.text, range, &mut 0)
                .ok()?
                .remove("metadata")?,
            Syntax::Json => json::parse(self.text, range.start).ok()?,
        };
        let items = outline.items.as_ref().map_or(0, Vec::len);
        let (path, line) = (
            self.output.request.path,
            self.output.line_at(self.range.start),
        );
        let page = Page::of(&metadata, kind, items, path, line)?;
        self.output.remarks.push(Remark::Page(page));
        Some(())
    }

    fn parse_whole(&mut self) -> Result<Node<'a>, Fault> {
        match self.syntax {
            Syntax::Yaml => {
                yaml::parse(self.text, self.range.clone(), &mut self.output.alias_budget)
            }
            Syntax::Json => json::parse(self.text, self.range.start),
        }
    }

    /// What the items of a list of this kind are, or failing that, what the file's path implies.
    fn implied<'k>(
        &self,
        list_kind: Option<&'k str>,
        api_version: Option<&'k str>,
    ) -> Option<Implied<'k>> {
        implied_by_list(list_kind, api_version).or(self.output.request.implied)
    }

    /// Reads one object, or a list that could not be split by its outline.
    fn read_whole(&mut self) -> Result<bool, Refusal> {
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
        let nodes = match take_items(&mut root, is_list) {
            Some(items) if items.is_empty() => return Ok(kind.is_some() || implied.is_some()),
            Some(items) => items,
            None => vec![root],
        };
        let mut objects = Vec::new();
        for node in nodes {
            match identify_all(node, implied) {
                Some(found) => objects.extend(found),
                None => return Ok(false),
            }
        }
        self.emit(&mut objects).map(|()| true)
    }

    fn read_list(
        &mut self,
        outline: &Outline,
        mut items: &[Range<usize>],
    ) -> Result<bool, Refusal> {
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
                Syntax::Yaml => {
                    yaml::parse_item(self.text, item.clone(), &mut self.output.alias_budget)
                }
                Syntax::Json => json::parse(self.text, item.start),
            };
            let identified = parsed
                .and_then(|node| identify_all(node, implied).ok_or(Fault::Syntax(item.start)));
            match identified {
                Ok(objects) => held.extend(objects),
                // The item may name an anchor in another one.
                Err(Fault::Syntax(_))
                    if !emitted && self.text[item.clone()].contains(" *") && !is_cut_file =>
                {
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
            None | Some(Fault::Syntax(_)) if is_cut_file => Err(Refusal::CutList(
                self.output.line_at(self.range.end.saturating_sub(1)),
            )),
            Some(fault) => Err(self.explain(fault)),
            None => Ok(true),
        }
    }

    fn emit(&mut self, objects: &mut Vec<Object<'_>>) -> Result<(), Refusal> {
        let outcome = objects
            .drain(..)
            .try_for_each(|one| object::emit(one, self.output));
        outcome.map_err(|fault| self.explain(fault))
    }

    fn explain(&self, fault: Fault) -> Refusal {
        match fault {
            Fault::Syntax(at) => Refusal::BrokenItem(self.output.line_at(at)),
            Fault::TooDeep(at) => Refusal::TooDeep(self.output.line_at(at)),
            Fault::TooManyAliases(at) => Refusal::TooManyAliases {
                line: self.output.line_at(at),
                limit: self.output.request.max_alias_nodes,
            },
        }
    }
}

/// What the items of a list of this kind are.
fn implied_by_list<'k>(kind: Option<&'k str>, api_version: Option<&'k str>) -> Option<Implied<'k>> {
    let kind = kind?.strip_suffix("List").filter(|kind| !kind.is_empty())?;
    Some(Implied { kind, api_version })
}

/// The object that an item is, or those that it holds if it is a list itself. `None` if any is no object.
fn identify_all<'a>(mut item: Node<'a>, implied: Option<Implied<'_>>) -> Option<Vec<Object<'a>>> {
    let is_list = item
        .text(&["kind"])
        .is_some_and(|kind| kind.ends_with("List"));
    let Some(items) = is_list.then(|| take_items(&mut item, true)).flatten() else {
        return Object::identify(item, implied).map(|object| vec![object]);
    };
    let implied = implied_by_list(item.text(&["kind"]), item.text(&["apiVersion"])).or(implied);
    let objects = items
        .into_iter()
        .map(|item| Object::identify(item, implied));
    objects.collect()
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
