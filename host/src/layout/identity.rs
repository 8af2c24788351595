//! What is known of where a file comes from.

use crate::time::Micros;

/// What its path, its content and its bundle tell about a file, or about one section of a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Identity {
    /// The kind of bundle.
    pub(crate) layout: Option<String>,
    /// How many bytes at the start of the path name the bundle. Files that agree in those were collected together.
    pub(crate) bundle: Option<usize>,
    pub(crate) node: Option<String>,
    /// Another name of the node, such as the address at which the collector reached it.
    pub(crate) hostname: Option<String>,
    pub(crate) namespace: Option<String>,
    pub(crate) pod: Option<String>,
    pub(crate) container: Option<String>,
    /// The Deployment, DaemonSet or the like that its pod belongs to, if the file is named for that.
    pub(crate) workload: Option<String>,
    /// A systemd unit with its suffix, or the name of a service or workload that something else runs.
    pub(crate) unit: Option<String>,
    /// The tool whose output it is. That may quote any program, so it does not count as one.
    pub(crate) command: Option<String>,
    pub(crate) collected: Option<Collected>,
    pub(crate) zone: Zone,
    /// The time in the file's own name, for metric samples that have none.
    pub(crate) scraped: Option<Micros>,
}

/// What a bundle says of when it was collected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Collected {
    At(Micros),
    /// What the node's clock showed, counted as if it were UTC.
    OnNodeClock(Micros),
    /// What the node's clock showed, as the time since midnight. The bundle's last lines give the day.
    AtNodeTimeOfDay(Micros),
    /// From a name that has no time of day, or one in an unknown zone. It is good only for telling the year.
    WithinADayOf(Micros),
}

/// The zone of the times that a file's lines have without one, unless the lines themselves reveal it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Zone {
    /// Its node's, which any other log of that node may reveal.
    #[default]
    OfNode,
    /// Its node's, which is known to be this many seconds east of UTC.
    NodeAt(i32),
    /// A container's, which is UTC whatever its node's is.
    OfContainer,
    /// That of the machine on which the user ran a tool, in seconds east of UTC if it is known. The lines cannot
    /// reveal it, since they quote the node's.
    OfUser(Option<i32>),
}

impl Identity {
    /// What names the bundle of the file at `path`.
    pub(crate) fn bundle_in<'a>(&self, path: &'a str) -> Option<&'a str> {
        path.get(..self.bundle?)
    }

    pub(super) fn set_pod(&mut self, namespace: &str, pod: &str, container: Option<&str>) {
        self.namespace = Some(namespace.to_owned());
        self.pod = Some(pod.to_owned());
        self.container = container.map(str::to_owned);
    }

    /// Puts the names that a file's content states in place of those that its path gave.
    pub(super) fn overlay(&mut self, stated: &Self) {
        for (name, better) in [
            (&mut self.layout, &stated.layout),
            (&mut self.node, &stated.node),
            (&mut self.hostname, &stated.hostname),
            (&mut self.namespace, &stated.namespace),
            (&mut self.pod, &stated.pod),
            (&mut self.container, &stated.container),
            (&mut self.workload, &stated.workload),
            (&mut self.unit, &stated.unit),
            (&mut self.command, &stated.command),
        ] {
            if better.is_some() {
                name.clone_from(better);
            }
        }
        self.collected = stated.collected.or(self.collected);
    }
}
