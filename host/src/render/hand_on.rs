//! Takes the user's own folders out of the formats that get handed on: their paths are relative to the input.

use std::collections::HashMap;

use crate::names::on_disk;
use crate::report::{Evidence, Finding, ProblemKind, Report};

/// The folders to leave out, each with its final slash, the longest first.
struct Folders(Vec<String>);

pub(crate) fn make_paths_relative(report: &mut Report) {
    let folders = Folders::of(report);
    for source in &mut report.sources {
        folders.strip(&mut source.path);
    }
    for file in &mut report.unread {
        folders.strip(&mut file.path);
        folders.strip_in_prose(&mut file.reason);
    }
    for assumption in &mut report.assumptions {
        folders.strip_in_prose(assumption);
    }
    for problem in &mut report.problems {
        folders.strip_in_prose(&mut problem.message);
        match &mut problem.source {
            // A plugin lies outside the input.
            Some(path) if problem.kind == ProblemKind::Plugin => {
                let name = path[folder_of(path).len()..].to_owned();
                problem.message = problem.message.replace(path.as_str(), &name);
                *path = name;
            }
            Some(path) => folders.strip(path),
            None => {}
        }
    }
    for finding in &mut report.findings {
        folders.strip_in_finding(finding);
    }
    report.inputs.clear();
}

/// `a/b/` of `a/b/c` and of `a/b/c.tar!/d/e`: the folder on the user's disk.
fn folder_of(path: &str) -> &str {
    &path[..on_disk(path)
        .rfind(['/', '\\'])
        .map_or(0, |slash| slash + 1)]
}

/// The deepest folder that holds all of `paths`.
fn shared_folder<'a>(paths: impl Iterator<Item = &'a str>) -> &'a str {
    let shared = paths.map(folder_of).reduce(|mut shared, other| {
        while !other.starts_with(shared) {
            shared = parent(shared);
        }
        shared
    });
    shared.unwrap_or_default()
}

fn parent(folder: &str) -> &str {
    folder_of(folder.strip_suffix(['/', '\\']).unwrap_or(folder))
}

impl Folders {
    fn of(report: &Report) -> Self {
        let mut folders = Self::above_inputs(&report.inputs);
        // An events file names the paths of an earlier run, and a report of release 1.0 names no inputs.
        let problems = report.problems.iter();
        let elsewhere = (report.sources.iter().map(|file| file.path.as_str()))
            .chain(report.unread.iter().map(|file| file.path.as_str()))
            .chain(
                problems
                    .filter(|problem| problem.kind != ProblemKind::Plugin)
                    .filter_map(|problem| problem.source.as_deref()),
            )
            .filter(|path| path.starts_with(['/', '~']) || path.starts_with("../"))
            .filter(|path| !report.inputs.iter().any(|input| path.starts_with(input)));
        let mut by_top = HashMap::<&str, Vec<&str>>::new();
        for path in elsewhere {
            let top = path.trim_start_matches('/').split('/').next();
            by_top.entry(top.unwrap_or(path)).or_default().push(path);
        }
        let shared = by_top.into_values().map(|it| shared_folder(it.into_iter()));
        folders.extend(shared.map(str::to_owned));
        folders.retain(|folder| !folder.is_empty());
        folders.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
        folders.dedup();
        Self(folders)
    }

    /// A single folder is left out whole. Of several inputs, each keeps as much as tells it from the others.
    fn above_inputs(inputs: &[String]) -> Vec<String> {
        let mut inputs: Vec<&str> = inputs.iter().map(|it| it.trim_end_matches('/')).collect();
        inputs.sort_unstable();
        inputs.dedup();
        if let [only] = inputs[..] {
            return vec![format!("{only}/"), folder_of(only).to_owned()];
        }
        let mut folders: Vec<&str> = inputs.iter().map(|input| folder_of(input)).collect();
        loop {
            let mut uses = HashMap::<&str, usize>::new();
            for (input, folder) in inputs.iter().zip(&folders) {
                *uses.entry(&input[folder.len()..]).or_default() += 1;
            }
            let mut is_settled = true;
            for (input, folder) in inputs.iter().zip(&mut folders) {
                if uses[&input[folder.len()..]] > 1 && !folder.is_empty() {
                    (*folder, is_settled) = (parent(folder), false);
                }
            }
            if is_settled {
                return folders.into_iter().map(str::to_owned).collect();
            }
        }
    }

    fn strip(&self, path: &mut String) {
        if let Some(folder) = self.0.iter().find(|folder| path.starts_with(*folder)) {
            path.drain(..folder.len());
        }
    }

    /// In whydown's own sentences, where a path begins a word.
    fn strip_in_prose(&self, prose: &mut String) {
        for folder in &self.0 {
            for before in [" ", "`", "(", "\""] {
                *prose = prose.replace(&format!("{before}{folder}"), before);
            }
        }
        self.strip(prose);
    }

    /// A plugin's words may name a file that it quotes. Any other path in them is the cluster's, and stays.
    fn strip_in_finding(&self, finding: &mut Finding) {
        let of_rivals = finding.rivals.iter_mut().flat_map(|it| &mut it.evidence);
        for Evidence { source, .. } in finding.evidence.iter_mut().chain(of_rivals) {
            let whole = source.clone();
            self.strip(source);
            let prose = [
                &mut finding.title,
                &mut finding.detail,
                &mut finding.unproven,
            ];
            let prose = prose.into_iter().chain(&mut finding.next_steps);
            for text in prose.chain(finding.subjects.values_mut()) {
                if text.contains(&whole) {
                    *text = text.replace(&whole, source);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Source;

    fn relative(inputs: &[&str], paths: &[&str]) -> Vec<String> {
        let source = |path: &&str| Source {
            path: (*path).into(),
            ..Source::default()
        };
        let mut report = Report {
            inputs: inputs.iter().map(|input| (*input).into()).collect(),
            sources: paths.iter().map(source).collect(),
            ..Report::default()
        };
        make_paths_relative(&mut report);
        report.sources.into_iter().map(|file| file.path).collect()
    }

    #[test]
    fn a_folder_is_left_out_and_an_archive_keeps_its_name() {
        assert_eq!(
            relative(&["/home/u/acme/"], &["/home/u/acme/logs/etcd.log"]),
            ["logs/etcd.log"]
        );
        assert_eq!(
            relative(&["../acme/mg.tar"], &["../acme/mg.tar!/a/etcd.log"]),
            ["mg.tar!/a/etcd.log"]
        );
    }

    #[test]
    fn several_inputs_keep_what_tells_them_apart() {
        let inputs = [
            "/home/u/n1/kubelet.log",
            "/home/u/n2/kubelet.log",
            "/tmp/x/t",
        ];
        assert_eq!(
            relative(&inputs, &inputs),
            ["n1/kubelet.log", "n2/kubelet.log", "t"]
        );
    }

    #[test]
    fn paths_under_no_input_lose_the_folder_that_they_share() {
        let paths = [
            "/home/u/case/a/1.log",
            "/home/u/case/b.tar!/2.log",
            "/tmp/3",
        ];
        assert_eq!(relative(&[], &paths), ["a/1.log", "b.tar!/2.log", "3"]);
    }
}
