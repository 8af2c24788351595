//! Sequences, object fields, metrics, facts and relations.

use std::time::Duration;

use whydown_sdk::prelude::*;
use whydown_sdk::testing::Input;

use super::{at, conclude, pack, run, start, states, subjects, titles};
use crate::ledger::MAX_HISTORIES;

const SEQUENCE: &str = r"title: '{link} took the lease'
steps: [{match: {regex: '(?<link>\S+) is down'}}, {match: lease lost}]
within: 2m
without: {regex: '(?<link>\S+) is up'}";

#[test]
fn steps_come_in_order_in_time_on_one_node_and_unbroken() {
    let down = |seconds| at(seconds, "eth0 is down").host("a");
    let lost = |seconds| at(seconds, "lease lost").host("a");
    let found = run(
        SEQUENCE,
        [down(0), at(5, "eth1 is up").host("a"), lost(120)],
    );
    assert_eq!(titles(&found), ["eth0 took the lease"]);
    assert_eq!(
        Vec::from_iter(found[0].evidence.iter().map(Proof::event)),
        [1, 3]
    );
    assert_eq!(found[0].periods[0].first, Time::from_micros(0));
    assert_eq!(run(SEQUENCE, [down(0), down(100), lost(200)]).len(), 1);
    for misses in [
        vec![lost(0), down(1)],
        vec![down(0), lost(121)],
        vec![down(0), lost(1).host("b")],
        vec![down(0), at(1, "eth0 is up").host("a"), lost(2)],
    ] {
        assert!(run(SEQUENCE, misses).is_empty());
    }
}

#[test]
fn repeats_of_the_last_step_keep_a_sequence_going() {
    let repeats = (1..60).map(|minute| at(minute * 60, "lease lost"));
    let found = run(SEQUENCE, [at(0, "eth0 is down")].into_iter().chain(repeats));
    assert_eq!((found[0].state, found[0].count), (State::Ongoing, 59));
}

#[test]
fn one_line_is_one_step_and_undated_steps_share_a_file() {
    let rule = "title: T\nsteps: [match: start, match: start, match: start]";
    let start = |path: &str| Input::log("start").source(|source| source.path = path.into());
    assert!(run(rule, ["a", "a"].map(start)).is_empty());
    assert!(run(rule, ["a", "a", "b"].map(start)).is_empty());
    assert_eq!(run(rule, ["a", "a", "a"].map(start)).len(), 1);
}

#[test]
fn lapsed_sequences_make_room_and_too_many_are_a_problem() {
    let begun = |pause: u64| {
        (0..=MAX_HISTORIES as u64).map(move |n| at(n * pause, "begin").host(&n.to_string()))
    };
    let rule = "title: T\nsteps: [match: begin, match: end]\nwithin: 1m";
    assert!(conclude(rule, begun(1)).left_out().is_empty());
    assert_eq!(conclude(rule, begun(0)).left_out().len(), 1);
}

fn object(kind: &str, name: &str, rest: &str) -> Input {
    let metadata = format!(
        r#"{{"name":"{name}","namespace":"shop","creationTimestamp":"2024-03-04T08:00:00Z"}}"#
    );
    Input::resource(&format!(
        r#"{{"kind":"{kind}","metadata":{metadata},{rest}}}"#
    ))
}

