//! Who wrote in a file, and until when.
//!
//! Silence ends a fault only if the program that showed it went on writing. A journal or a pasted ticket holds the
//! lines of many programs, so the file's last time does not say that.

use std::hash::{Hash, Hasher};

use memchr::memchr2;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::Xxh3Default;

use super::boundaries;
use super::source::Bounds;
use crate::parse::line::{self, Parsed};
use crate::parse::{Event, Format, Kind, Level, Stamp};

/// Far more than the nodes of a cluster times their programs.
pub(crate) const MAX_VOICES: usize = 100_000;
/// How many records at the end of a window are parsed, whoever wrote them.
const LAST_RECORDS: usize = 8;

/// The writer of a log line, as far as the line itself tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Voice<'a> {
    pub(crate) host: &'a str,
    /// Empty if the line names none.
    pub(crate) program: &'a str,
    /// In place of a program: how the line is written, and the logger that it names.
    pub(crate) style: Style,
    pub(crate) logger: &'a str,
}

/// What is the same in all lines of one program, and often differs between two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Style {
    format: &'static str,
    names_its_caller: bool,
}

impl<'a> Voice<'a> {
    pub(crate) fn of_program(host: &'a str, program: &'a str) -> Self {
        Self {
            host,
            program,
            style: Style::default(),
            logger: "",
        }
    }

    /// `None` for text that anyone may have written, such as a dated comment in a ticket.
    pub(crate) fn of(event: &'a Event, parsed: &Parsed) -> Option<Self> {
        let named = Self::of_program(event.get(event.host), event.get(event.program));
        if !named.program.is_empty() {
            return Some(named);
        }
        // A runtime keeps a file for each container, whatever that writes.
        let format = match parsed.format {
            _ if parsed.fragment.is_some() => Format::Cri,
            Format::Text | Format::Timestamp | Format::Ci if event.level == Level::Unknown => {
                return None;
            }
            // etcd 3.4 writes both.
            Format::Raft => Format::Capnslog,
            format => format,
        };
        let is_json = matches!(format, Format::Zap | Format::Json | Format::KlogJson);
        let field = |name| is_json.then(|| event.field(name)).flatten();
        Some(Self {
            style: Style {
                format: format.as_str(),
                names_its_caller: field("caller").is_some(),
            },
            logger: field("logger").unwrap_or_default(),
            ..named
        })
    }

    fn key(self) -> u64 {
        let mut hasher = Xxh3Default::new();
        self.hash(&mut hasher);
        hasher.finish()
    }
}

/// A voice, and the times of its lines that were looked at.
#[derive(Clone, Debug)]
pub(crate) struct Heard {
    host: String,
    program: String,
    style: Style,
    logger: String,
    pub(crate) times: Bounds,
}

