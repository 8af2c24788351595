//! The tool `show`: lines of a file, or what there is to ask about.

use std::path::Path;

use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;
use whydown::browse::ShowQuery;
use whydown::{Error, Window};

use super::{Answer, Call, Tool, remarks};
use crate::mcp::listing;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Show {
    /// The case that `source` is in, or else the folder or archive to list. Without it, the root
    path: Option<String>,
    /// FILE:LINE just as a reply cites it, FILE:FIRST-LAST, or FILE for its start. The end of a file's path is enough
    source: Option<String>,
    /// How many lines to give on either side, 10 by default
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
        if self.source.is_none() && call.root.resolve(path)?.is_dir() {
            return Ok(listing::folder(&call.root, Path::new(path))?);
        }
        // An empty citation is the input itself, which fits unless that is an archive.
        let mut query = ShowQuery::new(self.source.as_deref().unwrap_or_default());
        query.before = self.context.unwrap_or(ShowQuery::CONTEXT);
        query.after = query.before;
        match call.open(path, Window::default())?.show(&query) {
            Ok(excerpt) => Ok(remarks(&excerpt.notes, &excerpt.problems) + &excerpt.render(false)),
            Err(Error::Citation(_)) if self.source.is_none() => {
                let report = call.open(path, Window::default())?.run()?;
                Ok(remarks(&[], &report.problems) + &listing::archive(&report))
            }
            Err(error) => Err(error.into()),
        }
    }
}
