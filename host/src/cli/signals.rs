//! The async runtime, and the signals that end the long-running commands.

use std::io;

use crate::Outcome;

pub(crate) fn runtime() -> Outcome<tokio::runtime::Runtime> {
    // The analysis has threads of its own; this one only waits.
    Ok(tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .enable_all()
        .build()?)
}

/// Completes on the next SIGINT, SIGTERM or SIGHUP. They are caught from this call on, not only once it is awaited.
#[cfg(unix)]
pub(crate) fn termination() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut signals = vec![
        signal(SignalKind::interrupt())?,
        signal(SignalKind::terminate())?,
    ];
    if !is_hangup_ignored() {
        signals.push(signal(SignalKind::hangup())?);
    }
    Ok(std::future::poll_fn(move |context| {
        if signals
            .iter_mut()
            .any(|it| it.poll_recv(context).is_ready())
        {
            std::task::Poll::Ready(())
        } else {
            std::task::Poll::Pending
        }
    }))
}

/// It is under `nohup`, and catching it would undo that.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_hangup_ignored() -> bool {
    // SAFETY: all zeros are a valid `sigaction`. Without a new action, the call only writes the present one there.
    unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut present) == 0
            && present.sa_sigaction == libc::SIG_IGN
    }
}

/// Completes on Ctrl-C.
#[cfg(not(unix))]
pub(crate) fn termination() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
