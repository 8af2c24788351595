//! Exports in which each line begins with its time or its labels.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::lines::{content, ends_block};
use super::syntax::{self, ObjectText};
use super::{Framing, Labelled, Pieces, Record, Stream, Window, object};
use crate::parse::{Format, Stamp, line};

/// logcli and Grafana give the labels that all lines share once, above them.
const COMMON_LABELS: &str = "Common labels: ";
/// What else Grafana writes above the lines.
const GRAFANA_NOTES: [&str; 2] = ["Line limit: ", "Total bytes processed: "];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tool {
    Logcli,
    Grafana,
    Fluent,
    AwsTail,
    AwsText,
    Kubectl,
    Stern,
}

const TOOLS: [Tool; 7] = [
    Tool::Logcli,
    Tool::Fluent,
    Tool::Grafana,
    Tool::AwsTail,
    Tool::AwsText,
    Tool::Kubectl,
    Tool::Stern,
];

/// A line as one tool would have meant it.
struct Reading {
    labelled: Labelled,
    /// Nothing else writes such a line.
    is_certain: bool,
}

impl Reading {
    fn new(stream: Stream, stamp: Stamp, text: &str, is_certain: bool) -> Self {
        let record = Record {
            text: text.into(),
            stamp,
            ..Record::default()
        };
        let labelled = Labelled {
            stream,
            record,
            lines_down: 0,
        };
        Self {
            labelled,
            is_certain,
        }
    }
}

pub(super) struct Prefixed {
    tool: Tool,
    common: Stream,
    /// Grafana's notes have been seen.
    has_notes: bool,
    /// The prefixes that are known to be stern's, and not the first words of a sentence.
    containers: FxHashSet<String>,
}

