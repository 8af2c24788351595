//! Warnings about objects: Events, what the kubelet says of a pod, and why a container waits.

use std::collections::BTreeMap;
use std::time::Duration;

use whydown_sdk::prelude::*;
use whydown_text::{Search, workload_of_pod};

use super::rule::{OBJECT_FAILING, about};
use super::wording::{
    is_a_failed_sync, is_about_a_pod, is_an_operators_condition, mentions_a_pod, says_nothing,
};
use crate::grade::Grade;
use crate::layer::Layer;
use crate::room::{Limit, Room};
use crate::said::Said;
use crate::template::Habit;
use crate::{clause, template, trail};

/// These say that something is retried or was stopped, and other rules report that.
const WITHOUT_A_REASON: &[&str] = &[
    "BackOff",
    "Back-off",
    "ErrImagePull",
    "network is not ready",
    "NetworkPluginNotReady",
];
const WAITING_IS_NORMAL: &[&str] = &["ContainerCreating", "PodInitializing"];
/// Once or twice is a race that a retry wins.
const LASTING_REPEATS: u64 = 3;
const LASTING: Duration = Duration::from_secs(30);
/// The kubelet and the controllers retry at most this far apart, and an Event series is rewritten every 30 minutes.
const SILENCE: Duration = Duration::from_secs(6 * 60);
const SERIES_SILENCE: Duration = Duration::from_secs(36 * 60);
const MAX_WARNINGS: usize = 20_000;
const LIMIT: Limit = Limit {
    entries: MAX_WARNINGS,
    silence: SERIES_SILENCE,
};
const REPORTED: usize = 20;
const QUOTES: usize = 6;

fn name_of(pod: &Resource<'_>) -> (String, String) {
    (
        pod.namespace().unwrap_or_default().into(),
        pod.name().into(),
    )
}

/// The object that is warned of.
#[derive(Clone, Default)]
struct Object {
    kind: String,
    namespace: String,
    name: String,
    node: String,
}

struct Warning {
    object: Object,
    said: Said,
    tally: Tally,
    /// Since when it has come, by the Event's own account.
    first: Option<Time>,
    silence: Duration,
    /// Someone picked it, or it is a state.
    needs_no_repeats: bool,
    /// In a table, how long before that was printed it last came.
    age: Option<Duration>,
}

/// Namespace, workload and template.
type Key = (String, String, u64);

#[derive(Default)]
pub(crate) struct Warnings {
    all: BTreeMap<Key, Warning>,
    /// The pods that a table shows as running, and their ReplicaSets, each with the age of its youngest.
    running: BTreeMap<String, Duration>,
    /// The keys of the warnings that a pod's own status gave, by its namespace and name.
    stated: BTreeMap<(String, String), Vec<Key>>,
    room: Room,
}

impl Warning {
    fn new(object: Object, said: Said, source: &Source) -> Self {
        Self {
            object,
            said,
            tally: Tally::default(),
            first: None,
            silence: SILENCE,
            needs_no_repeats: source.is_excerpt(),
            age: None,
        }
    }

    fn workload(&self) -> &str {
        let node = Some(self.object.node.as_str()).filter(|it| !it.is_empty());
        workload_of_pod(&self.object.name, node)
    }

    fn key(&self) -> Key {
        let (namespace, workload) = (self.object.namespace.clone(), self.workload().into());
        (namespace, workload, template::of(&self.said.reason))
    }

    fn goes_on(&self, end: Option<Time>) -> bool {
        let is_stale = self.age > Some(self.silence) && !self.needs_no_repeats;
        !is_stale && self.tally.state_after(end, self.silence) == State::Ongoing
    }

    fn is_lasting(&self) -> bool {
        let span = self.tally.last().zip(self.first.or(self.tally.first()));
        let is_long = span.is_none_or(|(last, first)| last.since(first) >= LASTING);
        self.needs_no_repeats || (self.tally.count() >= LASTING_REPEATS && is_long)
    }

    /// The same for the warnings that make one finding.
    fn identity(&self) -> u64 {
        let last = self.said.reason.rsplit(": ").next().unwrap_or_default();
        match self.object.name.is_empty() && self.object.kind == "ClusterOperator" {
            true => 0,
            false => template::of(&last.replace(['\\', '"'], "")),
        }
    }

    fn join(&self, finding: &mut Finding) {
        if finding.evidence.len() < QUOTES {
            finding.evidence.push(self.said.proof.clone());
        }
    }

