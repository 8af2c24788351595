//! Asks the binary for every name that a script can use.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::common::{Workspace, repository};

/// The keys of these objects are data.
const MAPS: [&str; 2] = ["subjects", "fields"];

const FAULT: &str = "2024-03-08T14:00:00Z Error from server: etcdserver: request timed out\n";
const PICTURE: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x02\0\0\0";
const CUT_ARCHIVE: &[u8] = b"\x1f\x8b\x08\0\0\0\0\0\0\x03\x4b";

/// One line for each name, such as `rule certs/expired`, `command analyze --format json` or `json report .period.last`.
pub(super) fn current() -> BTreeSet<String> {
    let mut survey = Survey {
        space: Workspace::new(),
        names: BTreeSet::new(),
    };
    survey.command(&[]);
    survey.plugins();
    survey.reports();
    survey.updates();
    survey.watch();
    survey.names
}

struct Survey {
    space: Workspace,
    names: BTreeSet<String>,
}

impl Survey {
    /// The flags of a command with their values and variables, and the same of its subcommands.
    fn command(&mut self, words: &[&str]) {
        let help = self.space.run(&[words, &["--help"]].concat()).stdout;
        let command = [&["command"], words].concat().join(" ");
        let mut option = command.clone();
        for paragraph in help.split("\n\n") {
            if let Some(list) = paragraph.strip_prefix("Commands:\n") {
                let entries = list
                    .lines()
                    .filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
                for name in entries.filter(|name| !["", "help"].contains(name)) {
                    self.command(&[words, &[name]].concat());
                }
            }
            for line in paragraph.lines().filter(|line| is_flag_line(line)) {
                let mut parts = line.split([' ', ',']).filter(|part| !part.is_empty());
                let value = if parts.clone().any(|part| part.starts_with('<')) {
                    " VALUE"
                } else {
                    ""
                };
                for flag in parts.by_ref().take_while(|part| part.starts_with('-')) {
                    option = format!("{command} {flag}");
                    self.names.insert(format!("{option}{value}"));
                }
            }
            let text = Vec::from_iter(paragraph.split_whitespace()).join(" ");
            for value in between(&text, "[possible values: ", ']')
                .into_iter()
                .flat_map(|list| list.split(", "))
            {
                self.names.insert(format!("{option} {value}"));
            }
            self.names
                .extend(between(&text, "[env: ", '=').map(|name| format!("{option} ${name}")));
        }
        self.names.insert(command);
    }

    fn plugins(&mut self) {
        let rules = self.document("rules", &["rules", "--format", "json"]);
        for rule in rules["rules"].as_array().unwrap() {
            self.names
                .insert(format!("rule {}", rule["id"].as_str().unwrap()));
        }
        self.space.write("broken.wasm", "no module");
        let list = [
            "plugin",
            "list",
            "--format",
            "json",
            "--plugins",
            "broken.wasm",
        ];
        for plugin in self.document("plugin-list", &list)["plugins"]
            .as_array()
            .unwrap()
        {
            let name = plugin["name"].as_str().unwrap();
            let page = self.space.run(&["explain", name]).stdout;
            let settings = page.lines().filter_map(|line| between(line, "--set ", '='));
            self.names
                .extend(settings.map(|setting| format!("setting {setting}")));
        }
    }

    /// Reports and events of input that has a little of everything, and a saved report that has every kind of finding.
    fn reports(&mut self) {
        self.space
            .write("in/a.log", FAULT)
            .write(
                "in/b.log",
                "Mar 08 14:00:01 m0 kubelet[1]: level=error msg=failed pod=a\n",
            )
            .write("in/c.prom", "# TYPE up gauge\nup{job=\"a\"} 1\n")
            .write(
                "in/d.yaml",
                "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n",
            )
            .write("in/e.png", PICTURE)
            .write("in/f.log.gz", CUT_ARCHIVE);
        let saved = repository("host/tests/frozen/report.json")
            .display()
            .to_string();
        for command in [["analyze", "in"], ["report", &saved]] {
            self.document("report", &[&command[..], &["--format", "json"]].concat());
            self.records(
                "report",
                &self
                    .space
                    .run(&[&command[..], &["--format", "jsonl"]].concat())
                    .stdout,
            );
        }
        self.records("events", &self.space.run(&["events", "in"]).stdout);
    }

    /// What lies deeper in an update is a finding's, as in a report.
    fn updates(&mut self) {
        let follow = ["analyze", "--follow", "-", "--format", "jsonl"];
        let lines = self.space.run_with_stdin(&follow, FAULT.as_bytes()).stdout;
        let first = parse(lines.lines().next().unwrap());
        let (kind, keys) = (
            first["type"].as_str().unwrap(),
            first.as_object().unwrap().keys(),
        );
        self.names
            .extend(keys.map(|key| format!("json report:{kind} .{key}")));
    }

    fn watch(&mut self) {
        self.space.write("inbox/a.log", FAULT);
        let watch = [
            "watch", "inbox", "--out", "out", "--once", "--settle", "10ms", "--format", "json",
        ];
        self.document("watch", &watch);
        self.keys("json index ", &parse(&self.space.read("out/index.json")));
    }

    fn document(&mut self, name: &str, arguments: &[&str]) -> Value {
        let document = parse(&self.space.run(arguments).stdout);
        self.keys(&format!("json {name} "), &document);
        document
    }

    fn records(&mut self, name: &str, lines: &str) {
        for record in lines.lines().map(parse) {
            self.keys(
                &format!("json {name}:{} ", record["type"].as_str().unwrap()),
                &record,
            );
        }
    }

    fn keys(&mut self, path: &str, value: &Value) {
        match value {
            Value::Array(items) => items
                .iter()
                .for_each(|item| self.keys(&format!("{path}[]"), item)),
            Value::Object(fields) => {
                for (key, value) in fields {
                    let path = format!("{path}.{key}");
                    if !MAPS.contains(&key.as_str()) {
                        self.keys(&path, value);
                    }
                    self.names.insert(path);
                }
            }
            _ => {}
        }
    }
}

/// A flag is indented by two or six spaces, and its description by ten.
fn is_flag_line(line: &str) -> bool {
    line.starts_with("  -") || line.starts_with("      --")
}

fn between<'a>(text: &'a str, opening: &str, closing: char) -> Option<&'a str> {
    text.split_once(opening)?.1.split(closing).next()
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_else(|error| panic!("{error}: {json}"))
}
