//! The names that identify nobody, and stay. All are asked for in lower case.

use std::collections::HashSet;
use std::sync::LazyLock;

/// Words of the trade, and of the reports' own sentences. To replace one everywhere would garble those.
const WORDS: &str = include_str!("words.txt");
/// Domains whose every name is public: registries, API groups and projects.
const PUBLIC_DOMAINS: &str = include_str!("public-domains.txt");
/// Public domains below which customers get names of their own.
const SHARED_DOMAINS: &str = include_str!("shared-domains.txt");

/// What tools call a machine, whoever owns it.
const STOCK_NAMES: &str =
    "control-plane kind-control-plane kind-worker docker-desktop rancher-desktop minikube-vm";
/// Accounts that systems and images come with.
const STOCK_ACCOUNTS: &str = "root core admin administrator user default public shared nobody unknown anonymous system \
    daemon ubuntu debian centos fedora ec2-user cloud-user azureuser vagrant docker runner jenkins git nonroot app node \
    kube kubeadmin kubernetes kubernetes-admin kube-apiserver kube-apiserver-kubelet-client kubelet minikube \
    minikube-user etcd openvswitch hugetlbfs containers chrony clevis dbus dnsmasq polkitd sshd sssd tss unbound \
    postgres mysql redis nginx www-data linuxbrew service-account";

/// The roles that a host's name may tell, the most telling first.
const ROLES: [&str; 12] = [
    "bootstrap",
    "control-plane",
    "controlplane",
    "controller",
    "master",
    "worker",
    "infra",
    "bastion",
    "compute",
    "storage",
    "server",
    "agent",
];

pub(super) fn is_in(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

/// Whether it is an ordinary word, or the name of a public project.
pub(super) fn is_word(word: &str) -> bool {
    static ALL: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let domains = [PUBLIC_DOMAINS, SHARED_DOMAINS].map(str::split_whitespace);
        let labels = domains.into_iter().flatten().flat_map(|it| it.split('.'));
        let words = [WORDS, STOCK_NAMES].map(str::split_whitespace);
        words.into_iter().flatten().chain(labels).collect()
    });
    // A short word with an `s` is as likely a name.
    let singular = word.strip_suffix('s').filter(|one| one.len() > 3);
    ALL.contains(word) || singular.is_some_and(|one| ALL.contains(one))
}

/// Whether it is made only of ordinary words and numbers, as `api-int` and `us-east-2` are.
pub(super) fn is_plain(name: &str) -> bool {
    let is_plain_piece = |piece: &str| {
        let letters = piece.trim_end_matches(|it: char| it.is_ascii_digit());
        letters.len() <= 1 || is_word(piece) || is_word(letters)
    };
    is_word(name) || name.split('-').all(is_plain_piece)
}

pub(super) fn is_stock_account(name: &str) -> bool {
    is_in(STOCK_ACCOUNTS, name) || name.starts_with("systemd-")
}

pub(super) fn is_public(domain: &str) -> bool {
    suffix_in(PUBLIC_DOMAINS, domain).is_some()
}

/// The public end of a name whose beginning is a customer's.
pub(super) fn shared_suffix(domain: &str) -> Option<&'static str> {
    suffix_in(SHARED_DOMAINS, domain)
}

fn suffix_in(list: &'static str, domain: &str) -> Option<&'static str> {
    list.split_whitespace().find(|suffix| {
        let rest = domain.strip_suffix(suffix);
        rest.is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    })
}

pub(super) fn role_of(host: &str) -> Option<&'static str> {
    let mut pieces = host.split(|it: char| !it.is_ascii_alphabetic());
    let abbreviated = pieces.find_map(|piece| ["cp", "etcd"].into_iter().find(|it| *it == piece));
    let spelled_out = ROLES.into_iter().find(|role| host.contains(role));
    spelled_out.or(abbreviated)
}

/// Whether it could be the five characters that Kubernetes and OpenShift's installer append to a name.
pub(super) fn is_random_suffix(piece: &str) -> bool {
    piece.len() == 5 && crate::names::is_generated(piece)
}
