//! A view of one value in an object's JSON text, which can cite its own line.
//!
//! Objects stay text, and only the way to a wanted field is scanned. As parsed trees, those of a large cluster would
//! take several times a plugin's memory.

use std::borrow::Cow;

use whydown_sdk::{Proof, Time};

use super::object::Form;

/// The default is an absent field, and so is every field below it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Field<'a> {
    json: &'a str,
    form: Option<&'a Form>,
}

/// The members of a mapping, or the items of a list, whose keys are empty.
#[derive(Clone)]
pub(crate) struct Members<'a> {
    rest: &'a str,
    is_mapping: bool,
    form: Option<&'a Form>,
}

/// The place of the first `"` or `\` at or after `at`, or else the end. Most of an object is strings, so this looks
/// at eight bytes at a time.
#[inline(always)]
fn next_quote_or_escape(json: &[u8], mut at: usize) -> usize {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    let zeros = |word: u64| word.wrapping_sub(ONES) & !word & (ONES << 7);
    while let Some(word) = json.get(at..).and_then(<[u8]>::first_chunk) {
        let word = u64::from_le_bytes(*word);
        let found =
            zeros(word ^ (ONES * u64::from(b'"'))) | zeros(word ^ (ONES * u64::from(b'\\')));
        if found != 0 {
            return at + found.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    (at..json.len())
        .find(|at| matches!(json[*at], b'"' | b'\\'))
        .unwrap_or(json.len())
}

/// Splits off the value that begins the text.
fn first_value(json: &str) -> (&str, &str) {
    let bytes = json.as_bytes();
    let (mut at, mut depth) = (0, 0_usize);
    while let Some(byte) = bytes.get(at) {
        match byte {
            b'"' => loop {
                at = next_quote_or_escape(bytes, at + 1);
                if bytes.get(at) != Some(&b'\\') {
                    break;
                }
                at += 1;
            },
            b'{' | b'[' => depth += 1,
            b'}' | b']' | b',' | b':' if depth == 0 => break,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    let (value, rest) = json
        .split_at_checked(at.min(json.len()))
        .unwrap_or_default();
    (value.trim_ascii(), rest.get(1..).unwrap_or_default())
}

fn unquoted(json: &str) -> &str {
    match json.as_bytes() {
        [b'"', .., b'"'] => &json[1..json.len() - 1],
        _ => json,
    }
}

impl<'a> Iterator for Members<'a> {
    type Item = (&'a str, Field<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let json;
        let mut key = "";
        if self.is_mapping {
            (key, self.rest) = first_value(self.rest);
        }
        (json, self.rest) = first_value(self.rest);
        let form = self.form;
        (!json.is_empty()).then(|| (unquoted(key), Field { json, form }))
    }
}

impl<'a> Field<'a> {
    /// With a form, `json` has to be one of its parts.
    pub(crate) fn new(json: &'a str, form: Option<&'a Form>) -> Self {
        Self { json, form }
    }

    pub(crate) fn json(self) -> &'a str {
        self.json
    }

    pub(crate) fn members(self) -> Members<'a> {
        let first = self.json.bytes().next();
        Members {
            rest: if matches!(first, Some(b'{' | b'[')) {
                &self.json[1..]
            } else {
                ""
            },
            is_mapping: first == Some(b'{'),
            form: self.form,
        }
    }

    pub(crate) fn items(self) -> impl Iterator<Item = Field<'a>> + Clone {
        self.members().map(|(_, item)| item)
    }

    pub(crate) fn first(self) -> Self {
        self.items().next().unwrap_or_default()
    }

    /// One member, whose key may hold a `/`.
    pub(crate) fn get(self, key: &str) -> Self {
        let found = self.members().find(|(own, _)| *own == key);
        found.map(|(_, value)| value).unwrap_or_default()
    }

    /// The field at keys that `/` separates.
    pub(crate) fn at(self, path: &str) -> Self {
        path.split('/').fold(self, Self::get)
    }

    /// The text at a path.
    pub(crate) fn text_at(self, path: &str) -> &'a str {
        self.at(path).text()
    }

    /// The item of a list that has this text under this key.
    pub(crate) fn item_with(self, key: &str, text: &str) -> Self {
        let found = self.items().find(|item| item.get(key).text() == text);
        found.unwrap_or_default()
    }

    /// Whether the object shows it, be it only as unset.
    pub(crate) fn is_known(self) -> bool {
        !self.json.is_empty()
    }

    pub(crate) fn is_set(self) -> bool {
        !matches!(
            self.json.as_bytes(),
            b"" | b"null" | b"\"\"" | b"[]" | b"{}"
        )
    }

    pub(crate) fn is_true(self) -> bool {
        matches!(self.text(), "true" | "True")
    }

    pub(crate) fn or(self, other: Self) -> Self {
        if self.is_set() { self } else { other }
    }

    /// A name or a number as it is written. Prose needs [`string`](Self::string).
    pub(crate) fn text(self) -> &'a str {
        if self.is_set() {
            unquoted(self.json)
        } else {
            ""
        }
    }

    /// Its text, or the API's default.
    pub(crate) fn text_or(self, default: &'a str) -> &'a str {
        if self.is_set() { self.text() } else { default }
    }

    pub(crate) fn string(self) -> Cow<'a, str> {
        match self.json.contains('\\') {
            true => Cow::Owned(serde_json::from_str(self.json).unwrap_or_default()),
            false => Cow::Borrowed(self.text()),
        }
    }

    pub(crate) fn number(self) -> Option<u64> {
        self.text().parse().ok()
    }

    pub(crate) fn time(self) -> Option<Time> {
        Time::parse(self.text())
    }

    fn holds(self, inner: Self) -> bool {
        let own = self.json.as_bytes().as_ptr_range();
        own.contains(&inner.json.as_ptr())
    }

    /// `None` if it is absent, or its object was not kept for quoting.
    pub(crate) fn cite(self) -> Option<Proof> {
        let form = self.form.filter(|_| self.is_known())?;
        let (key, mut outer) = form.parts().find(|(_, part)| part.holds(self))?;
        let mut pointer = ["/", key].concat();
        while outer.json.len() > self.json.len() {
            let mut members = outer.members().enumerate();
            let (place, (key, inner)) = members.find(|(_, (_, it))| it.holds(self))?;
            pointer.push('/');
            pointer += &if key.is_empty() {
                place.to_string()
            } else {
                pointer_step(key)
            };
            outer = inner;
        }
        form.cite(&pointer)
    }
}

