//! Finds secrets: one pass for the literals that announce them, then a close look at each hit.

use std::sync::LazyLock;

use super::literals::Literals;

use super::{Span, encoded, judge, keyed, pem, secret_object, shapes};

/// How many encodings, one inside the other, are undone.
pub(super) const MAX_DEPTH: usize = 5;

#[derive(Clone, Copy)]
enum Trigger {
    KeyEnding,
    Prefix(&'static shapes::Prefixed),
    Base64,
    /// Examines the text around the literal, and returns the secret.
    Context(fn(&[u8], Span) -> Option<Span>),
    PrivateKey,
    SecretObject,
}

static TRIGGERS: LazyLock<Literals<Trigger>> = LazyLock::new(|| {
    let triggers = (judge::KEY_ENDINGS.iter())
        .map(|ending| (*ending, Trigger::KeyEnding))
        .chain(
            shapes::PREFIXED
                .iter()
                .map(|shape| (shape.prefix, Trigger::Prefix(shape))),
        )
        .chain(
            encoded::BASE64_OPENINGS
                .iter()
                .map(|opening| (*opening, Trigger::Base64)),
        )
        .chain(
            shapes::CONTEXTS
                .iter()
                .map(|(literal, examine)| (*literal, Trigger::Context(*examine))),
        )
        .chain(
            secret_object::TRIGGERS
                .iter()
                .map(|literal| (*literal, Trigger::SecretObject)),
        )
        .chain([(pem::TRIGGER, Trigger::PrivateKey)]);
    Literals::new(triggers.collect())
});

/// Where the secrets stand: sorted, apart, and none across a line end. `depth` counts the encodings undone so far.
pub(super) fn secrets(text: &[u8], depth: usize) -> Vec<Span> {
    let mut found = Vec::new();
    let mut has_trigger = false;
    let mut may_hold_object = false;
    // Hits inside what was already taken or decoded are passed over, which keeps the time linear.
    let (mut taken, mut decoded) = (0, 0);
    TRIGGERS.each(text, |hit, trigger| {
        has_trigger = true;
        let secret = match *trigger {
            Trigger::SecretObject => {
                may_hold_object = may_hold_object || secret_object::is_announced(text, hit);
                None
            }
            Trigger::PrivateKey => {
                pem::private_key(text, hit, &mut found);
                None
            }
            _ if hit.start < taken => None,
            Trigger::KeyEnding => keyed::value(text, hit.end),
            Trigger::Prefix(shape) => shape.token(text, hit.start),
            Trigger::Context(examine) => examine(text, hit),
            Trigger::Base64 if hit.start < decoded => None,
            Trigger::Base64 => encoded::base64_run(text, hit).and_then(|run| {
                decoded = run.end;
                encoded::base64_secret(text, run, depth)
            }),
        };
        if let Some(secret) = secret {
            taken = secret.end;
            found.push(secret);
        }
    });
    shapes::bare(text, &mut found);
    pem::stray_lines(text, &mut found);
    if may_hold_object {
        secret_object::data(text, &mut found);
    }
    if has_trigger && depth < MAX_DEPTH {
        encoded::in_strings(text, depth, &mut found);
        encoded::in_percent_runs(text, depth, &mut found);
    }
    tidy(text, found)
}

/// Joins spans that touch, and cuts them into lines that keep their indentation.
pub(super) fn tidy(text: &[u8], mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    let mut pieces = Vec::with_capacity(spans.len());
    for span in spans {
        let mut start = span.start;
        for line in text[span].split(|byte| matches!(byte, b'\n' | b'\r')) {
            let content = start + line.len() - line.trim_ascii_start().len()
                ..start + line.trim_ascii_end().len();
            if !content.is_empty() {
                pieces.push(content);
            }
            start += line.len() + 1;
        }
    }
    pieces
}
