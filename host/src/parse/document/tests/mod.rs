mod finding;
mod forms;
mod properties;
mod reading;

use super::*;

const NODES: &str = "\
apiVersion: v1
items:
- metadata:
    managedFields:
    - manager: kubelet
    name: cp-a
    resourceVersion: \"71\"
  status:
    conditions:
    - lastHeartbeatTime: \"2023-05-06T07:08:09Z\"
      message: kubelet stopped posting
        node status
      type: Ready
- metadata:
    name: cp-b
kind: NodeList
metadata: {}
";

const POD: &str = "\
kind: Pod
apiVersion: v1
metadata:
  name: web
  namespace: shop
  annotations:
    a/b~c: |
      first

      second
spec:
  nodeName: cp-a
";

const EVENTS: &str = r#"{
  "apiVersion": "v1",
  "items": [
    {
      "count": 4,
      "firstTimestamp": "2023-05-06T07:00:00Z",
      "involvedObject": {"kind": "Pod", "name": "web", "namespace": "shop"},
      "kind": "Event",
      "lastTimestamp": "2023-05-06T07:08:09Z",
      "message": "Back-off pulling \"web:1\"",
      "metadata": {"name": "web.1"},
      "reason": "BackOff",
      "source": {"host": "cp-a"},
      "type": "Warning"
    },
    {
      "kind": "Pod",
      "metadata": {"name": "web"}
    }
  ],
  "kind": "List"
}
"#;

const INSTALL_CONFIG: &str = "\
additionalTrustBundlePolicy: Proxyonly
baseDomain: example.test

# One node is enough.
controlPlane:
  replicas: 1
platform:
  none: {}
";

const MATRIX: &str = r#"{"status":"success","data":{"resultType":"matrix","result":[
{"metric":{"__name__":"up","job":"etcd"},"values":[[1700000000,"1"],
[1700000015.5,"+Inf"]]},{"metric":{},"histograms":[[1700000000,{"count":"1"}]]}]}}
"#;

const DOCUMENTS: [&str; 5] = [NODES, POD, EVENTS, INSTALL_CONFIG, MATRIX];

#[derive(Debug, Default)]
struct Scan {
    events: Vec<Event>,
    outcomes: Vec<Result<Option<Summary>, Refusal>>,
    ledger: Ledger,
}

impl Scan {
    fn messages(&self) -> Vec<&str> {
        self.events
            .iter()
            .map(|event| event.get(event.message))
            .collect()
    }

    fn field(&self, name: &str) -> Vec<&str> {
        self.events
            .iter()
            .filter_map(|event| event.field(name))
            .collect()
    }

    fn error(&self) -> String {
        self.outcomes
            .iter()
            .find_map(|outcome| outcome.as_ref().err())
            .expect("an error")
            .to_string()
    }
}

/// Reads every document in a file.
fn scan_for(wants_kind: &dyn Fn(&str) -> bool, path: &str, text: &[u8]) -> Scan {
    let mut scan = Scan::default();
    for range in find(text) {
        let first_line = 1 + memchr::memchr_iter(b'\n', &text[..range.start]).count() as u64;
        let request = Request {
            path,
            implied: crate::layout::implied_kind(path),
            is_data_file: crate::layout::is_data_file(path),
            first_line,
            whole_file: range.len() == text.len(),
            wants_kind,
            max_alias_nodes: 500,
        };
        let before = scan.events.len();
        let outcome = read(&text[range], &request, &mut scan.ledger, &mut |event| {
            scan.events.push(event.clone())
        });
        assert!(
            outcome != Ok(None) || scan.events.len() == before,
            "events from a text that is left to be read as lines"
        );
        scan.outcomes.push(outcome);
    }
    scan
}

fn scan(path: &str, text: &str) -> Scan {
    scan_for(&|_| true, path, text.as_bytes())
}

fn with_margin(margin: &str, text: &str) -> String {
    text.lines()
        .map(|line| format!("{}\n", format!("{margin}{line}").trim_end()))
        .collect()
}
