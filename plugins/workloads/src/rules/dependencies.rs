//! Workloads that fail because of what they call: it refuses them, or is down.

use std::collections::BTreeMap;

use whydown_sdk::prelude::*;
use whydown_text::{kubectl, qualified, word_after};

use super::{COLLECT_CALLS, PROGRAM_FAILS, rule};
use crate::model::Cluster;
use crate::model::dns::Resolved;
use crate::model::service::Service;
use crate::model::workload::Workload;
use crate::read::signs::{Product, Sign, Trouble};
use crate::report::{Quoting, Report};
use crate::words::{has_any, list};

pub(super) const RULES: &[Rule] = &[LOGIN, READ_ONLY, EXHAUSTED, UNREACHABLE];

/// A client that starts before its server is set up is refused about this often.
const RETRIES_AT_START: u64 = 5;

macro_rules! client {
    ($status:ident, $line:literal) => {
        concat!(
            database!(),
            pod!("web", "env: [{name: DB_HOST, value: db}]", status!($status)),
            log!("web", $line)
        )
    };
}

const fn dependency_rule(name: &'static str, title: &'static str) -> Rule {
    rule(name, title)
        .explains(PROGRAM_FAILS)
        .collect(COLLECT_CALLS)
        .sources(&["The messages of MySQL's errors 1040, 1045 and 1290, of PostgreSQL's auth.c and postmaster.c, and of Redis's server.c"])
}

