//! The tools `explain` and `rules`.

use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;
use whydown::{Analyzer, RuleInfo, sanitize};

use super::{Answer, Call, Tool};
use crate::{config, explain};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Explain {
    /// A rule's id such as "etcd-election/quorum-lost", its last part, a plugin's name, or an error message
    rule: String,
}

impl Tool for Explain {
    const NAME: &str = "explain";
    const TITLE: &str = "Explain a rule or a message";
    const DESCRIPTION: &str = "Says what a rule means, what looks like it, what to do, what to collect, and what it \
        can cause or be caused by. Given an error message, finds the rule that fires on it or the closest ones. \
        Given a plugin, lists its rules. Reads no evidence.";

    fn answer(self, call: &Call) -> Answer {
        let analyzer = call.analyzer()?;
        let page = explain::about(&self.rule, &analyzer, call.builder.clone())?;
        Ok(warnings(&analyzer) + &page)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Rules {
    /// Only rules whose id or title holds this text, in any letter case, such as "etcd" or "certificate"
    contains: Option<String>,
}

impl Tool for Rules {
    const NAME: &str = "rules";
    const TITLE: &str = "List the known faults";
    const DESCRIPTION: &str = "Lists the faults that `analyze` knows, by id and title. There are hundreds, so give \
        `contains`. Reads no evidence.";

    fn answer(self, call: &Call) -> Answer {
        let analyzer = call.analyzer()?;
        let wanted = self.contains.unwrap_or_default().to_lowercase();
        let line = |rule: &RuleInfo| format!("{}  {}\n", rule.id, rule.title);
        let rules = analyzer.plugins().flat_map(|plugin| &plugin.rules);
        let lines = rules.map(line);
        let mut list: String = lines
            .filter(|it| it.to_lowercase().contains(&wanted))
            .collect();
        if list.is_empty() {
            list =
                "No rule's id or title holds that text. `explain` searches by a whole message.\n"
                    .into();
        }
        Ok(warnings(&analyzer) + &list)
    }
}

/// The rules of a plugin that did not load would be missed in silence.
fn warnings(analyzer: &Analyzer) -> String {
    let warnings = analyzer.load_failures().iter().map(config::load_warning);
    warnings.map(|line| sanitize(&line) + "\n").collect()
}
