//! Probes that keep failing, so that a container is killed or never gets traffic.

use std::time::Duration;

use whydown_sdk::prelude::*;
use whydown_text::{after, word_after};

use super::containers::logs_of;
use super::{effects, rule};
use crate::model::pod::{Container, PROBES, Pod, probe_action};
use crate::model::workload::Workload;
use crate::model::{Cluster, MINUTE};
use crate::read::field::Field;
use crate::read::notices::{Notice, latest};
use crate::report::{Quoting, Report};
use crate::words::{has_any, json_string, summary};

pub(super) const RULES: &[Rule] = &[WRONG_PORT, WRONG_PROTOCOL, TOO_EARLY, FAILING];

/// A program that has not begun to listen after this long is not merely slow.
const SLOW_START_SECONDS: u64 = 90;
const NO_CONNECTION: [&str; 5] = [
    "connection refused",
    "failed to connect service",
    "i/o timeout",
    "while waiting for connection",
    "strconv.Atoi",
];
const OTHER_PROTOCOL: [&str; 6] = [
    "malformed HTTP",
    "HTTP response to HTTPS client",
    "does not look like a TLS handshake",
    "does not implement the grpc health",
    "error reading server preface",
    "tls: unrecognized name",
];

macro_rules! killed {
    ($probe:literal, $message:literal) => {
        concat!(
            pod!("web", concat!("ports: [{containerPort: 8080}], livenessProbe: {", $probe, "}"), status!(ended "exitCode: 137, reason: Error")),
            event!("Pod", "web", "Unhealthy", 12, $message),
            event!("Pod", "web", "Killing", 4, "Container app failed liveness probe, will be restarted"),
        )
    };
}

const fn probe_rule(name: &'static str, title: &'static str) -> Rule {
    rule(name, title)
        .explains(effects!["general/program-exits"])
        .sources(&[
            "kubernetes/kubernetes v1.36, pkg/kubelet/prober/prober.go and pkg/probe/{http,grpc}",
        ])
}

const WRONG_PORT: Rule = probe_rule("probe-wrong-port", "A probe asks a port that nothing serves")
    .meaning("The probe cannot connect, and its port is not one that the pod declares, is told to listen on, or answers another probe on.")
    .look_alikes("A program that has crashed or is still starting refuses its right port too.")
    .next_steps(&["Point the probe at the port that the program listens on."])
    .examples(&[
        alarm!(killed!("tcpSocket: {port: 8081}", "Liveness probe failed: dial tcp 10.0.0.4:8081: connect: connection refused")),
        quiet!(killed!("tcpSocket: {port: 8080}", "Liveness probe failed: dial tcp 10.0.0.4:8080: connect: connection refused")),
    ]);

