//! Judges from a value's looks whether it is a secret.

use super::encoded;
use super::syntax::{is_base64, is_name, is_one_of, is_url_base64, skip, starts_with};

/// `simple` is the default of etcd's `--auth-token`.
const PLACEHOLDERS: &str =
    "true false null nil none yes no simple ~ redacted [redacted [redacted] filtered %s %v %q";

/// What an error chain or a usage text puts after `password:` or `--token`.
const PROSE: &str = "eof unauthorized forbidden denied invalid required missing expired empty timeout failed error \
    unknown flag flags option argument is was or and must not to for with string";

/// Whether the value only stands for a secret: a switch, a variable, a file's path, or what masking left.
pub(super) fn is_placeholder(value: &[u8]) -> bool {
    let is_path = |path: &[u8]| {
        path.iter().all(|byte| is_name(*byte) || *byte == b'/')
            && path.contains(&b'/')
            && !looks_random(path)
    };
    match value {
        [b'$', b'(' | b'{', ..]
        | [b'(', b'*', ..]
        | [b'{', b'{', ..]
        | [b'<', .., b'>']
        | [b'*', b'*', b'*', ..] => true,
        // A pointer, as Go prints it.
        [b'0', b'x', b'c', b'0', rest @ ..] => {
            rest.len() == 8 && rest.iter().all(u8::is_ascii_hexdigit)
        }
        [b'$', name @ ..] => {
            let is_written_in =
                |case: fn(&u8) -> bool| name.iter().all(|byte| case(byte) || *byte == b'_');
            name.len() == 1
                || is_written_in(u8::is_ascii_uppercase)
                || is_written_in(u8::is_ascii_lowercase)
        }
        [b'/', ..] | [b'.' | b'~', b'/', ..] => is_path(&value[1..]) || value[0] != b'/',
        _ => value.is_empty() || is_one_of(value, PLACEHOLDERS),
    }
}

pub(super) fn is_prose(word: &[u8]) -> bool {
    is_one_of(
        word.strip_suffix(b".")
            .or(word.strip_suffix(b":"))
            .unwrap_or(word),
        PROSE,
    )
}

/// Whether this is no word of a sentence, no number or address, and no name of an object.
pub(super) fn is_unusual(word: &[u8]) -> bool {
    let has = |class: fn(&u8) -> bool| word.iter().any(class);
    let is_remark = word.ends_with(b":")
        || matches!(word.first(), Some(b'(' | b'['))
        || starts_with(word, "http");
    let is_code = word.len() >= 16 && word.contains(&b'-') && has(u8::is_ascii_uppercase);
    word.len() >= 6
        && !is_remark
        && has(u8::is_ascii_alphabetic)
        && (has(u8::is_ascii_digit)
            || has(|byte| b"!@#$%^&*+".contains(byte))
            || looks_random(word)
            || is_code)
}

/// Whether this looks made by a program, and so cannot be the name of a Kubernetes object.
pub(super) fn is_opaque(value: &[u8]) -> bool {
    let has = |class: fn(&u8) -> bool| value.iter().any(class);
    let is_word = value
        .iter()
        .all(|byte| byte.is_ascii_graphic() && !b"{}[]()<>,:\"\\".contains(byte));
    let is_mixed =
        has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase) && has(u8::is_ascii_digit);
    let is_long =
        value.len() >= 16 && value.iter().all(u8::is_ascii_alphanumeric) && has(u8::is_ascii_digit);
    is_word && value.len() >= 8 && (is_mixed || is_long || looks_random(value))
}

/// Whether this is so like random letters and digits that it is a secret under any name that hints at one.
pub(super) fn is_generated(value: &[u8]) -> bool {
    const LEAST_LENGTH: usize = 12;
    /// So many small letters in a row are a word.
    const WORD_LENGTH: usize = 7;
    /// Camel case has longer pieces than this, on average.
    const PIECE_LENGTH: usize = 3;
    let has = |class: fn(&u8) -> bool| value.iter().any(class);
    let is_in = |alphabet: fn(u8) -> bool| value.iter().all(|byte| alphabet(*byte));
    let begins_piece = |[a, b]: &&[u8; 2]| {
        a.is_ascii_digit() != b.is_ascii_digit() || a.is_ascii_lowercase() && b.is_ascii_uppercase()
    };
    value.len() >= LEAST_LENGTH
        && (is_in(is_base64) || is_in(is_url_base64))
        && has(u8::is_ascii_uppercase)
        && has(u8::is_ascii_lowercase)
        && has(u8::is_ascii_digit)
        && (value.split(|byte| !byte.is_ascii_lowercase())).all(|run| run.len() < WORD_LENGTH)
        && (looks_random(value)
            || (value.array_windows().filter(begins_piece).count() + 1) * PIECE_LENGTH
                >= value.len())
}

/// Whether a word after `password` in a sentence is one, and no name, version, time, path, field or algorithm.
pub(super) fn is_password_like(word: &[u8]) -> bool {
    let word = word.strip_suffix(b".").unwrap_or(word);
    let is_object_name = word.iter().any(|byte| b"-._".contains(byte))
        && (word.iter()).all(|byte| is_name(*byte) && !byte.is_ascii_uppercase());
    let is_measure = word.first().is_some_and(u8::is_ascii_digit)
        && (word.iter()).all(|byte| byte.is_ascii_digit() || b"-.dhmsTZ".contains(byte));
    is_generated(word)
        || is_unusual(word)
            && !is_object_name
            && !is_measure
            && !word.starts_with(b"-")
            && !word.iter().any(|byte| b"/=:( ".contains(byte))
            && !is_one_of(word, "sha256 sha512 base64 pbkdf2 argon2 argon2id oauth2")
}

/// Where the password begins in `user:password`, unless this names an account or a group.
pub(super) fn password_start(login: &[u8]) -> Option<usize> {
    const LONGEST_ID: usize = 5;
    let colon = memchr::memchr(b':', login)?;
    let (user, password) = (&login[..colon], &login[colon + 1..]);
    // Kubernetes' own users, and the `user:group` of a container.
    let is_account = is_one_of(user, "system kube nobody") || login == b"root:root";
    let is_id = password.iter().all(u8::is_ascii_digit) && password.len() <= LONGEST_ID
        || user.first().is_some_and(u8::is_ascii_digit);
    let is_user = (user.iter()).all(|byte| is_name(*byte) || b"@$\\".contains(byte));
    (is_user && !is_account && !is_id && !password.starts_with(b"//") && !is_placeholder(password))
        .then_some(colon + 1)
}

/// Capitals and small letters are both common, as in base64 and unlike in camel case.
pub(super) fn looks_random(value: &[u8]) -> bool {
    let count = |class: fn(&u8) -> bool| value.iter().filter(|byte| class(byte)).count();
    count(u8::is_ascii_uppercase) * 4 >= value.len()
        && count(u8::is_ascii_lowercase) * 8 >= value.len()
}

/// Whether this is the base64 of `user:password`.
pub(super) fn is_basic_credential(value: &[u8]) -> bool {
    skip(value, 0, |byte| is_base64(byte) || is_url_base64(byte)) == value.len()
        && encoded::decode_base64(value).is_some_and(|plain| {
            plain.contains(&b':') && plain.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\n'))
        })
}
