//! Which nodes a finding belongs to: every one that it names or quotes.

use std::collections::{BTreeSet, HashMap};

use crate::names::short_host;
use crate::report::{Evidence, Finding, Report, Time};

pub(super) struct Nodes<'a> {
    /// Each node's name, by that and by its short form.
    known: HashMap<&'a str, &'a str>,
    /// By the source's path.
    of_source: HashMap<&'a str, &'a str>,
}

impl<'a> Nodes<'a> {
    pub(super) fn new(report: &'a Report) -> Self {
        let of_source = report.sources.iter();
        let of_source =
            of_source.filter_map(|file| Some((file.path.as_str(), file.node.as_deref()?)));
        let of_source: HashMap<_, _> = of_source.collect();
        let mut names = BTreeSet::from_iter(report.cluster.nodes.iter().map(String::as_str));
        if names.is_empty() {
            names.extend(named_after_files(report));
        }
        names.extend(of_source.values().copied());
        names.extend(report.findings.iter().flat_map(stated));

        // A short name stands for a full one, unless there are several.
        let mut full_names = HashMap::<&str, Vec<&str>>::new();
        for &name in names.iter().filter(|name| short_host(name) != **name) {
            full_names.entry(short_host(name)).or_default().push(name);
        }
        let mut known: HashMap<_, _> = names.into_iter().map(|name| (name, name)).collect();
        for (short, full) in full_names {
            if let [only] = full[..] {
                known.insert(short, only);
            }
        }
        Self { known, of_source }
    }

    pub(super) fn of(&self, finding: &'a Finding) -> BTreeSet<&'a str> {
        let named = stated(finding).chain(words(finding));
        let quoted = finding.evidence.iter().filter_map(|it| self.of_quote(it));
        named
            .filter_map(|name| self.named(name))
            .chain(quoted)
            .collect()
    }

    /// The one that it is about, where the others only saw it.
    pub(super) fn subject(&self, finding: &Finding) -> Option<&'a str> {
        self.named(subject(finding)?)
    }

    /// When the finding showed on this node, as far as its quotes and charts tell.
    pub(super) fn moments(&self, finding: &Finding, node: &str) -> Vec<Time> {
        let quotes = finding.evidence.iter();
        let quotes = quotes.filter(|quote| self.of_quote(quote) == Some(node));
        let mut moments = Vec::from_iter(quotes.filter_map(|quote| quote.time));
        for line in &finding.series {
            if let Some(limit) = line.threshold
                && self.named(&line.label) == Some(node)
            {
                let breaches = line.points.iter().filter(|(_, value)| *value > limit);
                moments.extend(breaches.map(|(time, _)| *time));
            }
        }
        moments.sort_unstable();
        moments
    }

    fn named(&self, name: &str) -> Option<&'a str> {
        self.known.get(name).copied()
    }

    /// The node of its source, or else the one that the file's name begins with: `master-1-1700000000.prom`.
    fn of_quote(&self, quote: &Evidence) -> Option<&'a str> {
        if let Some(node) = self.of_source.get(quote.source.as_str()) {
            return self.named(node);
        }
        let name = file_name(&quote.source);
        let mut ends = name.rmatch_indices(['.', '-', '_']);
        ends.find_map(|(end, _)| self.named(&name[..end]))
    }
}

/// The node or etcd member that the finding is about.
fn subject(finding: &Finding) -> Option<&str> {
    let subject = |kind| finding.subjects.get(kind);
    // Beside a member's id, `name` is that member's. Elsewhere it could be any object's.
    let member = subject("member").map(|id| subject("name").unwrap_or(id));
    subject("node").or(member).map(String::as_str)
}

/// What the finding itself calls a node or a member.
fn stated(finding: &Finding) -> impl Iterator<Item = &str> {
    finding
        .nodes
        .iter()
        .map(String::as_str)
        .chain(subject(finding))
}

/// The words of its title and detail that could be a host's name. One that is a plain word, such as `master` or
/// `minikube`, may well be meant as that.
fn words(finding: &Finding) -> impl Iterator<Item = &str> {
    let is_apart = |it: char| !it.is_alphanumeric() && !"-_.".contains(it);
    let prose = [&finding.title, &finding.detail].into_iter();
    prose
        .flat_map(move |text| text.split(is_apart))
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| !word.chars().all(char::is_alphabetic))
}

/// Loose logs tell of no nodes, and findings then call a member by its file: `m1.log`. If they do so for one of
/// several files that differ only in their number, all of those are members.
fn named_after_files(report: &Report) -> Vec<&str> {
    let mut families = HashMap::<&str, BTreeSet<&str>>::new();
    for file in &report.sources {
        let stem = file_name(&file.path).split('.').next().unwrap_or_default();
        let family = stem.trim_end_matches(|it: char| it.is_ascii_digit());
        if family != stem && family.starts_with(char::is_alphabetic) {
            families.entry(family).or_default().insert(stem);
        }
    }
    let findings = report.findings.iter();
    let named = BTreeSet::from_iter(findings.flat_map(|it| words(it).chain(stated(it))));
    let are_members = |stems: &BTreeSet<&str>| stems.len() > 1 && !stems.is_disjoint(&named);
    families
        .into_values()
        .filter(are_members)
        .flatten()
        .collect()
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
