use fastrand::Rng;
use serde_json::{Value, json};

use super::*;
use crate::fuzz;
use crate::parse::Kind;

fn random_text(rng: &mut Rng) -> String {
    let pieces = [
        "a", "b", "\"", "\\", "\n", "\u{1}", "é", "😀", "{", "]", ": ", ">", "/", "~",
    ];
    (0..rng.usize(..4))
        .map(|_| pieces[rng.usize(..pieces.len())])
        .collect()
}

fn random_value(rng: &mut Rng, depth: usize) -> Value {
    match rng.u8(..if depth == 0 { 4 } else { 7 }) {
        0 => json!(rng.bool().then(|| rng.bool())),
        1 => json!(rng.u64(..)),
        2 => json!(f64::from(rng.i32(..)) / 8.0),
        3 => json!(random_text(rng)),
        4 => (0..rng.usize(..4))
            .map(|_| random_value(rng, depth - 1))
            .collect(),
        _ => (0..rng.usize(..4))
            .map(|_| (random_text(rng), random_value(rng, depth - 1)))
            .collect(),
    }
}

#[test]
fn any_object_reads_back_from_json_and_from_yaml() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..500 {
        let (spec, field) = (random_value(&mut rng, 4), "nodeName");
        let pod = json!({"apiVersion": "v1", "kind": "Pod", "spec": {"any": spec, field: "cp-a"}});
        let list = json!({"kind": "List", "items": [pod]});
        let yaml = format!("apiVersion: v1\nkind: Pod\nspec:\n  any: {spec}\n  {field}: cp-a\n");
        for text in [list.to_string(), format!("{list:#}"), yaml] {
            let scan = scan("a.txt", &text);
            assert_eq!(scan.messages(), [pod.to_string()], "{text}");
            let event = &scan.events[0];
            let line = event.line as usize + locate(event.get(event.raw), "/spec/nodeName");
            assert!(
                text.lines().nth(line - 1).unwrap().contains(field),
                "{text}"
            );
        }
    }
}

#[test]
fn fuzz_documents() {
    let tokens = [
        "\n",
        "\r\n",
        " ",
        "> ",
        "- ",
        ": ",
        "\"",
        "'",
        "\\",
        "{",
        "}",
        "[",
        "]",
        ",",
        "é",
        "&a ",
        "*a",
        " ***",
        "<<: ",
        "|\n",
        "\n---\n",
        "\n...\n",
        "\nitems:\n",
        "\nkind: List\n",
        "1e999",
        "\0",
        "```",
        "{code}",
        "\"type\":\"DELETED\",\"object\":",
        "\"continue\":\"a\",",
        "\"Items\":",
    ];
    fuzz::run(|rng| {
        let margin = ["", "", "  ", "> "][rng.usize(..4)];
        let original: String = (0..rng.usize(1..3))
            .map(|_| DOCUMENTS[rng.usize(..DOCUMENTS.len())])
            .collect();
        let bytes = fuzz::mutate(rng, &with_margin(margin, &original), &tokens);
        let mut floor = 0;
        for range in find(&bytes) {
            assert!(floor <= range.start && !range.is_empty());
            floor = range.end;
        }
        let text = String::from_utf8_lossy(&bytes);
        for event in scan_for(&|_| true, "nodes.yaml", &bytes).events {
            let raw = event.get(event.raw);
            let cited = text.split('\n').nth(event.line as usize - 1).unwrap();
            assert!(
                cited.contains(raw.split('\n').next().unwrap()),
                "{raw:?} in {text:?}"
            );
            if event.kind == Kind::Resource {
                let body: Value = serde_json::from_str(event.get(event.message)).unwrap();
                assert!(body.get("kind").is_some());
                assert!(locate(raw, "/metadata/name") <= raw.matches('\n').count());
            }
        }
    });
}
