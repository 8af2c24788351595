//! Writes to standard output and standard error.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use whydown::RenderOptions;
use whydown::report::Problem;

use crate::{Exit, Failure, Outcome};

/// Writes to standard output. A reader that has gone away, as `head` does, is no error.
pub(crate) fn print(content: &[u8]) -> Outcome<()> {
    print_if_read(content).map(drop)
}

/// As [`print`], and says whether anyone is still reading.
pub(crate) fn print_if_read(content: &[u8]) -> Outcome<bool> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(content).and_then(|()| stdout.flush()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(Failure(format!("cannot write to standard output: {error}"))),
    }
}

/// Writes one line to standard error, with secrets masked and control characters made visible.
pub(crate) fn diagnostic(line: &str) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(io::stderr(), "{}", whydown::sanitize(line));
}

/// For commands that write no report in which they would stand.
pub(crate) fn warn_of_problems(problems: &[Problem]) {
    for problem in problems {
        diagnostic(&format!("warning: {problem}"));
    }
}

pub(crate) fn warn_of_retry(cause: &str) {
    diagnostic(&format!("warning: {cause}; it will be tried again"));
}

/// Prints clap's help or complaint. A complaint quotes the arguments, which may hold anything.
pub(crate) fn usage(error: &clap::Error) -> Exit {
    if !error.use_stderr() {
        let _ = error.print();
        return Exit::Clear;
    }
    error.render().to_string().lines().for_each(diagnostic);
    Exit::CouldNotRun
}

/// Whether the argument stands for standard input or output.
pub(crate) fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

/// The colour and width that suit standard output.
pub(crate) fn for_terminal(color: clap::ColorChoice) -> RenderOptions {
    let mut options = RenderOptions::default();
    options.color = match color {
        clap::ColorChoice::Always => true,
        clap::ColorChoice::Never => false,
        clap::ColorChoice::Auto => {
            let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
            io::stdout().is_terminal()
                && !is_refused
                && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
        }
    };
    options.width = terminal_width();
    options
}

/// Lines longer than this are hard to read however wide the terminal is.
const WIDEST: usize = 120;

fn terminal_width() -> Option<usize> {
    #[cfg(unix)]
    return rustix::termios::tcgetwinsize(io::stdout())
        .ok()
        .map(|size| usize::from(size.ws_col).min(WIDEST))
        .filter(|width| *width > 0);
    #[cfg(not(unix))]
    None
}
