//! How long a repeat of an event would have been seen, had there been one.
//!
//! That is as long as its writer, or the writer's successor, went on: the same program on the same node, in this
//! file or in another. A later time in other text says nothing.

use rustc_hash::FxHashMap;

use super::clock::Clock;
use super::sources::Source;
use crate::layout::{Identity, log_stem};
use crate::names::{is_localhost, short_host};
use crate::parse::{Event, KUBERNETES_EVENT, Kind, field, line};
use crate::scan::{Bounds, Heard, Style, Voice, Voices};
use crate::spool::packed::{Part, Record};
use crate::time::{Micros, UNDATED};

/// The kernel lives for as long as any program on its node writes.
const KERNEL: &str = "kernel";

/// When each writer of one source was last heard.
#[derive(Clone, Debug, Default)]
pub(crate) struct LastHeard {
    /// `None` if the source is known to be one program's log.
    voices: Option<Vec<(Heard, Micros)>>,
    /// The latest time in the API's objects and Events that it holds.
    pub(crate) objects: Option<Micros>,
    samples: Option<Micros>,
}

impl LastHeard {
    /// `scraped` is the time of samples that have none of their own.
    pub(super) fn resolve(voices: Voices, scraped: Option<Micros>, clock: &mut Clock) -> Self {
        let mut latest = |times: &Bounds| {
            let resolved = times.stamps().map(|stamp| clock.resolve(stamp));
            resolved.max().filter(|time| *time != UNDATED)
        };
        Self {
            objects: latest(&voices.objects),
            samples: latest(&voices.samples).max(scraped),
            voices: voices.may_be_several.then(|| {
                voices
                    .into_heard()
                    .filter_map(|heard| latest(&heard.times).map(|last| (heard, last)))
                    .collect()
            }),
        }
    }
}

/// One program in one place, whichever files its lines are in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Writer<'a> {
    Container {
        node: Option<&'a str>,
        namespace: Option<&'a str>,
        /// On a known node, the part of the name that a pod's replacement keeps.
        pod: Option<&'a str>,
        container: &'a str,
    },
    OnNode {
        node: &'a str,
        program: &'a str,
    },
    /// Nothing tells its node, so only the same file and its rotations continue it.
    InFile {
        file: &'a str,
        part: u64,
        program: &'a str,
        style: Style,
        logger: &'a str,
    },
}

impl<'a> Writer<'a> {
    /// The writer of a source that has only one.
    fn sole(source: &'a Source) -> Self {
        let Identity {
            node,
            namespace,
            pod,
            container,
            unit,
            ..
        } = &source.identity;
        let (node, pod) = (node.as_deref().map(short_host), pod.as_deref());
        match (container, unit) {
            (Some(container), _) if node.is_some() || pod.is_some() => Self::Container {
                node,
                namespace: namespace.as_deref(),
                pod: pod.map(|pod| node.and(pod.rsplit_once('-')).map_or(pod, |(stem, _)| stem)),
                container,
            },
            (None, Some(unit)) => {
                let program = unit.trim_end_matches(".service");
                Self::of(Voice::of_program("", program), source)
            }
            _ => Self::in_file(Voice::of_program("", ""), source),
        }
    }

    fn of(voice: Voice<'a>, source: &'a Source) -> Self {
        if voice.program.is_empty() {
            return Self::in_file(voice, source);
        }
        let host = Some(voice.host).filter(|host| !host.is_empty() && !is_localhost(host));
        match host.or(source.identity.node.as_deref()) {
            Some(node) => Self::OnNode {
                node: short_host(node),
                program: voice.program,
            },
            None => Self::in_file(voice, source),
        }
    }

    fn in_file(voice: Voice<'a>, source: &'a Source) -> Self {
        Self::InFile {
            file: without_rotation(&source.path),
            part: source.part,
            program: voice.program,
            style: voice.style,
            logger: voice.logger,
        }
    }
}

/// `etcd.log` for `etcd.log.1` and `etcd.log-20240308.gz`.
fn without_rotation(path: &str) -> &str {
    log_stem(path).map_or(path, |stem| &path[..stem.len() + ".log".len()])
}

#[test]
fn only_a_rotated_file_is_the_same_as_another() {
    let paths = [
        "a/etcd.log.1",
        "a/etcd.log-20240308.gz",
        "a/etcd.log-master0",
        "a.logs/b",
    ];
    assert_eq!(
        paths.map(without_rotation),
        ["a/etcd.log", "a/etcd.log", paths[2], paths[3]]
    );
}

