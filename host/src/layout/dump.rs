//! The markers between which `kubectl cluster-info dump` puts each container's log.

const START: &str = "==== START logs for container ";
const END: &str = "==== END logs for container ";

/// Every marker holds one of these.
pub(crate) const SECTION_TRIGGERS: &[&str] = &[START, END];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Section {
    Start {
        namespace: String,
        pod: String,
        container: String,
    },
    /// It shares its line with the log's last one, if that had no line end.
    End,
}

pub(crate) fn section(line: &str) -> Option<Section> {
    let line = line.trim().strip_suffix(" ====")?;
    if let Some((_, subject)) = line.rsplit_once(END) {
        return names(subject).map(|_| Section::End);
    }
    let [namespace, pod, container] = names(line.strip_prefix(START)?)?.map(str::to_owned);
    Some(Section::Start {
        namespace,
        pod,
        container,
    })
}

/// Reads `<container> of pod <namespace>/<pod>`.
fn names(subject: &str) -> Option<[&str; 3]> {
    let (container, rest) = subject.split_once(" of pod ")?;
    let (namespace, pod) = rest.split_once('/')?;
    Some([namespace, pod, container]).filter(|names| {
        names
            .iter()
            .all(|name| !name.is_empty() && !name.contains(' '))
    })
}
