//! The HTML report and the index: each one file, that needs no network and no script.

mod axis;
mod chart;
mod commands;
mod nodes;
mod quote;
mod templates;
mod timeline;
mod view;

use std::borrow::Cow;
use std::path::Path;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_128;

use super::{RenderOptions, strings, words};
use crate::mask::sanitize;
use crate::report::Report;

/// Small enough to mail, and to attach to any ticket.
const MOST_BYTES: usize = 2_000_000;
const LONGEST_STRING: usize = 2_000;
/// With one item in each list, no text of this length can make a page too large.
const LONGEST_STRING_AT_LAST: usize = 200;

/// How much of a report its page holds.
#[derive(Clone, Copy)]
struct Room {
    /// The length at which lists are cut.
    list: usize,
    /// How many of the first findings have their quotes' surrounding lines.
    surrounded: usize,
}

impl Room {
    const MOST: Self = Self {
        list: 256,
        surrounded: 256,
    };
    const LEAST: Self = Self {
        list: 1,
        surrounded: 0,
    };

    /// Surrounding lines go before any finding does, but the first finding's stay.
    fn less(self) -> Option<Self> {
        let Self { list, surrounded } = self;
        if surrounded > 1 {
            let surrounded = surrounded / 4;
            return Some(Self { list, surrounded });
        }
        (list > 1).then_some(Self {
            list: list / 2,
            surrounded,
        })
    }
}

/// What a page says of itself, beside what the report holds.
#[derive(Serialize)]
struct About {
    name: Option<String>,
    index: Option<String>,
    digest: String,
}

pub(super) fn render(report: &Report, options: &RenderOptions) -> String {
    let shown = |text: &str| bounded::<LONGEST_STRING>(&sanitize(text)).into_owned();
    let name = options.name.clone().or_else(|| name_of_input(report));
    let about = About {
        name: name.as_deref().map(shown),
        index: options.index.as_deref().map(shown),
        digest: digest(report, options),
    };
    let page = |report: &Report, room| {
        let view = view::Page::new(report, &about, options.verbose, room);
        templates::fill("report.html", view)
    };
    let mut report = strings::for_others(report);
    strings::rewrite(&mut report, bounded::<LONGEST_STRING>);
    let mut pages =
        std::iter::successors(Some(Room::MOST), |room| room.less()).map(|room| page(&report, room));
    pages
        .find(|page| page.len() < MOST_BYTES)
        .unwrap_or_else(|| {
            strings::rewrite(&mut report, bounded::<LONGEST_STRING_AT_LAST>);
            page(&report, Room::LEAST)
        })
}

pub(crate) fn index(queue: impl Serialize) -> String {
    templates::fill("index.html", queue)
}

/// Stands in a page's head, and tells whether that page is still the one of this report, name and index.
pub(crate) fn digest(report: &Report, options: &RenderOptions) -> String {
    let subject = serde_json::to_vec(&(report, &options.name, &options.index));
    format!("{:032x}", xxh3_128(&subject.unwrap_or_default()))
}

/// The inputs' own names, without the folders above them.
fn name_of_input(report: &Report) -> Option<String> {
    let mut paths = Vec::from_iter(report.inputs.iter().map(String::as_str));
    if paths.is_empty() {
        // A report of release 1.0 names no inputs, but may have read a single file or archive.
        paths.extend(
            report
                .sources
                .iter()
                .map(|file| crate::names::on_disk(&file.path)),
        );
        paths.dedup();
        if paths.len() > 1 {
            return None;
        }
    }
    let names = paths
        .into_iter()
        .filter_map(|path| Path::new(path).file_name()?.to_str());
    Some(words::first_of(names, 2)).filter(|names| !names.is_empty())
}

fn bounded<const BYTES: usize>(text: &str) -> Cow<'_, str> {
    crate::words::cut(text, BYTES)
}

/// The start of a list, and how many items follow it.
#[derive(Serialize)]
struct Capped<T> {
    shown: Vec<T>,
    more: usize,
}

impl<T> Capped<T> {
    fn new<Item>(
        items: impl IntoIterator<Item = Item>,
        limit: usize,
        view: impl FnMut(Item) -> T,
    ) -> Self {
        let mut items = items.into_iter();
        Self {
            shown: items.by_ref().take(limit).map(view).collect(),
            more: items.count(),
        }
    }
}
