use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use whydown_sdk::format_duration;
use whydown_sdk::prelude::*;
use whydown_text::{qualified, shell};

use crate::inventory::{Held, Inventory, Lasted, Pod, PodName, Stage};
use crate::role::{Place, locate, rank, workload_by_name};
use crate::text::{Client, list, sentence};

macro_rules! listed {
    ($row:literal) => {
        concat!("NAMESPACE   NAME   READY   STATUS   RESTARTS   AGE\n", $row)
    };
}

pub(crate) const POD_NOT_RUNNING: Rule = Rule::new("pod-not-running", "A pod is not running")
    .meaning(
        "A pod has been Pending, creating its containers, in its init containers, or running but not ready, for \
         longer than a start takes: one minute if it shows a reason such as a failed pull, and otherwise five. The \
         pods of one workload are one finding. The cause is in the pod's Events.",
    )
    .look_alikes(
        "A pod that is only starting, waits at a scheduling gate, has completed, or was evicted and replaced is no fault. \
         A container that starts and exits is a crash loop.",
    )
    .next_steps(&["Read the pod's Events: `kubectl describe pod POD`."])
    .collect("`kubectl get pods,events -A -o yaml`")
    .symptom_only()
    .reach(Reach::Workload)
    .explains(&["operator-degraded"])
    .explained_by(&[
        "image-pull/back-off",
        "image-pull/not-found",
        "image-pull/unauthorized",
        "image-pull/rate-limited",
        "image-pull/registry-unreachable",
        "node-health/cni-not-ready",
        "node-health/runtime-down",
        "node-health/disk-full",
        "node-health/pleg",
    ])
    .sources(&["Listings of Kubernetes 1.8 to 1.34, in the forms that `kubectl get` and `describe` print"])
    .examples(&[
        Example::alarm(
            "NAME                   READY   STATUS              RESTARTS   AGE\n\
             web-6f9b4d7c58-x2v9k   0/1     ContainerCreating   0          27m",
        ),
        Example::alarm(listed!("shop   db-0   0/1   Init:0/2   0   14m")),
        Example::alarm(listed!("shop   db-0   0/1   CreateContainerConfigError   0   95s")),
        Example::alarm(listed!("shop   db-0   1/2   Running   0   3h")),
        Example::lead(listed!("shop   db-0   0/1   Pending   0   70s")),
        Example::quiet(listed!("shop   db-0   0/1   ContainerCreating   0   95s")),
        Example::quiet(listed!("shop   db-0   0/1   Running   1 (9s ago)   3h")),
        Example::quiet(listed!("shop   train-x2v9k   0/1   SchedulingGated   0   3h")),
        Example::quiet(listed!("shop   backup-28512345-x2v9k   0/1   Completed   0   3h")),
        Example::quiet(listed!("shop   web-6f9b4d7c58-x2v9k   0/1   Evicted   0   3h")),
        Example::quiet(listed!("shop   db-0   0/1   CrashLoopBackOff   9 (2m ago)   27m")),
    ]);

/// No pod is expected to be ready sooner.
pub(crate) const STARTING: Duration = Duration::from_secs(30);
/// A failed pull or a full cluster may mend itself within this time.
const FAILING: Duration = Duration::from_secs(60);
/// Up to this long, a pod that shows no failure is not worth a word.
pub(crate) const PULLING: Duration = Duration::from_secs(2 * 60);
/// A large image or a slow start takes up to this long.
const SLOW: Duration = Duration::from_secs(5 * 60);
/// Further workloads share one finding.
const SEPARATE_WORKLOADS: usize = 8;
const QUOTES: usize = 3;

struct Stuck<'a> {
    place: Place<'a>,
    stage: Stage,
    /// In words that follow "it is", and what the object says besides.
    state: &'a str,
    message: &'a str,
    proof: Option<&'a Proof>,
    since: Option<Time>,
    lasted: Option<Lasted>,
    listed: Option<Time>,
    is_sure: bool,
}

fn has_failed_sync(inventory: &Inventory, pod: &PodName, time: Time) -> bool {
    let complaint = inventory.complaints.by_pod.get(pod);
    complaint.is_some_and(|it| it.shows_failure_at(time))
}

