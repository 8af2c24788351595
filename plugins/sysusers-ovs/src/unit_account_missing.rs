use whydown_sdk::prelude::*;
use whydown_text::{report_per_node, shell};

use crate::Node;

pub(crate) const UNIT_ACCOUNT_MISSING: Rule = Rule::new("unit-account-missing", "A service has no account to run as")
    .meaning(
        "systemd could not start a unit, because the user or group that it names does not exist. At a first boot, or \
         after an image was changed, that is usually an account which systemd-sysusers should have created.",
    )
    .look_alikes(
        "`user@UID.service` fails in the same way for a person's deleted account, which harms no cluster. Status 217 \
         without systemd's reason can also be a user namespace that could not be set up.",
    )
    .next_steps(&[
        "See which account the unit needs: `systemctl show -p User -p Group -p SupplementaryGroups UNIT`.",
        CREATE,
    ])
    .collect("On the node: `journalctl -b -u UNIT -u systemd-sysusers`.")
    .reach(Reach::Node)
    .ended_by(&[crate::NODES_READY])
    .explains(crate::NO_NETWORK)
    .sources(&["systemd/systemd, src/core/execute.c and its successor exec-invoke.c, in both wordings"])
    .examples(&[
        Example::alarm(
            "Mar 04 10:02:15 cp-1 (etcd)[1210]: etcd.service: Failed to determine user credentials: No such process\n\
             Mar 04 10:02:15 cp-1 systemd[1]: etcd.service: Main process exited, code=exited, status=217/USER",
        ),
        Example::alarm(
            "Mar 04 10:02:15 cp-1 (chronyd)[880]: chronyd.service: Failed to determine credentials for user 'chrony': Unknown user",
        ),
        Example::recovered(
            "Mar 04 10:02:15 cp-1 systemd[1]: dbus-broker.service: Main process exited, code=exited, status=216/GROUP\n\
             Mar 04 10:31:40 cp-1 systemd[1]: Finished Create System Users.",
        ),
        Example::lead("Mar 04 10:02:15 cp-1 systemd[1]: backup.service: Main process exited, code=exited, status=217/USER"),
        Example::quiet("Mar 04 10:02:15 cp-1 systemd[1]: user@1004.service: Main process exited, code=exited, status=217/USER"),
    ]);

const CREATE: &str = "If a file in /usr/lib/sysusers.d declares it, run `systemd-sysusers` and read its error. If not, \
                      create it with `useradd --system` or `groupadd --system`, or correct the unit.";

const NAMED: &str = "Failed to determine credentials for ";
const NO_USER: &str = "Failed to determine user credentials: No such ";
const NO_GROUP: &str = "Failed to determine group credentials: No such ";
const USER_STATUS: &str = "code=exited, status=217/USER";
const GROUP_STATUS: &str = "code=exited, status=216/GROUP";
pub(crate) const LITERALS: [&str; 5] = [NAMED, NO_USER, NO_GROUP, USER_STATUS, GROUP_STATUS];

/// How the names start of the units that a node cannot do without, each with the component that it is.
const VITAL: [(&str, Option<&str>); 16] = [
    ("etcd", Some("etcd")),
    ("kubelet", Some("kubelet")),
    ("kube-apiserver", Some("kube-apiserver")),
    ("kube-controller-manager", Some("kube-controller-manager")),
    ("kube-scheduler", Some("kube-scheduler")),
    ("kube-proxy", Some("kube-proxy")),
    ("containerd", Some("runtime")),
    ("crio", Some("runtime")),
    ("docker", Some("runtime")),
    ("ovs", None),
    ("ovn", None),
    ("openvswitch", None),
    ("dbus", None),
    ("NetworkManager", None),
    ("systemd-networkd", None),
    ("systemd-resolved", None),
];
/// A lost passwd file fails a few dozen.
const MAX_UNITS: usize = 200;

pub(crate) struct Line<'a> {
    unit: &'a str,
    /// `user` or `group`.
    kind: &'static str,
    name: Option<&'a str>,
    /// It is systemd's reason, and not only the exit status.
    is_reason: bool,
}

/// Names from a log end up in commands.
fn is_plain(name: &&str) -> bool {
    name.len() < 256 && shell(name) == *name
}

