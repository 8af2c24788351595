//! Finds the secrets on the command lines of common tools, where only the tool says what `-p` or an operand means.

use super::syntax::{at, before, is_one_of, quote_length, starts_word};
use super::{Span, arguments, judge};

/// Where among a tool's arguments a secret stands.
enum Place {
    /// `-p SECRET`, `-p=SECRET` or `-pSECRET`.
    Flag(&'static str),
    /// The same, but only before the first operand, which begins another command.
    LeadingFlag(&'static str),
    /// Whatever is glued to this. After a space comes something else.
    Glued(&'static str),
    /// A flag whose value is a user's name, this separator, and the password.
    Login(&'static str, u8),
    /// The operand that follows these words and this many other operands.
    Operand(&'static str, usize),
    /// The operand that follows these words is a user's name, this separator, and the password.
    LoginOperand(&'static str, u8),
    /// What follows this in a list of options with commas between them.
    Listed(&'static str),
    /// `htpasswd -b FILE USER SECRET`, or `-nb USER SECRET`.
    Htpasswd,
}

use Place::{Flag, Glued, Htpasswd, LeadingFlag, Listed, Login, LoginOperand, Operand};

pub(super) struct Tool {
    /// With spaces between them.
    pub(super) names: &'static str,
    places: &'static [Place],
}

const fn tool(names: &'static str, places: &'static [Place]) -> Tool {
    Tool { names, places }
}

/// A flag that says what it is, such as `--password`, needs no entry here.
pub(super) const TOOLS: &[Tool] = &[
    // The subcommand of docker, podman, skopeo, oc, helm, az and others.
    tool("login", &[Flag("-p")]),
    tool("sshpass", &[LeadingFlag("-p")]),
    tool("ssh-keygen", &[Flag("-N"), Flag("-P")]),
    tool("useradd usermod racadm", &[Flag("-p")]),
    tool("htpasswd", &[Htpasswd]),
    tool("curl", &[Login("-u", b':'), Login("-U", b':')]),
    tool("smbclient rpcclient", &[Login("-U", b'%')]),
    tool("etcdctl", &[LoginOperand("user add", b':')]),
    tool(
        "k3s rke2",
        &[Operand("agent -t", 0), Operand("server -t", 0)],
    ),
    tool(
        "openssl",
        &[Glued("pass:"), Operand("-k", 0), Operand("passwd", 0)],
    ),
    tool("pk12util", &[Flag("-W"), Flag("-K")]),
    tool(
        "vault",
        &[Operand("operator unseal", 0), Operand("login", 0)],
    ),
    tool(
        "aws",
        &[
            Operand("set aws_secret_access_key", 0),
            Operand("set aws_session_token", 0),
        ],
    ),
    tool("lftp", &[Login("-u", b',')]),
    tool("sqlplus", &[LoginOperand("", b'/')]),
    tool("mount mount.cifs", &[Listed("pass=")]),
    tool(
        "nmcli",
        &[Operand("connect password", 0), Operand("wifi-sec.psk", 0)],
    ),
    // A line of `.netrc`.
    tool("machine", &[Operand("login password", 0)]),
    tool(
        "ipmitool",
        &[Flag("-P"), Flag("-k"), Operand("set password", 1)],
    ),
    tool("snmpget snmpwalk", &[Flag("-c"), Flag("-A"), Flag("-X")]),
    tool(
        "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami",
        &[Flag("-w")],
    ),
    tool(
        "ldappasswd slappasswd",
        &[Flag("-w"), Flag("-s"), Flag("-a")],
    ),
    tool(
        "mysql mysqldump mysqlcheck mysqlimport mysqlshow mariadb mariadb-dump",
        &[Glued("-p")],
    ),
    tool(
        "mysqladmin mariadb-admin",
        &[Glued("-p"), Operand("password", 0)],
    ),
    tool(
        "mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh",
        &[Flag("-p")],
    ),
    tool("redis-cli valkey-cli", &[Flag("-a"), Operand("auth", 0)]),
    tool(
        "sqlcmd mosquitto_pub mosquitto_sub zip unzip",
        &[Flag("-P")],
    ),
    tool("7z 7za unrar", &[Glued("-p")]),
    tool(
        "rabbitmqctl",
        &[Operand("add_user", 1), Operand("change_password", 1)],
    ),
    tool("mc", &[Operand("alias set", 3)]),
];

/// A tool's arguments are read past this many later names of tools, which keeps the time linear.
const MOST_NAMES_INSIDE: usize = 16;

/// The name at `hit`, if it stands as a program does and is no part of a longer name.
pub(super) fn program(text: &[u8], hit: Span) -> Option<Span> {
    let end = hit.end
        + if text[hit.end..].starts_with(b".exe") {
            ".exe".len()
        } else {
            0
        };
    let next = at(text, end);
    let stands_apart = (next <= b' ' || matches!(next, b',' | b']') || quote_length(text, end) > 0)
        && starts_word(text, hit.start)
        && !b"-_.".contains(&before(text, hit.start));
    (stands_apart && !text[hit.clone()].iter().any(u8::is_ascii_uppercase))
        .then_some(hit.start..end)
}

/// Adds the secrets among the arguments of `programs`, which are in order.
pub(super) fn search(text: &[u8], programs: &[(Span, &Tool)], found: &mut Vec<Span>) {
    for (index, (name, tool)) in programs.iter().enumerate() {
        let later = programs.get(index + MOST_NAMES_INSIDE);
        let limit = later.map_or(text.len(), |(name, _)| name.start);
        let command = Command {
            text,
            arguments: arguments::of(text, name.clone(), limit),
        };
        let secrets = tool.places.iter().flat_map(|place| command.secrets(place));
        found.extend(secrets.filter(|secret| may_be_secret(&text[secret.clone()])));
    }
}

/// In `docker run --name mongo -p 27017:27017` and `kubectl patch sts mongo -p '{...}'`, the tool is not the one named.
fn may_be_secret(value: &[u8]) -> bool {
    let is_ports = value.contains(&b':')
        && (value.iter()).all(|byte| byte.is_ascii_digit() || b".:".contains(byte));
    let is_patch = matches!(value, [b'{', b'"' | b'\\', ..] | [b'[', b'{', ..]);
    !is_ports && !is_patch && !judge::is_placeholder(value)
}

struct Command<'a> {
    text: &'a [u8],
    arguments: Vec<Span>,
}

impl Command<'_> {
    fn secrets(&self, place: &Place) -> Vec<Span> {
        let all = 0..self.arguments.len();
        match *place {
            Flag(flag) => all.filter_map(|index| self.value(index, flag)).collect(),
            LeadingFlag(flag) => (all.take_while(|index| self.is_flag(*index)))
                .filter_map(|index| self.value(index, flag))
                .collect(),
            Glued(prefix) => all.filter_map(|index| self.glued(index, prefix)).collect(),
            Login(flag, separator) => all
                .filter_map(|index| {
                    self.value(index, flag)
                        .or_else(|| self.last_of_group(index, flag))
                })
                .filter_map(|login| password_of(self.text, login, separator))
                .collect(),
            Operand(words, others) => Vec::from_iter(self.operand(words, others)),
            LoginOperand(words, separator) => Vec::from_iter(
                (self.operand(words, 0)).and_then(|login| password_of(self.text, login, separator)),
            ),
            Listed(prefix) => all.filter_map(|index| self.listed(index, prefix)).collect(),
            Htpasswd => Vec::from_iter(self.htpasswd()),
        }
    }

    fn word(&self, index: usize) -> &[u8] {
        (self.arguments.get(index)).map_or(&[], |span| &self.text[span.clone()])
    }

    fn is_flag(&self, index: usize) -> bool {
        self.word(index).starts_with(b"-")
    }

    /// The letters of a group of short flags, such as `-sku`.
    fn letters(&self, index: usize) -> &[u8] {
        (self.word(index).strip_prefix(b"-"))
            .filter(|letters| letters.iter().all(u8::is_ascii_alphabetic))
            .unwrap_or_default()
    }

    fn glued(&self, index: usize, prefix: &str) -> Option<Span> {
        let end = self.arguments[index].end;
        let value = self.word(index).strip_prefix(prefix.as_bytes())?;
        let value = value.strip_prefix(b"=").unwrap_or(value);
        Some(arguments::unquoted(self.text, end - value.len()..end))
    }

    fn listed(&self, index: usize, prefix: &str) -> Option<Span> {
        let mut start = self.arguments[index].start;
        for option in self.word(index).split(|byte| *byte == b',') {
            if option.starts_with(prefix.as_bytes()) {
                return Some(start + prefix.len()..start + option.len());
            }
            start += option.len() + 1;
        }
        None
    }

    fn value(&self, index: usize, flag: &str) -> Option<Span> {
        if self.word(index) == flag.as_bytes() {
            self.after(index)
        } else {
            self.glued(index, flag)
        }
    }

    fn last_of_group(&self, index: usize, flag: &str) -> Option<Span> {
        (self.letters(index).last() == flag.as_bytes().last()).then(|| self.after(index))?
    }

    /// The next argument, unless that is a flag: then the tool asks for the password.
    fn after(&self, index: usize) -> Option<Span> {
        let next = self.word(index + 1);
        let is_flag = next.starts_with(b"--") || (self.is_flag(index + 1) && next.len() <= 3);
        self.arguments.get(index + 1).filter(|_| !is_flag).cloned()
    }

    fn operand(&self, words: &str, others: usize) -> Option<Span> {
        let mut rest = 0..self.arguments.len();
        for word in words.split_whitespace() {
            rest.find(|index| is_one_of(self.word(*index), word))?;
        }
        self.operands(rest.start).nth(others)
    }

    /// The arguments from `start` on that are neither flags, nor the values of the few that take one, nor redirections.
    fn operands(&self, start: usize) -> impl Iterator<Item = Span> {
        let is_redirection = |index: &usize| {
            matches!(
                self.word(*index),
                [b'>', ..] | [b'2', b'>', ..] | b"<" | b":"
            )
        };
        let follows_flag_with_value = |index: usize| {
            index > 0
                && (self.letters(index - 1).ends_with(b"C") || self.letters(index - 1) == b"salt")
        };
        (start..self.arguments.len())
            .take_while(move |index| !is_redirection(index))
            .filter(move |index| !self.is_flag(*index) && !follows_flag_with_value(*index))
            .map(|index| self.arguments[index].clone())
    }

    fn htpasswd(&self) -> Option<Span> {
        let has = |flag| (0..self.arguments.len()).any(|index| self.letters(index).contains(flag));
        let others = if has(&b'n') { 1 } else { 2 };
        has(&b'b').then(|| self.operands(0).nth(others))?
    }
}

pub(super) fn password_of(text: &[u8], login: Span, separator: u8) -> Option<Span> {
    let user = memchr::memchr(separator, &text[login.clone()])?;
    Some(arguments::unquoted(text, login.start + user + 1..login.end))
}
