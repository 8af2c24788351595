//! Why an analysis could not run at all. What goes wrong during one is a [`Problem`](crate::report::Problem).

use std::path::PathBuf;

/// Why there is no report.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A path that was named does not exist or cannot be opened.
    #[error("cannot read {}: {source}", .path.display())]
    #[non_exhaustive]
    Path {
        /// As it was given.
        path: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },
    /// A path leaves its [`Confinement`](crate::Confinement).
    #[error("{} leads out of the folder that may be read", .path.display())]
    #[non_exhaustive]
    Outside {
        /// As it was given.
        path: PathBuf,
    },
    /// The input holds no text to analyze. The message says what it holds instead.
    #[error("nothing to analyze: {0}")]
    NothingReadable(String),
    /// The evidence comes from several clusters, of which one's health could hide another's fault.
    #[error("{0}")]
    SeveralClusters(String),
    /// A plugin name, rule id, setting, time or zone is unknown or malformed.
    #[error("{0}")]
    Configuration(String),
    /// A citation fits no file of the input, or several, or a line that the file does not have. The message may
    /// have several lines.
    #[error("{0}")]
    Citation(String),
    /// A saved report cannot be read.
    #[error("{0}")]
    Report(String),
    /// The machine refused something that the analysis needs, such as threads, temporary space or every file.
    #[error("{0}")]
    System(String),
    /// The caller's writer failed.
    #[error("cannot write: {0}")]
    Write(#[source] std::io::Error),
    /// A file cannot be written.
    #[error("cannot write {}: {source}", .path.display())]
    #[non_exhaustive]
    Output {
        /// As it was given.
        path: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },
    /// A file is in an output's way, and holds something that whydown did not write.
    #[error("{} holds something that whydown did not write, and will not be overwritten", .path.display())]
    #[non_exhaustive]
    Foreign {
        /// As it was given.
        path: PathBuf,
    },
    /// The caller cancelled the analysis.
    #[error("the analysis was cancelled")]
    Cancelled,
}
