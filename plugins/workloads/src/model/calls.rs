//! What a workload is set to call: by its variables, the ConfigMaps and Secrets behind them, and its arguments.

use std::borrow::Cow;

use super::pod::Container;
use super::workload::{Call, Workload};
use crate::read::address;
use crate::read::field::Field;
use crate::read::object::Object;
use crate::read::store::Store;

struct Variable<'a> {
    name: &'a str,
    value: Cow<'a, str>,
    holder: Option<&'a Object>,
    field: Field<'a>,
}

/// In the order in which they override each other.
fn variables<'a>(
    store: &'a Store,
    namespace: &str,
    container: &Container<'a>,
) -> Vec<Variable<'a>> {
    let holder_of = |kind: &str, reference: Field<'_>| {
        let name = Some(reference.text_at("name")).filter(|name| !name.is_empty())?;
        let live = store.find(kind, namespace, name).filter(|it| it.is_whole());
        live.or_else(|| store.declared(kind, namespace, name))
    };
    let mut variables = Vec::new();
    for source in container.spec.get("envFrom").items() {
        for (kind, key) in [("ConfigMap", "configMapRef"), ("Secret", "secretRef")] {
            let Some(holder) = holder_of(kind, source.get(key)) else {
                continue;
            };
            for (name, value) in holder.setting("data").members() {
                let field = if kind == "Secret" {
                    source.get(key).get("name")
                } else {
                    value
                };
                variables.push(Variable {
                    name,
                    value: value.string(),
                    holder: Some(holder),
                    field,
                });
            }
        }
    }
    for entry in container.spec.get("env").items() {
        let (name, own) = (entry.text_at("name"), entry.get("value"));
        let mut variable = Variable {
            name,
            value: own.string(),
            holder: None,
            field: own,
        };
        for (kind, key) in [("ConfigMap", "configMapKeyRef"), ("Secret", "secretKeyRef")] {
            let reference = entry.get("valueFrom").get(key);
            if let Some(holder) = holder_of(kind, reference) {
                let value = holder.setting("data").get(reference.text_at("key"));
                let field = if kind == "Secret" {
                    reference.get("name")
                } else {
                    value
                };
                variable = Variable {
                    name,
                    value: value.string(),
                    holder: Some(holder),
                    field,
                };
            }
        }
        variables.retain(|earlier| earlier.name != name);
        variables.push(variable);
    }
    variables
}

pub(super) fn of<'a>(store: &'a Store, workload: &Workload<'a>) -> Vec<Call<'a>> {
    let mut calls = Vec::new();
    let Some(pod) = workload.sample() else {
        return calls;
    };
    for container in pod.containers() {
        let mut variables = variables(store, workload.namespace, &container);
        let words = container
            .spec
            .get("command")
            .items()
            .chain(container.spec.get("args").items());
        let mut previous = "";
        for field in words {
            let value = match address::awaits_value(previous) {
                true => [previous, " ", &field.string()].concat().into(),
                false => field.string(),
            };
            variables.push(Variable {
                name: "",
                value,
                holder: None,
                field,
            });
            previous = field.text();
        }
        for variable in &variables {
            for address in address::in_setting(variable.name, &variable.value) {
                let mut call = Call {
                    address,
                    variable: variable.name,
                    port_variable: "",
                    container: container.name,
                    holder: variable.holder,
                    field: variable.field,
                };
                if call.address.port.is_none()
                    && let Some(port) = port_beside(variable, &variables)
                {
                    (call.address.port, call.port_variable) = (port.value.parse().ok(), port.name);
                    let is_secret = |holder: &&Object| holder.kind == "Secret";
                    call.holder = call.holder.filter(is_secret).or(port.holder);
                }
                calls.push(call);
            }
        }
    }
    calls
}

/// `DB_PORT` for `DB_HOST`. A bare `PORT` is the program's own.
fn port_beside<'v, 'a>(
    host: &Variable<'_>,
    variables: &'v [Variable<'a>],
) -> Option<&'v Variable<'a>> {
    let stem = host
        .name
        .strip_suffix("HOST")
        .or(host.name.strip_suffix("HOSTNAME"))
        .filter(|stem| !stem.is_empty())?;
    variables
        .iter()
        .find(|it| it.name.strip_suffix("PORT") == Some(stem))
}
