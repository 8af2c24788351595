//! Gathers the rules' findings, and keeps their number readable.

use std::collections::{BTreeMap, BTreeSet};

use whydown_sdk::Relation;
use whydown_sdk::prelude::*;
use whydown_text::qualified;

use crate::model::pod::Pod;
use crate::model::workload::Workload;
use crate::read::key;
use crate::read::notices::Notice;
use crate::read::signs::Sign;
use crate::words::list;

/// How many of one rule's findings are reported one by one. The others become one finding.
const LISTED: usize = 10;
/// The host takes 10,000. Those past this would only link symptoms that are themselves grouped.
const MAX_RELATIONS: usize = 9000;

pub(crate) type Subjects<'s> = [(&'s str, &'s str)];

/// Adds to a finding what the evidence may or may not have.
pub(crate) trait Quoting: Sized {
    fn quote(self, proof: Option<Proof>, note: &str) -> Self;
    /// Quotes a message, and takes its dates.
    fn notice(self, notice: Option<&Notice>) -> Self;
    /// Quotes a log line. It gives no dates, since a container's log shows only its latest run.
    fn sign(self, sign: Option<&Sign>) -> Self;
    /// Lowers it to likely, and says what is missing.
    fn likely(self, unproven: &str) -> Self;
    /// Lowers it to a lead, and says what is missing.
    fn lead(self, unproven: &str) -> Self;
}

impl Quoting for Finding {
    fn quote(mut self, proof: Option<Proof>, note: &str) -> Self {
        self.evidence.extend(proof.map(|proof| proof.note(note)));
        self
    }

    fn notice(self, notice: Option<&Notice>) -> Self {
        let Some(notice) = notice else { return self };
        let finding = match notice.last {
            Some(last) if self.periods.is_empty() => {
                self.period(notice.first.unwrap_or(last).min(last), last)
            }
            _ => self,
        };
        finding.quote(notice.proof.clone(), "")
    }

    fn sign(self, sign: Option<&Sign>) -> Self {
        self.quote(sign.map(|sign| sign.proof.clone()), "")
    }

    fn likely(self, unproven: &str) -> Self {
        let confidence = self.confidence.min(Confidence::Likely);
        self.confidence(confidence).unproven(unproven)
    }

    fn lead(self, unproven: &str) -> Self {
        self.confidence(Confidence::Possible).unproven(unproven)
    }
}

fn subject<'f>(finding: &'f Finding, kind: &str) -> &'f str {
    finding
        .subjects
        .iter()
        .find(|(own, _)| own == kind)
        .map_or("", |(_, name)| name)
}

/// One rule's findings.
#[derive(Default)]
struct Listing {
    claimed: Vec<Finding>,
    leads: Vec<Finding>,
}

pub(crate) struct Report<'o> {
    out: &'o mut Conclusion,
    by_rule: BTreeMap<&'static str, Listing>,
    /// The rules and subjects of the findings so far.
    seen: BTreeSet<String>,
    /// Their rules, each with its workload.
    rules_of_workloads: BTreeSet<String>,
    /// Those that have a cause among them, as `namespace/name`.
    explained_workloads: BTreeSet<String>,
    faulty_services: BTreeSet<String>,
    unquotable: usize,
}

impl<'o> Report<'o> {
    pub(crate) fn new(out: &'o mut Conclusion) -> Self {
        Self {
            out,
            by_rule: BTreeMap::new(),
            seen: BTreeSet::new(),
            rules_of_workloads: BTreeSet::new(),
            explained_workloads: BTreeSet::new(),
            faulty_services: BTreeSet::new(),
            unquotable: 0,
        }
    }

    /// The first finding of a rule with the same key, or else subjects, stands for the others.
    pub(crate) fn add(&mut self, mut finding: Finding) {
        finding.subjects.retain(|(_, name)| !name.is_empty());
        let subjects = finding.subjects.iter().map(|(_, name)| name.as_str());
        let names = finding
            .key
            .as_deref()
            .into_iter()
            .chain(subjects.filter(|_| finding.key.is_none()));
        if !self
            .seen
            .insert(Vec::from_iter(names.chain([finding.rule])).join("\0"))
        {
            return;
        }
        let namespace = subject(&finding, "namespace");
        self.rules_of_workloads
            .insert(key(finding.rule, subject(&finding, "workload"), namespace));
        if finding.is_claimed() && !finding.symptom_only {
            let named = |kind| qualified(namespace, subject(&finding, kind));
            self.explained_workloads.insert(named("workload"));
            self.faulty_services.insert(named("service"));
        }
        let listing = self.by_rule.entry(finding.rule).or_default();
        if finding.is_claimed() {
            &mut listing.claimed
        } else {
            &mut listing.leads
        }
        .push(finding);
    }

    /// A finding about a pod and its like.
    pub(crate) fn add_for(&mut self, pod: &Pod<'_>, mut finding: Finding) {
        if pod.is_hearsay() && finding.confidence == Confidence::Confirmed {
            finding = finding.likely(
                "That the pod is still in this state. `kubectl get pods -o yaml` would show it.",
            );
        }
        if pod.is_hearsay() {
            finding = finding.ended_by("cluster-state/pods-well");
        }
        self.add(finding.count(pod.replicas));
    }

    pub(crate) fn has_finding(&self, rule: &Rule, workload: &Workload<'_>) -> bool {
        self.rules_of_workloads
            .contains(&key(rule.name(), workload.name, workload.namespace))
    }

