//! Finds the value of a key, flag or variable whose name says that it is secret, in any common syntax.

use memchr::memmem;

use super::keys::{self, JUDGED_BYTES, Key};
use super::syntax::{
    at, before, block_end, closes_string, ends_line, ends_with, is_blank, is_block_header,
    is_extension, is_name, is_one_of, line_end, quote_length, quoted, skip, skip_back, skip_space,
    starts_with, window, word_end,
};
use super::{Span, arguments, judge, pairs, retyped, sentences, wrapped};

const LONGEST_NAME: usize = 64;

/// How a value is tied to its key.
#[derive(Clone, Copy, PartialEq)]
enum Link {
    /// `key=value`, `"key": value` or `<key>value`: certainly a value.
    Assignment,
    /// `key: value` at the start of a line, in this column.
    Yaml(usize),
    /// `key: word` further on, which is more often an error chain.
    Sentence,
    /// `--key word` or `{key: word}`: a value, unless it reads as prose.
    Argument,
}

/// A key, and the place where its value begins.
struct Entry<'a> {
    key: Key,
    name: &'a [u8],
    is_name_quoted: bool,
    link: Link,
    start: usize,
}

/// The secret that belongs to the name which ends, or goes on, at `end`.
pub(super) fn value(text: &[u8], end: usize) -> Option<Span> {
    let Some(after) = skip_suffix(text, end) else {
        return longer_name(text, end);
    };
    let name_start = name_start(text, end);
    let name = &text[name_start..end];
    let is_name_quoted = quote_length(text, after) > 0;
    let key = match Key::named(name, matches!(before(text, name_start), b'?' | b'&'))? {
        Key::Generic if starts_with(&text[after.min(end + 1)..], "data") => Key::Ambiguous,
        // A registry's entry in a pull secret.
        Key::Ambiguous if name == b"auth" && is_name_quoted => Key::Token,
        key => key,
    };
    let secret = match link(text, end, after) {
        Some((link, start)) => {
            let entry = Entry {
                key,
                name,
                is_name_quoted,
                link,
                start,
            };
            wrapped::value(text, start, key, link == Link::Assignment)
                .or_else(|| scalar(text, &entry))
        }
        None => pairs::value(text, name_start..after, key)
            .or_else(|| sentences::value(text, name_start..after, key))
            .or_else(|| glued(text, end)),
    };
    secret.map(|value| key.secret_in(text, value))
}

/// The secret in the field whose label ends at `end`, which another field has named as a `key`.
pub(super) fn field_value(text: &[u8], end: usize, key: Key) -> Option<Span> {
    let (_, start) = link(text, end, end)?;
    wrapped::value(text, start, key, true).or_else(|| inner_value(text, end, key))
}

/// As [`field_value`], but only if the value is no list or map.
pub(super) fn inner_value(text: &[u8], end: usize, key: Key) -> Option<Span> {
    let (link, start) = link(text, end, end)?;
    let entry = Entry {
        key,
        name: b"",
        is_name_quoted: quote_length(text, end) > 0,
        link: if link == Link::Sentence {
            Link::Argument
        } else {
            link
        },
        start,
    };
    scalar(text, &entry)
}

/// A name that goes on, like `PASSWORD_ADMIN` or `secretName`, may mean anything. Only a generated value is taken.
fn longer_name(text: &[u8], end: usize) -> Option<Span> {
    let rest = window(text, end, LONGEST_NAME);
    let suffix = &rest[..skip(rest, 0, is_name)];
    if at(suffix, 0).is_ascii_lowercase() && suffix != b"s" {
        return None;
    }
    let key = Key::named(&text[name_start(text, end)..end], false)?;
    if matches!(
        key,
        Key::Generic | Key::Hint | Key::User | Key::UserVariable
    ) {
        return None;
    }
    glued(text, end).or_else(|| field_value(text, end + suffix.len(), Key::Hint))
}

