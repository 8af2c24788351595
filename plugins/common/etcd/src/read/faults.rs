//! Lines that report delays, errors and damage.

use super::Pattern;
use whydown_text::{Search, after};

use super::line::{Line, leading_duration, leading_id};
use crate::{ClientError, Damage, Mismatch, Request, Signal};

pub(super) const SLOW_SYNCS: &[Pattern] = &[
    ("slow fdatasync", |line| {
        Some(Signal::SlowSync {
            took: line.duration_field("took")?,
        })
    }),
    ("sync duration of ", |line| {
        Some(Signal::SlowSync {
            took: leading_duration(line.after)?,
        })
    }),
];

pub(super) const DELAYS: &[Pattern] = &[
    ("waiting for ReadIndex response took too long", |_| {
        Some(Signal::SlowRequest {
            request: Request::ReadIndex,
            took: None,
        })
    }),
    ("timed out waiting for read index response", |_| {
        Some(Signal::SlowRequest {
            request: Request::ReadIndex,
            took: None,
        })
    }),
    ("apply request took too long", |line| {
        Some(slow(
            line.field("prefix").unwrap_or_default(),
            line.duration_field("took"),
        ))
    }),
    ("\" took too long (", |line| {
        Some(slow(line.before, leading_duration(line.after)))
    }),
    ("apply entries took too long [", |line| {
        Some(slow("", leading_duration(line.after)))
    }),
    ("failed to send out heartbeat on time", |line| {
        let by = line
            .duration_field("exceeded-duration")
            .or_else(|| leading_duration(after(line.after, " for ")?))?;
        let interval = line
            .duration_field("heartbeat-interval")
            .or_else(|| leading_duration(after(line.after, "(exceeded the ")?));
        Some(Signal::LateHeartbeat { by, interval })
    }),
    ("prober found high clock drift", |line| {
        Some(Signal::ClockDrift {
            peer: line.id_field("remote-peer-id"),
            drift: line.duration_field("clock-drift")?,
        })
    }),
    ("the clock difference against peer ", |line| {
        Some(Signal::ClockDrift {
            peer: leading_id(line.after),
            drift: leading_duration(after(line.after, "[")?)?,
        })
    }),
];

