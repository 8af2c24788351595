//! Finds the values under `data` and `stringData` of a Kubernetes Secret: in JSON, in YAML, or as Go or Python print it.
//!
//! Keys are usually sorted, so the values are held back until their object has shown its kind.

use memchr::memmem;

use super::Span;
use super::record::{Token, tokens};
use super::syntax::{at, ends_with, is_blank, is_block_header, is_one_of, skip, skip_back, window};

/// How the `kind` or `type` of a Secret begins. The items of a `SecretList` have only a type.
pub(super) const TRIGGERS: &[&str] = &[
    "Secret",
    "Opaque",
    "kubernetes.io/",
    "helm.sh/",
    "bootstrap.kubernetes.io/",
];

const TYPES: &[&str] = &[
    "Opaque",
    "bootstrap.kubernetes.io/token",
    "helm.sh/release.v1",
    "kubernetes.io/basic-auth",
    "kubernetes.io/dockercfg",
    "kubernetes.io/dockerconfigjson",
    "kubernetes.io/service-account-token",
    "kubernetes.io/ssh-auth",
    "kubernetes.io/tls",
];

/// A patch has no kind. `kubectl patch` names it before, and a failed `kubectl apply` after, within this many bytes.
const PATCH_REACH: usize = 160;
const BEFORE_PATCH: &str = "patch secret";
const AFTER_PATCH: &str = "Resource=secret";

/// Whether the trigger is the value of a `kind` or a `type`, the name of Go's type, or the target of a patch.
pub(super) fn is_announced(text: &[u8], hit: Span) -> bool {
    let key = &text[..skip_back(text, hit.start, 8, |byte| b"\"'\\:u ".contains(&byte))];
    ends_with(key, "kind")
        || ends_with(key, "type")
        || at(text, hit.end) == b'{'
        || ends_with(&text[..hit.end], BEFORE_PATCH)
        || ends_with(&text[..hit.end], AFTER_PATCH)
}

pub(super) fn data(text: &[u8], found: &mut Vec<Span>) {
    in_brackets(text, 0..text.len(), found);
    in_yaml(text, found);
}

#[derive(Default)]
struct Object {
    is_secret: bool,
    has_kind: bool,
    /// Whether the key being read is `data` or `stringData`.
    in_data: bool,
    values: Vec<Span>,
}

impl Object {
    fn enter(&mut self, key: &[u8]) {
        self.in_data = is_one_of(key, "data stringData string_data");
    }

    fn note(&mut self, key: &[u8], value: &[u8]) {
        self.has_kind |= key == b"kind";
        self.is_secret |= match key {
            b"kind" => value == b"Secret",
            b"type" | b"Type" => TYPES.iter().any(|known| known.as_bytes() == value),
            _ => false,
        };
    }

    fn close(self, found: &mut Vec<Span>) {
        if self.is_secret {
            found.extend(self.values);
        }
    }
}

/// A pair of brackets that is open.
#[derive(Default)]
struct Level {
    start: usize,
    object: Object,
    /// The label whose value comes next.
    label: Option<Span>,
    /// The level of the object whose data this is, or is a part of.
    owner: Option<usize>,
    /// Whether its words are values. Those before a map's first label are the name of its type.
    holds_values: bool,
}

/// Reads maps in brackets. A string without escapes is read too, since no decoding will show what it holds.
fn in_brackets(text: &[u8], span: Span, found: &mut Vec<Span>) {
    let is_inner = span.len() < text.len();
    let mut open: Vec<Level> = Vec::new();
    let mut follows_word = false;
    for token in tokens(&text[..span.end], span.start) {
        let is_word = matches!(token, Token::Word(_));
        match token {
            Token::Open(start) => open.push(inner_level(text, start, &open)),
            Token::Close(end) => open
                .pop()
                .into_iter()
                .for_each(|level| close(text, level, end, found)),
            Token::Label(label) => {
                if let Some(level) = open.last_mut() {
                    level.object.enter(&text[label.clone()]);
                    level.label = Some(label);
                    level.holds_values = level.owner.is_some();
                }
            }
            Token::String(value) | Token::Word(value) => {
                let inside = &text[value.clone()];
                if !is_word
                    && !is_inner
                    && !inside.contains(&b'\\')
                    && memchr::memchr2(b'{', b'[', inside).is_some()
                {
                    in_brackets(text, value.clone(), found);
                }
                let is_type = is_word && matches!(at(text, value.end), b'{' | b'[');
                if !is_type {
                    take_value(text, value, is_word && follows_word, &mut open);
                }
            }
            Token::LineEnd => {}
        }
        follows_word = is_word;
    }
    open.into_iter()
        .for_each(|level| close(text, level, span.end, found));
}

