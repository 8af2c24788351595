//! Finds the values under `data` and `stringData` of a Kubernetes Secret, in JSON or YAML.
//!
//! Keys are usually sorted, so the values are held back until their object has shown its kind.

use super::Span;
use super::json::{Token, tokens};
use super::syntax::{is_blank, is_block_header, skip, skip_back};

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

/// Whether the trigger is the value of a `kind` or a `type`.
pub(super) fn is_announced(text: &[u8], hit: Span) -> bool {
    let key = &text[..skip_back(text, hit.start, 8, |byte| b"\"': ".contains(&byte))];
    key.ends_with(b"kind") || key.ends_with(b"type")
}

pub(super) fn data(text: &[u8], found: &mut Vec<Span>) {
    in_json(text, found);
    in_yaml(text, found);
}

#[derive(Default)]
struct Object {
    is_secret: bool,
    /// Whether the key being read is `data` or `stringData`.
    in_data: bool,
    values: Vec<Span>,
}

impl Object {
    fn enter(&mut self, key: &[u8]) {
        self.in_data = key == b"data" || key == b"stringData";
    }

    fn note(&mut self, key: &[u8], value: &[u8]) {
        self.is_secret |= match key {
            b"kind" => value == b"Secret",
            b"type" => TYPES.iter().any(|known| known.as_bytes() == value),
            _ => false,
        };
    }

    fn close(self, found: &mut Vec<Span>) {
        if self.is_secret {
            found.extend(self.values);
        }
    }
}

fn in_json(text: &[u8], found: &mut Vec<Span>) {
    let Some(start) = memchr::memchr(b'{', text) else {
        return;
    };
    let mut open: Vec<Object> = Vec::new();
    let (mut last_string, mut key) = (0..0, None);
    for token in tokens(text, start) {
        match (token, key.take(), &mut open[..]) {
            (Token::Mark(b'{'), ..) => open.push(Object::default()),
            (Token::Mark(b'}'), ..) => open
                .pop()
                .into_iter()
                .for_each(|object| object.close(found)),
            (Token::Mark(b':'), _, [.., object]) => {
                object.enter(&text[last_string.clone()]);
                key = Some(last_string.clone());
            }
            (Token::String(value), Some(_), [.., parent, _]) if parent.in_data => {
                parent.values.push(value);
            }
            (Token::String(value), Some(key), [.., object]) => {
                object.note(&text[key], &text[value])
            }
            (Token::String(string), ..) => last_string = string,
            _ => {}
        }
    }
    open.into_iter().for_each(|object| object.close(found));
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