pub(super) const STORAGE: &[Pattern] = &[
    ("alarm disarmed", |line| {
        Some(Signal::Disarmed {
            corrupt: line.log.text().contains("CORRUPT"),
        })
    }),
    ("alarm raised", |line| match line.field("alarm")? {
        "NOSPACE" => Some(Signal::NoSpace),
        "CORRUPT" => Some(Signal::Damage(Damage::Divergence)),
        _ => None,
    }),
    ("alarm NOSPACE raised", no_space),
    ("alarm:NOSPACE", no_space),
    ("ALARM NOSPACE", no_space),
    // `etcdctl alarm list -w json` gives the kinds as numbers.
    (",\"alarm\":2}", |line| {
        divergence(line).filter(|_| lists_alarms(line))
    }),
    (",\"alarm\":1}", |line| {
        no_space(line).filter(|_| lists_alarms(line))
    }),
    ("exceeded backend quota", no_space),
    ("mvcc: database space exceeded", no_space),
    ("etcdserver: no space", |line| {
        no_space(line).filter(|_| !line.after.starts_with(" left"))
    }),
    ("Active Alarm(s): NOSPACE", no_space),
    ("alarm activated: NOSPACE", no_space),
    ("Active Alarm(s): CORRUPT", divergence),
    ("alarm activated: CORRUPT", divergence),
    ("ALARM CORRUPT", divergence),
    ("alarm CORRUPT raised", divergence),
    ("alarm:CORRUPT", divergence),
    ("etcdserver: corrupt cluster", divergence),
    ("found data inconsistency with peers", divergence),
    ("found different hash values from remote peer", divergence),
    ("found hash mismatch", divergence),
    ("mismatched hashes ", |line| {
        line.after
            .contains(" for revision ")
            .then_some(Signal::Damage(Damage::Divergence))
    }),
    ("same compact revision then hashes must match", divergence),
    ("failed compaction hash check", divergence),
    ("Detected compaction hash mismatch", divergence),
    ("checkInitialHashKV failed", divergence),
    ("Was the raft log corrupted, truncated, or lost", broken_log),
    (" state.commit ", |line| {
        line.after
            .contains("is out of range")
            .then_some(Signal::Damage(Damage::Log))
    }),
    ("wal: crc mismatch", broken_log),
    ("walpb: crc mismatch", broken_log),
    ("wal: file not found", broken_log),
    ("wal: snapshot not found", broken_log),
    ("wal: max entry size limit exceeded", broken_log),
    ("wal: slice bounds out of range", broken_log),
    ("wal: conflicting metadata found", broken_log),
    ("wal: snapshot mismatch", broken_log),
    (") do not increase continuously", broken_log),
    (" conflict with committed entry [", broken_log),
    ("read wal error", broken_log),
    (") cannot be repaired", |line| {
        broken_log(line).filter(|_| line.before.contains("WAL error ("))
    }),
    ("failed to repair WAL", broken_log),
    ("failed to read WAL, cannot be repaired", broken_log),
    ("snap: crc mismatch", broken_database),
    ("snap: snapshot file doesn't exist", broken_database),
    ("failed to find database snapshot file", broken_database),
    ("recovering backend from snapshot error", broken_database),
    (
        "failed to recover v3 backend from snapshot",
        broken_database,
    ),
    (") does not match with snapshot (index", broken_database),
    (") of the backend is missing", broken_database),
    ("range cannot find rev (", broken_database),
    ("range failed to find revision pair", broken_database),
    ("failed to unmarshal lease proto item", broken_database),
    ("cannot open database at ", |line| {
        unreadable(line, line.after)
    }),
    ("failed to open database", |line| {
        unreadable(line, line.field("error")?)
    }),
    ("cannot unmarshal event: ", broken_database),
    ("failed to unmarshal mvccpb.KeyValue", broken_database),
    ("unexpected smaller revision", broken_database),
    ("freepages: failed to get all reachable pages", broken_bolt),
    ("invalid freelist page", broken_bolt),
    ("panic: invalid page type", broken_bolt),
    ("assertion failed: Page expected to be", broken_bolt),
    (": has unexpected type/flags: ", broken_bolt),
    ("cannot free page 0 or 1", broken_bolt),
    (") above high water mark (", broken_bolt),
    (" already freed", |line| {
        broken_bolt(line).filter(|_| line.before.contains("panic: page "))
    }),
    // The library trusts the page numbers that it reads, so most damage ends in a bare Go crash.
    ("bolt.(*DB).page(", page_frame),
    ("bolt.(*Bucket).pageNode(", page_frame),
    ("bolt.(*Cursor).search", page_frame),
    ("bolt.(*freelist).read(", page_frame),
    ("bolt.(*DB).loadFreelist", page_frame),
    ("bolt.(*DB).freepages", page_frame),
    ("bolt.(*Tx).checkBucket", page_frame),
    ("/backend.newBackend", own_frame),
    ("/backend.(*", own_frame),
    ("/etcdmain.Main(", own_frame),
    (BAD_ACCESS[0], |_| Some(Signal::BadAccess)),
    (BAD_ACCESS[1], |_| Some(Signal::BadAccess)),
    (BAD_ACCESS[2], |_| Some(Signal::BadAccess)),
    (BAD_ACCESS[3], |_| Some(Signal::BadAccess)),
];

/// How the Go runtime tells of an index or an address that is out of range.
pub const BAD_ACCESS: [&str; 4] = [
    "panic: runtime error: index out of range",
    "panic: runtime error: slice bounds out of range",
    "fatal error: fault",
    "runtime.sigpanic()",
];

pub(super) const MISMATCHES: &[Pattern] = &[
    // TiKV says `cluster ID mismatch, local 1 != remote 2`.
    ("cluster ID mismatch", |line| {
        (!line.after.starts_with(", local ")).then_some(Signal::Mismatch(Mismatch::ClusterId))
    }),
    (" has already been bootstrapped", |line| {
        line.before
            .contains("member ")
            .then_some(Signal::Mismatch(Mismatch::AlreadyBootstrapped))
    }),
    ("has previously registered with discovery service", |_| {
        Some(Signal::Mismatch(Mismatch::AlreadyBootstrapped))
    }),
    ("has been permanently removed from the cluster", |_| {
        Some(Signal::Mismatch(Mismatch::Removed))
    }),
    ("data-dir used by this member must be removed", |_| {
        Some(Signal::Mismatch(Mismatch::Removed))
    }),
    // k3s and RKE2: `node has been removed from the cluster - please restart k3s to rejoin the cluster`.
    ("node has been removed from the cluster", |line| {
        line.after
            .contains(" to rejoin the cluster")
            .then_some(Signal::Mismatch(Mismatch::Removed))
    }),
    // k3s and RKE2, after a server's address has changed.
    ("not a member of the etcd cluster", |_| {
        Some(Signal::Mismatch(Mismatch::Address))
    }),
    (" in the initial cluster configuration", |line| {
        line.before
            .contains("find local name")
            .then_some(Signal::Mismatch(Mismatch::Roster))
    }),
    ("member count is unequal", |_| {
        Some(Signal::Mismatch(Mismatch::Roster))
    }),
    ("unmatched member while checking PeerURLs", |_| {
        Some(Signal::Mismatch(Mismatch::Roster))
    }),
    ("PeerURLs: no match found for existing member", |_| {
        Some(Signal::Mismatch(Mismatch::Roster))
    }),
];

