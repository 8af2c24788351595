//! The tool `show`: lines of a file, or what there is to ask about.

use std::path::Path;

use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;
use whydown::browse::ShowQuery;
use whydown::{Error, Window};

use super::{Answer, Call, Tool, ToolError, remarks};
use crate::mcp::listing::{self, INTO_ARCHIVE};

/// An excerpt is held in memory whole.
const MAX_LINES: u64 = 5000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Show {
    /// The case that `source` is in, or else the folder to list, such as "a.tar.gz!/nodes". Without it, the root
    path: Option<String>,
    /// FILE:LINE just as a reply cites it, FILE:FIRST-LAST, or FILE for its start. The end of a file's path is enough
    source: Option<String>,
    /// How many lines to give on either side, 10 by default
    #[schemars(range(max = 1000))]
    context: Option<u64>,
}

impl Tool for Show {
    const NAME: &str = "show";
    const TITLE: &str = "Read cited lines, or list the evidence";
    const DESCRIPTION: &str = "With `source`, gives the numbered lines around one that `analyze`, `logs` or `get` \
        cites, even inside an archive. Without it, lists what the folder or archive at `path` holds. With no \
        arguments, lists the root, which is how to find the cases.";

    fn answer(self, call: &Call) -> Answer {
        let path = self.path.as_deref().unwrap_or(".");
        let (on_disk, inside) = match path.split_once(INTO_ARCHIVE) {
            // A real folder's name may end in `!` too.
            Some(parts) if call.root.resolve(path).is_err() => parts,
            _ => (path, ""),
        };
        let inside = inside.trim_end_matches(['/', '!']);
        if let Some(source) = &self.source {
            let citation = match inside {
                "" => source.clone(),
                folder => format!("{folder}/{source}"),
            };
            return self.excerpt(call, on_disk, &citation);
        }
        if call.root.resolve(on_disk)?.is_dir() {
            return Ok(listing::folder(&call.root, Path::new(path))?);
        }
        // Only reading tells a file from an archive, or a member from a folder. An empty citation is the input itself.
        match self.excerpt(call, on_disk, inside) {
            Err(no_file @ ToolError::Library(Error::Citation(_))) => {
                let report = call.open(on_disk, Window::default())?.run()?;
                let folder = [&report.inputs.concat(), inside].join(INTO_ARCHIVE);
                let members = listing::archive(&report, folder.trim_end_matches(INTO_ARCHIVE));
                Ok(remarks(&[], &report.problems) + &members.ok_or(no_file)?)
            }
            other => other,
        }
    }
}

impl Show {
    fn excerpt(&self, call: &Call, path: &str, citation: &str) -> Answer {
        let mut query = ShowQuery::new(citation);
        query.before = self.context.unwrap_or(ShowQuery::CONTEXT);
        query.after = query.before;
        query.limit = MAX_LINES;
        let excerpt = call.open(path, Window::default())?.show(&query)?;
        Ok(remarks(&excerpt.notes, &excerpt.problems) + &excerpt.render(false))
    }
}
