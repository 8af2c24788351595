//! `minikube logs`: one file, with a section for each command that minikube ran on the node.
//!
//! It has two clocks. The first two sections are minikube's own files, in the zone of the user's machine, and the
//! node is usually in UTC. Their titles are translated, so they are known by their content.

use super::Layout;
use crate::layout::dates::{self, Reading};
use crate::layout::facts::{self, Fact, is_host_name};
use crate::layout::file_names::{docker_names, is_id, unit};
use crate::layout::pods::{Pod, Pods};
use crate::layout::sections::{Marker, Part, Section, Sectioning};
use crate::layout::{Collected, Identity, Zone};
use crate::parse::{Event, Stamp, line};
use crate::time::{Micros, SECOND};

const CREATED: &str = "Log file created at: ";
const STATUS: &str = "container status";
const NODES: &str = "describe nodes";

pub(super) const LAYOUT: Layout = Layout {
    name: "minikube-logs",
    sections: Some(Sectioning {
        literals: &[" <=="],
        marker,
        time_stated_in,
        settle,
    }),
    ..Layout::NOTHING
};

/// Old versions put `* ` before a title, and before the line after it.
fn unstarred(line: &str) -> &str {
    line.strip_prefix('*').unwrap_or(line).trim_start()
}

fn marker(line: &str) -> Option<Marker> {
    let title = unstarred(line).strip_prefix("==> ")?.strip_suffix(" <==")?;
    // `tail` heads files in the same way.
    if title.contains(['/', '.']) {
        return Some(Marker::End);
    }
    let mut section = Section {
        title: title.to_owned(),
        ..Section::default()
    };
    match container_in(title) {
        // With Docker, the name may go on with the start of the pod's.
        Some((name, _)) => section.stated.container = name.split('_').next().map(str::to_owned),
        None => section.head = Some(String::new()),
    }
    Some(Marker::Start(section.into()))
}

/// Reads the title `<name> [<id>]`.
fn container_in(title: &str) -> Option<(&str, &str)> {
    title
        .strip_suffix(']')?
        .split_once(" [")
        .filter(|(_, id)| is_id(id))
}

fn time_stated_in(line: &str) -> Stamp {
    let created = || Some(line::parse_time(unstarred(line).strip_prefix(CREATED)?)?.0);
    let renewed = || lease_renewed(line)?.utc.map(Stamp::Exact);
    created().or_else(renewed).unwrap_or_default()
}

/// The kubelet renews its lease every ten seconds, and `kubectl` shows that in the node's zone.
fn lease_renewed(line: &str) -> Option<Reading> {
    Reading::in_rfc_2822(line.trim().strip_prefix("RenewTime:")?.trim_start())
}

fn is_start_log(part: &Part<'_>) -> bool {
    part.title() == "Last Start"
        || part
            .lines()
            .take(2)
            .any(|line| unstarred(line).starts_with(CREATED))
}

fn is_audit(part: &Part<'_>) -> bool {
    let is_heading = |line: &str| {
        let line = line.to_ascii_uppercase();
        line.contains("PROFILE") && line.contains("START TIME")
    };
    part.title() == "Audit" || part.lines().take(3).any(is_heading)
}

fn is_only_minikubes(part: &Part<'_>) -> bool {
    matches!(part.title(), STATUS | NODES)
        || container_in(part.title()).is_some()
        || is_start_log(part)
}

