//! Installers and automation tools that end in an error.

use std::collections::BTreeMap;

use whydown_sdk::prelude::*;
use whydown_text::Search;

use crate::grade::Grade;
use crate::layer::Layer;
use crate::said::{LastWords, Said};
use crate::streams::Streams;
use crate::{clause, trail};

pub(crate) const COMMAND_FAILED: Rule = Rule::new("command-failed", "A command ends in an error")
    .meaning(
        "An installer, kubeadm, minikube, kind, kubectl, Ansible, Helm or Terraform gave up, and no later run succeeded. The \
         title is its reason. One that only ran out of time is a symptom.",
    )
    .look_alikes("Ansible goes on after a task that is marked `...ignoring`, and minikube retries kubeadm before it gives up.")
    .next_steps(&["Mend what the message names, and run the command again."])
    .collect("All of the command's output, with its most verbose option.")
    .fallback()
    .reach(Reach::Cluster)
    .explains(&["install/provisioning-failed", "install/control-plane-timeout", "bootstrap-teardown/bootstrap-incomplete"])
    .sources(&["The messages with which each tool's `main` reports an error, and its last line on success"])
    .examples(&[
        Example::alarm("error execution phase certs/gizmo: opening ledger: shard 7 is sealed"),
        Example::alarm("Error: INSTALLATION FAILED: rendering widgets: the value `size` must be even"),
        Example::alarm("fatal: [m0]: FAILED! => {\"changed\": false, \"msg\": \"shard 7 is sealed\"}"),
        Example::alarm(
            "fatal: [m0]: FAILED! => {\"changed\": false, \"msg\": \"shard 7 is sealed\"}\n\
             fatal: [m1]: FAILED! => {\"changed\": false, \"msg\": \"bus is asleep\"}\n\
             m1 : ok=9    changed=2    unreachable=0    failed=0    skipped=0    rescued=1",
        ),
        Example::alarm("Error: UPGRADE FAILED: the value `size` must be even\nApply complete! Resources: 1 added"),
        Example::quiet("fatal: [m0]: FAILED! => {\"changed\": false, \"msg\": \"shard 7 is sealed\"}\n...ignoring"),
        Example::quiet(
            "error execution phase certs/gizmo: opening ledger: shard 7 is sealed\n\
             Your Kubernetes control-plane has initialized successfully!",
        ),
    ]);

/// How a tool says that it gave up, and that it succeeded.
struct Tool {
    name: &'static str,
    failures: &'static [&'static str],
    successes: &'static [&'static str],
}

pub(crate) const INSTALLER: &str = "openshift-install";
const KUBECTL: &str = "kubectl";
/// What people get for a mistyped name, a pod that has not started, or a login that lacks rights.
const EVERYDAY_REFUSALS: &[&str] = &[
    "(NotFound)",
    "(BadRequest)",
    "(AlreadyExists)",
    "(Unauthorized)",
    " cannot list ",
    " cannot get ",
];
const ANSIBLE: &str = "Ansible";
/// These set a cluster up, so their success has dealt with whatever failed on the way. Helm's has not.
const SETTING_UP: [&str; 4] = ["minikube", "kind", "kubeadm", INSTALLER];
const TOOLS: &[Tool] = &[
    Tool {
        name: "minikube",
        failures: &["Exiting due to "],
        successes: &["Done! kubectl is now configured"],
    },
    Tool {
        name: "kind",
        failures: &["ERROR: failed to create cluster"],
        successes: &["You can now use your cluster"],
    },
    Tool {
        name: ANSIBLE,
        failures: &[": FAILED! => ", ": UNREACHABLE! => ", "| FAILED! => "],
        successes: &["unreachable=0    failed=0"],
    },
    Tool {
        name: "kubeadm",
        failures: &["error execution phase "],
        successes: &[
            "has initialized successfully",
            "This node has joined the cluster",
            "[upgrade] SUCCESS!",
        ],
    },
    Tool {
        name: INSTALLER,
        failures: &[
            "failed to generate asset",
            "failed to load asset",
            "failed to initialize the cluster",
            "Bootstrap failed to complete",
        ],
        successes: &["Install complete!"],
    },
    Tool {
        name: KUBECTL,
        failures: &[
            "Error from server",
            "Unable to connect to the server",
            "\" is invalid:",
        ],
        successes: &[],
    },
    Tool {
        name: "Helm",
        failures: &["INSTALLATION FAILED: ", "UPGRADE FAILED: "],
        successes: &["STATUS: deployed"],
    },
    Tool {
        name: "Terraform",
        failures: &["│ Error: ", "Error applying plan"],
        successes: &["Apply complete!"],
    },
];

