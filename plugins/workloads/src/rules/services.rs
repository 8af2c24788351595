//! Services that do not lead to the pods that they are meant for.

use whydown_sdk::prelude::*;
use whydown_text::{is_platform, kubectl};

use super::{COLLECT_CALLS, effects, routes, rule};
use crate::model::Cluster;
use crate::model::index::{Index, placed};
use crate::model::labels::{first_lacking, has, show_pairs};
use crate::model::pod::Pod;
use crate::model::service::Service;
use crate::model::workload::Workload;
use crate::read::field::{Field, pointer_step};
use crate::read::signs::Sign;
use crate::report::{Quoting, Report};
use crate::words::{is_near, json_string, list};

pub(super) const RULES: &[Rule] = &[
    SERVICE_SELECTOR,
    SERVICE_PORT,
    SERVICE_PROTOCOL,
    SCALED_TO_ZERO,
];

const CALLERS_FAIL: &[&str] = effects![
    "dependency-unreachable",
    "job-failed",
    "init-container-failing",
    "probe-failing",
    "general/program-exits"
];

macro_rules! web {
    () => {
        pod!(
            "web",
            "ports: [{containerPort: 8080}], readinessProbe: {tcpSocket: {port: 8080}}",
            status!(ready)
        )
    };
}

const fn service_rule(name: &'static str, title: &'static str) -> Rule {
    rule(name, title)
        .explains(CALLERS_FAIL)
        .collect(COLLECT_CALLS)
        .sources(&[
            "kubernetes/kubernetes, pkg/api/v1/pod/util.go: FindPort",
            "k8sgpt-ai/k8sgpt 05247a8, pkg/analyzer/service.go",
        ])
}

const SERVICE_SELECTOR: Rule = service_rule("service-selector", "A Service misses the pods that it is meant for")
    .meaning("The selector matches no pod and no pod template, while a workload is evidently meant: it has the Service's name, or a label that is nearly the same, or it serves the port that callers fail to reach.")
    .look_alikes("A Service for a role that no pod has now, such as a database's replicas, is empty on purpose. So is one whose workload was removed.")
    .next_steps(&["Make the selector and the pods' labels agree."])
    .examples(&[
        alarm!(web!(), service!("web", "wbe", "port: 8080")),
        quiet!(web!(), object!("Service", "web-standby", "spec: {selector: {app: web, role: standby}, ports: [{port: 8080}]}")),
    ]);

const SERVICE_PORT: Rule = service_rule("service-port", "A Service targets a port that its pods do not serve")
    .meaning("`targetPort` is not a port that the selected pods declare, are probed on or are told to listen on. Its endpoints look well, and each connection is refused.")
    .look_alikes("A program may listen on a port that it does not declare. So this is only a lead unless callers fail, or something shows that the declared port is the real one.")
    .next_steps(&["Set `targetPort` to the port that the pods listen on."])
    .examples(&[
        alarm!(web!(), service!("web", "web", "port: 80, targetPort: 8081")),
        quiet!(web!(), service!("web", "web", "port: 80, targetPort: 8080")),
        quiet!(pod!("web", "ports: [{containerPort: 80}]", status!(ready)), service!("web", "web", "port: 3000, targetPort: 3000")),
    ]);

const SERVICE_PROTOCOL: Rule = service_rule("service-protocol", "A Service forwards another protocol than its pods serve")
    .meaning("The Service's port is UDP and the pods serve TCP there, or the other way round. Nothing forwards what callers send.")
    .look_alikes("A Service may offer one port in both protocols, as DNS does. A container's port is TCP if it does not say.")
    .next_steps(&["Set the port's `protocol` as the pods have it."])
    .examples(&[
        alarm!(web!(), service!("web", "web", "port: 8080, protocol: UDP")),
        quiet!(web!(), service!("web", "web", "port: 8080, protocol: UDP}, {port: 8080, protocol: TCP")),
    ]);