impl<'a> Stuck<'a> {
    fn of(inventory: &'a Inventory, name: &'a PodName, pod: &'a Pod) -> Option<Self> {
        let now = pod.trouble.as_deref()?;
        let lasted = inventory.lasted(pod);
        if !matches!(now.stage, Stage::NotStarted | Stage::Unready) {
            return None;
        }
        // A row may be the newest form, and an object still say why.
        let earlier = pod.earlier.as_deref();
        let fuller =
            earlier.filter(|it| it.stage == now.stage && (it.is_failure() || !now.is_failure()));
        let trouble = fuller.unwrap_or(now);
        let listed = inventory.listed_at(pod);
        let is_failing = trouble.is_failure()
            || listed.is_some_and(|time| has_failed_sync(inventory, name, time));
        let is_under = |limit| lasted.is_some_and(|it| it.is_under(limit));
        // A scheduler takes seconds, and a pull or a first probe may take minutes.
        let is_unscheduled = trouble.status == "Pending" && pod.node.is_empty();
        if !is_failing && is_under(if is_unscheduled { STARTING } else { PULLING }) {
            return None;
        }
        let is_sure = match is_failing {
            true => !is_under(FAILING),
            false => lasted.is_some_and(|it| it.least() >= SLOW),
        };
        Some(Self {
            place: pod.place(name),
            stage: trouble.stage,
            state: match trouble.stage {
                Stage::Unready => "running, but not ready",
                _ if trouble.status.is_empty() => "Pending",
                _ => &trouble.status,
            },
            message: &trouble.message,
            proof: trouble.proof.as_ref(),
            since: trouble.since,
            lasted,
            listed,
            is_sure,
        })
    }

    /// A pod of a described node, of which the node's runtime runs no container.
    fn held(inventory: &Inventory, pod: &Held<'a>, listed: Time) -> Option<Self> {
        let Held { name, row, .. } = *pod;
        let is_failing = has_failed_sync(inventory, name, listed);
        // With an exited container and no complaint, it is between two containers or two runs.
        let has_no_cause = pod.sandbox.is_some() && !is_failing;
        let age = row.age.filter(|age| {
            (is_failing || *age >= PULLING) && pod.is_running == Some(false) && !has_no_cause
        })?;
        Some(Self {
            place: Place {
                namespace: &name.namespace,
                workload: workload_by_name(&name.namespace, &name.name, &row.node),
                pod: &name.name,
                node: &row.node,
            },
            stage: Stage::NotStarted,
            state: "on its node, with no container running",
            message: "",
            proof: Some(&row.proof),
            since: None,
            lasted: None,
            listed: Some(listed),
            // Its age does not tell for how long: the node may just have been restarted.
            is_sure: is_failing && age >= FAILING,
        })
    }

    fn detail(&self, pods: usize) -> String {
        let Self { state, message, .. } = *self;
        let lasted = match self.lasted {
            Some(Lasted::For(time)) => format!(" after {}", format_duration(time)),
            _ => String::new(),
        };
        let who = if pods == 1 { "It" } else { self.place.pod };
        let colon = if message.is_empty() { "" } else { ": " };
        sentence(&[who, " is ", state, &lasted, colon, message])
    }
}

