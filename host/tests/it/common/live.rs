//! Runs the real binary in the background, and waits for what it does.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Once;
use std::time::{Duration, Instant};

pub(crate) use rustix::process::Signal;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(180);

/// A rule pack whose fault can appear, get worse and recover.
pub(crate) const PACK: &str = r"
format: 1
name: storage
rules:
  - name: nfs-timeout
    title: The NFS server {server} does not answer
    severity: warning
    match:
      - regex: 'nfs: server (?<server>\S+) not responding'
      - regex: 'nfs: server (?<server>\S+) timed out'
        severity: critical
    recovery:
      - regex: 'nfs: server (?<server>\S+) OK'
";

/// A journal line about an NFS server, for [`PACK`].
pub(crate) fn nfs(second: u32, server: &str, news: &str) -> String {
    format!("2024-03-04T08:15:{second:02}+00:00 worker-b kernel: nfs: server {server} {news}\n")
}

pub(crate) fn append(path: &Path, content: impl AsRef<[u8]>) {
    File::options()
        .create(true)
        .append(true)
        .open(path)
        .unwrap()
        .write_all(content.as_ref())
        .unwrap();
}

/// A text file that takes no room and cannot be read to its end in any test's time.
pub(crate) fn write_endless(path: &Path) {
    append(path, "a line of text\n".repeat(1000));
    File::options()
        .write(true)
        .open(path)
        .unwrap()
        .set_len(1 << 40)
        .unwrap();
}

pub(crate) fn gzip(content: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(content).unwrap();
    encoder.finish().unwrap()
}

/// Killed when it is dropped.
pub(crate) struct Running {
    pub child: Child,
    output: tempfile::TempDir,
}

impl Running {
    pub(crate) fn start(command: &mut Command) -> Self {
        Self::start_with(command, |stdout| File::create(stdout).unwrap().into())
    }

    pub(crate) fn start_with(command: &mut Command, stdout: impl FnOnce(PathBuf) -> Stdio) -> Self {
        // Or each test that starts at the same time would compile the plugins.
        static FILL_CACHE: Once = Once::new();
        FILL_CACHE.call_once(|| drop(crate::common::builder().build().unwrap()));
        let output = tempfile::tempdir().unwrap();
        command
            .stdin(Stdio::piped())
            .stdout(stdout(output.path().join("stdout")));
        command.stderr(File::create(output.path().join("stderr")).unwrap());
        Self {
            child: command.spawn().unwrap(),
            output,
        }
    }

    /// The whole lines so far.
    fn read(&self, name: &str) -> String {
        let mut bytes = fs::read(self.output.path().join(name)).unwrap_or_default();
        bytes.truncate(memchr::memrchr(b'\n', &bytes).map_or(0, |newline| newline + 1));
        String::from_utf8(bytes).unwrap()
    }

    pub(crate) fn stdout(&self) -> String {
        self.read("stdout")
    }

    pub(crate) fn stderr(&self) -> String {
        self.read("stderr")
    }

    pub(crate) fn json_lines(&self) -> Vec<serde_json::Value> {
        self.stdout()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    pub(crate) fn feed(&mut self, content: impl AsRef<[u8]>) {
        self.child
            .stdin
            .as_mut()
            .unwrap()
            .write_all(content.as_ref())
            .unwrap();
    }

    /// Fails at once if the program ends first.
    #[track_caller]
    pub(crate) fn wait_until(&mut self, what: &str, mut condition: impl FnMut(&mut Self) -> bool) {
        let began = Instant::now();
        loop {
            let ended = self.child.try_wait().unwrap();
            if condition(self) {
                return;
            }
            assert!(
                ended.is_none() && began.elapsed() < PATIENCE,
                "no {what} ({ended:?})\n--- stdout\n{}--- stderr\n{}",
                self.stdout(),
                self.stderr()
            );
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    #[track_caller]
    pub(crate) fn wait_for(&mut self, text: &str) {
        self.wait_until(text, |running| running.stdout().contains(text));
    }

    #[track_caller]
    pub(crate) fn wait_for_stderr(&mut self, text: &str) {
        self.wait_until(text, |running| running.stderr().contains(text));
    }

    pub(crate) fn signal(&self, signal: Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), signal)
            .unwrap();
    }

    /// The exit status, or `None` if a signal ended it.
    #[track_caller]
    pub(crate) fn wait(&mut self) -> Option<i32> {
        self.wait_until("exit", |running| running.status().is_some());
        self.status()?.code()
    }

    pub(crate) fn status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().unwrap()
    }

    #[track_caller]
    pub(crate) fn stop(&mut self, signal: Signal) -> Option<i32> {
        self.signal(signal);
        self.wait()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}
