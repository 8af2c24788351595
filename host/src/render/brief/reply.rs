//! What a reply says, and in which order its parts give way when there is no room.

use crate::render::outline::{self, Chain, Outline};
use crate::render::paths::Paths;
use crate::render::words;
use crate::report::{Confidence, Finding, Report, Rival, Standing, Verdict};

const QUOTES: usize = 2;
/// For a file's path, beside its label.
const PATH_COLUMNS: usize = 80;

const PROOF: &str = "Proof";
pub(super) const ACTION: &str = "Action";
const SEND: &str = "Send";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// It may be cut between words.
    Prose,
    /// It is shown whole or not at all, since half an instruction can do harm.
    Instruction,
    /// A line of the evidence.
    Quote,
}

/// Parts get room in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    Always,
    High,
    Low,
}

pub(super) struct Part {
    pub(super) label: &'static str,
    pub(super) text: String,
    pub(super) kind: Kind,
    pub(super) need: Need,
}

pub(super) struct Reply {
    pub(super) headline: String,
    /// In reading order.
    pub(super) parts: Vec<Part>,
}

impl Reply {
    pub(super) fn to(report: &Report) -> Self {
        let outline = Outline::new(report);
        let mut reply = Self {
            headline: format!("{}.", outline::verdict_without_alarm(report)),
            parts: Vec::new(),
        };
        match (outline.chains.first(), outline.leads.first()) {
            (Some(chain), _) => reply.fault(report, chain, &outline.chains[1..]),
            (None, Some(lead)) => reply.lead(report, lead),
            (None, None) if report.verdict() == Verdict::Clear => reply.clear(report),
            (None, None) => reply.unknown(report),
        }
        reply.gaps(report);
        reply
    }

    fn add(&mut self, label: &'static str, kind: Kind, need: Need, text: impl Into<String>) {
        let text = text.into();
        if !text.is_empty() {
            self.parts.push(Part {
                label,
                text,
                kind,
                need,
            });
        }
    }

