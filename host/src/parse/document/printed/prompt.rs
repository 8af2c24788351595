//! The command above a printout, which may be all that tells its namespace or kind.

use super::super::api;
use super::values::is_name;

const PROGRAMS: [&str; 4] = ["kubectl", "oc", "k", "omc"];
/// Options whose value is the next word, and so is not the resource.
#[rustfmt::skip]
const VALUED_OPTIONS: [&str; 11] = [
    "-n", "--namespace", "-o", "--output", "-l", "--selector", "-L", "--context", "--kubeconfig", "--field-selector",
    "--sort-by",
];

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Prompt {
    namespace: Option<String>,
    /// As it was typed, if the command asks for one kind.
    resource: Option<String>,
}

impl Prompt {
    /// `None` if the line is no command that prints objects.
    pub(super) fn of(text: &str) -> Option<Self> {
        if !(text.contains("get") || text.contains("describe") || text.contains("events")) {
            return None;
        }
        let words: Vec<&str> = text
            .split_whitespace()
            .map(|word| word.trim_matches(['`', '"', '\'']))
            .collect();
        let is_program = |word: &&str| {
            let name = word.rsplit(['/', '$', '#', '>']).next().unwrap_or_default();
            PROGRAMS.contains(&name.trim_end_matches(".exe")) || name.ends_with(".kubectl")
        };
        let arguments = &words[words.iter().position(is_program)? + 1..];
        // The output of several commands cannot be told apart.
        if arguments.iter().any(is_program) {
            return Some(Self::default());
        }
        let (mut namespace, mut operands) = (None, Vec::new());
        let mut arguments = arguments.iter().copied().take_while(|word| *word != "|");
        while let Some(word) = arguments.next() {
            let joined = || {
                word.strip_prefix("--namespace=")
                    .or(word.strip_prefix("-n"))
            };
            match word {
                "-n" | "--namespace" => namespace = arguments.next(),
                _ if VALUED_OPTIONS.contains(&word) => drop(arguments.next()),
                _ if word.starts_with('-') => namespace = joined().or(namespace),
                _ => operands.push(word),
            }
        }
        let resource = match operands[..] {
            ["get" | "describe", resource, ..] => resource.split('/').next(),
            ["events", ..] => Some("events"),
            _ => return None,
        };
        let namespace = namespace.map(|name| name.trim_start_matches('='));
        let owned = |word: Option<&str>| word.filter(|word| is_name(word)).map(str::to_owned);
        Some(Self {
            namespace: owned(namespace),
            resource: owned(resource.filter(|resource| *resource != "all")),
        })
    }

    pub(super) fn namespace(&self) -> Option<&str> {
        self.namespace.as_deref()
    }

    pub(super) fn kind(&self) -> Option<&'static str> {
        Some(api::named(self.resource.as_deref()?)?.kind)
    }

    /// The resource, which holds for one table only.
    pub(super) fn forget_resource(&mut self) -> Option<String> {
        self.resource.take()
    }
}