impl Heard {
    pub(crate) fn voice(&self) -> Voice<'_> {
        Voice {
            host: &self.host,
            program: &self.program,
            style: self.style,
            logger: &self.logger,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Voices {
    heard: FxHashMap<u64, Heard>,
    /// Whether its lines were listened to at all. If not, it is known to be one program's log.
    pub(crate) may_be_several: bool,
    /// The times that the API's objects and Events in it show.
    pub(crate) objects: Bounds,
    /// The times of its selected metric samples.
    pub(crate) samples: Bounds,
}

impl Voices {
    pub(crate) fn is_full(&self) -> bool {
        self.heard.len() >= MAX_VOICES
    }

    pub(super) fn heard(&self) -> impl Iterator<Item = &Heard> {
        self.heard.values()
    }

    pub(crate) fn into_heard(self) -> impl Iterator<Item = Heard> {
        self.heard.into_values()
    }

    /// Notes the writer of a record, by the record's own time.
    pub(super) fn hear(&mut self, event: &Event, parsed: &Parsed) {
        self.may_be_several = true;
        if event.kind == Kind::Log
            && let Some(voice) = Voice::of(event, parsed)
        {
            self.add(voice, event.stamp);
        }
    }

    pub(super) fn add(&mut self, voice: Voice<'_>, stamp: Stamp) {
        let key = voice.key();
        if stamp == Stamp::None || (self.is_full() && !self.heard.contains_key(&key)) {
            return;
        }
        let heard = self.heard.entry(key).or_insert_with(|| Heard {
            host: voice.host.into(),
            program: voice.program.into(),
            style: voice.style,
            logger: voice.logger.into(),
            times: Bounds::default(),
        });
        heard.times.add(stamp);
    }

    /// Adds what another thread heard in the same source.
    pub(super) fn absorb(&mut self, other: &Self) {
        self.may_be_several |= other.may_be_several;
        other.objects.stamps().for_each(|it| self.objects.add(it));
        other.samples.stamps().for_each(|it| self.samples.add(it));
        for heard in other.heard.values() {
            for stamp in heard.times.stamps() {
                self.add(heard.voice(), stamp);
            }
        }
    }

    /// Hears the last line of each writer in `text`, parsing as few others as it can.
    pub(super) fn listen(&mut self, text: &[u8], event: &mut Event) {
        let mut end = text.len();
        let mut tags = Tags::None;
        for _ in 0..LAST_RECORDS {
            if end == 0 {
                return;
            }
            let start = boundaries::foothold(text, 0, end - 1);
            let parsed = line::record(&text[start..end], event);
            self.hear(event, &parsed);
            tags = tags.max(Tags::of(event));
            end = start;
        }
        if tags != Tags::None {
            self.listen_to_each_tag(&text[..end], tags, event);
        }
    }

    /// Goes backwards through the lines, and parses the first that has each tag.
    fn listen_to_each_tag(&mut self, text: &[u8], tags: Tags, event: &mut Event) {
        let mut seen = FxHashSet::default();
        let mut previous: &[u8] = b"\n";
        let mut end = text.len();
        while end > 0 {
            let start = boundaries::line_start(text, 0, end - 1);
            let line = &text[start..end];
            end = start;
            let tag = tags.in_line(line);
            if std::mem::replace(&mut previous, tag) != tag && seen.insert(tag) {
                let parsed = line::record(line, event);
                self.hear(event, &parsed);
            }
        }
    }
}

/// Where a log's lines name their writer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Tags {
    /// Nowhere, as in a single program's own log.
    None,
    /// In a header, from this byte on: after a time of fixed width, as journals and syslog have it.
    At(usize),
    /// Anywhere, as in JSON.
    Anywhere,
}

impl Tags {
    fn of(event: &Event) -> Self {
        let host = event.host.range();
        if host.is_empty() {
            Self::None
        } else if host.end > event.text.range().start || event.buffer.starts_with('{') {
            Self::Anywhere
        } else {
            Self::At(host.start)
        }
    }

    /// The part of a line that is the same for one writer and differs between two.
    fn in_line(self, line: &[u8]) -> &[u8] {
        let Self::At(start) = self else { return line };
        let rest = line.get(start..).unwrap_or_default();
        &rest[..memchr2(b'[', b':', rest).unwrap_or(rest.len())]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each voice in `text`, with the line whose time is its last.
    fn last_lines(text: &str) -> Vec<String> {
        let mut event = Event::default();
        let mut voices = Voices::default();
        voices.listen(text.as_bytes(), &mut event);
        let mut found: Vec<String> = voices
            .into_heard()
            .map(|heard| {
                let last = heard.times.stamps().max();
                let line = text.lines().position(|line| {
                    line::record(line.as_bytes(), &mut event);
                    Some(event.stamp) == last
                });
                let Voice {
                    host,
                    program,
                    style,
                    ..
                } = heard.voice();
                let style = style.format;
                format!("{host}/{program}{style} {}", line.unwrap() + 1)
            })
            .collect();
        found.sort();
        found
    }

    #[test]
    fn each_program_of_each_host_is_heard_at_its_last_line() {
        let writers = ["cp-1 kubelet[7]", "cp-2 kubelet[9]", "cp-1 kernel"];
        let mut journal = String::new();
        for line in 0..50 {
            let writer = writers.get(line / 10).unwrap_or(&"cp-1 sshd[3]");
            journal += &format!("Mar 04 08:15:{line:02} {writer}: line {line}\n");
        }
        assert_eq!(
            last_lines(&journal),
            [
                "cp-1/kernel 30",
                "cp-1/kubelet 10",
                "cp-1/sshd 50",
                "cp-2/kubelet 20"
            ]
        );
    }

    #[test]
    fn a_journal_in_json_is_heard_too() {
        let entry = |second: usize| {
            let program = if second < 3 { "crio" } else { "sshd" };
            format!(
                "{{\"__REALTIME_TIMESTAMP\":\"17095401{second:02}000000\",\"_HOSTNAME\":\"w\",\
                 \"SYSLOG_IDENTIFIER\":\"{program}\",\"MESSAGE\":\"hello\"}}\n"
            )
        };
        let journal: String = (0..20).map(entry).collect();
        assert_eq!(last_lines(&journal), ["w/crio 3", "w/sshd 20"]);
    }

    #[test]
    fn a_dated_comment_is_nobodys_voice() {
        let ticket = "I0304 08:15:01.000000 1 main.go:1] up\n2024-03-09 09:00:00 any update?\n";
        assert_eq!(last_lines(ticket), ["/klog 1"]);
    }
}
