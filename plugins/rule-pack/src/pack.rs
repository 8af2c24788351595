//! A whole pack: its identity, its rules and their settings.

use whydown_sdk::{About, Settings};

use crate::fields::{self, Fields, Keys};
use crate::rule::PackRule;
use crate::yaml::{self, Node, Result, Value};

pub(crate) const KEYS: Keys = &[&["format", "name", "version", "summary", "rules"]];
const FORMAT: &str = "1";

pub(crate) struct Pack {
    pub(crate) about: About,
    pub(crate) rules: Vec<PackRule>,
}

impl Pack {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let root = yaml::parse(text)?;
        check_format(&root)?;
        let pack = Fields::of(&root, "a pack", KEYS)?;
        pack.require("format", FORMAT)?;
        let name = fields::name(pack.require("name", "my-pack")?)?;
        let version = pack.read("version", fields::text)?.unwrap_or("0.0.0");
        let list = pack.require("rules", "[...]")?;

        let mut names = Vec::new();
        let mut maps = Vec::new();
        for node in pack.items("rules") {
            let rule = Fields::of(node, "a rule", crate::rule::KEYS)?;
            let node = rule.require("name", "my-rule")?;
            let name = fields::name(node)?;
            if names.contains(&name) {
                let suggestion = "rename one, or list both patterns under one `match`";
                return Err(node.error(
                    &format!("there is already a rule named `{name}`"),
                    suggestion,
                ));
            }
            names.push(name);
            maps.push(rule);
        }
        if maps.is_empty() {
            return Err(list.error(
                "the pack has no rules",
                "add one with a `name`, a `title` and a `match`",
            ));
        }
        let (mut rules, mut settings) = (Vec::new(), Vec::new());
        for (map, name) in maps.iter().zip(&names) {
            let rule = PackRule::parse(map, name, &names)?;
            settings.extend(rule.settings);
            rules.push(rule);
        }
        Ok(Self {
            about: About::new(name, version, pack.prose("summary")?).settings(settings.leak()),
            rules,
        })
    }

    pub(crate) fn configure(&mut self, settings: &Settings) -> std::result::Result<(), String> {
        self.rules
            .iter_mut()
            .try_for_each(|rule| rule.configure(settings))
    }
}

/// Comes first, because a later format's keys would be reported as misspellings.
fn check_format(root: &Node) -> Result<()> {
    let Value::Map(children) = &root.value else {
        return Ok(());
    };
    for entry in children.chunks_exact(2) {
        if let (Value::Text("format"), Value::Text(format)) = (&entry[0].value, &entry[1].value)
            && *format != FORMAT
        {
            let suggestion =
                "write `format: 1`, or upgrade whydown if the pack is made for a later one";
            return Err(entry[0].error(&format!("format `{format}` is unknown"), suggestion));
        }
        if let (Value::Text("format"), Value::List(_) | Value::Map(_)) =
            (&entry[0].value, &entry[1].value)
        {
            return Err(entry[0].error("the format is not a number", "write `format: 1`"));
        }
    }
    Ok(())
}
