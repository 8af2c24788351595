//! The evidence's objects, as `kubectl get` would print them.
//!
//! | Module | Job |
//! |---|---|
//! | `kinds`, `sieve` | which kinds and names are asked for, and which there are |
//! | `collect`, `candidate` | the best form of each object that is asked for |
//! | `view`, `columns` | an object's cells |
//! | `table`, `documents`, `yaml` | the formats |
//! | `hints` | what there is, when nothing is found |

mod candidate;
mod collect;
mod columns;
mod documents;
mod hints;
mod kinds;
mod sieve;
mod table;
mod view;
mod yaml;

use std::fmt;
use std::sync::Arc;

use self::collect::Collector;
use self::kinds::Request;
use self::sieve::ObjectSieve;
use super::Select;
use super::selector::Selector;
use crate::Error;
use crate::report::{Problem, Time};
use crate::scan::Selection;
use crate::words::count;

/// Which objects are wanted, and how they are to be printed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GetQuery {
    /// As `kubectl get` takes it: `pods`, `deploy,svc`, `all`, `Kind.group` or `kind/name`. If it is empty, the kinds
    /// are listed.
    pub kind: String,
    /// Names, or further `kind/name`. With none, every object of the kind.
    pub names: Vec<String>,
    /// `None` is `default`.
    pub namespace: Option<String>,
    /// Every namespace, instead of one.
    pub all_namespaces: bool,
    /// A label selector.
    pub selector: Option<String>,
    /// A selector on any fields, such as `status.phase!=Running`.
    pub field_selector: Option<String>,
    /// The path of the field to sort by, such as `.metadata.creationTimestamp`.
    pub sort_by: Option<String>,
    /// How the answer is displayed.
    pub format: ObjectFormat,
    /// Adds the column LABELS.
    pub show_labels: bool,
    /// Adds the column `SOURCE:LINE`, which says where each object stands.
    pub show_source: bool,
    /// Leaves out the headings.
    pub no_headers: bool,
    /// Leaves out the first so many, to get a later page.
    pub skip: usize,
    /// At most so many.
    pub limit: Option<usize>,
}

/// The formats of `kubectl get -o`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ObjectFormat {
    #[default]
    Table,
    Wide,
    Yaml,
    Json,
    Name,
}

/// How much of an object the evidence shows, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ObjectForm {
    /// It was written to be applied, and may never have been.
    Manifest,
    /// A row of a table. What that does not show is unknown.
    Row,
    /// The text of `describe`, likewise.
    Description,
    /// All of it.
    Whole,
}

impl fmt::Display for ObjectForm {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Manifest => "manifest",
            Self::Row => "table",
            Self::Description => "describe",
            Self::Whole => "object",
        })
    }
}

/// One object, in the best form that the evidence has of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Object {
    /// Its kind.
    pub kind: String,
    /// The kind's API group, which is empty for the core group.
    pub group: String,
    /// `None` if it has none, or that is not known.
    pub namespace: Option<String>,
    /// Empty if it is not known.
    pub name: String,
    /// What it was read from.
    pub form: ObjectForm,
    /// Its file, as [`ShowQuery`](crate::browse::ShowQuery) takes it.
    pub source: String,
    /// The line at which it begins, from 1.
    pub line: u64,
    /// The heading and the text of each column, if the format is a table.
    pub cells: Vec<(String, String)>,
    /// The object as JSON, if the format is JSON or YAML.
    pub json: Option<String>,
}

/// The answer to a [`GetQuery`]. It is displayed in the query's format.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Objects {
    /// In the order of their kinds, and then by namespace and name. Events are in the order of time.
    pub items: Vec<Object>,
    /// How many there are without `skip` and `limit`.
    pub total: usize,
    /// Every kind that the evidence holds.
    pub kinds: Vec<String>,
    /// Whether an object or a kind that was named is not there. A kind that Kubernetes has always is.
    pub is_any_missing: bool,
    /// Sentences for the user: what ages count from, and what there is if nothing was found.
    pub notes: Vec<String>,
    /// What kept parts of the input from being read.
    pub problems: Vec<Problem>,
    query: GetQuery,
    /// One object was asked for by name, so it is not put in a list.
    is_single: bool,
    has_several_kinds: bool,
}

impl fmt::Display for Objects {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.query.kind.is_empty() {
            return self.kinds.iter().try_for_each(|it| writeln!(out, "{it}"));
        }
        match self.query.format {
            ObjectFormat::Table | ObjectFormat::Wide => table::write(self, out),
            ObjectFormat::Yaml => documents::write_yaml(self, out),
            ObjectFormat::Json => documents::write_json(self, out),
            ObjectFormat::Name => (self.items.iter())
                .try_for_each(|it| writeln!(out, "{}", table::qualified_name(it))),
        }
    }
}

pub(crate) fn get(query: &GetQuery, select: Select<'_>) -> Result<Objects, Error> {
    let request = Request::parse(&query.kind, &query.names)?;
    let labels = Selector::parse(query.selector.as_deref())?;
    let fields = Selector::parse(query.field_selector.as_deref())?;
    let sieve = Arc::new(ObjectSieve::new(request.clone()));
    let mut selected = select(&Selection::of_objects(sieve.clone())?)?;
    let census = sieve.take_census();

    let blocks = std::mem::take(&mut selected.blocks);
    let collector = Collector {
        query,
        request: &request,
        labels,
        fields,
        census: &census,
        window: selected.time.window(),
        sources: &selected.sources,
        end: selected
            .sources
            .span()
            .map(|(_, end)| end)
            .max(census.newest),
    };
    let found = collector.collect(blocks, &selected)?;

    let mut notes = Vec::new();
    let is_any_missing = hints::not_found(&collector, &found, &mut notes);
    if let Some(end) = collector.end.and_then(Time::from_micros)
        && found.has_guessed_ages
    {
        notes.push(format!(
            "Ages count up to {end}, the latest time in the evidence, which does not say when it was collected."
        ));
    }
    if found.outdated > 0 {
        notes.push(format!(
            "The evidence has a later printout of {}; leave out -o to see that.",
            count(found.outdated, "object")
        ));
    }
    let total = found.objects.len();
    let page = found.objects.into_iter().skip(query.skip);
    Ok(Objects {
        items: page.take(query.limit.unwrap_or(total)).collect(),
        total,
        kinds: census.kind_names(),
        is_any_missing,
        notes,
        problems: selected.problems.clone(),
        query: query.clone(),
        is_single: matches!(&request.0[..], [only] if only.name.is_some()) && total <= 1,
        has_several_kinds: request.has_several_kinds(),
    })
}
