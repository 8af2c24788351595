//! The tools. Each is the type of its arguments, whose comments are what the model reads.

mod analyze;
mod error;
mod get;
mod logs;
mod rules;
mod show;

use rmcp::model::{JsonObject, ToolAnnotations};
use rmcp::schemars::JsonSchema;
use serde::de::DeserializeOwned;
use whydown::report::Problem;
use whydown::{Analysis, Analyzer, Builder, Cancel, Confinement, Error, Window};

pub(super) use self::error::ToolError;
use super::schema;

const NAMED_PROBLEMS: usize = 5;

/// The whole reply, before it is cut into pages.
pub(super) type Answer = Result<String, ToolError>;

/// What a tool works with.
#[derive(Clone)]
pub(super) struct Call {
    pub(super) root: Confinement,
    pub(super) builder: Builder,
    /// Without plugins, for questions about the evidence itself.
    pub(super) reader: Analyzer,
    pub(super) cancel: Cancel,
}

impl Call {
    /// Built for each call, so the user's plugins and config apply as they are now. That takes milliseconds.
    fn analyzer(&self) -> Result<Analyzer, Error> {
        self.builder.clone().build()
    }

    fn open(&self, path: &str, window: Window) -> Result<Analysis, Error> {
        let input = self.root.input(path)?;
        let analysis = self.reader.within(window)?.analysis([input]);
        Ok(analysis.cancel_with(&self.cancel))
    }
}

trait Tool: DeserializeOwned + JsonSchema {
    const NAME: &str;
    const TITLE: &str;
    const DESCRIPTION: &str;

    /// May block.
    fn answer(self, call: &Call) -> Answer;
}

/// A tool, as the server lists and calls it.
pub(super) struct Offer {
    pub(super) tool: rmcp::model::Tool,
    pub(super) answer: fn(JsonObject, &Call) -> Answer,
}

pub(super) fn all() -> Vec<Offer> {
    vec![
        offer::<analyze::Analyze>(),
        offer::<logs::Logs>(),
        offer::<show::Show>(),
        offer::<get::Get>(),
        offer::<rules::Explain>(),
        offer::<rules::Rules>(),
    ]
}

fn offer<T: Tool>() -> Offer {
    let annotations = ToolAnnotations::new()
        .read_only(true)
        .destructive(false)
        .idempotent(true)
        .open_world(false);
    Offer {
        tool: rmcp::model::Tool::new(T::NAME, T::DESCRIPTION, schema::of::<T>())
            .with_title(T::TITLE)
            .with_annotations(annotations),
        answer: |arguments, call| serde_json::from_value::<T>(arguments.into())?.answer(call),
    }
}

fn window(since: &Option<String>, until: &Option<String>, timezone: &Option<String>) -> Window {
    let mut window = since.iter().fold(Window::default(), Window::since);
    window = until.iter().fold(window, Window::until);
    timezone.iter().fold(window, Window::timezone)
}

/// What the command line says on standard error. It goes first, because later pages may never be read.
fn remarks(notes: &[String], problems: &[Problem]) -> String {
    let mut lines = notes.to_vec();
    for problem in problems.iter().take(NAMED_PROBLEMS) {
        lines.push(format!("Not read: {problem}"));
    }
    if let more @ 1.. = problems.len().saturating_sub(NAMED_PROBLEMS) {
        lines.push(format!("Not read: {more} more, which `analyze` lists."));
    }
    if lines.is_empty() {
        return String::new();
    }
    lines.join("\n") + "\n\n"
}
