use std::time::Duration;

use whydown_sdk::prelude::*;
use whydown_text::{Search, after, after_each, name_after, shell};

use crate::cases::{self, Judge, Standing};
use crate::fragment::Condition;
use crate::roster::{Basis, Roster, Sighting, Subject};
use crate::text::{Client, is_name, list, sentence};

pub(crate) const OPERATOR_DEGRADED: Rule = Rule::new("operator-degraded", "Cluster operators are degraded")
    .meaning(
        "An OpenShift cluster operator reports Degraded=True or Available=False. One fault takes many operators \
         down, so they are one finding, with those that the others depend on first.",
    )
    .look_alikes(
        "Every install and upgrade passes through these states. Progressing=True, and conditions such as \
         ManagementStateDegraded=False, are not faults.",
    )
    .next_steps(&["Start with the operator named first: `oc describe clusteroperator NAME`."])
    .collect("`oc get clusteroperators -o yaml`, or all of `oc adm must-gather`.")
    .symptom_only()
    .reach(Reach::Cluster)
    .distributions(&["OpenShift"])
    .sources(&["ClusterOperators, and the logs of the installer and the version operator, in OpenShift 4"])
    .explained_by(&[
        "bootstrap-teardown/bootstrap-incomplete",
        "etcd-election/peer-unreachable",
        "etcd-election/quorum-lost",
        "certs/csr-pending",
        "install/cloud-permission",
        "install/cloud-quota",
    ])
    .examples(&[
        Example::alarm(
            "NAME      VERSION   AVAILABLE   PROGRESSING   DEGRADED   SINCE   MESSAGE\n\
             dns       4.14.8    True        False         False      3h\n\
             ingress   4.14.8    True        False         True       41m     Some ingresscontrollers are degraded",
        ),
        Example::alarm("level=error msg=Cluster operator console Available is False with RouteHealth_FailedGet: route not admitted"),
        Example::alarm("FATAL failed to initialize the cluster: Some cluster operators are still updating: console, ingress"),
        Example::alarm(
            "version   4.14.8   True   False   9d   Error while reconciling 4.14.8: the cluster operator dns has not yet \
             successfully rolled out",
        ),
        Example::alarm("ERROR These cluster operators were not stable: [authentication, kube-apiserver]"),
        Example::alarm("Cluster operator dns has been degraded for 30 minutes. Operator is degraded because DNSDegraded"),
        Example::quiet("INFO All cluster operators have completed progressing"),
        Example::quiet("DEBUG Still waiting for the cluster to initialize: Some cluster operators are still updating: console"),
        Example::quiet("dns       4.14.8    True        True          False      3h      Upgrading operator"),
        Example::quiet("INFO Cluster operator network ManagementStateDegraded is False with : "),
        Example::quiet(
            "ERROR Cluster operator console Available is False with RouteHealth_FailedGet: route not admitted\n\
             INFO Install complete!",
        ),
    ]);

const INSTALLED: &str = "Install complete!";
pub(crate) const LITERALS: &[&str] = &[
    "luster operator",
    "Degraded changed from ",
    "Available changed from ",
    INSTALLED,
];
pub(crate) const SUMMARY_LITERALS: &[&str] = &[" is degraded because ", " is not available ("];

/// The two conditions, which are the scopes of an operator's two subjects.
const DEGRADED: &str = "Degraded";
const AVAILABLE: &str = "Available";

/// The version operator and the installer repeat their complaints every few minutes.
const SILENCE: Duration = Duration::from_secs(10 * 60);
/// Operators are down for less than this in a healthy install.
const NOTABLE_OUTAGE: Duration = Duration::from_secs(45 * 60);

/// Each needs those before it. The rest come between the two lists.
const FOUNDATIONS: [&str; 10] = [
    "cloud-credential",
    "cloud-controller-manager",
    "etcd",
    "network",
    "kube-apiserver",
    "machine-config",
    "kube-controller-manager",
    "kube-scheduler",
    "dns",
    "machine-api",
];
const DEPENDANTS: [&str; 4] = ["ingress", "monitoring", "authentication", "console"];

fn rank(name: &str) -> usize {
    let dependant = DEPENDANTS
        .iter()
        .position(|known| *known == name)
        .map_or(0, |at| at + 1);
    FOUNDATIONS
        .iter()
        .position(|known| *known == name)
        .unwrap_or(FOUNDATIONS.len() + dependant)
}

#[derive(Default)]
pub(crate) struct Operators(Roster);

