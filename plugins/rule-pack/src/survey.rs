//! A pack's `facts` and `relations`: what its objects show to be well, and what depends on what.

use std::collections::BTreeMap;

use whydown_sdk::{Conclusion, Fact, Proof, Resource, Time, trace};
use whydown_text::after_each;

use crate::condition::captured;
use crate::fields::{self, Fields, Keys};
use crate::named::Named;
use crate::object::{self, ObjectTest, Way};
use crate::standing::{MAX_THINGS, ThingId};
use crate::template::Template;
use crate::values::{self, tame};
use crate::yaml::{Node, Result};

pub(crate) const FACT_KEYS: Keys = &[object::KEYS, &["subjects", "summary"]];
pub(crate) const RELATION_KEYS: Keys = &[object::KEYS, &["kind", "dependent", "needed"]];
/// Keys whose time has passed when an object is read.
const PAST_TIMES: [&str; 4] = [
    "\"lastHeartbeatTime\":\"",
    "\"lastTransitionTime\":\"",
    "\"lastUpdateTime\":\"",
    "\"creationTimestamp\":\"",
];

fn known_names(test: &ObjectTest) -> Vec<&'static str> {
    [&test.names(), values::NAMES, &[values::NAME]].concat()
}

fn value(name: &str, way: &Way, object: &Resource<'_>) -> Option<String> {
    let value = captured(&way.captures, name).or_else(|| values::of_object(object, name));
    value.filter(|value| !value.is_empty()).map(tame)
}

/// What each object shows, as it looked last.
struct ByObject<T> {
    shown: BTreeMap<ThingId, Vec<T>>,
    size: usize,
    has_overflowed: bool,
}

impl<T> ByObject<T> {
    fn new() -> Self {
        Self {
            shown: BTreeMap::new(),
            size: 0,
            has_overflowed: false,
        }
    }

    fn set(&mut self, object: &Resource<'_>, shown: Vec<T>) {
        let id = ThingId::of_object(object);
        self.size -= self.shown.remove(&id).map_or(0, |earlier| earlier.len());
        if object.is_deleted() || shown.is_empty() {
            return;
        }
        if self.size + shown.len() > MAX_THINGS {
            self.has_overflowed = true;
            return;
        }
        self.size += shown.len();
        self.shown.insert(id, shown);
    }

    fn all(&self) -> impl Iterator<Item = &T> {
        self.shown.values().flatten()
    }
}

/// What one object says of one set of subjects.
struct Witness {
    subjects: Vec<String>,
    /// `None` if it does not show them to be well.
    well: Option<Well>,
}

struct Well {
    summary: String,
    as_of: Time,
    proof: Proof,
}

struct PackFact {
    name: &'static str,
    test: ObjectTest,
    subjects: Vec<&'static str>,
    summary: Template,
    witnesses: ByObject<Witness>,
}

impl PackFact {
    fn parse(name: &Node, node: &Node, named: &Named) -> Result<Self> {
        let map = Fields::of(node, "a fact", FACT_KEYS)?;
        let test = ObjectTest::parse(&map, &[], named)?;
        let names = known_names(&test);
        map.require("subjects", "[node]")?;
        Ok(Self {
            name: fields::name(name)?,
            subjects: map.list("subjects", &|node| {
                Template::known_name(node, fields::text(node)?, &names)
            })?,
            summary: Template::parse(map.require("summary", "node {node} is well")?, &names)?,
            test,
            witnesses: ByObject::new(),
        })
    }

    fn see(&mut self, object: &Resource<'_>) {
        let (outcome, as_of) = (self.test.check(object), date(object));
        let witness = |way: &Way, as_of: Option<Time>| Witness {
            subjects: Vec::from_iter(
                self.subjects
                    .iter()
                    .map(|name| value(name, way, object).unwrap_or_default()),
            ),
            well: as_of.map(|as_of| Well {
                summary: self.summary.render(&|name| value(name, way, object)),
                as_of,
                proof: object.cite(way.quoted()),
            }),
        };
        let place = format_args!(
            "{} {}: the fact {}",
            object.kind(),
            object.name(),
            self.name
        );
        match (&outcome, as_of) {
            (Err(pointer), _) => trace!("{place} does not hold: it fails at `{pointer}`"),
            (Ok(_), None) => trace!("{place} does not hold: nothing tells when it was read"),
            (Ok(_), Some(_)) => trace!("{place} holds"),
        }
        let (ways, as_of) = match outcome {
            Ok(ways) => (ways, as_of),
            Err(_) => (self.test.captures_of(object), None),
        };
        let witnesses = ways.iter().map(|way| witness(way, as_of)).collect();
        self.witnesses.set(object, witnesses);
    }

    /// It holds for a set of subjects if every object that has them shows it, and as of the earliest.
    fn report(&self, out: &mut Conclusion) {
        let mut by_subjects = BTreeMap::<&[String], Option<&Well>>::new();
        for witness in self.witnesses.all() {
            let own = witness.well.as_ref();
            let known = by_subjects.entry(&witness.subjects).or_insert(own);
            *known = known
                .zip(own)
                .map(|(a, b)| if b.as_of < a.as_of { b } else { a });
        }
        for (subjects, well) in by_subjects {
            let Some(well) = well else { continue };
            let fact = Fact::new(self.name, &well.summary, well.as_of, &well.proof);
            let names = self.subjects.iter().zip(subjects);
            out.fact(names.fold(fact, |fact, (kind, name)| fact.subject(kind, name)));
        }
    }
}

