//! Writes a [`Report`] for people and for programs, and reads a saved one back.
//!
//! Invariants:
//! - Whatever a report holds stays text: no markup, link or terminal escape comes out of it.
//! - A report may have been edited, so ids may dangle and causes may form cycles. No alarm is lost to that.
//! - A format that leaves something out says so. JSON and JSON Lines leave nothing out.

mod brief;
mod hand_on;
mod html;
mod json;
mod junit;
mod markdown;
mod outline;
mod paths;
mod prose;
mod strings;
#[cfg(test)]
mod tests;
mod text;
mod words;

use std::fmt;
use std::path::Path;
use std::str::FromStr;

pub(crate) use hand_on::make_paths_relative;
pub(crate) use html::{digest as page_digest, index as index_page};
pub(crate) use json::document as json_document;
pub(crate) use strings::{Role, visit as visit_strings};

use crate::Error;
use crate::mask::{self, sanitize};
use crate::report::Report;

/// A way to write a [`Report`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// For a terminal, root cause first.
    Text,
    /// The whole report as one JSON document, which [`Report::from_json`] reads back.
    Json,
    /// The whole report as JSON Lines, each record with a `type`.
    Jsonl,
    /// To paste into a ticket.
    Markdown,
    /// One self-contained page with a timeline and charts.
    Html,
    /// JUnit XML for CI systems: alarms fail, and problems are errors.
    Junit,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 6] = [
        Self::Text,
        Self::Json,
        Self::Jsonl,
        Self::Markdown,
        Self::Html,
        Self::Junit,
    ];

    /// The format that a file name's extension stands for, in any letter case.
    ///
    /// ```
    /// use whydown::Format;
    ///
    /// assert_eq!(Format::from_path("out/junit_whydown.xml".as_ref()), Some(Format::Junit));
    /// assert_eq!(Format::from_path("report.pdf".as_ref()), None);
    /// ```
    #[must_use]
    pub fn from_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "txt" | "text" => Some(Self::Text),
            "json" => Some(Self::Json),
            "jsonl" | "ndjson" => Some(Self::Jsonl),
            "md" | "markdown" => Some(Self::Markdown),
            "html" | "htm" => Some(Self::Html),
            "xml" => Some(Self::Junit),
            _ => None,
        }
    }

    /// What [`FromStr`] reads and [`Display`](fmt::Display) writes.
    #[must_use]
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Json => "json",
            Self::Jsonl => "jsonl",
            Self::Markdown => "markdown",
            Self::Html => "html",
            Self::Junit => "junit",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL
            .into_iter()
            .find(|format| format.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                let known = Self::ALL.map(Self::name).join(", ");
                Error::Configuration(format!(
                    "unknown format `{}`: use one of {known}",
                    sanitize(name)
                ))
            })
    }
}

/// How [`Report::render`] writes. Start from the default and set what you need.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RenderOptions {
    /// Colour [`Format::Text`] with ANSI escapes.
    pub color: bool,
    /// The columns that [`Format::Text`] is wrapped to: 80 if `None`, and never under 40.
    pub width: Option<usize>,
    /// Abridge nothing in text and Markdown, and show `info` findings in every format.
    pub verbose: bool,
    /// Write text and Markdown as a reply to a customer, in at most 20 lines. The other options then do not apply to them.
    pub brief: bool,
    /// What [`Format::Html`] calls the case. By default that is the name of the input.
    pub name: Option<String>,
    /// The link from [`Format::Html`] back to the index that lists the case.
    pub index: Option<String>,
}

impl Report {
    /// The report in that format, ending in a newline.
    ///
    /// ```
    /// use whydown::report::Report;
    /// use whydown::{Format, RenderOptions};
    ///
    /// let saved = r#"{"schema": 1, "complete": true, "root_causes": [], "findings": [],
    ///                 "sources": [{"path": "etcd.log", "format": "zap", "lines": 9}],
    ///                 "plugins": [], "problems": []}"#;
    /// let text = Report::from_json(saved)?.render(Format::Text, &RenderOptions::default());
    /// assert!(text.starts_with("No ongoing fault found"));
    /// # Ok::<(), whydown::Error>(())
    /// ```
    #[must_use]
    pub fn render(&self, format: Format, options: &RenderOptions) -> String {
        match format {
            Format::Json => json::document(self),
            Format::Jsonl => json::lines(self),
            Format::Text if options.brief => brief::text(&strings::for_others(self)),
            Format::Markdown if options.brief => brief::markdown(&strings::for_others(self)),
            Format::Text => text::render(&strings::for_people(self), options),
            Format::Markdown => markdown::render(&strings::for_others(self), options),
            Format::Html => html::render(self, options),
            Format::Junit => junit::render(&strings::for_people(self), options),
        }
    }

    /// Reads a report that was saved as [`Format::Json`]. Unknown keys are ignored. The file may have been edited, so
    /// its secrets are masked again.
    ///
    /// # Errors
    ///
    /// [`Error::Report`] if the text is not such a report, or has a newer [`schema`](Self::schema) than this release.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let mut report = json::parse(text).map_err(|message| Error::Report(sanitize(&message)))?;
        strings::rewrite(&mut report, mask::text);
        Ok(report)
    }
}
