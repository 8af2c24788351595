//! Runs the binary on folders of labelled cases, lists those that it gets wrong, and sums up as docs/accuracy.md does.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use anyhow::{Context, Result, ensure};
use whydown_labels::{Judge, Labels, Quote, Report};

const LABELS: &str = "case.json";

/// How many cases passed, of those that a column is about.
#[derive(Default)]
struct Share {
    passed: usize,
    cases: usize,
}

impl Share {
    fn add(&mut self, has_passed: Option<bool>) {
        self.passed += usize::from(has_passed == Some(true));
        self.cases += usize::from(has_passed.is_some());
    }
}

#[derive(Default)]
struct Score {
    right: Share,
    line_shown: Share,
    not_green: Share,
    clear: Share,
}

pub(crate) fn run(folders: &[String]) -> Result<()> {
    let cases = cases_in(folders)?;
    let whydown = fs::canonicalize(crate::whydown()?)?;
    let mut score = Score::default();
    for case in &cases {
        let mistakes = score_case(&whydown, case, &mut score);
        let mistakes = mistakes.unwrap_or_else(|error| vec![format!("{error:#}")]);
        score.right.add(Some(mistakes.is_empty()));
        if !mistakes.is_empty() {
            println!("{}: {}", case.display(), mistakes.join("; "));
        }
    }
    for (column, share) in [
        ("Right", &score.right),
        ("Line shown", &score.line_shown),
        ("Not green, if broken", &score.not_green),
        ("Clear, if healthy", &score.clear),
    ] {
        println!("{column:<22}{:>4} of {}", share.passed, share.cases);
    }
    let wrong = score.right.cases - score.right.passed;
    ensure!(wrong == 0, "wrong on {wrong} of {} cases", cases.len());
    Ok(())
}

fn cases_in(folders: &[String]) -> Result<Vec<PathBuf>> {
    let mut cases = Vec::new();
    for folder in folders {
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let path = entry?.into_path();
            if path.join(LABELS).is_file() {
                cases.push(path);
            }
        }
    }
    ensure!(
        !cases.is_empty(),
        "name a folder that holds a {LABELS} beside an input folder"
    );
    Ok(cases)
}

/// Fills all columns but the first, and returns the report's mistakes.
fn score_case(whydown: &Path, case: &Path, score: &mut Score) -> Result<Vec<String>> {
    let labels = Labels::parse(&fs::read_to_string(case.join(LABELS))?).context(LABELS)?;
    // From inside, because the case's own name may give the answer away.
    let run = |arguments: &[&str]| -> Result<Output> {
        let mut command = crate::isolated(whydown);
        let output = command
            .args(arguments)
            .current_dir(case.join("input"))
            .output();
        output.context("cannot run whydown in its input folder")
    };
    let analysis = run(&["analyze", ".", "--format", "json"])?;
    // A crash is not green, and yet no answer.
    let is_flagged = matches!(analysis.status.code(), Some(1 | 3));
    score
        .not_green
        .add(labels.is_broken().then_some(is_flagged));
    score
        .clear
        .add(labels.is_healthy().then_some(analysis.status.success()));

    let complaint = || String::from_utf8_lossy(&analysis.stderr).trim().to_owned();
    let report = Report::parse(&String::from_utf8_lossy(&analysis.stdout))
        .inspect_err(|_| score.line_shown.add(labels.names_a_line().then_some(false)))
        .with_context(complaint)?;
    let cited_line = |quote: &Quote| {
        let place = format!("{}:{}", quote.source, quote.line);
        let shown = run(&["show", ".", &place, "-C", "0"]).map(|output| output.stdout);
        String::from_utf8_lossy(&shown.unwrap_or_default()).into_owned()
    };
    let judge = Judge {
        labels: &labels,
        report: &report,
        cited_line: &cited_line,
    };
    score.line_shown.add(judge.shows_the_decisive_line());
    Ok(judge.mistakes())
}
