//! Compiles a plugin in a child process, because only there can the compiler's memory be bounded and its work stopped.
//!
//! The child is this same executable, be it `whydown` or a program that embeds the library. A hook that runs before
//! `main` sees the request in the environment, compiles standard input, and exits, so `main` never runs there.
//! A shared library's executable has no such hook, so the library names a command that calls [`serve_if_asked`].

use std::ffi::OsString;
use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use rustix::process::{
    Resource, Rlimit, Signal, getrlimit, set_parent_process_death_signal, setrlimit,
};

use super::compile::compile_here;
use super::error::CompileError;
use crate::Limits;
use crate::plugin::runtime::{Runtime, spare_address_space};

/// Holds the child's memory limit, in bytes.
const REQUEST: &str = "WHYDOWN_COMPILER_CHILD";
/// Names the running executable even after an upgrade has replaced its file.
const EXECUTABLE: &str = "/proc/self/exe";
/// A Python plugin, with its interpreter, takes about a third of this.
const LEAST_MEMORY_BYTES: usize = 1 << 30;
/// The compiler may use this many times a plugin's own memory limit, if that comes to more.
const MEMORY_FACTOR: usize = 4;

/// The native code, or why there is none.
type Reply = Result<Vec<u8>, CompileError>;

#[allow(unsafe_code)]
#[used]
// SAFETY: the section is a list of C functions, which the loader calls once the C library is ready.
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = before_main;

/// `None` if there can be no child. `command` is a program and its arguments, or empty for this executable.
pub(super) fn compile(wasm: &[u8], command: &[OsString], limits: &Limits) -> Option<Reply> {
    let (program, arguments) = match command {
        [program, arguments @ ..] => (Path::new(program), arguments),
        [] if is_hook_in_executable() => (Path::new(EXECUTABLE), command),
        [] => {
            tracing::debug!("compiling in this process: whydown is not part of its executable");
            return None;
        }
    };
    let memory = limits
        .plugin_memory_bytes
        .saturating_mul(MEMORY_FACTOR)
        .max(LEAST_MEMORY_BYTES);
    let spawned = Command::new(program)
        .args(arguments)
        .env(REQUEST, memory.to_string())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let forbidden = |error: &io::Error| {
        tracing::debug!("compiling in this process: cannot start another: {error}")
    };
    let mut child = spawned.inspect_err(forbidden).ok()?;
    let (input, output) = child.stdin.take().zip(child.stdout.take())?;
    let (sender, reply) = mpsc::channel();
    let reply = std::thread::scope(|scope| {
        let talk = move || drop(sender.send(exchange(wasm, input, output)));
        let reply = match std::thread::Builder::new().spawn_scoped(scope, talk) {
            Ok(_) => reply
                .recv_timeout(limits.plugin_compile_time)
                .map_err(|_| CompileError::Time(limits.plugin_compile_time)),
            Err(error) => Err(CompileError::NoCompiler(error.to_string())),
        };
        // This also ends the exchange. It fails only if the child is gone already.
        let _ = child.kill();
        reply
    });
    let unfinished = match child.wait().ok().and_then(|status| status.code()) {
        Some(code) => {
            CompileError::NoCompiler(format!("{} ended with status {code}", program.display()))
        }
        // A failed allocation aborts the child.
        None => CompileError::Memory(memory),
    };
    Some(reply.and_then(|reply| reply.unwrap_or(Err(unfinished))))
}

fn exchange(wasm: &[u8], mut input: ChildStdin, mut output: ChildStdout) -> io::Result<Reply> {
    send(&mut input, wasm)?;
    let outcome: Result<(), CompileError> =
        postcard::from_bytes(&receive(&mut output)?).map_err(invalid)?;
    let code = receive(&mut output)?;
    Ok(outcome.map(|()| code))
}

/// A message states its length, because closing a pipe does not end it while a forked process has a copy.
fn send(pipe: &mut impl Write, message: &[u8]) -> io::Result<()> {
    pipe.write_all(&(message.len() as u64).to_le_bytes())?;
    pipe.write_all(message)?;
    pipe.flush()
}

fn receive(pipe: &mut impl Read) -> io::Result<Vec<u8>> {
    let (mut length, mut message) = ([0; size_of::<u64>()], Vec::new());
    pipe.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    if pipe.take(length).read_to_end(&mut message)? as u64 == length {
        Ok(message)
    } else {
        Err(io::ErrorKind::UnexpectedEof.into())
    }
}

fn invalid(error: postcard::Error) -> io::Error {
    io::Error::other(error.to_string())
}

/// False in a shared library, such as an extension of Python, whose executable would run its own `main` instead.
fn is_hook_in_executable() -> bool {
    let hook = *std::hint::black_box(&BEFORE_MAIN) as usize;
    let holds_hook = |mapping: &&str| {
        let mut bounds = mapping
            .split(['-', ' '])
            .map(|bound| usize::from_str_radix(bound, 16));
        matches!((bounds.next(), bounds.next()), (Some(Ok(start)), Some(Ok(end))) if (start..end).contains(&hook))
    };
    let (Ok(mappings), Ok(executable)) = (fs::read("/proc/self/maps"), fs::read_link(EXECUTABLE))
    else {
        return false;
    };
    let mappings = String::from_utf8_lossy(&mappings);
    let file = mappings
        .lines()
        .find(holds_hook)
        .and_then(|line| line.find('/').map(|at| &line[at..]));
    file.is_some_and(|file| Path::new(file) == executable)
}

/// A shared library must not serve while it is being loaded: the loader's lock would stop the compiler's threads.
extern "C" fn before_main() {
    if std::env::var_os(REQUEST).is_some() && is_hook_in_executable() {
        serve_if_asked();
    }
}

/// Does not return in the compiler's child.
pub(super) fn serve_if_asked() {
    if let Some(memory) = std::env::var(REQUEST)
        .ok()
        .and_then(|bytes| bytes.parse().ok())
    {
        std::process::exit(i32::from(serve(memory).is_err()));
    }
}

fn serve(memory_bytes: u64) -> io::Result<()> {
    confine(memory_bytes)?;
    let wasm = receive(&mut io::stdin())?;
    let code = Runtime::shared()
        .map_err(|error| CompileError::NoCompiler(error.to_string()))
        .and_then(|runtime| compile_here(wasm, &runtime.engine, Duration::MAX));
    let outcome = postcard::to_allocvec(&code.as_ref().map(drop)).map_err(invalid)?;
    send(&mut io::stdout(), &outcome)?;
    send(&mut io::stdout(), &code.unwrap_or_default())
}

fn confine(memory_bytes: u64) -> io::Result<()> {
    for (resource, limit) in [(Resource::Data, memory_bytes), (Resource::Core, 0)] {
        let limit = Some(
            getrlimit(resource)
                .current
                .map_or(limit, |inherited| inherited.min(limit)),
        );
        setrlimit(
            resource,
            Rlimit {
                current: limit,
                maximum: limit,
            },
        )?;
    }
    // Both are best efforts: not to outlive the parent, and to be the one that a full container's kernel kills.
    let _ = set_parent_process_death_signal(Some(Signal::KILL));
    let _ = fs::write("/proc/self/oom_score_adj", "1000");
    spare_address_space();
    Ok(())
}