pub(super) const CLIENT_ERRORS: &[Pattern] = &[
    ("etcdserver: request timed out", |line| {
        client_error(line, ClientError::TimedOut)
    }),
    ("etcdserver: leader changed", |line| {
        client_error(line, ClientError::LeaderChanged)
    }),
    ("etcdserver: no leader", |line| {
        client_error(line, ClientError::NoLeader)
    }),
    // The v2 client: `client: etcd member URL has no leader`.
    (" has no leader", |line| {
        line.before
            .around("etcd member ")
            .map(|_| Signal::ClientError(ClientError::NoLeader))
    }),
];

fn slow<'a>(description: &str, took: Option<std::time::Duration>) -> Signal<'a> {
    let request = if description.contains("read-only ") {
        Request::Read
    } else {
        Request::Write
    };
    Signal::SlowRequest { request, took }
}

fn lists_alarms(line: &Line<'_, '_>) -> bool {
    line.before.contains("\"alarms\":[{\"memberID\":")
}

fn no_space<'a>(_: &Line<'a, '_>) -> Option<Signal<'a>> {
    Some(Signal::NoSpace)
}

fn divergence<'a>(_: &Line<'a, '_>) -> Option<Signal<'a>> {
    Some(Signal::Damage(Damage::Divergence))
}

fn broken_log<'a>(_: &Line<'a, '_>) -> Option<Signal<'a>> {
    Some(Signal::Damage(Damage::Log))
}

fn broken_database<'a>(_: &Line<'a, '_>) -> Option<Signal<'a>> {
    Some(Signal::Damage(Damage::Database))
}

/// containerd and others keep their own data in the same database library, which panics in the same words.
fn broken_bolt<'a>(line: &Line<'a, '_>) -> Option<Signal<'a>> {
    let runs_etcd = |program: &str| {
        ["etcd", "k3s", "rke2", "k0s", "microshift"]
            .iter()
            .any(|it| program.contains(it))
    };
    let writer = line.log.program().or(line.log.source().unit.as_deref());
    let is_etcd =
        writer.is_none_or(runs_etcd) && first_caller(line.log.message()).is_none_or(runs_etcd);
    is_etcd.then_some(Signal::Damage(Damage::Library))
}

/// The first function in a Go stack that is neither the library's nor Go's own.
fn first_caller(message: &str) -> Option<&str> {
    let frames = message.lines().skip(1);
    let mut functions = frames.filter_map(|frame| Some(frame.rsplit_once('(')?.0));
    functions.find(|function| {
        let is_a_module = function
            .split_once('/')
            .is_some_and(|(host, _)| host.contains('.'));
        let is_outside = is_a_module || function.starts_with("main.");
        is_outside && !function.starts_with(['\t', ' ']) && !function.contains("bolt")
    })
}

/// Only the first goroutine of a stack is the one that crashed.
fn page_frame<'a>(line: &Line<'a, '_>) -> Option<Signal<'a>> {
    let is_bystander =
        after(line.before, "\ngoroutine ").is_some_and(|rest| rest.contains("\ngoroutine "));
    broken_bolt(line)
        .filter(|_| !is_bystander)
        .map(|_| Signal::Damage(Damage::Page))
}

fn own_frame<'a>(line: &Line<'a, '_>) -> Option<Signal<'a>> {
    line.before.contains("etcd").then_some(Signal::OwnFrame)
}

/// A database also fails to open because of its permissions or a lock.
fn unreadable<'a>(line: &Line<'a, '_>, error: &str) -> Option<Signal<'a>> {
    let is_damage = ["invalid database", "checksum error", "file size too small"]
        .iter()
        .any(|it| error.contains(it));
    broken_bolt(line).filter(|_| is_damage)
}

/// A program sets an error off with punctuation. A title or sentence that mentions one runs straight into it.
fn client_error<'a>(line: &Line<'a, '_>, error: ClientError) -> Option<Signal<'a>> {
    let lead_in = line.before.trim_end();
    let is_prose = line.log.level().is_none()
        && line.log.program().is_none()
        && lead_in.len() < line.before.len()
        && lead_in.ends_with(|last: char| last.is_ascii_alphabetic() || last == '-')
        && !["rror", "err", "ERROR", "ailed"]
            .iter()
            .any(|word| lead_in.contains(word));
    // A joining member asks its peers about downgrades before it can vote. No client is involved.
    (!is_prose && !lead_in.ends_with("failed linearized read:"))
        .then_some(Signal::ClientError(error))
}
