//! Decides which of the names that were found get a pseudonym, and of what kind.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::addresses::Addresses;
use super::clues::{self, Clue};
use super::dictionary::{Dictionary, Kind, fold};
use super::vocabulary::{self, is_plain, is_random_suffix, is_word};
use super::{domains, pattern};

/// Only a longer name is looked for outside the domain name in which it was found.
const SHORTEST_WORD: usize = 3;
/// A longer run of letters, digits and dashes is no name, and holds none.
const LONGEST_NAME: usize = 253;

/// A host that is named by its role, with the cluster's name or infra id before that.
static BY_ROLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:(?<prefix>.+?)-)?(?:master|worker|control-?plane|bootstrap|infra)(?<number>-?[0-9]+)?(?:-|$)",
    )
});
/// What the kubelet puts before its node's name, for the pods of the control plane.
static STATIC_POD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:etcd|kube-apiserver|kube-controller-manager|(?:openshift-)?kube-scheduler)-(?:guard-)?(.+)",
    )
});

pub(super) struct Learner<'a> {
    pub(super) dictionary: &'a mut Dictionary,
    pub(super) addresses: &'a Addresses,
    /// Namespaces, workloads and Services. In a URL they look like hosts.
    pub(super) objects: HashSet<String>,
    /// The short names of the cluster's nodes.
    pub(super) nodes: HashSet<String>,
}

