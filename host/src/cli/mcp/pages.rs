//! Cuts replies into pages, and keeps the last long ones so that a further page costs no work.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use rmcp::model::JsonObject;
use serde_json::json;

use super::tools::{Answer, ToolError};

/// Some 6,000 tokens of log text, which is well below what clients accept from one call.
pub(super) const PAGE_BYTES: usize = 16_000;
const MAX_PAGES: usize = 250;
pub(super) const MAX_REPLY_BYTES: usize = MAX_PAGES * PAGE_BYTES;
const KEPT_REPLIES: usize = 16;
const ARGUMENT: &str = "page";

/// A tool's name, and its arguments without the page.
pub(super) type Question = (String, JsonObject);

/// The newest is first.
#[derive(Default)]
pub(super) struct Replies(Mutex<VecDeque<(Question, Arc<str>)>>);

impl Replies {
    pub(super) fn get(&self, question: &Question) -> Option<Arc<str>> {
        let kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (_, reply) = kept.iter().find(|(asked, _)| asked == question)?;
        Some(Arc::clone(reply))
    }

    /// Returns the reply as it is kept: cut, if it is past the limit.
    pub(super) fn keep(&self, question: Question, mut reply: String) -> Arc<str> {
        if reply.len() > MAX_REPLY_BYTES {
            reply.truncate(first_part(&reply, MAX_REPLY_BYTES).len());
            reply.push_str("\n[The reply is cut here. Narrow the request to see the rest.]\n");
        }
        let reply = Arc::<str>::from(reply);
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.retain(|(asked, _)| *asked != question);
        if reply.len() > PAGE_BYTES {
            kept.push_front((question, Arc::clone(&reply)));
            kept.truncate(KEPT_REPLIES);
        }
        reply
    }
}

/// Adds the argument that all tools share to the properties of a schema.
pub(super) fn describe(properties: &mut JsonObject) {
    let description = "Which page of a long reply. Keep the other arguments as they were";
    let schema = json!({"type": "integer", "minimum": 1, "default": 1, "description": description});
    properties.insert(ARGUMENT.into(), schema);
}

/// Of arguments that fit their schema.
pub(super) fn take_number(arguments: &mut JsonObject) -> usize {
    let given = arguments.remove(ARGUMENT).and_then(|it| it.as_u64());
    given.map_or(1, |number| number as usize)
}

/// One page of `reply`. If there are several, its last line says which this is.
pub(super) fn page(reply: &str, number: usize) -> Answer {
    let (mut pages, mut rest) = (Vec::new(), reply);
    while pages.is_empty() || !rest.is_empty() {
        let page = first_part(rest, PAGE_BYTES);
        rest = &rest[page.len()..];
        pages.push(page);
    }
    let count = pages.len();
    let text = pages.get(number - 1).ok_or(ToolError::NoPage { count })?;
    Ok(if count == 1 {
        reply.into()
    } else if number == count {
        format!("{text}\n[Page {number} of {count}, the last.]")
    } else {
        let next = number + 1;
        format!(
            "{text}\n[Page {number} of {count}. For the next, repeat the call with \"page\": {next}.]"
        )
    })
}

/// The whole lines that fit in `bytes`, or else as much of the first as does.
pub(super) fn first_part(text: &str, bytes: usize) -> &str {
    if text.len() <= bytes {
        return text;
    }
    let fitting = &text[..text.floor_char_boundary(bytes)];
    fitting.rfind('\n').map_or(fitting, |end| &fitting[..=end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_are_bounded_and_add_up_to_the_reply() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20 {
            let line = |_| ["a", "é", "🦀"][random.usize(..3)].repeat(1 << random.u8(..15)) + "\n";
            let reply: String = (0..40).map(line).collect();
            let mut joined = String::new();
            for text in (1..).map_while(|number| page(&reply, number).ok()) {
                let body = text.rsplit_once("\n[Page ").map_or(&*text, |it| it.0);
                assert!(body.len() <= PAGE_BYTES);
                joined += body;
            }
            assert_eq!(joined, reply);
        }
    }

    #[test]
    fn a_reply_past_the_limit_says_that_it_is_cut() {
        let reply = Replies::default().keep(Question::default(), "line\n".repeat(MAX_REPLY_BYTES));
        assert!(reply.len() < MAX_REPLY_BYTES + 100);
        assert!(reply.ends_with("Narrow the request to see the rest.]\n"));
    }
}
