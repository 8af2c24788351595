//! Finds the secrets that have no key: those known by their shape, or by the few bytes before them.

use memchr::memmem;

use super::syntax::{
    at, before, is_blank, is_name, is_url_base64, quote_length, skip, skip_back, skip_space,
    starts_word, window,
};
use super::{Span, judge, keyed};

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
    prefixed("glpat-", 16, is_url_base64),    // GitLab
    prefixed("dckr_pat_", 16, is_url_base64), // Docker Hub
    prefixed("hvs.", 24, is_url_base64),      // Vault
    prefixed("xoxb-", 10, is_url_base64),     // Slack
    prefixed("xoxp-", 10, is_url_base64),
    prefixed("xapp-1-", 10, is_url_base64),
    prefixed("$2a$", 40, is_crypt), // Password hashes
    prefixed("$2b$", 40, is_crypt),
    prefixed("$2y$", 40, is_crypt),
    prefixed("$6$", 40, is_crypt),
];

fn is_capital_or_digit(byte: u8) -> bool {
    byte.is_ascii_uppercase() || byte.is_ascii_digit()
}

fn is_crypt(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"./$=".contains(&byte)
}

impl Prefixed {
    pub(super) fn token(&self, text: &[u8], start: usize) -> Option<Span> {
        // Inside base64, a prefix may follow `+` or `/` by chance.
        let is_inside_base64 = matches!(before(text, start), b'+' | b'/')
            && self.prefix.bytes().all(|b| b.is_ascii_alphabetic());
        if !text[start..].starts_with(self.prefix.as_bytes())
            || !starts_word(text, start)
            || is_inside_base64
        {
            return None;
        }
        let body = start + self.prefix.len();
        let end = skip(text, body, self.alphabet);
        (end - body >= self.least_length).then_some(start..end)
    }
}

type Examine = fn(&[u8], Span) -> Option<Span>;

/// Literals, each with the function that looks for a secret beside it.
pub(super) const CONTEXTS: &[(&str, Examine)] = &[
    ("://", url_password),
    ("proxy=", url_password),
    ("@tcp(", connection_password),
    ("@unix(", connection_password),
    ("bearer ", unusual_word),
    ("password is ", unusual_word),
    ("basic ", |text, hit| {
        keyed::word(text, hit.end, |word, _| judge::is_basic_credential(word))
    }),
    ("hooks.slack.com/services/", |text, hit| {
        keyed::word(text, hit.end, |_, _| true)
    }),
    ("certificate key:", certificate_key),
    ("K10", k3s_token),
    ("Q~", azure_client_secret),
    (" -p", password_flag),
    ("\"-p", password_flag),
    ("'-p", password_flag),
    (" -u", login_flag),
    (" --user", login_flag),
    (" --proxy-user", login_flag),
];

fn unusual_word(text: &[u8], hit: Span) -> Option<Span> {
    keyed::word(text, hit.end, |word, _| {
        judge::is_unusual(word) && !judge::is_placeholder(word)
    })
}

/// The password in `scheme://user:password@host`, or a token in the user's place.
fn url_password(text: &[u8], hit: Span) -> Option<Span> {
    let rest = window(text, hit.end, 512);
    let rest = &rest[..skip(rest, 0, |byte| byte > b' ' && !b"\"<>\\`".contains(&byte))];
    let first_sign = memchr::memchr(b'@', rest)?;
    let host_end = skip(rest, first_sign, |byte| !b"/,'".contains(&byte));
    let login = &rest[..memchr::memrchr(b'@', &rest[..host_end])?];
    let user = &login[..skip(login, 0, |byte| byte != b':')];
    if user.iter().any(|byte| b"/[,".contains(byte)) || rest[login.len()..].starts_with(b"@sha256:")
    {
        return None;
    }
    let Some(password) = login.get(user.len() + 1..) else {
        return (user.len() >= 16 && judge::is_opaque(user))
            .then_some(hit.end..hit.end + user.len());
    };
    let digits = skip(password, 0, |byte| byte.is_ascii_digit());
    let is_port = digits > 0 && b"/,?'".contains(&at(password, digits));
    (!is_port && !password.starts_with(b"//") && !judge::is_placeholder(password))
        .then_some(hit.end + user.len() + 1..hit.end + login.len())
}

/// The password in `user:password@tcp(host)`, as Go's MySQL driver takes it.
fn connection_password(text: &[u8], hit: Span) -> Option<Span> {
    let length = text[..hit.start]
        .iter()
        .rev()
        .take(256)
        .take_while(|byte| **byte > b' ' && !b"\"'`/@".contains(byte))
        .count();
    let start =
        hit.start - length + memchr::memchr(b':', &text[hit.start - length..hit.start])? + 1;
    (start < hit.start && !judge::is_placeholder(&text[start..hit.start]))
        .then_some(start..hit.start)
}

