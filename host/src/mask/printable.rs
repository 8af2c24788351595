//! Makes text from logs, file names and plugins harmless to whatever shows it.

use std::borrow::Cow;

/// Unicode has a picture of each C0 control, in their order from here on.
const CONTROL_PICTURES: u32 = 0x2400;

/// The text as one line that is safe in a terminal, in XML and on a page. Each character stays one character.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if text.chars().all(|character| stand_in(character).is_none()) {
        return Cow::Borrowed(text);
    }
    text.chars()
        .map(|character| stand_in(character).unwrap_or(character))
        .collect()
}

/// JSON must escape only the controls below space. A terminal also acts on the others, and on changes of direction.
pub(crate) fn printable_json(json: String) -> String {
    let is_active = |character: char| character >= '\u{7f}' && stand_in(character).is_some();
    if !json.contains(is_active) {
        return json;
    }
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if is_active(character) {
            escaped.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

fn stand_in(character: char) -> Option<char> {
    match character {
        ' '..='~' => None,
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => Some(' '),
        '\0'..='\u{1f}' => char::from_u32(CONTROL_PICTURES + u32::from(character)),
        '\u{7f}' => Some('␡'),
        // C1 controls, the marks that reorder text, and what XML forbids.
        '\u{80}'..='\u{9f}'
        | '\u{61c}'
        | '\u{200e}'
        | '\u{200f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}'
        | '\u{fffe}'
        | '\u{ffff}' => Some(char::REPLACEMENT_CHARACTER),
        _ => None,
    }
}
