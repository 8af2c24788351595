//! What the evidence says about each pod, node, operator or pool, and which word on it is the last.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::Duration;

use whydown_sdk::prelude::*;

use crate::text::{printed_age, summary};

/// Logs go on quoting a state for a moment after it has ended.
const LAG: Duration = Duration::from_secs(60);
/// Bad lines further apart than this are separate outages.
const OUTAGE_GAP: Duration = Duration::from_secs(15 * 60);
/// Healthy subjects are remembered to mend older lines. Kubernetes supports this many pods.
const MAX_SUBJECTS: usize = 150_000;
/// Those in trouble also hold quotes. When there are this many, the ones that have recovered make room.
const MAX_TROUBLED: usize = 25_000;
/// Longer than any rule waits, and than the 30 minutes after which an Event series is written again.
const SURELY_SILENT: Duration = Duration::from_secs(35 * 60);
/// Making room looks at every subject. If that frees little, it is tried again after this long or this many refusals.
const SWEEP_PAUSE: Duration = Duration::from_secs(60);
const SWEEP_REFUSALS: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Basis {
    /// A line that comes again while the fault lasts, so silence ends it.
    Repeats,
    /// A change of state, which holds until the next.
    Changed,
    /// The state itself: an object, a table row or a description.
    State,
}

pub(crate) struct Sighting {
    pub(crate) basis: Basis,
    pub(crate) is_bad: bool,
    source: u32,
    /// A digest of the source, node and program of a line.
    writer: Option<u64>,
    /// The latest moment at which it is known to hold.
    as_of: Option<Time>,
    /// How long ago it was, in a table of events. Those are not in order.
    age: Option<Duration>,
    pub(crate) proof: Option<Proof>,
}

impl Sighting {
    pub(crate) fn new(basis: Basis, is_bad: bool, source: u32, proof: Proof) -> Self {
        Self {
            basis,
            is_bad,
            source,
            writer: None,
            as_of: proof.time(),
            age: None,
            proof: Some(proof),
        }
    }

    pub(crate) fn logged(basis: Basis, is_bad: bool, log: &Log<'_>) -> Self {
        let writer = (log.source().id, log.node(), log.program());
        Self {
            writer: Some(BuildHasherDefault::<DefaultHasher>::default().hash_one(writer)),
            ..Self::new(basis, is_bad, log.source().id, log.cite())
        }
    }

    /// What a field of a partial object shows.
    pub(crate) fn printed(
        basis: Basis,
        is_bad: bool,
        object: &Resource<'_>,
        pointer: &str,
    ) -> Self {
        Self::new(basis, is_bad, object.source().id, object.cite(pointer))
    }

    /// A row of Events. It has a time only if it is known when it was printed.
    pub(crate) fn event(basis: Basis, is_bad: bool, event: &Resource<'_>) -> Self {
        let time = event.text("/lastTimestamp").and_then(Time::parse);
        let proof = event.cite("/message").at(time.or(event.time()));
        Self {
            age: printed_age(event, "/printed/lastSeen"),
            ..Self::new(basis, is_bad, event.source().id, proof)
        }
    }

    /// Health that is not worth quoting.
    pub(crate) fn healthy(source: u32, as_of: Option<Time>) -> Self {
        Self {
            basis: Basis::State,
            is_bad: false,
            source,
            writer: None,
            as_of,
            age: None,
            proof: None,
        }
    }