/// kubeadm lists the checks that failed below its own error.
const FAILED_CHECK: &str = "[ERROR ";
const DETAIL_LINES: u64 = 20;
const MAX_RUNS: usize = 2000;

pub(crate) fn failure_literals() -> impl Iterator<Item = &'static str> {
    TOOLS.iter().flat_map(|tool| tool.failures).copied()
}

pub(crate) fn success_literals() -> impl Iterator<Item = &'static str> {
    TOOLS.iter().flat_map(|tool| tool.successes).copied()
}

pub(crate) fn is_failure(said: &Said) -> bool {
    said.reason.starts_with(FAILED_CHECK) || failure_literals().any(|it| said.reason.has(it))
}

fn has_any(log: &Log<'_>, literals: &[&str]) -> bool {
    log.literals().any(|literal| literals.contains(&literal))
}

/// The last word of one tool in one source.
struct Run {
    words: LastWords,
    /// The line of its failure.
    line: u64,
    tally: Tally,
    has_succeeded: bool,
}

#[derive(Default)]
pub(crate) struct Commands {
    /// By source, tool and Ansible's target.
    runs: BTreeMap<(u32, &'static str, String), Run>,
    /// The line in each source at which a cluster was last set up.
    successes: BTreeMap<u32, u64>,
    has_overflowed: bool,
}

impl Commands {
    /// Whether the line is a tool's word that it succeeded.
    pub(crate) fn success(&mut self, log: &Log<'_>) -> bool {
        let tool = TOOLS.iter().find(|tool| has_any(log, tool.successes));
        tool.map(|tool| self.succeed(tool, log)).is_some()
    }

    /// Whether the line is a tool's word that it failed, or a part of that.
    pub(crate) fn failure(&mut self, log: &Log<'_>, said: &Said, streams: &Streams) -> bool {
        // A pod's or a unit's failure is its program's exit.
        let is_of_a_program =
            log.program().is_some() && log.source().attribute("command").is_none();
        if is_of_a_program {
            return false;
        }
        let own = log.source().attribute("command");
        let is_installers_own = own == Some(INSTALLER) && said.grade == Grade::Fatal;
        let is_from_a_logger = |tool: &Tool| tool.name == KUBECTL && said.has_level;
        let tool = TOOLS
            .iter()
            .find(|tool| has_any(log, tool.failures) && !is_from_a_logger(tool))
            .map(|tool| tool.name);
        match tool.or(is_installers_own.then_some(INSTALLER)) {
            _ if log.is_in_baseline() => false,
            Some(_) if log.field("ignored").is_some() => true,
            // Collectors and installers run it all the time, and carry on.
            Some(KUBECTL)
                if !log.source().is_excerpt()
                    || EVERYDAY_REFUSALS.iter().any(|it| said.reason.has(it)) =>
            {
                true
            }
            // The log of a finished install goes on with later commands, such as `gather`.
            Some(INSTALLER) if tool.is_none() && self.successes.contains_key(&log.source().id) => {
                true
            }
            Some(tool) => {
                self.fail(tool, log, said, streams);
                true
            }
            None => said.grade >= Grade::Trouble && self.add_detail(log, said),
        }
    }

    fn succeed(&mut self, tool: &Tool, log: &Log<'_>) {
        if SETTING_UP.contains(&tool.name) && self.successes.len() < MAX_RUNS {
            let line = self.successes.entry(log.source().id).or_default();
            *line = log.line().max(*line);
        }
        let host = log.message().split_whitespace().next().unwrap_or_default();
        for ((source, _, target), run) in self.runs.iter_mut().filter(|it| it.0.1 == tool.name) {
            let is_later = match *source == log.source().id {
                true => log.line() > run.line,
                false => run.tally.last().is_some() && log.time() > run.tally.last(),
            };
            run.has_succeeded |= is_later && (tool.name != ANSIBLE || target == host);
        }
    }

