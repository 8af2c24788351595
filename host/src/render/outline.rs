//! Sorts a report's findings into the sections that every format for people shows. Each lands in exactly one.

use std::collections::{BTreeMap, HashMap};

use super::words;
use crate::report::marks::{
    CLUSTER, HEALTH, INCOMPLETE, INCONCLUSIVE, NO_FAULT, ROOT_CAUSE, UNDETERMINED,
};
use crate::report::{Confidence, Doubt, Finding, NotChecked, Report, Severity, State};

pub(super) struct Outline<'a> {
    /// One for each ongoing root cause, most important first.
    pub(super) chains: Vec<Chain<'a>>,
    pub(super) leads: Vec<&'a Finding>,
    /// Accepted findings that explain no alarm. The others are in its chain.
    pub(super) accepted: Vec<&'a Finding>,
    /// Faults that ended and are in no chain.
    pub(super) recovered: Vec<&'a Finding>,
    /// `info` findings, and leads that ended or do no harm. Shown only on request.
    pub(super) notes: Vec<&'a Finding>,
}

pub(super) struct Chain<'a> {
    pub(super) root: &'a Finding,
    /// What it explains, as a tree in reading order.
    pub(super) effects: Vec<Effect<'a>>,
    /// What it explains directly, but an earlier chain already shows.
    pub(super) shared: Vec<&'a Finding>,
    /// Whether a plugin of the user's gave the root, or the effect that makes it worst.
    is_by_a_drop_in: bool,
}

impl Chain<'_> {
    /// The root, unless something that it explains is worse and goes on.
    fn worst(&self) -> &Finding {
        let effects = self.effects.iter().map(|effect| effect.finding);
        let lasting = effects
            .chain(self.shared.iter().copied())
            .filter(|it| it.is_alarm());
        let worse = lasting.filter(|it| it.severity > self.root.severity);
        worse.max_by_key(|it| it.severity).unwrap_or(self.root)
    }

    pub(super) fn severity(&self) -> Severity {
        self.worst().severity
    }

    /// `critical`, or `warning, with critical effects, by a drop-in plugin`.
    pub(super) fn gravity(&self) -> String {
        let mut words = self.root.severity.to_string();
        if self.severity() > self.root.severity {
            words += &format!(", with {} effects", self.severity());
        }
        if self.root.accepted.is_some() {
            words += ", accepted without its effects";
        }
        if self.is_by_a_drop_in {
            words += ", by a drop-in plugin";
        }
        words
    }
}

pub(super) struct Effect<'a> {
    pub(super) finding: &'a Finding,
    /// 0 directly below the root.
    pub(super) depth: usize,
    /// Whether no sibling follows it.
    pub(super) last: bool,
}

impl<'a> Outline<'a> {
    pub(super) fn new(report: &'a Report) -> Self {
        let findings = &report.findings;
        let mut graph = Graph::new(findings);
        let named: Vec<usize> = report
            .root_causes
            .iter()
            .filter_map(|id| graph.positions.get(id.as_str()).copied())
            .collect();
        // A root cause gets its own chain, even if an edited report also gives it a cause.
        named
            .iter()
            .for_each(|&root| graph.named_root[root] = graph.is_alarming[root]);

        let mut chains = Vec::new();
        for root in named.into_iter().chain(0..findings.len()) {
            if (graph.named_root[root] || findings[root].is_alarm()) && !graph.shown[root] {
                let mut chain = graph.chain(root);
                chain.is_by_a_drop_in =
                    is_drop_in(report, chain.root) || is_drop_in(report, chain.worst());
                chains.push(chain);
            }
        }

        let mut outline = Self {
            chains,
            leads: Vec::new(),
            accepted: Vec::new(),
            recovered: Vec::new(),
            notes: Vec::new(),
        };
        for (finding, _) in findings.iter().zip(graph.shown).filter(|(_, shown)| !shown) {
            if finding.accepted.is_some() {
                outline.accepted.push(finding);
            } else if finding.is_claimed() {
                outline.recovered.push(finding);
            } else if finding.is_open_lead() {
                outline.leads.push(finding);
            } else {
                outline.notes.push(finding);
            }
        }
        outline
    }

