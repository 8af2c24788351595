//! Settles what only all the evidence together can tell of an object: whether a better form of it is there too, and
//! when an Event happened that has only an age.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use super::sources::{Clocks, Source};
use crate::parse::{Kind, Stamp, field};
use crate::scan::{Block, Form};
use crate::spool::packed::{self, Record};
use crate::time::{self, Micros, SECOND};

/// A form, and where and when it was found.
struct Placed {
    form: Form,
    source: u32,
    /// When it was printed or collected.
    taken: Option<Micros>,
}

impl Placed {
    /// Whether it is a better form than one that stands before it in the evidence: a live object beats a manifest,
    /// and then the newer wins, where anything tells which that is, and then the fuller.
    fn beats(&self, earlier: &Self) -> bool {
        fn compare<T: Ord>(new: Option<T>, old: Option<T>) -> Ordering {
            new.zip(old)
                .map_or(Ordering::Equal, |(new, old)| new.cmp(&old))
        }
        let (new, old) = (&self.form, &earlier.form);
        let is_rerun = self.source == earlier.source && new.fullness == old.fullness;
        (old.is_manifest.cmp(&new.is_manifest))
            .then(compare(new.version, old.version))
            .then(compare(self.taken, earlier.taken))
            .then(compare(new.latest, old.latest))
            .then(is_rerun.cmp(&false))
            .then((new.fullness, new.bytes).cmp(&(old.fullness, old.bytes)))
            .is_gt()
    }
}

pub(super) struct Objects {
    /// The source and sequence number of each form that another one beats.
    superseded: FxHashSet<(u32, u64)>,
    amended: Vec<u8>,
}

impl Objects {
    /// Takes the forms out of the blocks.
    pub(super) fn of(blocks: &mut [Block], clocks: &mut Clocks<'_>) -> Self {
        let mut forms = Vec::new();
        for block in blocks {
            let source = clocks.sources.place_of(block.source);
            for form in std::mem::take(&mut block.forms) {
                let taken = match form.stamp {
                    Stamp::None => clocks.sources.list[source as usize].collected,
                    stamp => Some(clocks.time_of(source, stamp, Kind::Resource)),
                };
                forms.push(Placed {
                    form,
                    source,
                    taken,
                });
            }
        }
        let key = |it: &Placed| (it.form.name, it.form.namespace, it.source, it.form.sequence);
        forms.sort_unstable_by_key(key);
        for namesakes in forms.chunk_by_mut(|a, b| a.form.name == b.form.name) {
            // A row without a namespace is about the one object of its name, if there is only one.
            let last = namesakes[namesakes.len() - 1].form.namespace;
            if namesakes
                .iter()
                .all(|it| it.form.namespace.is_none() || it.form.namespace == last)
            {
                namesakes.iter_mut().for_each(|it| it.form.namespace = last);
                namesakes.sort_unstable_by_key(key);
            }
        }
        let mut superseded = FxHashSet::default();
        for rivals in forms
            .chunk_by(|a, b| (a.form.name, a.form.namespace) == (b.form.name, b.form.namespace))
        {
            let best = best_of(rivals);
            let others = rivals.iter().filter(|it| !std::ptr::eq(*it, best));
            superseded.extend(others.map(|it| (it.source, it.form.sequence)));
        }
        Self {
            superseded,
            amended: Vec::new(),
        }
    }

    /// The record of a resource as it is delivered. `place` is its source's.
    pub(super) fn settle<'a>(
        &'a mut self,
        record: Record<'a>,
        time: Micros,
        place: u32,
        source: &Source,
    ) -> Record<'a> {
        let is_superseded = self.superseded.contains(&(place, record.sequence()));
        let dated = record.field(field::AGE).and_then(|_| {
            let printed = record.field(field::DATED).map(|_| time);
            with_times(record, printed.or(source.collected)?)
        });
        if !is_superseded && dated.is_none() {
            return record;
        }
        let mut event = record.unpack_resource();
        if is_superseded {
            event.push_field(field::SUPERSEDED, "true");
        }
        if let Some(body) = dated {
            event.message = event.push(&body);
        }
        self.amended.clear();
        let hits: Vec<u32> = record.hits().collect();
        packed::pack(
            &event,
            record.source(),
            record.sequence(),
            &hits,
            &mut self.amended,
        );
        Record::at(&self.amended)
    }
}

/// Of the forms with one resource version only the first can win, because the others are dropped as its copies.
fn best_of(rivals: &[Placed]) -> &Placed {
    let mut versions = FxHashSet::default();
    let originals = rivals.iter().filter(|it| {
        it.form
            .version
            .is_none_or(|version| versions.insert(version))
    });
    originals.fold(
        &rivals[0],
        |best, next| if next.beats(best) { next } else { best },
    )
}

/// The body of an Event that was printed at `printed`, with the times that its ages stand for.
fn with_times(record: Record<'_>, printed: Micros) -> Option<String> {
    let mut body: serde_json::Map<_, _> =
        serde_json::from_str(record.text(packed::Part::Message)).ok()?;
    for (age, key) in [
        (field::AGE, "lastTimestamp"),
        (field::FIRST_AGE, "firstTimestamp"),
    ] {
        if let Some(seconds) = record.field(age).and_then(|age| age.parse::<i64>().ok()) {
            let time = time::shown(printed.checked_sub(seconds.checked_mul(SECOND)?)?)?;
            body.entry(key).or_insert(serde_json::to_value(time).ok()?);
        }
    }
    body.sort_keys();
    serde_json::to_string(&body).ok()
}
