//! Finds the line, the time and the labels in a record that is a JSON object.

use std::borrow::Cow;

use super::keys::{self, Key, Role};
use super::syntax::{self, ObjectText};
use super::{Labelled, Record, Stream};
use crate::parse::{Stamp, line};

/// No key's path has more steps.
const MAX_DEPTH: usize = 5;
/// A collector's JSON in a store's JSON is common. One more is a journal entry inside both.
const MAX_ENVELOPES: usize = 3;

/// What an object turns out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Written by a store or a collector, around a line.
    Envelope,
    JournalEntry,
    /// A program's own log record, with a message and a time.
    LogRecord,
    Other,
}

/// Reads an object. One that is no envelope is its own line. `is_exported` says that it surely is one.
pub(super) fn open(object: &str, is_exported: bool) -> (Kind, Labelled) {
    let found = Found::in_object(object);
    let kind = found.kind(object, is_exported);
    if matches!(kind, Kind::LogRecord | Kind::Other) {
        let mut own = Labelled::default();
        own.record.text = syntax::compact(object);
        own.lines_down = found.lines_down(object);
        return (kind, own);
    }
    (kind, open_inner(found.labelled(object)))
}

/// The labels among the members that precede a list of records.
pub(super) fn labels(object: &str) -> Stream {
    let found = Found::in_object(object);
    Stream {
        program: found.text_of(Role::Program),
        ..found.stream()
    }
}

/// Opens the envelopes that a record's text is in turn. Inner ones are closer to the writer, and know better.
pub(super) fn open_inner(mut outer: Labelled) -> Labelled {
    for _ in 1..MAX_ENVELOPES {
        let text = outer.record.text.trim();
        if !text.starts_with('{') || syntax::value_end(text.as_bytes(), 0) != Ok(text.len()) {
            break;
        }
        let found = Found::in_object(text);
        if !matches!(found.kind(text, false), Kind::Envelope | Kind::JournalEntry) {
            break;
        }
        let mut inner = found.labelled(text);
        if inner.record.stamp == Stamp::None {
            inner.record.stamp = outer.record.stamp;
        }
        outer.stream = inner.stream.within(&outer.stream).settled();
        outer.record = inner.record;
    }
    outer
}

/// A value under a known key, as JSON.
struct Claim<'a> {
    key: Key,
    value: Cow<'a, str>,
}

/// A member of the record itself, which may be one of the program's own fields.
struct Member<'a> {
    name: Cow<'a, str>,
    value: &'a str,
    key: Option<Key>,
}

#[derive(Default)]
struct Found<'a> {
    claims: Vec<Claim<'a>>,
    members: Vec<Member<'a>>,
    /// A table has a column for each member of the payload.
    payload_columns: ObjectText,
    is_telling: bool,
}

impl<'a> Found<'a> {
    fn in_object(object: &'a str) -> Self {
        let mut found = Self::default();
        found.add_record(object, &mut String::new(), 0);
        found
    }

    fn add_record(&mut self, object: &'a str, path: &mut String, depth: usize) {
        for (name, value) in syntax::members(object) {
            self.is_telling |= name == "_source" || name == "_index";
            if keys::RECORDS.contains(&name.as_ref()) && value.starts_with('{') && depth == 0 {
                self.add_record(value, path, depth + 1);
            } else if let Some(column) = name.strip_prefix("jsonPayload.") {
                self.payload_columns.value(column, value);
            } else {
                path.clear();
                keys::extend(path, &name);
                let (key, claims_before) = (keys::find(path), self.claims.len());
                self.add_value(value, path, depth);
                let holds_labels = key.is_none() && self.claims.len() > claims_before;
                // Stores mark their own keys, and the journal's are in capitals.
                let is_plain_name = !name.starts_with(['_', '@'])
                    && !name.contains('.')
                    && name.contains(|letter: char| letter.is_lowercase());
                if !holds_labels && !path.is_empty() && (is_plain_name || key.is_some()) {
                    self.members.push(Member { name, value, key });
                }
            }
        }
    }

