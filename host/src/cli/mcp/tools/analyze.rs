//! The tool `analyze`.

use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;
use whydown::report::{Report, State};
use whydown::{Format, RenderOptions};

use super::{Answer, Call, Tool, window};

/// Wide enough that most citations keep their whole path.
const WIDTH: usize = 200;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Analyze {
    /// One case: a file, an archive or a folder, relative to the root. "." is the root itself
    path: String,
    /// Further evidence of the same cluster, to analyze together with `path`
    #[serde(default)]
    more_paths: Vec<String>,
    /// Leave out events before this time: RFC 3339, "2024-03-08 14:10" or "2024-03-08"
    since: Option<String>,
    /// Leave out events after this time, which becomes the end of the evidence
    until: Option<String>,
    /// The zone of times that have none: "UTC", "+02:00" or "Europe/Berlin"
    timezone: Option<String>,
    /// Abridge nothing: all evidence, every recovered fault, and how to collect what was not checked
    #[serde(default)]
    verbose: bool,
}

impl Tool for Analyze {
    const NAME: &str = "analyze";
    const TITLE: &str = "Find the root cause";
    const DESCRIPTION: &str = "Diagnoses one cluster from its evidence. Start here. Gives the verdict (fault, \
        inconclusive or clear), the root cause with its confidence, the proof quoted by FILE:LINE, the effects, what \
        is unproven, and the next steps. Archives need no unpacking. Pass a citation to `show` to read around it, \
        and a rule's id to `explain`. If you do not know the path, call `show` with no arguments.";

    fn answer(self, call: &Call) -> Answer {
        let paths = std::iter::once(&self.path).chain(&self.more_paths);
        let inputs: Result<Vec<_>, _> = paths.map(|path| call.root.input(path)).collect();
        let window = window(&self.since, &self.until, &self.timezone);
        let analysis = call.analyzer()?.within(window)?.analysis(inputs?);
        let report = analysis.cancel_with(&call.cancel).run()?;

        let mut options = RenderOptions::default();
        options.width = Some(WIDTH);
        options.verbose = self.verbose;
        Ok(opening(&report) + &report.render(Format::Text, &options))
    }
}

fn opening(report: &Report) -> String {
    let cause = match report.roots().find(|root| root.state == State::Ongoing) {
        Some(root) if root.symptom_only => {
            format!(
                "The cause is not determined. First symptom: {} [{}]\n",
                root.title, root.rule
            )
        }
        Some(root) => format!(
            "First root cause ({}): {} [{}]\n",
            root.confidence, root.title, root.rule
        ),
        None => String::new(),
    };
    format!("Verdict: {}\n{cause}\n", report.verdict())
}
