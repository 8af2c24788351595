//! Seeded random queries, through the library.

use std::ops::ControlFlow;

use fastrand::Rng;
use whydown::browse::{GetQuery, LogQuery, ShowQuery};
use whydown::{Analyzer, Error, Input};

use super::pod;
use crate::common::builder;

const ROUNDS: usize = 150;

fn analyzer() -> Analyzer {
    builder().without_builtin_plugins().build().unwrap()
}

fn made_of(rng: &mut Rng, pieces: &[&str], most: usize) -> String {
    (0..rng.usize(1..=most))
        .map(|_| pieces[rng.usize(..pieces.len())])
        .collect()
}

#[test]
fn a_search_finds_what_its_pattern_matches_in_the_printed_text() {
    let (analyzer, mut rng) = (analyzer(), Rng::with_seed(1));
    let words = [
        "disk ",
        "Full ",
        "a/b ",
        "\\\"q\\\" ",
        "\\u0064isk ",
        "token=Zx81kq0PlmW3 ",
        "é ",
    ];
    let line = |_| {
        format!(
            "{{\"log\":\"{}\\n\",\"stream\":\"stdout\",\"time\":\"2024-03-08T10:00:00.1Z\"}}\n",
            made_of(&mut rng, &words, 5)
        )
    };
    let log: String = (0..30).map(line).collect();
    let texts = |grep: Option<&str>| {
        let (mut query, mut texts) = (LogQuery::default(), Vec::new());
        query.grep = grep.map(str::to_owned);
        let outcome = analyzer
            .analysis([Input::text("a.log", log.clone())])
            .logs(&query, |line| {
                texts.push(line.text);
                ControlFlow::Continue(())
            });
        outcome.map(|_| texts)
    };
    let all = texts(None).unwrap();
    let pieces = [
        "disk", "Full", "full", " ", "a/b", "\"q", "=<red", "Zx81", "é", "|", "(", ")", "?", "*",
        ".", "^", "[a-d]",
    ];
    for _ in 0..ROUNDS {
        let pattern = made_of(&mut rng, &pieces, 4);
        let has_capitals = pattern.contains(char::is_uppercase);
        let regex = regex::RegexBuilder::new(&pattern)
            .case_insensitive(!has_capitals)
            .build();
        let matching = |regex: regex::Regex| {
            all.iter()
                .filter(|it| regex.is_match(it))
                .cloned()
                .collect::<Vec<_>>()
        };
        assert_eq!(
            texts(Some(&pattern)).ok(),
            regex.ok().map(matching),
            "{pattern}"
        );
    }
}

#[test]
fn any_words_give_an_answer_or_a_refusal() {
    let (analyzer, mut rng) = (analyzer(), Rng::with_seed(2));
    let analysis = || analyzer.analysis([Input::text("in/a.yaml", pod("web", "m0", "front"))]);
    let pieces = [
        "tier",
        "pods",
        "v1",
        "a.yaml",
        "in",
        "…",
        "é",
        "7",
        "0",
        "99999999999999999999",
        ".",
        ",",
        "/",
        ":",
        "-",
        "!",
        "=",
        " ",
        "(",
        ")",
        "[",
        ">",
    ];
    for _ in 0..ROUNDS {
        let mut query = GetQuery::default();
        query.all_namespaces = true;
        let words = made_of(&mut rng, &pieces, 5);
        query.kind = "pods".into();
        match rng.u8(..4) {
            0 => query.kind.clone_from(&words),
            1 => query.selector = Some(words.clone()),
            2 => query.field_selector = Some(words.clone()),
            _ => query.sort_by = Some(words.clone()),
        }
        match analysis().get(&query) {
            Ok(objects) => assert!(objects.items.iter().all(|it| it.name == "web"), "{words}"),
            Err(error) => assert!(matches!(error, Error::Configuration(_)), "{words}: {error}"),
        }
        match analysis().show(&ShowQuery::new(&words)) {
            Ok(excerpt) => assert!(
                excerpt.source == "in/a.yaml" && !excerpt.lines.is_empty(),
                "{words}"
            ),
            Err(error) => assert!(matches!(error, Error::Citation(_)), "{words}: {error}"),
        }
    }
}