fn settle(parts: &mut [Part<'_>]) {
    if !parts.iter().any(is_only_minikubes) {
        return;
    }
    let machine = Machine::described_by(parts);
    let mut pods = Pods::default();
    pods.add(&machine.pods);
    for part in parts {
        let is_own = is_start_log(part) || is_audit(part);
        let title = part.title();
        let identity = &mut *part.identity;
        identity.layout = Some(LAYOUT.name.to_owned());
        identity.collected = machine.time_of_day.map(Collected::AtNodeTimeOfDay);
        identity.zone = machine.offset.map_or(Zone::OfNode, Zone::NodeAt);
        // That section has the cluster's other nodes too.
        identity.node = machine.name.clone().filter(|_| title != NODES);
        if is_own {
            identity.command = Some("minikube".to_owned());
            identity.zone = Zone::OfUser(machine.users_offset);
        } else if let Some((_, id)) = container_in(title) {
            machine.name_container(id, &pods, identity);
        } else {
            identity.unit = service(title).map(unit);
        }
    }
}

fn service(title: &str) -> Option<&str> {
    match title {
        "kubelet" | "containerd" => Some(title),
        "Docker" => Some("docker"),
        "CRI-O" => Some("crio"),
        _ => None,
    }
}

/// What the sections together say.
struct Machine {
    name: Option<String>,
    /// Seconds east of UTC, of the node and of the machine on which minikube ran.
    offset: Option<i32>,
    users_offset: Option<i32>,
    /// On the node's clock, as the logs were collected.
    time_of_day: Option<Micros>,
    containers: Vec<Container>,
    pods: Vec<Pod>,
}

impl Machine {
    fn described_by(parts: &[Part<'_>]) -> Self {
        let lines_of = |is_it: fn(&Part<'_>) -> bool| {
            parts
                .iter()
                .filter(move |part| is_it(part))
                .flat_map(Part::lines)
        };
        let described = || lines_of(|part| part.title() == NODES);
        let journals = parts.iter().filter(|part| service(part.title()).is_some());
        let name = journals
            .filter_map(|part| part.hosts.last().copied())
            .chain(
                described().filter_map(|line| Some(unstarred(line).strip_prefix("Name:")?.trim())),
            )
            .chain(lines_of(is_start_log).filter_map(profile))
            .find(|name| is_host_name(name));
        let uptime = lines_of(|part| part.title() == "kernel")
            .find_map(|line| facts::uptime(unstarred(line)));
        Self {
            offset: described()
                .find_map(lease_renewed)
                .and_then(Reading::offset),
            users_offset: lines_of(is_start_log)
                .find_map(offset_in_host_info)
                .or_else(|| lines_of(is_audit).filter_map(offset_in_audit).next_back()),
            time_of_day: match uptime {
                Some(Fact::TimeOfDay(time)) => Some(time),
                _ => None,
            },
            containers: lines_of(|part| part.title() == STATUS)
                .filter_map(Container::in_row)
                .collect(),
            pods: described()
                .filter_map(|line| pod_in_row(line, name))
                .collect(),
            name: name.map(str::to_owned),
        }
    }

    fn name_container(&self, id: &str, pods: &Pods<'_>, identity: &mut Identity) {
        let is_it = |row: &&Container| row.id.starts_with(id) || id.starts_with(&row.id);
        if let Some(row) = self.containers.iter().find(is_it) {
            identity.container = Some(row.name.clone());
            identity.pod.clone_from(&row.pod);
            identity.namespace.clone_from(&row.namespace);
        }
        if identity.pod.is_none() {
            identity.workload.clone_from(&identity.container);
        }
        pods.complete(identity);
    }
}

/// A profile's first node has its name, which begins the configuration that a start logs.
fn profile(line: &str) -> Option<&str> {
    let (before, _) = line.split_once(" KeepContext:")?;
    Some(before.rsplit_once("{Name:")?.1)
}

/// Every start logs when the machine booted and how long ago that was, and so the time in UTC.
fn offset_in_host_info(text: &str) -> Option<i32> {
    let (_, info) = text.split_once("] hostinfo: ")?;
    let seconds = |key: &str| {
        let (_, rest) = info.split_once(key)?;
        rest.split([',', '}'])
            .next()?
            .parse::<u32>()
            .ok()
            .map(Micros::from)
    };
    let now = (seconds("\"bootTime\":")? + seconds("\"uptime\":")?) * SECOND;
    let mut event = Event::default();
    line::record(text.as_bytes(), &mut event);
    line::offset(event.stamp, now)
}

/// A row has times such as `12 Oct 24 23:07 JST`. A name that several zones share tells nothing.
fn offset_in_audit(row: &str) -> Option<i32> {
    let mut cells = row.rsplit(['|', '│']).map(str::trim);
    let (_, zone) = cells.find(|cell| cell.contains(':'))?.rsplit_once(' ')?;
    dates::offset_of_zone(zone)
}

/// A row of `Non-terminated Pods`: namespace, name, and then the requests with their shares.
fn pod_in_row(line: &str, node: Option<&str>) -> Option<Pod> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let [namespace, name, _, share, _, _, _, ..] = words[..] else {
        return None;
    };
    (share.starts_with('(') && share.contains('%')).then(|| Pod {
        namespace: Some(namespace.to_owned()),
        name: name.to_owned(),
        node: node.map(str::to_owned),
    })
}

/// A row of `crictl ps -a`, or of `docker ps -a` where that failed.
struct Container {
    id: String,
    name: String,
    /// Old versions of `crictl` have neither column.
    pod: Option<String>,
    namespace: Option<String>,
}

impl Container {
    fn in_row(row: &str) -> Option<Self> {
        let mut words = row.split_whitespace();
        let id = words.next().filter(|id| is_id(id))?.to_owned();
        if let Some([namespace, pod, name]) = words.clone().next_back().and_then(docker_names) {
            return Some(Self {
                id,
                name: name.to_owned(),
                pod: Some(pod.to_owned()),
                namespace: Some(namespace.to_owned()),
            });
        }
        words.find(|word| matches!(*word, "Running" | "Exited" | "Created" | "Unknown"))?;
        let (name, _attempt, _pod_id) = (words.next()?, words.next(), words.next());
        let mut next_name = || {
            words
                .next()
                .filter(|name| *name != "unknown")
                .map(str::to_owned)
        };
        Some(Self {
            id,
            name: name.to_owned(),
            pod: next_name(),
            namespace: next_name(),
        })
    }
}
