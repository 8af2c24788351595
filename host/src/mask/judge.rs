//! Judges from a key's name and a value's looks whether the value is a secret.

use super::encoded;
use super::syntax::{is_base64, is_name, is_one_of, is_url_base64, skip, starts_with, window};

/// Every key that [`Key::named`] knows ends in one of these.
pub(super) const KEY_ENDINGS: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "pass",
    "pwd",
    "secret",
    "token",
    "key",
    "auth",
    "authorization",
    "credential",
    "credentials",
    "creds",
    "cookie",
    "sig",
    "signature",
];

/// What may follow such an ending without changing what the value is: `client-key-data`, `passwordHash`.
pub(super) const KEY_SUFFIXES: &str = "data hash value b64 base64 base 1 2";

/// Keys that end like this, without case and punctuation, hold a [`Key::Token`].
const TOKEN_ENDINGS: &str = "token clientsecret tokensecret credentialsecret sharedsecret sessionsecret cookiesecret \
    apisecret appsecret jwtsecret secretkey accesskey apikey privatekey accountkey certificatekey encryptionkey \
    masterkey sharedkey storagekey subscriptionkey licensekey authkey";

/// `simple` is the default of etcd's `--auth-token`.
const PLACEHOLDERS: &str =
    "true false null nil none yes no simple ~ redacted [redacted [redacted] %s %v %q";

/// What an error chain or a usage text puts after `password:` or `--token`.
const PROSE: &str = "eof unauthorized forbidden denied invalid required missing expired empty timeout failed error \
    unknown flag flags option argument is was or and must not to for with string";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Key {
    /// Chosen by a person, so it can look like anything.
    Password,
    /// Made by a program: one word.
    Token,
    /// As often the name of a Secret, or a setting, as a secret.
    Ambiguous,
    /// A variable like `OAUTH_SECRET`, which holds a secret unless it names a Secret.
    Variable,
    /// A plain `key`, which is nearly always a map's.
    Generic,
    /// An HTTP header whose value begins with a scheme.
    Authorization,
    /// `user:password`.
    Login,
    PullSecret,
}

impl Key {
    /// `in_query` says that the name follows `?` or `&`.
    pub(super) fn named(name: &[u8], in_query: bool) -> Option<Self> {
        let mut buffer = [0; 32];
        let mut start = buffer.len();
        for byte in name
            .iter()
            .rev()
            .filter(|byte| byte.is_ascii_alphanumeric())
            .take(buffer.len())
        {
            start -= 1;
            buffer[start] = byte.to_ascii_lowercase();
        }
        let plain = &buffer[start..];
        if !KEY_ENDINGS
            .iter()
            .any(|ending| plain.ends_with(ending.as_bytes()))
        {
            return None;
        }
        let ends = |endings: &str| {
            endings
                .split(' ')
                .any(|ending| plain.ends_with(ending.as_bytes()))
        };
        let last_word = name
            .rsplit(|byte| !byte.is_ascii_alphanumeric())
            .next()
            .unwrap_or_default();
        let is_variable = name.contains(&b'_');
        Some(match () {
            () if ends("clustertoken publickey pubkey sshkey hostkey nopasswd") => return None,
            () if ends("password passwd passphrase activationkey") => Self::Password,
            () if is_one_of(last_word, "pass pwd")
                && name.len() > last_word.len()
                && !ends("proxypass") =>
            {
                if is_variable {
                    Self::Password
                } else {
                    Self::Ambiguous
                }
            }
            () if ends("pullsecret") => Self::PullSecret,
            () if ends(TOKEN_ENDINGS) => Self::Token,
            () if in_query && ends("sig signature key secret auth") => Self::Token,
            () if ends("authorization") => Self::Authorization,
            () if is_variable && ends("secret") => Self::Variable,
            () if ends("creds") => Self::Login,
            () if ends("secret auth credential credentials cookie")
                || is_one_of(name, "pass pwd") =>
            {
                Self::Ambiguous
            }
            () if ends("key") => Self::Generic,
            () => return None,
        })
    }

    /// Whether `value`, which is certainly this key's, has to be masked.
    pub(super) fn holds_secret(self, value: &[u8]) -> bool {
        let value = window(value.trim_ascii(), 0, 256);
        let is_word = !value.iter().any(u8::is_ascii_whitespace);
        match self {
            Self::PullSecret => {
                let is_document =
                    value.starts_with(b"{") && value.contains(&b':') && !value.starts_with(b"{{");
                is_document || is_opaque(value)
            }
            _ if is_placeholder(value) => false,
            Self::Password => true,
            Self::Token => is_word,
            Self::Variable => is_word && (is_opaque(value) || !value.contains(&b'-')),
            Self::Login => is_word && value.contains(&b':'),
            Self::Ambiguous | Self::Authorization => is_opaque(value) || is_basic_credential(value),
            Self::Generic => {
                value.len() >= 24
                    && value.ends_with(b"=")
                    && value.iter().all(|byte| is_base64(*byte))
            }
        }
    }
}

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
