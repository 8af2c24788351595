//! Workloads that call an address that no Service offers.

use whydown_sdk::prelude::*;
use whydown_text::kubectl;

use super::dns::DNS_FAILING;
use super::{COLLECT_CALLS, PROGRAM_FAILS, quota, rule};
use crate::model::Cluster;
use crate::model::dns::Resolved;
use crate::model::service::Service;
use crate::model::workload::{Call, Workload};
use crate::read::address::Address;
use crate::read::signs::{Sign, Trouble};
use crate::report::{Quoting, Report};
use crate::words::{extends, is_near, squeezed};

pub(super) const RULES: &[Rule] = &[UNKNOWN_ADDRESS];

/// So many Services have these that they do not tell which one is meant.
const USUAL_PORTS: [u64; 7] = [80, 443, 3000, 5000, 8000, 8080, 8443];
const NOT_RUN: &str = "That the call fails. The pods have not come so far as to make it.";

const UNKNOWN_ADDRESS: Rule = rule("unknown-address", "A workload calls an address that no Service offers")
    .explains(PROGRAM_FAILS)
    .meaning("A variable or an argument names a Service that does not exist, or a port that the Service does not have. It is claimed if the workload fails to reach it, or if another Service is evidently meant.")
    .look_alikes("An address of an optional part that is not installed harms nothing. A Service that exists and has no pods is `workloads/dependency-unreachable`.")
    .next_steps(&["Correct the address, or create the Service."])
    .collect(COLLECT_CALLS)
    .sources(&["kubernetes/kubernetes v1.36, pkg/kubelet/network/dns/dns.go"])
    .examples(&[
        alarm!(database!(), pod!("web", "env: [{name: DB_HOST, value: db}, {name: DB_PORT, value: '5433'}]", status!(crashing))),
        alarm!(database!(), service!("web", "web", "port: 80"), pod!("web", "image: web", status!(crashing)), log!("web", "dial tcp: lookup cart on 10.96.0.10:53: no such host")),
        quiet!(database!(), service!("web", "web", "port: 80"), pod!("web", "env: [{name: TRACING_ADDR, value: 'collector:4317'}]", status!(ready))),
        quiet!(database!(), service!("web", "web", "port: 80"), pod!("web", "env: [{name: METRICS_URL, value: 'http://web-metrics'}]", status!(ready))),
        // In the namespace `shop`, and not behind the Service `shop`.
        quiet!(database!(), service!("shop", "web", "port: 80"), pod!("web", "env: [{name: DB_ADDR, value: 'db.shop:5432'}]", status!(ready))),
        quiet!(service!("web", "web", "port: 80"), pod!("web", "args: [--advertise-addr, 'web:7946']", status!(ready))),
        quiet!(database!(), pod!("web", "env: [{name: DB_ADDR, value: 'db:5433'}]", status!(waiting "ImagePullBackOff", "Back-off pulling image"))),
    ]);

struct Caller<'c, 'a> {
    cluster: &'c Cluster<'a>,
    workload: &'c Workload<'a>,
}

pub(super) fn check(cluster: &Cluster<'_>, report: &mut Report<'_>) {
    for workload in cluster.workloads.iter().filter(|it| !it.is_platform()) {
        let caller = Caller { cluster, workload };
        // A fault of DNS makes all its addresses look wrong.
        if report.has_finding(&DNS_FAILING, workload) {
            continue;
        }
        for call in &workload.calls {
            let finding = match cluster.resolve(workload.namespace, &call.address.host) {
                Resolved::Service(at) => caller.wrong_port(call, &cluster.services[at]),
                Resolved::NoService { namespace, name } => {
                    caller.wrong_host(&call.address, Some(call), namespace, name, report)
                }
                Resolved::Outside => caller.stale_ip(call),
            };
            finding.into_iter().for_each(|finding| report.add(finding));
        }
        // The address may be built in, or stand in a file.
        for address in workload
            .signs(Trouble::Lookup)
            .filter_map(|it| it.sign.addresses.first())
        {
            if let Resolved::NoService { namespace, name } =
                cluster.resolve(workload.namespace, &address.host)
                && workload
                    .calls
                    .iter()
                    .all(|call| call.address.host != address.host)
                && let Some(finding) = caller.wrong_host(address, None, namespace, name, report)
            {
                report.add(finding);
            }
        }
    }
}

