//! One GET, with bounds on its time and size, and repeated where that may help. No other request can be made.

use std::cell::Cell;
use std::time::Duration;

use http::header::{ACCEPT, DATE, RETRY_AFTER, USER_AGENT};
use http::{HeaderMap, Request, StatusCode};
use http_body_util::BodyExt;
use jiff::{SignedDuration, Timestamp};
use kube::Client;
use kube::client::Body;
use kube::config::AuthInfo;
use tokio::time::{Instant, sleep_until, timeout, timeout_at};

use super::connect::BadCredentials;

/// The most that is read of a reply that is kept whole, and of one whose end is kept.
const REPLY_BYTES: usize = 64 << 20;
const STREAM_BYTES: usize = 1 << 30;
const ERROR_BYTES: usize = 64 << 10;
const MESSAGE_BYTES: usize = 600;
/// How often a request is repeated after a broken connection or a 5xx, and after a 429.
const RETRIES: u32 = 2;
const THROTTLED_RETRIES: u32 = 7;
/// It doubles with each repeat.
const FIRST_PAUSE: Duration = Duration::from_millis(250);

/// Why a request gave nothing.
#[derive(Debug, thiserror::Error)]
pub(super) enum Miss {
    #[error("{status}: {}", message(.body))]
    Status {
        status: StatusCode,
        body: String,
        retry_after: Option<Duration>,
    },
    #[error("{0}")]
    Connection(String),
    #[error("timed out after {0:?}")]
    Silence(Duration),
    #[error("timed out as --max-collect-time ran out")]
    OutOfTime,
    #[error("it is larger than {} MiB", .0 >> 20)]
    TooLarge(usize),
    #[error("the reply is not what Kubernetes sends: {0}")]
    Malformed(&'static str),
    #[error(transparent)]
    Credentials(BadCredentials),
}

impl Miss {
    pub(super) fn status(&self) -> Option<StatusCode> {
        match self {
            Self::Status { status, .. } => Some(*status),
            _ => None,
        }
    }

    pub(super) fn is(&self, status: StatusCode) -> bool {
        self.status() == Some(status)
    }

    /// What the server said, if it failed itself.
    pub(super) fn server_error(&self) -> Option<String> {
        match self {
            Self::Status { status, body, .. } if status.is_server_error() => Some(message(body)),
            _ => None,
        }
    }

    /// Whether a server that works would have done otherwise.
    pub(super) fn is_outage(&self) -> bool {
        matches!(self, Self::Connection(_) | Self::Silence(_))
            || self.is(StatusCode::TOO_MANY_REQUESTS)
            || self.status().is_some_and(|it| it.is_server_error())
    }
}

/// That of a Status object, or else the start of whatever a proxy sent, as one line.
fn message(body: &str) -> String {
    let status: serde_json::Value = serde_json::from_str(body).unwrap_or_default();
    let masked = whydown::redact(status["message"].as_str().unwrap_or(body));
    let mut line = Vec::from_iter(masked.split_whitespace()).join(" ");
    line.truncate(line.floor_char_boundary(MESSAGE_BYTES));
    line
}

/// How much of a reply is wanted.
#[derive(Clone, Copy)]
pub(super) enum Keep {
    All,
    /// The last whole lines within so many bytes. The API's own `limitBytes` would drop the last words instead.
    End(usize),
}

pub(super) struct Reply {
    pub(super) body: Vec<u8>,
    pub(super) is_cut: bool,
    /// How far the server's clock is ahead of this machine's, to the second.
    pub(super) skew: Option<SignedDuration>,
}

pub(super) struct Api {
    client: Client,
    user: AuthInfo,
    patience: Duration,
    deadline: Instant,
    /// After a 429, all requests wait until then.
    resume: Cell<Instant>,
}

impl Api {
    pub(super) fn new(client: Client, user: AuthInfo, patience: Duration, total: Duration) -> Self {
        let now = Instant::now();
        Self {
            client,
            user,
            patience,
            deadline: now + total,
            resume: Cell::new(now),
        }
    }

    pub(super) async fn get(&self, path: &str, keep: Keep) -> Result<Reply, Miss> {
        if Instant::now() >= self.deadline {
            return Err(Miss::OutOfTime);
        }
        let answered = timeout_at(self.deadline, self.persist(path, keep)).await;
        answered.unwrap_or(Err(Miss::OutOfTime))
    }