impl Operators {
    pub(crate) fn object(&mut self, operator: &Resource<'_>) {
        self.0.note_object(operator);
        for (condition, good) in [(DEGRADED, "False"), (AVAILABLE, "True")] {
            if let Some((sighting, message)) =
                Sighting::condition(operator, condition, &[good, "Unknown"])
            {
                self.0.see(operator.name(), condition, sighting, message);
            }
        }
    }

    /// Without its object, an operator shows by messages such as "RouteHealthDegraded: ...".
    pub(crate) fn loose_condition(&mut self, condition: &Condition<'_>) {
        let Condition { kind, message, .. } = condition;
        let is_bad = matches!(
            (*kind, condition.is_true),
            (DEGRADED, true) | (AVAILABLE, false)
        );
        if is_bad && message.contains(&[kind, ": "].concat()) {
            let sighting = Sighting::new(
                Basis::State,
                true,
                condition.source,
                condition.proof.clone(),
            );
            self.0.see("", kind, sighting, message);
        }
    }

    pub(crate) fn log(&mut self, log: &Log<'_>) {
        let text = log.message();
        if text.starts_with(INSTALLED) {
            for subject in self.0.subjects_mut().filter(|subject| !subject.is_listed) {
                subject.see(Sighting::logged(Basis::Changed, false, log), "");
            }
        } else if let Some(name) = name_after(text, "Status for clusteroperator/") {
            self.status_change(name, text, log);
        } else {
            after_each(text, "luster operator").for_each(|rest| self.complaint(rest, log));
        }
    }

    /// An operator's own event: `Degraded changed from False to True ("why"),Available changed from ...`.
    fn status_change(&mut self, name: &str, text: &str, log: &Log<'_>) {
        for (condition, marker, bad) in [
            (DEGRADED, "Degraded changed from ", "True"),
            (AVAILABLE, "Available changed from ", "False"),
        ] {
            let Some((from, to)) = after(text, marker).and_then(|rest| rest.split_once(" to "))
            else {
                continue;
            };
            // Every operator starts out unavailable.
            if condition == DEGRADED || from != "Unknown" {
                let why = after(to, "(\"")
                    .and_then(|why| why.split("\")").next())
                    .unwrap_or_default();
                // Busy operators have events dropped, so the change back may be missing.
                let (basis, is_bad) = if to.starts_with(bad) {
                    (Basis::Repeats, true)
                } else {
                    (Basis::Changed, false)
                };
                self.0
                    .see(name, condition, Sighting::logged(basis, is_bad, log), why);
            }
        }
    }

    /// The summary that `oc adm must-gather` prints: `NAME is not available (why) because why`.
    pub(crate) fn summary_line(&mut self, log: &Log<'_>) {
        let line = log.message().trim_start().strip_prefix("clusteroperator/");
        let Some((name, rest)) = line.and_then(|line| line.split_once(' ')) else {
            return;
        };
        for (verdict, condition) in [
            ("is degraded because ", DEGRADED),
            ("is not available (", AVAILABLE),
        ] {
            if let Some(why) = rest
                .strip_prefix(verdict)
                .and_then(|why| why.split(") because").next())
            {
                self.0.see(
                    name,
                    condition,
                    Sighting::logged(Basis::State, true, log),
                    why,
                );
            }
        }
    }

    /// What follows "Cluster operator" in the installer's and the version operator's messages.
    fn complaint(&mut self, rest: &str, log: &Log<'_>) {
        let verdicts = [
            (" Degraded is True", DEGRADED, Basis::Changed),
            (" Available is False", AVAILABLE, Basis::Changed),
            (" is degraded", DEGRADED, Basis::Repeats),
            (" are degraded", DEGRADED, Basis::Repeats),
            (" has been degraded for", DEGRADED, Basis::Repeats),
            (" has not been available for", AVAILABLE, Basis::Repeats),
            (" is reporting a failure", DEGRADED, Basis::Repeats),
            (" is not available", AVAILABLE, Basis::Repeats),
            (" are not available", AVAILABLE, Basis::Repeats),
            (
                " has not yet successfully rolled out",
                AVAILABLE,
                Basis::Repeats,
            ),
            (" has not yet reported success", AVAILABLE, Basis::Repeats),
        ];
        // The installer's last words and a pasted ClusterVersion are not repeated, and do not lapse.
        let is_final = [
            "failed to initialize the cluster",
            "Error while reconciling",
        ]
        .iter()
        .any(|it| log.message().has(it));
        let updating = rest
            .strip_prefix("s are still updating:")
            .filter(|_| is_final);
        if let Some(names) = updating.or(rest.strip_prefix("s were not stable: [")) {
            for name in names
                .split([':', ']'])
                .next()
                .unwrap_or_default()
                .split(',')
                .map(str::trim)
                .filter(|it| is_name(it))
            {
                self.0.see(
                    name,
                    AVAILABLE,
                    Sighting::logged(Basis::Changed, true, log),
                    "",
                );
            }
        }
        let Some(rest) = rest.strip_prefix("s ").or(rest.strip_prefix(' ')) else {
            return;
        };
        let Some(end) = rest
            .match_indices(' ')
            .map(|(at, _)| at)
            .find(|at| !rest[..*at].ends_with(','))
        else {
            return;
        };
        let (names, rest) = rest.split_at(end);
        let Some((verdict, condition, basis)) = verdicts
            .into_iter()
            .find(|(verdict, ..)| rest.starts_with(verdict))
        else {
            return;
        };
        let why = &rest[verdict.len()..];
        let why = after(why, ": ")
            .filter(|_| why.starts_with(": ") || why.starts_with(" with "))
            .unwrap_or_default();
        let basis = if is_final && log.source().pod.is_none() {
            Basis::Changed
        } else {
            basis
        };
        for name in names.split(", ").filter(|name| is_name(name)) {
            self.0
                .see(name, condition, Sighting::logged(basis, true, log), why);
        }
    }

