//! Finds the addresses that a program is set to call, and those that its errors name.

use std::fmt;
use std::net::Ipv4Addr;

use whydown_text::word_after;

use crate::words::has_any;

/// What stands before the host in the errors of Go, Java, Node.js, Python, libpq, MySQL, nginx, curl and BusyBox.
const BEFORE_A_HOST: [&str; 15] = [
    "lookup ",
    "UnknownHostException: ",
    "ENOTFOUND ",
    "EAI_AGAIN ",
    "bad address ",
    "translate host name ",
    "resolve host: ",
    "resolve host address ",
    "in upstream ",
    "host=",
    "server at ",
    "server on ",
    "server host ",
    "remote host (",
    "for service: ",
];
const HOST_SETTINGS: [&str; 7] = [
    "HOST", "HOSTNAME", "ADDR", "ADDRESS", "SERVER", "ENDPOINT", "SERVICE",
];
/// These name the program itself, or something that it does not call.
const OWN_SETTINGS: [&str; 9] = [
    "LISTEN",
    "BIND",
    "ADVERTISE",
    "NO_PROXY",
    "IMAGE",
    "ORIGIN",
    "PUBLIC",
    "EXTERNAL",
    "ALLOWED",
];
const CREDENTIALS: [&str; 7] = ["PASS", "TOKEN", "SECRET", "KEY", "AUTH", "USER", "CRED"];
const SOURCE_FILES: [&str; 9] = [
    ".go", ".java", ".py", ".js", ".rb", ".rs", ".cc", ".c", ".h",
];

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Address {
    pub(crate) host: String,
    pub(crate) port: Option<u64>,
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.host)?;
        self.port.map_or(Ok(()), |port| write!(out, ":{port}"))
    }
}

impl Address {
    /// `host` or `host:port`, unless that is the program's own.
    fn parse(text: &str) -> Option<Self> {
        let (host, port) = match text.split_once(':') {
            Some((host, port)) => (
                host,
                Some(port.parse::<u16>().ok().filter(|port| *port > 20)?.into()),
            ),
            None => (text, None),
        };
        let host = host.trim_end_matches('.');
        let is_name = host.starts_with(|first: char| first.is_ascii_lowercase())
            && host
                .bytes()
                .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.' | b'_'))
            && !matches!(host, "localhost" | "true" | "false" | "none")
            && !SOURCE_FILES.iter().any(|ending| host.ends_with(ending));
        let is_remote = host
            .parse()
            .is_ok_and(|ip: Ipv4Addr| !ip.is_loopback() && !ip.is_unspecified());
        (is_name || is_remote).then(|| Self {
            host: host.into(),
            port,
        })
    }

    fn of_url(url: &str) -> Option<Self> {
        let (scheme, rest) = url.split_once("://")?;
        // A password may hold any character, and must never be taken for a host.
        let rest = rest.rsplit('@').next()?.trim_start_matches('/');
        let mut address = Self::parse(rest.split(['/', '?', '#', ';', ')']).next()?)?;
        if has_any(scheme, &["file", "unix", "s3", "gs", "spiffe"]) {
            return None;
        }
        if scheme.ends_with("http") {
            address.port = address.port.or(Some(80));
        }
        Some(address)
    }

    pub(crate) fn is_ip(&self) -> bool {
        self.host.starts_with(|first: char| first.is_ascii_digit())
    }
}

fn ends_with_any(key: &str, endings: &[&str]) -> bool {
    let key = key.to_ascii_uppercase();
    endings.iter().any(|ending| key.ends_with(ending))
}

pub(crate) fn is_port_setting(key: &str) -> bool {
    ends_with_any(key, &["PORT"])
}

/// The addresses in a variable's value, or with no key in a command's argument. A flag in it is a key too.
pub(crate) fn in_setting(key: &str, value: &str) -> Vec<Address> {
    let names_a_host = ends_with_any(key, &HOST_SETTINGS) && !value.trim().contains(' ');
    let is_one_of = |name: &str, words: &[&str]| has_any(&name.to_ascii_uppercase(), words);
    if is_one_of(key, &OWN_SETTINGS) {
        return Vec::new();
    }
    let is_secret_key = is_one_of(key, &CREDENTIALS) && !names_a_host;
    let (mut found, mut previous) = (Vec::new(), "");
    for piece in value
        .split([' ', ',', '\n', '\t', '"', '\''])
        .filter(|it| !it.is_empty())
    {
        let flag = match piece.split_once('=') {
            Some((name, _)) if !name.contains("://") => name,
            _ if awaits_value(previous) => previous.trim_end_matches('='),
            _ => "",
        };
        previous = piece;
        let address = if piece.contains("://") {
            Address::of_url(piece)
        } else {
            let is_a_host =
                |it: &Address| it.port.is_some() || (names_a_host && !piece.contains('='));
            let is_secret_flag =
                || is_one_of(flag, &CREDENTIALS) && !ends_with_any(flag, &HOST_SETTINGS);
            let address = piece.rsplit('=').next().and_then(Address::parse);
            address.filter(|it| is_a_host(it) && !is_secret_key && !is_secret_flag())
        };
        found.extend(address.filter(|_| !is_one_of(flag, &OWN_SETTINGS)));
    }
    found
}

