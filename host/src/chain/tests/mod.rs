mod evidence;
mod facts;
mod fallbacks;

use super::*;
use crate::report::{Confidence, Reach, Severity, Standing};
use crate::time::MINUTE;

/// Rules written as `cause>effect`. One named `symptom` is symptom-only, and one named `any` a fallback.
fn rules(links: &[&str]) -> RuleGraph {
    let links: Vec<(&str, &str)> = links
        .iter()
        .filter_map(|link| link.split_once('>'))
        .collect();
    let rule = |id: &str| Rule {
        id: id.into(),
        explains: links
            .iter()
            .filter(|(cause, _)| *cause == id)
            .map(|(_, effect)| (*effect).into())
            .collect(),
        symptom_only: id == "symptom",
        is_fallback: id == "any",
        ..Rule::default()
    };
    let rules: Vec<Rule> = links
        .iter()
        .flat_map(|(cause, effect)| [rule(cause), rule(effect)])
        .collect();
    RuleGraph::new(rules.into_iter())
}

fn claim(rule: &str, minutes: &[(i64, i64)]) -> Claim {
    let period = |(first, last): &(i64, i64)| Interval {
        first: first * MINUTE,
        last: last * MINUTE,
    };
    Claim {
        rule: rule.into(),
        title: rule.into(),
        severity: Severity::Error,
        confidence: Confidence::Confirmed,
        symptom_only: rule == "symptom",
        is_fallback: rule == "any",
        count: 1,
        periods: minutes.iter().map(period).collect(),
        ..Claim::default()
    }
}

impl Claim {
    fn recovered(mut self) -> Self {
        self.state = State::Recovered;
        self
    }

    fn reaching(mut self, reach: Reach) -> Self {
        self.stated_reach = Some(reach);
        self
    }

    fn graded(mut self, severity: Severity) -> Self {
        self.severity = severity;
        self
    }

    fn about(mut self, kind: &str, name: &str) -> Self {
        self.key = format!("{{{{{kind}:{name}}}}}");
        self.title = format!("{} on {}", self.rule, self.key);
        self.subjects.insert(kind.into(), name.into());
        self
    }
}

fn joined(links: &[&str], claims: Vec<Claim>, aliases: &[&[(&str, &str)]]) -> Report {
    let aliases = aliases.iter().map(|set| {
        set.iter()
            .map(|(kind, name)| ((*kind).into(), (*name).into()))
            .collect()
    });
    join(
        Conclusions {
            claims,
            aliases: aliases.collect(),
            ..Conclusions::default()
        },
        &rules(links),
        Accepts::default(),
    )
}

fn subjects(names: &[(&str, &str)]) -> Subjects {
    names
        .iter()
        .map(|(kind, name)| ((*kind).into(), (*name).into()))
        .collect()
}

fn surveyed(links: &[&str], claims: Vec<Claim>, survey: Survey) -> Report {
    let conclusions = Conclusions {
        claims,
        survey,
        ..Conclusions::default()
    };
    join(conclusions, &rules(links), Accepts::default())
}

fn root_rules(report: &Report) -> Vec<&str> {
    report.roots().map(|root| root.rule.as_str()).collect()
}

fn roots(report: &Report) -> Vec<&str> {
    report.roots().map(|root| root.title.as_str()).collect()
}

#[test]
fn a_chain_links_each_finding_to_its_nearest_cause() {
    let report = joined(
        &["a>b", "b>c"],
        vec![
            claim("c", &[(1, 2)]),
            claim("b", &[(1, 2)]),
            claim("a", &[(2, 2)]),
        ],
        &[],
    );
    assert_eq!(roots(&report), ["a"]);
    let effects = |of: usize| {
        report
            .effects(&report.findings[of])
            .map(|effect| effect.rule.as_str())
            .collect::<Vec<_>>()
    };
    assert_eq!((effects(0), effects(1)), (vec!["b"], vec!["c"]));
}

#[test]
fn last_weeks_fault_does_not_explain_todays() {
    let report = joined(
        &["a>b"],
        vec![
            claim("a", &[(0, 5)]).recovered(),
            claim("b", &[(10_000, 10_001)]).recovered(),
        ],
        &[],
    );
    assert_eq!(roots(&report), ["a", "b"]);
    let between = joined(
        &["a>b"],
        vec![claim("a", &[(0, 5), (900, 905)]), claim("b", &[(400, 401)])],
        &[],
    );
    assert_eq!(roots(&between), ["a", "b"]);
}

#[test]
fn a_lasting_fault_explains_what_follows_but_not_what_came_before() {
    assert_eq!(
        roots(&joined(
            &["a>b"],
            vec![claim("a", &[(0, 0)]), claim("b", &[(40, 40)])],
            &[]
        )),
        ["a"]
    );
    assert_eq!(
        roots(&joined(
            &["a>b"],
            vec![claim("a", &[(40, 40)]), claim("b", &[(0, 0)])],
            &[]
        )),
        ["b", "a"]
    );
}

#[test]
fn a_recovered_cause_never_hides_an_ongoing_symptom() {
    let report = joined(
        &["a>b"],
        vec![claim("a", &[(0, 5)]).recovered(), claim("b", &[(1, 60)])],
        &[],
    );
    assert_eq!(roots(&report), ["b", "a"]);
}

