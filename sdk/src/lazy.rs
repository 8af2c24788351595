//! Parses only the parts of a large object that are asked for. A parsed tree can take fifty times the memory of its
//! text, and most of a large object is a list that no rule reads.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::Json;

/// Up to this size, parsing once is cheaper than searching for each part.
const SMALL_BYTES: usize = 64 << 10;

pub(crate) struct LazyJson<'a> {
    text: &'a str,
    whole: OnceCell<Json>,
    parts: OnceCell<Box<Part>>,
}

/// A list that only grows, so that what it holds can be lent out.
struct Part {
    pointer: String,
    value: Option<Json>,
    next: OnceCell<Box<Part>>,
}

impl<'a> LazyJson<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self {
            text,
            whole: OnceCell::new(),
            parts: OnceCell::new(),
        }
    }

    pub(crate) fn whole(&self) -> &Json {
        self.whole
            .get_or_init(|| serde_json::from_str(self.text).unwrap_or_default())
    }

    pub(crate) fn at(&self, pointer: &str) -> Option<&Json> {
        if self.text.len() <= SMALL_BYTES || self.whole.get().is_some() {
            return self.whole().pointer(pointer);
        }
        let mut slot = &self.parts;
        loop {
            let part = slot.get_or_init(|| {
                let text = self.text_at(pointer);
                Box::new(Part {
                    pointer: pointer.into(),
                    value: text.and_then(|text| serde_json::from_str(text).ok()),
                    next: OnceCell::new(),
                })
            });
            match pointer.strip_prefix(&part.pointer) {
                Some(rest) if rest.is_empty() || rest.starts_with('/') => {
                    return part.value.as_ref()?.pointer(rest);
                }
                _ => slot = &part.next,
            }
        }
    }

    pub(crate) fn text_at(&self, pointer: &str) -> Option<&'a str> {
        pointer
            .split('/')
            .skip(1)
            .try_fold(self.text, |text, token| {
                if text.starts_with('[') {
                    let items: Vec<&RawValue> = serde_json::from_str(text).ok()?;
                    return Some(items.get(token.parse::<usize>().ok()?)?.get());
                }
                let key = token.replace("~1", "/").replace("~0", "~");
                Some(members(text).remove(&key)?.get())
            })
    }
}

/// The keys of a JSON object, each with its value's text.
pub(crate) fn members(text: &str) -> BTreeMap<String, &RawValue> {
    serde_json::from_str(text).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_object_gives_the_same_parts_without_being_parsed_whole() {
        let text = format!(
            r#"{{"a/b":[1,{{"c":"d"}}],"ab":2,"long":[{}0]}}"#,
            "0,".repeat(SMALL_BYTES)
        );
        let (lazy, whole) = (
            LazyJson::new(&text),
            serde_json::from_str::<Json>(&text).unwrap(),
        );
        for pointer in [
            "/a~1b/1/c",
            "/a~1b",
            "/a~1b/0",
            "/a",
            "/ab",
            "/a/x",
            "/a~1b/7",
            "/ab/0",
        ] {
            assert_eq!(lazy.at(pointer), whole.pointer(pointer), "{pointer}");
        }
        assert!(lazy.whole.get().is_none());
    }
}
