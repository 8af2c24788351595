//! Makes the benchmark's own inputs from the example evidence. They are the same on every run.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

const MIXED_BYTES: usize = 500_000_000;
const DENSE_BYTES: usize = 200_000_000;
const PACKED_BYTES: usize = 80_000_000;

/// What a healthy control plane writes all day. `#` stands for a number.
const CHATTER: &[&str] = &[
    r##"httplog.go:132] "HTTP" verb="GET" URI="/api/v1/namespaces/team-#/configmaps?limit=500" latency="#ms" userAgent="operator/v0.0.0 (linux/amd64)" resp=200"##,
    r#"event.go:298] Event(v1.ObjectReference{Kind:"Deployment", Namespace:"openshift-app-#", Name:"web"}): type: 'Normal' reason: 'ScalingReplicaSet' Scaled up replica set web-# to 2"#,
    "request.go:697] Waited for #ms due to client-side throttling, not priority and fairness, request: GET:https://172.30.0.1:443/api/v1/namespaces/team-#/secrets",
    "reflector.go:351] Caches populated for *v1.Endpoints from k8s.io/client-go/informers/factory.go:#",
    r#"status_controller.go:218] clusteroperator/console diff {"status":{"conditions":[{"message":"All is well","status":"False","type":"Degraded"}]}} generation #"#,
    "leaderelection.go:260] successfully renewed lease team-#/controller-lock",
];
/// One line in a thousand is one that a plugin subscribes to, as in a healthy must-gather.
const RARE: &str = "controller.go:88] watch # ended: Get \"https://172.30.0.1:443/api\": dial tcp 172.30.0.1:443: connect: connection refused";

/// Writes them into `folder` unless they are there: many quiet logs, one log in which nearly every line
/// matters, a packed bundle, and a short ticket.
pub(crate) fn prepare(folder: &Path) -> Result<Vec<PathBuf>> {
    let ticket = crate::root().join("examples/evidence/single-node-etcd");
    let [mixed, dense, bundle, packed] =
        ["mixed", "dense.log", "bundle", "bundle.tar.xz"].map(|name| folder.join(name));
    if !packed.exists() {
        eprintln!("writing the inputs to {}", folder.display());
        write_mixed(&mixed, MIXED_BYTES)?;
        write_dense(&fs::read_to_string(ticket.join("etcd.log"))?, &dense)?;
        write_mixed(&bundle, PACKED_BYTES)?;
        crate::run(
            Command::new("tar")
                .current_dir(folder)
                .env("XZ_OPT", "-2 -T1")
                .args(["-cJf", "partial", "bundle"]),
        )?;
        fs::remove_dir_all(bundle)?;
        fs::rename(folder.join("partial"), &packed)?;
    }
    Ok(vec![mixed, dense, packed, ticket])
}

/// Copies the built-in packs into `folder` under new names, until the copies hold this many rules.
pub(crate) fn write_packs(folder: &Path, rules: usize) -> Result<()> {
    let mut packs: Vec<PathBuf> = Vec::new();
    for entry in fs::read_dir(crate::root().join("plugins/packs"))? {
        packs.push(entry?.path());
    }
    packs.sort();
    let mut written = 0;
    for (number, pack) in packs.iter().cycle().enumerate() {
        if written >= rules {
            break;
        }
        let copy = folder.join(format!("copy-{number}"));
        fs::create_dir_all(&copy)?;
        for entry in fs::read_dir(pack)? {
            let entry = entry?;
            let mut text = fs::read_to_string(entry.path())?;
            if entry.file_name() == "pack.yaml" {
                text = text.replacen("\nname: ", &format!("\nname: copy-{number}-"), 1);
            } else if entry
                .path()
                .extension()
                .is_some_and(|extension| extension == "yaml")
            {
                written += 1;
            }
            fs::write(copy.join(entry.file_name()), text)?;
        }
    }
    Ok(())
}

fn write_mixed(folder: &Path, bytes: usize) -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut random = move |below: u64| rng.u64(..below);
    let (mut written, mut pod) = (0, 0);
    while written < bytes {
        // Most containers write little, and a few write most.
        let lines = if random(50) == 0 {
            5000 + random(10_000)
        } else {
            random(200)
        };
        let mut log = String::new();
        for line in 0..lines {
            let template = if random(1000) == 0 {
                RARE
            } else {
                CHATTER[random(CHATTER.len() as u64) as usize]
            };
            let second = line * 3600 / lines;
            let time = format!(
                "10:{:02}:{:02}.{:06}",
                second / 60,
                second % 60,
                random(1_000_000)
            );
            let message = template.replace('#', &random(10_000).to_string());
            writeln!(log, "2024-03-08T{time}000Z I0308 {time}       1 {message}")?;
        }
        let logs = folder.join(format!(
            "namespaces/team-{}/pods/app-{pod}/app/app/logs",
            pod % 60
        ));
        fs::create_dir_all(&logs)?;
        fs::write(logs.join("current.log"), &log)?;
        (written, pod) = (written + log.len(), pod + 1);
    }
    Ok(())
}

/// Repeats the log's last minute, each time a minute later.
fn write_dense(log: &str, path: &Path) -> Result<()> {
    const TIME_KEY: &str = "\"ts\":\"";
    let minute = log
        .rsplit_once(TIME_KEY)
        .and_then(|(_, time)| time.get(..16))
        .context("the example log has no times")?;
    let lines: String = log
        .split_inclusive('\n')
        .filter(|line| line.contains(minute))
        .collect();
    let mut out = BufWriter::new(File::create(path)?);
    for at in 0..DENSE_BYTES / lines.len() {
        let (month, day) = (1 + at / (1440 * 28), 1 + at / 1440 % 28);
        let later = format!(
            "2024-{month:02}-{day:02}T{:02}:{:02}",
            at / 60 % 24,
            at % 60
        );
        out.write_all(lines.replace(minute, &later).as_bytes())?;
    }
    Ok(out.flush()?)
}