    /// Whether an earlier rule has found why this workload fails.
    pub(crate) fn has_cause(&self, workload: &Workload<'_>) -> bool {
        self.explained_workloads
            .contains(&qualified(workload.namespace, workload.name))
    }

    pub(crate) fn has_fault_of_service(&self, namespace: &str, name: &str) -> bool {
        self.faulty_services.contains(&qualified(namespace, name))
    }

    /// Says that a fault of `needed` accounts for the symptoms of `dependent`. See [`Conclusion::relate`].
    pub(crate) fn relate(
        &mut self,
        dependent: &Subjects<'_>,
        kind: &'static str,
        needed: &Subjects<'_>,
        finding: &Finding,
    ) {
        if let Some(proof) = finding.evidence.first() {
            self.relate_by(dependent, kind, needed, proof);
        }
    }

    fn relate_by(
        &mut self,
        dependent: &Subjects<'_>,
        kind: &'static str,
        needed: &Subjects<'_>,
        proof: &Proof,
    ) {
        // With no name, it would be the whole cluster or namespace that depends on it.
        let is_named = |subjects: &Subjects<'_>| {
            subjects
                .iter()
                .any(|(kind, name)| *kind != "namespace" && !name.is_empty())
        };
        if is_named(dependent)
            && is_named(needed)
            && self.out.survey().relations.len() < MAX_RELATIONS
        {
            let is_known = |(_, name): &(&str, &str)| !name.is_empty();
            self.out.relate(
                dependent.iter().copied().filter(is_known),
                kind,
                needed.iter().copied().filter(is_known),
                proof,
            );
        }
    }

    /// Lets a workload's faults explain the symptoms that other plugins report under another name.
    pub(crate) fn relate_names(&mut self, workload: &Workload<'_>) {
        if self.has_cause(workload)
            && let Some(name) = workload.other_name()
            && let Some(proof) = workload.unwell[0].object.cite_name()
        {
            let other = [("namespace", workload.namespace), ("workload", name)];
            self.relate_by(&other, "is", &workload.subjects(), &proof);
        }
    }

    /// Says that `dependent` gives a workload as its reason, and with it what an earlier rule found that workload to need.
    pub(crate) fn blame(
        &mut self,
        dependent: &Subjects<'_>,
        workload: &Workload<'_>,
        finding: &Finding,
    ) {
        let own = workload.subjects();
        let is_its_need = |it: &&Relation| {
            it.kind == "needs"
                && it
                    .dependent
                    .iter()
                    .map(|(_, name)| name)
                    .eq(own.map(|(_, name)| name))
        };
        let needs = Vec::from_iter(
            self.out
                .survey()
                .relations
                .iter()
                .filter(is_its_need)
                .map(|it| it.needed.clone()),
        );
        for needed in &needs {
            let needed = Vec::from_iter(
                needed
                    .iter()
                    .map(|(kind, name)| (kind.as_str(), name.as_str())),
            );
            self.relate(dependent, "blames", &needed, finding);
        }
        self.relate(dependent, "blames", &own, finding);
    }

    pub(crate) fn finish(mut self, rules: &[Rule]) {
        for rule in rules {
            let Listing { claimed, leads } = self.by_rule.remove(rule.name()).unwrap_or_default();
            self.list(rule, claimed, "more");
            self.list(rule, leads, "more leads");
        }
        if self.unquotable > 0 {
            let count = self.unquotable;
            self.out.incomplete(format!("{count} findings are left out, since there was no room to keep their objects for quoting"));
        }
    }

    fn list(&mut self, rule: &Rule, mut findings: Vec<Finding>, key: &str) {
        // Those whose objects found no room to be kept for quoting can only be counted in a group.
        let unquoted = Vec::from_iter(findings.extract_if(.., |it| it.evidence.is_empty()));
        let Some(last) = findings.len().checked_sub(1) else {
            self.unquotable += unquoted.len();
            return;
        };
        if last > LISTED || !unquoted.is_empty() {
            let mut rest = findings.split_off(last.min(LISTED));
            rest.extend(unquoted);
            findings.push(self.group(rule, &rest, key));
        }
        findings
            .into_iter()
            .for_each(|finding| self.out.report(finding));
    }

    fn group(&mut self, rule: &Rule, findings: &[Finding], key: &str) -> Finding {
        let name_of = |it: &Finding| {
            qualified(
                subject(it, "namespace"),
                it.subjects.get(1).map_or("", |(_, name)| name),
            )
        };
        let mut group = findings[0].clone();
        let name = format!("{} {key} of {}", findings.len(), rule.name());
        group.detail = format!(
            "They are {}. The quotes and steps are those of the first: {}.",
            list(findings.iter().map(name_of)),
            group.title
        );
        group.title = format!("{}: {} more", Finding::new(rule).title, findings.len());
        group.count = findings.iter().map(|it| it.count).sum();
        group.severity = findings
            .iter()
            .map(|it| it.severity)
            .max()
            .unwrap_or(group.severity);
        (group.subjects, group.periods) = (Vec::new(), Vec::new());
        // With no workload among its subjects, it would explain the symptoms of any workload, and not only its members'.
        group = group.key(key).subject("workload", &name);
        for finding in findings {
            let member = ["namespace", "workload"].map(|kind| (kind, subject(finding, kind)));
            match group.symptom_only {
                true => self.relate(&[("workload", &name)], "holds", &member, &group),
                false => self.relate(&member, "is-among", &[("workload", &name)], &group),
            }
        }
        group
    }
}