/// How to call a Service, with the port that was given if it has that.
fn address_of(service: &Service<'_>, port: Option<u64>) -> Address {
    let first = || service.ports().first().get("port").number();
    let port = port.and_then(|port| {
        Some(port)
            .filter(|port| service.offers(*port))
            .or_else(first)
    });
    Address {
        host: service.object.name.to_string(),
        port,
    }
}

impl<'c, 'a> Caller<'c, 'a> {
    /// An error of one of these kinds that names a host.
    fn error_about(&self, host: &str, troubles: &[Trouble]) -> Option<&'a Sign> {
        let names_it = |sign: &&Sign| {
            sign.addresses.iter().any(|it| {
                it.host == host
                    || it
                        .host
                        .strip_prefix(host)
                        .is_some_and(|rest| rest.starts_with('.'))
            })
        };
        self.workload
            .logged
            .iter()
            .rev()
            .map(|it| it.sign)
            .filter(|sign| troubles.contains(&sign.trouble))
            .find(names_it)
    }

    /// Whether its pods are stuck before any call is made, so that a wrong address is not why.
    fn has_yet_to_run(&self) -> bool {
        self.workload.is_failing() && !self.workload.has_run_and_fails()
    }

    fn base(
        &self,
        address: &Address,
        call: Option<&Call<'_>>,
        lack: &str,
        meant: Option<Address>,
    ) -> Finding {
        let workload = self.workload;
        let holder = call.and_then(|call| call.holder);
        let variable = call.map_or("", |call| {
            if call.port_variable.is_empty()
                || meant.as_ref().is_some_and(|it| it.host != address.host)
            {
                call.variable
            } else {
                call.port_variable
            }
        });
        let shown = match holder.filter(|_| call.is_some_and(Call::is_secret)) {
            Some(secret) => format!("the address in {variable} of Secret {}", secret.name),
            None => address.to_string(),
        };
        let value = meant.map_or("ADDRESS".into(), |meant| match call {
            Some(call) if !call.port_variable.is_empty() && variable == call.port_variable => {
                meant.port.unwrap_or(0).to_string()
            }
            Some(call) if holder.is_none() && call.field.text().contains(&address.host) => {
                let text =
                    call.field
                        .string()
                        .replacen(&address.to_string(), &meant.to_string(), 1);
                if text.contains(&meant.host) && text != call.field.string() {
                    text
                } else {
                    call.field.string().replacen(&address.host, &meant.host, 1)
                }
            }
            _ => meant.to_string(),
        });
        let step = match (call, holder, workload.target()) {
            (_, Some(holder), _) => format!(
                "Put {value} into {variable}, with {}, and restart the pods.",
                kubectl(
                    workload.namespace,
                    "edit",
                    &[&holder.kind.to_ascii_lowercase(), &holder.name]
                )
            ),
            // A URL may hold a password.
            (Some(call), None, Some(target)) if !variable.is_empty() && !value.contains('@') => {
                format!(
                    "Correct it: {}.",
                    kubectl(
                        workload.namespace,
                        "set env {} -c",
                        &[&target, call.container, &[variable, "=", &value].concat()]
                    )
                )
            }
            _ => format!(
                "Correct the address where the program gets it: {}.",
                workload.edit()
            ),
        };
        workload
            .finding(
                &UNKNOWN_ADDRESS,
                format!("Workload {} calls {shown}, and {lack}", workload.title()),
            )
            .subject("address", shown)
            .quote(
                call.and_then(|call| call.field.cite()),
                if variable.is_empty() {
                    "its setting"
                } else {
                    variable
                },
            )
            .next_step(step)
    }

    fn wrong_port(&self, call: &Call<'a>, service: &Service<'a>) -> Option<Finding> {
        let port = call
            .address
            .port
            .filter(|port| !service.offers(*port) && service.ports().is_set())?;
        let troubles = [Trouble::Refused, Trouble::TimedOut];
        let ip = service.object.setting("spec/clusterIP").text();
        let named = self
            .error_about(&call.address.host, &troubles)
            .or_else(|| self.error_about(ip, &troubles));
        let error = named.or_else(|| self.workload.vague_error(&troubles));
        let backends = service
            .backends
            .iter()
            .filter_map(|at| self.cluster.workloads[*at].sample());
        let is_a_pods_port = || {
            backends.clone().any(|pod| {
                pod.ports()
                    .iter()
                    .any(|it| it.get("containerPort").number() == Some(port))
            })
        };
        // A URL with no port is often completed by the program.
        let is_implied = !call.is_secret()
            && call.port_variable.is_empty()
            && !crate::words::has_number(call.field.text(), port);
        if (error.is_none() && (is_implied || service.is_only_a_name()))
            || (service.is_only_a_name() && is_a_pods_port())
        {
            return None;
        }
        let offered = service.ports().first().get("port");
        let meant = Address {
            host: call.address.host.clone(),
            port: offered.number(),
        };
        let finding = self
            .base(
                &call.address,
                Some(call),
                &format!(
                    "Service {} has only port {}",
                    service.object.name,
                    service.show_ports()
                ),
                Some(meant),
            )
            .quote(offered.cite(), "the Service")
            .sign(error);
        Some(match named {
            Some(_) => finding,
            // Charts set the ports of parts that are turned off, on Services that have several.
            None if error.is_none()
                && !self.workload.has_run_and_fails()
                && service.ports().items().count() > 1 =>
            {
                return None;
            }
            None if error.is_none() && self.has_yet_to_run() => finding.lead(NOT_RUN),
            None => finding.likely("That this is the call that fails: no error names the address."),
        })
    }

    /// The Service that a wrong name most likely stands for.
    fn meant(
        &self,
        address: &Address,
        call: Option<&Call<'_>>,
        name: &str,
        namespace: &str,
    ) -> Option<&'c Service<'a>> {
        let own = self.workload.namespace;
        if let Some(namesake) = self
            .cluster
            .service_named(own, name)
            .filter(|_| namespace != own)
        {
            return Some(namesake);
        }
        let mut services = self.cluster.services_around(namespace, name);
        let variable = squeezed(call.map_or("", |call| call.variable));
        let is_its_namesake = |it: &&&Service<'_>| {
            let rest = variable.strip_prefix(&squeezed(&it.object.name));
            it.pods > 0
                && matches!(
                    rest,
                    Some("addr" | "address" | "serviceaddr" | "serviceaddress")
                )
        };
        if let Some(namesake) = services.iter().find(is_its_namesake) {
            return Some(namesake);
        }
        services.retain(|it| address.port.is_none_or(|port| it.offers(port)) && it.pods > 0);
        let is_named_by_variable = |it: &&&Service<'_>| {
            it.object.name.len() > 2 && variable.starts_with(&squeezed(&it.object.name))
        };
        let has_a_rare_port = address
            .port
            .is_some_and(|port| !USUAL_PORTS.contains(&port))
            && services.len() == 1;
        let is_otherwise_unused = |it: &&&Service<'_>| {
            has_a_rare_port
                && it.callers.is_empty()
                && it
                    .backends
                    .iter()
                    .all(|at| !std::ptr::eq(&self.cluster.workloads[*at], self.workload))
        };
        let near = services.iter().find(|it| is_near(&it.object.name, name));
        near.or_else(|| services.iter().find(is_named_by_variable))
            .or_else(|| services.iter().find(is_otherwise_unused))
            .copied()
    }

    fn wrong_host(
        &self,
        address: &Address,
        call: Option<&Call<'a>>,
        namespace: &str,
        name: &str,
        report: &mut Report<'_>,
    ) -> Option<Finding> {
        let (store, workload) = (self.cluster.store, self.workload);
        let aliases = workload.sample()?.spec("hostAliases");
        let named = self.error_about(&address.host, &[Trouble::Lookup]);
        let is_known_absent = store.lists("Service", namespace)
            || (named.is_some() && store.lists("Service", workload.namespace));
        if !is_known_absent
            || name == workload.name && named.is_none()
            || aliases.json().contains(name)
        {
            return None;
        }
        let error = named.or_else(|| self.workload.vague_error(&[Trouble::Lookup]));
        let meant = self.meant(address, call, name, namespace);
        let declared = store.declared("Service", namespace, name);
        // `web-metrics` beside `web` is as often an optional part as a slip, unless the variable or a rare port tells.
        let may_be_optional = |meant: &Service<'_>| {
            extends(name, &meant.object.name)
                && address.port.is_some_and(|port| USUAL_PORTS.contains(&port))
                && !squeezed(call.map_or("", |it| it.variable))
                    .contains(&squeezed(&meant.object.name))
        };
        let is_evident = declared.is_some()
            || meant.is_some_and(|it| {
                workload.has_run_and_fails() || (address.port.is_some() && !may_be_optional(it))
            });
        if error.is_none() && !is_evident {
            return None;
        }
        let right = meant.map(|it| address_of(it, address.port));
        let lack = if call.is_some_and(Call::is_secret) {
            "no Service has that name".into()
        } else {
            format!("{namespace} has no Service {name}")
        };
        let mut finding = self
            .base(address, call, lack.trim_ascii_start(), right)
            .sign(error)
            .quote(
                meant.and_then(|it| it.object.cite_name()),
                "a Service that exists",
            );
        if let Some(meant) = meant {
            finding = finding.detail(format!("Service {} is likely meant.", meant.title()));
        } else if declared.is_some() {
            finding.next_steps = vec!["Its manifest is in the evidence. Apply it again, and read what the API server answers.".into()];
            finding = finding.quote(declared.and_then(|it| it.cite_name()), "its manifest");
        } else if !workload.is_failing() {
            // Tracing and metrics go on trying to reach a collector that was never installed.
            finding = finding.severity(Severity::Warning);
        }
        if let Some(shortage) = quota::shortage(self.cluster, "Service", namespace, name)
            .filter(|_| meant.is_none() && !call.is_some_and(Call::is_secret))
        {
            shortage.report(
                &format!("Service {name}"),
                error.map(|it| it.proof.clone()),
                Some(workload),
                report,
            );
        }
        Some(if named.is_some() {
            finding
        } else if error.is_none() && self.has_yet_to_run() {
            finding.lead(NOT_RUN)
        } else {
            finding.likely("That the call is made and fails: no error names the address.")
        })
    }

    /// An IP address in place of the Service that the variable is named for.
    fn stale_ip(&self, call: &Call<'a>) -> Option<Finding> {
        let error = self.error_about(
            &call.address.host,
            &[Trouble::Refused, Trouble::TimedOut, Trouble::Lookup],
        )?;
        let first_label = call
            .address
            .host
            .split('.')
            .next()
            .filter(|_| !call.address.is_ip())
            .unwrap_or_default();
        let meant = self.meant(
            &call.address,
            Some(call),
            first_label,
            self.workload.namespace,
        )?;
        let right = address_of(meant, call.address.port);
        let finding = self
            .base(
                &call.address,
                Some(call),
                "no Service has that address",
                Some(right),
            )
            .sign(Some(error));
        Some(
            finding
                .detail(format!("Service {} is likely meant.", meant.title()))
                .likely("That it is not meant to call something outside the cluster."),
        )
    }
}
