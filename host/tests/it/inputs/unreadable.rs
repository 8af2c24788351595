//! What cannot be read is named. It is a problem if it could be evidence.

use super::packing::{gzip, tar, zip};
use super::{FAULT, assert_problem, faults, packed, problems};
use crate::common::Workspace;

const QUIET: &str = "Mar 05 10:02:09 m1 systemd[1]: Startup finished.\n";
const ERROR_PAGE: &str =
    "<html>\r\n<head><title>403 Forbidden</title></head>\r\n<body></body>\r\n</html>\r\n";
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";

/// `start`, and then bytes that are surely no text.
fn binary(start: &[u8]) -> Vec<u8> {
    [start, &[1, 2, 3, 200].repeat(100)].concat()
}

/// Each file, beside a harmless one, in a folder and in an archive, is one problem that holds the words.
#[track_caller]
fn assert_named(cases: Vec<(&str, Vec<u8>, &str)>) {
    let analyzer = crate::common::builder()
        .only("etcd-election")
        .build()
        .unwrap();
    for (name, content, words) in cases {
        let space = Workspace::new();
        space
            .write("in/quiet.log", QUIET)
            .write(&format!("in/{name}"), &content);
        space.write(
            "in.tar",
            tar(&[(name, content), ("quiet.log", QUIET.into())]),
        );
        for (input, root) in [("in", "in"), ("in.tar", "in.tar!")] {
            let report = analyzer.analyze([space.path(input)]).unwrap();
            assert_problem(
                &report,
                &format!("{}/{name}", space.path(root).display()),
                words,
            );
            assert!(!report.complete);
        }
    }
}

#[test]
fn a_failed_download_is_a_problem() {
    let s3 = "<?xml version=\"1.0\"?>\n<Error><Code>AccessDenied</Code></Error>";
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    assert_named(vec![
        (
            "must-gather.tar.gz",
            ERROR_PAGE.into(),
            "an error or login page",
        ),
        (
            "must-gather.tar.gz",
            gzip(ERROR_PAGE.as_bytes()),
            "an error or login page",
        ),
        ("kubelet.log", s3.into(), "an error or login page"),
        (
            "kubelet.log.gz",
            "<!doctype html><title>Files</title>".into(),
            "a web page",
        ),
        (
            "logs.zip",
            r#"{"message":"Not Found"}"#.into(),
            "error message",
        ),
        ("journal.txt", pointer.into(), "git lfs pull"),
        (
            "must-gather.tgz",
            "[must-gather] OUT Using image\n".into(),
            "is plain text",
        ),
        ("must-gather.tar", Vec::new(), "is empty"),
        ("sosreport.tar.xz", vec![0; 5000], "only zeros"),
        ("logs.zip", binary(PNG), "is an image"),
        (
            "logs.7z",
            packed("solid.7z")[..200].into(),
            "has lost the index",
        ),
    ]);
}

#[test]
fn a_failed_download_as_the_only_input_is_an_error_that_says_so() {
    let space = Workspace::new();
    for reply in [ERROR_PAGE, "404: Not Found", r#"{"error":{"code":401}}"#] {
        let piped = space.run_with_stdin(&["analyze", "-"], reply.as_bytes());
        for run in [
            piped,
            space.write("download", reply).run(&["analyze", "download"]),
        ] {
            assert!(
                run.status == 2 && run.stderr.contains("download probably failed"),
                "{run:?}"
            );
        }
    }
}

#[test]
fn archives_that_cannot_be_opened_are_named() {
    let one_part = packed("one-part.zip");
    assert_named(vec![
        ("a.7z", packed("encrypted.7z"), "encrypted"),
        ("a.7z", packed("encrypted-names.7z"), "encrypted"),
        ("a.zip", packed("encrypted.zip"), "encrypted"),
        ("a", packed("level-0.lzma"), "LZMA"),
        ("a", packed("level-9.lzma"), "LZMA"),
        ("etc/a", binary(b"Rar!\x1a\x07\x01\0"), "RAR"),
        ("a", binary(b"\x04\x22\x4d\x18"), "LZ4"),
        ("a", binary(b"Salted__"), "OpenSSL"),
        ("a.z01", one_part[..40].into(), "split archive"),
        ("a.z02", binary(b""), "split archive"),
        ("a.zip", binary(b""), "last part of a split one"),
        (
            "a.7z.001",
            packed("solid.7z")[..200].into(),
            "split archive",
        ),
    ]);
}

