//! Follows one rule through the evidence, in bounded memory.

use whydown_sdk::trace;

use crate::line::{self, Line};
use crate::pattern::{self, Miss, Pattern};
use crate::rule::PackRule;
use crate::track::{Hit, Place, Track, find_or_push};

/// Past this many distinct subjects, or this many of them times nodes, the rest share one finding.
pub(crate) const MAX_SUBJECTS: usize = 20;
const MAX_TRACKS: usize = 1000;
/// In characters. A host name can have 253.
const MAX_VALUE: usize = 256;

pub(crate) struct Watch {
    pub(crate) rule: PackRule,
    pub(crate) tracks: Vec<Track>,
    distinct_subjects: usize,
}

impl Watch {
    pub(crate) fn new(rule: PackRule) -> Self {
        Self {
            rule,
            tracks: Vec::new(),
            distinct_subjects: 0,
        }
    }

    /// The first of the patterns that matches decides. They are numbered through `match` and then `recovery`.
    pub(crate) fn see(&mut self, line: &Line<'_>, patterns: impl Iterator<Item = usize>) {
        let (name, triggers) = (self.rule.name(), self.rule.triggers.len());
        for index in patterns {
            let (pattern, unless) = match self.rule.triggers.get(index) {
                Some(trigger) => (&trigger.pattern, self.rule.unless.as_slice()),
                None => (&self.rule.recovery[index - triggers], [].as_slice()),
            };
            match pattern
                .check(line)
                .and_then(|()| pattern::check_exceptions(unless, line))
            {
                Ok(()) if index < triggers => return self.count(line, index),
                Ok(()) => return self.mend(line, index - triggers),
                Err(miss) => {
                    let at = pattern.line;
                    trace!(
                        "{}: {name}: not the pattern on line {at}: {}",
                        line.place(),
                        miss.explain(line)
                    );
                }
            }
        }
    }

    /// The host does not search objects for literals, and a status tells no order of events.
    pub(crate) fn see_status(&mut self, line: &Line<'_>) {
        let holds_text =
            |at: &usize| self.rule.triggers[*at].pattern.check(line) != Err(Miss::Text);
        let candidates: Vec<usize> = (0..self.rule.triggers.len()).filter(holds_text).collect();
        self.see(line, candidates.into_iter());
    }

    fn place(&self, line: &Line<'_>, pattern: &Pattern) -> Place {
        let value = |name| {
            self.rule
                .value(name, pattern, line)
                .map(tame)
                .unwrap_or_default()
        };
        let subjects = self.rule.subjects.iter().map(|name| value(name)).collect();
        Place {
            node: value(line::NODE),
            subjects,
            is_overflow: false,
        }
    }

    fn make_room(&mut self, place: Place) -> Place {
        if self.tracks.iter().any(|track| track.place == place) {
            return place;
        }
        let is_new = !self
            .tracks
            .iter()
            .any(|track| track.place.subjects == place.subjects);
        if self.tracks.len() >= MAX_TRACKS || is_new && self.distinct_subjects == MAX_SUBJECTS {
            return Place {
                is_overflow: true,
                ..Place::default()
            };
        }
        self.distinct_subjects += usize::from(is_new);
        place
    }

    fn count(&mut self, line: &Line<'_>, index: usize) {
        let place = self.make_room(self.place(line, &self.rule.triggers[index].pattern));
        let (rule, trigger) = (&self.rule, &self.rule.triggers[index]);
        let track = find_or_push(
            &mut self.tracks,
            |track| track.place == place,
            || Track::new(place.clone()),
        );
        for template in [
            trigger.verdict.title,
            trigger.verdict.detail,
            rule.verdict.title,
        ] {
            for name in template.names() {
                if track.value(index, name).is_none() {
                    track.values.extend(
                        rule.value(name, &trigger.pattern, line)
                            .map(|value| (index, name, tame(value))),
                    );
                }
            }
        }
        let (seen, needed) = (
            track.add(Hit::new(index, line), rule),
            rule.threshold(index).count,
        );
        let outcome = if seen < needed {
            "below the threshold"
        } else {
            "fires"
        };
        let at = trigger.pattern.line;
        trace!(
            "{}: {}: matches the pattern on line {at}, {seen} of {needed}: {outcome}",
            line.place(),
            rule.name()
        );
    }

    fn mend(&mut self, line: &Line<'_>, index: usize) {
        let mut ended = false;
        if !self.tracks.is_empty() {
            let place = self.place(line, &self.rule.recovery[index]);
            for track in self
                .tracks
                .iter_mut()
                .filter(|track| track.place.is_covered_by(&place))
            {
                ended |= track.mend(line);
            }
        }
        let outcome = if ended {
            "recovered"
        } else {
            "a recovery line, but nothing had fired for its node and subjects"
        };
        trace!("{}: {}: {outcome}", line.place(), self.rule.name());
    }
}

/// Bounds a value from a log, and keeps the host from reading `{{kind:name}}` into it.
fn tame(value: &str) -> String {
    let kept = &value[..value
        .char_indices()
        .nth(MAX_VALUE)
        .map_or(value.len(), |(at, _)| at)];
    // A lone brace stays, or the host would not know a secret that holds one.
    let mut tamed = kept.replace("{{", "((").replace("}}", "))");
    tamed.extend((kept.len() < value.len()).then_some('…'));
    tamed
}
