//! The HTML report: one file that needs no network and no script.
//!
//! Templates escape everything but the page's own style and script. Its content security policy names those two by
//! hash and allows nothing else, so pictures are placed by SVG attributes and never by `style`.

mod axis;
mod chart;
mod timeline;
mod view;

use std::borrow::Cow;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, Value, context};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::{RenderOptions, prose, strings, words};
use crate::report::Report;

/// Small enough to mail, and to attach to any ticket.
const MOST_BYTES: usize = 2_000_000;
/// The length at which lists are cut, unless the page would still be too large.
const LONGEST_LIST: usize = 256;
const LONGEST_STRING: usize = 2_000;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
const TEMPLATES: [(&str, &str); 6] = [
    ("page.html", include_str!("page.html")),
    ("parts.html", include_str!("parts.html")),
    ("finding.html", include_str!("finding.html")),
    ("coverage.html", include_str!("coverage.html")),
    ("report.html", include_str!("report.html")),
    ("index.html", include_str!("index.html")),
];

static ENVIRONMENT: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    let syntax = SyntaxConfig::builder()
        .trim_blocks(true)
        .lstrip_blocks(true)
        .keep_trailing_newline(true)
        .build();
    environment.set_syntax(syntax.expect("the delimiters are the default ones"));
    for (name, source) in TEMPLATES {
        environment
            .add_template(name, source)
            .expect("the built-in templates parse");
    }
    for (name, source) in [("style", STYLE), ("script", SCRIPT)] {
        // A browser hashes the text after it has normalized line ends, which a checkout may have changed.
        let source = source.replace("\r\n", "\n");
        let hash = Value::from_safe_string(STANDARD.encode(Sha256::digest(&source)));
        environment.add_global(
            name,
            context! { hash, source => Value::from_safe_string(source) },
        );
    }
    environment.add_filter("spans", |text: &str| Value::from(Serde(prose::spans(text))));
    environment.add_filter("spans_with_commands", |text: &str| {
        Value::from(Serde(prose::spans_with_commands(text)))
    });
    environment.add_filter("counted", |number: u64, noun: &str| {
        words::count(number, noun)
    });
    environment.add_filter("thousands", words::thousands);
    environment
});

pub(super) fn render(mut report: Report, options: &RenderOptions) -> String {
    strings::rewrite(&mut report, bounded);
    let mut limit = LONGEST_LIST;
    loop {
        let page = fill(
            "report.html",
            Serde(view::Page::new(&report, options.verbose, limit)),
        );
        if page.len() < MOST_BYTES || limit == 1 {
            return page;
        }
        limit /= 2;
    }
}

pub(crate) fn index(groups: impl Serialize, total: usize) -> String {
    fill("index.html", context! { groups => Serde(groups), total })
}

fn bounded(text: &str) -> Cow<'_, str> {
    if text.len() <= LONGEST_STRING {
        return text.into();
    }
    format!("{}…", &text[..text.floor_char_boundary(LONGEST_STRING)]).into()
}

fn fill(template: &str, context: impl Into<Value>) -> String {
    let page = ENVIRONMENT
        .get_template(template)
        .and_then(|template| template.render(context));
    page.expect("the built-in templates render any report")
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