    fn add_value(&mut self, value: &'a str, path: &mut String, depth: usize) {
        let key = keys::find(path);
        self.is_telling |= key.is_some_and(|key| key.is_telling);
        match (value.as_bytes().first(), key) {
            (Some(b'{'), Some(key))
                if matches!(key.role, Role::Payload | Role::Message) || path == "body" =>
            {
                self.claim(key, syntax::from_any_value(value));
            }
            (Some(b'{'), _) if depth < MAX_DEPTH => {
                let len = path.len();
                for (name, value) in syntax::members(value) {
                    keys::extend(path, &name);
                    self.add_value(value, path, depth + 1);
                    path.truncate(len);
                }
            }
            (Some(b'['), _) if path.is_empty() => {
                self.add_rewritten(&syntax::from_named_values(value), depth);
            }
            (Some(b'"'), _) if path.is_empty() && value.starts_with("\"{") => {
                let text = syntax::text(value);
                let labels = syntax::from_label_set(&text).map(|(object, _)| object);
                self.add_rewritten(labels.as_deref().unwrap_or(&text), depth);
            }
            (Some(b'['), Some(key)) => self.claim(key, first_value(value)),
            (_, Some(key)) => self.claim(key, value.into()),
            (_, None) => {}
        }
    }

    /// Adds the labels of a group that was not written as an object.
    fn add_rewritten(&mut self, object: &str, depth: usize) {
        if depth >= MAX_DEPTH {
            return;
        }
        let mut group = Found::default();
        group.add_value(object, &mut String::new(), depth + 1);
        self.is_telling |= group.is_telling;
        for Claim { key, value } in group.claims {
            self.claim(key, value.into_owned().into());
        }
    }

    fn claim(&mut self, key: Key, value: Cow<'a, str>) {
        let is_text = matches!(key.role, Role::Line | Role::LikelyLine | Role::Message);
        let has_value = match value.as_bytes() {
            // Kibana writes a dash for a value that a record lacks.
            b"null" | b"\"\"" | b"\"-\"" => is_text && value == "\"\"",
            [b'"' | b'{', ..] => true,
            _ => !is_text,
        };
        if has_value {
            self.claims.push(Claim { key, value });
        }
    }