/// Whether it is a flag whose value is the next word.
pub(crate) fn awaits_value(word: &str) -> bool {
    word.starts_with('-') && !word.trim_end_matches('=').contains(['=', ' ', ':'])
}

/// The addresses in an error, the likeliest to be its subject first.
pub(crate) fn in_error(line: &str) -> Vec<Address> {
    let marked = BEFORE_A_HOST
        .iter()
        .filter_map(|marker| Address::parse(word_after(line, marker)?));
    // curl's `connect to web port 80`. Without the port, that word is seldom a host.
    let of_curl =
        word_after(line, "connect to ").filter(|host| line.contains(&[host, " port "].concat()));
    let mut found = Vec::from_iter(marked.chain(of_curl.and_then(Address::parse)));
    let pieces = line.split([' ', '"', '\'', '\\', '(', ')', '[', ']', ',', '=', '\t']);
    for piece in pieces.filter(|piece| piece.as_bytes().contains(&b':')) {
        // Go shows a connection as `source->target`, and Java a resolved name as `name/address`.
        let piece = piece
            .rsplit("->")
            .next()
            .unwrap_or_default()
            .trim_end_matches([':', '.', ';']);
        let address = match piece.contains("://") {
            true => Address::of_url(piece),
            false => piece
                .rsplit('/')
                .next()
                .and_then(Address::parse)
                .filter(|it| it.port.is_some()),
        };
        let Some(address) = address else { continue };
        match found.iter_mut().find(|known| known.host == address.host) {
            Some(known) => known.port = known.port.or(address.port),
            None => found.push(address),
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(addresses: &[Address]) -> String {
        Vec::from_iter(addresses.iter().map(Address::to_string)).join(" ")
    }

    #[test]
    fn settings_give_what_is_called_and_nothing_else() {
        for (key, value, addresses) in [
            ("DB_HOST", "db", "db"),
            ("MODE", "db", ""),
            ("BROKERS", "a.mq:9092,b.mq:9092", "a.mq:9092 b.mq:9092"),
            (
                "DATABASE_URL",
                "postgres://app:p/w:99@db.data.svc:5432/app",
                "db.data.svc:5432",
            ),
            ("DB_PASSWORD", "hunter:2222", ""),
            ("LISTEN_ADDR", "web:80", ""),
            ("CACHE_ADDR", "localhost:6379", ""),
            ("PEER_ADDR", "$(POD_IP):80", ""),
            (
                "",
                "while true; do wget -qO- http://web/cart; done",
                "web:80",
            ),
            ("", "--upstream=cart:7000", "cart:7000"),
            ("", "--advertise-addr=web:7946", ""),
            (
                "",
                "serve --listen 'web:80' --auth-server login:9000",
                "login:9000",
            ),
            ("", "--user=app:1000", ""),
        ] {
            assert_eq!(shown(&in_setting(key, value)), addresses, "{key}={value}");
        }
    }

    #[test]
    fn errors_give_the_host_first() {
        for (line, addresses) in [
            (
                "main.go:41: dial tcp: lookup cart on 10.96.0.10:53: no such host",
                "cart 10.96.0.10:53",
            ),
            (
                "read udp 10.0.0.4:5123->10.96.0.10:53: i/o timeout",
                "10.96.0.10:53",
            ),
            ("wget: bad address 'web:8080'", "web:8080"),
            (
                "curl: (7) Failed to connect to web port 80: Connection refused",
                "web",
            ),
            (
                "Unable to connect to database: Name or service not known",
                "",
            ),
            (
                "wget: can't connect to remote host (10.96.3.4): Connection refused",
                "10.96.3.4",
            ),
            (
                "2025-03-04T10:20:30Z Connection refused: db/10.96.3.4:5432",
                "10.96.3.4:5432",
            ),
        ] {
            assert_eq!(shown(&in_error(line)), addresses, "{line}");
        }
    }
}