#[test]
fn subjects_are_compared_through_aliases() {
    let aliases: &[&[_]] = &[
        &[("member", "7e5e"), ("address", "10.0.0.1")],
        &[("address", "10.0.0.1"), ("node", "m1.lab")],
    ];
    let on = |node| {
        vec![
            claim("a", &[]).about("node", node),
            claim("b", &[]).about("member", "7e5e"),
        ]
    };
    assert_eq!(roots(&joined(&["a>b"], on("m1"), aliases)), ["a on m1.lab"]);
    assert_eq!(
        roots(&joined(&["a>b"], on("m2"), aliases)),
        ["a on m2", "b on m1.lab"]
    );
}

#[test]
fn views_of_one_thing_under_two_names_are_one_finding() {
    let claims = || {
        vec![
            claim("a", &[(0, 1)]).about("member", "7e5e"),
            claim("a", &[(1, 3)]).about("address", "10.0.0.1"),
        ]
    };
    let report = joined(
        &[],
        claims(),
        &[&[
            ("member", "7e5e"),
            ("address", "10.0.0.1"),
            ("name", "master-1"),
        ]],
    );
    assert_eq!(
        (roots(&report), report.findings[0].periods.len()),
        (vec!["a on master-1"], 1)
    );
    assert_eq!(joined(&[], claims(), &[]).findings.len(), 2);
}

#[test]
fn an_address_that_two_nodes_share_joins_nothing() {
    let aliases: &[&[_]] = &[
        &[("node", "m1"), ("address", "10.0.0.5")],
        &[("node", "m2"), ("address", "10.0.0.5")],
    ];
    let claims = vec![
        claim("a", &[]).about("node", "m1"),
        claim("a", &[]).about("node", "m2"),
        claim("a", &[]).about("address", "10.0.0.5"),
    ];
    assert_eq!(
        roots(&joined(&[], claims, aliases)),
        ["a on 10.0.0.5", "a on m1", "a on m2"]
    );
}

#[test]
fn a_cycle_among_rules_leaves_the_earliest_finding_as_the_root() {
    let claims = vec![
        claim("a", &[(2, 9)]),
        claim("b", &[(1, 9)]),
        claim("c", &[(3, 9)]),
    ];
    let report = joined(&["a>b", "b>c", "c>a", "a>a"], claims, &[]);
    assert_eq!((roots(&report), report.findings.len()), (vec!["b"], 3));
}

#[test]
fn roots_rank_by_state_then_by_what_they_explain_with_symptoms_last() {
    let claims = vec![
        claim("symptom", &[]),
        claim("old", &[]).recovered(),
        claim("a", &[]),
        claim("z", &[]),
        claim("y", &[]),
    ];
    assert_eq!(
        roots(&joined(&["z>y"], claims, &[])),
        ["z", "a", "symptom", "old"]
    );
}

#[test]
fn a_lead_is_a_rival_and_never_a_root() {
    let mut lead = claim("network", &[]);
    lead.confidence = Confidence::Possible;
    let check = Check {
        rule: "disk".into(),
        outcome: Outcome::RuledOut,
        reason: "fast".into(),
        evidence: Vec::new(),
    };
    let results = Conclusions {
        claims: vec![lead, claim("symptom", &[])],
        checks: vec![check],
        ..Conclusions::default()
    };
    let report = join(
        results,
        &rules(&["disk>symptom", "network>symptom", "cpu>symptom", "far>cpu"]),
        Accepts::default(),
    );
    assert_eq!(roots(&report), ["symptom"]);
    let rivals: Vec<_> = report.findings[0]
        .rivals
        .iter()
        .map(|rival| (rival.rule.as_str(), rival.standing))
        .collect();
    assert_eq!(
        rivals,
        [
            ("network", Standing::Lead),
            ("cpu", Standing::Open),
            ("disk", Standing::RuledOut)
        ]
    );
}

#[test]
fn of_two_causes_the_one_that_began_with_the_symptom_ranks_first() {
    let claims = vec![
        claim("a", &[(0, 30)]),
        claim("b", &[(10, 30)]),
        claim("c", &[(10, 30)]),
    ];
    assert_eq!(roots(&joined(&["a>c", "b>c"], claims, &[])), ["b", "a"]);
}

#[test]
fn full_names_that_share_their_first_label_are_different_nodes() {
    let claims = ["w.dc1.lab", "w.dc2.lab"].map(|node| claim("a", &[]).about("node", node));
    assert_eq!(
        roots(&joined(&[], claims.into(), &[])),
        ["a on w.dc1.lab", "a on w.dc2.lab"]
    );
}

#[test]
fn a_name_that_is_no_hosts_keeps_its_dots_in_a_key() {
    let aliases = Aliases::new(Vec::new(), std::iter::empty());
    assert_ne!(
        aliases.fill_key("{{name:shop.v1}}"),
        aliases.fill_key("{{name:shop.v2}}")
    );
    assert_eq!(
        aliases.fill_key("{{node:cp-1.example}}"),
        aliases.fill_key("{{name:cp-1}}")
    );
}

#[test]
fn a_step_takes_only_an_alias_that_is_safe_in_a_command() {
    let alias = |address: &str, node: &str| {
        vec![
            ("address".into(), address.into()),
            ("node".into(), node.into()),
        ]
    };
    let known = vec![alias("10.0.0.1", "cp-1"), alias("10.0.0.2", "a;b")];
    let aliases = super::aliases::Aliases::new(known, std::iter::empty());
    assert_eq!(
        aliases.fill_step("`ping {{address:10.0.0.1}} {{address:10.0.0.2}}`"),
        "`ping cp-1 10.0.0.2`"
    );
}
