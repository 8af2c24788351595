//! Tells a model what a tool's arguments are, and which of them it got wrong.

use rmcp::model::JsonObject;
use rmcp::schemars::JsonSchema;
use rmcp::schemars::generate::SchemaSettings;
use serde_json::Value;

use super::pages;
use super::tools::ToolError;

/// Plain enough for every model: no references, and one type for each argument.
pub(super) fn of<T: JsonSchema>() -> JsonObject {
    let settings = SchemaSettings::draft2020_12().with(|it| it.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    let mut schema = std::mem::take(schema.ensure_object());
    schema.retain(|key, _| !["$schema", "title", "description"].contains(&key.as_str()));
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        for property in properties.values_mut().filter_map(Value::as_object_mut) {
            // An optional argument is listed as its type or null.
            if let Some(kind) = property.get("type").and_then(|kinds| kinds.get(0)) {
                property.insert("type".into(), kind.clone());
            }
            if let Some(Value::Array(choices)) = property.get_mut("enum") {
                choices.retain(|choice| !choice.is_null());
            }
            property.remove("format");
        }
        pages::describe(properties);
    }
    schema
}

/// Checks types and ranges, for serde would not name the argument. Names and choices are left to serde.
pub(super) fn check(schema: &JsonObject, arguments: &JsonObject) -> Result<(), ToolError> {
    for (name, value) in arguments {
        let Some(property) = schema.get("properties").and_then(|all| all.get(name)) else {
            continue;
        };
        let (fits, expected) = match property["type"].as_str() {
            Some("integer") => {
                let least = property["minimum"].as_u64().unwrap_or(0);
                let most = property["maximum"].as_u64().unwrap_or(u32::MAX.into());
                let fits = value
                    .as_u64()
                    .is_some_and(|it| (least..=most).contains(&it));
                (fits, format!("a whole number from {least} to {most}"))
            }
            Some("boolean") => (value.is_boolean(), "true or false".into()),
            Some("array") => (value.is_array(), "a list of strings".into()),
            _ => (value.is_string(), "a string".into()),
        };
        if !fits {
            let name = name.clone();
            return Err(ToolError::Argument { name, expected });
        }
    }
    Ok(())
}
