//! Reads a program's arguments: from a shell's line, a list of JSON, Python, Go or YAML, or `kubectl describe`.

use super::syntax::{
    at, before, closes_string, is_blank, is_name, is_one_of, line_break, line_end, line_start,
    quote_length, quoted, skip, skip_back, skip_space, window,
};
use super::{Span, record};

/// The longest path before a program's name.
const LONGEST_FOLDER: usize = 128;

/// The arguments of the program named at `program`, each without the quotes around it. None is read past `limit`.
///
/// A container's `args` follow its `command`, in whichever order the two were written.
pub(super) fn of(text: &[u8], program: Span, limit: usize) -> Vec<Span> {
    let near = &text[..limit];
    let path = skip_back(text, program.start, LONGEST_FOLDER, |byte| {
        is_name(byte) || byte == b'/'
    });
    let after = near
        .len()
        .min(program.end + quote_length(near, program.end));
    let mut arguments = match Item::alone(near, path..after) {
        Some(item) => item.following(near),
        None => on_line(near, after, line_start(text, path)),
    };
    arguments.extend(container_args(text, path).unwrap_or_default());
    arguments
}

/// The argument after the flag at `flag`, if each has a line of its own.
pub(super) fn on_next_line(text: &[u8], flag: Span) -> Option<usize> {
    let next = Item::alone(text, flag)?.next(text)?;
    Some(next.value.start)
}

/// `span` without the quotes that it begins and ends with.
pub(super) fn unquoted(text: &[u8], span: Span) -> Span {
    let quote = quote_length(&text[..span.end], span.start);
    let word = &text[span.clone()];
    if quote == 0 {
        span
    } else if word.len() >= 2 * quote && word.ends_with(&word[..quote]) {
        span.start + quote..span.end - quote
    } else {
        span.start + quote..span.end
    }
}

/// The one argument that begins at `start`, with its quotes.
pub(super) fn word(text: &[u8], start: usize) -> Span {
    let mut end = start;
    let mut brackets = 0_usize;
    while let Some(&byte) = text.get(end) {
        let quote = quote_length(text, end);
        let next = at(text, end + 1);
        // A password may hold any punctuation, so that only ends a word if nothing is glued to it.
        let is_last = next <= b' ' || b",:;]})".contains(&next) || quote_length(text, end + 1) > 0;
        match byte {
            _ if quote > 0 && end > start && closes_string(text, end) => break,
            _ if quote > 0 => {
                end = after_string(text, end, end == start);
                continue;
            }
            b'[' | b'{' | b'(' => brackets += 1,
            b']' | b'}' | b')' if brackets > 0 => brackets -= 1,
            b']' | b'}' | b')' | b',' | b';' | b'`' if is_last => break,
            b'|' | b'&' if end == start || next == byte || next <= b' ' => break,
            b'\\' if line_break(text, end).is_some() || next == b'\n' => break,
            b'\\' => end += 1,
            ..=b' ' => break,
            _ => {}
        }
        end += 1;
    }
    start..end.min(text.len())
}

/// Where the string that opens at `open` is over. One that never closes was cut short, or is a quote in a word.
fn after_string(text: &[u8], open: usize, begins_word: bool) -> usize {
    let line = &text[..line_end(text, open)];
    match quoted(line, open) {
        Some(inside) => inside.end + quote_length(line, inside.end),
        None if begins_word => line.len(),
        None => open + quote_length(line, open),
    }
}

/// Arguments with blanks or commas between them, up to the end of the command or the list.
fn on_line(text: &[u8], mut index: usize, line: Option<usize>) -> Vec<Span> {
    let indent = line.map_or(usize::MAX, |line| skip(text, line, is_blank) - line);
    let mut arguments: Vec<Span> = Vec::new();
    let mut has_flag = false;
    loop {
        index = skip(text, index, |byte| is_blank(byte) || byte == b'\r');
        let is_continued = at(text, index) == b'\\' && line_break(text, index + 1).is_some();
        if at(text, index) == b',' || is_continued {
            index = skip_space(text, index + 1);
        } else if has_flag && index < text.len() && text[index] == b'\n' {
            // YAML folds a long command onto lines that are indented further.
            let next = skip(text, index + 1, is_blank);
            if next - (index + 1) > indent {
                index = next;
            }
        }
        let argument = word(text, after_marker(text, index));
        if argument.is_empty() {
            return arguments;
        }
        index = argument.end;
        let argument = unquoted(text, argument);
        has_flag |= at(text, argument.start) == b'-';
        arguments.push(argument);
    }
}

/// Passes the `u` of Python's `u'-p'`, and the `a2=` of the audit log's `a2="-p"`.
fn after_marker(text: &[u8], start: usize) -> usize {
    let sign = skip(text, start + 1, |byte| byte.is_ascii_digit());
    match window(text, start, 2) {
        b"u'" => start + 1,
        [b'a', b'0'..=b'9'] if window(text, sign, 2) == b"=\"" => sign + 1,
        _ => start,
    }
}

/// An argument that has a line of its own.
struct Item {
    /// The indentation, with the dash of a YAML list.
    margin: Span,
    value: Span,
}

impl Item {
    fn at(text: &[u8], line: usize) -> Option<Self> {
        let indent = skip(text, line, is_blank);
        let start = indent + 2 * usize::from(window(text, indent, 2) == b"- ");
        let value = text.get(start..)?;
        let length = value[..line_end(value, 0)].trim_ascii_end().len();
        (length > 0).then_some(Self {
            margin: line..start,
            value: start..start + length,
        })
    }

    /// The item whose value is `word`, in quotes or not.
    fn alone(text: &[u8], word: Span) -> Option<Self> {
        if !matches!(at(text, word.end), b'\n' | b'\r') {
            return None;
        }
        let item = Self::at(text, line_start(text, word.start)?)?;
        (unquoted(text, item.value.clone()).start == word.start).then_some(item)
    }

    fn next(&self, text: &[u8]) -> Option<Self> {
        let next = Self::at(text, line_end(text, self.value.end) + 1)?;
        (text[next.margin.clone()] == text[self.margin.clone()]).then_some(next)
    }

    fn following(&self, text: &[u8]) -> Vec<Span> {
        std::iter::successors(self.next(text), |item| item.next(text))
            .map(|item| unquoted(text, item.value))
            .collect()
    }
}

/// The `args` beside the `command` that begins with the program at `path`.
fn container_args(text: &[u8], path: usize) -> Option<Vec<Span>> {
    const GO_LIST: &[u8] = b"[]string{";
    const LONGEST_ARGS: usize = 16 << 10;
    let opening = skip_back(text, path, 8, |byte| b"\"'\\".contains(&byte));
    let list = text[..opening]
        .strip_suffix(GO_LIST)
        .map_or(path, <[u8]>::len);
    let command = record::label_before(text, list, |byte| b"\"'\\[- \r\n".contains(&byte))?;
    if !is_one_of(&text[command.clone()], "command") {
        return None;
    }
    let args = record::sibling(text, command, "args")?;
    let text = &text[..text.len().min(args.end + LONGEST_ARGS)];
    let start = skip(text, args.end, |byte| b"\"'\\:= \r".contains(&byte));
    if at(text, start) == b'\n' {
        let first = Item::at(text, start + 1)?;
        let rest = first.following(text);
        return Some([vec![unquoted(text, first.value)], rest].concat());
    }
    let opening = if text[start..].starts_with(GO_LIST) {
        GO_LIST.len()
    } else {
        1
    };
    let first = start + opening;
    matches!(before(text, first), b'[' | b'{').then(|| on_line(text, skip_space(text, first), None))
}
