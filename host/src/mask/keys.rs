//! Judges from the name of a key, flag or variable what its value is.

use super::Span;
use super::judge::{self, is_basic_credential, is_generated, is_opaque, is_placeholder};
use super::syntax::{is_base64, is_one_of, window};

/// Every key that [`Key::named`] knows ends in one of these.
pub(super) const ENDINGS: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "pass",
    "pwd",
    "pw",
    "psk",
    "secret",
    "token",
    "jwt",
    "key",
    "auth",
    "authorization",
    "credential",
    "credentials",
    "creds",
    "cookie",
    "session",
    "sig",
    "signature",
    "user",
];

/// What may follow such an ending without changing what the value is: `client-key-data`, `passwordHash`.
pub(super) const SUFFIXES: &str = "data hash value b64 base64 base 1 2";

// The lists below are of endings, without case and punctuation.

const PUBLIC: &str = "clustertoken publickey pubkey sshkey hostkey authorizedkey nopasswd wpapsk";

const PASSWORDS: &str = "password passwd passphrase passcode activationkey psk presharedkey dbpass adminpass \
    rootpass userpass bindpass storepass keypass requirepass masterauth rediscliauth rootpw bindpw adminpw";

const TOKENS: &str = "token clientsecret tokensecret credentialsecret sharedsecret sessionsecret cookiesecret \
    apisecret appsecret jwtsecret secretkey accesskey apikey privatekey accountkey certificatekey encryptionkey \
    masterkey sharedkey storagekey subscriptionkey licensekey authkey unsealkey hmackey routingkey";

/// A name is judged by this many of its last letters and digits.
const JUDGED_LETTERS: usize = 32;

/// A value is judged by this many bytes, so that refusing one costs constant time.
pub(super) const JUDGED_BYTES: usize = 256;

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
    /// A name that only hints at a secret, like `session` or `TOKEN_FOR_CI`.
    Hint,
    /// An HTTP header whose value begins with a scheme.
    Authorization,
    /// `user:password`.
    Login,
    /// A variable like `ETCDCTL_USER`, where a password may follow the name.
    UserVariable,
    /// Any other `user`, whose colons are more often those of `oidc:bob`.
    User,
    PullSecret,
}

impl Key {
    /// `in_query` says that the name follows `?` or `&`.
    pub(super) fn named(name: &[u8], in_query: bool) -> Option<Self> {
        let mut buffer = [0; JUDGED_LETTERS];
        let mut start = buffer.len();
        let letters = name
            .iter()
            .rev()
            .filter(|byte| byte.is_ascii_alphanumeric());
        for byte in letters.take(JUDGED_LETTERS) {
            start -= 1;
            buffer[start] = byte.to_ascii_lowercase();
        }
        let plain = &buffer[start..];
        let ends_in = |ending: &[u8]| plain.last() == ending.last() && plain.ends_with(ending);
        if !ENDINGS.iter().any(|ending| ends_in(ending.as_bytes())) {
            return None;
        }
        let ends = |endings: &str| endings.as_bytes().split(|byte| *byte == b' ').any(ends_in);
        let last_word = name
            .rsplit(|byte| !byte.is_ascii_alphanumeric())
            .next()
            .unwrap_or_default();
        let is_variable = name.contains(&b'_');
        let is_abbreviated = is_one_of(last_word, "pass pwd pw") && !ends("proxypass");
        Some(match () {
            () if name.ends_with(b"_USER") => Self::UserVariable,
            () if ends("user") => Self::User,
            () if ends(PUBLIC) => return None,
            () if ends(PASSWORDS) || matches!(name, b"SSHPASS" | b"Pwd") => Self::Password,
            () if is_abbreviated && (is_variable || name.starts_with(b"--")) => Self::Password,
            () if is_abbreviated => Self::Ambiguous,
            () if ends("pullsecret") => Self::PullSecret,
            () if ends(TOKENS) => Self::Token,
            () if in_query && ends("sig signature key secret auth") => Self::Token,
            () if ends("authorization") => Self::Authorization,
            () if is_variable && ends("secret") => Self::Variable,
            () if ends("creds") => Self::Login,
            () if ends("secret auth credential credentials cookie") => Self::Ambiguous,
            () if ends("key") => Self::Generic,
            () if ends("jwt session pass pwd") => Self::Hint,
            () => return None,
        })
    }

    /// Whether `value`, which is certainly this key's, has to be masked.
    pub(super) fn holds_secret(self, value: &[u8]) -> bool {
        /// The base64 of a key of 128 bits.
        const SHORTEST_KEY: usize = 24;
        let value = window(value.trim_ascii(), 0, JUDGED_BYTES);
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
            Self::UserVariable => judge::password_start(value).is_some(),
            Self::User => {
                judge::password_start(value).is_some_and(|start| is_generated(&value[start..]))
            }
            Self::Ambiguous | Self::Authorization => is_opaque(value) || is_basic_credential(value),
            Self::Hint => is_generated(value),
            Self::Generic => {
                let is_encoded_key = value.len() >= SHORTEST_KEY
                    && value.ends_with(b"=")
                    && value.iter().all(|byte| is_base64(*byte));
                is_encoded_key || is_generated(value)
            }
        }
    }

    /// The part of a value that [`holds_secret`](Self::holds_secret) which is the secret.
    pub(super) fn secret_in(self, text: &[u8], value: Span) -> Span {
        let user = match self {
            Self::UserVariable | Self::User => memchr::memchr(b':', &text[value.clone()]),
            _ => None,
        };
        value.start + user.map_or(0, |colon| colon + 1)..value.end
    }
}
