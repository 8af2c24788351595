mod lines;
mod object;
mod reboots;
mod rows;

use std::collections::BTreeMap;
use std::time::Duration;

use whydown_sdk::format_duration;
use whydown_sdk::prelude::*;
use whydown_text::{qualified, shell};

use crate::cases::{Judge, Standing};
use crate::inventory::{Inventory, PodName};
use crate::role::{self, Place, locate, workload_by_name};
use crate::roster::{Basis, Roster, Subject};
use crate::text::{list, sentence};

pub(crate) use lines::{LITERALS, named_pod};

pub(crate) const CRASH_LOOP: Rule = Rule::new("crash-loop", "A container keeps crashing")
    .meaning(
        "The kubelet holds a container in CrashLoopBackOff, or it has restarted many times and again just now. The \
         pods of one workload are one finding. The cause is in the log of the container's previous run.",
    )
    .look_alikes(
        "\"Back-off pulling image\" is a failed pull. Many containers crash a few times while a cluster installs, and \
         every reboot of a node adds a restart.",
    )
    .next_steps(&["Read the log of the run that crashed: `kubectl logs --previous POD`."])
    .collect("`kubectl get pods -A -o yaml`, and `kubectl logs --previous` of the container.")
    .symptom_only()
    .reach(Reach::Workload)
    .sources(&["Pods, Events and kubelet logs of Kubernetes 1.8 to 1.34, and listings of `crictl ps -a`"])
    .explains(&["operator-degraded", "pod-not-running", "install/control-plane-timeout"])
    .explained_by(&[
        "node-health/oom-kill",
        "node-health/limits-exhausted",
        "install/pod-cidr-missing",
        "etcd-election/quorum-lost",
        "etcd-health/data-corrupt",
        "etcd-health/membership-mismatch",
    ])
    .examples(&[
        Example::alarm("kube-system   coredns-6f9b4d7c58-x2v9k   0/1     CrashLoopBackOff   9 (2m ago)   27m"),
        Example::alarm("kube-scheduler-cp-1   1/1     Running   31 (90s ago)   3h"),
        Example::alarm(
            r#"Jun 11 09:41:07 cp-1 k3s[911]: E0611 09:41:07.220913     911 pod_workers.go:1298] "Error syncing pod, skipping" err="failed to \"StartContainer\" for \"api\" with CrashLoopBackOff: \"back-off 2m40s restarting failed container=api pod=shop-0_prod(5d1c)\"" pod="prod/shop-0""#,
        ),
        Example::alarm("shop-0   0/1   CrashLoopBackOff"),
        Example::alarm(
            r#"container "etcd" is waiting: CrashLoopBackOff: back-off 5m0s restarting failed container=etcd pod=etcd-cp-1_etcd(5d1c)"#,
        ),
        Example::alarm("7be1a09c   40c2e5a1   2 minutes ago   Exited   machine-config-server   41   d3f0c11a   mcs-x2v9k"),
        Example::quiet(
            "CONTAINER   IMAGE      CREATED         STATE     NAME          ATTEMPT   POD ID     POD\n\
             9ac01f3e    81d0b7c2   2 minutes ago   Running   agent         9         d3f0c11a   cni-x2v9k\n\
             7be1a09c    40c2e5a1   2 minutes ago   Exited    install-cni   9         d3f0c11a   cni-x2v9k",
        ),
        Example::quiet("kube-scheduler-cp-1   1/1     Running   31 (12d ago)   410d"),
        Example::quiet("  Normal   BackOff   20s (x9 over 3m)   kubelet   Back-off pulling image \"shop:2\""),
    ]);

pub(crate) const RESTARTS: Setting = Setting::new(
    "restarts",
    "5",
    "How many restarts make a crash loop of a container that is running again",
);

/// The kubelet doubles its delay from 10 s. This one follows the third crash in a row.
const ESTABLISHED_BACK_OFF: Duration = Duration::from_secs(40);
const ESTABLISHED_RESTARTS: u32 = 3;
/// The kubelet reports one delay several times.
const ESTABLISHED_REPORTS: u32 = 8;
const LONG_LOOP_REPORTS: u32 = 50;
const LONGEST_BACK_OFF: Duration = Duration::from_secs(5 * 60);
/// After a run this long, the kubelet itself forgets the earlier crashes.
const STABLE_RUN: Duration = Duration::from_secs(10 * 60);
const BRIEF_SILENCE: Duration = Duration::from_secs(90);
/// Further workloads share one finding.
const SEPARATE_WORKLOADS: usize = 4;