/// The generated word in a file's name or a path like `token-...` or `/secret/...`.
fn glued(text: &[u8], end: usize) -> Option<Span> {
    // A shorter name would turn up in base64 by chance.
    let is_telling = || {
        ["password", "token", "secret"]
            .iter()
            .any(|name| ends_with(&text[..end], name))
    };
    if !b"-_./:".contains(&at(text, end)) || !is_telling() {
        return None;
    }
    let head = window(text, end + 1, JUDGED_BYTES);
    let word = &head[..skip(head, 0, |byte| byte.is_ascii_alphanumeric())];
    judge::is_generated(word)
        .then(|| end + 1..skip(text, end + 1, |byte| byte.is_ascii_alphanumeric()))
}

fn scalar(text: &[u8], entry: &Entry<'_>) -> Option<Span> {
    let Entry {
        key, link, start, ..
    } = *entry;
    let start = wrapped::string_start(text, start).unwrap_or(start);
    if key == Key::Authorization
        && let Some(secret) = after_scheme(text, start)
    {
        return Some(secret);
    }
    if quote_length(text, start) > 0 {
        return string(text, start, entry.is_name_quoted)
            .filter(|span| key.holds_secret(&text[span.clone()]));
    }
    // Its end is only known once the text is read as it was before.
    if retyped::quote_length(text, start).is_some() {
        return None;
    }
    match link {
        Link::Yaml(column) => yaml_scalar(text, start, column, key, entry.name),
        _ => word(text, start, |word, rest| {
            let is_value = match link {
                Link::Sentence
                    if key == Key::Password
                        && (ends_line(rest, 0) || quote_length(rest, 0) > 0) =>
                {
                    !judge::is_prose(word) && !is_block_header(word)
                }
                Link::Sentence => judge::is_unusual(word),
                Link::Argument => !judge::is_prose(word) && !word.starts_with(b"-"),
                _ => true,
            };
            is_value && key.holds_secret(word)
        }),
    }
}

fn name_start(text: &[u8], end: usize) -> usize {
    skip_back(text, end, LONGEST_NAME, is_name)
}

/// Where the key ends, unless it goes on to mean something else, like `secretName` or `--token-file`.
fn skip_suffix(text: &[u8], end: usize) -> Option<usize> {
    let rest = window(text, end, 8);
    let suffix = &rest[..skip(rest, 0, is_name)];
    let word = suffix
        .strip_prefix(b"-")
        .or(suffix.strip_prefix(b"_"))
        .unwrap_or(suffix);
    (suffix.is_empty() || is_one_of(word, keys::SUFFIXES)).then_some(end + suffix.len())
}

/// What follows the key that ends at `end`, or at `after` with its suffix, and where the value begins.
fn link(text: &[u8], end: usize, after: usize) -> Option<(Link, usize)> {
    let quote = quote_length(text, after);
    // Markdown may set the name in bold, or as code.
    let markup = skip(window(text, after, 2), 0, |byte| b"*`".contains(&byte));
    let sign = skip(text, after + quote + markup, is_blank);
    let start = name_start(text, end);
    match (at(text, sign), at(text, sign + 1)) {
        (b'=', b'=' | b'~') | (b':', b':' | b'/') => None,
        (b'=', b'>') | (b':', b'=') => Some((Link::Assignment, skip(text, sign + 2, is_blank))),
        // In `password= user=x` the value is empty.
        (b'=', _) if sign == after => Some((Link::Assignment, sign + 1)),
        (b'=', _) => Some((Link::Assignment, skip(text, sign + 1, is_blank))),
        (b'>', _)
            if before(text, start) == b'<'
                && sign == after
                && window(text, sign, JUDGED_BYTES).contains(&b'/') =>
        {
            Some((Link::Assignment, sign + 1))
        }
        (b':', _) if quote > 0 => {
            let value = skip_space(text, sign + 1);
            // `secret "db-password": not found` is a sentence.
            let is_literal = quote_length(text, value) > 0 || at(text, value).is_ascii_digit();
            Some(if is_literal {
                (Link::Assignment, value)
            } else {
                colon(text, start.saturating_sub(quote), sign)
            })
        }
        // The last part of a path, an image or an ARN.
        (b':', next)
            if before(text, start) == b'/' || (before(text, start) == b':' && !is_blank(next)) =>
        {
            None
        }
        (b':', _) => Some(colon(text, start, sign)),
        _ if is_flag(text, start) => {
            argument(text, start..after).map(|value| (Link::Argument, value))
        }
        _ => None,
    }
}

