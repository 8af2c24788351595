//! What `whydown collect` writes about its own run. It quotes the API's refusals, so it is never read as a log.

use serde::Deserialize;

use super::file_names::components;
use crate::report::{NotChecked, Problem, ProblemKind};

pub(super) const FILE_NAME: &str = "whydown-bundle.json";
const FORMAT: u32 = 1;

/// All that a later format is sure to have.
#[derive(Deserialize)]
struct Head {
    format: u32,
}

/// The parts that an analysis uses.
#[derive(Debug, Deserialize)]
pub(crate) struct Manifest {
    pub(super) collected: jiff::Timestamp,
    pub(crate) context: Option<String>,
    pub(crate) version: Option<String>,
    gaps: Vec<Gap>,
}

/// Something that was not collected.
#[derive(Debug, Deserialize)]
struct Gap {
    id: String,
    summary: String,
    detail: Option<String>,
    remedy: String,
    /// Without it, the cluster cannot be called well.
    needed: bool,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Unreadable {
    #[error("it is damaged ({0}), so it is not known what the bundle lacks")]
    Damaged(#[from] serde_json::Error),
    #[error("it has format {0}, which only a later whydown reads")]
    TooNew(u32),
}

impl Manifest {
    /// `None` if the file at `path` is no manifest.
    pub(crate) fn read(path: &str, content: &[u8]) -> Option<Result<Self, Unreadable>> {
        (path.ends_with(FILE_NAME) && components(path).last() == Some(&FILE_NAME)).then(|| {
            match serde_json::from_slice::<Head>(content)?.format {
                ..=FORMAT => Ok(serde_json::from_slice(content)?),
                later => Err(Unreadable::TooNew(later)),
            }
        })
    }

    /// The gaps that keep a verdict from being clear.
    pub(crate) fn problems(&self) -> impl Iterator<Item = Problem> {
        let needed = self.gaps.iter().filter(|gap| gap.needed);
        needed.map(|gap| Problem {
            source: None,
            message: match &gap.detail {
                Some(detail) => format!("{} ({detail})", gap.summary),
                None => gap.summary.clone(),
            },
            kind: ProblemKind::Other,
        })
    }

    pub(crate) fn not_checked(&self) -> impl Iterator<Item = NotChecked> {
        self.gaps.iter().map(|gap| NotChecked {
            rule: crate::sanitize(&format!("{}{}", NotChecked::UNCOLLECTED, gap.id)),
            reason: crate::sanitize(&gap.summary),
            collect: crate::sanitize(&gap.remedy),
        })
    }
}
