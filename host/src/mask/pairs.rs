//! Finds a secret whose name is no key but a value beside it, as in `{"name":"DB_PASSWORD","value":"..."}`.

use memchr::memmem;

use super::keys::{JUDGED_BYTES, Key};
use super::syntax::{
    at, before, ends_line, ends_with, is_blank, is_name, quote_length, skip, skip_back, skip_space,
    starts_with, window,
};
use super::{Span, judge, keyed, record};

/// How the label of a field that holds a name ends. `path` is that of a JSON patch.
const NAME_LABELS: [&str; 4] = ["name", "key", "path", "field"];

/// The secret that belongs to `name`.
pub(super) fn value(text: &[u8], name: Span, key: Key) -> Option<Span> {
    let Some(label) = next_field(text, name.end).or_else(|| sibling_field(text, &name)) else {
        return element(text, name.end)
            .or_else(|| go_struct(text, &name))
            .or_else(|| tuple(text, &name))
            .filter(|value| key.holds_secret(&text[value.clone()]));
    };
    let value = keyed::field_value(text, label.end, key)?;
    // Go prints nothing for an empty value, and no quotes around one of several words.
    let rest = window(text, value.start, JUDGED_BYTES);
    match memmem::find(rest, b"ValueFrom:") {
        Some(0) => None,
        Some(next) if !rest[..next].iter().any(|byte| b"{}\"\n".contains(byte)) => {
            Some(value.start..value.end.max(value.start + next - 1))
        }
        _ => Some(value),
    }
}

/// A field `value` that comes next, however the lines are indented or escaped.
fn next_field(text: &[u8], name_end: usize) -> Option<Span> {
    let from = name_end + quote_length(text, name_end);
    if at(text, from) != b',' && !ends_line(text, from) {
        return None;
    }
    let field = skip_space(text, from + usize::from(at(text, from) == b','));
    let start = field + quote_length(text, field);
    let end = start + "value".len();
    let is_pair = starts_with(window(text, start, "value".len()), "value")
        && at(text, end + quote_length(text, end)) == b':';
    is_pair.then_some(start..end)
}

/// A field like `value` anywhere in the record, if `name` is the value of a field like `name`.
fn sibling_field(text: &[u8], name: &Span) -> Option<Span> {
    let start = skip_back(text, name.start, JUDGED_BYTES, |byte| {
        is_name(byte) || byte == b'/'
    });
    let start = start - usize::from(text[..start].ends_with(b" u'")) * 2;
    let label = record::label_before(text, start, |byte| b"\"'\\ ".contains(&byte))?;
    let word = &text[label.clone()];
    let holds_name = NAME_LABELS.iter().any(|ending| ends_with(word, ending));
    if !holds_name || ends_with(word, "secretName") {
        return None;
    }
    record::sibling(text, label, "value")
}

/// The text of `<name>password</name><value>...</value>` or of `<entry key="password">...</entry>`.
fn element(text: &[u8], name_end: usize) -> Option<Span> {
    let rest = window(text, name_end, JUDGED_BYTES);
    let start = if rest.starts_with(b"\">") {
        2
    } else {
        let next = skip_space(
            rest,
            rest.strip_prefix(b"</name>").map(|_| "</name>".len())?,
        );
        (rest[next..].starts_with(b"<value>")).then_some(next + "<value>".len())?
    };
    let end = skip(rest, start, |byte| byte != b'<' && byte != b'\n');
    (rest[end..].starts_with(b"</")).then_some(name_end + start..name_end + end)
}

/// The second field of `{DB_PASSWORD ... nil}`, which is how Go prints a variable without the fields' names.
fn go_struct(text: &[u8], name: &Span) -> Option<Span> {
    if before(text, name.start) != b'{' || at(text, name.end) != b' ' {
        return None;
    }
    let rest = window(text, name.end + 1, JUDGED_BYTES);
    let fields =
        &rest[..memchr::memchr3(b'}', b'{', b'\n', rest).filter(|end| rest[*end] == b'}')?];
    let value = (fields.strip_suffix(b" nil"))
        .or(fields.strip_suffix(b" <nil>"))
        .or(text[name.clone()].contains(&b'_').then_some(fields))?;
    (!is_blank(at(value, 0))).then_some(name.end + 1..name.end + 1 + value.len())
}

/// The second half of `("password", "...")`. A list of two keys looks the same, so the value must be unusual.
fn tuple(text: &[u8], name: &Span) -> Option<Span> {
    let quote = quote_length(text, name.end);
    let opening = name.start.checked_sub(quote)?;
    if quote == 0 || at(text, name.end + quote) != b',' || !b"([".contains(&before(text, opening)) {
        return None;
    }
    let open = skip(text, name.end + quote + 1, is_blank);
    let near = &text[..text.len().min(open + JUDGED_BYTES)];
    let value = (quote_length(near, open) > 0).then(|| keyed::string(near, open, true))??;
    let is_last = b")]".contains(&at(text, value.end + quote));
    (is_last && judge::is_password_like(&text[value.clone()])).then_some(value)
}
