//! The real names that are known, what stands for each, and where they occur in a text.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{LazyLock, OnceLock};

use aho_corasick::AhoCorasick;
use regex::Regex;

use super::{Replacement, escapes, pattern, vocabulary};

/// A name this long is not found inside another word by chance.
const DISTINCTIVE_BYTES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Host,
    Domain,
    Subdomain,
    User,
    Cluster,
    InfraId,
    Archive,
    /// A UUID, or another run of hexadecimal digits.
    Id,
}

impl Kind {
    fn stem(self) -> &'static str {
        match self {
            Self::Host => "host",
            Self::Domain => "domain",
            Self::Subdomain => "sub",
            Self::User => "user",
            Self::Cluster => "cluster",
            Self::InfraId => "infra-id",
            Self::Archive => "archive",
            Self::Id => "",
        }
    }
}

static LIKE_A_PSEUDONYM: LazyLock<Regex> =
    LazyLock::new(|| pattern("(?:host|domain|sub|user|cluster|infra-id|archive)[0-9]+"));

/// A name as it is compared: variables spell it in capitals and with underscores. Each byte keeps its place.
pub(super) fn fold(name: &str) -> String {
    name.to_ascii_lowercase().replace('_', "-")
}

/// All names are given folded.
#[derive(Debug, Default)]
pub(super) struct Dictionary {
    pseudonyms: HashMap<String, (Kind, String)>,
    counts: HashMap<Kind, usize>,
    /// What looks like a pseudonym and is in the real text.
    taken: HashSet<String>,
    /// What to look for, and what to put in its place.
    spellings: BTreeMap<String, String>,
    searcher: OnceLock<Searcher>,
}

#[derive(Debug)]
struct Searcher {
    automaton: AhoCorasick,
    stand_ins: Vec<String>,
}

impl Dictionary {
    /// Keeps pseudonyms from being anything that stands in this text.
    pub(super) fn avoid(&mut self, text: &str) {
        let text = fold(text);
        let alike = LIKE_A_PSEUDONYM.find_iter(&text);
        self.taken.extend(alike.map(|it| it.as_str().to_owned()));
    }

    pub(super) fn kind_of(&self, name: &str) -> Option<Kind> {
        self.pseudonyms.get(name).map(|(kind, _)| *kind)
    }

    pub(super) fn names(&self, kind: Kind) -> impl Iterator<Item = &str> {
        let of_kind = self.pseudonyms.iter().filter(move |(_, it)| it.0 == kind);
        of_kind.map(|(name, _)| name.as_str())
    }

    /// Everything that is replaced.
    pub(super) fn spellings(&self) -> impl Iterator<Item = &str> {
        self.spellings.keys().map(String::as_str)
    }

    /// The name's pseudonym, which is made at the first call. The first kind holds.
    pub(super) fn pseudonym(&mut self, kind: Kind, name: &str) -> String {
        if let Some((_, known)) = self.pseudonyms.get(name) {
            return known.clone();
        }
        let count = self.counts.entry(kind).or_default();
        let numbered = loop {
            *count += 1;
            let numbered = format!("{}{count}", kind.stem());
            if !self.taken.contains(&numbered) {
                break numbered;
            }
        };
        let pseudonym = match (kind, vocabulary::role_of(name)) {
            (Kind::Id, _) => in_the_shape_of(name, &numbered),
            (Kind::Host, Some(role)) => format!("{role}-{numbered}"),
            _ => numbered,
        };
        self.pseudonyms
            .insert(name.into(), (kind, pseudonym.clone()));
        pseudonym
    }

    /// Replaces the name wherever it stands.
    pub(super) fn add(&mut self, kind: Kind, name: &str) {
        let pseudonym = self.pseudonym(kind, name);
        self.spell(name, &pseudonym);
    }

    /// Replaces this text, also as systemd escapes it and with dashes for its dots.
    pub(super) fn spell(&mut self, real: &str, stand_in: &str) {
        if real.is_empty() || real == stand_in || self.spellings.contains_key(real) {
            return;
        }
        self.searcher.take();
        self.spellings.insert(real.into(), stand_in.into());
        for (plain, other) in [("-", r"\x2d"), (".", "-")] {
            let respelled = self.spellings.entry(real.replace(plain, other));
            respelled.or_insert_with(|| stand_in.replace(plain, other));
        }
    }

    /// They may overlap.
    pub(super) fn replacements(&self, text: &str) -> Vec<Replacement> {
        let searcher = self.searcher.get_or_init(|| Searcher {
            automaton: AhoCorasick::new(self.spellings.keys())
                .expect("a report holds too few names to overflow it"),
            stand_ins: self.spellings.values().cloned().collect(),
        });
        let (folded, blanked) = (fold(text), escapes::blanked(text));
        let hits = searcher.automaton.find_overlapping_iter(&folded);
        hits.filter(|hit| {
            stands_alone(
                &blanked[..hit.start()],
                &folded[hit.range()],
                &folded[hit.end()..],
            )
        })
        .map(|hit| Replacement {
            span: hit.range(),
            text: searcher.stand_ins[hit.pattern().as_usize()].clone(),
        })
        .collect()
    }
}

/// Whether the name is meant here, and is no part of a longer word or number.
fn stands_alone(before: &str, name: &str, after: &str) -> bool {
    let is_digit = |it: char| it.is_ascii_digit();
    let is_letter = |it: char| it.is_ascii_alphabetic();
    let is_distinctive = name.len() >= DISTINCTIVE_BYTES && !name.contains('.');
    let continues_a_number = (name.ends_with(is_digit) && after.starts_with(is_digit))
        || (name.starts_with(is_digit) && before.ends_with(is_digit));
    let touches_a_word = before.ends_with(is_letter) || after.starts_with(is_letter);
    // A short name can turn up in a checksum or a pod's suffix.
    let touches_a_number =
        name.len() < 4 && (before.ends_with(is_digit) || after.starts_with(is_digit));
    !continues_a_number && (is_distinctive || !(touches_a_word || touches_a_number))
}

/// Zeros for the id's digits, and the number at their end.
fn in_the_shape_of(id: &str, number: &str) -> String {
    let mut zeros = id.replace(|it: char| it.is_ascii_hexdigit(), "0");
    zeros.truncate(zeros.floor_char_boundary(zeros.len().saturating_sub(number.len())));
    zeros + number
}