const LOGIN: Rule = dependency_rule("dependency-login", "A database or broker refuses a workload's login")
    .meaning("The workload reaches MySQL, PostgreSQL, Redis, MongoDB or RabbitMQ, which turns its user or password down.")
    .look_alikes("A server's own log lists every refused login, those of its health checks too. Only a client's log counts.")
    .next_steps(&["Make the workload's credentials and the server's agree."])
    .examples(&[
        alarm!(client!(crashing, r#"FATAL:  password authentication failed for user "web""#)),
        quiet!(client!(ready, "FATAL:  password authentication failed for user \"web\"\nFATAL:  password authentication failed for user \"web\"\nlistening")),
        quiet!(database!(), log!("db", "FATAL:  password authentication failed for user \"web\"\nFATAL:  password authentication failed for user \"web\"")),
    ]);

const READ_ONLY: Rule = dependency_rule("dependency-read-only", "A database refuses writes")
    .meaning("Clients' writes are refused because the server is read-only: it was set so, or their Service leads to a replica. All its clients are one finding.")
    .look_alikes("Writes fail for a moment during a failover.")
    .next_steps(&["Make the server writable, or point the clients at the primary."])
    .examples(&[
        alarm!(client!(crashing, "ERROR:  cannot execute INSERT in a read-only transaction")),
        quiet!(client!(ready, "ERROR:  cannot execute INSERT in a read-only transaction")),
    ]);

const EXHAUSTED: Rule = dependency_rule("dependency-exhausted", "A database has no connections left")
    .meaning("The server has as many clients as it allows, and turns new ones away. All its clients are one finding.")
    .look_alikes("A client whose own pool is empty says so in other words, and the server may be idle.")
    .next_steps(&["Raise the server's limit, or shrink the clients' pools."])
    .examples(&[
        alarm!(client!(crashing, "FATAL:  sorry, too many clients already")),
        quiet!(client!(crashing, "HikariPool-1 - Connection is not available, request timed out after 30000ms.")),
    ]);

const UNREACHABLE: Rule = dependency_rule("dependency-unreachable", "A workload cannot reach a Service that is down")
    .symptom_only()
    .meaning("The workload's log shows that calls to a Service fail, and that Service has no ready pod or is set up wrongly. It ties a caller's trouble to the fault behind the Service.")
    .look_alikes("If the Service is sound, the network or kube-proxy is to blame, and this is not claimed.")
    .next_steps(&["Mend what is behind the Service."])
    .sources(&["k8sgpt-ai/k8sgpt 05247a8, pkg/analyzer/service.go"])
    .examples(&[
        alarm!(
            pod!("db", "image: postgres", status!(crashing)),
            service!("db", "db", "port: 5432"),
            pod!("web", "image: web", status!(crashing)),
            log!("web", "dial tcp db:5432: connect: connection refused"),
        ),
        quiet!(client!(crashing, "dial tcp db:5432: connect: connection refused")),
    ]);

/// How to know a product, and what to tell its users.
struct Traits {
    name: &'static str,
    words: &'static [&'static str],
    port: u64,
    connections: &'static str,
    writes: &'static str,
}

fn traits(product: Product) -> Traits {
    let (name, words, port, connections, writes): (_, &[&str], _, _, _) = match product {
        Product::MySql => (
            "MySQL",
            &["mysql", "maria", "percona"],
            3306,
            "`SHOW PROCESSLIST` and `SELECT @@max_connections`",
            "`SELECT @@read_only, @@super_read_only`",
        ),
        Product::Postgres => (
            "PostgreSQL",
            &["postgres", "timescale", "spilo"],
            5432,
            "`SELECT * FROM pg_stat_activity` and `SHOW max_connections`",
            "`SELECT pg_is_in_recovery()` and `SHOW default_transaction_read_only`",
        ),
        Product::Redis => (
            "Redis",
            &["redis", "valkey"],
            6379,
            "`CLIENT LIST` and `CONFIG GET maxclients`",
            "`ROLE`",
        ),
        Product::Mongo => (
            "MongoDB",
            &["mongo"],
            27017,
            "`db.serverStatus().connections`",
            "`rs.status()`",
        ),
        Product::RabbitMq => (
            "RabbitMQ",
            &["rabbit"],
            5672,
            "`rabbitmqctl list_connections`",
            "`rabbitmq-diagnostics alarms`",
        ),
    };
    Traits {
        name,
        words,
        port,
        connections,
        writes,
    }
}

fn is_server(workload: &Workload<'_>, product: &Traits) -> bool {
    let Some(pod) = workload.sample() else {
        return false;
    };
    let listens = pod
        .ports()
        .iter()
        .any(|it| it.get("containerPort").number() == Some(product.port));
    let images = pod
        .containers()
        .into_iter()
        .filter(|it| !it.is_init)
        .map(|it| it.spec.text_at("image"));
    listens
        || (pod.ports().is_empty()
            && !workload.is_failing()
            && images
                .into_iter()
                .any(|image| has_any(image, product.words)))
}

/// The only server of a product in a namespace, by `namespace/product`. Looking for it takes a pass over the namespace.
type Servers<'c, 'a> = BTreeMap<String, Option<&'c Workload<'a>>>;

/// The server that a client uses: by its settings, or else the only one in its namespace.
fn server_of<'c, 'a>(
    cluster: &'c Cluster<'a>,
    client: &Workload<'a>,
    product: &Traits,
    servers: &mut Servers<'c, 'a>,
) -> Option<&'c Workload<'a>> {
    let behind = |service: &Service<'_>| {
        let mut backends = service.backends.iter().map(|at| &cluster.workloads[*at]);
        backends.find(|it| service.offers(product.port) || is_server(it, product))
    };
    let by_settings = client.calls.iter().find_map(|call| {
        match cluster.resolve(client.namespace, &call.address.host) {
            Resolved::Service(at) => behind(&cluster.services[at]),
            _ => None,
        }
    });
    let calls_one_outside = client
        .calls
        .iter()
        .any(|call| call.address.port == Some(product.port));
    if by_settings.is_some() || calls_one_outside {
        return by_settings;
    }
    *servers
        .entry(qualified(client.namespace, product.name))
        .or_insert_with(|| {
            let mut all = cluster
                .workloads_in(client.namespace)
                .filter(|it| is_server(it, product));
            all.next().filter(|_| all.next().is_none())
        })
}