/// kubeadm prints the key on the line after its announcement.
fn certificate_key(text: &[u8], hit: Span) -> Option<Span> {
    let start = skip(text, skip_space(text, hit.end), |byte| {
        b"\"', ".contains(&byte)
    });
    let end = skip(text, start, |byte| byte.is_ascii_hexdigit());
    (end - start >= 32).then_some(start..end)
}

/// `K10<hash of the CA>::<user>:<password>`, of k3s and RKE2.
fn k3s_token(text: &[u8], hit: Span) -> Option<Span> {
    let rest = window(text, hit.end, 66);
    let hash = skip(rest, 0, |byte| byte.is_ascii_hexdigit());
    (hash >= 8 && rest[hash..].starts_with(b"::")).then(|| {
        hit.start..keyed::word(text, hit.end, |_, _| true).map_or(hit.end, |word| word.end)
    })
}

/// Three characters, a digit, `Q~`, and over thirty more.
fn azure_client_secret(text: &[u8], hit: Span) -> Option<Span> {
    let alphabet = |byte| is_name(byte) || byte == b'~';
    let length = skip(window(text, hit.end, 40), 0, alphabet);
    let start = skip_back(text, hit.start, 4, alphabet);
    (before(text, hit.start).is_ascii_digit() && hit.start - start == 4 && length >= 31)
        .then_some(start..hit.end + length)
}

/// `-p` means a password only to certain commands.
fn password_flag(text: &[u8], hit: Span) -> Option<Span> {
    let commands: &[&str] = if text[hit.start + 2] == b'P' {
        &["ipmitool"]
    } else {
        &[" login ", "\"login\"", "'login'", "sshpass"]
    };
    let line = &text[skip_back(text, hit.start, 160, |byte| !b"\n;|&".contains(&byte))..hit.end];
    let command = commands
        .iter()
        .find_map(|command| memmem::rfind(line, command.as_bytes()))?;
    // A later `-p` of `sshpass -p x ssh -p 22` is the port.
    if memmem::find(&line[command..], b" ssh ").is_some() {
        return None;
    }
    flag_value(text, hit.end + quote_length(text, hit.end))
        .filter(|span| !judge::is_placeholder(&text[span.clone()]))
}

/// The password in `-u user:password`.
fn login_flag(text: &[u8], hit: Span) -> Option<Span> {
    let value = flag_value(text, hit.end)?;
    let login = &text[value.clone()];
    let (user, password) = login.split_at(memchr::memchr(b':', login)? + 1);
    // Kubernetes' own users, and the `uid:gid` of a container.
    let is_account = user == b"system:"
        || user == b"kube:"
        || password == &user[..user.len() - 1] && user == b"root:";
    let is_id =
        password.iter().all(u8::is_ascii_digit) && password.len() <= 5 || user[0].is_ascii_digit();
    let is_time = !user
        .iter()
        .all(|byte| is_name(*byte) || b"@:$\\".contains(byte));
    (!is_account && !is_id && !is_time && !judge::is_placeholder(password))
        .then_some(value.start + user.len()..value.end)
}

fn flag_value(text: &[u8], flag_end: usize) -> Option<Span> {
    let start = match at(text, flag_end) {
        b'=' => flag_end + 1,
        byte if is_blank(byte) || byte == b',' => keyed::argument(text, flag_end)?,
        _ => return None,
    };
    if quote_length(text, start) > 0 {
        keyed::string(text, start, false)
    } else {
        keyed::word(text, start, |word, _| !word.starts_with(b"-"))
    }
}

/// Both secrets of [`bare`] are this long.
const BARE_LENGTH: usize = 23;

/// Finds kubeadmin passwords and kubeadm bootstrap tokens, which no literal announces.
pub(super) fn bare(text: &[u8], found: &mut Vec<Span>) {
    if !may_hold_bare(text) {
        return;
    }
    for (start, word) in text.windows(BARE_LENGTH).enumerate() {
        if is_kubeadmin_password(word) || is_bootstrap_token(word) {
            let end = start + BARE_LENGTH;
            let joins = |byte| matches!(byte, b'-' | b'_');
            let goes_on = is_url_base64(at(text, end))
                || at(text, end) == b'.' && is_url_base64(at(text, end + 1));
            if starts_word(text, start) && !joins(before(text, start)) && !goes_on {
                found.push(start..end);
            }
        }
    }
}

/// A test without branches, which the compiler turns into vector instructions.
fn may_hold_bare(text: &[u8]) -> bool {
    let Some(count) = (text.len() + 1).checked_sub(BARE_LENGTH) else {
        return false;
    };
    let column = |offset: usize| &text[offset..offset + count];
    let dashes = column(5).iter().zip(column(11)).zip(column(17));
    dashes.fold(false, |seen, ((a, b), c)| {
        seen | ((*a == b'-') & (*b == b'-') & (*c == b'-'))
    }) || memchr::memchr_iter(b'.', column(6))
        .any(|start| is_bootstrap_token(&text[start..start + BARE_LENGTH]))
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
    word[5] == b'-'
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
