//! Whether a writer is one of those that were asked for.

use std::collections::BTreeMap;

use globset::{Glob, GlobMatcher};

use super::writer::{Writer, without_service};
use super::{LogQuery, runs};
use crate::Error;
use crate::layout::{Identity, workload_of};
use crate::names::short_host;
use crate::order::Source;
use crate::parse::document::api;

/// The namespaces of the pods of each name. One that is unknown is empty.
pub(super) type Pods = BTreeMap<String, Vec<String>>;

/// How a name that the user gave is compared, the strictest first.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Exact,
    Workload,
    Start,
    /// With or without a domain.
    Host,
}

#[derive(Clone)]
pub(super) struct Name {
    pub(super) text: String,
    glob: Option<GlobMatcher>,
    reach: Reach,
}

impl Name {
    fn new(text: &str, reach: Reach) -> Result<Self, Error> {
        let glob = text.contains(['*', '?']).then(|| Glob::new(text));
        let glob = glob.transpose().map_err(|error| {
            Error::Configuration(format!(
                "`{text}` is no pattern for names: {}",
                error.kind()
            ))
        })?;
        Ok(Self {
            text: text.into(),
            glob: glob.map(|glob| glob.compile_matcher()),
            reach,
        })
    }

    pub(super) fn fits(&self, name: &str) -> bool {
        let text = self.text.as_str();
        match (&self.glob, self.reach) {
            (Some(glob), _) => glob.is_match(name),
            (None, Reach::Exact) => name == text,
            (None, Reach::Workload) => workload_of(name) == text,
            (None, Reach::Start) => name.starts_with(text),
            (None, Reach::Host) => {
                name == text || short_host(name) == text || name == short_host(text)
            }
        }
    }
}

/// Any of these names. With none, anything.
#[derive(Clone, Default)]
pub(super) struct Names(pub(super) Vec<Name>);

impl Names {
    fn new<'a>(texts: impl IntoIterator<Item = &'a str>, reach: Reach) -> Result<Self, Error> {
        let names = texts.into_iter().map(|text| Name::new(text, reach));
        names.collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn admit<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> bool {
        let is_wanted = |name| self.0.iter().any(|wanted| wanted.fits(name));
        self.0.is_empty() || names.into_iter().any(is_wanted)
    }

    /// What is not known yet may still fit.
    fn may_admit(&self, name: Option<&str>) -> bool {
        name.is_none() || self.admit(name)
    }
}

#[derive(Clone)]
pub(super) struct Filter {
    pub(super) nodes: Names,
    pub(super) namespaces: Names,
    pub(super) pods: Names,
    pub(super) containers: Names,
    pub(super) units: Names,
    wants_previous: bool,
    /// The pods that the selector admits.
    pub(super) labelled: Option<Pods>,
    /// For each source, whether it is of a container's earlier run.
    pub(super) previous: Vec<bool>,
}

/// A pod may be given as `KIND/NAME` or `NAMESPACE/NAME`.
fn namespaces_and_pods(query: &LogQuery) -> Result<(Vec<&str>, Vec<&str>), Error> {
    const KINDS: [&str; 10] = [
        "Pod",
        "Deployment",
        "DeploymentConfig",
        "ReplicaSet",
        "StatefulSet",
        "DaemonSet",
        "Job",
        "CronJob",
        "ReplicationController",
        "Service",
    ];
    let (mut homes, mut pods) = (Vec::new(), Vec::new());
    for pod in &query.pods {
        let (prefix, name) = pod.split_once('/').unwrap_or(("pod", pod));
        let is_a_kind = api::named(prefix).is_some_and(|it| KINDS.contains(&it.kind));
        homes.push((!is_a_kind).then_some(prefix));
        pods.push(name);
    }
    homes.dedup();
    let given = Vec::from_iter(query.namespaces.iter().map(String::as_str));
    match homes[..] {
        [] | [None] => Ok((given, pods)),
        [Some(home)] if given.is_empty() || given == [home] => Ok((vec![home], pods)),
        _ => Err(Error::Configuration(
            "a namespace before a pod's name holds for all pods; for several, give each with -n"
                .into(),
        )),
    }
}

impl Filter {
    pub(super) fn new(query: &LogQuery) -> Result<Self, Error> {
        let (namespaces, pods) = namespaces_and_pods(query)?;
        let (nodes, containers) = (query.nodes.iter(), query.containers.iter());
        let units = query.units.iter().map(|unit| without_service(unit));
        Ok(Self {
            nodes: Names::new(nodes.map(String::as_str), Reach::Host)?,
            namespaces: Names::new(namespaces, Reach::Exact)?,
            pods: Names::new(pods, Reach::Start)?,
            containers: Names::new(containers.map(String::as_str), Reach::Exact)?,
            units: Names::new(units, Reach::Exact)?,
            wants_previous: query.previous,
            labelled: None,
            previous: Vec::new(),
        })
    }

    /// Takes in what only the whole scan could tell. A pod's name then reaches no further than it must.
    pub(super) fn settle(&mut self, sources: &[Source], labelled: Option<Pods>) {
        let writers = sources.iter().map(|it| Writer::of_source(&it.identity));
        let in_scope = writers.filter(|it| self.namespaces.may_admit(it.namespace));
        let pods: Vec<&str> = in_scope.filter_map(|it| it.pod).collect();
        for name in &mut self.pods.0 {
            for reach in [Reach::Exact, Reach::Workload, Reach::Start] {
                name.reach = reach;
                if pods.iter().any(|pod| name.fits(pod)) {
                    break;
                }
            }
        }
        self.labelled = labelled;
        self.previous = runs::earlier(sources);
    }

    /// Whether a source may hold wanted records.
    pub(super) fn may_admit(&self, identity: &Identity) -> bool {
        let writer = Writer::of_source(identity);
        let has_no_unit = writer.container.is_some() && writer.unit.is_none();
        (writer.node.is_none() || self.admits_node(&writer, identity))
            && self.namespaces.may_admit(writer.namespace)
            && self.pods.may_admit(writer.pod)
            && self.containers.may_admit(writer.container)
            && (self.units.0.is_empty() || !has_no_unit)
            && (writer.pod.is_none() || self.has_labels(&writer))
    }

    pub(super) fn admits_run(&self, place: u32) -> bool {
        !self.wants_previous || self.previous[place as usize]
    }

    pub(super) fn admits(&self, writer: &Writer<'_>, identity: &Identity) -> bool {
        self.admits_node(writer, identity)
            && self.namespaces.admit(writer.namespace)
            && self.pods.admit(writer.pod)
            && self.containers.admit(writer.container)
            && self.units.admit(writer.unit_names())
            && self.has_labels(writer)
    }

    fn admits_node(&self, writer: &Writer<'_>, identity: &Identity) -> bool {
        let other_name = identity.hostname.as_deref();
        self.nodes.admit(writer.node.into_iter().chain(other_name))
    }

    fn has_labels(&self, writer: &Writer<'_>) -> bool {
        let Some(labelled) = &self.labelled else {
            return true;
        };
        let namespaces = writer.pod.and_then(|pod| labelled.get(pod));
        let is_its = |it: &String| it.is_empty() || writer.namespace.is_none_or(|own| own == it);
        namespaces.is_some_and(|namespaces| namespaces.iter().any(is_its))
    }
}
