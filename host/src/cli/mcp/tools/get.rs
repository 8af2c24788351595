//! The tool `get`.

use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;
use whydown::Window;
use whydown::browse::{GetQuery, ObjectFormat};

use super::{Answer, Call, Tool, ToolError, remarks};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Get {
    /// One case, as for `analyze`
    path: String,
    /// As kubectl takes it: "pods", "co,nodes", "events" or "deploy/web". Without it, the collected kinds are listed
    kind: Option<String>,
    /// Only the object of this name
    name: Option<String>,
    /// Only this namespace. Without it, every namespace
    namespace: Option<String>,
    /// Only the objects with these labels, such as "app=web"
    selector: Option<String>,
    /// Only the objects with these fields, which may be any: "status.phase!=Running" or "spec.nodeName=worker-1"
    field_selector: Option<String>,
    /// Sort by this field, such as ".metadata.creationTimestamp"
    sort_by: Option<String>,
    /// The format, if not a table. Whole objects are long, so name one
    output: Option<Output>,
    /// Add each object's FILE:LINE, which `show` takes
    #[serde(default)]
    show_source: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Output {
    Table,
    Wide,
    Yaml,
    Json,
    Name,
}

impl Tool for Get {
    const NAME: &str = "get";
    const TITLE: &str = "List the collected objects";
    const DESCRIPTION: &str = "Gives the Kubernetes objects of a case as `kubectl get` would have at the time of \
        collection. It reads only the evidence, so what is absent may just not have been collected.";

    fn answer(self, call: &Call) -> Answer {
        let mut query = GetQuery::default();
        query.kind = self.kind.unwrap_or_default();
        query.names.extend(self.name);
        query.all_namespaces = self.namespace.is_none();
        query.namespace = self.namespace;
        query.selector = self.selector;
        query.field_selector = self.field_selector;
        query.sort_by = self.sort_by;
        query.show_source = self.show_source;
        query.format = match self.output {
            None | Some(Output::Table) => ObjectFormat::Table,
            Some(Output::Wide) => ObjectFormat::Wide,
            Some(Output::Yaml) => ObjectFormat::Yaml,
            Some(Output::Json) => ObjectFormat::Json,
            Some(Output::Name) => ObjectFormat::Name,
        };
        let objects = call.open(&self.path, Window::default())?.get(&query)?;
        let remarks = remarks(&objects.notes, &objects.problems);
        if objects.is_any_missing && objects.items.is_empty() {
            return Err(ToolError::Worded(remarks));
        }
        Ok(format!("{remarks}{objects}"))
    }
}
