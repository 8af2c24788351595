//! Tells hosts, users and clusters by the words around them.

use std::sync::LazyLock;

use regex::Regex;

use super::dictionary::Kind;
use super::pattern;

/// In a pattern, `NAME` and `ID` are what is found, and `IS` is what stands between a key and its value.
const NAME: &str = r"(?<name>[A-Za-z0-9][A-Za-z0-9._-]*)";
const ID: &str = r"(?<name>[0-9a-f]{8,}(?:-[0-9a-f]{4,})*)";
const IS: &str = r#"\\*["']?\s*[:=]\s*\\*["']?"#;
/// The same for a key that also ends a clause, as in `cannot get node: Post`, where a bare word after it is prose.
const EQUALS: &str = r#"(?:\\*["']?=|\\*["']?\s*:\s*\\*["']|:)\\*["']?"#;
/// Before a name in quotes, which may be escaped.
const QUOTE: &str = r#"\\*["']"#;

const HOSTS: &[&str] = &[
    // The header of a journal or syslog line.
    r"[A-Z][a-z]{2} +[0-9]+ [0-9:.]{8,} NAME [^ :]+: ",
    r"[0-9]T[0-9:.]{8,}(?:Z|[+-][0-9:]+) NAME (?:kernel|[^ :\[]+\[[0-9]+\]): ",
    r"(?i:(?:\b|_)(?:host|node|machine|server|member|instance)[ _-]?name)ISNAME",
    r"(?i:(?:\b|_)(?:host|node|machine|server|member|instance))EQUALSNAME",
    r"(?i:\b(?:host|node|machine|server|member)): +NAME(?:$|[/,]|:[0-9])",
    r"(?i:\b(?:host|node|machine|member)(?:name)?s?(?:\.[a-z0-9.]+)?) QUOTENAME",
    r"(?:system:node:|\b(?:[Nn]odes?|[Mm]achines?)/)NAME",
    r"(?:Successfully assigned \S+ to|Registered Node|\bkubelet,|Set hostname to|Hostname set to) <?NAME",
    r"\b[Nn]ode (?<name>[A-Za-z][A-Za-z.-]*[0-9][A-Za-z0-9.-]*)",
    r"\bNode NAME (?:status is now|event:)",
    r"^NAME +(?:Not)?Ready[ ,]",
    r"://(?:[^/@ ]+@)?NAME",
    r"\b(?:lookup NAME(?: on |:))",
    r"\bdial (?:tcp|udp)[46]? NAME:",
    r"NAME=https?://[^, ]+:2380",
    r"\bsosreport-NAME-[0-9]{4}-[0-9]{2}-[0-9]{2}",
    r"\b(?<name>aks-[a-z0-9]+-[0-9]{8}-vmss[0-9a-z]{6})\b",
    // A shell's prompt.
    r"\w@NAME(?::[~/]| [^ \]]+\][#$])",
];
const USERS: &[&str] = &[
    r"(?:/home/|/Users/)(?<name>[\w.@-]+)",
    r#"[Uu]sers\\+(?<name>[\w.-]+(?: [\w.-]+)*)\\"#,
    r"[Uu]sers\\+(?<name>[\w.-]+)",
    r"(?i:\b(?:[rs]?user(?:[ _-]?name)?|logname|sudo_user|acct|requester))EQUALSNAME(?:[^:\w]|$)",
    r"(?i:\buser(?:[ _-]?name)?): +NAME(?:$|,)",
    r"\b[Uu]ser QUOTENAME(?:[^:\w]|$)",
    r"(?:\b(?:Accepted|Failed) (?:password|publickey) for(?: invalid user)?|session \w+ for user|of [Uu]ser|\bsudo(?:\[[0-9]+\])?:) +NAME",
    // An e-mail address, a login or a prompt. A digest, a version and a unit's instance follow an `@` too.
    r"(?<name>[A-Za-z0-9][\w.+-]*)@(?<host>[A-Za-z0-9][A-Za-z0-9.-]*)",
    // The table of commands in minikube's logs.
    r"[|│] (?:\S+\\)?NAME +[|│] v[0-9]+\.[0-9]+\.[0-9]+ +[|│]",
    r"\bssh .*-l NAME",
];
const CLUSTERS: &[&str] = &[
    r"(?i:cluster[ _-]?name)ISNAME",
    r"(?:--cluster-name|minikube.* (?:-p|--profile))[ =]NAME",
    r"\.minikube/(?:profiles|machines)/NAME",
];
const INFRA_IDS: &[&str] = &[
    r"(?i:infra[ _-]?id|infrastructure[ _-]?name|cluster-api-cluster)ISNAME",
    r"kubernetes\.io/cluster/NAME",
];
const IDS: &[&str] = &[
    r#"(?i:(?:cluster|machine|system|subscription|tenant)[ _-]?(?:uu)?id)\\*["']?[ :=]+\\*["']?ID"#,
    r"(?:/subscriptions/|/var/log/journal/|\b(?:to|from|of) cluster )ID",
    r"\b(?<name>i-[0-9a-f]{17})\b",
    r"\barn:aws[a-z-]*:[a-z0-9-]*:[a-z0-9-]*:ID",
    r"\bID\.dkr\.ecr\.",
];
const DOMAINS: &[&str] = &[r"(?i:base[ _-]?domain|cluster[ _-]?domain|domain[ _-]?name)ISNAME"];

