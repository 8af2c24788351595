//! Why a call has no answer, in words from which a model can make a better call.

use std::io::ErrorKind;
use std::path::Path;

use whydown::{Confinement, Error, sanitize};

use crate::Failure;
use crate::mcp::listing::{self, INTO_ARCHIVE};
use crate::mcp::pages::first_part;

/// A cause may quote an argument of any length.
const CAUSE_BYTES: usize = 4000;
const LISTING_BYTES: usize = 4000;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ToolError {
    #[error("wrong arguments: {0}")]
    Arguments(#[from] serde_json::Error),
    #[error("wrong arguments: `{name}` has to be {expected}")]
    Argument { name: String, expected: String },
    #[error("there is no such page: the last is {count}")]
    NoPage { count: usize },
    #[error(transparent)]
    Library(#[from] Error),
    /// Already worded, by code that the command line shares.
    #[error("{0}")]
    Worded(String),
    #[error("whydown failed on this call, which is a bug: {0}")]
    Crash(#[from] tokio::task::JoinError),
}

impl From<Failure> for ToolError {
    fn from(Failure(cause): Failure) -> Self {
        Self::Worded(cause)
    }
}

impl ToolError {
    /// The cause, masked and bounded, and what to try instead.
    pub(crate) fn text(&self, root: &Confinement) -> String {
        let cause = Vec::from_iter(self.to_string().lines().map(sanitize)).join("\n");
        let advice = match self {
            Self::Library(Error::Outside { .. }) => {
                "Give a path relative to the root. `show` with no arguments lists it.".into()
            }
            Self::Library(Error::Path { path, .. })
                if path.to_string_lossy().contains(INTO_ARCHIVE) =>
            {
                "Give the archive itself. Only `show` takes a path inside one.".into()
            }
            Self::Library(Error::Path { path, source, .. })
                if source.kind() == ErrorKind::NotFound =>
            {
                nearest_folder(root, path)
            }
            Self::Library(Error::SeveralClusters(_)) => {
                "Give the path of one case. `show` lists what a folder holds.".into()
            }
            _ => String::new(),
        };
        let text = format!("{}\n{advice}", first_part(&cause, CAUSE_BYTES));
        text.trim_end().into()
    }
}

/// The start of the listing of the last folder on the way to `missing`.
fn nearest_folder(root: &Confinement, missing: &Path) -> String {
    let mut above = missing.ancestors().skip(1);
    let listing = above.find_map(|folder| listing::folder(root, folder).ok());
    let listing = listing.unwrap_or_default();
    match first_part(&listing, LISTING_BYTES) {
        start if start.len() < listing.len() => format!("{start}and more, which `show` lists"),
        _ => listing,
    }
}
