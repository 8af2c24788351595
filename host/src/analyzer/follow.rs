//! Follows live input on a thread of its own, and offers what it finds as an async stream.

use std::io::{self, Read};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use tokio::sync::{mpsc, oneshot, watch};

use super::tail::Tail;
use super::{Session, Update};
use crate::control::{Cancel, Control};
use crate::input::{self, Given};
use crate::report::{Problem, ProblemKind, Report};
use crate::{Error, Input};

/// How often files are looked at and the plugins are asked to conclude.
const PACE: Duration = Duration::from_millis(250);
/// A YAML or JSON document at the end of a source is taken as whole once nothing has followed it for this long.
const DOCUMENT_WAIT: Duration = Duration::from_secs(1);
const CHUNK_BYTES: usize = 64 << 10;
const WAITING_CHUNKS: usize = 64;
const WAITING_UPDATES: usize = 256;

/// A live analysis, as a [`Stream`](futures_core::Stream) of [`Update`]s. It works with any async runtime.
///
/// The stream ends when every input is a stream that has ended, or after [`stop`](Self::stop). Reading pauses
/// while updates are not taken. Dropping it ends the analysis.
///
/// ```
/// use whydown::{Analyzer, Input, Update};
///
/// # tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
/// let mut follow = Analyzer::new()?.follow([Input::text("api.log", "etcdserver: leader changed\n")])?;
/// while let Some(update) = follow.next().await {
///     if let Update::Appeared(finding) = update {
///         println!("{}", finding.title);
///     }
/// }
/// assert_eq!(follow.finish().await?.alarms().count(), 1);
/// # Ok::<(), whydown::Error>(())
/// # }).unwrap();
/// ```
#[derive(Debug)]
pub struct Follow {
    updates: mpsc::Receiver<Update>,
    report: oneshot::Receiver<Result<Report, Error>>,
    latest: watch::Receiver<Option<Arc<Report>>>,
    stop: Cancel,
    abandon: Cancel,
}

/// What a stream's own thread has read.
enum Piece {
    Text(String, Vec<u8>),
    /// It is not plain text, so it has to be unpacked to its end.
    Whole(Input),
    Failed(String, io::Error),
}

impl Follow {
    pub(super) fn start(mut session: Session, inputs: Vec<Input>) -> Result<Self, Error> {
        session.inputs = inputs.iter().filter_map(Input::given_path).collect();
        let no_thread = |error| Error::System(format!("cannot start a thread: {error}"));
        let (sender, pieces) = crossbeam_channel::bounded(WAITING_CHUNKS);
        let mut roots = Vec::new();
        for Input(given) in inputs {
            if let Given::Confined(..) = given {
                return Err(Error::Configuration(
                    "confined input cannot be followed".into(),
                ));
            }
            if let Given::Path(path) = &given {
                let metadata = path.metadata().map_err(|source| Error::Path {
                    path: path.clone(),
                    source,
                })?;
                if metadata.is_dir() || metadata.is_file() {
                    roots.push(path.clone());
                    continue;
                }
            }
            let sender = sender.clone();
            std::thread::Builder::new()
                .spawn(move || pump(given, &sender))
                .map_err(no_thread)?;
        }
        let ((on_update, updates), (on_report, report)) =
            (mpsc::channel(WAITING_UPDATES), oneshot::channel());
        let (on_latest, latest) = watch::channel(None);
        let (stop, abandon) = (Cancel::new(), Cancel::new());
        let control = Control {
            cancel: abandon.clone(),
            on_progress: None,
        };
        let follower = Follower {
            session,
            tail: Tail::new(roots),
            pieces,
            on_update,
            on_latest,
            stop: stop.clone(),
            control,
        };
        std::thread::Builder::new()
            .name("whydown-follow".into())
            .spawn(move || drop(on_report.send(follower.run())))
            .map_err(no_thread)?;
        Ok(Self {
            updates,
            report,
            latest,
            stop,
            abandon,
        })
    }

    /// The next update, or `None` at the end.
    pub async fn next(&mut self) -> Option<Update> {
        self.updates.recv().await
    }

    /// The report as it stands, which holds at least every update so far. `None` until the first look has ended.
    #[must_use]
    pub fn report(&self) -> Option<Arc<Report>> {
        self.latest.borrow().clone()
    }

    /// Ends the input at what has been written so far. The updates that this yields still arrive.
    /// A reader that is far ahead of the analysis is cut off, and the report is then incomplete.
    pub fn stop(&self) {
        self.stop.cancel();
    }