/// What is known of a pod's worst container.
#[derive(Default)]
pub(crate) struct Crash {
    container: String,
    node: String,
    /// The bundle that holds its kubelet's log.
    logged_in: String,
    restarts: u32,
    back_off: Duration,
    reports: u32,
    /// Of the last termination.
    reason: String,
    exit_code: Option<i64>,
    exit_proof: Option<Proof>,
    last_words: Option<Proof>,
    restless: Option<Restless>,
    /// The restarted containers that a listing shows running, and for how long.
    running: BTreeMap<String, Duration>,
}

/// A container that runs now, after many restarts. Only the time of the evidence tells whether it has settled.
struct Restless {
    started: Time,
    settled: Time,
    /// Whether it looks bad even without knowing that time.
    is_suspect: bool,
    /// When its last run ended, if it is ready now.
    stopped: Option<Time>,
}

impl Crash {
    fn is_established(&self) -> bool {
        self.back_off >= ESTABLISHED_BACK_OFF
            || self.restarts >= ESTABLISHED_RESTARTS
            || self.reports >= ESTABLISHED_REPORTS
    }

    fn was_long(&self) -> bool {
        self.back_off >= LONGEST_BACK_OFF || self.reports >= LONG_LOOP_REPORTS
    }

    /// Whether a listing shows the container running after its crashes. Nothing dates a listing, so it does not end
    /// a long loop, and ends an established one only by a run that outlasts the delay.
    fn is_running_again(&self) -> bool {
        let has_outlasted = |run: &Duration| *run > self.back_off.max(BRIEF_SILENCE);
        let run = self
            .running
            .get(&self.container)
            .filter(|_| !self.was_long());
        run.is_some_and(|run| !self.is_established() || has_outlasted(run))
    }

    fn ending(&self) -> Option<String> {
        let code = self.exit_code.map(|code| format!("exit code {code}"));
        let reason = Some(self.reason.clone()).filter(|reason| !reason.is_empty());
        match (code, reason) {
            (Some(code), Some(reason)) => Some(format!("{code} ({reason})")),
            (code, reason) => code.or(reason),
        }
    }

    fn hint(&self) -> Option<&'static str> {
        Some(match self.exit_code {
            _ if self.reason == "OOMKilled" => {
                "It ran out of memory: raise its limit, or find what makes it grow."
            }
            Some(137 | 143) => {
                "It was killed from outside: look for a failing liveness probe in `kubectl describe pod`."
            }
            Some(126..=128) => {
                "Its command could not be run: check the image and the pod's `command`."
            }
            Some(0) => {
                "It ends without an error: it was told to stop, or its command does not stay in the foreground."
            }
            _ => return None,
        })
    }
}

type Pod = Subject<Crash>;

#[derive(Default)]
pub(crate) struct Pods {
    roster: Roster<Crash>,
    many_restarts: u32,
    /// The latest time in any object, for evidence that has no logs.
    newest: Option<Time>,
    listing: rows::Listing,
    has_healthy_row: bool,
    stops: reboots::Stops,
}

impl Pods {
    pub(crate) fn new(many_restarts: u32) -> Self {
        Self {
            many_restarts,
            ..Self::default()
        }
    }

    pub(crate) fn note_time(&mut self, time: Option<Time>) {
        self.newest = self.newest.max(time);
    }
}

/// Judges the pods that have crashed by what is listed now.
#[derive(Clone, Copy)]
pub(crate) struct Loops<'a> {
    pub(crate) pods: &'a Pods,
    pub(crate) inventory: &'a Inventory,
}

impl<'a> Loops<'a> {
    pub(crate) fn is_reported(self, name: &PodName, end: Option<Time>) -> bool {
        let pod = self.pods.roster.get(&name.name, &name.namespace);
        pod.and_then(|pod| self.standing(pod, end)) == Some(Standing::Alarm)
    }