    /// Every finding to show, in reading order.
    pub(super) fn findings(&self, with_notes: bool) -> impl Iterator<Item = &'a Finding> {
        let roots = self.chains.iter().map(|chain| chain.root);
        let effects = self
            .chains
            .iter()
            .flat_map(|chain| &chain.effects)
            .map(|effect| effect.finding);
        let notes = self.notes.iter().filter(move |_| with_notes);
        roots.chain(effects).chain(
            self.leads
                .iter()
                .chain(&self.accepted)
                .chain(&self.recovered)
                .chain(notes)
                .copied(),
        )
    }
}

/// Findings by their position, and who explains whom.
struct Graph<'a> {
    findings: &'a [Finding],
    positions: HashMap<&'a str, usize>,
    effects: Vec<Vec<usize>>,
    /// An alarm, or an accepted finding that explains one.
    is_alarming: Vec<bool>,
    named_root: Vec<bool>,
    shown: Vec<bool>,
}

impl<'a> Graph<'a> {
    fn new(findings: &'a [Finding]) -> Self {
        let positions: HashMap<_, _> = findings
            .iter()
            .enumerate()
            .map(|(at, found)| (found.id.as_str(), at))
            .collect();
        let is_alarming = alarming(findings, &positions);
        let mut effects = vec![Vec::new(); findings.len()];
        for (at, finding) in findings
            .iter()
            .enumerate()
            .filter(|(at, it)| it.is_claimed() && (it.accepted.is_none() || is_alarming[*at]))
        {
            for &cause in finding
                .caused_by
                .iter()
                .filter_map(|id| positions.get(id.as_str()))
            {
                if cause != at && effects[cause].last() != Some(&at) {
                    effects[cause].push(at);
                }
            }
        }
        let none = vec![false; findings.len()];
        Self {
            findings,
            positions,
            effects,
            is_alarming,
            named_root: none.clone(),
            shown: none,
        }
    }

    /// An effect hangs below the last of its causes, so that A, which explains B and C, and B, which explains C, read
    /// as A, B, C. The members of a cycle never run out of causes, and are left for a chain of their own.
    fn chain(&mut self, root: usize) -> Chain<'a> {
        let shared = self.effects[root]
            .iter()
            .filter(|&&at| self.shown[at])
            .map(|&at| &self.findings[at])
            .collect();
        self.shown[root] = true;
        let mut causes_left = self.count_causes(root);
        let mut effects = Vec::new();
        let mut stack = vec![(root, None, true)];
        while let Some((at, depth, last)) = stack.pop() {
            self.shown[at] = true;
            effects.extend(depth.map(|depth| Effect {
                finding: &self.findings[at],
                depth,
                last,
            }));
            let ready = self.effects[at].iter().rev().filter(|effect| {
                causes_left.get_mut(effect).is_some_and(|left| {
                    *left -= 1;
                    *left == 0
                })
            });
            let below = Some(depth.map_or(0, |depth| depth + 1));
            stack.extend(
                ready
                    .enumerate()
                    .map(|(from_end, &effect)| (effect, below, from_end == 0)),
            );
        }
        Chain {
            root: &self.findings[root],
            effects,
            shared,
            is_by_a_drop_in: false,
        }
    }

    /// For each finding that `root` newly explains, how many of its causes are in this chain.
    fn count_causes(&self, root: usize) -> HashMap<usize, usize> {
        let mut counts = HashMap::new();
        let mut stack = vec![root];
        while let Some(at) = stack.pop() {
            for &effect in self.effects[at]
                .iter()
                .filter(|&&at| !self.shown[at] && !self.named_root[at])
            {
                let count = counts.entry(effect).or_insert(0);
                *count += 1;
                if *count == 1 {
                    stack.push(effect);
                }
            }
        }
        counts
    }
}

/// For each finding, whether it is an alarm, or is accepted and lies above one.
fn alarming(findings: &[Finding], positions: &HashMap<&str, usize>) -> Vec<bool> {
    let mut is_alarming = Vec::from_iter(findings.iter().map(Finding::is_alarm));
    let mut pending = Vec::from_iter((0..findings.len()).filter(|at| is_alarming[*at]));
    while let Some(at) = pending.pop() {
        let causes = findings[at].caused_by.iter();
        for &cause in causes.filter_map(|id| positions.get(id.as_str())) {
            if findings[cause].accepted.is_some() && !is_alarming[cause] {
                is_alarming[cause] = true;
                pending.push(cause);
            }
        }
    }
    is_alarming
}

