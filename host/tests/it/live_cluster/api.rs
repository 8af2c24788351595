//! A small Kubernetes API on loopback, which pages its lists and notes each request.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::{Value, json};

/// The server's clock stands still, long before the day on which the test runs.
const DATE: &str = "Tue, 04 Mar 2025 08:15:00 GMT";
const PAGE_ITEMS: usize = 3;

#[derive(Clone, Debug)]
pub(super) struct Request {
    pub(super) method: String,
    pub(super) path: String,
    pub(super) query: String,
    pub(super) authorization: Option<String>,
    pub(super) time: Instant,
}

pub(super) enum Answer {
    Text(u16, String),
    /// A 429 that asks to wait for so many seconds.
    Throttle(u32),
    /// Nothing, until the client leaves.
    Hang,
    /// The connection is closed.
    Drop,
}

pub(super) fn refusal(code: u16, message: &str) -> Option<Answer> {
    let status = json!({"kind": "Status", "status": "Failure", "code": code, "message": message});
    Some(Answer::Text(code, status.to_string()))
}

pub(super) fn text(body: &str) -> Option<Answer> {
    Some(Answer::Text(200, body.into()))
}

pub(super) struct Api {
    pub(super) address: SocketAddr,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Api {
    /// Where `quirk` gives no answer, it serves `objects`.
    pub(super) fn start(
        objects: Vec<Value>,
        quirk: impl Fn(&Request) -> Option<Answer> + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let api = Self {
            address: listener.local_addr().unwrap(),
            requests: Arc::default(),
        };
        let requests = Arc::clone(&api.requests);
        let answer = Arc::new(move |request: Request| {
            requests.lock().unwrap().push(request.clone());
            quirk(&request).unwrap_or_else(|| ordinary(&objects, &request))
        });
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let answer = Arc::clone(&answer);
                std::thread::spawn(move || serve(&stream, &*answer));
            }
        });
        api
    }

    pub(super) fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn serve(mut stream: &TcpStream, answer: &impl Fn(Request) -> Answer) -> Option<()> {
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head = Vec::from_iter(lines.by_ref().take_while(|line| !line.is_empty()));
    let (method, rest) = head.first()?.split_once(' ')?;
    let target = rest.split(' ').next()?;
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let authorization = head
        .iter()
        .find_map(|it| it.strip_prefix("authorization: "));
    let (status, header, body) = match answer(Request {
        method: method.into(),
        path: path.into(),
        query: query.into(),
        authorization: authorization.map(str::to_owned),
        time: Instant::now(),
    }) {
        Answer::Text(status, body) => (status, String::new(), body),
        Answer::Throttle(seconds) => (429, format!("Retry-After: {seconds}\r\n"), String::new()),
        Answer::Hang => return lines.last().map(drop),
        Answer::Drop => return None,
    };
    let length = body.len();
    let head = format!("HTTP/1.1 {status} -\r\nDate: {DATE}\r\nConnection: close\r\n{header}");
    let reply = format!("{head}Content-Length: {length}\r\n\r\n{body}");
    stream.write_all(reply.as_bytes()).ok()
}

fn ordinary(objects: &[Value], request: &Request) -> Answer {
    let parts = Vec::from_iter(request.path.split('/').skip(1));
    let body = match parts[..] {
        ["version"] => json!({"gitVersion": "v1.31.2"}).to_string(),
        ["readyz"] => "[+]ping ok\n[+]etcd ok\nreadyz check passed\n".into(),
        ["apis"] => {
            let group = |it: &Value| json!({"versions": [{"groupVersion": it["apiVersion"]}]});
            json!({"groups": Vec::from_iter(objects.iter().map(group))}).to_string()
        }
        ["api", "v1", "namespaces", _] => "{}".into(),
        [.., "proxy", "logs", ""] => "<pre>\n<a href=\"pods/\">pods/</a>\n</pre>\n".into(),
        [.., "pods", _, "log"] => "2025-03-04T08:14:00.000000000Z serving\n".into(),
        [.., "namespaces", namespace, plural] => page(objects, Some(namespace), plural, request),
        [.., plural] => page(objects, None, plural, request),
        [] => String::new(),
    };
    Answer::Text(200, body)
}

fn page(objects: &[Value], namespace: Option<&str>, plural: &str, request: &Request) -> String {
    let is_listed = |it: &&Value| {
        it["kind"].as_str().unwrap().to_lowercase() + "s" == plural
            && namespace.is_none_or(|name| it["metadata"]["namespace"] == name)
    };
    let mut items = Vec::from_iter(objects.iter().filter(is_listed).cloned());
    for item in &mut items {
        let fields = item.as_object_mut().unwrap();
        fields.retain(|key, _| key != "kind" && key != "apiVersion");
    }
    // The token has characters that must be escaped.
    let token = request.query.split_once("continue=at%2B%26");
    let start = token.map_or(0, |(_, number)| number.parse().unwrap());
    let end = items.len().min(start + PAGE_ITEMS);
    let next = (end < items.len()).then(|| format!("at+&{end}"));
    json!({"metadata": {"continue": next}, "items": items[start..end]}).to_string()
}
