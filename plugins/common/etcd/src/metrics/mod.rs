//! etcd's metrics, from scrapes, TSDB dumps and the nameless results of queries.

mod latency;
mod reporter;

pub use latency::{Disks, Latencies, Latency, Limits, Reading, Track};
pub use reporter::{Reporter, Reporters};
use whydown_sdk::Sample;

/// What a nameless query result is about. Only the name of its file can tell: lowercase, with `_` between words.
#[must_use]
pub fn query_name(sample: &Sample<'_>) -> String {
    let normal = |c: char| {
        if c.is_ascii_alphanumeric() {
            c.to_ascii_lowercase()
        } else {
            '_'
        }
    };
    sample.source().file_name().chars().map(normal).collect()
}