    /// Those that are in trouble at the end.
    pub(crate) fn unwell(&self, end: Option<Time>) -> Vec<&str> {
        let is_unwell = |it: &&Subject| self.standing(it, end).is_some_and(|it| !it.is_over());
        self.0
            .subjects()
            .filter(is_unwell)
            .map(|it| it.name.as_str())
            .collect()
    }

    pub(crate) fn conclude(&self, out: &mut Conclusion) {
        cases::conclude(self, Client::Oc, out);
    }
}

impl Judge for Operators {
    type Facts = ();
    const RULE: Rule = OPERATOR_DEGRADED;
    const SUBJECTS: &str = "operators";
    const NO_EVIDENCE: &str = "no OpenShift objects";

    fn roster(&self) -> &Roster {
        &self.0
    }

    fn standing(&self, subject: &Subject, end: Option<Time>) -> Option<Standing> {
        let standing = self.0.standing(
            subject,
            end,
            SILENCE,
            subject.longest_outage >= NOTABLE_OUTAGE,
        )?;
        let is_awaited =
            subject.scope == AVAILABLE && subject.now.as_ref()?.basis == Basis::Repeats;
        let is_early = is_awaited && subject.longest_outage < NOTABLE_OUTAGE;
        Some(if standing == Standing::Alarm && is_early {
            Standing::Lead
        } else {
            standing
        })
    }

    fn groups<'a>(&self, subjects: Vec<&'a Subject>, _: Standing) -> Vec<Vec<&'a Subject>> {
        let of_rank = |wanted| {
            subjects
                .iter()
                .copied()
                .filter(move |subject| rank(&subject.name) == wanted)
        };
        vec![
            (0..=FOUNDATIONS.len() + DEPENDANTS.len())
                .flat_map(of_rank)
                .collect(),
        ]
    }

    fn word(&self, mut finding: Finding, group: &[&Subject], standing: Standing) -> Finding {
        let mut names: Vec<_> = group.iter().map(|subject| subject.name.as_str()).collect();
        names.dedup();
        let has = |condition| group.iter().any(|subject| subject.scope == condition);
        let state = match (has(DEGRADED), has(AVAILABLE)) {
            (true, true) if names.len() == 1 => "degraded and unavailable",
            (true, true) => "degraded or unavailable",
            (true, false) => "degraded",
            _ => "unavailable",
        };
        let (is, are) = (standing.tense("is", "was"), standing.tense("are", "were"));
        finding.title = match names[..] {
            [""] => format!("A cluster operator {is} {state}"),
            [name] => format!("Cluster operator {name} {is} {state}"),
            _ => format!("{} cluster operators {are} {state}", names.len()),
        };
        let listed =
            (names.len() > 1).then(|| sentence(&["The most basic first: ", &list(&names)]));
        let speaker = group.iter().find(|subject| !subject.why.is_empty());
        let why = speaker.map(|s| {
            sentence(&[
                if names.len() > 1 { &s.name } else { "It" },
                " says: ",
                &s.why,
            ])
        });
        finding.detail = listed.into_iter().chain(why).collect::<Vec<_>>().join(" ");
        if !names[0].is_empty() {
            finding = finding.subject("operator", list(&names)).next_step(format!(
                "Check the pods in the namespaces that the operator lists: `oc describe clusteroperator {}`.",
                shell(names[0])
            ));
        }
        if standing == Standing::Lead {
            finding = finding
                .unproven("That this is more than an install or upgrade under way. Add `oc get clusteroperators`.");
        }
        finding.count(1)
    }
}
