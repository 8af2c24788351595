//! What reading a file's documents has to say besides their events.

use super::Page;
use super::tree::MAX_DEPTH;

/// Why a document, or a part of it, was not read. The numbers are lines.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("it is a Prometheus query reply, but is cut short or is not valid JSON")]
    BrokenReply,
    #[error("the JSON from line {0} on is not an object or is broken")]
    BrokenJson(u64),
    #[error("the list is cut short at line {0}; only the items before it were read")]
    CutList(u64),
    #[error("an item of the list is broken at line {0}; the others were read")]
    BrokenItem(u64),
    #[error("the document nests more than {MAX_DEPTH} levels deep at line {0}")]
    TooDeep(u64),
    #[error(
        "YAML aliases expand to more than {limit} nodes at line {line}, so that document and any like it were not \
         read; raise the limit with --max-yaml-aliases"
    )]
    TooManyAliases { line: u64, limit: usize },
}

impl Refusal {
    /// Whether the document may be sound, and is only past a limit.
    pub(crate) fn is_limit(&self) -> bool {
        matches!(self, Self::TooDeep(_) | Self::TooManyAliases { .. })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Remark {
    /// The document says that it lacks data.
    Lacking(String),
    /// It comes with a caution, but lacks nothing.
    Caution(String),
    Page(Page),
}

/// What passes from one document of a file to the next.
#[derive(Debug, Default)]
pub(crate) struct Ledger {
    /// For the caller to take.
    pub(crate) remarks: Vec<Remark>,
    /// How many nodes aliases have copied. Each byte of a later document pays one back, so the work for a whole file
    /// is linear in its size, however many documents it has.
    pub(super) alias_debt: usize,
    pub(super) has_refused_aliases: bool,
}