fn claim(name: &str, phase: &str) -> Input {
    object("Claim", name, &format!(r#""status":{{"phase":"{phase}"}}"#))
}

#[test]
fn where_judges_the_best_form_of_each_object_and_never_a_log() {
    let rule = "title: '{name} waits'\nobjects: Claim\nwhere: {/status/phase: Pending}";
    let found = run(
        rule,
        [
            claim("a", "Pending"),
            claim("b", "Bound"),
            claim("c", "Pending").partial(),
        ],
    );
    assert_eq!(titles(&found), ["a waits", "c waits"]);
    assert_eq!(subjects(&found[0]), "namespace=shop name=a");
    for miss in [
        claim("a", "Pending").field("superseded", "true"),
        claim("a", "Pending").field("deleted", "true"),
        Input::log("Claim a Pending"),
    ] {
        assert!(run(rule, [miss]).is_empty());
    }
}

#[test]
fn a_fault_of_objects_ends_with_the_last_of_them() {
    let rule = "title: T\nobjects: Claim\nwhere: {/status/phase: Pending}\nsubjects: []";
    let changes = [
        claim("a", "Pending"),
        claim("b", "Pending"),
        claim("a", "Bound"),
        claim("b", "Bound"),
    ];
    assert_eq!(states(&run(rule, changes[..3].to_vec())), [State::Ongoing]);
    assert_eq!(states(&run(rule, changes)), [State::Recovered]);
}

#[test]
fn each_test_holds_or_fails() {
    let spec =
        r#""spec":{"n":3,"on":true,"word":"abc","none":null,"list":[{"a":1,"b":1},{"a":2,"b":2}]}"#;
    let holds = |tests: &str, input: Input| {
        !run(&format!("title: T\nobjects: K\nwhere: {tests}"), [input]).is_empty()
    };
    for (tests, expected) in [
        ("{/spec/n: 3, /spec/on: true}", true),
        ("{/spec/n: 3, /spec/on: false}", false),
        ("{/spec/word: [x, abc]}", true),
        ("{/spec/word: {one_of: [x, y]}}", false),
        ("{/spec/word: {regex: '^a', not: abd}}", true),
        ("{/spec/word: {not: {regex: '^a'}}}", false),
        ("{/spec/n: {above: 2, below: 4}}", true),
        ("{/spec/n: {above: 3}}", false),
        ("{/spec/word: {below: 9}}", false),
        (
            "{/spec/none: {exists: false}, /spec/list: {exists: true}}",
            true,
        ),
        ("{/spec/list/*/a: 2, /spec/list/*/b: 2}", true),
        ("{/spec/list/*/a: 1, /spec/list/*/b: 2}", false),
        ("[{/spec/list/*/a: 1}, {/spec/list/*/b: 2}]", true),
        ("{/spec/*: abc}", true),
    ] {
        assert_eq!(holds(tests, object("K", "k", spec)), expected, "{tests}");
    }
    for absent in ["{/status/x: {exists: false}}", "{/status/x: {not: a}}"] {
        let whole = object("K", "k", spec);
        assert!(
            !holds(absent, whole.clone().partial()),
            "a table does not show that a field is unset"
        );
        assert!(!holds(absent, whole.clone().field("manifest", "true")));
        assert!(holds(absent, whole));
    }
}

#[test]
fn each_item_that_matches_gives_its_own_captures_beside_a_rules_lines() {
    let rule = "title: '{container} exits'
match:
  - regex: 'container (?<container>\\S+) exited'
  - objects: Pod
    where: {/status/list/*/code: {above: 0}, /status/list/*/name: {capture: container}}";
    let status =
        r#""status":{"list":[{"name":"a","code":1},{"name":"b","code":0},{"name":"c","code":2}]}"#;
    let found = run(
        rule,
        [object("Pod", "p", status), Input::log("container c exited")],
    );
    assert_eq!(titles(&found), ["a exits", "c exits"]);
    assert_eq!(found[1].count, 2);
}

fn samples(name: &str, values: &[f64]) -> Vec<Input> {
    let time = |step| Time::from_micros(0) + Duration::from_secs(30 * step);
    let sample = |(step, value): (u64, &f64)| {
        Input::sample(name, *value)
            .time(time(step))
            .field("instance", "a:9100")
    };
    (0..).zip(values).map(sample).collect()
}

#[test]
fn a_metric_must_stay_past_its_limit() {
    let rule = "title: Load {value}\nmetric: {name: load, above: 8, for: 1m}";
    let found = run(rule, samples("load", &[1.0, 9.0, 9.0, 12.5, 10.0]));
    assert_eq!(
        (titles(&found), found[0].state),
        (vec!["Load 12.5 on {{node:a}}"], State::Ongoing)
    );
    assert_eq!(
        (
            found[0].measurements[0].value,
            found[0].measurements[0].threshold
        ),
        (12.5, Some(8.0))
    );
    assert_eq!(
        states(&run(rule, samples("load", &[9.0, 9.0, 9.0, 8.0]))),
        [State::Recovered]
    );
    let spikes = conclude(rule, samples("load", &[9.0, 9.0, 1.0, 9.0, 9.0]));
    assert_eq!((spikes.findings().len(), spikes.checks().len()), (0, 1));
    assert!(
        run(
            rule,
            [Input::sample("load", 99.0), Input::sample("load", 99.0)]
        )
        .is_empty()
    );
}

#[test]
fn labels_choose_series_and_one_series_does_not_end_anothers_fault() {
    let rule = "title: '{kind} is full'\nmetric: {name: free, below: 1, labels: {mount: {regex: '^/(?<kind>var)'}}}";
    let free = |mount, value| Input::sample("free", value).field("mount", mount);
    let found = run(
        rule,
        [
            free("/tmp", 0.0),
            free("/var/a", 0.0),
            free("/var/b", 0.0),
            free("/var/b", 5.0),
        ],
    );
    assert_eq!(
        (titles(&found), found[0].state),
        (vec!["var is full"], State::Ongoing)
    );
}

#[test]
fn an_increase_is_taken_over_its_window_and_across_a_restart() {
    let fires = |limit: &str, values: &[f64]| {
        let rule = format!("title: T\nmetric: {{name: errors, increase: 1m, {limit}}}");
        states(&run(&rule, samples("errors", values)))
    };
    assert_eq!(fires("above: 5", &[900.0, 902.0, 904.0, 906.0, 908.0]), []);
    assert_eq!(fires("above: 5", &[900.0, 903.0, 3.0]), [State::Ongoing]);
    assert_eq!(fires("above: 5", &[0.0, 9.0, 9.0, 9.0]), [State::Recovered]);
    assert_eq!(fires("below: 1", &[7.0, 7.0]), []);
    assert_eq!(fires("below: 1", &[7.0, 7.0, 7.0]), [State::Ongoing]);
}

fn survey(keys: &str, inputs: impl IntoIterator<Item = Input>) -> whydown_sdk::Survey {
    let mut plugin = start(&(pack("title: T\nmatch: x") + keys), &[]).unwrap();
    for input in inputs {
        plugin.send(input);
    }
    plugin.conclude().survey().clone()
}

#[test]
fn a_fact_holds_where_every_object_with_its_subjects_shows_it() {
    let fact = |subject: &str| {
        format!(
            "facts: {{bound: {{objects: Claim, where: {{/status/phase: Bound}}, subjects: {subject}, summary: '{{name}} is bound'}}}}"
        )
    };
    let claims = [
        claim("a", "Bound"),
        claim("b", "Pending"),
        claim("c", "Bound").field("manifest", "true"),
    ];
    let facts = survey(&fact("name"), claims.clone()).facts;
    assert_eq!(
        Vec::from_iter(facts.iter().map(|fact| &fact.summary)),
        ["a is bound"]
    );
    assert_eq!(Some(facts[0].as_of), Time::parse("2024-03-04T08:00:00Z"));
    assert!(survey(&fact("namespace"), claims.clone()).facts.is_empty());
    let captured = fact("kind").replace("Bound}", "Bound, /kind: {capture: kind}}");
    assert_eq!(survey(&captured, [claims[0].clone()]).facts.len(), 1);
    assert!(survey(&captured, claims).facts.is_empty());
}

#[test]
fn a_relation_is_reported_for_each_item_that_has_its_values() {
    let relation = "relations:
  - objects: Pod
    where: {/spec/volumes/*/claim: {capture: claim}}
    kind: mounts
    dependent: {pod: '{pod}'}
    needed: {claim: '{claim}'}";
    let pod = object(
        "Pod",
        "p",
        r#""spec":{"volumes":[{"claim":"a"},{"secret":"s"},{"claim":"b"}]}"#,
    );
    let relations = survey(relation, [pod]).relations;
    assert_eq!(
        Vec::from_iter(relations.iter().map(|it| &it.needed[0].1)),
        ["a", "b"]
    );
    assert_eq!(relations[0].dependent, [("pod".into(), "p".into())]);
}

#[test]
fn a_mistake_in_a_form_is_refused_at_its_line() {
    for (keys, error) in [
        (
            "match: x\nwhere: {/a: b}",
            "7: `where` cannot be used with `match`",
        ),
        (
            "match: x\nwithin: 1m",
            "7: `within` cannot be used without `steps`",
        ),
        ("steps: [match: x]", "6: `steps` needs two or more"),
        ("steps: [a, b]", "6: expected a step"),
        ("where: {/a: b}", "6: `where` needs the kinds"),
        (
            "objects: K\nwhere: {status.phase: b}",
            "7: `status.phase` is not a JSON pointer; did you mean `/status/phase`?",
        ),
        (
            "objects: K\nwhere: {/a: {abov: 1}}",
            "7: unknown key `abov` in a test; did you mean `above`?",
        ),
        ("objects: K\nwhere: {/a: {}}", "7: this tests nothing"),
        (
            "objects: K\nwhere: {/a: b}\nunless: x",
            "8: `unless` cannot be used with `where`",
        ),
        ("metric: {name: m}", "6: this metric has no limit"),
        ("metric: {name: m, above: 1Gi}", "6: `1Gi` is not a number"),
        (
            "metric: {name: 'm{a=1}', above: 1}",
            "6: `m{a=1}` is not a metric's name",
        ),
        (
            "metric: {name: m, above: 2, below: 1}",
            "6: no number is above 2 and below 1",
        ),
        (
            "match: {text: x, explains: a/b}",
            "6: the rule's `explains` lacks `a/b`",
        ),
        (
            "match: x\nended_by: nodes-ready",
            "7: this pack has no fact `nodes-ready`",
        ),
        (
            "match: x\ndistributions: openshit",
            "7: `openshit` is not allowed here; did you mean `openshift`?",
        ),
    ] {
        let refusal = start(&pack(&format!("title: T\n{keys}")), &[])
            .err()
            .expect(error);
        assert!(refusal.starts_with(&format!("p.yaml:{error}")), "{refusal}");
    }
}
