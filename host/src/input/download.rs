//! Recognises what a failed download leaves in place of the file.

use serde_json::Value;

use super::Omission;
use super::place::Place;
use super::refusal::Refusal;
use super::streams::HEAD_BYTES;

/// What servers, proxies and login gates say, in lower case.
const REFUSALS: [&str; 16] = [
    "access denied",
    "bad credentials",
    "bad gateway",
    "bad request",
    "forbidden",
    "found",
    "gateway time-out",
    "gateway timeout",
    "internal server error",
    "moved permanently",
    "not found",
    "page not found",
    "service temporarily unavailable",
    "service unavailable",
    "too many requests",
    "unauthorized",
];
const LOGIN_TITLES: [&str; 4] = ["log in", "login", "sign in", "single sign-on"];
/// An object with any other key is a record, and more than a refusal.
const ERROR_KEYS: [&str; 14] = [
    "code",
    "detail",
    "details",
    "documentation_url",
    "error",
    "error_description",
    "errors",
    "message",
    "path",
    "status",
    "statusCode",
    "timestamp",
    "title",
    "type",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reply {
    LfsPointer,
    /// An HTML or XML page that reports an error, or asks for a login.
    ErrorPage,
    /// Any other HTML.
    Page,
    /// A status line, or JSON that holds nothing but an error.
    ErrorMessage,
}

/// Why text that begins with `head` is not read, if it only stands in for the file that was wanted.
pub(super) fn judge(head: &[u8], place: Place<'_>) -> Option<Omission> {
    let reply = reply(head)?;
    let names_page = place.has_extension(&["html", "htm"]);
    let names_packing = place.names_archive() || (place.names_compression() && !names_page);
    let failed = |what| Some(Omission::Loss(Refusal::FailedDownload(what)));
    match reply {
        Reply::LfsPointer if place.has_extension(&["png", "jpg", "jpeg", "gif", "mp4"]) => {
            Some(Omission::Harmless("an image"))
        }
        Reply::LfsPointer => Some(Omission::Loss(Refusal::LfsPointer)),
        Reply::ErrorPage if names_packing || place.names_log() || place.is_given() => {
            failed("an error or login page")
        }
        Reply::Page if names_packing || place.names_log() => failed("a web page"),
        // Inside a bundle, it is what some endpoint of the cluster answered.
        Reply::ErrorMessage if place.names_archive() || place.is_given() => {
            failed("a server's error message")
        }
        _ => None,
    }
}

/// Whether a loose file that is named like data holds only kubectl's refusal to give that data. It is still read, since
/// the refusal may show the fault. In a bundle such files are ordinary.
pub(super) fn is_failed_command(head: &[u8], place: Place<'_>) -> bool {
    const SIGNS: [&str; 5] = [
        "cannot get resource",
        "cannot list resource",
        "must be logged in",
        "/containerLogs/",
        "(NotFound)",
    ];
    let names_data = place.names_log() || place.has_extension(&["json", "yaml", "yml"]);
    if !names_data || !place.is_loose() || head.len() >= HEAD_BYTES {
        return false;
    }
    let text = String::from_utf8_lossy(head.trim_ascii());
    if text.starts_with('{') {
        let reply: Value = serde_json::from_str(&text).unwrap_or_default();
        return reply["kind"] == "Status" && reply["status"] == "Failure";
    }
    let is_error = text.starts_with("Error from server") || text.starts_with("error: ");
    is_error && !text.contains('\n') && SIGNS.iter().any(|sign| text.contains(sign))
}

fn reply(head: &[u8]) -> Option<Reply> {
    let text = head.trim_ascii();
    let is_whole = head.len() < HEAD_BYTES;
    match text.first()? {
        b'v' if text.starts_with(b"version https://git-lfs.github.com/spec/") => {
            Some(Reply::LfsPointer)
        }
        b'<' => markup(&String::from_utf8_lossy(text).to_ascii_lowercase()),
        b'{' if is_whole => is_json_error(text).then_some(Reply::ErrorMessage),
        _ if is_whole && memchr::memchr(b'\n', text).is_none() => {
            is_refusal(str::from_utf8(text).ok()?).then_some(Reply::ErrorMessage)
        }
        _ => None,
    }
}

fn markup(mut page: &str) -> Option<Reply> {
    for (start, end) in [("<?xml", "?>"), ("<!--", "-->")] {
        if page.starts_with(start) {
            page = page.split_once(end)?.1.trim_start();
        }
    }
    // As S3, Google Cloud Storage and Azure answer.
    if page.starts_with("<error>") && page.contains("<code>") {
        return Some(Reply::ErrorPage);
    }
    if !["<!doctype html", "<html", "<head>"]
        .iter()
        .any(|start| page.starts_with(start))
    {
        return None;
    }
    let is_error = ["<title", "<h1"]
        .iter()
        .filter_map(|tag| page.split_once(tag)?.1.split_once('>')?.1.split('<').next())
        .flat_map(|title| title.split(['|', '·']).flat_map(|part| part.split(" - ")))
        .any(|title| {
            let title = title.trim();
            is_refusal(title) || LOGIN_TITLES.iter().any(|login| title.starts_with(login))
        });
    Some(if is_error {
        Reply::ErrorPage
    } else {
        Reply::Page
    })
}

/// `Not Found`, `404: Not Found` or `Error 403 (Forbidden)`, and nothing else.
fn is_refusal(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let words = text
        .trim_start_matches("error")
        .trim_matches(|character: char| !character.is_alphabetic());
    REFUSALS.contains(&words)
}

fn is_json_error(text: &[u8]) -> bool {
    let Ok(Value::Object(reply)) = serde_json::from_slice(text) else {
        return false;
    };
    reply.keys().all(|key| ERROR_KEYS.contains(&key.as_str())) && reply.values().any(tells_failure)
}

fn tells_failure(value: &Value) -> bool {
    match value {
        Value::Number(code) => code.as_u64().is_some_and(|code| (400..600).contains(&code)),
        Value::String(text) => is_refusal(text),
        Value::Array(items) => items.iter().any(tells_failure),
        Value::Object(members) => members.values().any(tells_failure),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPLIES: [(&str, Option<Reply>); 14] = [
        (
            "<html>\r\n<head><title>502 Bad Gateway</title>",
            Some(Reply::ErrorPage),
        ),
        (
            "<!DOCTYPE html><title>Error 404 (Not Found)!!1</title>",
            Some(Reply::ErrorPage),
        ),
        (
            "\n<!DOCTYPE html><title>Sign in to Portal</title>",
            Some(Reply::ErrorPage),
        ),
        (
            "<?xml version='1.0'?>\n<Error><Code>NoSuchKey</Code>",
            Some(Reply::ErrorPage),
        ),
        (
            "<html><title>Bug 503: login is not found</title>",
            Some(Reply::Page),
        ),
        ("404: Not Found", Some(Reply::ErrorMessage)),
        (
            r#"{"message":"Not Found","status":"404"}"#,
            Some(Reply::ErrorMessage),
        ),
        (
            r#"{"error":{"code":403,"message":"No access"}}"#,
            Some(Reply::ErrorMessage),
        ),
        (
            "version https://git-lfs.github.com/spec/v1\noid sha256:4d",
            Some(Reply::LfsPointer),
        ),
        (
            r#"{"kind":"Status","message":"etcdserver: no leader","code":500}"#,
            None,
        ),
        (r#"{"error":"etcdserver: no leader","code":14}"#, None),
        ("Error from server (NotFound): pods \"a\" not found", None),
        ("<6>[    0.000000] Linux version 6.1", None),
        ("<?xml version='1.0'?><domain type='kvm'>", None),
    ];

    #[test]
    fn a_servers_refusal_is_told_from_evidence() {
        for (text, expected) in REPLIES {
            assert_eq!(reply(text.as_bytes()), expected, "{text}");
        }
    }

    #[test]
    fn only_a_loose_data_file_is_a_failed_command() {
        let refused = "error: You must be logged in to the server (Unauthorized)\n";
        let status = r#"{"kind":"Status","status":"Failure","code":403}"#;
        for (path, text, expected) in [
            ("case/nodes.json", refused, true),
            ("case/etcd.log", status, true),
            ("case/ticket.txt", refused, false),
            ("case/gather/nodes.json", refused, false),
            ("case/a.tar!/nodes.json", refused, false),
            (
                "case/ci.log",
                "Error from server: etcdserver: no leader",
                false,
            ),
        ] {
            let place = Place::new(path, "case".len());
            assert_eq!(
                is_failed_command(text.as_bytes(), place),
                expected,
                "{path}"
            );
        }
    }

    #[test]
    fn fuzz_a_log_line_in_front_is_never_a_reply() {
        crate::fuzz::run(|random| {
            let original = REPLIES[random.usize(..REPLIES.len())].0;
            let text = crate::fuzz::mutate(random, original, &["<title>", "·", "-->", "<!--", "{"]);
            reply(&text);
            assert_eq!(reply(&[b"E0308 sync failed\n", &text[..]].concat()), None);
        });
    }
}
