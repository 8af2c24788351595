//! Files that are rotated, replaced, copied and rewritten between two looks.

use std::time::Duration;

use super::*;
use crate::common::alarms;

/// Without a time or a host, so that only its place in a file tells it from a copy.
fn bare(server: &str) -> String {
    format!("nfs: server {server} not responding\n")
}

fn rename(workspace: &Workspace, from: &str, to: &str) {
    fs::rename(workspace.path(from), workspace.path(to)).unwrap();
}

fn replace(workspace: &Workspace, path: &str, content: impl AsRef<[u8]>) {
    workspace.write("next", content);
    rename(workspace, "next", path);
}

/// Stops, and gives each server as often as it was counted.
#[track_caller]
fn servers(workspace: &Workspace, running: &mut Running) -> String {
    let found = interrupt(workspace, running);
    found
        .iter()
        .map(|it| it.split(' ').next().unwrap())
        .collect()
}

/// Does `changes` between two looks.
fn unseen(running: &Running, changes: impl FnOnce()) {
    running.signal(Signal::STOP);
    changes();
    running.signal(Signal::CONT);
}

#[test]
fn several_rotations_between_two_looks_lose_nothing() {
    for input in ["logs", "logs/0.log"] {
        let workspace = Workspace::new();
        workspace.write("logs/0.log", bare("a"));
        let mut running = follow(&workspace, &[input]);
        wait_for_alarm(&mut running, "a");
        unseen(&running, || {
            workspace
                .write("logs/0.log.3.gz", gzip((bare("a") + &bare("b")).as_bytes()))
                .write("logs/0.log.2.gz", gzip(bare("c").as_bytes()))
                .write("logs/0.log.1", bare("d"));
            replace(&workspace, "logs/0.log", bare("e"));
        });
        for server in ["b", "c", "d", "e"] {
            wait_for_alarm(&mut running, server);
        }
        unseen(&running, || {
            rename(&workspace, "logs/0.log.3.gz", "logs/0.log.4.gz");
            rename(&workspace, "logs/0.log.2.gz", "logs/0.log.3.gz");
            workspace.write("logs/0.log.2.gz", gzip(bare("d").as_bytes()));
            rename(&workspace, "logs/0.log", "logs/0.log.1");
            workspace.write("logs/0.log", bare("f"));
        });
        wait_for_alarm(&mut running, "f");
        assert_eq!(servers(&workspace, &mut running), "abcdef", "{input}");
    }
}

#[test]
fn a_named_files_older_rotations_stay_out() {
    let workspace = Workspace::new();
    workspace
        .write("0.log", bare("a"))
        .write("0.log.1", bare("x"))
        .write("0.log.2.gz", gzip(bare("y").as_bytes()));
    let mut running = follow(&workspace, &["0.log"]);
    wait_for_alarm(&mut running, "a");
    rename(&workspace, "0.log.2.gz", "0.log.3.gz");
    workspace.write("0.log.2.gz", gzip(bare("x").as_bytes()));
    rename(&workspace, "0.log", "0.log.1");
    workspace.write("0.log", bare("b"));
    wait_for_alarm(&mut running, "b");
    assert_eq!(servers(&workspace, &mut running), "ab");
}

#[test]
fn a_longer_copy_that_takes_a_files_place_adds_only_its_new_lines() {
    let workspace = Workspace::new();
    let mut text = bare("a").repeat(3);
    workspace.write("logs/api.log", &text);
    let mut running = follow(&workspace, &["logs"]);
    wait_for_alarm(&mut running, "a");
    // As rsync does, under a name that is seen for a while.
    text += &bare("b");
    workspace.write("logs/.api.log.Xk3b9Q", &text);
    wait_for_alarm(&mut running, "b");
    rename(&workspace, "logs/.api.log.Xk3b9Q", "logs/api.log");
    text += &bare("c");
    replace(&workspace, "logs/api.log", &text);
    wait_for_alarm(&mut running, "c");
    // As `cp` and `>` do, with a look half way.
    workspace
        .write("logs/api.log", bare("a"))
        .write("logs/other.log", bare("d"));
    wait_for_alarm(&mut running, "d");
    text += &bare("e");
    workspace.write("logs/api.log", &text);
    wait_for_alarm(&mut running, "e");
    fs::remove_file(workspace.path("logs/api.log")).unwrap();
    append(&workspace.path("logs/other.log"), bare("f"));
    wait_for_alarm(&mut running, "f");
    workspace.write("logs/api.log", text + &bare("g"));
    let found = interrupt(&workspace, &mut running);
    assert_eq!(found.len(), 9, "{found:?}");
    assert_eq!(found[8], "g logs/api.log:7");
}