fn inner_level(text: &[u8], start: usize, open: &[Level]) -> Level {
    let parent = open.last();
    let own_data = parent
        .filter(|parent| parent.object.in_data)
        .map(|_| open.len() - 1);
    Level {
        start,
        object: Object {
            is_secret: text[..start].ends_with(b"&Secret") || text[..start].ends_with(b"v1.Secret"),
            ..Object::default()
        },
        // The `data` of an API's reply may hold a whole Secret, so the nearest `data` counts unless a Secret is already known.
        owner: parent
            .and_then(|parent| parent.owner)
            .filter(|owner| open[*owner].object.is_secret || own_data.is_none())
            .or(own_data),
        holds_values: parent.is_some_and(|parent| parent.holds_values),
        label: None,
    }
}

/// `continues` says that only a blank or a comma is between this word and the last, as between Go's bytes.
fn take_value(text: &[u8], value: Span, continues: bool, open: &mut [Level]) {
    let Some(level) = open.last_mut() else { return };
    if let Some(label) = level.label.take() {
        level.object.note(&text[label], &text[value.clone()]);
    }
    let Some(owner) = level.owner.filter(|_| level.holds_values) else {
        return;
    };
    if is_one_of(&text[value.clone()], "null nil <nil> None") {
        return;
    }
    let values = &mut open[owner].object.values;
    match values.last_mut() {
        Some(last) if continues && value.start - last.end <= ", ".len() => last.end = value.end,
        _ => values.push(value),
    }
}

fn close(text: &[u8], mut level: Level, end: usize, found: &mut Vec<Span>) {
    let object = &mut level.object;
    if !object.has_kind && !object.values.is_empty() {
        let before = &text[level.start.saturating_sub(PATCH_REACH)..level.start];
        object.is_secret |= memmem::find(before, BEFORE_PATCH.as_bytes()).is_some()
            || memmem::find(window(text, end, PATCH_REACH), AFTER_PATCH.as_bytes()).is_some();
    }
    level.object.close(found);
}

fn in_yaml(text: &[u8], found: &mut Vec<Span>) {
    // Each mapping that is open, with the column of its keys.
    let mut open: Vec<(usize, Object)> = Vec::new();
    // The column of the keys under the `data` being read.
    let mut entry_column = None;
    let mut next = 0;
    for line in text.split(|byte| *byte == b'\n') {
        let start = next;
        next += line.len() + 1;
        let line = line.trim_ascii_end();
        let indent = skip(line, 0, is_blank);
        if indent == line.len() {
            continue;
        }
        let column = skip(line, indent, |byte| byte == b'-' || byte == b' ');
        let colon = skip(line, column, |byte| byte != b':');
        let value = skip(line, colon + 1, is_blank).min(line.len());
        if let Some((_, object)) = open
            .last_mut()
            .filter(|(keys, object)| object.in_data && indent > *keys)
        {
            let is_entry = indent <= *entry_column.get_or_insert(indent);
            if !is_entry {
                object.values.push(start + indent..start + line.len());
            } else if !is_block_header(&line[value..]) && !matches!(&line[value..], b"\"\"" | b"''")
            {
                object.values.push(start + value..start + line.len());
            }
            continue;
        }
        if line[indent] == b'#' {
            continue;
        }
        entry_column = None;
        // A dash begins another item, and three begin another document.
        let limit = if line.starts_with(b"---") {
            0
        } else {
            indent + 1
        };
        while let Some((_, object)) = open.pop_if(|(keys, _)| *keys >= limit) {
            object.close(found);
        }
        if colon == line.len() {
            continue;
        }
        if open.last().is_none_or(|(keys, _)| *keys < column) {
            open.push((column, Object::default()));
        }
        let Some((_, object)) = open.last_mut() else {
            continue;
        };
        let (key, scalar) = (&line[column..colon], &line[value..]);
        object.enter(key);
        object.note(key, unquoted(scalar));
        if object.in_data && scalar.starts_with(b"{") && scalar.ends_with(b"}") && scalar.len() > 2
        {
            object
                .values
                .push(start + value + 1..start + line.len() - 1);
        }
        // Only a mapping is a Secret's data: a block scalar may hold a document of its own.
        object.in_data &= scalar.is_empty() || scalar.starts_with(b"#");
    }
    open.into_iter().for_each(|(_, object)| object.close(found));
}

fn unquoted(scalar: &[u8]) -> &[u8] {
    match scalar {
        [b'"', inside @ .., b'"'] | [b'\'', inside @ .., b'\''] => inside,
        _ => scalar,
    }
}
