//! Whose a log record is, by its source and by its own header.

use crate::layout::Identity;
use crate::parse::KUBERNETES_EVENT;
use crate::spool::packed::{Part, Record};

/// Programs whose unit has another name.
const UNITS_OF_PROGRAMS: [(&str, &str); 5] = [
    ("hyperkube", "kubelet"),
    ("kubenswrapper", "kubelet"),
    ("dockerd", "docker"),
    ("bootkube.sh", "bootkube"),
    (KUBERNETES_EVENT, "events"),
];

#[derive(Clone, Copy, Default)]
pub(super) struct Writer<'a> {
    pub(super) node: Option<&'a str>,
    pub(super) namespace: Option<&'a str>,
    pub(super) pod: Option<&'a str>,
    pub(super) container: Option<&'a str>,
    /// Of a record that is no container's. A unit runs several programs, and systemd writes in its name.
    pub(super) unit: Option<&'a str>,
    pub(super) program: Option<&'a str>,
}

impl<'a> Writer<'a> {
    /// What holds for all records of a source.
    pub(super) fn of_source(identity: &'a Identity) -> Self {
        Self {
            node: identity.node.as_deref(),
            namespace: identity.namespace.as_deref(),
            pod: identity.pod.as_deref().or(identity.workload.as_deref()),
            container: identity.container.as_deref(),
            unit: identity.unit.as_deref().or(identity.command.as_deref()),
            program: None,
        }
    }

    pub(super) fn of(record: Record<'a>, identity: &'a Identity) -> Self {
        let part = |part| Some(record.text(part)).filter(|text| !text.is_empty());
        let mut writer = Self::of_source(identity);
        writer.node = writer.node.or(part(Part::Host));
        if writer.is_container() {
            return writer;
        }
        if let Some(pod) = pod_in_prefix(record) {
            (writer.pod, writer.container) = (Some(pod), part(Part::Program));
            return writer;
        }
        writer.program = part(Part::Program);
        if writer.program == Some(KUBERNETES_EVENT) {
            writer.namespace = record.field("namespace").or(writer.namespace);
        }
        let managed = || unit_spoken_of(record).filter(|_| writer.program == Some("systemd"));
        writer.unit = writer.unit.or_else(managed).or(record.field("unit"));
        writer
    }

    pub(super) fn is_container(&self) -> bool {
        self.pod.is_some() || self.container.is_some()
    }

    /// The names by which `--unit` finds it.
    pub(super) fn unit_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let known = UNITS_OF_PROGRAMS
            .into_iter()
            .find(|(program, _)| Some(*program) == self.program);
        [
            self.unit.map(without_service),
            self.program,
            known.map(|(_, unit)| unit),
        ]
        .into_iter()
        .flatten()
    }
}

pub(super) fn without_service(unit: &str) -> &str {
    unit.strip_suffix(".service").unwrap_or(unit)
}

/// As `kubectl logs --prefix` and stern name it. A field within the text tells what the line is about, not who wrote it.
fn pod_in_prefix(record: Record<'_>) -> Option<&str> {
    let text = record
        .span(Part::Text)
        .start
        .min(record.span(Part::Raw).end);
    let mut fields = record.field_spans();
    let (_, pod) = fields.find(|(name, value)| value.end < text && record.slice(*name) == "pod")?;
    Some(record.slice(pod))
}

/// Of systemd's `kubelet.service: Failed with result` and `Started kubelet.service - ...`.
fn unit_spoken_of(record: Record<'_>) -> Option<&str> {
    let words = record.text(Part::Message).split(' ').take(4);
    words
        .map(|word| word.trim_end_matches([':', '.']))
        .find(|word| word.ends_with(".service"))
}