/// Go and Java programs take long flags with one dash. In `$name-token` the dash begins none.
fn is_flag(text: &[u8], name: usize) -> bool {
    let may_follow = |byte: u8| byte <= b' ' || b"\"'[".contains(&byte);
    text[name..].starts_with(b"--") || (at(text, name) == b'-' && may_follow(before(text, name)))
}

fn colon(text: &[u8], key: usize, colon: usize) -> (Link, usize) {
    let margin = skip_back(text, key, usize::MAX, |byte| is_blank(byte) || byte == b'-');
    let bold = if window(text, colon + 1, 3) == b"** " {
        2
    } else {
        0
    };
    let value = skip(text, colon + 1 + bold, is_blank);
    let is_in_go_map = || {
        let line = skip_back(text, key, JUDGED_BYTES, |byte| byte != b'\n');
        memmem::find(&text[line..key], b"map[").is_some()
    };
    let is_field = value == colon + 1
        && !ends_line(text, value)
        && (at(text, key).is_ascii_uppercase() || is_in_go_map());
    let after_word = || value + word_end(window(text, value, JUDGED_BYTES), 0);
    let link = match before(text, margin) {
        // As Go prints a struct or a map: `{User:a Password:b}`.
        _ if is_field => Link::Assignment,
        b'\n' => Link::Yaml(key - margin),
        b'{' | b',' if at(text, after_word()) != b' ' => Link::Argument,
        // A line of YAML, as the whole of a string.
        b'"' | b'\'' if quote_length(text, after_word()) > 0 => Link::Argument,
        _ => Link::Sentence,
    };
    (link, value)
}

/// Where the argument after `flag` begins: on the command line, as the next item of a list, or on the next line.
pub(super) fn argument(text: &[u8], flag: Span) -> Option<usize> {
    let from = flag.end + quote_length(text, flag.end);
    let next = skip_space(text, from + usize::from(at(text, from) == b','));
    let is_in_brackets = || {
        let opening = skip_back(text, flag.start, JUDGED_BYTES, |byte| {
            !b"[]\n".contains(&byte)
        });
        let item = window(text, next, JUDGED_BYTES);
        before(text, opening) == b'[' && b",]".contains(&at(item, word_end(item, 0)))
    };
    match at(text, from) {
        b',' if window(text, next, 2) == b"u'" => Some(next + 1),
        b',' => (quote_length(text, next) > 0 || is_in_brackets()).then_some(next),
        _ if window(text, next, 2) == b"- " && ends_line(text, from) => Some(next + 2),
        b' ' | b'\t' if window(text, next, 2) == b"\\\n" => Some(skip_space(text, next + 1)),
        b' ' | b'\t' => Some(skip(text, from, is_blank)),
        _ => arguments::on_next_line(text, flag),
    }
}

/// The credential in `Bearer ...`, whatever it looks like.
fn after_scheme(text: &[u8], start: usize) -> Option<Span> {
    let list = ["[]string{", "["]
        .into_iter()
        .find(|list| starts_with(window(text, start, list.len()), list));
    let start = start + list.map_or(0, str::len);
    let scheme = start + quote_length(text, start);
    let end = skip(text, scheme, |byte| byte.is_ascii_alphabetic());
    if !is_one_of(
        &text[scheme.min(end).min(text.len())..end.min(text.len())],
        "bearer basic token negotiate apikey",
    ) {
        return None;
    }
    let is_credential =
        |word: &[u8], _: &[u8]| !judge::is_placeholder(word) && !is_one_of(word, "token is has");
    is_blank(at(text, end)).then(|| word(text, skip(text, end, is_blank), is_credential))?
}

