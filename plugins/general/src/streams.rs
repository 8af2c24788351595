//! The latest lines of each program in each source, among which its last words are.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use whydown_sdk::prelude::*;
use whydown_text::Search;

use crate::LAST_LINES;
use crate::grade::{self, Grade};
use crate::program::{self, Program};
use crate::said::Said;

/// Past this many, the half that has been silent longest is forgotten.
const MAX_STREAMS: usize = 40_000;
/// Of programs with no error, only so many are remembered. Their lines matter only if systemd notes an exit next.
const CALM_STREAMS: usize = 256;
/// Of one container on one node, so many logs are remembered besides those that end badly. They matter only if it turns
/// out to crash, and then the latest tell why.
const RUNS: usize = 6;
/// With those, and of any other program on one node. Otherwise following a crash loop would take ever more memory.
const MOST_RUNS: usize = 32;
/// Lines are only all delivered this close to an end, so only those may count.
const NEAR: u64 = LAST_LINES as u64;
/// An error is delivered wherever it stands, and a stack dump may follow it.
const ERRORS_NEAR: Duration = Duration::from_secs(30);
/// How many errors and warnings of a program are remembered.
const TROUBLES: usize = 8;
/// An excerpt is judged as a whole, since its lines need not be in the order of their times.
const EXCERPT_LINES: usize = 2000;
/// Past this, excerpts are treated as any other source.
const ALL_EXCERPT_LINES: usize = 100_000;

/// Whether the source ends where a run of its program does, so that its end tells how that went.
pub(crate) fn ends_with_its_run(log: &Log<'_>) -> bool {
    let source = log.source();
    source.container.is_some() || source.pod.is_some() || source.attribute("workload").is_some()
}

struct Stream {
    program: Program,
    pod: String,
    kind: Kind,
    /// In the order of delivery. Except in an excerpt: its troubles, and the last of its other lines.
    lines: Vec<Said>,
    last_event: u64,
    /// It prints its usage text, which speaks of errors too.
    is_in_usage: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Container,
    Excerpt,
    Other,
}

/// The last lines of a container's run, or of a piece of an excerpt.
pub(crate) struct Ending<'a> {
    pub(crate) program: Program,
    pub(crate) pod: &'a str,
    pub(crate) kind: Kind,
    /// In the order of the file.
    pub(crate) lines: Vec<Said>,
}

#[derive(Default)]
pub(crate) struct Streams {
    /// By source, and then by host and program.
    all: BTreeMap<(u32, u64), Stream>,
    /// Those that began with no error, the oldest first.
    calm: VecDeque<(u32, u64)>,
    /// Each program's logs, the oldest first.
    runs: BTreeMap<Program, VecDeque<(u32, u64)>>,
    excerpt_lines: usize,
    has_forgotten: bool,
}

fn key(log: &Log<'_>) -> (u32, u64) {
    let names = [log.host().unwrap_or_default(), "\n", program::name_in(log)];
    let bytes = names.into_iter().flat_map(str::bytes);
    let mix = |hash: u64, byte: u8| {
        (hash.rotate_left(5) ^ u64::from(byte)).wrapping_mul(0x517c_c1b7_2722_0a95)
    };
    (log.source().id, bytes.fold(0, mix))
}

/// Whether a line can bear on what happened at `line` and `time`.
fn is_near(said: &Said, line: u64, time: Option<Time>) -> bool {
    let is_soon = said
        .time()
        .zip(time)
        .is_some_and(|(a, b)| a.distance(b) <= ERRORS_NEAR);
    said.line.abs_diff(line) <= NEAR || (said.grade >= Grade::Error && is_soon)
}

impl Stream {
    fn new(log: &Log<'_>, has_room_for_excerpts: bool) -> Self {
        let source = log.source();
        Self {
            program: Program::of(log),
            pod: source.pod.clone().unwrap_or_default(),
            kind: match () {
                () if ends_with_its_run(log) => Kind::Container,
                () if source.is_excerpt() && has_room_for_excerpts => Kind::Excerpt,
                () => Kind::Other,
            },
            lines: Vec::new(),
            last_event: 0,
            is_in_usage: false,
        }
    }

