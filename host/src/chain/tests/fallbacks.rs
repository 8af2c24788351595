//! A specific rule wins, and a lead is the cause only as a last resort.

use super::*;

fn quoting(message: u64, mut claim: Claim) -> Claim {
    claim.origin.fingerprints.push(message);
    claim
}

fn lead(minute: i64) -> Claim {
    Claim {
        confidence: Confidence::Possible,
        is_last_resort: true,
        ..claim("any", &[(minute, 60)])
    }
}

#[test]
fn a_fallback_hangs_below_a_rule_that_quotes_the_same_message() {
    let with = |message| {
        let claims = vec![
            quoting(1, claim("any", &[])),
            quoting(message, claim("a", &[])),
        ];
        root_rules(&joined(&[], claims, &[])).join(" ")
    };
    assert_eq!([with(1), with(2)], ["a", "a any"]);
}

#[test]
fn a_fallback_that_only_repeats_a_rule_stays_only_if_it_explains_something() {
    let rules_with = |links| {
        let claims = vec![
            quoting(1, claim("any", &[])),
            quoting(1, claim("a", &[])),
            claim("b", &[]),
        ];
        Vec::from_iter(
            joined(links, claims, &[])
                .findings
                .into_iter()
                .map(|it| it.rule),
        )
        .join(" ")
    };
    assert_eq!(
        [rules_with(&[]), rules_with(&["any>b"])],
        ["a b", "a b any"]
    );
}

#[test]
fn a_skipped_rules_fault_does_not_come_back_as_a_fallback() {
    let conclusions = Conclusions {
        claims: vec![quoting(1, claim("any", &[]))],
        skipped: vec![quoting(1, claim("a", &[]))],
        ..Conclusions::default()
    };
    assert_eq!(
        join(conclusions, &rules(&[]), Accepts::default()).findings,
        []
    );
}

#[test]
fn a_lead_is_the_cause_only_of_a_symptom_that_began_with_it_and_has_no_other() {
    let roots = |mut claims: Vec<Claim>| {
        claims.push(claim("symptom", &[(30, 60)]));
        root_rules(&joined(&["any>symptom"], claims, &[])).join(" ")
    };
    assert_eq!(roots(vec![lead(28)]), "any");
    assert_eq!(roots(vec![lead(0)]), "symptom");
    assert_eq!(roots(vec![lead(28), claim("a", &[])]), "a symptom");
}

#[test]
fn no_link_leads_through_a_fallback() {
    let claims = ["a", "b"].map(|rule| claim(rule, &[]).about("node", "w1"));
    let report = joined(&["a>any", "any>b"], claims.into(), &[]);
    assert_eq!(root_rules(&report), ["a", "b"]);
}
