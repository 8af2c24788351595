//! Drops what is left of a name where a quote was cut. Half an address is found by no search, and still tells.

use super::dictionary::{Dictionary, fold};
use super::vocabulary::is_word;

/// whydown's own mark. Other programs write three dots, which also end sentences.
const CUT: char = '…';
const DOTS: &str = "...";
/// Fewer letters before three dots begin a known name only by chance.
const SHORTEST_BEGINNING: usize = 4;

fn is_in_a_name(character: char) -> bool {
    character.is_alphanumeric() || ".-_:@".contains(character)
}

/// The text without the pieces of words that touch a cut, unless they are ordinary words.
pub(super) fn trim(text: &str) -> String {
    let is_harmless = |piece: &str| {
        let word = piece.trim_matches(['.', ':']).to_lowercase();
        word.is_empty() || is_word(&word)
    };
    let last = text.matches(CUT).count();
    let mut parts = Vec::new();
    for (at, mut part) in text.split(CUT).enumerate() {
        let rest = part.trim_start_matches(is_in_a_name);
        if at > 0 && !is_harmless(&part[..part.len() - rest.len()]) {
            part = rest;
        }
        let rest = part.trim_end_matches(is_in_a_name);
        if at < last && !is_harmless(&part[rest.len()..]) {
            part = rest;
        }
        parts.push(part);
    }
    parts.join(&CUT.to_string())
}

/// The text without the beginnings of known names that another program has cut short.
pub(super) fn trim_before_dots(text: &str, dictionary: &Dictionary) -> String {
    let mut trimmed = String::new();
    for part in text.split_inclusive(DOTS) {
        let Some(kept) = part.strip_suffix(DOTS) else {
            trimmed += part;
            continue;
        };
        let word = kept.trim_end_matches(is_in_a_name).len();
        let pieces = kept[word..].match_indices(['-', '.', ':', '@']);
        let mut starts = std::iter::once(word).chain(pieces.map(|(at, _)| word + at + 1));
        let start = starts.find(|start| {
            let piece = fold(&kept[*start..]);
            piece.len() >= SHORTEST_BEGINNING
                && !is_word(&piece)
                && dictionary.spellings().any(|name| name.starts_with(&piece))
                && dictionary.spellings().all(|name| name != piece)
        });
        trimmed.extend([&kept[..start.unwrap_or(kept.len())], DOTS]);
    }
    trimmed
}
