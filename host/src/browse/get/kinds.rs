//! The kinds and names on a `kubectl get` command line. No server says what a word means, so its spelling has to.

use crate::Error;
use crate::parse::document::api::{self, ApiKind};

/// What `all` stands for, in Kubernetes and in OpenShift.
const ALL: &str = "pods,rc,svc,ds,deploy,rs,sts,hpa,cj,jobs,dc,bc,builds.build.openshift.io,is,routes.route.openshift.io";

/// The short names of kinds that the readers need not know.
const SHORT_NAMES: [(&str, &str); 17] = [
    ("bc", "buildconfigs"),
    ("bmh", "baremetalhosts"),
    ("crd", "customresourcedefinitions"),
    ("crds", "customresourcedefinitions"),
    ("cs", "componentstatuses"),
    ("csv", "clusterserviceversions"),
    ("dc", "deploymentconfigs"),
    ("ip", "installplans"),
    ("is", "imagestreams"),
    ("mhc", "machinehealthchecks"),
    ("project", "namespaces"),
    ("projects", "namespaces"),
    ("scc", "securitycontextconstraints"),
    ("sub", "subscriptions"),
    ("subs", "subscriptions"),
    ("unit", "systemdunits"),
    ("units", "systemdunits"),
];

/// What is asked for, in the order in which it is printed.
#[derive(Clone)]
pub(super) struct Request(pub(super) Vec<Wanted>);

#[derive(Clone)]
pub(super) struct Wanted {
    /// As the user wrote it.
    pub(super) word: String,
    pub(super) known: Option<&'static ApiKind>,
    /// In small letters, singular or plural.
    kind: String,
    group: String,
    pub(super) name: Option<String>,
}

impl Request {
    pub(super) fn parse(kind: &str, names: &[String]) -> Result<Self, Error> {
        let words = || std::iter::once(kind).chain(names.iter().map(String::as_str));
        if words().any(|word| word.contains('/')) {
            let pairs = words().map(|word| {
                let (kind, name) = word.split_once('/')?;
                let is_whole = !kind.is_empty() && !name.is_empty() && !kind.contains(',');
                is_whole.then(|| Wanted::new(kind, Some(name)))
            });
            return pairs.collect::<Option<_>>().map(Self).ok_or_else(|| {
                Error::Configuration(
                    "write either KIND NAME..., or every object as KIND/NAME".into(),
                )
            });
        }
        let mut wanted = Vec::new();
        for word in kind.split(',').filter(|word| !word.is_empty()) {
            for kind in (if word == "all" { ALL } else { word }).split(',') {
                let named = names.iter().map(|name| Some(name.as_str()));
                for name in named.chain(names.is_empty().then_some(None)) {
                    wanted.push(Wanted {
                        word: word.into(),
                        ..Wanted::new(kind, name)
                    });
                }
            }
        }
        Ok(Self(wanted))
    }

    pub(super) fn has_several_kinds(&self) -> bool {
        self.0.iter().any(|it| it.kind != self.0[0].kind)
    }
}

impl Wanted {
    fn new(word: &str, name: Option<&str>) -> Self {
        let small = word.to_lowercase();
        let short = SHORT_NAMES.into_iter().find(|(short, _)| *short == small);
        let full = short.map_or(small.as_str(), |(_, full)| full);
        let (kind, group) = full.split_once('.').unwrap_or((full, ""));
        let is_version =
            |word: &str| word.starts_with('v') && word[1..].starts_with(char::is_numeric);
        let group = match group.split_once('.').unwrap_or((group, "")) {
            (version, rest) if is_version(version) => rest,
            _ => group,
        };
        Self {
            word: word.into(),
            known: api::named(full),
            kind: kind.into(),
            group: group.into(),
            name: name.map(str::to_owned),
        }
    }

    /// `kind` may also be the resource that the command above a table asked for, with its group.
    pub(super) fn is_kind(&self, kind: &str) -> bool {
        if let Some(known) = self.known {
            return known.kind == kind;
        }
        let kind = kind.split('.').next().unwrap_or_default().to_lowercase();
        kind == self.kind || plural(&kind) == self.kind || kind == plural(&self.kind)
    }

    /// As in `kubectl`, the start of a group is enough.
    pub(super) fn is_group(&self, kind: &str, api_version: &str) -> bool {
        match self.known {
            Some(_) => is_built_in(kind, api_version),
            None => api_version.is_empty() || group_of(api_version).starts_with(&self.group),
        }
    }

    pub(super) fn is_name(&self, name: &str) -> bool {
        self.name.as_ref().is_none_or(|wanted| wanted == name)
    }
}

pub(super) fn group_of(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}

/// Whether it is the well-known kind of that name, in one of the groups that have served it.
pub(super) fn is_built_in(kind: &str, api_version: &str) -> bool {
    let group = group_of(api_version);
    let is_other_home = api_version.is_empty() || matches!(group, "extensions" | "events.k8s.io");
    api::named(kind).is_some_and(|known| is_other_home || group == group_of(known.api_version))
}

/// Of a kind in small letters, as Kubernetes makes it.
pub(super) fn plural(kind: &str) -> String {
    match kind.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if kind.ends_with("ts") => kind.to_owned(),
        _ if kind.ends_with(['s', 'x']) || kind.ends_with("ch") || kind.ends_with("sh") => {
            format!("{kind}es")
        }
        _ => format!("{kind}s"),
    }
}
