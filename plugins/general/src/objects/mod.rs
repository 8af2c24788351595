//! Objects that say that they fail, or are warned of.

mod conditions;
mod rule;
mod warnings;
mod wording;

pub(crate) use conditions::{Conditions, KINDS_WITHOUT_STATUS};
pub(crate) use rule::OBJECT_FAILING;
pub(crate) use warnings::Warnings;
pub(crate) use wording::{is_an_operators_condition, mentions_a_pod};