const SCALED_TO_ZERO: Rule = service_rule("scaled-to-zero", "A workload that others call has no replicas")
    .meaning("The workload is scaled to zero, and is all that is behind a Service. Another workload or a route uses that Service, or the workload's manifest asks for replicas.")
    .look_alikes("A workload that nothing calls may be parked on purpose.")
    .next_steps(&["Scale it up, and find what scaled it down."])
    .examples(&[
        alarm!(
            object!("Deployment", "cart", "spec: {replicas: 0, template: {metadata: {labels: {app: cart}}}}"),
            service!("cart", "cart", "port: 80"),
            pod!("web", "env: [{name: CART_URL, value: 'http://cart'}]", status!(ready)),
        ),
        quiet!(object!("Deployment", "cart", "spec: {replicas: 0, template: {metadata: {labels: {app: cart}}}}"), service!("cart", "cart", "port: 80"), web!()),
    ]);

struct Inspected<'c, 'a> {
    cluster: &'c Cluster<'a>,
    service: &'c Service<'a>,
}

pub(super) fn check(cluster: &Cluster<'_>, report: &mut Report<'_>) {
    let (routed, mut by_service) = (routes::backends(cluster), Index::default());
    for (at, backend) in routed.iter().enumerate() {
        by_service.add(placed(backend.namespace, backend.name.text()), at);
    }
    for service in cluster.services.iter().filter(|it| it.selector().is_set()) {
        let inspected = Inspected { cluster, service };
        let (namespace, name) = (&*service.object.namespace, &*service.object.name);
        let finding = match (service.backends.is_empty(), service.pods) {
            _ if is_platform(namespace) && service.failures.is_empty() => None,
            (true, _) => inspected.selector(),
            (false, 0) => {
                let route = by_service.get(&placed(namespace, name)).first();
                inspected.scaled_to_zero(route.map(|at| routed[*at].name))
            }
            (false, _) => inspected.ports(),
        };
        let Some(finding) = finding else { continue };
        // A caller that crashes for want of it need not say so in its log.
        for caller in service
            .callers
            .iter()
            .map(|(at, _)| &cluster.workloads[*at])
            .filter(|it| it.has_run_and_fails())
        {
            report.relate(
                &caller.subjects(),
                "calls",
                &[("namespace", namespace), ("service", name)],
                &finding,
            );
        }
        report.add(finding);
    }
}