/// A client that a server turns away.
struct Refused<'c, 'a> {
    client: &'c Workload<'a>,
    server: Option<&'c Workload<'a>>,
    sign: &'a Sign,
}

impl Refused<'_, '_> {
    /// A pod that works may have written it only at its start, if its log has no times.
    fn may_be_over(&self) -> bool {
        self.sign.proof.time().is_none() && !self.client.is_failing()
    }

    fn is_alike(&self, other: &Self) -> bool {
        let server = |it: &Self| {
            it.server.map_or((it.client.namespace, ""), |server| {
                (server.namespace, server.name)
            })
        };
        self.sign.trouble == other.sign.trouble && server(self) == server(other)
    }
}

/// Lowers a finding if the refusals may all be over.
fn weighed(finding: Finding, group: &[Refused<'_, '_>]) -> Finding {
    const UNPROVEN: &str = "That it goes on: the pods are ready, and the log has no times. `kubectl logs --timestamps` would show it.";
    if !group.iter().all(Refused::may_be_over) {
        finding
    } else if group.iter().any(|it| it.sign.count > RETRIES_AT_START) {
        finding.likely(UNPROVEN)
    } else {
        finding.lead(UNPROVEN).ended_by("cluster-state/pods-well")
    }
}

pub(super) fn check(cluster: &Cluster<'_>, report: &mut Report<'_>) {
    let mut servers = Servers::new();
    let mut groups: Vec<Vec<Refused<'_, '_>>> = Vec::new();
    for client in &cluster.workloads {
        for sign in client.logged.iter().rev().map(|it| it.sign) {
            let (Trouble::Login(product)
            | Trouble::ReadOnly(product)
            | Trouble::Exhausted(product)) = sign.trouble
            else {
                continue;
            };
            let product = traits(product);
            let is_its_own = is_server(client, &product);
            let refused = Refused {
                client,
                server: if is_its_own {
                    Some(client)
                } else {
                    server_of(cluster, client, &product, &mut servers)
                },
                sign,
            };
            match sign.trouble {
                // A server logs its health checks' logins, and a replica the writes that it is right to refuse.
                Trouble::Login(_) | Trouble::ReadOnly(_) if is_its_own => {}
                Trouble::Login(_) => report.add(weighed(login(&refused, &product), &[refused])),
                _ => match groups.iter_mut().find(|group| group[0].is_alike(&refused)) {
                    Some(group) => group.push(refused),
                    None => groups.push(vec![refused]),
                },
            }
        }
    }
    groups.iter().for_each(|group| report_server(group, report));
    cluster
        .services
        .iter()
        .for_each(|service| report_callers(cluster, service, report));
}

fn login(refused: &Refused<'_, '_>, product: &Traits) -> Finding {
    let Refused {
        client,
        server,
        sign,
    } = *refused;
    let user = word_after(&sign.line, "for user ")
        .map(|user| format!(" as {user}"))
        .unwrap_or_default();
    let containers = client
        .sample()
        .map(|pod| pod.containers())
        .unwrap_or_default();
    let of_variables = containers
        .iter()
        .flat_map(|it| it.spec.get("env").items())
        .filter(|it| has_any(it.text_at("name"), &["PASS", "URL", "DSN"]));
    let of_all = containers
        .iter()
        .flat_map(|it| it.spec.get("envFrom").items())
        .map(|it| it.at("secretRef/name"));
    let secret = of_variables
        .map(|it| it.at("valueFrom/secretKeyRef/name"))
        .chain(of_all)
        .find(|it| it.is_set());
    let place = secret.map_or_else(
        || client.edit(),
        |it| kubectl(client.namespace, "edit secret", &[it.text()]),
    );
    let name = server.map_or(product.name, |it| it.name);
    client
        .finding(
            &LOGIN,
            format!("Workload {} cannot log in to {name}{user}", client.title()),
        )
        .subject("dependency", name)
        .detail(format!(
            "{} is reached, and refuses the credentials.",
            product.name
        ))
        .sign(Some(sign))
        .quote(secret.and_then(|it| it.cite()), "where they come from")
        .next_step(format!(
            "Make the user and the password agree with the server's, and restart the pods: {place}."
        ))
}