impl<'a> Line<'a> {
    pub(crate) fn read(log: &Log<'a>) -> Option<Self> {
        let literal = log.literals().find(|literal| LITERALS.contains(literal))?;
        let (before, after) = log.message().split_once(literal)?;
        let mut words = before.split(' ').filter_map(|word| word.strip_suffix(':'));
        let unit = words.find(|word| word.ends_with(".service"));
        let unit = unit.or(log.source().unit.as_deref()).filter(is_plain)?;
        let is_group = matches!(literal, NO_GROUP | GROUP_STATUS) || after.starts_with("group ");
        // The new wording is also that of a name service that cannot be reached.
        let is_missing =
            literal != NAMED || after.contains(": Unknown ") || after.contains(": No such ");
        (is_missing && !unit.starts_with("user@")).then(|| Self {
            unit,
            kind: if is_group { "group" } else { "user" },
            name: after
                .split('\'')
                .nth(1)
                .filter(|name| literal == NAMED && is_plain(name)),
            is_reason: !matches!(literal, USER_STATUS | GROUP_STATUS),
        })
    }
}

#[derive(Default)]
struct Unit {
    name: String,
    kind: &'static str,
    account: Option<String>,
    reasons: Tally,
    exits: Tally,
    /// What has happened since that would have mended it, or else shown it again.
    mended: Option<Proof>,
}

#[derive(Default)]
pub(crate) struct Units {
    failed: Vec<Unit>,
    has_more: bool,
}

impl Units {
    pub(crate) fn line(&mut self, line: &Line<'_>, log: &Log<'_>) {
        let known = self.failed.iter().position(|unit| unit.name == line.unit);
        if known.is_none() {
            if self.failed.len() == MAX_UNITS {
                self.has_more = true;
                return;
            }
            self.failed.push(Unit {
                name: line.unit.into(),
                ..Unit::default()
            });
        }
        let at = known.unwrap_or(self.failed.len() - 1);
        let unit = &mut self.failed[at];
        (unit.kind, unit.mended) = (line.kind, None);
        unit.account = line.name.map(String::from).or(unit.account.take());
        let tally = if line.is_reason {
            &mut unit.reasons
        } else {
            &mut unit.exits
        };
        tally.add(log.cite());
    }

    /// Takes a new boot, or a good run of systemd-sysusers. A unit that still lacks its account fails again after it.
    pub(crate) fn start_afresh(&mut self, log: &Log<'_>) {
        for unit in &mut self.failed {
            unit.mended
                .get_or_insert_with(|| log.cite().note("it did not fail so after this"));
        }
    }
}

impl Unit {
    fn finding(&self, node: &Node) -> Finding {
        let Self { name, kind, .. } = self;
        let title = match &self.account {
            Some(account) => format!("{name} cannot start: no {kind} {account}"),
            None => format!("{name} cannot start: its {kind} is missing"),
        };
        let tally = if self.reasons.is_empty() {
            &self.exits
        } else {
            &self.reasons
        };
        let mut finding = node
            .finding(&UNIT_ACCOUNT_MISSING, &title)
            .subject("unit", name)
            .detail("systemd gave up before it ran the program.")
            .tally(tally)
            .next_step(match &self.account {
                Some(account) => format!("Check that the {kind} is still missing: `getent {} {account}`.", self.database()),
                None => format!("See which account it needs: `systemctl show -p User -p Group -p SupplementaryGroups {name}`."),
            })
            .next_step(CREATE)
            .next_step(format!("Then run `systemctl reset-failed {name}` and `systemctl restart {name}`."));
        let vital = VITAL.iter().find(|(start, _)| name.starts_with(start));
        match vital {
            Some((_, component)) => finding.component = component.map(String::from),
            None => finding = finding.severity(Severity::Warning).explains(&[]),
        }
        if self.reasons.is_empty() {
            finding = finding
                .confidence(if vital.is_some() {
                    Confidence::Likely
                } else {
                    Confidence::Possible
                })
                .unproven(format!(
                    "That the {kind} does not exist. `journalctl -u {name}` has systemd's reason."
                ));
        } else {
            finding.evidence.extend(self.exits.proofs().next().cloned());
        }
        match &self.mended {
            Some(proof) => finding.state(State::Recovered).evidence(proof),
            None => finding,
        }
    }

    fn database(&self) -> &'static str {
        if self.kind == "user" {
            "passwd"
        } else {
            "group"
        }
    }
}

pub(crate) fn conclude(nodes: &[Node], out: &mut Conclusion) {
    if nodes.iter().any(|node| node.units.has_more) {
        out.incomplete(format!(
            "it follows {MAX_UNITS} failed units of a node, and left the rest out"
        ));
    }
    let findings = nodes
        .iter()
        .flat_map(|node| node.units.failed.iter().map(|unit| unit.finding(node)));
    report_per_node(&UNIT_ACCOUNT_MISSING, findings, out);
}
