//! Standard output, through the user's pager if it is a terminal.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::{Child, Command, Stdio};

use super::Terminal;
use crate::{Failure, Outcome};

/// Quit if it fits one screen, and leave the text on the screen.
const LESS: &str = "-FX";

pub(super) struct Pager {
    is_wanted: bool,
    /// Nothing is started until there is something to show.
    out: Option<BufWriter<Box<dyn Write>>>,
    child: Option<Child>,
    failure: Option<io::Error>,
}

impl Pager {
    pub(super) fn new(terminal: &Terminal) -> Self {
        Self {
            is_wanted: !terminal.no_pager && io::stdout().is_terminal(),
            out: None,
            child: None,
            failure: None,
        }
    }

    /// False once nobody reads any more.
    pub(super) fn print(&mut self, text: std::fmt::Arguments<'_>) -> bool {
        let out = self.out.get_or_insert_with(|| {
            self.child = self.is_wanted.then(start).flatten();
            let out: Box<dyn Write> = match self.child.as_mut().and_then(|it| it.stdin.take()) {
                Some(pipe) => Box::new(pipe),
                None => Box::new(io::stdout()),
            };
            BufWriter::new(out)
        });
        if self.failure.is_none() {
            self.failure = out.write_fmt(text).err();
        }
        self.failure.is_none()
    }

    /// Waits for the user to leave the pager. A reader that went away is no error.
    pub(super) fn finish(mut self) -> Outcome<()> {
        let flushed = self.out.take().map_or(Ok(()), |mut out| out.flush());
        // The shell's status for a command that it did not find.
        if let Some(mut child) = self.child
            && child.wait()?.code() == Some(127)
        {
            return Err(Failure(
                "cannot run the pager; set PAGER, or add --no-pager".into(),
            ));
        }
        match self.failure.or(flushed.err()) {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Failure(format!("cannot write to standard output: {error}")))
            }
            _ => Ok(()),
        }
    }
}

/// `None` if PAGER is empty, or if it is unset and there is no `less`.
fn start() -> Option<Child> {
    let mut command = match std::env::var_os("PAGER") {
        Some(pager) if pager.is_empty() => return None,
        Some(pager) if cfg!(unix) => {
            let mut shell = Command::new("sh");
            shell.arg("-c").arg(pager);
            shell
        }
        Some(pager) => Command::new(pager),
        None if std::env::var_os("TERM").is_some_and(|it| it == "dumb") => return None,
        None => Command::new("less"),
    };
    // A user's own LESS may lack R, and would show the colour codes.
    let mut options = std::ffi::OsString::from("-R ");
    options.push(std::env::var_os("LESS").unwrap_or(LESS.into()));
    command.env("LESS", options);
    let child = command.stdin(Stdio::piped()).spawn().ok()?;
    leave_interrupts_to_the_pager();
    Some(child)
}

/// Ctrl-C ends a search in `less`. Were whydown to end too, the shell and the pager would share the terminal.
fn leave_interrupts_to_the_pager() {
    #[cfg(unix)]
    #[allow(unsafe_code)]
    // SAFETY: ignoring a signal installs no handler.
    unsafe {
        libc::signal(libc::SIGINT, libc::SIG_IGN);
    }
}