fn report_server(group: &[Refused<'_, '_>], report: &mut Report<'_>) {
    let Refused {
        client,
        server,
        sign,
    } = group[0];
    let (Trouble::Exhausted(kind) | Trouble::ReadOnly(kind)) = sign.trouble else {
        return;
    };
    let Traits {
        name: product,
        connections,
        writes,
        ..
    } = traits(kind);
    let (rule, lack, step) = match sign.trouble {
        Trouble::Exhausted(_) => (
            &EXHAUSTED,
            "has no connections left",
            format!(
                "See who holds them and how many it allows, with {connections}. Raise the limit, or shrink the clients' pools."
            ),
        ),
        _ => (
            &READ_ONLY,
            "refuses writes",
            format!(
                "Ask the server for its state, with {writes}. If it is a replica, point the clients at the primary."
            ),
        ),
    };
    let mut finding = match server {
        Some(server) => server.finding(rule, format!("{product} server {} {lack}", server.title())),
        None => Finding::new(rule)
            .title(format!("The {product} server of {} {lack}", client.title()))
            .subject("namespace", client.namespace),
    };
    let own = [
        ("namespace", server.unwrap_or(client).namespace),
        ("dependency", server.map_or(product, |it| it.name)),
    ];
    let clients = list(group.iter().map(|it| it.client.name));
    finding = finding
        .subject("dependency", own[1].1)
        .detail(format!("The logs of {clients} say so."))
        .next_step(step);
    for refused in group.iter().take(3) {
        finding = finding.sign(Some(refused.sign));
    }
    finding = finding
        .quote(server.and_then(Workload::cite), "the server")
        .count(group.iter().map(|it| it.sign.count).sum());
    group
        .iter()
        .for_each(|it| report.relate(&it.client.subjects(), "calls", &own, &finding));
    report.add(weighed(finding, group));
}

fn report_callers(cluster: &Cluster<'_>, service: &Service<'_>, report: &mut Report<'_>) {
    let (namespace, name) = (&*service.object.namespace, &*service.object.name);
    let backends = Vec::from_iter(service.backends.iter().map(|at| &cluster.workloads[*at]));
    if service.failures.is_empty()
        || !(service.is_down() || report.has_fault_of_service(namespace, name))
    {
        return;
    }
    for (caller, sign) in &service.failures {
        let caller = &cluster.workloads[*caller];
        if backends.iter().any(|it| std::ptr::eq(*it, caller)) {
            continue;
        }
        let finding = caller
            .finding(
                &UNREACHABLE,
                format!("Workload {} cannot reach Service {name}", caller.title()),
            )
            .subject("dependency", name)
            .sign(Some(sign))
            .count(sign.count)
            .next_step(format!(
                "See what is behind it: {}.",
                kubectl(namespace, "describe service", &[name])
            ));
        let own = [
            ("namespace", caller.namespace),
            ("workload", caller.name),
            ("dependency", name),
        ];
        report.relate(
            &own,
            "blames",
            &[("namespace", namespace), ("service", name)],
            &finding,
        );
        for backend in &backends {
            report.blame(&own, backend, &finding);
            let place = backend.pods.first().map_or("", |pod| &pod.node);
            let node = cluster
                .nodes
                .binary_search_by(|it| (*it.object.name).cmp(place));
            if node.is_ok_and(|at| cluster.nodes[at].is_unwell) {
                report.relate(&own, "blames", &[("node", place)], &finding);
            }
        }
        report.add(finding);
    }
}
