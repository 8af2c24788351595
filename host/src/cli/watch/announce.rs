//! Tells of a finished entry: a line on standard output, and the user's own program.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use serde::Serialize;
use whydown::{Case, CaseStatus, sanitize};

use crate::args::LineFormat;
use crate::{Outcome, output};

/// A program that hangs must not stop the other entries.
const EXEC_TIME: Duration = Duration::from_secs(60);

pub(super) fn line(case: &Case, json_path: &Path, format: LineFormat) -> Outcome<String> {
    #[derive(Serialize)]
    struct Line<'a> {
        #[serde(flatten)]
        case: &'a Case,
        report: String,
    }
    Ok(match format {
        LineFormat::Text => match case.skipped {
            0 => format!("{}: {}", case.name, summary(case)),
            rules => format!("{}: {} (skipped rules: {rules})", case.name, summary(case)),
        },
        LineFormat::Json => serde_json::to_string(&Line {
            case,
            report: sanitize(&json_path.display().to_string()),
        })?,
    })
}

fn summary(case: &Case) -> String {
    let title = &case.title;
    let Some(rule) = &case.rule else {
        return match case.status {
            CaseStatus::Healthy => "no ongoing fault".into(),
            CaseStatus::Incomplete => format!("no alarm, but incomplete: {title}"),
            CaseStatus::Inconclusive => format!("inconclusive: {title}"),
            _ => title.clone(),
        };
    };
    let doubt = if case.status == CaseStatus::Undetermined {
        "cause not determined: "
    } else {
        ""
    };
    format!(
        "{doubt}{title} [{rule}]{}",
        if case.complete { "" } else { " (incomplete)" }
    )
}

/// Its failure is reported, and changes nothing else.
pub(super) async fn exec(program: &Path, json_path: &Path) {
    // Absolute, so that no entry's name can make it look like an option.
    let argument = std::path::absolute(json_path).unwrap_or_else(|_| json_path.into());
    let mut command = tokio::process::Command::new(program);
    command
        .arg(argument)
        .stdin(Stdio::null())
        .stdout(std::io::stderr())
        .kill_on_drop(true);
    let cause = match tokio::time::timeout(EXEC_TIME, command.status()).await {
        Ok(Ok(status)) if status.success() => return,
        Ok(Ok(status)) => status.to_string(),
        Ok(Err(error)) => error.to_string(),
        Err(_) => format!("stopped after {EXEC_TIME:?}"),
    };
    output::diagnostic(&format!(
        "warning: {} failed on {}: {cause}",
        program.display(),
        json_path.display()
    ));
}
