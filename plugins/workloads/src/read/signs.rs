//! The errors in applications' logs that tell why they fail: what they could not reach, bind or open.

use std::collections::BTreeMap;

use whydown_sdk::{Log, Proof, Source};
use whydown_text::is_platform;

use super::address::{self, Address};
use crate::words::{clipped, has_any};

const MAX_LOGS: usize = 10_000;
const SIGNS_OF_ONE_KIND: usize = 6;
/// Of a long line, this much before and after the literal is read.
const CONTEXT_BYTES: usize = 300;

/// A family of servers that word their errors alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Product {
    MySql,
    Postgres,
    Redis,
    Mongo,
    RabbitMq,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trouble {
    Lookup,
    Refused,
    TimedOut,
    Login(Product),
    ReadOnly(Product),
    Exhausted(Product),
    PortInUse,
    Denied,
}

pub(crate) const LITERALS: [(&str, Trouble); 42] = {
    use Product::*;
    use Trouble::*;
    [
        (": no such host", Lookup),
        (":53: i/o timeout", Lookup),
        (":53: server misbehaving", Lookup),
        ("UnknownHostException", Lookup),
        ("getaddrinfo E", Lookup),
        ("bad address '", Lookup),
        ("Name or service not known", Lookup),
        ("Name does not resolve", Lookup),
        ("failure in name resolution", Lookup),
        ("Could not resolve host", Lookup),
        ("host not found in upstream", Lookup),
        ("connect: connection refused", Refused),
        ("Connection refused", Refused),
        ("ECONNREFUSED", Refused),
        ("No servers available for service", Refused),
        ("Connection timed out", TimedOut),
        ("onnect timed out", TimedOut),
        ("download timed out", TimedOut),
        ("connect ETIMEDOUT", TimedOut),
        (": i/o timeout", TimedOut),
        ("Access denied for user", Login(MySql)),
        ("password authentication failed", Login(Postgres)),
        ("WRONGPASS invalid", Login(Redis)),
        ("NOAUTH Authentication required", Login(Redis)),
        ("MongoServerError: Authentication failed", Login(Mongo)),
        ("ACCESS_REFUSED - Login", Login(RabbitMq)),
        ("read-only option so it cannot", ReadOnly(MySql)),
        ("in a read-only transaction", ReadOnly(Postgres)),
        ("write against a read only", ReadOnly(Redis)),
        ("NotWritablePrimary", ReadOnly(Mongo)),
        ("Too many connections", Exhausted(MySql)),
        ("max_user_connections'", Exhausted(MySql)),
        ("too many clients already", Exhausted(Postgres)),
        (
            "remaining connection slots are reserved",
            Exhausted(Postgres),
        ),
        ("max number of clients reached", Exhausted(Redis)),
        ("ddress already in use", PortInUse),
        ("was already in use", PortInUse),
        (": Address in use", PortInUse),
        ("Permission denied", Denied),
        (": permission denied", Denied),
        ("ead-only file system", Denied),
        ("Operation not permitted", Denied),
    ]
};

/// One error, however often it came.
pub(crate) struct Sign {
    pub(crate) trouble: Trouble,
    pub(crate) addresses: Vec<Address>,
    /// The latest, around its literal.
    pub(crate) line: String,
    pub(crate) proof: Proof,
    pub(crate) count: u64,
}

impl Sign {
    /// Whether a failed lookup got no proper answer, which it need not tell.
    pub(crate) fn is_unanswered(&self) -> bool {
        has_any(
            &self.line,
            &[
                "timeout",
                "Temporary failure",
                "EAI_AGAIN",
                "refused",
                "misbehaving",
            ],
        )
    }

    /// Whether a name server answered that it does not know the name.
    pub(crate) fn is_answered(&self) -> bool {
        has_any(
            &self.line,
            &["no such host", "ENOTFOUND", "not known", "does not resolve"],
        )
    }
}

/// The signs in one log.
pub(crate) struct Signs {
    pub(crate) source: Source,
    pub(crate) signs: Vec<Sign>,
}

#[derive(Default)]
pub(crate) struct Logs {
    by_source: BTreeMap<u32, Signs>,
    pub(crate) left_out: u64,
}

/// The platform's own errors have rules elsewhere, and Events are read as objects.
fn is_an_applications(log: &Log<'_>) -> bool {
    let source = log.source();
    match (&source.namespace, &source.pod) {
        (Some(namespace), _) if is_platform(namespace) => false,
        (_, Some(_)) => true,
        _ if source.attribute("workload").is_some() => true,
        _ => {
            source.unit.is_none()
                && log.node().is_none()
                && log.program().is_none()
                && !log.is_event_row()
        }
    }
}

/// The part of a record's line that is near a literal.
fn around<'a>(record: &'a str, literal: &str) -> Option<&'a str> {
    let at = record.find(literal)?;
    let start = record[..at].rfind('\n').map_or(0, |end| end + 1);
    let start = start.max(record.floor_char_boundary(at.saturating_sub(CONTEXT_BYTES)));
    clipped(&record[start..], at - start + CONTEXT_BYTES)
        .lines()
        .next()
}

impl Logs {
    pub(crate) fn line(&mut self, log: &Log<'_>, literal: &str, mut trouble: Trouble) {
        if !is_an_applications(log) {
            return;
        }
        let Some(line) = around(log.text(), literal).or_else(|| around(log.message(), literal))
        else {
            return;
        };
        if has_any(line, &["probe failed", "pull image", "desc = failed to"]) {
            return;
        }
        if line.contains("lookup ") && matches!(trouble, Trouble::Refused | Trouble::TimedOut) {
            trouble = Trouble::Lookup;
        }
        let source = log.source();
        if self.by_source.len() >= MAX_LOGS && !self.by_source.contains_key(&source.id) {
            self.left_out += 1;
            return;
        }
        let blank = || Signs {
            source: source.clone(),
            signs: Vec::new(),
        };
        let own = self.by_source.entry(source.id).or_insert_with(blank);
        own.source.last = source.last;
        let is_a_call = matches!(
            trouble,
            Trouble::Lookup | Trouble::Refused | Trouble::TimedOut
        );
        let mut sign = Sign {
            trouble,
            addresses: if is_a_call {
                address::in_error(line)
            } else {
                Vec::new()
            },
            line: line.into(),
            proof: log.cite_at(literal),
            count: 1,
        };
        // They are kept in the order in which they last came, so the one that gives way is the stalest.
        let signs = &mut own.signs;
        if let Some(at) = signs
            .iter()
            .position(|it| it.trouble == trouble && it.addresses == sign.addresses)
        {
            let earlier = signs.remove(at);
            let is_the_same_line = earlier.proof.event() == sign.proof.event();
            sign.count = earlier.count + u64::from(!is_the_same_line);
        } else if signs.iter().filter(|it| it.trouble == trouble).count() >= SIGNS_OF_ONE_KIND
            && let Some(stalest) = signs.iter().position(|it| it.trouble == trouble)
        {
            signs.remove(stalest);
        }
        signs.push(sign);
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Signs> {
        self.by_source.values()
    }
}
