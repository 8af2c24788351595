//! Finds the secrets that have no key: those known by their shape, or by the few bytes before them.

use super::keys::JUDGED_BYTES;
use super::syntax::{
    at, before, is_base64, is_extension, is_name, is_url_base64, skip, skip_back, skip_space,
    starts_word, window,
};
use super::{Span, judge, keyed};

/// No browser keeps more for one site.
const MOST_COOKIES: usize = 180;

/// A kind of token that its issuer marks with a prefix.
pub(super) struct Prefixed {
    pub(super) prefix: &'static str,
    least_length: usize,
    alphabet: fn(u8) -> bool,
}

const fn prefixed(prefix: &'static str, least_length: usize, alphabet: fn(u8) -> bool) -> Prefixed {
    Prefixed {
        prefix,
        least_length,
        alphabet,
    }
}

pub(super) const PREFIXED: &[Prefixed] = &[
    prefixed("sha256~", 8, is_url_base64),     // OpenShift
    prefixed("AKIA", 16, is_capital_or_digit), // AWS
    prefixed("ASIA", 16, is_capital_or_digit),
    prefixed("AIza", 30, is_url_base64), // Google
    prefixed("ya29.", 16, is_name),
    prefixed("GOCSPX-", 16, is_url_base64),
    prefixed("gAAAAA", 40, is_url_base64), // OpenStack Keystone
    prefixed("ghp_", 16, is_url_base64),   // GitHub
    prefixed("gho_", 16, is_url_base64),
    prefixed("ghr_", 16, is_url_base64),
    prefixed("ghs_", 16, is_url_base64),
    prefixed("ghu_", 16, is_url_base64),
    prefixed("github_pat_", 16, is_url_base64),
    prefixed("glpat-", 16, is_url_base64), // GitLab
    prefixed("glrt-", 16, is_url_base64),
    prefixed("glsa_", 16, is_url_base64),        // Grafana
    prefixed("dop_v1_", 32, is_letter_or_digit), // DigitalOcean
    prefixed("npm_", 36, is_letter_or_digit),
    prefixed("pypi-AgE", 32, is_url_base64),
    prefixed("hf_", 30, is_letter_or_digit), // Hugging Face
    prefixed("sk-ant-", 32, is_url_base64),  // Anthropic
    prefixed("sk-proj-", 32, is_url_base64), // OpenAI
    prefixed("sk_live_", 16, is_letter_or_digit), // Stripe
    prefixed("tskey-", 16, is_url_base64),   // Tailscale
    prefixed("AGE-SECRET-KEY-", 32, is_capital_or_digit),
    prefixed("dckr_pat_", 16, is_url_base64), // Docker Hub
    prefixed("hvs.", 24, is_url_base64),      // Vault
    prefixed("xoxb-", 10, is_url_base64),     // Slack
    prefixed("xoxp-", 10, is_url_base64),
    prefixed("xapp-1-", 10, is_url_base64),
    prefixed("$2a$", 40, is_crypt), // Password hashes
    prefixed("$2b$", 40, is_crypt),
    prefixed("$2y$", 40, is_crypt),
    prefixed("$1$", 22, is_crypt),
    prefixed("$5$", 40, is_crypt),
    prefixed("$6$", 40, is_crypt),
    prefixed("$y$", 40, is_crypt),
    prefixed("$apr1$", 22, is_crypt),
    prefixed("{SHA}", 24, is_base64),
    prefixed("{SSHA}", 24, is_base64),
];

fn is_capital_or_digit(byte: u8) -> bool {
    byte.is_ascii_uppercase() || byte.is_ascii_digit()
}

fn is_letter_or_digit(byte: u8) -> bool {
    byte.is_ascii_alphanumeric()
}

fn is_crypt(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"./$=".contains(&byte)
}

impl Prefixed {
    pub(super) fn token(&self, text: &[u8], start: usize) -> Option<Span> {
        if !text[start..].starts_with(self.prefix.as_bytes()) || !starts_word(text, start) {
            return None;
        }
        let body = start + self.prefix.len();
        let end = skip(text, body, self.alphabet);
        // Inside base64, a prefix may follow `+` or `/` by chance. In a path, the name ends with the token.
        let is_inside_base64 = matches!(before(text, start), b'+' | b'/')
            && self.prefix.bytes().all(|byte| byte.is_ascii_alphabetic())
            && (at(text, end).is_ascii_alphanumeric() || is_in_long_run(text, start));
        (end - body >= self.least_length && !is_inside_base64).then_some(start..end)
    }
}

/// Whether what precedes `start` is random base64, and no folder's name.
fn is_in_long_run(text: &[u8], start: usize) -> bool {
    const RUN: usize = 16;
    let run = &text[skip_back(text, start, RUN, is_base64)..start];
    run.len() == RUN && judge::looks_random(run)
}

/// The word after `hit`, if it is none of a sentence.
pub(super) fn unusual_word(text: &[u8], hit: Span) -> Option<Span> {
    keyed::word(text, hit.end, |word, _| {
        judge::is_unusual(word) && !judge::is_placeholder(word)
    })
}

pub(super) fn basic_credential(text: &[u8], hit: Span) -> Option<Span> {
    keyed::word(text, hit.end, |word, _| judge::is_basic_credential(word))
}