/// The latest moment at which an object is known to have looked so.
fn date(object: &Resource<'_>) -> Option<Time> {
    let in_text = || {
        let stamps = PAST_TIMES
            .iter()
            .flat_map(|key| after_each(object.json(), key));
        stamps
            .filter_map(|rest| Time::parse(rest.split('"').next()?))
            .max()
    };
    object
        .time()
        .or(object.source().collected())
        .or_else(in_text)
}

/// Names a thing by its subjects.
struct Thing(Vec<(&'static str, Template)>);

type Subjects = Vec<(&'static str, String)>;

impl Thing {
    fn parse(node: &Node, names: &[&str]) -> Result<Self> {
        let mut subjects = Vec::new();
        for (kind, name) in fields::entries(node, "{workload: '{workload}'}")? {
            subjects.push((fields::text(kind)?, Template::parse(name, names)?));
        }
        Ok(Self(subjects))
    }

    /// `None` if a value is missing.
    fn render(&self, value: &dyn Fn(&str) -> Option<String>) -> Option<Subjects> {
        let render =
            |(kind, name): &(&'static str, Template)| Some((*kind, name.render_whole(value)?));
        self.0.iter().map(render).collect()
    }
}

struct Link {
    dependent: Subjects,
    needed: Subjects,
    proof: Proof,
}

struct PackRelation {
    kind: &'static str,
    test: ObjectTest,
    dependent: Thing,
    needed: Thing,
    links: ByObject<Link>,
}

impl PackRelation {
    fn parse(node: &Node, named: &Named) -> Result<Self> {
        let map = Fields::of(node, "a relation", RELATION_KEYS)?;
        let test = ObjectTest::parse(&map, &[], named)?;
        let names = known_names(&test);
        let thing = |key| Thing::parse(map.require(key, "{workload: '{workload}'}")?, &names);
        Ok(Self {
            kind: fields::name(map.require("kind", "calls")?)?,
            dependent: thing("dependent")?,
            needed: thing("needed")?,
            test,
            links: ByObject::new(),
        })
    }

    fn see(&mut self, object: &Resource<'_>) {
        let link = |way: &Way| {
            let value = |name: &str| value(name, way, object);
            Some(Link {
                dependent: self.dependent.render(&value)?,
                needed: self.needed.render(&value)?,
                proof: object.cite(way.quoted()),
            })
        };
        let ways = self.test.check(object).unwrap_or_default();
        let links = Vec::from_iter(ways.iter().filter_map(link));
        trace!(
            "{} {}: relations by the `where` at {}: {}",
            object.kind(),
            object.name(),
            self.test.at,
            links.len()
        );
        self.links.set(object, links);
    }

    fn report(&self, out: &mut Conclusion) {
        fn borrowed(subjects: &Subjects) -> impl Iterator<Item = (&str, &str)> {
            subjects.iter().map(|(kind, name)| (*kind, name.as_str()))
        }
        for link in self.links.all() {
            out.relate(
                borrowed(&link.dependent),
                self.kind,
                borrowed(&link.needed),
                &link.proof,
            );
        }
    }
}

pub(crate) struct Survey {
    facts: Vec<PackFact>,
    relations: Vec<PackRelation>,
}

impl Survey {
    pub(crate) fn parse(pack: &Fields<'_>, named: &Named) -> Result<Self> {
        let mut facts: Vec<PackFact> = Vec::new();
        let stated = pack.read("facts", |node| {
            fields::entries(node, "my-fact: {objects: ...}")
        })?;
        for (name, node) in stated.unwrap_or_default() {
            facts.push(PackFact::parse(name, node, named)?);
        }
        let relations = pack.list("relations", &|node| PackRelation::parse(node, named))?;
        Ok(Self { facts, relations })
    }

    pub(crate) fn fact_names(&self) -> Vec<&'static str> {
        self.facts.iter().map(|fact| fact.name).collect()
    }

    /// The kinds of object that it reads.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = &'static str> {
        let tests = self
            .facts
            .iter()
            .map(|it| &it.test)
            .chain(self.relations.iter().map(|it| &it.test));
        tests.flat_map(|test| test.kinds.iter().copied())
    }

    pub(crate) fn see(&mut self, object: &Resource<'_>) {
        let reads = |test: &ObjectTest| test.kinds.contains(&object.kind());
        // What was never in a cluster shows nothing to be well.
        for fact in self
            .facts
            .iter_mut()
            .filter(|it| reads(&it.test) && !object.is_manifest())
        {
            fact.see(object);
        }
        for relation in self.relations.iter_mut().filter(|it| reads(&it.test)) {
            relation.see(object);
        }
    }

    pub(crate) fn report(&self, out: &mut Conclusion) {
        for fact in &self.facts {
            match fact.witnesses.has_overflowed {
                true => out.incomplete(format!(
                    "the fact {} met more than {MAX_THINGS} objects, and is not reported",
                    fact.name
                )),
                false => fact.report(out),
            }
        }
        for relation in &self.relations {
            if relation.links.has_overflowed {
                let at = relation.test.at;
                out.incomplete(format!("the relation at {at} holds more than {MAX_THINGS} times, and the rest is left out"));
            }
            relation.report(out);
        }
    }
}