    async fn persist(&self, path: &str, keep: Keep) -> Result<Reply, Miss> {
        let mut retries = 0;
        loop {
            while self.resume.get() > Instant::now() {
                sleep_until(self.resume.get()).await;
            }
            let miss = match self.attempt(path, keep).await {
                Ok(reply) => return Ok(reply),
                Err(miss) => miss,
            };
            let is_throttled = miss.is(StatusCode::TOO_MANY_REQUESTS);
            let (allowed, asked) = match &miss {
                Miss::Status { retry_after, .. } if is_throttled => {
                    (THROTTLED_RETRIES, *retry_after)
                }
                Miss::Status { retry_after, .. } if miss.is_outage() => (RETRIES, *retry_after),
                Miss::Connection(_) => (RETRIES, None),
                _ => (0, None),
            };
            let pause = asked.unwrap_or(FIRST_PAUSE * 2_u32.pow(retries));
            let next = Instant::now() + pause.max(FIRST_PAUSE);
            if retries >= allowed || next >= self.deadline {
                return Err(miss);
            }
            if is_throttled {
                self.resume.set(self.resume.get().max(next));
            }
            retries += 1;
            sleep_until(next).await;
        }
    }

    async fn attempt(&self, path: &str, keep: Keep) -> Result<Reply, Miss> {
        let request = Request::get(path)
            .header(ACCEPT, "application/json, */*")
            .header(USER_AGENT, concat!("whydown/", env!("CARGO_PKG_VERSION")))
            .body(Body::empty())
            .map_err(|_| Miss::Malformed("it has a name that no address can hold"))?;
        let (head, body) = self.wait(self.client.send(request)).await?.into_parts();
        if head.status.is_success() {
            return self.read(body, &head.headers, keep).await;
        }
        // The status stands even if its explanation does not arrive.
        let said = self.read(body, &head.headers, Keep::End(ERROR_BYTES)).await;
        let seconds = head.headers.get(RETRY_AFTER);
        let seconds = seconds.and_then(|value| value.to_str().ok()?.parse::<u32>().ok());
        Err(Miss::Status {
            status: head.status,
            body: String::from_utf8_lossy(&said.map(|it| it.body).unwrap_or_default()).into(),
            retry_after: seconds.map(|seconds| Duration::from_secs(seconds.into())),
        })
    }

    async fn read(&self, mut stream: Body, headers: &HeaderMap, keep: Keep) -> Result<Reply, Miss> {
        let most = match keep {
            Keep::All => REPLY_BYTES,
            Keep::End(_) => STREAM_BYTES,
        };
        let (mut body, mut total) = (Vec::new(), 0);
        while let Some(frame) = self
            .wait(async { stream.frame().await.transpose() })
            .await?
        {
            let Ok(data) = frame.into_data() else {
                continue;
            };
            total += data.len();
            if total > most {
                return Err(Miss::TooLarge(most));
            }
            body.extend_from_slice(&data);
            if let Keep::End(bytes) = keep
                && body.len() > 2 * bytes
            {
                keep_end(&mut body, bytes);
            }
        }
        if let Keep::End(bytes) = keep {
            keep_end(&mut body, bytes);
        }
        let parser = jiff::fmt::rfc2822::DateTimeParser::new();
        let date = headers
            .get(DATE)
            .and_then(|it| parser.parse_timestamp(it).ok());
        Ok(Reply {
            is_cut: body.len() < total,
            body,
            skew: date.map(|date| date.duration_since(Timestamp::now())),
        })
    }

    async fn wait<T>(&self, step: impl Future<Output = kube::Result<T>>) -> Result<T, Miss> {
        match timeout(self.patience, step).await {
            Ok(Ok(done)) => Ok(done),
            Ok(Err(error)) => Err(self.failure(error)),
            Err(_) => Err(Miss::Silence(self.patience)),
        }
    }

    /// A token is renewed on the way, so its failure may come wrapped as that of the connection.
    fn failure(&self, error: kube::Error) -> Miss {
        let error = match error {
            kube::Error::Service(inner) => match inner.downcast() {
                Ok(auth) => kube::Error::Auth(*auth),
                Err(other) => kube::Error::Service(other),
            },
            other => other,
        };
        if matches!(error, kube::Error::Auth(_)) {
            return Miss::Credentials(BadCredentials::of(error, &self.user));
        }
        let causes = || std::iter::successors(std::error::Error::source(&error), |it| it.source());
        if let Some(refusal) = causes().find_map(BadCredentials::in_handshake) {
            return Miss::Credentials(refusal);
        }
        // The outer layers only name the libraries that it passed through.
        let mut clauses = Vec::from_iter(causes().map(ToString::to_string));
        clauses.retain(|clause| !clause.starts_with("client error ("));
        clauses.dedup();
        Miss::Connection(match clauses.is_empty() {
            true => error.to_string(),
            false => clauses.join(": "),
        })
    }
}

/// Drops whole lines from the start until at most `bytes` are left. One line that is longer loses its start.
fn keep_end(text: &mut Vec<u8>, bytes: usize) {
    if let excess @ 1.. = text.len().saturating_sub(bytes) {
        let line_end = memchr::memchr(b'\n', &text[excess - 1..text.len() - 1]);
        text.drain(..excess + line_end.unwrap_or(0));
    }
}
