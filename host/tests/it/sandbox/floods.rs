//! Plugins that hand the host too much, or little that makes it do too much.

use super::guest::{Finding, Guest, Rule, ZEROS};
use super::{ANALYZE, LOG, arena, assert_contained, assert_fails};

fn finding(change: impl FnOnce(&mut Finding)) -> Guest {
    Guest::rogue().with(|it| change(&mut it.findings[0]))
}

/// `each` findings of each of `rules` rules, where every rule explains the next.
fn layers(rules: usize, each: usize) -> Guest {
    let id = |layer: usize| format!("rogue/layer-{layer}");
    let rule = |layer| Rule {
        id: id(layer),
        explains: vec![id(layer + 1)],
        ..Rule::default()
    };
    let finding = |at: usize| Finding {
        rule: id(at / each),
        key: at.to_string(),
        quotes: 1,
        ..Finding::default()
    };
    Guest::rogue().with(|it| {
        (it.rules, it.findings) = (
            (0..rules).map(rule).collect(),
            (0..rules * each).map(finding).collect(),
        )
    })
}

#[test]
fn a_flood_of_log_text_is_stopped_and_so_is_one_of_empty_messages() {
    for length in [4096, 0] {
        let code = format!(
            "(loop $again (call $log (i32.const {ZEROS}) (i32.const {length})) (br $again))"
        );
        assert_fails(
            &Guest::rogue().on("observe", &code),
            "in observe, it flooded the debug log",
        );
    }
}

#[test]
fn a_flood_of_findings_or_of_their_parts_is_refused() {
    assert_fails(
        &layers(1, 2001),
        "it flooded the report with 2001 findings, and the limit is 2000",
    );
    assert_fails(&finding(|it| it.quotes = 20_001), "20001 quotes");
    assert_fails(&finding(|it| it.periods = 100_001), "100001 periods");
    assert_fails(
        &finding(|it| it.measurements = 10_001),
        "10001 measurements",
    );
    assert_fails(
        &Guest::rogue().with(|it| it.aliases = vec![Vec::new(); 50_001]),
        "50001 aliases",
    );
}

#[test]
fn an_oversized_result_is_refused_even_if_its_strings_overlap() {
    assert_fails(
        &finding(|it| it.detail_bytes = 17 << 20),
        "in conclude, it handed over an oversized result",
    );
    let overlapping = layers(1, 20).with(|it| {
        it.findings
            .iter_mut()
            .for_each(|each| each.detail_bytes = 1 << 20)
    });
    assert_fails(
        &overlapping,
        "in conclude, it handed over an oversized result",
    );
}

#[test]
fn long_prose_is_cut_visibly() {
    let report = arena(&finding(|it| it.title = "long ".repeat(100_000)).build())
        .run(ANALYZE)
        .report();
    let title = &report
        .findings
        .iter()
        .find(|finding| finding.rule == "rogue/fire")
        .unwrap()
        .title;
    assert!(
        report.complete && title.len() < 4200 && title.ends_with('…'),
        "{} bytes",
        title.len()
    );
}

#[test]
fn findings_that_would_link_without_end_are_refused() {
    assert_fails(
        &layers(4, 500),
        "it flooded the report with causes and symptoms",
    );
}

#[test]
fn densely_and_deeply_linked_findings_within_the_limits_are_rendered_in_every_format() {
    for (rules, each) in [(20, 10), (300, 1)] {
        let workspace = arena(&layers(rules, each).build());
        let files = ["out.txt", "out.md", "out.html", "out.xml", "out.jsonl"];
        let finished =
            workspace.run(&[ANALYZE, &["-v"], &files.map(|file| ["-o", file]).concat()].concat());
        assert_eq!(
            (finished.status, finished.report().findings.len()),
            (0, rules * each + 1)
        );
        for file in files {
            assert!((1..8 << 20).contains(&workspace.read(file).len()), "{file}");
        }
    }
}

#[test]
fn aliases_cannot_multiply_the_hosts_work() {
    let chain = (0..300)
        .map(|at| vec![format!("m{at}"), format!("m{}", at + 1)])
        .collect();
    assert_fails(
        &Guest::rogue().with(|it| it.aliases = chain),
        "600 names for one thing",
    );
    let placeholders = layers(1, 200).with(|it| {
        it.findings
            .iter_mut()
            .for_each(|each| each.title = "{{a:b}}".repeat(500))
    });
    assert_fails(&placeholders, "100000 placeholders");
}

#[test]
fn quoting_a_huge_line_over_and_over_runs_out_of_time() {
    let rogue = finding(|it| it.quotes = 20_000).with(|it| it.literals = vec!["smoke".into()]);
    let workspace = arena(&rogue.build());
    workspace.write(
        "input.log",
        format!("{LOG}2024-03-08T14:10:01Z {}\n", "smoke ".repeat(200_000)),
    );
    let finished = workspace.run(&[ANALYZE, &["--max-plugin-time", "2s"]].concat());
    assert_contained(&finished, "to quote and mask");
}

#[test]
fn an_oversized_plan_is_refused() {
    let refused =
        |change: &dyn Fn(&mut Guest), cause| assert_fails(&Guest::rogue().with(change), cause);
    assert_fails(&layers(1001, 0), "it declares 1001 rules");
    refused(
        &|it| it.rules[0].explains = vec!["a/b".into(); 5001],
        "5001 links between rules",
    );
    refused(
        &|it| it.rules[0].next_steps = vec!["x".repeat(1 << 20)],
        "bytes of title and advice in one rule",
    );
    refused(
        &|it| it.literals = vec!["e".into(); 10_001],
        "10001 patterns",
    );
    refused(
        &|it| it.paths = vec!["{".repeat(200_000) + &"}".repeat(200_000)],
        "400000 bytes in one path glob",
    );
}
