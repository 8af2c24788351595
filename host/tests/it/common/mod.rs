//! Runs the real binary, apart from the user's own config, plugins and cache.

#[cfg(unix)]
pub(crate) mod live;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use whydown::report::Report;

/// Shared by all tests, so that the built-in plugins are compiled once.
pub(crate) fn cache_home() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")
}

/// A path in the repository.
pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// The library, with the tests' cache.
pub(crate) fn builder() -> whydown::Builder {
    whydown::Analyzer::builder().cache(Some(cache_home().join("whydown")))
}

/// What a finished run printed.
#[derive(Debug)]
pub(crate) struct Finished {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// Standard output as a JSON report.
    pub(crate) fn report(&self) -> Report {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("no JSON report ({error}): {self:#?}"))
    }
}

/// A temporary folder in which the binary runs. Its config folder is `.config` in there.
pub(crate) struct Workspace(tempfile::TempDir);

impl Workspace {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and the folders above it.
    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    /// Unpacks a `.tar.gz` into it.
    pub(crate) fn unpack(&self, archive: &Path) {
        let packed = flate2::read::GzDecoder::new(std::fs::File::open(archive).unwrap());
        tar::Archive::new(packed).unpack(self.0.path()).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_whydown"));
        command.args(arguments).current_dir(self.0.path());
        command
            .env("XDG_CACHE_HOME", cache_home())
            .env("XDG_CONFIG_HOME", self.path(".config"));
        command
            .env_remove("WHYDOWN_CONFIG")
            .env_remove("WHYDOWN_LOG")
            .env_remove("NO_COLOR");
        command
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Finished {
        self.run_with_stdin(arguments, b"")
    }

    pub(crate) fn run_with_stdin(&self, arguments: &[&str], stdin: &[u8]) -> Finished {
        finish(&mut self.command(arguments), stdin)
    }

    /// Runs `analyze --format json` with these arguments.
    pub(crate) fn analyze(&self, arguments: &[&str]) -> Report {
        self.run(&[&["analyze", "--format", "json"], arguments].concat())
            .report()
    }
}

pub(crate) fn finish(command: &mut Command, stdin: &[u8]) -> Finished {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut pipe = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The program may end without reading it.
        scope.spawn(move || drop(pipe.write_all(stdin)));
        child.wait_with_output().unwrap()
    });
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).expect("the output is UTF-8");
    Finished {
        status: output.status.code().expect("it was not killed"),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

/// The rules of a report's alarms, sorted, each once.
pub(crate) fn alarms(report: &Report) -> Vec<&str> {
    let rules: std::collections::BTreeSet<&str> =
        report.alarms().map(|alarm| alarm.rule.as_str()).collect();
    rules.into_iter().collect()
}
