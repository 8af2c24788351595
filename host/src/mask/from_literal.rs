//! Finds the value in `--from-literal=key=value`, which goes into a Secret whatever the key is called.

use memchr::memmem;

use super::syntax::{at, before, is_name, is_one_of, line_before, quote_length, skip, skip_back};
use super::{Span, arguments, judge, keyed};

/// A quote in a string in a string has no more backslashes than this.
const MOST_BACKSLASHES: usize = 7;

pub(super) fn value(text: &[u8], flag: Span) -> Option<Span> {
    if creates_config_map(&text[line_before(text, flag.start)..flag.start]) {
        return None;
    }
    let is_glued = at(text, flag.end) == b'=';
    let pair = if is_glued {
        flag.end + 1
    } else {
        keyed::argument(text, flag.clone())?
    };
    let key = pair + quote_length(text, pair);
    let sign = skip(text, key, is_name);
    if sign == key || at(text, sign) != b'=' {
        return None;
    }
    // Quotes may stand around the pair, the value, or the flag with its pair.
    let start = sign + 1;
    let is_value_quoted = quote_length(text, start) > 0;
    let value = if key > pair {
        start..keyed::string(text, pair, true)?.end
    } else if let Some(open) =
        opening_quote(text, flag.start).filter(|_| is_glued && !is_value_quoted)
    {
        start..keyed::string(text, open, true)?.end
    } else if text[..flag.start].ends_with(b"- ") && !is_value_quoted {
        start..skip(text, start, |byte| byte != b'\n' && byte != b'\r')
    } else {
        arguments::unquoted(text, arguments::word(text, start))
    };
    (!judge::is_placeholder(text.get(value.clone())?)).then_some(value)
}

fn creates_config_map(command: &[u8]) -> bool {
    let Some(verb) = memmem::rfind(command, b"create") else {
        return false;
    };
    let mut words = (command[verb..].split(|byte| !is_name(*byte))).filter(|word| !word.is_empty());
    words
        .nth(1)
        .is_some_and(|kind| is_one_of(kind, "configmap cm"))
}

/// The quote, with its backslashes, that opens a string just before `start`.
fn opening_quote(text: &[u8], start: usize) -> Option<usize> {
    let quote = start
        .checked_sub(1)
        .filter(|quote| b"\"'".contains(&text[*quote]))?;
    let open = skip_back(text, quote, MOST_BACKSLASHES, |byte| byte == b'\\');
    b"[,{ ".contains(&before(text, open)).then_some(open)
}