    fn finding(&self, out: &mut Conclusion) -> Finding {
        let Object {
            kind,
            namespace,
            name,
            node,
        } = &self.object;
        let reason = &self.said.reason;
        let mut finding = Finding::new(&OBJECT_FAILING).tally(&self.tally);
        finding.evidence = vec![self.said.proof.clone()];
        if let Some((first, last)) = self.first.zip(self.tally.last()) {
            finding = finding.period(first, last);
        }
        let name = if kind == "Pod" { self.workload() } else { name };
        let mut finding = about(finding, kind, namespace, name, &self.said, out)
            .key(format!(
                "{kind} {namespace} {name} {:x}",
                template::of(reason)
            ))
            .confidence(Confidence::Likely)
            .unproven("That no other fault lies behind it.")
            .ended_by("cluster-state/cluster-well");
        if !node.is_empty() {
            finding = finding.seen_on(node);
        }
        if !self.needs_no_repeats && template::habit(template::of(reason)) != Habit::Unseen {
            finding = finding
                .confidence(Confidence::Possible)
                .unproven("That it does harm: healthy clusters have such warnings too.");
        }
        if kind == "ClusterOperator" {
            finding = finding.reach(Reach::Cluster);
        }
        finding.symptom_only =
            says_nothing(reason) || trail::blamed_by(&self.said) == Some(Layer::ApiServer);
        finding
    }
}

impl Warnings {
    fn add(&mut self, new: Warning, repeats: u64) {
        if WITHOUT_A_REASON
            .iter()
            .any(|word| new.said.reason.has(word))
            || !new.said.is_a_sentence()
        {
            return;
        }
        let key = new.key();
        let (now, last) = (new.said.time(), |it: &Warning| it.tally.last());
        if !self.all.contains_key(&key) && !self.room.make(&mut self.all, &LIMIT, now, last) {
            return;
        }
        let old = self.all.remove(&key);
        let mut warning = Warning {
            tally: old.as_ref().map(|it| it.tally.clone()).unwrap_or_default(),
            ..new
        };
        warning.first = warning
            .first
            .into_iter()
            .chain(old.and_then(|it| it.first))
            .min();
        warning.tally.add_many(warning.said.proof.clone(), repeats);
        self.all.insert(key, warning);
    }

    pub(crate) fn event(&mut self, log: &Log<'_>) {
        if log.level() < Some(Level::Warning) || log.is_in_baseline() {
            return;
        }
        let field = |name| log.field(name).unwrap_or_default().to_owned();
        let object = Object {
            kind: field("kind"),
            namespace: field("namespace"),
            name: field("name"),
            node: log.host().unwrap_or_default().into(),
        };
        let proof = log.cite_at(clause::focus(log.message()));
        let warning = Warning {
            first: Time::parse(&field("first-time")),
            silence: if log.field("series").is_some() {
                SERIES_SILENCE
            } else {
                SILENCE
            },
            needs_no_repeats: false,
            ..Warning::new(object, Said::in_object(log.message(), proof), log.source())
        };
        self.add(warning, field("count").parse().unwrap_or(1));
    }

    /// A row of a table or of a description.
    pub(crate) fn row(&mut self, event: &Resource<'_>) {
        if event.text("/type") != Some("Warning") {
            return;
        }
        let text = |pointer| event.text(pointer).unwrap_or_default();
        let object = Object {
            kind: text("/involvedObject/kind").into(),
            namespace: event
                .namespace()
                .unwrap_or(text("/involvedObject/namespace"))
                .into(),
            name: text("/involvedObject/name").into(),
            node: String::new(),
        };
        let time = Time::parse(text("/lastTimestamp")).or(event.time());
        let said = Said::in_object(text("/message"), event.cite("/message").at(time));
        let warning = Warning {
            first: Time::parse(text("/firstTimestamp")),
            age: whydown_sdk::parse_duration(text("/printed/lastSeen")),
            ..Warning::new(object, said, event.source())
        };
        self.add(
            warning,
            event.value("/count").and_then(Json::as_u64).unwrap_or(1),
        );
    }

    /// Whether the line is an account of a pod that cannot start.
    pub(crate) fn line(&mut self, log: &Log<'_>, said: &Said) -> bool {
        if said.grade < Grade::Trouble {
            return false;
        }
        if log.source().is_excerpt() && is_an_operators_condition(&said.reason) {
            let object = Object {
                kind: "ClusterOperator".into(),
                ..Object::default()
            };
            self.add(Warning::new(object, said.clone(), log.source()), 1);
            return true;
        }
        if log.source().is_excerpt() && is_a_failed_sync(said) {
            self.add(
                Warning::new(Object::default(), said.clone(), log.source()),
                1,
            );
            return true;
        }
        // The reason may stand on the next lines.
        let is_in_a_row = || log.source().is_excerpt() && mentions_a_pod(&said.reason);
        if !(is_about_a_pod(&said.reason) || is_in_a_row()) || said.reason.ends_with(':') {
            return false;
        }
        let (namespace, name) = log
            .field("pod")
            .and_then(|pod| pod.split_once('/'))
            .unwrap_or_default();
        let object = Object {
            kind: "Pod".into(),
            namespace: namespace.into(),
            name: name.into(),
            node: log.node().unwrap_or_default().into(),
        };
        self.add(Warning::new(object, said.clone(), log.source()), 1);
        true
    }

