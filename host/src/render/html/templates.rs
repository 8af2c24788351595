//! The templates, and the style and script that each page carries in itself.
//!
//! Templates escape everything but those two. A page's content security policy names them by hash and allows nothing
//! else, so pictures are placed by SVG attributes and never by `style`.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, Value, context};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::commands;
use crate::render::{prose, words};

const TEMPLATES: [(&str, &str); 10] = [
    ("page.html", include_str!("templates/page.html")),
    ("parts.html", include_str!("templates/parts.html")),
    ("report.html", include_str!("templates/report.html")),
    ("verdict.html", include_str!("templates/verdict.html")),
    ("timeline.html", include_str!("templates/timeline.html")),
    ("chart.html", include_str!("templates/chart.html")),
    ("finding.html", include_str!("templates/finding.html")),
    ("quote.html", include_str!("templates/quote.html")),
    ("coverage.html", include_str!("templates/coverage.html")),
    ("index.html", include_str!("templates/index.html")),
];

const BASE_STYLE: &str = include_str!("style/base.css");
const FILTERS_SCRIPT: &str = include_str!("script/filters.js");
/// Each is a global of the templates, made of these files in this order.
const BUNDLES: [(&str, &[&str]); 5] = [
    ("first_script", &[include_str!("script/first.js")]),
    (
        "report_style",
        &[
            BASE_STYLE,
            include_str!("style/verdict.css"),
            include_str!("style/pictures.css"),
            include_str!("style/findings.css"),
            include_str!("style/quotes.css"),
        ],
    ),
    (
        "report_script",
        &[
            FILTERS_SCRIPT,
            include_str!("script/findings.js"),
            include_str!("script/copy.js"),
            include_str!("script/charts.js"),
            include_str!("script/print.js"),
        ],
    ),
    (
        "index_style",
        &[BASE_STYLE, include_str!("style/queue.css")],
    ),
    (
        "index_script",
        &[FILTERS_SCRIPT, include_str!("script/queue.js")],
    ),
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
    for (name, files) in BUNDLES {
        environment.add_global(name, bundle(files));
    }
    environment.add_filter("spans", |text: &str| Value::from(Serde(prose::spans(text))));
    environment.add_filter("spans_with_commands", |text: &str| {
        Value::from(Serde(prose::spans_with_commands(text)))
    });
    environment.add_test("command", |code: &str| commands::is_command(code));
    environment.add_filter("counted", |number: u64, noun: &str| {
        words::count(number, noun)
    });
    environment.add_filter("thousands", words::thousands);
    environment
});

/// The files as one `source`, with its `hash`. In one module, scripts have no need to import each other.
fn bundle(files: &[&str]) -> Value {
    // A browser hashes the text after it has normalized line ends, which a checkout may have changed.
    let lines = files.iter().flat_map(|file| file.lines());
    let source = Vec::from_iter(lines.filter(|line| !line.starts_with("import "))).join("\n");
    let hash = Value::from_safe_string(STANDARD.encode(Sha256::digest(&source)));
    context! { hash, source => Value::from_safe_string(source) }
}

pub(super) fn fill(template: &str, view: impl Serialize) -> String {
    let page = ENVIRONMENT
        .get_template(template)
        .and_then(|template| template.render(Serde(view)));
    page.expect("the built-in templates render any report")
}
