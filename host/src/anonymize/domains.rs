//! Tells domain names from the other names with dots: files, fields, units and packages.

use std::sync::LazyLock;

use regex::Regex;

use super::pattern;
use super::vocabulary::{self, is_in, is_plain};

/// These end a domain name and hardly anything else.
const SURE_ENDINGS: &str = "com net org edu gov mil io biz";
/// These may as well end a field's name. So may any two letters.
const LIKELY_ENDINGS: &str = "local lan internal intranet intra corp home private priv lab labs loc localnet localdomain \
    novalocal openstacklocal domain example invalid test testing dev prod int info cloud app tech online site xyz \
    systems network services tools work company solutions digital global group team space zone host ninja arpa aws";
const EXTENSIONS: &str = "go sh py rs rb js ts md so ko gz xz db tf pb cc mk el fc id ip ns ok rc sa log txt json yaml \
    yml toml conf crt key pem sock service socket mount slice scope target timer tar zip html";
/// The extensions that end a domain name where no file is meant.
const COUNTRIES: &str = "sh py rs md so tf cc mk id sa";
/// Under a country, these are not yet anyone's own: `acme.co.uk`.
const SECOND_LEVELS: &str = "co com org net ac edu gov go or ne gob gouv";
/// Packages and labels that begin with a domain written backwards.
const BACKWARD_STARTS: &str = "io org com net";

static DOTTED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[A-Za-z0-9][A-Za-z0-9-]*(?:\.[A-Za-z0-9][A-Za-z0-9-]*)+"));

/// The domain names in a text, in lower case.
pub(super) fn find(text: &str) -> impl Iterator<Item = String> {
    DOTTED
        .find_iter(text)
        .filter_map(|it| domain_in(it.as_str()))
}

/// More may follow a domain: `m0.acme.com.yaml`, `m0.acme.com-debug`.
fn domain_in(dotted: &str) -> Option<String> {
    let lower = dotted.to_ascii_lowercase();
    let labels = Vec::from_iter(lower.split('.'));
    if is_in(BACKWARD_STARTS, labels[0]) && !is_in(SURE_ENDINGS, labels[labels.len() - 1]) {
        return None;
    }
    // As in `v1.Node` and `spec.hostIP`.
    let is_camel_case = |at: usize| {
        let label = dotted.split('.').nth(at).unwrap_or_default();
        label.contains(|it: char| it.is_ascii_uppercase())
            && dotted.contains(|it: char| it.is_ascii_lowercase())
    };
    (1..labels.len()).rev().find_map(|at| {
        let (own, ending) = (&labels[..at], labels[at].split('-').next()?);
        let is_last = at + 1 == labels.len() && ending == labels[at];
        let is_telling = own.iter().any(|label| !is_plain(label));
        let name = format!("{}.{ending}", own.join("."));
        let is_domain =
            if vocabulary::is_public(&name) || vocabulary::shared_suffix(&name).is_some() {
                true
            } else if is_in(SURE_ENDINGS, ending) {
                // Not the kernel's `proc.sys.net.ipv4`.
                is_last || is_telling || (at > 1 && ending != "net")
            } else if is_camel_case(at)
                || !ending.bytes().all(|it| it.is_ascii_lowercase())
                || is_extension(ending)
            {
                false
            } else if is_in(LIKELY_ENDINGS, ending) || ending.len() == 2 {
                is_telling && (is_last || at > 1)
            } else {
                is_last
                    && is_telling
                    && at > 2
                    && own.iter().any(|it| *it == "api-int" || *it == "apps")
            };
        is_domain.then_some(name)
    })
}

pub(super) fn is_extension(label: &str) -> bool {
    is_in(EXTENSIONS, label)
}

pub(super) fn is_also_a_country(extension: &str) -> bool {
    is_in(COUNTRIES, extension)
}

pub(super) fn is_ending(label: &str) -> bool {
    is_in(SURE_ENDINGS, label) || is_in(LIKELY_ENDINGS, label) || label.len() == 2
}

/// How many of the last labels make the name that its owner registered.
pub(super) fn registered_labels(labels: &[&str]) -> usize {
    match labels {
        [.., _, second, country] if country.len() == 2 && is_in(SECOND_LEVELS, second) => 3,
        _ => 2,
    }
}
