//! Who wrote a line.

use whydown_sdk::prelude::*;
use whydown_text::{is_platform, qualified, workload_of_pod};

use crate::layer::Layer;

/// A program on a node, or a container of a workload. What is unknown is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Program {
    pub(crate) name: String,
    pub(crate) namespace: String,
    pub(crate) workload: String,
    pub(crate) node: String,
    /// The name of its file, if nothing else tells it from others.
    pub(crate) file: String,
}

/// The name of a log's program, without the ending of a unit or a script.
pub(crate) fn name_in<'a>(log: &Log<'a>) -> &'a str {
    stem(
        log.program()
            .or(log.source().unit.as_deref())
            .unwrap_or_default(),
    )
}

pub(crate) fn stem(name: &str) -> &str {
    let name = name.strip_suffix(".service").unwrap_or(name);
    name.strip_suffix(".sh").unwrap_or(name)
}

impl Program {
    pub(crate) fn of(log: &Log<'_>) -> Self {
        let (source, node) = (log.source(), log.node().unwrap_or_default());
        let pod = source.pod.as_deref().or(source.attribute("workload"));
        let mut name = name_in(log);
        // A pasted log is often saved under its program's name.
        let file = source.file_name().split('.').next().unwrap_or_default();
        if name.is_empty() && pod.is_none() && Layer::of_name(file).is_some() {
            name = file;
        }
        Self {
            name: name.into(),
            namespace: source.namespace.clone().unwrap_or_default(),
            workload: pod
                .map_or("", |pod| workload_of_pod(pod, log.node()))
                .into(),
            node: node.into(),
            file: if name.is_empty() && pod.is_none() {
                source.file_name()
            } else {
                ""
            }
            .into(),
        }
    }

    pub(crate) fn in_pod(namespace: &str, pod: &str, container: &str, node: &str) -> Self {
        Self {
            name: container.into(),
            namespace: namespace.into(),
            workload: workload_of_pod(pod, Some(node).filter(|it| !it.is_empty())).into(),
            node: node.into(),
            file: String::new(),
        }
    }

    pub(crate) fn layer(&self) -> Layer {
        let namespace = self.namespace.as_str();
        let is_platform = is_platform(namespace);
        let named = Layer::of_name(self.label());
        match named {
            // An add-on or an application may bring its own etcd or haproxy.
            _ if !is_platform && namespace.ends_with("-system") => Layer::AddOn,
            _ if !namespace.is_empty() && !is_platform => Layer::Workload,
            Some(Layer::Machine | Layer::Runtime) if !self.workload.is_empty() => Layer::AddOn,
            Some(layer) => layer,
            None if is_platform => Layer::AddOn,
            None if !self.workload.is_empty() => Layer::Workload,
            None if self.name.is_empty() => Layer::Unknown,
            None => Layer::Bystander,
        }
    }

    fn label(&self) -> &str {
        if self.name.is_empty() {
            &self.workload
        } else {
            &self.name
        }
    }

    /// `kubelet on worker-1`, `shop/web`, or `A program`.
    pub(crate) fn called(&self) -> String {
        let is_a_pod = self.layer() >= Layer::AddOn && !self.workload.is_empty();
        match (self.label(), self.node.as_str()) {
            _ if is_a_pod => qualified(&self.namespace, &self.workload),
            ("", "") if self.file.is_empty() || self.file == "-" => "A program".into(),
            ("", "") => format!("A program in {}", self.file),
            ("", node) => format!("A program on {node}"),
            (name, "") => name.into(),
            (name, node) => format!("{name} on {node}"),
        }
    }

    pub(crate) fn subjects(&self) -> Vec<(&'static str, &str)> {
        let mut all = vec![
            ("program", self.name.as_str()),
            ("namespace", &self.namespace),
            ("workload", &self.workload),
            ("node", &self.node),
        ];
        all.retain(|(_, name)| !name.is_empty());
        all
    }

    /// Tells it from others in a finding's key.
    pub(crate) fn key(&self) -> String {
        [
            &*self.name,
            &self.namespace,
            &self.workload,
            &self.node,
            &self.file,
        ]
        .join(" ")
    }

    /// Says whose fault the finding is, and so what it can explain.
    pub(crate) fn own(&self, mut finding: Finding) -> Finding {
        let layer = self.layer();
        for (kind, name) in self.subjects() {
            finding = finding.subject(kind, name);
        }
        let is_a_service = self.workload.is_empty() && !self.name.is_empty();
        let own_name = is_a_service.then_some(self.name.as_str());
        finding.component = layer.component().or(own_name).map(Into::into);
        finding.reach(layer.reach()).explains(&layer.symptoms())
    }
}
