//! Times a full diagnosis beside the tools that people would otherwise use on the same input.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::{root, workload};

const RUNS: usize = 9;
/// A large team's own rules, on top of the built-in ones.
const MORE_RULES: usize = 300;
/// lnav takes minutes over a bundle's thousands of files.
const LNAV_FILES: usize = 10;
const LNAV_QUERY: &str =
    ";SELECT count(*) FROM all_logs WHERE log_raw_text LIKE '%is starting a new election%'";

struct Bench {
    whydown: PathBuf,
    folder: PathBuf,
    literals: PathBuf,
}

/// `WHYDOWN` names another binary to time, and `LITERALS` another pattern file for ripgrep.
pub(crate) fn run(paths: &[String]) -> Result<()> {
    let folder = root().join("target/bench");
    fs::create_dir_all(&folder)?;
    let whydown = crate::whydown()?;
    let mut bench = Bench {
        whydown,
        literals: folder.join("literals.txt"),
        folder,
    };
    match std::env::var_os("LITERALS") {
        Some(file) => bench.literals = file.into(),
        None => bench.write_literals()?,
    }
    let inputs = if paths.is_empty() {
        workload::prepare(&bench.folder)?
    } else {
        paths.iter().map(PathBuf::from).collect()
    };
    println!(
        "Medians of {RUNS} alternating runs, after one to warm up. The ratio is whydown's time over the peer's.\n"
    );
    println!(
        "| Input | whydown | Peak memory | Peer | Its time | Ratio |\n|---|---|---|---|---|---|"
    );
    inputs.iter().try_for_each(|input| bench.compare(input))?;
    bench.compare_many_rules()?;
    let cold = bench.folder.join("cold-cache");
    let first_run = |_| {
        drop(fs::remove_dir_all(&cold));
        time(
            bench
                .analyze(&root().join("examples/evidence/single-node-etcd"))
                .env("XDG_CACHE_HOME", &cold),
        )
    };
    println!(
        "\nThe first run, which compiles the plugins: {}",
        show(median((0..3).map(first_run).collect::<Result<_>>()?))
    );
    Ok(())
}

impl Bench {
    fn whydown(&self) -> Command {
        crate::isolated(&self.whydown)
    }

    fn analyze(&self, input: &Path) -> Command {
        let mut command = self.whydown();
        command.arg("analyze").arg(input);
        command
    }

    /// ripgrep gets the literals that the plugins subscribe to.
    fn write_literals(&self) -> Result<()> {
        let listed = self
            .whydown()
            .args(["plugin", "list", "--format", "json"])
            .output()
            .context("cannot run whydown")?;
        let listed: serde_json::Value = serde_json::from_slice(&listed.stdout)?;
        let plugins = listed["plugins"]
            .as_array()
            .context("whydown lists no plugins")?;
        let literals = plugins
            .iter()
            .filter_map(|plugin| plugin["literals"].as_array())
            .flatten();
        Ok(fs::write(
            &self.literals,
            literals
                .filter_map(|literal| Some(format!("{}\n", literal.as_str()?)))
                .collect::<String>(),
        )?)
    }

    fn peers(&self, input: &Path) -> Vec<(&'static str, Command)> {
        let command = |program: &str, arguments: &[&str], paths: &[PathBuf]| {
            let mut command = Command::new(program);
            command
                .args(arguments)
                .args(paths)
                .env("HOME", &self.folder)
                .env("XDG_CONFIG_HOME", &self.folder);
            command
        };
        let listed = fs::read_dir(input)
            .map(|entries| entries.flatten().map(|entry| entry.path()).collect());
        let files: Vec<PathBuf> = listed.unwrap_or_else(|_| vec![input.into()]);
        let has_ending =
            |file: &PathBuf, ending: &str| file.extension().is_some_and(|known| known == ending);
        match &files[..] {
            [file] if has_ending(file, "xz") => {
                return vec![("`xz -dc`", command("xz", &["-dc"], &files))];
            }
            [file] if has_ending(file, "gz") => {
                return vec![("`gzip -dc`", command("gzip", &["-dc"], &files))];
            }
            _ => {}
        }
        let mut peers = vec![(
            "`rg -a -c -F -f`",
            command(
                "rg",
                &["-a", "-c", "-F", "-f"],
                &[self.literals.clone(), input.into()],
            ),
        )];
        let logs: Vec<PathBuf> = files
            .iter()
            .filter(|file| has_ending(file, "log"))
            .cloned()
            .collect();
        if (1..=LNAV_FILES).contains(&logs.len()) {
            peers.push((
                "`lnav -n`",
                command("lnav", &["-n", "-c", LNAV_QUERY], &logs),
            ));
        }
        peers
    }

    fn compare(&self, input: &Path) -> Result<()> {
        let name = input.file_name().unwrap_or(input.as_os_str()).display();
        for (peer, mut command) in self.peers(input) {
            if let Err(error) = time(&mut command) {
                eprintln!("leaving out {peer}: {error:#}");
                continue;
            }
            time(&mut self.analyze(input))?;
            let pair = |_| Ok((time(&mut self.analyze(input))?, time(&mut command)?));
            let (ours, theirs): (Vec<_>, Vec<_>) = (0..RUNS).map(pair).collect::<Result<_>>()?;
            let (ours, theirs) = (median(ours), median(theirs));
            let memory = self
                .peak_megabytes(input)
                .map_or("?".into(), |megabytes| format!("{megabytes} MB"));
            println!(
                "| {name} | {} | {memory} | {peer} | {} | {:.2} |",
                show(ours),
                show(theirs),
                ours.div_duration_f64(theirs)
            );
        }
        Ok(())
    }

    /// Start-up must not grow with the rules.
    fn compare_many_rules(&self) -> Result<()> {
        let packs = self.folder.join("packs");
        drop(fs::remove_dir_all(&packs));
        workload::write_packs(&packs, MORE_RULES)?;
        let ticket = root().join("examples/evidence/single-node-etcd");
        let with_more = || time(self.analyze(&ticket).arg("--plugins").arg(&packs));
        with_more()?;
        let pair = |_| Ok((with_more()?, time(&mut self.analyze(&ticket))?));
        let (more, shipped): (Vec<_>, Vec<_>) = (0..RUNS).map(pair).collect::<Result<_>>()?;
        println!(
            "\nA ticket with {MORE_RULES} more rules: {}, against {}",
            show(median(more)),
            show(median(shipped))
        );
        Ok(())
    }

    /// As GNU time reports it.
    fn peak_megabytes(&self, input: &Path) -> Option<u64> {
        let mut timed = crate::isolated(Path::new("/usr/bin/time"));
        timed
            .args(["-f", "%M"])
            .arg(&self.whydown)
            .arg("analyze")
            .arg(input);
        let kibibytes: u64 = String::from_utf8(timed.output().ok()?.stderr)
            .ok()?
            .lines()
            .last()?
            .parse()
            .ok()?;
        Some(kibibytes * 1024 / 1_000_000)
    }
}

fn time(command: &mut Command) -> Result<Duration> {
    let program = command.get_program().display().to_string();
    let began = Instant::now();
    let status = command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .status()
        .with_context(|| format!("cannot run {program}"))?;
    // 1 is an alarm to whydown, and no match to ripgrep. 3 is whydown's `inconclusive`.
    ensure!(
        matches!(status.code(), Some(0 | 1 | 3)),
        "{program} failed: {status}"
    );
    Ok(began.elapsed())
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn show(time: Duration) -> String {
    if time < Duration::from_secs(1) {
        format!("{} ms", time.as_millis())
    } else {
        format!("{:.2} s", time.as_secs_f64())
    }
}