impl<'c, 'a> Inspected<'c, 'a> {
    fn failure(&self) -> Option<&'a Sign> {
        self.service.failures.first().map(|(_, sign)| *sign)
    }

    fn finding(&self, rule: &Rule, workload: &Workload<'_>, clause: &str) -> Finding {
        let finding = workload.finding(rule, format!("Service {} {clause}", self.service.title()));
        finding.subject("service", &*self.service.object.name)
    }

    fn patch(&self, operations: &str) -> String {
        let object = self.service.object;
        kubectl(
            &object.namespace,
            "patch service {} --type=json -p",
            &[&object.name, &format!("[{operations}]")],
        )
    }

    fn selector(&self) -> Option<Finding> {
        let (service, object) = (self.service, self.service.object);
        if service.has_endpoints == Some(true)
            || object.setting("spec/type").text() == "ExternalName"
        {
            return None;
        }
        let candidates = self
            .cluster
            .workloads_around(&object.namespace, &object.name)
            .into_iter()
            .filter(|it| !it.pods.is_empty());
        let (_, workload) = candidates
            .filter_map(|it| Some((self.resemblance(it)?, it)))
            .rev()
            .max_by_key(|(score, _)| *score)?;
        let pod = workload.pods[0];
        let labels = workload.labels_of(pod);
        let (key, wanted) = first_lacking(labels, service.selector())?;
        let near_key = labels.members().find(|(own, value)| {
            *own == key
                || (value.text() == wanted.text() && !service.selector().get(own).is_known())
        });
        let actual = near_key.map_or(format!("no label {key}"), |(key, value)| {
            [key, "=", value.text()].concat()
        });
        let path = |key: &str| json_string(&format!("/spec/selector/{}", pointer_step(key)));
        let mut operations = vec![format!(r#"{{"op":"remove","path":{}}}"#, path(key))];
        let replacement = near_key.or_else(|| {
            labels
                .members()
                .next()
                .filter(|_| service.selector().members().count() == 1)
        });
        operations.extend(replacement.map(|(key, value)| {
            format!(
                r#"{{"op":"add","path":{},"value":{}}}"#,
                path(key),
                value.json()
            )
        }));
        let label = near_key.map_or(String::new(), |(key, _)| ["/", &pointer_step(key)].concat());
        let finding = self
            .finding(
                &SERVICE_SELECTOR,
                workload,
                &format!(
                    "selects {key}={}, and the pods of {} have {actual}",
                    wanted.text(),
                    workload.name
                ),
            )
            .detail(format!(
                "Its selector, {}, matches no pod, so it has no endpoints.",
                show_pairs(service.selector())
            ))
            .quote(wanted.cite(), "the selector")
            .quote(
                labels
                    .cite()
                    .or_else(|| pod.cite(&format!("/metadata/labels{label}"))),
                "the pods' labels",
            )
            .sign(self.failure())
            .next_step(format!(
                "If those pods are meant: {}.",
                self.patch(&operations.join(","))
            ));
        Some(if self.failure().is_some() {
            finding
        } else {
            finding.likely("That it is meant for these pods. No log shows a caller that fails.")
        })
    }

    /// How evidently the Service is meant for a workload. `None` if it is not evident.
    fn resemblance(&self, workload: &Workload<'a>) -> Option<u32> {
        let (service, name) = (self.service, &*self.service.object.name);
        let (labels, selector) = (workload.labels_of(workload.pods[0]), service.selector());
        // A table shows only some of a workload's labels, so only empty Endpoints prove that the selector misses.
        if !labels.is_set()
            || (!workload.pods[0].labels().is_known() && service.has_endpoints.is_none())
        {
            return None;
        }
        let stem = ["-service", "-svc", "-headless", "-internal", "-external"]
            .iter()
            .find_map(|it| name.strip_suffix(it))
            .unwrap_or(name);
        let is_namesake = [name, stem].contains(&workload.name)
            || workload.name.strip_suffix("-deployment") == Some(stem);
        let mut lacking = selector
            .members()
            .filter(|(key, value)| !has(labels, key, value.text()));
        let is_a_slip = lacking.all(|(key, wanted)| {
            labels.members().any(|(own, value)| match own == key {
                true => is_near(value.text(), wanted.text()),
                false => {
                    value.text() == wanted.text()
                        && (is_near(own, key) || value.text() == workload.name)
                }
            })
        });
        let shares_a_label = selector
            .members()
            .any(|(key, value)| has(labels, key, value.text()));
        let (is_called, has_failures) = (!service.callers.is_empty(), !service.failures.is_empty());
        if !(is_namesake || is_a_slip || is_called || has_failures) {
            return None;
        }
        let pod = workload.sample()?;
        let serves_it = service
            .ports()
            .items()
            .any(|port| served(&pod, service.target(port).or(port.get("port"))).is_some());
        let has_no_service = workload.services.is_empty();
        let is_evident = is_namesake
            || (is_a_slip
                && (serves_it || pod.ports().is_empty())
                && (is_called || has_failures || has_no_service))
            || (serves_it && has_failures && (shares_a_label || has_no_service))
            || (serves_it && is_called && shares_a_label && has_no_service);
        let points = [
            (is_namesake, 4),
            (is_a_slip, 3),
            (serves_it, 2),
            (shares_a_label, 1),
        ];
        is_evident.then(|| {
            points
                .iter()
                .filter(|(holds, _)| *holds)
                .map(|(_, points)| points)
                .sum()
        })
    }

    fn ports(&self) -> Option<Finding> {
        let service = self.service;
        let backends = service
            .backends
            .iter()
            .map(|at| &self.cluster.workloads[*at]);
        let pods =
            Vec::from_iter(backends.filter_map(|workload| Some((workload, workload.sample()?))));
        let (workload, pod) = pods.first().filter(|_| !service.is_only_a_name())?;
        let is_sound = |port: Field<'a>| {
            let target = service.target(port);
            let may_have_the_name = target.number().is_none()
                && !pod.shows_port_names()
                && (service.has_endpoints != Some(false) || service.ready_pods == 0);
            !target.is_set()
                || may_have_the_name
                || pods.iter().any(|(_, pod)| {
                    served(pod, target).is_some_and(|it| {
                        it.iter().any(|own| {
                            !own.get("containerPort").is_set() || protocol(*own) == protocol(port)
                        })
                    })
                })
        };
        if service.ports().items().all(is_sound) {
            return None;
        }
        let failure_at = |port: Field<'_>| {
            let names_it = |sign: &&Sign| {
                sign.addresses
                    .iter()
                    .any(|it| it.port == port.get("port").number())
                    || service.ports().items().count() == 1
            };
            service
                .failures
                .iter()
                .map(|(_, sign)| *sign)
                .find(names_it)
                .filter(|_| service.ready_pods > 0)
        };
        let has_a_twin = |port: Field<'_>| {
            service
                .ports()
                .items()
                .any(|other| other.text_at("port") == port.text_at("port") && is_sound(other))
        };
        let is_all_wrong = !service.ports().items().any(is_sound);
        let mut wrong = service
            .ports()
            .items()
            .enumerate()
            .filter(|(_, port)| !has_a_twin(*port));
        let (place, port) = wrong.find(|(_, port)| is_all_wrong || failure_at(*port).is_some())?;
        let (target, failure) = (service.target(port), failure_at(port));
        let (finding, is_backed) = match served(pod, target).and_then(|it| it.first().copied()) {
            Some(own) => self.protocol(workload, pod, place, port, own),
            None => self.port(workload, pod, place, port)?,
        };
        let is_unknown_name = target.number().is_none();
        Some(match failure {
            Some(_) => finding.sign(failure),
            None if is_unknown_name => finding,
            None if is_backed => finding.likely(
                "That the pods do not also listen there. No log shows a caller that fails.",
            ),
            None => {
                finding.lead("What the pods really listen on. `ss -ltnu` in one would show it.")
            }
        })
    }

    /// The finding, and whether more than a declaration backs it.
    fn port(
        &self,
        workload: &Workload<'_>,
        pod: &Pod<'a>,
        place: usize,
        port: Field<'a>,
    ) -> Option<(Finding, bool)> {
        let (target, containers) = (
            self.service.target(port),
            Vec::from_iter(
                pod.containers()
                    .into_iter()
                    .filter(|it| !pod.is_injected(it)),
            ),
        );
        let declared = Vec::from_iter(
            containers
                .iter()
                .flat_map(|it| it.spec.get("ports").items())
                .map(|it| it.get("containerPort")),
        );
        let probed = containers.iter().flat_map(|container| {
            container
                .probed_ports()
                .into_iter()
                .filter_map(|it| container.port_number(it))
        });
        let probed = Vec::from_iter(probed.filter(|_| self.service.ready_pods > 0));
        let is_real = |own: &Field<'_>| {
            own.number().is_some_and(|number| {
                probed.contains(&number)
                    || containers.iter().any(|it| it.mention_of(number).is_some())
            })
        };
        let real = declared
            .iter()
            .copied()
            .find(|own| own.text() == port.text_at("port"))
            .or(declared.iter().copied().find(is_real));
        let of_probe = || {
            containers
                .iter()
                .flat_map(|it| it.probed_ports())
                .find(|_| !probed.is_empty())
        };
        let own = real.or(declared.first().copied()).or_else(of_probe)?;
        let all = if declared.is_empty() {
            own.text().into()
        } else {
            list(declared.iter().map(|it| it.text()))
        };
        let clause = match target.number() {
            Some(number) => format!(
                "sends to port {number}, and the pods of {} serve {all}",
                workload.name
            ),
            None => format!(
                "sends to the port named {}, and the pods of {} have none of that name",
                target.text(),
                workload.name
            ),
        };
        let operation = format!(
            r#"{{"op":"replace","path":"/spec/ports/{place}/targetPort","value":{}}}"#,
            own.json()
        );
        let finding = self
            .finding(&SERVICE_PORT, workload, &clause)
            .detail(format!(
                "Connections to its port {} reach nothing.",
                port.text_at("port")
            ))
            .quote(target.cite(), "the Service")
            .quote(own.cite(), "the pods")
            .next_step(format!(
                "Send it where they listen: {}.",
                self.patch(&operation)
            ));
        Some((finding, real.is_some() || declared.is_empty()))
    }

    fn protocol(
        &self,
        workload: &Workload<'_>,
        pod: &Pod<'a>,
        place: usize,
        port: Field<'a>,
        own: Field<'a>,
    ) -> (Finding, bool) {
        let operation = format!(
            r#"{{"op":"replace","path":"/spec/ports/{place}/protocol","value":{}}}"#,
            json_string(protocol(own))
        );
        let number = own.get("containerPort").number();
        let is_probed = pod.containers().iter().any(|container| {
            container
                .probed_ports()
                .iter()
                .any(|it| container.port_number(*it) == number)
        });
        let is_named_for_tcp =
            crate::words::has_any(port.text_at("name"), &["http", "grpc", "tcp"]);
        let finding = self
            .finding(
                &SERVICE_PROTOCOL,
                workload,
                &format!(
                    "forwards {} on port {}, and the pods of {} serve {}",
                    protocol(port),
                    port.text_at("port"),
                    workload.name,
                    protocol(own)
                ),
            )
            .quote(
                port.get("protocol").or(port.get("port")).cite(),
                "the Service",
            )
            .quote(own.get("protocol").or(own).cite(), "the pods")
            .next_step(format!("Make them agree: {}.", self.patch(&operation)));
        (
            finding,
            is_probed || is_named_for_tcp || protocol(own) != "TCP",
        )
    }

    fn scaled_to_zero(&self, route: Option<Field<'_>>) -> Option<Finding> {
        let service = self.service;
        let mut backends = service
            .backends
            .iter()
            .map(|at| &self.cluster.workloads[*at]);
        let is_parked = |it: &Workload<'_>| {
            it.object
                .is_some_and(|object| object.state("spec/replicas").number() == Some(0))
        };
        if service.has_endpoints == Some(true) || !backends.clone().all(is_parked) {
            return None;
        }
        let workload = backends.find(|it| it.target().is_some())?;
        let object = workload.object?;
        let call = service
            .callers
            .first()
            .map(|(caller, at)| (&self.cluster.workloads[*caller], *at));
        let declared = Some(object.declared("spec/replicas")).filter(|it| it.number() > Some(0));
        let callers = list(
            service
                .failures
                .iter()
                .map(|it| it.0)
                .chain(service.callers.iter().map(|it| it.0))
                .map(|at| self.cluster.workloads[at].name),
        );
        let detail = match (callers.is_empty(), route, declared) {
            (false, ..) => format!("It is called by {callers}."),
            (true, Some(_), _) => "A route sends traffic to it.".into(),
            (true, None, declared) => format!("Its manifest asks for {}.", declared?.text()),
        };
        let replicas = declared.and_then(Field::number).unwrap_or(1).to_string();
        let finding = workload
            .finding(
                &SCALED_TO_ZERO,
                format!(
                    "{} {} is scaled to zero, so Service {} has no pods",
                    workload.kind,
                    workload.title(),
                    service.object.name
                ),
            )
            .subject("service", &*service.object.name)
            .detail(detail)
            .quote(object.state("spec/replicas").cite(), "")
            .sign(self.failure())
            .quote(
                call.and_then(|(caller, at)| caller.calls[at].field.cite()),
                "a caller",
            )
            .quote(route.and_then(Field::cite), "a route")
            .quote(declared.and_then(Field::cite), "its manifest")
            .next_step(format!(
                "Scale it up: {}.",
                kubectl(
                    workload.namespace,
                    "scale {} --replicas={}",
                    &[&workload.target()?, &replicas]
                )
            ));
        Some(if self.failure().is_some() {
            finding
        } else {
            finding.likely("That it is needed now. No log shows a caller that fails.")
        })
    }
}

fn protocol(port: Field<'_>) -> &str {
    port.get("protocol").text_or("TCP")
}

/// What shows that a pod serves a port, given by number or by name: its declarations, or else a probe or a setting.
fn served<'a>(pod: &Pod<'a>, target: Field<'_>) -> Option<Vec<Field<'a>>> {
    let key = if target.number().is_some() {
        "containerPort"
    } else {
        "name"
    };
    let declared = Vec::from_iter(
        pod.ports()
            .into_iter()
            .filter(|it| it.text_at(key) == target.text()),
    );
    if !declared.is_empty() {
        return Some(declared);
    }
    let number = target.number()?;
    let shown = pod.containers().into_iter().find_map(|it| {
        it.probed_ports()
            .into_iter()
            .find(|port| port.number() == Some(number))
            .or_else(|| it.mention_of(number))
    });
    shown.map(|field| vec![field])
}