    fn add(&mut self, mut said: Said) {
        self.last_event = said.proof.event();
        self.is_in_usage = !said.has_level
            && said.grade < Grade::Error
            && (self.is_in_usage || grade::begins_usage(&said.reason))
            && command_in(&said.reason).is_none();
        if self.is_in_usage {
            said.grade = Grade::Chatter;
        }
        if self.kind == Kind::Excerpt && self.lines.len() < EXCERPT_LINES {
            return self.lines.push(said);
        }
        if said.grade <= Grade::Plain {
            let is_alike = |old: &Said| old.grade == said.grade && old.has_level == said.has_level;
            self.lines.retain(|old| !is_alike(old));
        } else if self.lines.len() >= TROUBLES {
            self.lines.remove(0);
        }
        self.lines.push(said);
    }

    fn is_calm(&self) -> bool {
        self.lines.iter().all(|said| said.grade < Grade::Trouble)
    }

    /// Whether its own lines could show that it exited.
    fn may_end_badly(&self) -> bool {
        let is_a_sign = |said: &Said| {
            said.grade == Grade::Fatal || (said.grade == Grade::Error && !said.has_level)
        };
        self.lines.iter().any(is_a_sign)
    }

    fn near(&self, line: u64, time: Option<Time>) -> Vec<Said> {
        let near = self.lines.iter().filter(|said| is_near(said, line, time));
        near.cloned().collect()
    }

    fn endings(&self) -> Vec<Ending<'_>> {
        let mut lines = Vec::from_iter(&self.lines);
        lines.sort_by_key(|said| said.line);
        // A journal may be printed newest first.
        if lines.first().and_then(|it| it.time()) > lines.last().and_then(|it| it.time())
            && !self.program.name.is_empty()
        {
            lines.reverse();
        }
        let pieces = lines.chunk_by(|_, next| command_in(&next.reason).is_none());
        pieces.filter_map(|piece| self.ending(piece)).collect()
    }

    fn ending(&self, piece: &[&Said]) -> Option<Ending<'_>> {
        let mut ending = Ending {
            program: self.program.clone(),
            pod: &self.pod,
            kind: self.kind,
            lines: Vec::new(),
        };
        let mut piece = piece;
        if let Some(command) =
            command_in(&piece.first()?.reason).filter(|_| self.kind == Kind::Excerpt)
        {
            // What `ls` or `ping` complains of is no program's end.
            let is_a_log = shows_a_log(command) || piece.iter().any(|said| said.has_level);
            ending.program = logged_by(command).or(is_a_log.then_some(ending.program))?;
            piece = &piece[1..];
        }
        let last = piece.last()?;
        let matters = |said: &&&Said| {
            self.kind == Kind::Excerpt
                || said.grade == Grade::Fatal
                || is_near(said, last.line, last.time())
        };
        ending.lines = piece
            .iter()
            .filter(matters)
            .map(|it| (*it).clone())
            .collect();
        Some(ending)
    }
}

/// What was typed, if the line is a shell's prompt.
pub(crate) fn command_in(line: &str) -> Option<&str> {
    let at = memchr::memchr2(b'$', b'#', line.as_bytes()).unwrap_or(line.len());
    let at = line[..at].place_of("❯").unwrap_or(at);
    let (prompt, command) = (&line[..at], line[at..].split_once(' ')?);
    let is_prompt = prompt.is_empty() || (prompt.contains('@') && prompt.split(' ').count() <= 3);
    (is_prompt && command.0.chars().count() == 1).then_some(command.1)
}

fn shows_a_log(command: &str) -> bool {
    let mut words = command.split(' ');
    words.any(|word| {
        matches!(
            word,
            "logs" | "log" | "journalctl" | "cat" | "tail" | "less"
        )
    })
}

/// The pod whose log `kubectl logs` or `oc logs` prints.
fn logged_by(command: &str) -> Option<Program> {
    let mut words = command.split_whitespace().take_while(|word| *word != "|");
    let (mut namespace, mut container, mut names) = ("", "", Vec::new());
    while let Some(word) = words.next() {
        match word {
            "-n" | "--namespace" => namespace = words.next()?,
            "-c" | "--container" => container = words.next()?,
            "--tail" | "--since" => drop(words.next()),
            _ if word.starts_with('-') => {}
            _ => names.push(word),
        }
    }
    let at = names.iter().position(|word| *word == "logs")?;
    let is_kubectl = matches!(*names.get(at.checked_sub(1)?)?, "kubectl" | "oc" | "k");
    let pod = names.get(at + 1)?.rsplit('/').next()?;
    is_kubectl.then(|| Program::in_pod(namespace, pod, container, ""))
}

