use super::*;

const ZAP: &str = "{\"level\":\"warn\",\"ts\":\"2023-05-06T07:08:09Z\",\"msg\":\"slow\",\"kind\":\"Pod\",\"metadata\":1}\n";

fn found(text: &str) -> Vec<&str> {
    find(text.as_bytes())
        .into_iter()
        .map(|range| text[range].trim_matches('\n'))
        .collect()
}

#[test]
fn a_file_that_is_one_document_is_one_range() {
    for document in DOCUMENTS {
        for text in [
            document.into(),
            format!("\n---\n{document}\n\n"),
            document.trim_end().into(),
        ] {
            assert_eq!(find(text.as_bytes()), vec![0..text.len(); 1], "{text}");
        }
    }
}

#[test]
fn pasted_documents_read_like_clean_ones() {
    let surroundings = [
        ("Here it is:\n", "Any idea?\n"),
        ("```yaml\n", "```\nreason: unknown"),
        ("output:\n\nIt says\n", "\nthanks"),
        (ZAP, ZAP),
        ("", "\nkubelet: dial failed: no route\n"),
        ("$ oc get -o yaml\n", "error: the server is down: EOF\n"),
        (
            "",
            "\n    E0506 07:08:09.000001 1 a.go:1] failed: no route\n",
        ),
    ];
    for document in DOCUMENTS {
        let clean = scan("ticket.txt", document);
        assert!(!clean.events.is_empty());
        for (before, after) in surroundings {
            for (margin, line_end) in [
                ("", "\n"),
                ("", "\r\n"),
                ("    ", "\n"),
                ("\t", "\n"),
                ("> ", "\r\n"),
                ("> > ", "\n"),
            ] {
                let text = format!("{before}{}{after}", with_margin(margin, document))
                    .replace('\n', line_end);
                let pasted = scan("ticket.txt", &text);
                assert_eq!(pasted.messages(), clean.messages(), "{text}");
                for event in &pasted.events {
                    let lines = text.lines().skip(event.line as usize - 1);
                    assert!(
                        event
                            .get(event.raw)
                            .lines()
                            .zip(lines)
                            .all(|(raw, line)| raw == line),
                        "{text}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_document_may_be_indented_below_a_word() {
    assert_eq!(
        scan(
            "ticket.txt",
            &format!("result:\n{}", with_margin("  ", POD))
        )
        .field("name"),
        ["web"]
    );
}

#[test]
fn neighbouring_documents_are_told_apart() {
    assert_eq!(found(&format!("{POD}{POD}")), [POD.trim_end(); 2]);
    assert_eq!(
        scan("all.yaml", &format!("{POD}---\n{NODES}...\n---\n{POD}")).field("name"),
        ["web", "cp-a", "cp-b", "web"]
    );
    let dump = format!(
        "{EVENTS}==== START logs for container a of pod b/c ====\n{ZAP}==== END logs ====\n{EVENTS}"
    );
    assert_eq!(found(&dump), [EVENTS.trim_end(); 2]);
    let one = r#"{"kind":"Pod","metadata":{"name":"a"}}"#;
    assert_eq!(
        scan("pods.txt", &format!("{one}{one}\n{one}")).field("name"),
        ["a"; 3]
    );
    assert!(
        scan("pods.txt", &format!("{one}{{\"kind\":"))
            .error()
            .contains("line 1")
    );
}

#[test]
fn logs_are_not_candidates() {
    let logs = [
        ZAP,
        "{\"kind\":\"Event\",\"apiVersion\":\"audit.k8s.io/v1\",\"requestObject\":{\"metadata\":{}}}\n",
        "{\"status\":\"Downloading\",\"id\":\"1\"}\n",
        "[   12.5] eth0: link up\n",
        "I0506 07:08:09.000001 1 a.go:1] apiVersion: v1\n",
        "kernel: oops\nkernel: again\nThe end.\n",
    ];
    for log in logs {
        assert_eq!(found(&log.repeat(3)), [""; 0], "{log}");
    }
    assert_eq!(found(&"kernel: oops\n".repeat(10_000)), [""; 0]);
    assert_eq!(
        found(&format!("{{\n  \"kind\": \"Pod\",\n{}", ZAP.repeat(3))),
        [""; 0]
    );
}

#[test]
fn a_cut_document_reaches_the_end_of_the_window() {
    for document in DOCUMENTS {
        for margin in ["", "> "] {
            let text = format!("{ZAP}{}", with_margin(margin, document));
            for end in ZAP.len() + margin.len() + 1..=text.len() {
                assert_eq!(
                    find(&text.as_bytes()[..end]),
                    vec![ZAP.len()..end; 1],
                    "{}",
                    &text[..end]
                );
            }
        }
    }
}