impl Learner<'_> {
    /// A name of which the report itself says what it is.
    pub(super) fn name(&mut self, kind: Kind, name: &str) {
        if kind == Kind::Cluster {
            self.pieces_of_a_context(name);
        }
        let name = fold(name.trim_end_matches(['.', '-']));
        match kind {
            Kind::Host => self.host(&name),
            Kind::Domain if name.contains('.') => self.domain(&name),
            Kind::User if vocabulary::is_stock_account(&name) || name.contains(':') => {}
            Kind::Id => self.dictionary.add(kind, &name),
            Kind::InfraId => self.infra_id(&name),
            _ => self.word(kind, &name),
        }
    }

    /// A kubeconfig's context joins several names, as in `admin@east` and `gke_acme_europe-west1_east`.
    fn pieces_of_a_context(&mut self, context: &str) {
        let pieces = context.split(['@', '/', ':', '_']).map(fold);
        for piece in pieces.filter(|piece| piece.len() > SHORTEST_WORD && !is_plain(piece)) {
            self.word(Kind::Cluster, &piece);
        }
    }

    /// The names in texts that have been decoded. Hosts come before domains, whose first labels they are.
    pub(super) fn texts(&mut self, texts: &[String]) {
        for clue in texts.iter().flat_map(|text| clues::find(text)) {
            self.clue(&clue);
        }
        let folded = Vec::from_iter(texts.iter().map(|text| fold(text)));
        let runs = || {
            let is_in_a_name = |it: char| it.is_ascii_alphanumeric() || it == '-';
            let all = texts
                .iter()
                .flat_map(move |it| it.split(move |it| !is_in_a_name(it)));
            all.filter(|run| !run.is_empty() && run.len() <= LONGEST_NAME)
        };
        runs().for_each(|run| self.host_by_shape(&fold(run)));
        for domain in texts.iter().flat_map(|text| domains::find(text)) {
            self.domain(&domain);
        }
        self.kin(&folded);
    }

    /// An archive's name is its sender's choice, and often a customer's name. The folder inside it often has it too.
    pub(super) fn archive(&mut self, file: &str) {
        let file = fold(file);
        let dots = file.match_indices('.').map(|(at, _)| at);
        let mut ends = dots.filter(|at| file[at + 1..].split('.').all(is_plain));
        let (stem, extension) = file.split_at(ends.next().unwrap_or(file.len()));
        if stem.split('.').all(is_plain)
            || self
                .dictionary
                .kind_of(stem)
                .is_some_and(|it| it != Kind::Archive)
        {
            return;
        }
        let pseudonym = self.dictionary.pseudonym(Kind::Archive, stem);
        self.dictionary
            .spell(&file, &format!("{pseudonym}{extension}"));
        self.dictionary
            .spell(&format!("{stem}/"), &format!("{pseudonym}/"));
    }

    fn clue(&mut self, clue: &Clue<'_>) {
        let spelled = clue.name.trim_end_matches(['.', '-']);
        let name = fold(spelled);
        let labels = Vec::from_iter(name.split('.'));
        let is_in_a_url = clue.around[0].starts_with("://");
        match clue.kind {
            Kind::Host
                if is_in_a_url
                    && labels
                        .last()
                        .is_some_and(|it| domains::is_also_a_country(it)) =>
            {
                self.domain(&name);
            }
            // A Service with its namespace, or a file, cannot be told from a host with a domain of one label.
            Kind::Host
                if labels.len() == 2
                    || labels.last().is_some_and(|it| domains::is_extension(it)) => {}
            Kind::Host if self.objects.contains(&name) || name.starts_with("0x") => {}
            // Such as `nodes/proxy` and `http://metrics-server`.
            Kind::Host if name.split('-').all(is_word) => {}
            // Somebody is called by an ordinary word, which goes only where it stands for them.
            Kind::User if is_word(&name) && !vocabulary::is_stock_account(&name) => {
                let [before, after] = clue.around;
                if before.contains(['/', '\\']) || after == "@" {
                    let pseudonym = self.dictionary.pseudonym(Kind::User, &name);
                    let real = fold(&format!("{before}{name}{after}"));
                    self.dictionary
                        .spell(&real, &format!("{before}{pseudonym}{after}"));
                }
            }
            kind => self.name(kind, spelled),
        }
    }

    fn word(&mut self, kind: Kind, name: &str) {
        if name.len() > 1 && name.contains(char::is_alphabetic) && !is_word(name) {
            self.dictionary.add(kind, name);
        }
    }

    fn host(&mut self, name: &str) {
        let (short, domain) = name.split_once('.').unwrap_or((name, ""));
        let is_an_address = name.contains(':') || !name.contains(char::is_alphabetic);
        let is_a_service = domain.split('.').any(|label| label == "svc");
        // Kubespray, for one, puts the nodes in the cluster's own domain.
        let is_a_node = self.nodes.contains(short) || domain == "cluster.local";
        if is_an_address || (vocabulary::is_public(name) && !is_a_node) {
            return;
        }
        let is_named_for_its_use = !domain.is_empty() && short.split('-').all(is_word);
        if !is_a_service && !is_named_for_its_use && !self.addresses.is_spelled_in(short) {
            self.word(Kind::Host, short);
            let prefix = BY_ROLE.captures(short).and_then(|it| it.name("prefix"));
            if let Some(prefix) = prefix.filter(|it| !is_plain(it.as_str())) {
                self.infra_id(prefix.as_str());
            }
        }
        if !domain.is_empty() {
            self.domain(name);
        }
    }

    /// The installer makes it of the cluster's name and five random characters. Without those it is that name.
    fn infra_id(&mut self, name: &str) {
        match name.rsplit_once('-').filter(|it| is_random_suffix(it.1)) {
            Some((cluster, _)) => {
                self.word(Kind::Cluster, cluster);
                self.word(Kind::InfraId, name);
            }
            None => self.word(Kind::Cluster, name),
        }
    }

    /// A host that no clue gives away, but that is named like one, or is a part of a static pod's name.
    fn host_by_shape(&mut self, run: &str) {
        if self.objects.contains(run) || self.ends_in_a_host(run) {
            return;
        }
        let of_pod = STATIC_POD.captures(run).and_then(|it| it.get(1));
        let name = of_pod.map_or(run, |name| name.as_str());
        match BY_ROLE.captures(name).and_then(|it| it.name("number")) {
            Some(number) => {
                // As in `installer-7-master-0`.
                let mut name = &name[..number.end()];
                while let Some((first, rest)) = name.split_once('-')
                    && is_plain(first)
                    && BY_ROLE.is_match(rest)
                {
                    name = rest;
                }
                if !self.ends_in_a_host(name) {
                    self.host(name);
                }
            }
            None if of_pod.is_some() => {
                let is_of_a_deployment = name.rsplit('-').next().is_some_and(is_random_suffix);
                if !is_of_a_deployment && !name.split('-').all(is_word) && !self.holds_a_host(name)
                {
                    self.host(name);
                }
            }
            None => {}
        }
    }

    fn is_host(&self, name: &str) -> bool {
        self.dictionary.kind_of(name) == Some(Kind::Host)
    }

    fn ends_in_a_host(&self, name: &str) -> bool {
        starts(name).any(|start| self.is_host(&name[start..]))
    }

    fn holds_a_host(&self, name: &str) -> bool {
        stretches(name).any(|stretch| self.is_host(stretch))
    }

    /// Learns each of the name's endings, so that all names of one domain agree.
    fn domain(&mut self, name: &str) {
        let mut labels = Vec::from_iter(name.split('.'));
        // What stands before it names a Service or a pod.
        if let Some(at) = labels.iter().position(|it| matches!(*it, "svc" | "pod")) {
            labels.drain(..=at);
        }
        let name = labels.join(".");
        if labels.len() < 2 || labels.contains(&"") || vocabulary::is_public(&name) {
            return;
        }
        let Some(mut stand_in) = self.top_of(&name, &labels) else {
            return;
        };
        for at in (0..labels.len() - stand_in.labels).rev() {
            let Some(label) = self.label(&labels, at) else {
                return;
            };
            stand_in.text = format!("{label}.{}", stand_in.text);
            self.dictionary
                .spell(&labels[at..].join("."), &stand_in.text);
        }
    }

    /// What stands for the end of a domain name. `None` if that is only a top level, as in `master-0.lan`.
    fn top_of(&mut self, name: &str, labels: &[&str]) -> Option<Top> {
        if let Some(suffix) = vocabulary::shared_suffix(name) {
            return Some(Top {
                labels: suffix.split('.').count(),
                text: suffix.into(),
            });
        }
        let mut count = domains::registered_labels(labels);
        let first = labels[labels.len() - count];
        if self.ends_in_a_host(first) || self.addresses.is_spelled_in(first) {
            count -= 1;
        }
        let registered = &labels[labels.len() - count..];
        if count == 1 && (domains::is_ending(registered[0]) || is_word(registered[0])) {
            return None;
        }
        let (owner, whole) = (registered[0], registered.join("."));
        let pseudonym = self.dictionary.pseudonym(Kind::Domain, &whole);
        let text = format!("{pseudonym}.example");
        self.dictionary.spell(&whole, &text);
        if owner.len() >= SHORTEST_WORD && owner.contains(char::is_alphabetic) && !is_word(owner) {
            self.dictionary.spell(owner, &pseudonym);
        }
        Some(Top {
            labels: count,
            text,
        })
    }

    /// What stands for one label. `None` if it holds a name or an address that is replaced by itself.
    fn label(&mut self, labels: &[&str], at: usize) -> Option<String> {
        let label = labels[at];
        if let Some(kind) = self.dictionary.kind_of(label) {
            return Some(self.dictionary.pseudonym(kind, label));
        }
        let is_a_number = label.len() <= 3 && label.bytes().all(|it| it.is_ascii_digit());
        if is_a_number || self.ends_in_a_host(label) || self.addresses.is_spelled_in(label) {
            return None;
        }
        let kind = match at.checked_sub(1).map(|previous| labels[previous]) {
            None if is_plain(label) && !label.contains(|it: char| it.is_ascii_digit()) => {
                return Some(label.into());
            }
            None => Kind::Host,
            Some(_) if is_word(label) || (is_plain(label) && label.contains('-')) => {
                return Some(label.into());
            }
            Some("api" | "api-int" | "apps") => Kind::Cluster,
            Some(_) => Kind::Subdomain,
        };
        if label.len() >= SHORTEST_WORD {
            self.dictionary.add(kind, label);
        }
        Some(self.dictionary.pseudonym(kind, label))
    }

    /// Hosts that differ from a known one only in their number, and infra ids that are made of a known cluster's name.
    fn kin(&mut self, folded: &[String]) {
        let without_number = |name: &str| {
            let stem = name.trim_end_matches(|it: char| it.is_ascii_digit());
            (stem.len() < name.len() && stem.len() > 1).then(|| stem.to_owned())
        };
        // A container's host name, such as `nginx2`, must not take all of its workload's kin with it.
        let is_telling = |host: &&str| self.nodes.contains(*host) || !is_plain(host);
        let hosts = self.dictionary.names(Kind::Host).filter(is_telling);
        let stems = HashSet::<String>::from_iter(hosts.filter_map(without_number));
        let runs = folded
            .iter()
            .flat_map(|it| it.split(|it: char| !it.is_ascii_alphanumeric() && it != '-'));
        for run in runs.filter(|run| run.len() <= LONGEST_NAME) {
            for stretch in stretches(run) {
                let is_of_a_cluster = |(name, suffix): (&str, &str)| {
                    is_random_suffix(suffix) && self.dictionary.kind_of(name) == Some(Kind::Cluster)
                };
                if stretch.rsplit_once('-').is_some_and(is_of_a_cluster) {
                    self.word(Kind::InfraId, stretch);
                } else if without_number(stretch).is_some_and(|stem| stems.contains(&stem)) {
                    self.word(Kind::Host, stretch);
                }
            }
        }
    }
}

/// What stands for the last labels of a domain name.
struct Top {
    labels: usize,
    text: String,
}

/// Where the pieces of a name with dashes begin.
fn starts(name: &str) -> impl Iterator<Item = usize> {
    std::iter::once(0).chain(name.match_indices('-').map(|(at, _)| at + 1))
}

/// Every run of whole pieces: `a`, `a-b` and `b` of `a-b`.
fn stretches(name: &str) -> impl Iterator<Item = &str> {
    starts(name).flat_map(move |start| {
        let rest = &name[start..];
        let ends = rest.match_indices('-').map(|(at, _)| at);
        ends.chain([rest.len()]).map(move |end| &rest[..end])
    })
}