    fn fault(&mut self, report: &Report, chain: &Chain<'_>, others: &[Chain<'_>]) {
        let root = chain.root;
        self.headline = format!("{}: {}", outline::verdict(root, 0), root.title);
        self.add("Why", Kind::Prose, Need::High, &root.detail);
        self.add("Note", Kind::Prose, Need::High, words::acceptance(root));
        let effects = chain.effects.iter().map(|effect| effect.finding);
        let lasting = Vec::from_iter(effects.filter(|it| it.is_alarm()));
        let worst = lasting.iter().rev().max_by_key(|it| it.severity);
        let effect = worst.map(|it| and_more(&it.title, lasting.len() - 1));
        self.add("Effect", Kind::Prose, Need::Low, effect.unwrap_or_default());
        self.proof(report, root);
        let titles = Vec::from_iter(suspects(root).map(|it| it.title.as_str()));
        self.add("Maybe", Kind::Prose, Need::High, titles.join("; "));
        self.steps(root);
        self.request(report, root);
        let mut others = others
            .iter()
            .map(|it| &it.root.title)
            .filter(|it| **it != root.title);
        if let Some(next) = others.next() {
            let also = format!("Another fault: {}", and_more(next, others.count()));
            self.add("Also", Kind::Prose, Need::Always, also);
        }
    }

    fn lead(&mut self, report: &Report, lead: &Finding) {
        self.add("Maybe", Kind::Prose, Need::Always, &lead.title);
        self.proof(report, lead);
        self.steps(lead);
        self.request(report, lead);
    }

    fn clear(&mut self, report: &Report) {
        let proof = match report.cluster.health.join(", ") {
            none if none.is_empty() => "Nothing in these files shows a fault that goes on.".into(),
            health => format!("{health}."),
        };
        self.add(PROOF, Kind::Prose, Need::Always, proof);
        let mut ended = report
            .findings
            .iter()
            .filter(|it| it.is_claimed() && it.accepted.is_none());
        let ended = ended
            .next()
            .map(|first| and_more(&first.title, ended.count()));
        self.add("Ended", Kind::Prose, Need::High, ended.unwrap_or_default());
        self.add(ACTION, Kind::Instruction, Need::Always, "None is needed.");
        let request = format!(
            "If you still see a problem, say what fails and since when. Then {}.",
            collection(report)
        );
        self.add(SEND, Kind::Instruction, Need::Always, request);
    }

    fn unknown(&mut self, report: &Report) {
        let proof = "None: these files show neither a fault nor that the cluster is well.";
        self.add(PROOF, Kind::Prose, Need::Always, proof);
        self.add(
            ACTION,
            Kind::Instruction,
            Need::Always,
            "Collect the evidence again.",
        );
        let request = format!(
            "Say what fails and since when. Then {}.",
            collection(report)
        );
        self.add(SEND, Kind::Instruction, Need::Always, request);
    }

    fn proof(&mut self, report: &Report, finding: &Finding) {
        let paths = Paths::new(report);
        let mut quoted = Vec::new();
        for quote in &finding.evidence {
            // Lines that differ only in their numbers prove no more than one of them.
            let shape = words::gist(quote).replace(|it: char| it.is_ascii_digit(), "");
            if quoted.len() < QUOTES && !quoted.contains(&shape) {
                let need = if quoted.is_empty() {
                    Need::Always
                } else {
                    // It may be the reason that another finding lent.
                    Need::High
                };
                let place = paths.location(quote, PATH_COLUMNS);
                self.add(
                    PROOF,
                    Kind::Quote,
                    need,
                    format!("{place}\n{}", words::gist(quote)),
                );
                quoted.push(shape);
            }
        }
        let measured = finding.measurements.first().map(words::measurement);
        self.add(PROOF, Kind::Prose, Need::High, measured.unwrap_or_default());
    }

    fn steps(&mut self, finding: &Finding) {
        let steps = Vec::from_iter(
            finding
                .next_steps
                .iter()
                .filter(|it| is_for_the_customer(it)),
        );
        for (at, step) in steps.iter().enumerate() {
            let need = match at {
                0 => Need::Always,
                1 | 2 => Need::High,
                _ => Need::Low,
            };
            let step = match steps.len() {
                1 => (*step).clone(),
                _ => format!("({}) {step}", at + 1),
            };
            self.add(ACTION, Kind::Instruction, need, step);
        }
        if steps.is_empty() {
            self.add(
                ACTION,
                Kind::Instruction,
                Need::Always,
                "Send what is asked for below.",
            );
        }
    }

    fn request(&mut self, report: &Report, finding: &Finding) {
        let is_settled = finding.confidence == Confidence::Confirmed && !finding.symptom_only;
        let request = match is_settled {
            true => format!("If that does not help, {}.", collection(report)),
            false => format!("Say what the steps show. Then {}.", collection(report)),
        };
        self.add(SEND, Kind::Instruction, Need::Always, request);
        let deciding = suspects(finding)
            .map(|it| &it.collect)
            .find(|it| is_for_the_customer(it));
        self.add(
            SEND,
            Kind::Instruction,
            Need::Low,
            deciding.cloned().unwrap_or_default(),
        );
        if !finding.unproven.is_empty() {
            self.add(
                "Open",
                Kind::Instruction,
                Need::High,
                format!("Not yet proven: {}", finding.unproven),
            );
        }
    }

    /// What limits the verdict.
    fn gaps(&mut self, report: &Report) {
        if let [first, rest @ ..] = &report.problems[..] {
            self.add(
                "Unread",
                Kind::Prose,
                Need::Always,
                and_more(&first.to_string(), rest.len()),
            );
        }
        let is_a_problem = |reason: &str| {
            report
                .problems
                .iter()
                .any(|it| it.message.starts_with(reason))
        };
        let mut unseen = report
            .not_checked
            .iter()
            .filter(|gap| gap.is_uncollected() && !is_a_problem(&gap.reason));
        if let Some(first) = unseen.next() {
            self.add(
                "Unseen",
                Kind::Prose,
                Need::High,
                and_more(&first.reason, unseen.count()),
            );
        }
        if let [first, rest @ ..] = &report.skipped[..] {
            self.add(
                "Skipped",
                Kind::Prose,
                Need::High,
                and_more(first, rest.len()),
            );
        }
        let mut accepted = outline::accepted(report);
        if let Some(first) = accepted.next() {
            let known = format!("{}. {}", first.title, words::acceptance(first));
            self.add(
                "Known",
                Kind::Prose,
                Need::High,
                and_more(&known, accepted.count()),
            );
        }
    }
}

/// Only those that something speaks for. The others would send a customer down every road at once.
fn suspects(finding: &Finding) -> impl Iterator<Item = &Rival> {
    finding
        .rivals
        .iter()
        .filter(|it| it.standing == Standing::Lead)
}

fn and_more(first: &str, more: usize) -> String {
    match more {
        0 => first.into(),
        _ => format!("{first} (and {more} more)"),
    }
}

/// The customer sends evidence, and does not run this program.
fn is_for_the_customer(step: &str) -> bool {
    !step.is_empty() && !step.contains("whydown")
}

/// What to ask for: the collection that the cluster's own tools make.
fn collection(report: &Report) -> String {
    let is_from = |layout: &str| {
        report
            .sources
            .iter()
            .any(|it| it.layout.as_deref().is_some_and(|it| it.contains(layout)))
    };
    let command = match report.cluster.distribution.as_deref() {
        _ if is_from("install") => "openshift-install gather bootstrap",
        Some("OpenShift" | "OKD") => "oc adm must-gather",
        Some("minikube") => "minikube logs --file=logs.txt",
        Some("Talos") => "talosctl support",
        Some("microk8s") => "microk8s inspect",
        Some("kind") => "kind export logs",
        // The API may be down, and a node's journal is there even then.
        _ => return "send the output of `kubectl cluster-info dump -A` and, from each affected node, of `journalctl -b`".into(),
    };
    format!("run `{command}` and send what it writes")
}