/// The inside of the string that opens at `open`. One that was cut short reaches to the end of its line.
pub(super) fn string(text: &[u8], open: usize, is_certain: bool) -> Option<Span> {
    let start = open + quote_length(text, open);
    if !is_certain && closes_string(text, open) {
        return None;
    }
    match quoted(text, open) {
        Some(inside) if !text[inside.clone()].contains(&b'\n') => Some(inside),
        Some(inside)
            if !at(text, inside.end + quote_length(text, inside.end)).is_ascii_alphanumeric() =>
        {
            Some(inside)
        }
        _ => Some(start..line_end(text, start)),
    }
}

/// The unquoted value at `start`, if `is_secret` says so of it and of what follows it.
pub(super) fn word(
    text: &[u8],
    start: usize,
    is_secret: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<Span> {
    let head = window(text, start, JUDGED_BYTES);
    let is_remark = matches!(head, [b'<', b'a'..=b'z' | b'A'..=b'Z', ..]) && head.contains(&b'>');
    let is_collection = matches!(head, [b'{' | b'[', ..] | [b'&', b'A'..=b'Z', ..])
        || head.starts_with(b"map[")
        || head.starts_with(b"Str(");
    if is_remark || is_collection {
        return None;
    }
    let (word, rest) = head.split_at(word_end(head, 0));
    (!word.is_empty() && is_secret(word, rest))
        .then(|| start..end_in_path(text, start..word_end(text, start)))
}

/// In the path of a file, a secret ends with its folder's name or before the extension. The rest stays readable.
fn end_in_path(text: &[u8], word: Span) -> usize {
    let cited = &text[word.clone()];
    let path = &cited[..skip_back(cited, cited.len(), usize::MAX, |byte| {
        byte.is_ascii_digit() || byte == b':'
    })];
    match memchr::memrchr(b'.', path) {
        Some(dot @ 1..) if is_extension(&path[dot + 1..]) => {
            word.start + memchr::memchr(b'/', &path[1..dot]).map_or(dot, |slash| slash + 1)
        }
        _ => word.end,
    }
}

/// A plain or block scalar, with the lines that continue it.
fn yaml_scalar(text: &[u8], start: usize, column: usize, key: Key, name: &[u8]) -> Option<Span> {
    let end = line_end(text, start);
    let line = text[start..end].trim_ascii_end();
    if line.is_empty() || is_block_header(line) {
        let first = skip_space(text, end);
        let content = text[first..line_end(text, first)].trim_ascii_end();
        let is_collection = content.ends_with(b":")
            || matches!(content, [b'-' | b'#' | b'{' | b'[', ..])
            || memmem::find(content, b": ").is_some();
        let is_secret = !(line.is_empty() && is_collection) && key.holds_secret(content);
        return is_secret
            .then(|| first..block_end(text, end, column))
            .filter(|span| !span.is_empty());
    }
    let value = line[..memmem::find(line, b" #").unwrap_or(line.len())].trim_ascii_end();
    // In indented JSON, a comma follows.
    let value = value.strip_suffix(b",").unwrap_or(value);
    let first_word = &value[..skip(value, 0, |byte| !is_blank(byte))];
    if first_word.len() < value.len() {
        // `vsphere.password: Required value` and `passwd: files sss` begin lines too.
        let is_sentence = name.contains(&b'.')
            || name == b"passwd"
            || judge::is_prose(first_word)
            || memmem::find(value, b": ").is_some();
        if is_sentence || key != Key::Password {
            return word(text, start, |word, _| {
                judge::is_unusual(word) && key.holds_secret(word)
            });
        }
    }
    if matches!(value, [b'{' | b'[' | b'#', ..]) || !key.holds_secret(value) {
        return None;
    }
    let folded = block_end(text, end, column);
    let is_folded = folded > end && !text[end..folded].contains(&b':');
    Some(
        start..if is_folded {
            folded
        } else {
            start + value.len()
        },
    )
}