    /// Stops, and gives the final report.
    ///
    /// # Errors
    /// If nothing was readable, or temporary space ran out.
    pub async fn finish(mut self) -> Result<Report, Error> {
        self.stop();
        self.updates.close();
        (&mut self.report)
            .await
            .unwrap_or_else(|_| Err(Error::System("the analysis ended without a report".into())))
    }
}

impl futures_core::Stream for Follow {
    type Item = Update;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Update>> {
        self.updates.poll_recv(context)
    }
}

impl Drop for Follow {
    fn drop(&mut self) {
        self.abandon.cancel();
    }
}

/// Opening or reading a pipe may block for ever, so each stream has a thread that can be left behind.
fn pump(given: Given, sender: &Sender<Piece>) {
    let (name, mut reader): (String, Box<dyn Read + Send>) = match given {
        Given::Stream(name, reader) => (name, reader),
        Given::Path(path) | Given::Confined(_, path) => match std::fs::File::open(&path) {
            Ok(pipe) => (path.display().to_string(), Box::new(pipe)),
            Err(error) => {
                return drop(sender.send(Piece::Failed(path.display().to_string(), error)));
            }
        },
    };
    for count in 0_u64.. {
        let mut chunk = vec![0; CHUNK_BYTES];
        let piece = match reader.read(&mut chunk) {
            Ok(0) => return,
            Ok(length) => {
                chunk.truncate(length);
                if count == 0 && !input::is_plain_text(&chunk) {
                    return drop(sender.send(Piece::Whole(Input::reader(
                        name,
                        io::Cursor::new(chunk).chain(reader),
                    ))));
                }
                Piece::Text(name.clone(), chunk)
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return drop(sender.send(Piece::Failed(name, error))),
        };
        if sender.send(piece).is_err() {
            return;
        }
    }
}

struct Follower {
    session: Session,
    tail: Tail,
    pieces: Receiver<Piece>,
    on_update: mpsc::Sender<Update>,
    on_latest: watch::Sender<Option<Arc<Report>>>,
    stop: Cancel,
    control: Control,
}

impl Follower {
    fn run(mut self) -> Result<Report, Error> {
        // What is in the files at the start is whole, and is analyzed at once.
        let (mut pace, mut wait) = if self.tail.is_empty() {
            (PACE, DOCUMENT_WAIT)
        } else {
            Default::default()
        };
        loop {
            // One more round follows a stop, for what was written before it and is still on its way.
            let is_stopped = self.stop.is_cancelled();
            let streams_have_ended =
                self.take_pieces(Instant::now() + if is_stopped { PACE } else { pace })?;
            let is_last = is_stopped || (streams_have_ended && self.tail.is_empty());
            if is_stopped && !streams_have_ended && self.pieces.len() >= WAITING_CHUNKS / 2 {
                let message =
                    "following was stopped before it had caught up; the rest was not analyzed"
                        .into();
                self.session.problem(Problem {
                    source: None,
                    message,
                    kind: ProblemKind::Other,
                });
            }
            let began = Instant::now();
            self.control.check()?;
            self.tail.poll(is_last, &mut self.session, &self.control)?;
            if is_last {
                self.session.end_input();
            }
            let wait = std::mem::replace(&mut wait, DOCUMENT_WAIT);
            let report = self.session.report_with(wait, &self.control)?;
            let updates = self.session.news(&report);
            self.on_latest.send_replace(Some(Arc::new(report)));
            // A folder of thousands of files must not keep a core busy.
            pace = (began.elapsed() * 4).clamp(PACE, PACE * 8);
            for update in updates {
                // Nobody listens once `finish` has been called, and the report is still wanted.
                drop(self.on_update.blocking_send(update));
            }
            if is_last {
                return self.session.finish();
            }
        }
    }

    /// Takes what the streams bring until `deadline`, and says whether they have all ended.
    fn take_pieces(&mut self, deadline: Instant) -> Result<bool, Error> {
        loop {
            match self.pieces.recv_deadline(deadline) {
                Ok(Piece::Text(name, text)) => self.session.push_text(&name, &text),
                Ok(Piece::Whole(input)) => self.session.push_input(input, &self.control)?,
                Ok(Piece::Failed(name, error)) => {
                    self.session.problem(input::failure(&name, &error))
                }
                Err(RecvTimeoutError::Timeout) => return Ok(false),
                Err(RecvTimeoutError::Disconnected) => {
                    if !self.tail.is_empty() && !self.stop.is_cancelled() {
                        std::thread::sleep(deadline.saturating_duration_since(Instant::now()));
                    }
                    return Ok(true);
                }
            }
            if Instant::now() >= deadline {
                return Ok(false);
            }
        }
    }
}