pub(super) fn sniff(first_lines: &[Cow<'_, str>]) -> Option<Prefixed> {
    let fits = |tool: &Tool| {
        let mut reader = Prefixed::new(*tool);
        let (mut is_certain, mut others) = (false, Vec::new());
        for text in first_lines.iter().map(|text| content(text)) {
            match reader.read_line(text) {
                Some(reading) => is_certain |= reading.is_certain,
                None => others.push(text),
            }
        }
        let read = first_lines.len() - others.len();
        is_certain && read > others.iter().filter(|text| line::is_log_line(text)).count()
    };
    TOOLS.into_iter().find(fits).map(Prefixed::new)
}

impl Framing for Prefixed {
    fn next(&mut self, window: Window<'_>, at: usize, pieces: &mut Pieces) -> Option<usize> {
        let (text, mut end) = window.line(at)?;
        let Some(Reading { mut labelled, .. }) = self.read_line(content(&text)) else {
            pieces.text(at..end);
            return Some(end);
        };
        // The others put their prefix before every line of a message.
        if matches!(self.tool, Tool::Logcli | Tool::Grafana | Tool::AwsTail) {
            end = window.take_lines(end, |next| {
                let starts_with_digit =
                    content(next).starts_with(|first: char| first.is_ascii_digit());
                let goes_on =
                    !starts_with_digit && !ends_block(next) && line::may_continue(next.as_bytes());
                if goes_on {
                    labelled.record.text.extend(["\n", next]);
                }
                goes_on
            })?;
        }
        labelled.stream = labelled.stream.within(&self.common).settled();
        pieces.record(at, object::open_inner(labelled));
        Some(end)
    }

    fn format(&self) -> Format {
        Format::ExportText
    }
}

impl Prefixed {
    fn new(tool: Tool) -> Self {
        Self {
            tool,
            common: Stream::default(),
            has_notes: false,
            containers: FxHashSet::default(),
        }
    }

    fn read_line(&mut self, text: &str) -> Option<Reading> {
        match self.tool {
            Tool::Logcli => logcli(text).or_else(|| self.note(text)),
            Tool::Grafana => grafana(text, self.has_notes).or_else(|| self.note(text)),
            Tool::Fluent => fluent(text),
            Tool::AwsTail => aws_tail(text),
            Tool::AwsText => aws_text(text),
            Tool::Kubectl => kubectl(text),
            Tool::Stern => self.stern(text),
        }
    }

    /// Takes in a line above the records. It is never one itself.
    fn note(&mut self, text: &str) -> Option<Reading> {
        self.has_notes |= GRAFANA_NOTES.iter().any(|note| text.starts_with(note));
        // logcli logs its notes, with a time.
        let after_time = line::parse_time(text).map_or(text, |(_, len)| text[len..].trim_start());
        let labels = after_time.strip_prefix(COMMON_LABELS)?;
        let rewritten = syntax::from_label_set(labels).map(|(object, _)| object);
        self.common = object::labels(rewritten.as_deref().unwrap_or(labels));
        self.has_notes = true;
        None
    }

    /// `pod container text`, perhaps after a namespace, and with `--timestamps` a time before the text.
    fn stern(&mut self, text: &str) -> Option<Reading> {
        // `+ namespace pod › container` announces a container.
        if let Some((pod, container)) = text
            .strip_prefix("+ ")
            .and_then(|rest| rest.split_once(" › "))
        {
            self.containers
                .insert(format!("{pod} {}", container.trim_end()));
            return None;
        }
        let (first, rest) = object_name(text)?;
        let (second, rest) = object_name(rest)?;
        let with_namespace = object_name(rest).map(|(third, rest)| ([first, second, third], rest));
        for ([namespace, pod, container], rest) in [(["", first, second], rest)]
            .into_iter()
            .chain(with_namespace)
        {
            let prefix = text[..text.len() - rest.len()].trim_end();
            let (stamp, rest) = stern_time(rest);
            let is_log = pod.contains('-') && (stamp != Stamp::None || is_log(rest));
            if !self.containers.contains(prefix) {
                if !is_log {
                    continue;
                }
                self.containers.insert(prefix.into());
            }
            let stream = Stream {
                namespace: namespace.into(),
                pod: pod.into(),
                container: container.into(),
                ..Stream::default()
            };
            return Some(Reading::new(stream, stamp, rest, true));
        }
        None
    }
}

fn is_log(text: &str) -> bool {
    text.starts_with("{\"") || line::is_log_line(text)
}

/// A name as Kubernetes allows them, and what follows the space after it.
fn object_name(text: &str) -> Option<(&str, &str)> {
    let in_name = |byte: &u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.');
    let (name, rest) = text.split_at(text.bytes().take_while(in_name).count());
    Some((name, rest.strip_prefix(' ')?)).filter(|_| !name.is_empty())
}

/// A time with a `T` and a zone, and what follows the space after it.
fn exact_time(text: &str) -> Option<(Stamp, &str)> {
    let (stamp @ Stamp::Exact(_), len) = line::parse_time(text)? else {
        return None;
    };
    Some((stamp, text[len..].strip_prefix(' ')?)).filter(|_| text.as_bytes()[10] == b'T')
}

/// The time that stern put before a line, if it did, and the line.
fn stern_time(text: &str) -> (Stamp, &str) {
    // A journal's `short-iso` begins in the same way, but its time belongs to the line.
    let long = exact_time(text).filter(|_| !line::is_journal_line(text));
    long.or_else(|| line::month_day_time(text))
        .unwrap_or((Stamp::None, text))
}

/// `2025-03-04T10:02:19Z {node="m0"} text`, in which the labels are padded to one width.
fn logcli(text: &str) -> Option<Reading> {
    let (stamp, rest) = exact_time(text)?;
    let (labels, rest) = syntax::from_label_set(rest)?;
    let rest = rest.trim_start_matches(' ');
    Some(Reading::new(object::labels(&labels), stamp, rest, true))
}

/// `1741082539123⇥2025-03-04T10:02:19.123Z⇥text`. Older versions write one of the two times.
fn grafana(text: &str, has_notes: bool) -> Option<Reading> {
    if !text.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let whole_time = |text: &str| match line::parse_time(text) {
        Some((stamp, len)) => (len == text.len()).then_some(stamp),
        None => line::any_time(text).filter(|_| text.bytes().all(|byte| byte.is_ascii_digit())),
    };
    let (time, rest) = text.split_once('\t')?;
    let stamp = whole_time(time)?;
    let after_date = rest
        .split_once('\t')
        .filter(|(date, _)| whole_time(date) == Some(stamp))
        .map(|(_, rest)| rest);
    let is_certain = has_notes || after_date.is_some() || is_log(rest);
    Some(Reading::new(
        Stream::default(),
        stamp,
        after_date.unwrap_or(rest),
        is_certain,
    ))
}

/// Fluent Bit's `tag: [time, {…}]` and `[0] tag: [[time, {}], {…}]`, and Fluentd's `time⇥tag⇥{…}`.
fn fluent(text: &str) -> Option<Reading> {
    let text = text.trim_end();
    let (stamp, tag, body) = if text.ends_with("}]") {
        let (tag, rest) = text.split_once(": [")?;
        let (time, rest) = rest.trim_start_matches('[').split_once(", ")?;
        let body = rest.strip_prefix("{}], ").unwrap_or(rest);
        let tag = tag.split_once("] ").map_or(tag, |(_number, tag)| tag);
        (line::any_time(time)?, tag, body.strip_suffix(']')?)
    } else {
        let (stamp, len) = line::parse_time(text).filter(|_| text.ends_with('}'))?;
        let (tag, body) = text[len..].strip_prefix('\t')?.split_once('\t')?;
        (stamp, tag, body)
    };
    if !body.starts_with("{\"") || tag.contains(' ') || line::level(tag).is_some() {
        return None;
    }
    let body = match syntax::value_end(body.as_bytes(), 0) {
        Ok(_) => body.into(),
        Err(_) => Cow::Owned(from_arrows(body)?),
    };
    let (_, mut labelled) = object::open(&body, true);
    labelled.stream = labelled.stream.within(&Stream::named(tag));
    labelled.record.stamp = stamp;
    Some(Reading {
        labelled,
        is_certain: true,
    })
}

/// The strings in `{"log"=>"text", "kubernetes"=>{"pod_name"=>"a"}}`, as one object. Their quotes are not escaped.
fn from_arrows(body: &str) -> Option<String> {
    let mut object = ObjectText::default();
    let mut parts = body.split("\"=>").peekable();
    let mut key = parts.next()?.strip_prefix("{\"")?;
    while let Some(part) = parts.next() {
        let (value, next_key) = match parts.peek() {
            Some(_) => part.rsplit_once('"')?,
            None => (part, ""),
        };
        if let Some((text, _)) = value
            .strip_prefix('"')
            .and_then(|text| text.rsplit_once('"'))
        {
            object.string(key, text);
        }
        key = next_key;
    }
    (!object.is_empty()).then(|| object.finish())
}

/// `2025-03-04T10:02:19.123000+00:00 stream text`, from `aws logs tail`.
fn aws_tail(text: &str) -> Option<Reading> {
    let (stamp, rest) = exact_time(text)?;
    let is_utc = text[..text.len() - rest.len()].ends_with("+00:00 ");
    let (name, rest) = rest.split_once(' ').filter(|_| is_utc)?;
    // The journal's `short-iso-precise` has a host in that place, and other logs a level or a word of their message.
    let is_name = name.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '/')
        && !name.ends_with([':', ','])
        && !name.contains('=')
        && line::level(name).is_none();
    if !is_name || line::is_log_line(&text[text.len() - rest.len() - name.len() - 1..]) {
        return None;
    }
    let stream = Stream::named(name);
    let is_certain = is_log(rest) || !stream.container.is_empty();
    let is_journal = !is_certain && line::is_journal_line(text);
    (!is_journal).then(|| Reading::new(stream, stamp, rest, is_certain))
}

/// `EVENTS⇥id⇥ingested⇥stream⇥text⇥time`, from `aws logs --output text`. `get-log-events` has no id and no stream.
fn aws_text(text: &str) -> Option<Reading> {
    let (rest, time) = text.strip_prefix("EVENTS\t")?.rsplit_once('\t')?;
    let (first, rest) = rest.split_once('\t')?;
    let (name, rest) = match line::any_time(first) {
        Some(_) => ("", rest),
        None => rest.split_once('\t')?.1.split_once('\t')?,
    };
    Some(Reading::new(
        Stream::named(name),
        line::any_time(time)?,
        rest,
        true,
    ))
}

/// `[pod/etcd-m0/etcd] text`, from `kubectl logs --prefix`.
fn kubectl(text: &str) -> Option<Reading> {
    let (path, rest) = text.strip_prefix("[pod/")?.split_once(']')?;
    let (pod, container) = path.split_once('/')?;
    let stream = Stream {
        pod: pod.into(),
        container: container.into(),
        ..Stream::default()
    };
    let rest = rest.strip_prefix(' ').unwrap_or(rest);
    Some(Reading::new(stream, Stamp::None, rest, true))
}