    fn fail(&mut self, tool: &'static str, log: &Log<'_>, said: &Said, streams: &Streams) {
        let target = log.host().filter(|_| tool == ANSIBLE).unwrap_or_default();
        let key = (log.source().id, tool, target.to_owned());
        if self.runs.len() >= MAX_RUNS && !self.runs.contains_key(&key) {
            self.has_overflowed = true;
            return;
        }
        let said = Said {
            grade: Grade::Fatal,
            ..said.clone()
        };
        let mut tally = self
            .runs
            .remove(&key)
            .filter(|it| !it.has_succeeded)
            .map(|it| it.tally)
            .unwrap_or_default();
        tally.add(said.proof.clone());
        // A tool that waited in vain does not know why, whatever else it printed meanwhile.
        let before = streams.before(log);
        let mut words = LastWords::at(
            &said,
            if is_about_waiting(&said.reason) {
                &[]
            } else {
                &before
            },
        );
        before
            .iter()
            .rev()
            .filter(|it| it.grade >= Grade::Error)
            .for_each(|it| words.add(it));
        let run = Run {
            words,
            line: log.line(),
            tally,
            has_succeeded: false,
        };
        self.runs.insert(key, run);
    }

    /// A tool may print the checks that failed, or a command's output, below its own error.
    fn add_detail(&mut self, log: &Log<'_>, said: &Said) -> bool {
        let source = log.source().id;
        let runs = self
            .runs
            .range_mut((source, "", String::new())..(source + 1, "", String::new()));
        let is_just_above =
            |run: &Run| log.line() > run.line && log.line() - run.line <= DETAIL_LINES;
        let Some((_, run)) = runs
            .filter(|(_, run)| is_just_above(run))
            .max_by_key(|(_, run)| run.line)
        else {
            return false;
        };
        let known = &run.words.reason;
        let is_first_check =
            said.reason.starts_with(FAILED_CHECK) && !known.reason.starts_with(FAILED_CHECK);
        let lacks_a_reason = clause::is_vague(&known.reason) || known.reason.ends_with(':');
        let says_more =
            lacks_a_reason && clause::telling(&said.reason) > 1 && !is_about_waiting(&known.reason);
        // A warning is taken only for want of an error.
        let is_worse = known.grade == Grade::Trouble
            && said.grade > Grade::Trouble
            && clause::telling(&said.reason) > 0;
        if is_first_check || says_more || is_worse {
            run.words.prefer(said);
        } else {
            run.words.add(said);
        }
        is_first_check || says_more || is_worse
    }

    pub(crate) fn conclude(&self, out: &mut Conclusion) {
        for ((source, tool, _), run) in &self.runs {
            let is_dealt_with = self.successes.get(source) > Some(&run.line);
            let is_over = run.has_succeeded || is_dealt_with;
            out.report(run.finding(tool, is_over));
        }
        if self.has_overflowed {
            out.incomplete(format!("it follows {MAX_RUNS} failed commands, and left the rest out; analyze a part of the evidence at a time"));
        }
    }
}

impl Run {
    fn finding(&self, tool: &str, is_over: bool) -> Finding {
        let reason = &self.words.reason;
        let title = format!("{tool} fails: {}", clause::innermost(&reason.reason));
        let finding = Finding::new(&COMMAND_FAILED)
            .tally(&self.tally)
            .subject("command", tool);
        let mut finding = self.words.quote_in(finding).key(&title).title(title);
        if is_over {
            return finding.state(State::Recovered).severity(Severity::Info);
        }
        let is_unanswered = matches!(
            trail::blamed_by(reason),
            Some(Layer::ApiServer | Layer::Kubelet)
        );
        if clause::is_vague(&reason.reason) || is_unanswered || is_about_waiting(&reason.reason) {
            finding = finding
                .symptom_only()
                .ended_by("cluster-state/install-done");
            finding = finding.next_step("It only waited in vain. The reason is on the machines: collect their journals and container logs.");
        }
        // An install may come to its end after the installer has given up.
        if tool == INSTALLER {
            finding = finding.ended_by("cluster-state/install-done");
        }
        finding
    }
}

fn is_about_waiting(reason: &str) -> bool {
    [
        "to initialize the cluster",
        "Bootstrap failed to complete",
        "wait-control-plane",
    ]
    .iter()
    .any(|it| reason.has(it))
}
