//! Links are never followed. One whose target could be evidence, and is not in the input, is a problem.
#![cfg(unix)]

use std::os::unix::fs::symlink;

use whydown::report::Report;

use super::packing::tar;
use super::{FAULT, assert_problem, faults, problems};
use crate::common::Workspace;

/// The reports on the same files and links as a folder, in a tar, and in a zip.
fn reports(files: &[&str], links: &[(&str, &str)]) -> [Report; 3] {
    let space = Workspace::new();
    space.write("outside.log", FAULT);
    let mut tarred = tar::Builder::new(Vec::new());
    let mut zipped = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    for (link, target) in links {
        let path = space.path(&format!("in/{link}"));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        symlink(target, path).unwrap();
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(tar::EntryType::Symlink);
        header.set_size(0);
        tarred.append_link(&mut header, link, target).unwrap();
        zipped.add_symlink(*link, *target, options).unwrap();
    }
    let mut tarred = tarred.into_inner().unwrap();
    for file in files {
        space.write(&format!("in/{file}"), "all is well\n");
        tarred.extend(tar(&[(file, b"all is well\n".to_vec())]));
        zipped.start_file(*file, options).unwrap();
        std::io::Write::write_all(&mut zipped, b"all is well\n").unwrap();
    }
    space
        .write("in.tar", tarred)
        .write("in.zip", zipped.finish().unwrap().into_inner());
    ["in", "in.tar", "in.zip"].map(|input| space.analyze(&[input]))
}

#[test]
fn a_link_to_what_could_be_evidence_is_a_problem_and_is_not_followed() {
    for (link, target) in [
        ("kubelet.log", "../outside.log"),
        (
            "containers/api.log",
            "/var/log/pods/kube-system_api/api/0.log",
        ),
        ("current", "missing"),
        ("node-1", "/mnt/bundles/node-1"),
        ("var/lib/rancher/agent.log", "/usr/local/agent.log"),
        ("self", "self"),
    ] {
        for (report, root) in reports(&["a.log"], &[(link, target)])
            .iter()
            .zip(["in", "in.tar!", "in.zip!"])
        {
            assert_problem(
                report,
                &format!("{root}/{link}"),
                &format!("a link to {target}"),
            );
            assert_eq!(faults(report), 0);
        }
    }
}

#[test]
fn a_link_whose_target_is_read_is_not_mentioned() {
    let links = [
        ("again", "node/var/log/pods/0.log"),
        ("node/up", ".."),
        ("folder", "node/var"),
        ("through", "folder/log/pods/0.log"),
        ("node/var/log/containers/api.log", "/var/log/pods/0.log"),
    ];
    for report in reports(&["node/var/log/pods/0.log"], &links) {
        assert_eq!(
            (problems(&report), report.unread.len(), report.sources.len()),
            (vec![], 0, 1)
        );
    }
}

#[test]
fn the_links_of_a_system_and_of_a_sosreport_spoil_nothing() {
    let links = [
        ("node/etc/localtime", "../usr/share/zoneinfo/Nowhere"),
        (
            "node/etc/systemd/system/multi-user.target.wants/a.service",
            "/opt/a.service",
        ),
        (
            "node/var/log/README",
            "../../usr/share/doc/systemd/README.logs",
        ),
        ("node/access.log", "/dev/null"),
        (
            "sosreport-w1/var/log/containers/api.log",
            "../pods/api/0.log",
        ),
        ("renamed/var/log/containers/api.log", "../pods/api/0.log"),
    ];
    for report in reports(&["renamed/sos_commands/date/date"], &links) {
        assert_eq!(
            (problems(&report), report.unread.len()),
            (vec![], links.len())
        );
    }
}

#[test]
fn a_pipe_in_a_folder_is_not_opened() {
    let space = Workspace::new();
    space.write("in/.hidden/api.log", FAULT);
    let made = std::process::Command::new("mkfifo")
        .arg(space.path("in/pipe"))
        .status();
    assert!(made.unwrap().success());
    let report = space.analyze(&["in"]);
    assert_eq!(
        (
            faults(&report),
            report.complete,
            report.unread[0].path.as_str()
        ),
        (1, true, "in/pipe")
    );
}

#[test]
fn a_hard_link_is_a_problem_only_without_its_target() {
    let mut links = tar::Builder::new(tar(&[("api.log", FAULT.into())]));
    for (link, target) in [("again.log", "./api.log"), ("lost.log", "deleted.log")] {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(tar::EntryType::Link);
        header.set_size(0);
        links.append_link(&mut header, link, target).unwrap();
    }
    let report = Workspace::new()
        .write("a.tar", links.into_inner().unwrap())
        .analyze(&["a.tar"]);
    assert_problem(&report, "a.tar!/lost.log", "which is missing");
    assert_eq!(report.unread[0].path, "a.tar!/again.log");
}
