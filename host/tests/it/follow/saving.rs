//! The output files while following goes on, and when it is cut off.

use super::*;

fn saved_alarms(workspace: &Workspace, name: &str) -> usize {
    Report::from_json(&workspace.read(name))
        .unwrap()
        .alarms()
        .count()
}

#[test]
fn the_files_hold_all_that_has_been_told_so_a_kill_loses_nothing() {
    let workspace = Workspace::new();
    workspace.write("logs/node.log", down("a"));
    let mut running = follow(
        &workspace,
        &["logs", "-o", "logs/now.html", "-o", "logs/now.txt"],
    );
    wait_for_alarm(&mut running, "a");
    assert_eq!(saved_alarms(&workspace, "final.json"), 1);
    append(&workspace.path("logs/node.log"), down("b"));
    wait_for_alarm(&mut running, "b");
    assert!(workspace.read("logs/now.html").contains("server b"));
    // A count is no update, and reaches the file all the same.
    append(
        &workspace.path("logs/node.log"),
        nfs(1, "b", "not responding"),
    );
    let counts = || {
        let report = Report::from_json(&workspace.read("final.json")).unwrap();
        report.alarms().map(|alarm| alarm.count).sum::<u64>()
    };
    running.wait_until("count", |_| counts() == 3);
    running.wait_until("own reports left out", |_| {
        workspace
            .read("final.json")
            .matches("whydown's own")
            .count()
            == 2
    });
    assert_eq!((running.stop(Signal::KILL), counts()), (None, 3));
}

#[test]
fn pages_show_paths_from_the_input_on() {
    let workspace = Workspace::new();
    workspace.write("logs/node.log", down("a"));
    let folder = workspace.path("logs").display().to_string();
    let mut running = follow(&workspace, &[&folder, "-o", "now.md"]);
    wait_for_alarm(&mut running, "a");
    let page = workspace.read("now.md");
    assert!(
        page.contains("node.log:1") && !page.contains(&folder),
        "{page}"
    );
}

#[test]
fn a_hangup_ends_it_with_its_report() {
    let workspace = Workspace::new();
    workspace.write("node.log", down("a"));
    let mut running = follow(&workspace, &["node.log"]);
    wait_for_alarm(&mut running, "a");
    append(&workspace.path("node.log"), down("b").trim_end());
    assert_eq!(running.stop(Signal::HUP), Some(1));
    assert_eq!(saved_alarms(&workspace, "final.json"), 2);
}

#[test]
fn under_nohup_a_hangup_changes_nothing() {
    let workspace = Workspace::new();
    workspace.write("node.log", down("a"));
    let plain = command(&workspace, &["node.log"]);
    let mut nohup = Command::new("nohup");
    nohup.arg(plain.get_program()).args(plain.get_args());
    nohup.envs(
        plain
            .get_envs()
            .filter_map(|(key, value)| Some((key, value?))),
    );
    let mut running = Running::start(nohup.current_dir(workspace.path("")));
    wait_for_alarm(&mut running, "a");
    running.signal(Signal::HUP);
    for server in ["b", "c", "d"] {
        append(&workspace.path("node.log"), down(server));
        wait_for_alarm(&mut running, server);
    }
    assert_eq!(interrupt(&workspace, &mut running).len(), 4);
}

#[test]
#[cfg(target_os = "linux")]
fn the_files_get_their_report_when_standard_output_fails() {
    let workspace = Workspace::new();
    workspace.write("node.log", down("a") + down("b").trim_end());
    let full = |_| File::create("/dev/full").unwrap().into();
    let mut running = Running::start_with(&mut command(&workspace, &["node.log"]), full);
    assert_eq!(running.wait(), Some(2));
    assert_eq!(saved_alarms(&workspace, "final.json"), 2);
}

#[test]
#[cfg(target_os = "linux")]
fn a_pipe_gets_one_report_at_the_end() {
    let workspace = Workspace::new();
    let arguments = [
        "analyze",
        "-f",
        "-",
        "--format",
        "json",
        "-o",
        "/dev/stderr",
    ];
    let run = workspace.run_with_stdin(&arguments, b"etcdserver: leader changed\n");
    assert_eq!(run.stderr.matches("\"root_causes\"").count(), 1, "{run:#?}");
}