    /// A table has no date, and so gives no fact. Its ages still tell what came after a row of Events.
    pub(crate) fn pod_row(&mut self, pod: &Resource<'_>) -> Option<()> {
        let (ready, all) = pod.text("/printed/ready")?.split_once('/')?;
        let age = whydown_sdk::parse_duration(pod.text("/printed/age")?)?;
        let (replica_set, _) = pod.name().rsplit_once('-')?;
        if ready == all && self.running.len() < MAX_WARNINGS {
            self.running.insert(pod.name().into(), Duration::ZERO);
            let youngest = self.running.entry(replica_set.into()).or_insert(age);
            *youngest = age.min(*youngest);
        }
        Some(())
    }

    /// Takes back what its status said, unless another replica has said so since.
    pub(crate) fn forget(&mut self, pod: &Resource<'_>) {
        if self.stated.is_empty() {
            return;
        }
        for key in self.stated.remove(&name_of(pod)).unwrap_or_default() {
            if self
                .all
                .get(&key)
                .is_some_and(|it| it.object.name == pod.name())
            {
                self.all.remove(&key);
            }
        }
    }

    /// The reasons for which its containers wait.
    pub(crate) fn pod(&mut self, pod: &Resource<'_>) {
        if !pod.json().has("\"waiting\":{\"message\"") {
            return;
        }
        for list in ["/status/initContainerStatuses", "/status/containerStatuses"] {
            for (at, status) in pod.items(list).iter().enumerate() {
                let waiting =
                    |key: &str| status["state"]["waiting"][key].as_str().unwrap_or_default();
                let is_mere_delay = WITHOUT_A_REASON
                    .iter()
                    .any(|word| waiting("reason").has(word));
                if waiting("message").is_empty()
                    || is_mere_delay
                    || WAITING_IS_NORMAL.contains(&waiting("reason"))
                {
                    continue;
                }
                let object = Object {
                    kind: "Pod".into(),
                    namespace: pod.namespace().unwrap_or_default().into(),
                    name: pod.name().into(),
                    node: pod.text("/spec/nodeName").unwrap_or_default().into(),
                };
                let said = Said::in_object(
                    waiting("message"),
                    pod.cite(&format!("{list}/{at}/state/waiting/message")),
                );
                let warning = Warning {
                    needs_no_repeats: true,
                    ..Warning::new(object, said, pod.source())
                };
                if self.stated.len() < MAX_WARNINGS {
                    let keys = self.stated.entry(name_of(pod)).or_default();
                    keys.push(warning.key());
                }
                self.add(warning, 1);
            }
        }
    }

    fn lasting(&self, end: Option<Time>) -> impl Iterator<Item = &Warning> {
        let is_overtaken = |warning: &Warning| {
            let ages = self.running.get(&warning.object.name).zip(warning.age);
            ages.is_some_and(|(pod, warned)| *pod <= warned)
        };
        self.all
            .values()
            .filter(move |it| it.is_lasting() && it.goes_on(end) && !is_overtaken(it))
    }

    /// When the first of those that go on began.
    pub(crate) fn onset(&self, end: Option<Time>) -> Option<Time> {
        self.lasting(end)
            .filter_map(|it| it.first.or(it.tally.first()))
            .min()
    }

    pub(crate) fn conclude(&self, out: &mut Conclusion) {
        for ((.., digest), warning) in self.all.iter().filter(|_| whydown_sdk::tracing()) {
            template::trace(*digest, Habit::Passing, &warning.said.reason);
        }
        let mut lasting = Vec::from_iter(self.lasting(out.end()));
        lasting.sort_by_key(|it| {
            (
                std::cmp::Reverse((
                    clause::telling(&it.said.reason),
                    !it.object.name.is_empty(),
                    it.tally.count(),
                )),
                it.first,
                std::cmp::Reverse(it.said.line),
            )
        });
        // The kubelet, the runtime and the Event tell of one failure, each with its own words before the same reason.
        let mut findings: Vec<(u64, Finding)> = Vec::new();
        let mut more = 0;
        for warning in lasting {
            let reason = warning.identity();
            let has_room = findings.len() < REPORTED;
            match findings.iter_mut().find(|(known, _)| *known == reason) {
                Some((_, finding)) => warning.join(finding),
                None if has_room => findings.push((reason, warning.finding(out))),
                None => more += 1,
            }
        }
        if let Some((_, last)) = findings.last_mut().filter(|_| more > 0) {
            last.detail += &format!("{more} more warnings go on, none of them more telling.");
        }
        findings
            .into_iter()
            .for_each(|(_, finding)| out.report(finding));
        if self.room.has_overflowed {
            out.incomplete(format!("it follows {MAX_WARNINGS} warnings at once, and left the rest out; analyze a part of the evidence at a time"));
        }
    }
}