fn is_drop_in(report: &Report, finding: &Finding) -> bool {
    let mut plugins = report.plugins.iter();
    plugins.any(|plugin| plugin.drop_in && plugin.name == words::plugin_of(&finding.rule))
}

/// What a report begins with, as far as the evidence tells: labels, each with its line.
pub(super) fn opening(report: &Report) -> Vec<(&'static str, String)> {
    let mut lines = vec![
        (CLUSTER, words::cluster(&report.cluster)),
        (HEALTH, report.cluster.health.join(", ")),
    ];
    lines.retain(|(_, line)| !line.is_empty());
    lines
}

/// What to call a root cause. `rank` counts from 0.
pub(super) fn verdict(root: &Finding, rank: usize) -> String {
    match (root.symptom_only, rank) {
        (true, 0) => UNDETERMINED.to_owned(),
        (true, _) => "Also, cause not determined".to_owned(),
        (false, 0) => format!("{ROOT_CAUSE} ({})", root.confidence),
        (false, _) => format!("{ROOT_CAUSE} {} ({})", rank + 1, root.confidence),
    }
}

/// The verdict of a report that has no alarm.
pub(super) fn verdict_without_alarm(report: &Report) -> String {
    match report.doubt() {
        Some(Doubt::Incomplete) => {
            format!("{INCOMPLETE}: a fault may lie in what was not analyzed")
        }
        Some(Doubt::OpenLead) => format!("{INCONCLUSIVE}: no fault is proven, but a lead is open"),
        Some(Doubt::NothingRecognised) => {
            format!("{INCONCLUSIVE}: none of this is a known log, object or metric")
        }
        None => {
            let (accepted, skipped) = (accepted(report).count(), report.skipped.len());
            let mut verdict = NO_FAULT.to_owned();
            if accepted > 0 {
                verdict += &format!(" apart from {}", words::count(accepted, "accepted finding"));
            }
            if skipped > 0 {
                verdict += &format!(", with {} skipped", words::count(skipped, "rule"));
            }
            verdict
        }
    }
}

/// The accepted findings, whether or not they are in a chain.
pub(super) fn accepted(report: &Report) -> impl Iterator<Item = &Finding> {
    report.findings.iter().filter(|it| it.accepted.is_some())
}

/// The findings that count again, because their acceptance has run out.
pub(super) fn expired(report: &Report) -> impl Iterator<Item = &Finding> {
    report.findings.iter().filter(|it| it.expired.is_some())
}

/// The skipped rules, by plugin: `nodeip (5 rules)`, or a single rule's id.
pub(super) fn skipped(report: &Report) -> Vec<String> {
    let by_plugin = grouped(&report.skipped, |rule| words::plugin_of(rule));
    let line = |(plugin, rules): (&str, Vec<&String>)| match rules[..] {
        [only] => only.clone(),
        _ => format!("{plugin} ({} rules)", rules.len()),
    };
    by_plugin.into_iter().map(line).collect()
}

/// The rule, and whatever sets the finding apart from a confirmed, ongoing, single event.
pub(super) fn tags(finding: &Finding) -> String {
    let mut tags = vec![finding.rule.clone()];
    tags.extend(
        (finding.confidence != Confidence::Confirmed).then(|| finding.confidence.to_string()),
    );
    tags.extend((finding.state == State::Recovered).then(|| finding.state.to_string()));
    tags.extend(finding.accepted.as_ref().map(|_| "accepted".to_owned()));
    let untold = finding.count > 1 && !finding.title.contains(" times");
    tags.extend(untold.then(|| words::count(finding.count, "time")));
    tags.join(", ")
}

/// What was not checked, by its reason. What a live cluster did not give comes first, since it limits the verdict.
pub(super) fn not_checked(report: &Report) -> Vec<(&str, Vec<&NotChecked>)> {
    let mut groups = grouped(&report.not_checked, |gap| gap.reason.as_str());
    groups.sort_by_key(|(_, gaps)| !gaps[0].is_uncollected());
    groups
}

/// Items by a key: the largest group first, and ties in the key's order.
pub(super) fn grouped<T, K: Ord>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<(K, Vec<T>)> {
    let mut groups = BTreeMap::<K, Vec<T>>::new();
    for item in items {
        groups.entry(key(&item)).or_default().push(item);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, items)| std::cmp::Reverse(items.len()));
    groups
}
