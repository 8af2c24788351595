//! Replaces the names of hosts, domains, users and clusters, and all addresses, so that a report can be made public.
//!
//! It works on the report alone, so a saved one can be anonymized later. All names are learned first, from every
//! string, and then replaced in one pass: a name that only one line gives away goes from all of them, and no pseudonym
//! is replaced again.
//!
//! | Modules | Job |
//! |---|---|
//! | `clues`, `domains` | find names by the words around them, and by their shape |
//! | `names`, `vocabulary` | decide which get a pseudonym |
//! | `dictionary` | makes the pseudonyms, and finds the known names in a text |
//! | `addresses`, `networks` | do all that for addresses |
//! | `escapes`, `cuts` | deal with text that was quoted or cut short |

mod addresses;
mod clues;
mod cuts;
mod dictionary;
mod domains;
mod escapes;
mod names;
mod networks;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use regex::Regex;
use sha2::{Digest, Sha256};

use self::addresses::Addresses;
use self::dictionary::{Dictionary, Kind, fold};
use self::names::Learner;
use crate::analyzer::Update;
use crate::names::short_host;
use crate::render::{Role, make_paths_relative, visit_strings};
use crate::report::{Finding, Report};

/// The subjects that name something in the cluster, which stays.
const OBJECTS: [&str; 4] = ["namespace", "workload", "service", "dependency"];

fn pattern(regex: &str) -> Regex {
    Regex::new(regex).expect("the patterns are constant, and tested")
}

struct Replacement {
    span: Range<usize>,
    text: String,
}

/// A quote's decisive words may hold a name that only the rest of their line shows to be one.
fn drop_stray_focus(finding: &mut Finding) {
    let of_rivals = finding.rivals.iter_mut().flat_map(|it| &mut it.evidence);
    for quote in finding.evidence.iter_mut().chain(of_rivals) {
        if !quote.text.contains(&quote.focus) {
            quote.focus.clear();
        }
    }
}

impl Report {
    /// A copy with pseudonyms for hosts, domains, addresses, users and the cluster. For several reports that have to
    /// agree, use one [`Anonymizer`].
    #[must_use]
    pub fn anonymized(&self) -> Self {
        Anonymizer::default().report(self)
    }
}

/// Gives each name the same pseudonym in all that it is shown. Pseudonyms are counted, not computed from the names,
/// so they cannot be reversed, and those of another anonymizer mean something else.
#[derive(Default)]
pub struct Anonymizer {
    dictionary: Dictionary,
    addresses: Addresses,
    /// A finding's id is a digest of its subjects, against which guesses could be tried.
    ids: HashMap<String, String>,
}

/// Without the real names.
impl std::fmt::Debug for Anonymizer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Anonymizer").finish_non_exhaustive()
    }
}

impl Anonymizer {
    /// Learns a report's names, so that they also go from others that do not say what they are.
    pub fn learn(&mut self, report: &Report) {
        let texts = texts_of(report);
        texts.iter().for_each(|text| self.dictionary.avoid(text));
        self.addresses.learn(texts.iter());

        let subjects = || report.findings.iter().flat_map(|it| &it.subjects);
        let objects = subjects().filter(|(kind, _)| OBJECTS.contains(&kind.as_str()));
        let mut learner = Learner {
            dictionary: &mut self.dictionary,
            addresses: &self.addresses,
            objects: objects.map(|(_, name)| fold(name)).collect(),
            nodes: (report.cluster.nodes.iter())
                .map(|node| fold(short_host(node)))
                .collect(),
        };
        for (kind, name) in stated_names(report) {
            learner.name(kind, name);
        }
        learner.texts(&Vec::from_iter(texts.iter().map(|it| escapes::decoded(it))));
        let members = report
            .sources
            .iter()
            .filter_map(|it| it.path.split_once("!/"));
        let archives = members.filter_map(|(archive, _)| archive.rsplit(['/', '\\']).next());
        BTreeSet::from_iter(archives)
            .into_iter()
            .for_each(|name| learner.archive(name));

        for finding in &report.findings {
            let digest = Sha256::digest(format!("{}\n{}", finding.rule, self.ids.len()));
            let id = format!("{digest:x}")
                .chars()
                .take(finding.id.len())
                .collect();
            self.ids.entry(finding.id.clone()).or_insert(id);
        }
    }

    /// The report with pseudonyms. Its paths are relative to the input, since the folders above that are the user's.
    pub fn report(&mut self, report: &Report) -> Report {
        self.learn(report);
        let mut report = report.clone();
        make_paths_relative(&mut report);
        visit_strings(&mut report, &mut |role, text| match role {
            Role::Term => {}
            Role::Id => *text = self.ids.get(text.as_str()).cloned().unwrap_or_default(),
            Role::Text => *text = self.text(text),
        });
        report.findings.iter_mut().for_each(drop_stray_focus);
        report
    }

    /// News from a live input, with pseudonyms. `latest` is the report that it comes from, or a later one.
    pub fn update(&mut self, update: &Update, latest: &Report) -> Update {
        self.learn(latest);
        let mut alone = Report {
            inputs: latest.inputs.clone(),
            ..Report::default()
        };
        let mut update = update.clone();
        match &mut update {
            Update::Problem(problem) => {
                alone.problems.push(problem.clone());
                *problem = self.report(&alone).problems.remove(0);
            }
            Update::Appeared(finding)
            | Update::Changed(finding)
            | Update::Recovered(finding)
            | Update::Withdrawn(finding)
            | Update::Accepted(finding) => {
                alone.findings.push(finding.clone());
                *finding = self.report(&alone).findings.remove(0);
            }
        }
        update
    }

    fn text(&self, text: &str) -> String {
        let text = cuts::trim_before_dots(&cuts::trim(text), &self.dictionary);
        let mut replacements = self.addresses.replacements(&text);
        replacements.extend(self.dictionary.replacements(&text));
        replacements.sort_by_key(|it| (it.span.start, Reverse(it.span.end)));
        let (mut replaced, mut done) = (String::new(), 0);
        for Replacement {
            span,
            text: stand_in,
        } in replacements
        {
            if span.start >= done {
                replaced.extend([&text[done..span.start], &stand_in]);
                done = span.end;
            }
        }
        replaced + &text[done..]
    }
}

/// Each of the report's texts once, in its order.
fn texts_of(report: &Report) -> Vec<String> {
    let (mut texts, mut seen) = (Vec::new(), HashSet::new());
    visit_strings(&mut report.clone(), &mut |role, text| {
        if role == Role::Text && seen.insert(text.clone()) {
            texts.push(cuts::trim(text));
        }
    });
    texts
}

/// The names of which the report says what they are.
fn stated_names(report: &Report) -> Vec<(Kind, &String)> {
    let cluster = &report.cluster;
    let mut names = Vec::from_iter(cluster.id.iter().map(|id| (Kind::Id, id)));
    let of_sources = report.sources.iter().filter_map(|it| it.node.as_ref());
    let of_findings = report.findings.iter().flat_map(|it| &it.nodes);
    let hosts = cluster.nodes.iter().chain(of_sources).chain(of_findings);
    names.extend(hosts.map(|host| (Kind::Host, host)));
    names.extend(cluster.name.iter().map(|name| (Kind::Cluster, name)));
    for finding in &report.findings {
        for (kind, name) in &finding.subjects {
            match kind.as_str() {
                "node" | "host" => names.push((Kind::Host, name)),
                "name" if finding.subjects.contains_key("member") => names.push((Kind::Host, name)),
                "user" => names.push((Kind::User, name)),
                _ => {}
            }
        }
    }
    names
}