/// The voices of a source that has several. A container's log has one, whatever it quotes.
fn voices_of(source: &Source) -> Option<&[(Heard, Micros)]> {
    let voices = source.last_heard.voices.as_deref();
    voices.filter(|_| source.identity.container.is_none())
}

/// A zone that was only guessed may be hours off, so its times are never set against those of a known one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct OnOneClock<'a> {
    writer: Writer<'a>,
    is_zone_guessed: bool,
}

impl<'a> OnOneClock<'a> {
    fn new(writer: Writer<'a>, source: &Source) -> Self {
        Self {
            writer,
            is_zone_guessed: source.is_zone_guessed,
        }
    }
}

/// When each writer was last heard, in all sources.
pub(crate) struct Silence<'a> {
    sources: &'a [Source],
    writers: FxHashMap<OnOneClock<'a>, Micros>,
    /// The latest time in any of the API's objects.
    objects: Option<Micros>,
    samples: Option<Micros>,
}

impl<'a> Silence<'a> {
    pub(crate) fn new(sources: &'a [Source]) -> Self {
        let mut silence = Self {
            sources,
            writers: FxHashMap::default(),
            objects: None,
            samples: None,
        };
        for source in sources {
            // The source's end has been cleared of stray dates, and lies inside the user's window.
            if let Some(end) = source.last {
                silence.add(source, end);
            }
        }
        silence
    }

    fn add(&mut self, source: &'a Source, end: Micros) {
        let until_end = |time: Option<Micros>| time.map(|time| time.min(end));
        self.objects = self.objects.max(until_end(source.last_heard.objects));
        self.samples = self.samples.max(until_end(source.last_heard.samples));
        let Some(voices) = voices_of(source) else {
            return self.hear(Writer::sole(source), source, end);
        };
        let mut hosts = FxHashMap::<&str, Micros>::default();
        for (heard, last) in voices {
            self.hear(Writer::of(heard.voice(), source), source, end.min(*last));
            let latest = hosts.entry(heard.voice().host).or_insert(*last);
            *latest = (*last).max(*latest);
        }
        let kernels = voices.iter().map(|(heard, _)| heard.voice());
        for kernel in kernels.filter(|voice| voice.program == KERNEL && !voice.host.is_empty()) {
            self.hear(
                Writer::of(kernel, source),
                source,
                end.min(hosts[kernel.host]),
            );
        }
    }

    fn hear(&mut self, writer: Writer<'a>, source: &Source, time: Micros) {
        let latest = self
            .writers
            .entry(OnOneClock::new(writer, source))
            .or_insert(time);
        *latest = time.max(*latest);
    }

    /// The last moment at which a repeat of `record`, from the source at `place`, would have been seen.
    pub(crate) fn heard_until(&self, record: Record<'_>, place: u32) -> Option<Micros> {
        let source = &self.sources[place as usize];
        let program = record.text(Part::Program);
        if record.kind() == Kind::Sample {
            return self.samples;
        }
        // A row in a log is its writer's word, as any other line is.
        let is_object = record.kind() == Kind::Resource && record.field(field::DATED).is_none();
        if is_object || program == KUBERNETES_EVENT {
            return self.objects.max(source.collected);
        }
        if voices_of(source).is_none() {
            return self.last_of(Writer::sole(source), source);
        }
        let mut event = Event::default();
        let voice = if program.is_empty() {
            let parsed = line::record(record.part(Part::Raw), &mut event);
            Voice::of(&event, &parsed)?
        } else {
            Voice::of_program(record.text(Part::Host), program)
        };
        // A named logger may be another program's, so it speaks only for itself. The unnamed one speaks for all.
        let unnamed = Voice {
            logger: "",
            ..voice
        };
        let last = |voice| self.last_of(Writer::of(voice, source), source);
        last(voice).max(last(unnamed))
    }

    fn last_of(&self, writer: Writer<'_>, source: &Source) -> Option<Micros> {
        // The keys outlive `writer`, so the map is looked at as one with shorter-lived keys.
        let writers: &FxHashMap<OnOneClock<'_>, Micros> = &self.writers;
        writers.get(&OnOneClock::new(writer, source)).copied()
    }
}