    fn place<'p>(self, pod: &'p Pod) -> Place<'p>
    where
        'a: 'p,
    {
        let listed = self
            .inventory
            .pods
            .get(&PodName::new(&pod.scope, &pod.name));
        let node = listed
            .map(|it| it.node.as_str())
            .filter(|it| !it.is_empty());
        let node = node.unwrap_or(&pod.facts.node);
        let owner = listed.and_then(|it| it.owner.as_deref());
        Place {
            namespace: &pod.scope,
            workload: owner.unwrap_or_else(|| workload_by_name(&pod.scope, &pod.name, node)),
            pod: &pod.name,
            node,
        }
    }

    /// Whether a pod that only lines show crashing has been deleted since, or its kubelet has long stopped complaining
    /// although it is alive.
    fn has_ceased(self, pod: &Pod) -> bool {
        pod.bad.last().is_some_and(|last| {
            self.inventory.is_gone(&pod.scope, &pod.name, last)
                || self.inventory.was_heard_after(
                    &pod.facts.logged_in,
                    &pod.facts.node,
                    last + STABLE_RUN,
                )
        })
    }
}

fn rank(pod: &Pod) -> u8 {
    role::rank(&pod.scope, &pod.name)
}

fn is_same_workload(a: Place<'_>, b: Place<'_>) -> bool {
    a.namespace == b.namespace && a.workload == b.workload
}

fn detail(pod: &Pod) -> String {
    let crash = &pod.facts;
    let container = if crash.container.is_empty() {
        "It".into()
    } else {
        ["Container ", &crash.container].concat()
    };
    let mut detail = match (crash.restarts, crash.back_off.is_zero()) {
        (0 | 1, true) => format!("{container} is restarted with a growing delay."),
        (0 | 1, false) => format!(
            "{container} waits {} before each restart.",
            format_duration(crash.back_off)
        ),
        (restarts, _) => format!("{container} has restarted {restarts} times."),
    };
    if let Some(ending) = crash.ending() {
        detail += &sentence(&[
            " Its last run ended with ",
            &ending,
            if pod.why.is_empty() { "" } else { ": " },
            &pod.why,
        ]);
    }
    detail
}

/// The finding for the pods of one workload, told by the first.
fn word_workload(
    mut finding: Finding,
    group: &[&Pod],
    workload: &str,
    standing: Standing,
) -> Finding {
    let (pod, crash) = (group[0], &group[0].facts);
    let crashes = standing.tense(
        if group.len() == 1 {
            "keeps crashing"
        } else {
            "keep crashing"
        },
        "kept crashing",
    );
    let workload = qualified(&pod.scope, workload);
    finding.title = match group {
        [_] if pod.name.is_empty() => format!("A pod {crashes}"),
        [_] => format!("Pod {} {crashes}", qualified(&pod.scope, &pod.name)),
        _ => format!("{} pods of {workload} {crashes}", group.len()),
    };
    let at = finding.evidence.len().min(1);
    finding.evidence.splice(
        at..at,
        crash.last_words.iter().chain(&crash.exit_proof).cloned(),
    );
    if !pod.name.is_empty() {
        let option = |flag: &str, value: &str| {
            if value.is_empty() {
                String::new()
            } else {
                [flag, &shell(value)].concat()
            }
        };
        let (namespace, container) = (option(" -n ", &pod.scope), option(" -c ", &crash.container));
        let offline = if rank(pod) == 0 {
            " With the API down, use `crictl ps -a` and `crictl logs` on the node."
        } else {
            ""
        };
        finding = finding.next_step(format!(
            "Read the log of the run that crashed: `kubectl logs --previous{namespace} {}{container}`.{offline}",
            shell(&pod.name)
        ));
        finding.next_steps.extend(crash.hint().map(String::from));
    }
    finding
        .detail(detail(pod))
        .key([&workload, standing.tense("", " (recovered)")].concat())
}

