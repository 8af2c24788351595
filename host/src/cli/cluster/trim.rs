//! Takes from an object what no rule reads and may be confidential. What is left is masked afterwards.

use serde_json::{Map, Value, json};

use super::kinds::Kind;

/// Rules read a ConfigMap's values for addresses. A longer one is a file or a key.
const SETTING_BYTES: usize = 1024;
const OMITTED: &str = "<omitted>";

pub(super) fn trim(kind: &Kind, object: &mut Map<String, Value>) {
    // The items of a list do not state these.
    object.insert("apiVersion".into(), kind.api_version.into());
    object.insert("kind".into(), kind.name.into());
    if let Some(Value::Object(metadata)) = object.get_mut("metadata") {
        metadata.remove("managedFields");
        if let Some(Value::Object(annotations)) = metadata.get_mut("annotations") {
            annotations.retain(|key, _| !holds_a_copy(key));
        }
    }
    match kind.name {
        "ConfigMap" => omit_files(object),
        "MachineConfig" => keep_only_unit_states(object),
        "ClusterServiceVersion" => drop(object.remove("spec")),
        _ => {}
    }
}

/// kubectl, kapp and Rancher each keep the whole of what they applied in an annotation.
fn holds_a_copy(key: &str) -> bool {
    key.contains("last-applied") || key.ends_with("/original") || key.ends_with("/applied")
}

fn omit_files(config_map: &mut Map<String, Value>) {
    let name = config_map.get("metadata").map(|metadata| &metadata["name"]);
    let is_install_config = name.is_some_and(|name| name == "cluster-config-v1");
    for part in ["data", "binaryData"] {
        let values = config_map.get_mut(part).and_then(Value::as_object_mut);
        for value in values.into_iter().flat_map(|values| values.values_mut()) {
            let is_short = value.as_str().is_some_and(|it| it.len() <= SETTING_BYTES);
            if part == "binaryData" || !(is_short || is_install_config) {
                *value = OMITTED.into();
            }
        }
    }
}

/// Its files hold the pull secret and the nodes' keys.
fn keep_only_unit_states(machine_config: &mut Map<String, Value>) {
    let Some(config) = machine_config
        .get_mut("spec")
        .and_then(|spec| spec.get_mut("config"))
    else {
        return;
    };
    let units = config.pointer_mut("/systemd/units").map(Value::take);
    let mut units = units.unwrap_or_default();
    for unit in units.as_array_mut().into_iter().flatten() {
        if let Value::Object(fields) = unit {
            fields.retain(|key, _| matches!(key.as_str(), "name" | "enabled" | "mask"));
        }
    }
    *config = json!({"systemd": {"units": units}});
}
