//! Finds the password in `user:password`: in a URL, before a host, or after `-u`.

use super::keys::JUDGED_BYTES;
use super::syntax::{
    at, before, ends_with, is_name, is_one_of, quote_length, skip, skip_back, window,
};
use super::{Span, judge, keyed};

/// In `label:bob@example.com`, a label that ends like this is no user, and what follows it is no password.
const LABELS: &str = "mailto sip xmpp user users username name id mail account group domain principal subject owner \
    author contact system oidc ldap unit service slice cipher mac kex ssh from to by context cluster image version";

/// How the name of a systemd unit ends, whose `@` comes before no host.
const UNIT_TYPES: &str = "service socket timer target mount slice scope path";

/// The password in `scheme://user:password@host`, or a token in the user's place.
pub(super) fn url_password(text: &[u8], hit: Span) -> Option<Span> {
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
pub(super) fn connection_password(text: &[u8], hit: Span) -> Option<Span> {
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

/// The password in a bare `user:password@host`.
pub(super) fn before_host(text: &[u8], sign: Span) -> Option<Span> {
    let rest = window(text, sign.end, JUDGED_BYTES);
    let host = &rest[..skip(rest, 0, is_name)];
    // A password may hold an `@` itself, so the last one counts.
    if at(rest, host.len()) == b'@' || !is_host(host) && !rest.starts_with(b"[") {
        return None;
    }
    let start = skip_back(text, sign.start, JUDGED_BYTES, |byte| {
        byte > b' ' && !b"\"'`/\\<>[]{}(),;".contains(&byte)
    });
    let login = &text[start..sign.start];
    let has_port = at(rest, host.len()) == b':' && at(rest, host.len() + 1).is_ascii_digit();
    // Before a port, several colons are a password's. Elsewhere they are an address's, or those of `system:node:a`.
    if !has_port && memchr::memchr_iter(b':', login).count() > 1 {
        return None;
    }
    let colon = start + memchr::memchr(b':', login)?;
    let user = &text[skip_back(text, colon, colon - start, is_name)..colon];
    let password = &text[colon + 1..sign.start];
    let is_user = at(user, 0).is_ascii_alphabetic() && at(password, 0) != b':';
    let is_label = user.iter().any(u8::is_ascii_uppercase)
        || LABELS.split(' ').any(|label| ends_with(user, label));
    let is_password = if is_label {
        let last = password
            .rsplit(|byte| *byte == b':')
            .next()
            .unwrap_or_default();
        judge::is_opaque(last) || has_port && (user == b"user" || last.len() < password.len())
    } else {
        !password.iter().all(u8::is_ascii_digit) || password.len() > "65535".len()
    };
    (is_user && is_password && !judge::is_placeholder(password)).then_some(colon + 1..sign.start)
}

/// An `@` also comes before a digest, the peer of a network link, a version, and the owner of an SSH algorithm.
fn is_host(name: &[u8]) -> bool {
    let name = name.strip_suffix(b".").unwrap_or(name);
    let last = name.rsplit(|byte| *byte == b'.').next().unwrap_or_default();
    let is_numbered = |prefix: &[u8]| {
        name.strip_prefix(prefix)
            .is_some_and(|rest| at(rest, 0).is_ascii_digit())
    };
    let is_number = name
        .iter()
        .all(|byte| byte.is_ascii_digit() || *byte == b'.');
    let is_address = is_number && name.iter().filter(|byte| **byte == b'.').count() == 3;
    let is_other = (last.len() < name.len() && is_one_of(last, UNIT_TYPES))
        || is_one_of(name, "openssh.com libssh.org latest")
        || [&b"sha"[..], b"if", b"v", b"0x"]
            .into_iter()
            .any(is_numbered);
    is_address || (at(name, 0).is_ascii_alphanumeric() && !is_number && !is_other)
}

/// The password in `-u user:password`, which many tools take.
pub(super) fn after_flag(text: &[u8], flag: Span) -> Option<Span> {
    if is_name(before(text, flag.start)) || text[flag.clone()].contains(&b'U') {
        return None;
    }
    match at(text, flag.end) {
        b'=' => login_at(text, flag.end + 1),
        _ => login_at(text, keyed::argument(text, flag)?),
    }
}

/// The password in a directive like HAProxy's `stats auth user:password`.
pub(super) fn after_directive(text: &[u8], directive: Span) -> Option<Span> {
    login_at(text, directive.end)
}

fn login_at(text: &[u8], start: usize) -> Option<Span> {
    let login = if quote_length(text, start) > 0 {
        keyed::string(text, start, false)?
    } else {
        keyed::word(text, start, |word, _| {
            !word.starts_with(b"-") && word.contains(&b':')
        })?
    };
    Some(login.start + judge::password_start(&text[login.clone()])?..login.end)
}
