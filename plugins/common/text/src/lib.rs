//! What plugins of any domain share: searching long lines, knowing names, and wording their findings.

mod allowance;
mod command;
mod per_node;
mod platform;
mod search;
mod words;
mod workload;

pub use allowance::{Allowance, Share};
pub use command::{kubectl, shell};
pub use per_node::{LISTED_NODES, report_per_node};
pub use platform::{holds_control_plane, is_companion, is_platform};
pub use search::{Search, after, after_each, name_after, word_after};
pub use words::{add_name, list, list_first, qualified, quoting, shortened, times};
pub use workload::{
    without_hash, without_ordinal, without_random_end, workload_of_owner, workload_of_pod,
};