const WRONG_PROTOCOL: Rule = probe_rule("probe-wrong-protocol", "A probe speaks another protocol than its port")
    .meaning("The port answers, but not in the probe's protocol: HTTP against gRPC or a database, or HTTPS against plain HTTP, or the other way round.")
    .look_alikes("A status such as 404 or 503 is an answer in the right protocol.")
    .next_steps(&["Use the kind of probe that the port speaks, or `tcpSocket`."])
    .examples(&[
        alarm!(killed!("httpGet: {port: 8080, scheme: HTTPS}", r#"Liveness probe failed: Get "https://10.0.0.4:8080/": http: server gave HTTP response to HTTPS client"#)),
        quiet!(killed!("httpGet: {port: 8080}", "Liveness probe failed: HTTP probe failed with statuscode: 404")),
    ]);

const TOO_EARLY: Rule = probe_rule("probe-too-early", "A probe kills a container that is still starting")
    .meaning("The liveness or startup probe asks the right port, and gives up within 90 seconds of the start, before the program listens.")
    .look_alikes("A program that waits for something else before it listens is killed in the same way. More time does not help it.")
    .next_steps(&["Add a startup probe that allows for the slowest start."])
    .examples(&[
        alarm!(killed!("tcpSocket: {port: 8080}, periodSeconds: 1, failureThreshold: 1", "Liveness probe failed: dial tcp 10.0.0.4:8080: connect: connection refused")),
        quiet!(killed!("tcpSocket: {port: 8080}, initialDelaySeconds: 600", "Liveness probe failed: dial tcp 10.0.0.4:8080: connect: connection refused")),
    ]);

const FAILING: Rule = probe_rule("probe-failing", "A probe keeps failing")
    .meaning("The probe gets a bad answer, or none in time, so the container is killed or kept out of its Services. A 404, 401 or missing command is the probe's fault. Other answers may be the program's.")
    .look_alikes("Probes fail for a while at each start and stop. They also fail on a container that exits by itself.")
    .next_steps(&["Make the probe's request by hand, and read the container's log."])
    .common()
    .examples(&[
        alarm!(killed!("httpGet: {port: 8080, path: /helth}", "Liveness probe failed: HTTP probe failed with statuscode: 404")),
        quiet!(
            pod!("web", "readinessProbe: {httpGet: {port: 8080}}", status!(ready)),
            event!("Pod", "web", "Unhealthy", 5, "Readiness probe failed: HTTP probe failed with statuscode: 503"),
        ),
    ]);

/// One probe of one container.
struct Probe<'w, 'a> {
    cluster: &'w Cluster<'a>,
    workload: &'w Workload<'a>,
    pod: &'w Pod<'a>,
    container: Container<'a>,
    /// `livenessProbe` or the like.
    key: &'static str,
    spec: Field<'a>,
    failure: Option<&'a Notice>,
    kill: Option<&'a Notice>,
}

pub(super) fn check(cluster: &Cluster<'_>, report: &mut Report<'_>) {
    for workload in &cluster.workloads {
        for pod in workload.unwell.iter().filter(|pod| !pod.is_unscheduled()) {
            let mut containers = pod.containers();
            if containers.is_empty() {
                containers.push(Container::default());
            }
            for container in containers {
                // What kills a container also fails its readiness, so the first probe that fails is the one to mend.
                let probes = PROBES
                    .into_iter()
                    .map(|key| Probe::new(cluster, workload, pod, container, key));
                if let Some(finding) = probes
                    .filter(Probe::does_harm)
                    .find_map(|probe| probe.finding(report.has_cause(workload)))
                {
                    report.add_for(pod, finding);
                }
            }
        }
    }
}

fn protocol_of(probe: Field<'_>) -> &'static str {
    match probe_action(probe) {
        ("httpGet", action) if action.text_at("scheme") == "HTTPS" => "HTTPS",
        ("httpGet", _) => "HTTP",
        ("grpc", _) => "gRPC",
        _ => "",
    }
}

impl<'w, 'a> Probe<'w, 'a> {
    fn new(
        cluster: &'w Cluster<'a>,
        workload: &'w Workload<'a>,
        pod: &'w Pod<'a>,
        container: Container<'a>,
        key: &'static str,
    ) -> Self {
        let mut probe = Self {
            cluster,
            workload,
            pod,
            container,
            key,
            spec: container.spec.get(key),
            failure: None,
            kill: None,
        };
        let is_its_own = |notice: &&Notice| {
            notice.container.is_empty()
                || container.name.is_empty()
                || &*notice.container == container.name
        };
        let own = || pod.notices.iter().copied().filter(is_its_own);
        // The Event has the name with a capital.
        let is_of_its_kind = |notice: &&Notice| {
            notice.reason == "Unhealthy"
                && notice
                    .message
                    .get(1..)
                    .is_some_and(|it| it.starts_with(&probe.name()[1..]))
        };
        let failures = || {
            own()
                .filter(is_of_its_kind)
                .filter(|it| probe.may_have_caused(it))
        };
        // Each start and each kill refuse a connection or two, so an answer that keeps coming tells more.
        let failure = latest(failures().filter(|it| !it.says(&NO_CONNECTION) && it.count >= 2))
            .or_else(|| latest(failures()));
        let killed = format!("{} failed {} probe", container.name, probe.name());
        let kill = latest(own().filter(|it| it.reason == "Killing" && it.says(&[&killed])));
        (probe.failure, probe.kill) = (failure, kill);
        probe
    }

    fn name(&self) -> &'static str {
        self.key.trim_end_matches("Probe")
    }

    fn port(&self) -> Field<'a> {
        probe_action(self.spec).1.get("port")
    }

    /// A row of Events does not name the container, but the port in it may.
    fn may_have_caused(&self, failure: &Notice) -> bool {
        let address = crate::read::address::in_error(&failure.message)
            .into_iter()
            .find_map(|it| it.port);
        let own = self.container.port_number(self.port());
        !failure.container.is_empty() || address.is_none() || own.is_none() || address == own
    }

    fn seconds(&self, key: &str, default: u64) -> u64 {
        self.spec
            .get(key)
            .number()
            .unwrap_or(default)
            .min(u32::MAX.into())
    }

    /// How long after its start a container that never answers is given up.
    fn patience(&self) -> u64 {
        self.seconds("initialDelaySeconds", 0)
            + self
                .seconds("periodSeconds", 10)
                .saturating_mul(self.seconds("failureThreshold", 3))
    }

    fn does_harm(&self) -> bool {
        let container = &self.container;
        let is_unknown = !container.spec.get("image").is_known()
            || self.pod.object.shape() == Some(crate::read::object::Shape::Row);
        let exists = self.spec.is_set() || (is_unknown && self.failure.is_some());
        if !exists {
            return false;
        }
        let failures = self.failure.map_or(0, |it| it.count);
        let patience = Duration::from_secs(self.patience());
        if self.name() == "readiness" {
            let is_up = container.is_running()
                || (is_unknown && self.pod.shown_status().text() == "Running");
            let has_had_time = failures >= 5
                || (failures >= 2 && self.is_evidently_wrong())
                || self
                    .container
                    .running_for()
                    .is_some_and(|time| time > patience + MINUTE);
            return is_up && !container.is_ready() && !self.exits_by_itself() && has_had_time;
        }
        let was_stopped = matches!(container.ending().text_at("exitCode"), "137" | "143")
            && container.ending().text_at("reason") != "OOMKilled";
        let is_killed = match (self.kill, self.failure) {
            (Some(kill), _) => !self.pod.is_hearsay() || kill.count >= 2,
            (None, Some(failure)) => {
                was_stopped && failure.count >= self.seconds("failureThreshold", 3)
            }
            (None, None) => was_stopped && container.restarts() >= 3 && self.pod.notices.is_empty(),
        };
        let is_stale = self
            .failure
            .and_then(|it| self.cluster.ago(it))
            .is_some_and(|ago| ago > 15 * MINUTE);
        let is_between_kills = container.restarts()
            >= if self.is_evidently_wrong() { 1 } else { 2 }
            && !is_stale
            && self
                .container
                .running_for()
                .is_none_or(|time| time < patience + MINUTE / 2);
        is_killed
            && if container.is_ready() {
                is_between_kills
            } else {
                !is_stale || was_stopped
            }
    }

    fn exits_by_itself(&self) -> bool {
        self.container.is_crashing()
            && self
                .container
                .running_for()
                .is_none_or(|time| time < 5 * MINUTE)
            && self.pod.notice(&["Killing"], &[]).is_none()
    }

    fn is_evidently_wrong(&self) -> bool {
        self.served_port().is_some() || self.other_protocol().is_some()
    }

    /// Its container's other probes.
    fn siblings(&self) -> impl Iterator<Item = Field<'a>> {
        let others = PROBES
            .into_iter()
            .filter(|key| *key != self.key)
            .map(|key| self.container.spec.get(key));
        others.filter(|probe| probe.is_set())
    }

    /// The port that the container serves, if that is not the probe's.
    fn served_port(&self) -> Option<Field<'a>> {
        let port = self.port();
        if !port.is_set()
            || self.failure.is_some_and(|it| !it.says(&NO_CONNECTION))
            || self.pod.is_injected(&self.container)
        {
            return None;
        }
        let own = self.container.port_number(port);
        let may_have_the_name = !self.pod.shows_port_names()
            && !self.failure.is_some_and(|it| it.says(&["strconv.Atoi"]));
        let is_served = own.map_or(may_have_the_name, |own| {
            self.pod
                .ports()
                .iter()
                .any(|it| it.get("containerPort").number() == Some(own))
                || self
                    .pod
                    .containers()
                    .iter()
                    .any(|it| it.mention_of(own).is_some())
        });
        // A mesh sends probes through its proxy.
        if is_served
            || probe_action(self.spec)
                .1
                .text_at("path")
                .starts_with("/app-health/")
        {
            return None;
        }
        let probed = self
            .siblings()
            .map(|it| probe_action(it).1.get("port"))
            .find(|it| it.is_set() && self.container.port_number(*it) != own);
        let declared = self
            .container
            .spec
            .get("ports")
            .first()
            .get("containerPort");
        Some(probed.unwrap_or(declared)).filter(|it| it.is_set())
    }

    /// What the port speaks if that is not the probe's protocol, and the field that shows it. Either may be unknown.
    fn other_protocol(&self) -> Option<(&'static str, Field<'a>)> {
        let (own, failure, port) = (
            protocol_of(self.spec),
            self.failure?,
            self.container.port_number(self.port()),
        );
        let differs = |probe: &Field<'_>| {
            !["", own].contains(&protocol_of(*probe))
                && self
                    .container
                    .port_number(probe_action(*probe).1.get("port"))
                    == port
        };
        let by_sibling = self
            .siblings()
            .find(differs)
            .map(|probe| (protocol_of(probe), probe_action(probe).1.get("port")));
        let known = by_sibling.or_else(|| {
            self.named_protocol(port?)
                .filter(|(protocol, _)| *protocol != own)
        });
        if failure.says(&OTHER_PROTOCOL) {
            return known.or(Some((
                if failure.says(&["HTTPS client"]) {
                    "HTTP"
                } else {
                    ""
                },
                Field::default(),
            )));
        }
        let is_rebuffed = failure.says(&[
            ": EOF",
            "reset by peer",
            "statuscode: 400",
            "statuscode: 415",
            "statuscode: 505",
        ]);
        // A gRPC probe words every failure to shake hands as a timeout, also that of a server that is not up yet.
        let times_out = failure.says(&["failed to connect service", "awaiting headers"])
            && self.patience() > 15;
        known.filter(|_| !own.is_empty() && (is_rebuffed || times_out))
    }

    /// The protocol for which the port is named, by the container or by a Service.
    fn named_protocol(&self, port: u64) -> Option<(&'static str, Field<'a>)> {
        let of_container = self
            .container
            .spec
            .get("ports")
            .items()
            .filter(|it| it.get("containerPort").number() == Some(port));
        let own = self
            .workload
            .services
            .iter()
            .map(|at| &self.cluster.services[*at]);
        let of_services = own.flat_map(|service| {
            service
                .ports()
                .items()
                .filter(|it| self.container.port_number(service.target(*it)) == Some(port))
        });
        let names = of_container
            .chain(of_services)
            .map(|it| it.get("appProtocol").or(it.get("name")));
        names.into_iter().find_map(|name| match name.text() {
            text if text.starts_with("grpc") => Some(("gRPC", name)),
            text if text.starts_with("https") => Some(("HTTPS", name)),
            text if text.starts_with("http") => Some(("HTTP", name)),
            text if has_any(text, &["redis", "mysql", "postgres", "mongo", "amqp"]) => {
                Some(("a protocol of its own", name))
            }
            _ => None,
        })
    }

    fn is_too_early(&self) -> bool {
        let ending = self.container.ending();
        let lived = ending
            .get("finishedAt")
            .time()
            .zip(ending.get("startedAt").time())
            .map(|(end, start)| end.since(start).as_secs());
        let patience = self.patience();
        let is_unanswered = |it: &Notice| {
            it.says(&NO_CONNECTION)
                || it.says(&["statuscode: 503", "NOT_SERVING"])
                || (patience <= 15
                    && it.says(&["deadline exceeded", "timed out", "did not complete"]))
        };
        let has_started =
            self.name() == "liveness" && self.container.spec.get("startupProbe").is_set();
        self.spec.is_set()
            && self.name() != "readiness"
            && !has_started
            && patience <= SLOW_START_SECONDS
            && self.failure.is_some_and(is_unanswered)
            // A kill takes up to the grace period, which is 30 seconds by default.
            && lived.is_none_or(|seconds| seconds <= patience + 45)
    }

    fn base(&self, rule: &Rule, clause: &str) -> Finding {
        let (name, whose) = (self.name(), self.workload.title());
        let harm = match (name, self.container.restarts()) {
            ("readiness", _) => "It gets no traffic from its Services.".into(),
            (_, 0) => "The kubelet restarts it for that.".into(),
            (_, restarts) => format!("It has been restarted {}.", whydown_text::times(restarts)),
        };
        let container = if self.container.name.is_empty() {
            "The container".into()
        } else {
            format!("Container {}", self.container.name)
        };
        let finding = self
            .workload
            .finding(rule, format!("The {name} probe of {whose} {clause}"))
            .subject("probe", name);
        finding
            .detail(format!("{container} fails it. {harm}"))
            .notice(self.failure)
    }

    fn patch(&self, key: &str, members: &str) -> String {
        self.workload
            .patch_container(&self.container, &format!(r#""{key}":{{{members}}}"#))
    }

    /// Whether another probe of the container gets through to this port.
    fn is_reached_by_another(&self, port: Field<'_>) -> bool {
        let of_key = |key| Self::new(self.cluster, self.workload, self.pod, self.container, key);
        let mut others = PROBES
            .into_iter()
            .filter(|key| *key != self.key)
            .map(of_key);
        others.any(|other| {
            let is_refused = other.failure.is_some_and(|it| it.says(&NO_CONNECTION));
            other.port().json() == port.json() && (self.container.is_ready() || !is_refused)
        })
    }

    /// With another cause known, a wrong port has to be proven: a program that is down refuses all its ports.
    fn finding(&self, has_cause: bool) -> Option<Finding> {
        let is_doubted = has_cause || self.workload.is_platform();
        let finding = if let Some(served) = self.served_port() {
            let is_proven = self.failure.is_some()
                && (self.container.port_number(self.port()).is_none()
                    || self.is_reached_by_another(served));
            let finding = self.wrong_port(served);
            if is_proven {
                finding
            } else {
                Some(finding.likely(
                    "That nothing listens on the probe's port. `ss -ltn` in the pod would show it.",
                ))
                .filter(|_| !is_doubted)?
            }
        } else if let Some((spoken, field)) = self.other_protocol() {
            self.wrong_protocol(spoken, field)
        } else if self.workload.is_platform() {
            return None;
        } else if self.is_too_early() {
            self.too_early()
        } else {
            self.failing()?
        };
        Some(finding.notice(self.kill))
    }

    fn wrong_port(&self, served: Field<'_>) -> Finding {
        let patch = self.patch(
            self.key,
            &format!(
                r#""{}":{{"port":{}}}"#,
                probe_action(self.spec).0,
                served.json()
            ),
        );
        self.base(
            &WRONG_PORT,
            &format!(
                "asks port {}, and the container serves {}",
                self.port().text(),
                served.text()
            ),
        )
        .quote(self.port().cite(), "the probe")
        .quote(served.cite(), "the port that it serves")
        .next_step(format!("Point the probe there: {patch}."))
    }

    fn wrong_protocol(&self, spoken: &str, field: Field<'_>) -> Finding {
        let own = Some(protocol_of(self.spec))
            .filter(|it| !it.is_empty())
            .unwrap_or("one protocol");
        let port = self
            .container
            .port_number(self.port())
            .map_or("PORT".into(), |port| port.to_string());
        let (action, more) = match spoken {
            "gRPC" => ("grpc", String::new()),
            "HTTP" | "HTTPS" => ("httpGet", format!(r#","scheme":"{spoken}""#)),
            _ => ("tcpSocket", String::new()),
        };
        let old = probe_action(self.spec).0;
        let dropped = if old == action || old.is_empty() {
            String::new()
        } else {
            format!(r#""{old}":null,"#)
        };
        let patch = self.patch(
            self.key,
            &format!(r#"{dropped}"{action}":{{"port":{port}{more}}}"#),
        );
        self.base(
            &WRONG_PROTOCOL,
            &format!(
                "speaks {own} to a port that speaks {}",
                if spoken.is_empty() { "another" } else { spoken }
            ),
        )
        .quote(self.port().cite(), "the probe")
        .quote(field.cite(), "what the port speaks")
        .next_step(format!("Probe it in a way that it understands: {patch}."))
    }

    fn too_early(&self) -> Finding {
        let (action, field) = probe_action(self.spec);
        let patch = self.patch(
            "startupProbe",
            &format!(
                r#""{action}":{},"periodSeconds":5,"failureThreshold":60"#,
                field.json()
            ),
        );
        self.base(
            &TOO_EARLY,
            &format!(
                "kills its container about {} s after each start, before it answers",
                self.patience()
            ),
        )
        .likely("That it would answer if it had more time. Its log shows how far it gets.")
        .quote(
            self.spec
                .get("initialDelaySeconds")
                .or(self.spec.get("periodSeconds"))
                .cite(),
            "the probe",
        )
        .quote(
            self.container.ending().get("startedAt").cite(),
            "its last start",
        )
        .quote(self.container.ending().get("finishedAt").cite(), "and end")
        .next_step(format!("Give it five minutes to start: {patch}."))
    }

    fn failing(&self) -> Option<Finding> {
        let failure = self.failure?;
        let (action, field) = probe_action(self.spec);
        let (path, status) = (
            field.get("path"),
            word_after(&failure.message, "statuscode: ").unwrap_or_default(),
        );
        let answer = summary(after(&failure.message, ": ").unwrap_or_default());
        let is_the_probes_fault = matches!(status, "404" | "401" | "403" | "405")
            || failure.says(&["executable file not found"]);
        let clause = match (status, answer.is_empty()) {
            ("", true) => "keeps failing".into(),
            ("", false) => format!("keeps failing: {answer}"),
            _ => format!(
                "keeps getting status {status} for {}",
                path.text_or("its path")
            ),
        };
        let asked = path
            .or(field.get("command").items().last().unwrap_or_default())
            .or(self.port());
        let finding = self
            .base(&FAILING, &clause)
            .quote(asked.cite(), "the probe");
        let logs = logs_of(self.workload, self.pod, &self.container);
        Some(match is_the_probes_fault {
            true if action == "httpGet" => {
                let patch = self.patch(self.key, &format!(r#""httpGet":{{"path":{}}}"#, json_string("/PATH")));
                finding.next_step(format!("Ask for a path that the program serves to anyone: {patch}."))
            }
            true => finding.next_step(format!("Correct `{}`: {}.", self.key, self.workload.edit())),
            false => finding
                .likely("Whether the probe or the program is at fault. The container's log would show it.")
                .next_step(format!("Read why it does not answer well: {logs}."))
                .next_step(format!("If the program is well, correct `{}`, or raise its `timeoutSeconds`: {}.", self.key, self.workload.edit())),
        })
    }
}
