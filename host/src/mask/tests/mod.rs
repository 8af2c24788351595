mod properties;
mod samples;

use std::borrow::Cow;

use super::*;
use samples::{HARMLESS, expected, secrets, unmarked};

#[test]
fn masks_each_kind_of_secret_and_nothing_beside_it() {
    let wrong: Vec<String> = (secrets().iter())
        .filter_map(|sample| {
            let masked = text(&unmarked(sample)).into_owned();
            (masked != expected(sample)).then(|| format!("{sample}\n  gave {masked}"))
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn leaves_what_diagnosis_needs() {
    let wrong: Vec<_> = HARMLESS
        .iter()
        .map(|line| text(line))
        .filter(|masked| matches!(masked, Cow::Owned(_)))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_number_in_json_becomes_a_string() {
    assert_eq!(
        json(r#"{"password":123456,"port":443}"#),
        r#"{"password":"<redacted>","port":443}"#
    );
}

#[test]
fn a_field_is_judged_by_its_name_and_then_as_text() {
    assert_eq!(field("db.password", "two\nwords"), "<redacted>\n<redacted>");
    assert_eq!(
        field("url", "https://bob:FAKE@h.example"),
        "https://bob:<redacted>@h.example"
    );
    assert_eq!(
        field("secret", "openshift-etcd/etcd-client"),
        "openshift-etcd/etcd-client"
    );
    assert_eq!(
        field("initial-cluster-token", "etcd-cluster"),
        "etcd-cluster"
    );
}

#[test]
fn a_surrogate_pair_is_masked_whole() {
    assert_eq!(
        json(r#"{"a":"password=\ud83d\ude00x y"}"#),
        r#"{"a":"password=<redacted> y"}"#
    );
}

#[test]
fn a_learned_secret_is_masked_out_of_context_and_decoded() {
    let auth = samples::base64("robot:fake-registry-word");
    let mut masker = Masker::default();
    masker.learn(&format!(
        r#"pullSecret: '{{"auths":{{"r.example":{{"auth":"{auth}"}}}}}}'"#
    ));
    masker.learn("GET https://bob:FAKE%2Fword@proxy.example");
    for secret in [
        &auth,
        "robot:fake-registry-word",
        "fake-registry-word",
        "FAKE%2Fword",
        "FAKE/word",
    ] {
        assert!(text(&format!("saw {secret} on r.example")).contains(secret));
        assert_eq!(
            masker.text(&format!("saw {secret} on r.example")),
            "saw <redacted> on r.example"
        );
    }
}

#[test]
fn the_telling_parts_of_a_learned_secret_are_masked() {
    let mut masker = Masker::default();
    masker.learn("token=sha256~fake0000fake password='anything fake-word'");
    assert_eq!(
        masker.text("sha256 fake0000fake anything, fake-word"),
        "sha256 <redacted> anything, <redacted>"
    );
}

#[test]
fn one_line_of_a_secret_object_is_masked_once_the_object_was_seen() {
    let mut masker = Masker::default();
    masker.learn(r#"{"data":{"dsn":"ZmFrZS1kc24="},"kind":"Secret"}"#);
    assert_eq!(masker.text("  dsn: ZmFrZS1kc24="), "  dsn: <redacted>");
}

#[test]
fn a_learned_word_spares_longer_words_and_hides_no_context() {
    let mut masker = Masker::default();
    masker.learn("--password=password --token=abc");
    assert_eq!(
        masker.text("passwords abc password=FAKE"),
        "passwords abc <redacted>=<redacted>"
    );
}

#[test]
fn printable_text_is_one_harmless_line() {
    assert_eq!(
        printable("a\tb\r\n\x1b[31m\0\x7f\u{9b}\u{202e}\u{ffff}é"),
        "a b  ␛[31m␀␡\u{fffd}\u{fffd}\u{fffd}é"
    );
    assert!(matches!(printable("took 5µs → ok"), Cow::Borrowed(_)));
    let everything: String = ('\0'..=char::MAX).collect();
    assert!(!printable(&everything).contains(char::is_control));
}
