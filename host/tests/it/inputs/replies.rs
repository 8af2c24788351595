//! Lists and query replies that say that they are not whole, and documents that share lines with other text.

use serde_json::json;

use crate::common::{Workspace, repository};

fn page(name: &str, metadata: serde_json::Value) -> String {
    let ready = json!({"conditions": [{"type": "Ready", "status": "True"}]});
    let items = [json!({"metadata": {"name": name}, "status": ready})];
    json!({"kind": "NodeList", "apiVersion": "v1", "metadata": metadata, "items": items})
        .to_string()
}

#[test]
fn a_list_is_complete_only_with_all_its_pages() {
    let space = Workspace::new();
    let first = json!({"resourceVersion": "7", "continue": "x", "remainingItemCount": 1});
    space.write("in/1.json", page("w1", first));
    let run = space.run(&["analyze", "in", "--format", "json"]);
    assert_eq!(run.status, 3);
    assert!(
        run.report().problems[0]
            .message
            .contains("its next page is not in the evidence")
    );
    space.write("in/2.json", page("w2", json!({"resourceVersion": "7"})));
    assert_eq!(space.run(&["analyze", "in", "--format", "json"]).status, 0);
}

#[test]
fn a_reply_with_an_error_or_missing_stores_is_a_problem() {
    let data = json!({"resultType": "vector", "result": [{"metric": {"__name__": "up"}, "value": [1_700_000_000, "1"]}]});
    let warned = |warning| json!({"status": "success", "data": data, "warnings": [warning]});
    for (reply, problems) in [
        (
            json!({"status": "error", "errorType": "timeout", "error": "query timed out"}),
            1,
        ),
        (warned("No StoreAPIs matched for this query"), 1),
        (warned("PromQL info: metric might not be a counter"), 0),
    ] {
        let space = Workspace::new();
        space.write("reply.json", reply.to_string());
        let report = space
            .run(&["analyze", "reply.json", "--format", "json"])
            .report();
        assert_eq!(
            (report.problems.len(), report.assumptions.len()),
            (problems, 1 - problems),
            "{reply}"
        );
    }
}

#[test]
fn a_fence_on_a_documents_own_lines_loses_nothing() {
    let read =
        |name| std::fs::read_to_string(repository("examples/evidence/nodeip").join(name)).unwrap();
    let (platform, config) = (read("infrastructure.yaml"), read("machineconfig.yaml"));
    let config = config.trim_end();
    for text in [
        format!("```\n{platform}```\n```{config}```\n"),
        format!("{{code}}\n{platform}{{code}}\n{{code}}\n{config}{{code}}\n"),
    ] {
        let space = Workspace::new();
        space.write("ticket.txt", &text);
        let report = space
            .run(&["analyze", "ticket.txt", "--format", "json"])
            .report();
        let finding = &report.findings[0];
        assert!(
            finding.rule == "nodeip/service-disabled" && finding.is_alarm(),
            "{text}"
        );
        let quote = &finding.evidence[0];
        assert!(
            text.lines()
                .nth(quote.line as usize - 1)
                .unwrap()
                .contains(&quote.text)
        );
    }
}