#[test]
fn other_files_are_named_for_what_they_seem_to_be() {
    let unmarked: Vec<u8> = FAULT.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_named(vec![
        ("a", b"%PDF-1.7\n1 0 obj\n".to_vec(), "a PDF"),
        (
            "a",
            zip(&[("word/document.xml", FAULT.into())]),
            "a Word document",
        ),
        ("a", binary(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), "Outlook"),
        ("a", binary(b"\xd4\xc3\xb2\xa1"), "a packet capture"),
        ("a", binary(b"SQLite format 3\0"), "SQLite"),
        (
            "a",
            binary(b"\0\0\0\0\0\0\0\0\x04\0\0\0\0\0\0\0\xed\xda\x0c\xed"),
            "etcd snapshot",
        ),
        ("a", binary(b"ElfFile\0"), "Windows event log"),
        ("a", binary(b""), "no known kind"),
        (
            "sosreport-w1/var/log/kubelet.log",
            binary(b""),
            "no known kind",
        ),
        ("a", unmarked, "UTF-16 without a byte order mark"),
        (
            "a",
            QUIET.replace('\n', "\r").repeat(3).into(),
            "bare carriage returns",
        ),
    ]);
}

#[test]
fn what_cannot_be_evidence_or_is_a_part_of_any_system_spoils_nothing() {
    let unread = [
        ("copy-from-host/w1/archive.tar", tar(&[])),
        ("screenshot.png", binary(PNG)),
        ("oc", binary(b"\x7fELF\x02\x01\x01")),
        ("heap.pprof", gzip(&binary(b"\n\x04"))),
        ("node/var/log/wtmp", binary(b"")),
        ("node/var/log/lastlog", vec![0; 3000]),
        ("node/var/log/sa/sa10", binary(b"\x96\xd5\x75\x21")),
        ("node/etc/ld.so.cache", binary(b"glibc-ld.so.cache1.1")),
        (
            "node/var/lib/dnf/history.sqlite",
            binary(b"SQLite format 3\0"),
        ),
        (
            "sosreport-w1/var/log/pcp/pmlogger/w1/20240305.0",
            binary(b""),
        ),
    ];
    let read = [
        ("quiet.log", QUIET.into()),
        // A browser unpacked it on the way.
        ("kubelet.log.gz", QUIET.into()),
        ("one-log.tar.gz", gzip(QUIET.as_bytes())),
        ("www/403.html", ERROR_PAGE.into()),
        ("metrics.txt", b"404 page not found\n".to_vec()),
        (
            "pull.log",
            ["45%\r".repeat(1000), "done\n".into()]
                .concat()
                .into_bytes(),
        ),
    ];
    let files = [&unread[..], &read].concat();
    let space = Workspace::new();
    space.write("in.tar", tar(&files));
    for (name, content) in &files {
        space.write(&format!("in/{name}"), content);
    }
    for input in ["in", "in.tar"] {
        let report = space.analyze(&[input]);
        assert_eq!(
            (problems(&report), report.unread.len(), report.sources.len()),
            (vec![], unread.len(), read.len())
        );
    }
}

#[test]
fn text_under_an_archives_name_is_read_all_the_same() {
    let report = Workspace::new()
        .write("logs.zip", FAULT)
        .analyze(&["logs.zip"]);
    assert_eq!((faults(&report), report.complete), (1, false));
}

#[test]
fn a_stream_that_fails_once_near_its_start_is_a_problem() {
    struct Flaky(u8);
    impl std::io::Read for Flaky {
        fn read(&mut self, out: &mut [u8]) -> std::io::Result<usize> {
            self.0 += 1;
            match self.0 {
                1 => QUIET.as_bytes().read(out),
                2 => Err(std::io::ErrorKind::ConnectionReset.into()),
                _ => Ok(0),
            }
        }
    }
    let analyzer = crate::common::builder()
        .only("etcd-election")
        .build()
        .unwrap();
    let report = analyzer
        .analyze([whydown::Input::reader("upload", Flaky(0))])
        .unwrap();
    assert_problem(&report, "upload", "connection reset");
}
