//! `--cluster`, `collect` and `kubectl-whydown`, against an API on loopback. `.ci/cluster` tries a real one.

mod access;
mod api;
mod bundle;
mod gaps;
mod objects;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use whydown::report::Report;

use self::api::{Answer, Api, Request};
use crate::common::{Finished, Workspace, cache_home, finish};

const TOKEN: &str = "plainly-worded-login";
const BUNDLE: &str = "cluster.tar.gz";

/// An API, and a folder with a kubeconfig that leads to it.
struct Cluster {
    api: Api,
    home: Workspace,
}

impl Cluster {
    fn new(
        objects: Vec<Value>,
        quirk: impl Fn(&Request) -> Option<Answer> + Send + Sync + 'static,
    ) -> Self {
        let cluster = Self {
            api: Api::start(objects, quirk),
            home: Workspace::new(),
        };
        cluster.log_in(&json!({"token": TOKEN}));
        cluster
    }

    fn kubeconfig(&self, user: &Value) -> Value {
        json!({
            "current-context": "lab",
            "clusters": [{"name": "lab", "cluster": {"server": format!("http://{}", self.api.address)}}],
            "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": "me", "namespace": "shop"}}],
            "users": [{"name": "me", "user": user}],
        })
    }

    fn log_in(&self, user: &Value) {
        self.home
            .write("kubeconfig", self.kubeconfig(user).to_string());
    }

    /// Nothing of the environment is passed on, so no default can lead to another cluster or a proxy.
    fn command_of(&self, program: &Path, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.home.path(""));
        command.env_clear().env("XDG_CACHE_HOME", cache_home());
        command.env("HOME", self.home.path(""));
        command.env("KUBECONFIG", self.home.path("kubeconfig"));
        command
    }

    fn command(&self, arguments: &[&str]) -> Command {
        self.command_of(Path::new(env!("CARGO_BIN_EXE_whydown")), arguments)
    }

    fn run(&self, arguments: &[&str]) -> Finished {
        finish(&mut self.command(arguments), b"")
    }

    /// Saves the bundle, and returns its report, which must end with this status.
    #[track_caller]
    fn diagnose(&self, flags: &[&str], status: i32) -> Report {
        let collected = self.run(&[&["collect", "-o", BUNDLE, "--force"], flags].concat());
        assert_eq!(collected.status, 0, "{collected:#?}");
        let analyzed = self.run(&["analyze", BUNDLE, "--format", "json"]);
        assert_eq!(
            analyzed.status, status,
            "{}{}",
            analyzed.stdout, analyzed.stderr
        );
        analyzed.report()
    }

    /// Those of the saved bundle, by their path from its root.
    fn files(&self) -> BTreeMap<String, String> {
        let file = std::fs::File::open(self.home.path(BUNDLE)).unwrap();
        let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(file));
        let mut files = BTreeMap::new();
        for entry in archive.entries().unwrap() {
            let (mut entry, mut content) = (entry.unwrap(), String::new());
            entry.read_to_string(&mut content).unwrap();
            let path = entry.path().unwrap().display().to_string();
            files.insert(path.replacen("whydown-bundle/", "", 1), content);
        }
        files
    }
}

/// What a report says of one kind of gap.
#[track_caller]
fn gap<'a>(report: &'a Report, id: &str) -> &'a str {
    let rule = format!("collect/{id}");
    let found = report.not_checked.iter().find(|gap| gap.rule == rule);
    &found
        .unwrap_or_else(|| panic!("no {rule} in {:#?}", report.not_checked))
        .reason
}