    fn best(&self, role: Role) -> Option<&Claim<'a>> {
        let claims = self.claims.iter().filter(|claim| claim.key.role == role);
        claims.min_by_key(|claim| claim.key.rank)
    }

    fn text_of(&self, role: Role) -> String {
        self.best(role)
            .map(|claim| syntax::text(&claim.value).trim().to_owned())
            .unwrap_or_default()
    }

    fn member(&self, name: &str) -> Option<&'a str> {
        let member = self.members.iter().find(|member| member.name == name);
        member.map(|member| member.value)
    }

    fn is_journal_entry(&self) -> bool {
        self.member("__REALTIME_TIMESTAMP").is_some()
    }

    /// The claim that holds what the program wrote.
    fn line(&self) -> Option<&Claim<'a>> {
        let message = self.best(Role::Message);
        // A whole line holds the message that was taken out of it.
        let holds_message = |line: &&Claim<'_>| {
            let message = self.member("msg").or(message.map(|claim| &*claim.value));
            let message = syntax::text(message.unwrap_or_default());
            let mut words = message.split(|letter: char| !letter.is_ascii_alphanumeric());
            line.value
                .contains(words.find(|word| !word.is_empty()).unwrap_or_default())
        };
        self.best(Role::Line)
            .or_else(|| self.best(Role::LikelyLine).filter(holds_message))
            .or(message.filter(|_| self.member("msg").is_none()))
            .or_else(|| self.best(Role::Payload))
    }

    fn kind(&self, object: &str, is_exported: bool) -> Kind {
        let has = |role| self.best(role).is_some();
        let line = self.line().map(|claim| claim.key.role);
        let has_message = line == Some(Role::Message) || self.member("msg").is_some();
        // Docker's lines are read, and joined, like those of any other container runtime.
        let is_dated_line = line == Some(Role::LikelyLine)
            && has(Role::Time)
            && !object.as_bytes().starts_with(line::DOCKER_START);
        let is_sterns = line == Some(Role::Message)
            && has(Role::Pod)
            && has(Role::Container)
            && !has(Role::Level);
        let is_collected = self.is_telling && (line.is_some() || has_message);
        if self.is_journal_entry() {
            Kind::JournalEntry
        } else if is_exported || is_dated_line || is_sterns || is_collected {
            Kind::Envelope
        } else if has_message && has(Role::Time) && self.member("apiVersion").is_none() {
            Kind::LogRecord
        } else {
            Kind::Other
        }
    }

    fn stream(&self) -> Stream {
        Stream {
            node: self.text_of(Role::Node),
            host: self.text_of(Role::Host),
            namespace: self.text_of(Role::Namespace),
            pod: self.text_of(Role::Pod),
            // Docker begins a container's name with a slash.
            container: self.text_of(Role::Container).trim_start_matches('/').into(),
            unit: self.text_of(Role::Unit),
            name: self.text_of(Role::Name),
            ..Stream::default()
        }
        .settled()
    }

    /// The best time that can be read. One with a zone beats one without.
    fn stamp(&self) -> Stamp {
        let times = self
            .claims
            .iter()
            .filter(|claim| claim.key.role == Role::Time);
        times
            .filter_map(|claim| {
                Some((line::any_time(&syntax::text(&claim.value))?, claim.key.rank))
            })
            .min_by_key(|(stamp, rank)| (!matches!(stamp, Stamp::Exact(_)), *rank))
            .map_or(Stamp::None, |(stamp, _)| stamp)
    }

    /// The members that are the program's, and not the envelope's.
    fn own_members(&self) -> impl Iterator<Item = &Member<'a>> {
        self.members.iter().filter(|member| {
            let Some(key) = member.key else { return true };
            // A controller's `pod` is not the pod that wrote the line, and a better key names that one.
            let is_outranked = self
                .best(key.role)
                .is_some_and(|best| best.key.rank < key.rank);
            is_outranked
                && matches!(
                    key.role,
                    Role::Node | Role::Namespace | Role::Pod | Role::Container
                )
        })
    }

    /// The JSON line that a collector took apart.
    fn reassembled(&self) -> String {
        let mut line = ObjectText::default();
        for name in ["level", "ts"] {
            if let Some(value) = self.member(name) {
                line.value(name, value);
            }
        }
        for member in self.own_members() {
            line.value(&member.name, &syntax::compact(member.value));
        }
        line.finish()
    }

    fn lines_down(&self, object: &str) -> u64 {
        // A value that was rewritten is no slice of the object.
        let as_written = self.member("msg").or(self.member("MESSAGE"));
        let line = self.line().map(|claim| &*claim.value);
        let mut below = line
            .into_iter()
            .chain(as_written)
            .map(|value| lines_before(object, value));
        below.find(|lines| *lines > 0).unwrap_or(0)
    }

    fn labelled(mut self, object: &str) -> Labelled {
        let payload_columns = std::mem::take(&mut self.payload_columns);
        let level = self.text_of(Role::Level);
        let mut record = Record {
            stamp: self.stamp(),
            level: line::level(&level)
                .or_else(|| line::priority(&level))
                .unwrap_or_default(),
            is_partial: self.text_of(Role::Partial) == "P",
            program: self.text_of(Role::Program),
            pid: self.text_of(Role::Pid),
            ..Record::default()
        };
        let line = self.line();
        record.text = match line {
            Some(claim) if claim.value.starts_with('{') => syntax::compact(&claim.value),
            Some(claim) => syntax::text(&claim.value).into_owned(),
            None if payload_columns.is_empty() => self.reassembled(),
            None => payload_columns.finish(),
        };
        match line.map(|claim| claim.key.role) {
            // Google Cloud calls all of a container's standard error `ERROR`. The line itself knows better.
            Some(Role::Line) => record.level = Default::default(),
            Some(Role::Message) => {
                let field = |member: &Member<'_>| {
                    let value = syntax::text(&syntax::compact(member.value)).into_owned();
                    (member.name.to_string(), value)
                };
                record.fields = self.own_members().map(field).collect();
            }
            _ => {}
        }
        let mut stream = self.stream();
        if self.is_journal_entry() {
            record.unit = std::mem::take(&mut stream.unit);
        }
        Labelled {
            stream,
            record,
            lines_down: self.lines_down(object),
        }
    }
}

/// How many lines of `whole` precede `part`, if it is a slice of it.
pub(super) fn lines_before(whole: &str, part: &str) -> u64 {
    let offset = part.as_ptr().addr().wrapping_sub(whole.as_ptr().addr());
    let before = whole.as_bytes().get(..offset).unwrap_or_default();
    memchr::memchr_iter(b'\n', before).count() as u64
}

/// Elasticsearch and the journal give several values as a list. The journal also gives text as a list of bytes.
fn first_value(list: &str) -> Cow<'_, str> {
    let bytes: Option<Vec<u8>> = syntax::elements(list)
        .map(|byte| byte.parse().ok())
        .collect();
    match bytes {
        Some(bytes) => syntax::quote(&String::from_utf8_lossy(&bytes)).into(),
        None => syntax::elements(list).next().unwrap_or("null").into(),
    }
}