pub(super) fn any_word(text: &[u8], hit: Span) -> Option<Span> {
    keyed::word(text, hit.end, |_, _| true)
}

/// From the first to the last value in `Cookie: a=...; b=...` that a program made.
pub(super) fn cookies(text: &[u8], hit: Span) -> Option<Span> {
    let is_opening = |byte| b"\"'\\:[ ".contains(&byte);
    let mut start = skip(text, hit.end, is_opening);
    let mut secret: Option<Span> = None;
    if !text[hit.end..start].contains(&b':') {
        return None;
    }
    for _ in 0..MOST_COOKIES {
        let sign = skip(text, start, is_name);
        if sign == start || at(text, sign) != b'=' {
            break;
        }
        let end = skip(text, sign, |byte| {
            byte > b' ' && !b";,\"'\\]:".contains(&byte)
        });
        if judge::is_opaque(window(&text[..end], sign + 1, JUDGED_BYTES)) {
            secret = Some(secret.map_or(sign + 1, |first| first.start)..end);
        }
        start = skip(text, end, |byte| byte == b';' || byte == b' ');
    }
    secret
}

/// kubeadm prints the key on the line after its announcement.
pub(super) fn certificate_key(text: &[u8], hit: Span) -> Option<Span> {
    let start = skip(text, skip_space(text, hit.end), |byte| {
        b"\"', ".contains(&byte)
    });
    let end = skip(text, start, |byte| byte.is_ascii_hexdigit());
    (end - start >= 32).then_some(start..end)
}

/// `K10<hash of the CA>::<user>:<password>`, of k3s and RKE2.
pub(super) fn k3s_token(text: &[u8], hit: Span) -> Option<Span> {
    let rest = window(text, hit.end, 66);
    let hash = skip(rest, 0, |byte| byte.is_ascii_hexdigit());
    (hash >= 8 && rest[hash..].starts_with(b"::")).then(|| {
        hit.start..keyed::word(text, hit.end, |_, _| true).map_or(hit.end, |word| word.end)
    })
}

/// Three characters, a digit, `Q~`, and over thirty more.
pub(super) fn azure_client_secret(text: &[u8], hit: Span) -> Option<Span> {
    let alphabet = |byte| is_name(byte) || byte == b'~';
    let length = skip(window(text, hit.end, 40), 0, alphabet);
    let start = skip_back(text, hit.start, 4, alphabet);
    (before(text, hit.start).is_ascii_digit() && hit.start - start == 4 && length >= 31)
        .then_some(start..hit.end + length)
}

/// Both secrets of [`bare`] are this long.
const BARE_LENGTH: usize = 23;

/// Finds kubeadmin passwords and kubeadm bootstrap tokens, which no literal announces.
pub(super) fn bare(text: &[u8], found: &mut Vec<Span>) {
    for mark in memchr::memchr2_iter(b'-', b'.', text) {
        let is_password = text[mark] == b'-';
        let Some(start) = mark.checked_sub(if is_password { 5 } else { 6 }) else {
            continue;
        };
        let span = start..start + BARE_LENGTH;
        let is_secret = text.get(span.clone()).is_some_and(|word| {
            if is_password {
                is_kubeadmin_password(word)
            } else {
                is_bootstrap_token(word)
            }
        });
        if is_secret && stands_apart(text, &span) {
            found.push(span);
        }
    }
}

/// Whether `word` is no piece of a longer name, unless that is a file's.
fn stands_apart(text: &[u8], word: &Span) -> bool {
    let after = window(text, word.end + 1, 8);
    let extension = &after[..skip(after, 0, is_url_base64)];
    let is_file = at(text, word.end) == b'.' && is_extension(extension);
    let goes_on =
        is_url_base64(at(text, word.end)) || at(text, word.end) == b'.' && !extension.is_empty();
    let is_joined = matches!(before(text, word.start), b'-' | b'_');
    starts_word(text, word.start) && (is_file || !is_joined && !goes_on)
}

/// Four groups of five random letters and digits.
fn is_kubeadmin_password(word: &[u8]) -> bool {
    let fits = |(index, byte): (usize, &u8)| {
        if index % 6 == 5 {
            *byte == b'-'
        } else {
            byte.is_ascii_alphanumeric()
        }
    };
    let is_inner_capital =
        |(index, byte): (usize, &u8)| index % 6 != 0 && byte.is_ascii_uppercase();
    word[11] == b'-'
        && word.iter().enumerate().all(fits)
        && word.iter().enumerate().any(is_inner_capital)
        && word.iter().any(u8::is_ascii_lowercase)
}

/// Six small letters or digits, a dot, and sixteen more.
fn is_bootstrap_token(word: &[u8]) -> bool {
    let fits = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    let (id, secret) = (&word[..6], &word[7..]);
    // An Event is named after its object and its time in hexadecimal nanoseconds.
    let is_event_name = || secret[0] == b'1' && secret.iter().all(u8::is_ascii_hexdigit);
    word[6] == b'.'
        && id.iter().all(fits)
        && secret.iter().all(fits)
        && secret.iter().any(u8::is_ascii_digit)
        && !is_event_name()
}