    /// An object's condition, dated by its last transition. It is quoted by its message if it has one.
    pub(crate) fn condition<'a>(
        object: &'a Resource<'_>,
        kind: &str,
        good: &[&str],
    ) -> Option<(Self, &'a str)> {
        let conditions = object.items("/status/conditions");
        let at = conditions
            .iter()
            .position(|condition| condition["type"].as_str() == Some(kind))?;
        let text = |field: &str| conditions[at][field].as_str().unwrap_or_default();
        let is_bad = !good.contains(&text("status"));
        let field = if is_bad && !text("message").is_empty() {
            "message"
        } else {
            "status"
        };
        // An excerpt of a description may begin below the name.
        let separator = if object.name().is_empty() { "" } else { ": " };
        let note = [object.name(), separator, kind, "=", text("status")].concat();
        let mut proof = object.cite(&format!("/status/conditions/{at}/{field}"));
        // A row shows its name and all its conditions by itself.
        if !object.is_partial() || !text("lastTransitionTime").is_empty() {
            proof = proof.note(&note);
        }
        let sighting = Self::new(
            Basis::State,
            is_bad,
            object.source().id,
            proof.at(Time::parse(text("lastTransitionTime")).or(object.time())),
        );
        Some((
            sighting.holding_at(Time::parse(text("lastHeartbeatTime")).max(object.time())),
            text("message"),
        ))
    }

    pub(crate) fn holding_at(mut self, time: Option<Time>) -> Self {
        self.as_of = self.as_of.max(time);
        self
    }

    pub(crate) fn as_of(&self) -> Option<Time> {
        self.as_of
    }

    fn supersedes(&self, old: &Self) -> bool {
        let contradicts_health =
            old.basis == Basis::State && !old.is_bad && self.basis < Basis::State;
        match (self.as_of, old.as_of) {
            (Some(new), Some(old)) if contradicts_health => new > old + LAG,
            (Some(new), Some(old)) if new != old => new > old,
            _ if self.basis != old.basis && self.basis.max(old.basis) == Basis::State => {
                self.basis == Basis::State
            }
            _ if self.source == old.source && old.age.is_some_and(|age| Some(age) < self.age) => {
                false
            }
            // Nothing orders two files without times, and a missed fault costs more than a stale one.
            _ => self.source == old.source || self.is_bad || self.as_of.is_some(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Subject<T = ()> {
    /// Empty when a fragment does not tell it.
    pub(crate) name: String,
    /// Tells subjects of one name apart, as a namespace does. Empty fits any.
    pub(crate) scope: String,
    pub(crate) now: Option<Sighting>,
    pub(crate) bad: Tally,
    /// The latest bad state, and the latest bad line.
    pub(crate) shown: Option<Proof>,
    pub(crate) logged: Option<Proof>,
    pub(crate) why: String,
    why_basis: Option<Basis>,
    pub(crate) is_listed: bool,
    pub(crate) outages: u32,
    pub(crate) longest_outage: Duration,
    outage: Option<Period>,
    is_troubled: bool,
    pub(crate) facts: T,
}

impl<T> Subject<T> {
    pub(crate) fn see(&mut self, mut new: Sighting, why: &str) {
        self.is_listed |= new.basis == Basis::State;
        // Rows of Events do not come in the order of their times, and often repeat whole Events.
        if let Some(time) = new
            .as_of
            .filter(|_| new.basis < Basis::State && new.age.is_none())
        {
            self.time_outage(&new, time);
        }
        if let Some(proof) = new.proof.as_ref().filter(|_| new.is_bad) {
            self.bad.add(proof.clone());
            let quote = if new.basis == Basis::State {
                &mut self.shown
            } else {
                &mut self.logged
            };
            if !why.is_empty() || self.why.is_empty() || quote.is_none() {
                *quote = Some(proof.clone());
            }
            if !why.is_empty() && Some(new.basis) >= self.why_basis {
                (self.why, self.why_basis) = (summary(why), Some(new.basis));
            }
        }
        match &self.now {
            Some(old) if !new.supersedes(old) => return,
            // A line that agrees with a state does not weaken it.
            Some(old) if old.is_bad && new.is_bad => new.basis = new.basis.max(old.basis),
            _ => {}
        }
        self.now = Some(new);
    }

    /// Whether it was in trouble, and is well again or is no longer mentioned by a writer that goes on.
    fn has_recovered(&self, heard: &BTreeMap<u64, Time>) -> bool {
        let Some(now) = self.now.as_ref().filter(|_| !self.bad.is_empty()) else {
            return false;
        };
        let heard_until = now.writer.and_then(|writer| heard.get(&writer));
        let silence = heard_until
            .zip(now.as_of)
            .map(|(end, last)| end.since(last));
        self.is_troubled
            && (!now.is_bad || (now.basis == Basis::Repeats && silence > Some(SURELY_SILENT)))
    }

    fn time_outage(&mut self, new: &Sighting, time: Time) {
        let is_same =
            |outage: &Period| new.basis == Basis::Changed || time.since(outage.last) < OUTAGE_GAP;
        let first = self.outage.filter(is_same).map(|outage| outage.first);
        self.outages = self
            .outages
            .saturating_add(u32::from(new.is_bad && first.is_none()));
        self.longest_outage = self.longest_outage.max(time.since(first.unwrap_or(time)));
        self.outage = new.is_bad.then(|| Period {
            first: first.unwrap_or(time),
            last: time,
        });
    }
}

#[derive(Default)]
pub(crate) struct Roster<T = ()> {
    by_name: BTreeMap<String, Vec<Subject<T>>>,
    count: usize,
    troubled: usize,
    /// Whether a list of whole objects was read. A subject that is not among them has been deleted.
    pub(crate) has_list: bool,
    first_object: Option<String>,
    /// The last time of each writer of bad lines, and the latest of them.
    heard: BTreeMap<u64, Time>,
    latest: Option<Time>,
    /// When room was last made, and how many subjects have been refused since.
    sweep: Option<(Option<Time>, u32)>,
    /// How many subjects that had recovered were dropped to make room.
    pub(crate) forgotten: usize,
    has_overflowed: bool,
}

impl<T: Default> Roster<T> {
    /// One object may have been asked for by name. Two, or one that a collector wrote, are a list.
    pub(crate) fn note_object(&mut self, object: &Resource<'_>) {
        if !self.has_list && !object.is_partial() && !object.is_manifest() {
            let first = self
                .first_object
                .get_or_insert_with(|| object.name().into());
            self.has_list = first != object.name() || object.source().attribute("layout").is_some();
        }
    }

    /// Records a sighting, and returns its subject for further facts.
    pub(crate) fn see(
        &mut self,
        name: &str,
        scope: &str,
        sighting: Sighting,
        why: &str,
    ) -> Option<&mut Subject<T>> {
        if let Some((writer, time)) = sighting.writer.zip(sighting.as_of) {
            self.heard.insert(writer, time);
            self.latest = self.latest.max(Some(time));
        }
        let subject = self.entry(name, scope, sighting.is_bad)?;
        subject.see(sighting, why);
        Some(subject)
    }

    /// `None` if there is no room for it, which [`left_out`](Self::left_out) then says.
    pub(crate) fn entry(
        &mut self,
        name: &str,
        scope: &str,
        is_bad: bool,
    ) -> Option<&mut Subject<T>> {
        let fits = |subject: &Subject<T>| {
            scope.is_empty() || [scope, ""].contains(&subject.scope.as_str())
        };
        let known = self
            .by_name
            .get(name)
            .and_then(|all| all.iter().find(|it| fits(it)));
        let is_new_trouble = is_bad && !known.is_some_and(|subject| subject.is_troubled);
        let has_room = if is_new_trouble {
            self.make_room()
        } else {
            known.is_some() || self.count < MAX_SUBJECTS
        };
        if !has_room {
            self.has_overflowed = true;
            return None;
        }
        let namesakes = self.by_name.entry(name.into()).or_default();
        let at = namesakes.iter().position(fits).unwrap_or_else(|| {
            self.count += 1;
            namesakes.reserve_exact(1);
            namesakes.push(Subject {
                name: name.into(),
                ..Subject::default()
            });
            namesakes.len() - 1
        });
        let subject = &mut namesakes[at];
        self.troubled += usize::from(is_new_trouble);
        subject.is_troubled |= is_new_trouble;
        if subject.scope.is_empty() {
            subject.scope = scope.into();
        }
        Some(subject)
    }

    /// Whether another subject in trouble can be followed.
    fn make_room(&mut self) -> bool {
        if self.troubled < MAX_TROUBLED {
            return true;
        }
        if let Some((time, refusals)) = &mut self.sweep
            && self.latest <= time.map(|time| time + SWEEP_PAUSE)
            && *refusals < SWEEP_REFUSALS
        {
            *refusals += 1;
            return false;
        }
        let (heard, mut dropped) = (&self.heard, 0);
        self.by_name.retain(|_, namesakes| {
            dropped += namesakes
                .extract_if(.., |subject| subject.has_recovered(heard))
                .count();
            !namesakes.is_empty()
        });
        self.count -= dropped;
        self.troubled -= dropped;
        self.forgotten += dropped;
        self.sweep = (dropped == 0).then_some((self.latest, 0));
        dropped > 0
    }

    /// What the report must say if some of these `subjects` could not be followed.
    pub(crate) fn left_out(&self, subjects: &str) -> Option<String> {
        self.has_overflowed.then(|| {
            format!(
                "it follows {MAX_SUBJECTS} {subjects}, of which {MAX_TROUBLED} in trouble at once, and left the rest \
                 out; analyze a part of the evidence at a time"
            )
        })
    }

    pub(crate) fn get(&self, name: &str, scope: &str) -> Option<&Subject<T>> {
        let mut namesakes = self.by_name.get(name)?.iter();
        namesakes.find(|it| scope.is_empty() || [scope, ""].contains(&it.scope.as_str()))
    }

    /// In the order of their names.
    pub(crate) fn subjects(&self) -> impl Iterator<Item = &Subject<T>> {
        self.by_name.values().flatten()
    }

    pub(crate) fn subjects_mut(&mut self) -> impl Iterator<Item = &mut Subject<T>> {
        self.by_name.values_mut().flatten()
    }
}