impl Streams {
    pub(crate) fn add(&mut self, log: &Log<'_>, said: Said) {
        let key = key(log);
        let stream = match self.all.get_mut(&key) {
            Some(stream) => stream,
            None if said.grade < Grade::Trouble && ends_with_its_run(log) => return,
            None => {
                self.make_room_for(key, &said);
                let has_room = self.excerpt_lines < ALL_EXCERPT_LINES;
                let stream = Stream::new(log, has_room);
                let is_placed = !stream.program.name.is_empty() && !stream.program.node.is_empty();
                if stream.kind == Kind::Container || (stream.kind == Kind::Other && is_placed) {
                    self.add_run(&stream.program, key);
                }
                self.all.entry(key).or_insert(stream)
            }
        };
        self.excerpt_lines += usize::from(stream.kind == Kind::Excerpt);
        stream.add(said);
    }

    fn make_room_for(&mut self, key: (u32, u64), first: &Said) {
        if first.grade < Grade::Trouble {
            self.calm.push_back(key);
        }
        if self.calm.len() > CALM_STREAMS
            && let Some(oldest) = self.calm.pop_front()
            && self.all.get(&oldest).is_some_and(Stream::is_calm)
        {
            self.all.remove(&oldest);
        }
        if self.all.len() >= MAX_STREAMS {
            self.forget_half();
        }
    }

    fn add_run(&mut self, program: &Program, key: (u32, u64)) {
        let runs = self.runs.entry(program.clone()).or_default();
        runs.retain(|known| *known != key);
        runs.push_back(key);
        let matters = |it: &Stream| it.kind == Kind::Other || it.may_end_badly();
        let older = runs.len().checked_sub(RUNS + 1);
        let dull = older.filter(|at| !self.all.get(&runs[*at]).is_some_and(matters));
        let oldest = (runs.len() > MOST_RUNS).then_some(0);
        if let Some(key) = dull.or(oldest).and_then(|at| runs.remove(at)) {
            self.all.remove(&key);
        }
    }

    fn forget_half(&mut self) {
        let mut events = Vec::from_iter(self.all.values().map(|it| it.last_event));
        events.sort_unstable();
        let middle = events[events.len() / 2];
        for (_, stream) in self.all.extract_if(.., |_, it| it.last_event < middle) {
            let last = stream.lines.iter().rfind(|it| it.grade > Grade::Chatter);
            self.has_forgotten |= last.is_some_and(|it| it.grade >= Grade::Error);
        }
        self.runs
            .retain(|_, runs| runs.back().is_some_and(|key| self.all.contains_key(key)));
    }

    pub(crate) fn left_out(&self) -> Option<String> {
        let reason = || {
            format!(
                "it follows {MAX_STREAMS} logs, and forgot older ones that ended in an error; analyze a part of the evidence at a time"
            )
        };
        self.has_forgotten.then(reason)
    }

    /// What the same program wrote just before.
    pub(crate) fn before(&self, log: &Log<'_>) -> Vec<Said> {
        let stream = self.all.get(&key(log));
        stream.map_or_else(Vec::new, |it| it.near(log.line(), log.time()))
    }

    /// What each program on its host wrote just before, in the same source.
    pub(crate) fn all_before(&self, log: &Log<'_>) -> impl Iterator<Item = (&Program, Vec<Said>)> {
        let (source, node) = (log.source().id, log.node().unwrap_or_default().to_owned());
        let (line, time) = (log.line(), log.time());
        let streams = self
            .all
            .range((source, 0)..=(source, u64::MAX))
            .map(|it| it.1);
        let on_host =
            streams.filter(move |it| it.program.node == node || it.program.name.is_empty());
        on_host
            .map(move |it| (&it.program, it.near(line, time)))
            .filter(|it| !it.1.is_empty())
    }

    pub(crate) fn endings(&self) -> impl Iterator<Item = Ending<'_>> {
        let telling = self.all.values().filter(|it| it.kind != Kind::Other);
        telling.flat_map(Stream::endings)
    }
}
