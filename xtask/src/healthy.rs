//! Regenerates the list of errors that healthy clusters print, which the plugin `general` ranks lower or leaves out.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::root;

const LIST: &str = "plugins/general/src/healthy.txt";
const LASTING: char = 'L';

/// Each path is the evidence of one healthy cluster. Only digests are written, so nothing of it is disclosed.
pub(crate) fn run(paths: &[String]) -> Result<()> {
    ensure!(
        !paths.is_empty(),
        "name the evidence of at least one healthy cluster"
    );
    let whydown = crate::whydown()?;
    let mut habits = BTreeMap::new();
    for path in paths {
        for (digest, habit) in templates(&whydown, path)? {
            if habit == LASTING || !habits.contains_key(&digest) {
                habits.insert(digest, habit);
            }
        }
    }
    let lines = habits
        .iter()
        .map(|(digest, habit)| format!("{digest} {habit}\n"));
    fs::write(root().join(LIST), String::from_iter(lines))?;
    eprintln!(
        "{} templates; now run `cargo xtask plugins general`",
        habits.len()
    );
    Ok(())
}

/// The plugin traces each template as it concludes. Of several conclusions, the last counts.
fn templates(whydown: &Path, path: &str) -> Result<BTreeMap<String, char>> {
    let output = crate::isolated(whydown)
        .args(["analyze", path, "--only", "general", "--trace", "general"])
        .output()
        .with_context(|| format!("cannot run {}", whydown.display()))?;
    let trace = String::from_utf8_lossy(&output.stderr);
    ensure!(
        matches!(output.status.code(), Some(0 | 1 | 3)),
        "{path}: {}",
        trace.lines().last().unwrap_or_default()
    );
    let entry = |line: &str| {
        let (_, rest) = line.split_once("general: template ")?;
        let (digest, rest) = rest.split_once(' ')?;
        Some((digest.to_owned(), rest.chars().next()?))
    };
    Ok(trace.lines().filter_map(entry).collect())
}
