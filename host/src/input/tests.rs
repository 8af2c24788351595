//! Properties of unpacking as a whole, without the stages that follow it.

use std::io::{Cursor, Read};
use std::path::Path;

use super::{Input, Unpacker, Visitor, failure, list};
use crate::Limits;
use crate::report::Problem;

#[derive(Debug, Default)]
struct Seen {
    texts: Vec<Vec<u8>>,
    unread: usize,
    problems: Vec<Problem>,
}

impl Visitor for Seen {
    fn text(&mut self, path: String, reader: &mut dyn Read, _: bool) {
        let mut text = Vec::new();
        if let Err(error) = reader.read_to_end(&mut text) {
            self.problems.push(failure(&path, &error));
        }
        self.texts.push(text);
    }

    fn unread(&mut self, _: String, _: String) {
        self.unread += 1;
    }

    fn problem(&mut self, problem: Problem) {
        self.problems.push(problem);
    }
}

fn unpack(name: &str, bytes: Vec<u8>) -> Seen {
    let mut seen = Seen::default();
    for entry in list(vec![Input::reader(name, Cursor::new(bytes))], &mut seen).unwrap() {
        Unpacker::run(entry, &Limits::default(), &mut seen, &|_| Ok(()));
    }
    seen
}

fn fixture(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/packed");
    std::fs::read(folder.join(name)).unwrap()
}

fn damage(random: &mut fastrand::Rng, original: &[u8]) -> Vec<u8> {
    let mut bytes = original.to_vec();
    let at = random.usize(..bytes.len());
    match random.u8(..4) {
        0 => bytes.truncate(at),
        1 => bytes[at..].fill(0),
        _ => bytes[at] ^= 1 << random.u8(..8),
    }
    bytes
}

#[test]
fn an_archive_that_the_user_names_is_never_just_left_out() {
    let image = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\0".to_vec();
    for (name, bytes) in [("a.tar", vec![0; 10_240]), ("a.tar.bz2", image)] {
        let seen = unpack(name, bytes);
        assert_eq!((seen.problems.len(), seen.unread), (1, 0), "{name}");
    }
}

#[test]
fn fuzz_an_archive_with_checksums_gives_all_its_text_or_a_problem() {
    let names = [
        "solid.7z",
        "separate.7z",
        "one-part.zip",
        "labelled.tar.gz",
        "padded.tar.bz2",
    ];
    let archives = names.map(|name| (name, fixture(name), unpack(name, fixture(name))));
    for (name, _, whole) in &archives {
        assert!(
            whole.problems.is_empty() && !whole.texts.is_empty(),
            "{name}: {whole:?}"
        );
    }
    crate::fuzz::run(|random| {
        let (name, bytes, whole) = &archives[random.usize(..archives.len())];
        let seen = unpack(name, damage(random, bytes));
        let is_read = |text: &Vec<u8>| text.is_empty() || seen.texts.contains(text);
        assert!(
            !seen.problems.is_empty() || whole.texts.iter().all(is_read),
            "{name}: {seen:?}"
        );
    });
}

#[test]
fn fuzz_a_damaged_sparse_tar_gives_its_member_or_a_problem() {
    let tars = ["0.0", "0.1", "1.0", "gnu"].map(|form| {
        let mut tar = Vec::new();
        let packed = fixture(&format!("sparse-{form}.tar.gz"));
        flate2::read::GzDecoder::new(&packed[..])
            .read_to_end(&mut tar)
            .unwrap();
        tar
    });
    crate::fuzz::run(|random| {
        let tar = &tars[random.usize(..tars.len())];
        let seen = unpack("a.tar", damage(random, tar));
        assert!(
            seen.texts.len() == 1 || !seen.problems.is_empty(),
            "{seen:?}"
        );
    });
}