#[test]
fn a_file_that_is_written_over_is_read_again() {
    let scrape = |has_leader: u8| {
        format!(
            "etcd_server_has_leader {has_leader}\netcd_server_id{{server_id=\"ecaea535f38f617a\"}} 1\n{}",
            "process_start_time_seconds 1.7981868e+09\n".repeat(9)
        )
    };
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let workspace = Workspace::new();
    workspace
        .write("logs/m0.prom", scrape(1))
        .write("logs/journal.gz", gzip(bare("a").as_bytes()))
        .write("logs/windows.log", utf16(&format!("\u{feff}{}", bare("b"))));
    let mut running = follow(&workspace, &["logs"]);
    wait_for_alarm(&mut running, "b");
    workspace.write("logs/m0.prom", scrape(0));
    replace(&workspace, "logs/journal.gz", gzip(bare("c").as_bytes()));
    append(&workspace.path("logs/windows.log"), utf16(&bare("d")));
    for text in ["server c ", "server d ", "etcd-election/quorum-lost"] {
        running.wait_for(text);
    }
    assert_eq!(running.stop(Signal::TERM), Some(1));
    let report = Report::from_json(&workspace.read("final.json")).unwrap();
    assert_eq!(
        alarms(&report),
        ["etcd-election/quorum-lost", "storage/nfs-timeout"]
    );
    let of_servers = report
        .alarms()
        .filter(|it| it.rule == "storage/nfs-timeout");
    assert_eq!(Vec::from_iter(of_servers.map(|it| it.count)), [1; 4]);
}

#[test]
fn an_archive_that_stalls_and_goes_on_is_whole_in_the_end() {
    let workspace = Workspace::new();
    let whole = gzip((bare("a") + &"a line\n".repeat(999) + &bare("b")).as_bytes());
    let (first, rest) = whole.split_at(whole.len() / 2);
    workspace.write("logs/old.gz", first);
    let mut running = follow(&workspace, &["logs"]);
    running.wait_for("cut short");
    append(&workspace.path("logs/old.gz"), rest);
    assert_eq!(
        interrupt(&workspace, &mut running),
        ["a logs/old.gz:1", "b logs/old.gz:1001"]
    );
}

#[test]
fn a_line_whose_copies_arrive_in_different_looks_counts_once() {
    let workspace = Workspace::new();
    workspace.write("logs/journal.log", down("a") + &down("b"));
    let mut running = follow(&workspace, &["logs"]);
    wait_for_alarm(&mut running, "b");
    workspace.write("logs/messages", down("b") + &down("c"));
    wait_for_alarm(&mut running, "c");
    // As `journalctl -n 2 > journal.log` in a loop does.
    workspace.write("logs/journal.log", down("b") + &down("d"));
    wait_for_alarm(&mut running, "d");
    // And this did happen twice.
    append(&workspace.path("logs/journal.log"), down("d"));
    assert_eq!(servers(&workspace, &mut running), "abcdd");
}

#[test]
fn fuzz_no_run_of_rotations_loses_or_repeats_a_line() {
    for seed in 0..3 {
        let (workspace, mut random) = (Workspace::new(), fastrand::Rng::with_seed(seed));
        let (log, mut written) = (workspace.path("logs/0.log"), 1);
        workspace.write("logs/0.log", bare("a"));
        let mut running = follow(&workspace, &[["logs", "logs/0.log"][seed as usize % 2]]);
        wait_for_alarm(&mut running, "a");
        for round in 0..40 {
            for _ in 0..random.usize(1..5) {
                written += 1;
                append(&log, format!("line {written}: {}", bare("a")));
            }
            let rotated = format!("logs/0.log.{round}");
            match random.u8(..5) {
                0 => rename(&workspace, "logs/0.log", &rotated),
                1 => drop(
                    workspace
                        .write(&rotated, fs::read(&log).unwrap())
                        .write("logs/0.log", ""),
                ),
                2 => {
                    workspace.write(&(rotated + ".gz"), gzip(&fs::read(&log).unwrap()));
                    fs::remove_file(&log).unwrap();
                }
                3 => replace(&workspace, "logs/0.log", fs::read(&log).unwrap()),
                _ => {}
            }
            std::thread::sleep(Duration::from_millis(random.u64(..150)));
        }
        assert_eq!(
            servers(&workspace, &mut running).len(),
            written,
            "seed {seed}"
        );
    }
}