static CLUES: LazyLock<Vec<(Kind, Regex)>> = LazyLock::new(|| {
    let kinds: [(Kind, &[&str]); 6] = [
        (Kind::Id, IDS),
        (Kind::InfraId, INFRA_IDS),
        (Kind::Cluster, CLUSTERS),
        (Kind::User, USERS),
        (Kind::Host, HOSTS),
        (Kind::Domain, DOMAINS),
    ];
    let mut clues = Vec::new();
    for (kind, patterns) in kinds {
        for short in patterns {
            let parts = [
                ("IS", IS),
                ("EQUALS", EQUALS),
                ("QUOTE", QUOTE),
                ("NAME", NAME),
                ("ID", ID),
            ];
            let expand = |text: String, (word, part): (&str, &str)| text.replace(word, part);
            let whole = parts.into_iter().fold((*short).to_owned(), expand);
            clues.push((kind, pattern(&whole)));
        }
    }
    clues
});

/// The names for which a certificate is valid, and the one for which it is not.
static CERTIFIED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"certificate is valid for ((?:[\w.*:-]+, )*(?:not )?[\w.*:-]+)"));

pub(super) struct Clue<'a> {
    pub(super) kind: Kind,
    pub(super) name: &'a str,
    /// The words before and after it that gave it away.
    pub(super) around: [&'a str; 2],
}

pub(super) fn find(text: &str) -> Vec<Clue<'_>> {
    let mut clues = Vec::new();
    for (kind, regex) in CLUES.iter() {
        for found in regex.captures_iter(text) {
            let (Some(whole), Some(name)) = (found.get(0), found.name("name")) else {
                continue;
            };
            let host = found.name("host").map(|host| host.as_str());
            if host.is_some_and(|host| !is_a_host(host)) {
                continue;
            }
            let after = &text[name.end()..whole.end()];
            clues.push(Clue {
                kind: *kind,
                name: name.as_str(),
                around: [
                    &text[whole.start()..name.start()],
                    if host.is_some() { "@" } else { after },
                ],
            });
            clues.extend(host.map(Clue::of_host));
        }
    }
    for list in CERTIFIED.captures_iter(text).filter_map(|it| it.get(1)) {
        let names = list.as_str().split(", ");
        let names = names.map(|name| name.trim_start_matches("not ").trim_start_matches("*."));
        clues.extend(names.map(Clue::of_host));
    }
    clues
}

impl<'a> Clue<'a> {
    fn of_host(name: &'a str) -> Self {
        Self {
            kind: Kind::Host,
            name,
            around: ["", ""],
        }
    }
}

/// Whether what follows an `@` is a machine, and not a digest, a version, an interface or a unit's instance.
fn is_a_host(name: &str) -> bool {
    static OTHER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^(?:sha[0-9]+|v[0-9]+(?:\..*)?|[0-9]+(?:\.[0-9]+){0,2}|(?:if|eth|en[ops])[0-9].*|NONE|0x.*|.*\.(?:service|socket|timer|slice|mount|journal))\.?$",
        )
    });
    !OTHER.is_match(name)
}