impl Judge for Loops<'_> {
    type Facts = Crash;
    const RULE: Rule = CRASH_LOOP;
    const SUBJECTS: &'static str = "pods";
    const NO_EVIDENCE: &'static str = "no Pod objects";

    fn roster(&self) -> &Roster<Crash> {
        &self.pods.roster
    }

    fn standing(&self, pod: &Pod, end: Option<Time>) -> Option<Standing> {
        let (crash, now) = (&pod.facts, pod.now.as_ref()?);
        if let Some(restless) = crash.restless.as_ref().filter(|_| !now.is_bad) {
            if restless
                .stopped
                .is_some_and(|time| self.pods.stops.were_many(&crash.node, time))
            {
                return Some(Standing::History);
            }
            // Only the objects tell until when it ran. A later log says nothing of it.
            let seen_until = end.min(pod.shown.as_ref().and_then(Proof::heard_until));
            return match seen_until
                .max(self.pods.newest)
                .filter(|time| *time > restless.started)
            {
                Some(time) if time < restless.settled => Some(Standing::Alarm),
                Some(_) if crash.was_long() => Some(Standing::Recovered),
                Some(_) => Some(Standing::History),
                None => Some(if restless.is_suspect {
                    Standing::Alarm
                } else {
                    Standing::Lead
                }),
            };
        }
        if now.is_bad && now.basis == Basis::Repeats && crash.is_running_again() {
            return Some(Standing::History);
        }
        if now.is_bad && now.basis == Basis::Repeats && self.has_ceased(pod) {
            return Some(if crash.was_long() {
                Standing::Recovered
            } else {
                Standing::History
            });
        }
        let silence = if crash.is_established() {
            STABLE_RUN
        } else {
            BRIEF_SILENCE
        };
        let is_notable = crash.was_long() || (now.is_bad && crash.is_established());
        self.pods.roster.standing(pod, end, silence, is_notable)
    }

    fn groups<'p>(&self, pods: Vec<&'p Pod>, standing: Standing) -> Vec<Vec<&'p Pod>> {
        let separate = match standing {
            Standing::Alarm => SEPARATE_WORKLOADS,
            Standing::History => 0,
            _ => 1,
        };
        let mut groups: Vec<Vec<&Pod>> = Vec::new();
        for pod in (0..3).flat_map(|wanted| pods.iter().filter(move |pod| rank(pod) == wanted)) {
            let place = self.place(pod);
            let own = groups
                .iter()
                .position(|group| is_same_workload(self.place(group[0]), place));
            match own.or((groups.len() > separate).then_some(separate)) {
                // The first pod tells the story, so it should be one whose state is known.
                Some(at)
                    if own.is_some() && pod.shown.is_some() && groups[at][0].shown.is_none() =>
                {
                    groups[at].insert(0, pod)
                }
                Some(at) => groups[at].push(pod),
                None => groups.push(vec![pod]),
            }
        }
        groups
    }

    fn word(&self, mut finding: Finding, group: &[&Pod], standing: Standing) -> Finding {
        let restarts = group.iter().map(|pod| u64::from(pod.facts.restarts)).sum();
        if restarts > 0 {
            finding.count = restarts;
        }
        let is_certain = |pod: &&Pod| {
            pod.facts.is_established() && pod.now.as_ref().is_some_and(|now| now.is_bad)
        };
        if standing == Standing::Lead
            || (standing == Standing::Alarm && !group.iter().any(is_certain))
        {
            finding.confidence = finding.confidence.min(Confidence::Likely);
            finding = finding
                .severity(Severity::Warning)
                .unproven("That it goes on. Run `kubectl get pods -A` again in ten minutes.");
        }
        let places = Vec::from_iter(group.iter().map(|pod| self.place(pod)));
        let finding = locate(finding, &places);
        if standing != Standing::History && places.iter().all(|it| is_same_workload(places[0], *it))
        {
            return word_workload(finding, group, places[0].workload, standing);
        }
        let names: Vec<_> = group
            .iter()
            .map(|pod| qualified(&pod.scope, &pod.name))
            .collect();

        let title = match standing {
            Standing::History => "Pods crashed briefly, and then settled".into(),
            _ => format!(
                "{} more pods {}",
                names.len(),
                standing.tense("keep crashing", "kept crashing")
            ),
        };
        finding.title(title).detail(sentence(&[&list(&names)]))
    }
}

/// Lets later lines overrule a healthy state: a container that has crashed before may do so again.
fn loosen(pod: &mut Pod) {
    if let Some(now) = pod.now.as_mut().filter(|now| !now.is_bad) {
        now.basis = Basis::Changed;
    }
}