fn base_finding(group: &[Stuck<'_>]) -> Finding {
    let mut finding = Finding::new(&POD_NOT_RUNNING).count(group.len() as u64);
    let proofs = group.iter().filter_map(|pod| pod.proof.cloned());
    finding.evidence.extend(proofs.take(QUOTES));
    // A row's age is not exact enough to tell what came first, so it stays undated.
    let began = group.iter().map(|pod| pod.since).min().flatten();
    if let Some(began) = began {
        let listed = group.iter().filter_map(|pod| pod.listed).max();
        finding = finding.period(began, listed.unwrap_or(began).max(began));
    }
    if !group.iter().any(|pod| pod.is_sure) {
        finding = finding
            .confidence(Confidence::Possible)
            .unproven("That it is more than a slow start. List the pods again in five minutes.");
    }
    locate(finding, &Vec::from_iter(group.iter().map(|pod| pod.place)))
}

fn of_workload(group: &[Stuck<'_>], has_running_replica: bool) -> Finding {
    let first = &group[0];
    let Place {
        namespace,
        workload,
        pod,
        ..
    } = first.place;
    let state = match first.stage {
        Stage::Unready => "not ready",
        _ => "not running",
    };
    let workload = qualified(namespace, workload);
    let mut finding = base_finding(group).detail(first.detail(group.len()));
    finding.title = match group.len() {
        1 if pod.is_empty() => format!("A pod is {state}"),
        1 => format!("Pod {} is {state}", qualified(namespace, pod)),
        count => format!("{count} pods of {workload} are {state}"),
    };
    if has_running_replica && finding.reach != Some(Reach::Node) {
        finding.severity = Severity::Warning;
    }
    if !pod.is_empty() {
        let arguments = match namespace {
            "" => format!("describe pod {}", shell(pod)),
            _ => format!("describe pod -n {} {}", shell(namespace), shell(pod)),
        };
        finding = finding.next_step(format!("Read the pod's Events: `kubectl {arguments}`."));
    }
    finding.key(workload)
}

fn of_the_rest(rest: &[Stuck<'_>]) -> Finding {
    let names = Vec::from_iter(
        rest.iter()
            .map(|it| qualified(it.place.namespace, it.place.pod)),
    );

    let title = match rest.len() {
        1 => "1 more pod is not running".into(),
        count => format!("{count} more pods are not running"),
    };
    base_finding(rest)
        .next_step("List them with their nodes: `kubectl get pods -A -o wide`.")
        .key("more")
        .title(title)
        .detail(sentence(&[&list(&names)]))
}

/// `is_looping` tells the pods that the crash-loop rule reports.
pub(crate) fn conclude(
    inventory: &Inventory,
    is_looping: impl Fn(&PodName) -> bool,
    client: Client,
    out: &mut Conclusion,
) {
    let mut by_workload = BTreeMap::<_, Vec<Stuck<'_>>>::new();
    let (mut running, mut is_any_listed) = (BTreeSet::new(), false);
    for (name, pod) in inventory.present_pods() {
        let Place {
            namespace,
            workload,
            ..
        } = pod.place(name);
        is_any_listed = true;
        if pod.is_running() {
            running.insert((namespace, workload));
        } else if let Some(stuck) = Stuck::of(inventory, name, pod).filter(|_| !is_looping(name)) {
            by_workload
                .entry((namespace, workload))
                .or_default()
                .push(stuck);
        }
    }
    for (pod, listed) in inventory
        .held_pods()
        .filter(|(pod, _)| !is_looping(pod.name))
    {
        is_any_listed = true;
        if let Some(stuck) = Stuck::held(inventory, &pod, listed) {
            let workload = (stuck.place.namespace, stuck.place.workload);
            by_workload.entry(workload).or_default().push(stuck);
        }
    }
    match (by_workload.is_empty(), is_any_listed) {
        (true, true) => out.ruled_out(&POD_NOT_RUNNING, "none of the listed pods shows it", None),
        (true, false) => out.no_evidence(&POD_NOT_RUNNING, "no Pod objects"),
        (false, _) => {}
    }
    let mut in_order = BTreeMap::new();
    for (workload, mut group) in by_workload {
        // The first pod tells the story.
        let surest = group.iter().position(|pod| pod.is_sure);
        group.swap(0, surest.unwrap_or(0));
        let rank = rank(workload.0, group[0].place.pod);
        let is_unquoted = group.iter().all(|pod| pod.proof.is_none());
        in_order.insert((is_unquoted, surest.is_none(), rank, workload), group);
    }
    let (mut groups, mut findings) = (in_order.into_iter(), Vec::new());
    for ((.., workload), group) in groups.by_ref().take(SEPARATE_WORKLOADS) {
        findings.push(of_workload(&group, running.contains(&workload)));
    }
    let rest = Vec::from_iter(groups.flat_map(|(_, group)| group));
    findings.extend((!rest.is_empty()).then(|| of_the_rest(&rest)));
    for finding in findings {
        if finding.evidence.is_empty() {
            out.incomplete(format!(
                "there was no room to keep a quote for this: {}",
                finding.title
            ));
        } else {
            out.report(client.word(finding));
        }
    }
}