/// A key as a JSON pointer has it.
pub(crate) fn pointer_step(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn random(rng: &mut fastrand::Rng, depth: u32) -> Value {
        const PIECES: [&str; 9] = ["\"", "\\", "é", "{", "]", ",", ":", " ", "a"];
        let length = rng.usize(..if depth == 0 { 20 } else { 5 });
        match rng.u32(..if depth == 0 { 3 } else { 5 }) {
            0 => rng.u64(..).into(),
            1 => rng.bool().into(),
            2 => String::from_iter((0..length).map(|_| PIECES[rng.usize(..PIECES.len())])).into(),
            3 => (0..length).map(|_| random(rng, depth - 1)).collect(),
            _ => (0..length)
                .map(|at| (format!("k{at}"), random(rng, depth - 1)))
                .collect(),
        }
    }

    fn assert_same(field: Field<'_>, value: &Value) {
        match value {
            Value::String(text) => assert_eq!(field.string(), text.as_str()),
            Value::Array(items) => {
                assert_eq!(field.items().count(), items.len());
                field
                    .items()
                    .zip(items)
                    .for_each(|(own, item)| assert_same(own, item));
            }
            Value::Object(members) => {
                assert_eq!(field.members().count(), members.len());
                members
                    .iter()
                    .for_each(|(key, member)| assert_same(field.get(key), member));
            }
            _ => assert_eq!(field.text(), value.to_string()),
        }
    }

    #[test]
    fn it_reads_what_a_parser_does_and_survives_any_cut() {
        let mut rng = fastrand::Rng::with_seed(16);
        for _ in 0..500 {
            let value = random(&mut rng, 4);
            for json in [format!("{value}"), format!("{value:#}")] {
                assert_same(Field::new(&json, None), &value);
                let cut = &json[..json.floor_char_boundary(rng.usize(..json.len()))];
                assert!(
                    Field::new(cut, None)
                        .items()
                        .all(|item| cut.contains(item.json()))
                );
            }
        }
    }
}
