//! A member's log or database is damaged or missing.

use whydown_etcd::{BAD_ACCESS, Damage, MemberId, Signal, entry};
use whydown_sdk::prelude::*;

use crate::lasting::{Lasting, Process};

pub(crate) const RULE: Rule = Rule::new("data-corrupt", "An etcd member's data is damaged")
    .meaning(
        "etcd cannot read its write-ahead log or its database, finds them shorter than the cluster remembers, or finds \
         that members hold different data. Power cuts, disks that ignore syncs, and wiped data directories cause it. \
         Restarting does not help.",
    )
    .look_alikes(
        "`starting initial corruption check` is routine. containerd keeps its own data in the same database library, \
         and panics in the same words.",
    )
    .next_steps(&[
        "Stop the member and copy its data directory before anything else: `cp -a /var/lib/etcd /var/lib/etcd.damaged`.",
        "If the others have quorum, replace it: `etcdctl member remove ID`, empty its data directory, `etcdctl member \
         add NAME --peer-urls=URL`, and start it with `--initial-cluster-state=existing`.",
        "If they do not, or it was the only member, restore a backup: `etcdutl snapshot restore backup.db`.",
        "Check the disk: `journalctl -k | grep -i 'i/o error'`.",
    ])
    .collect("The member's log from its start, `etcdctl alarm list`, and `etcdctl endpoint hashkv --cluster`.")
    .explains(&["etcd-election/peer-unreachable", "etcd-election/quorum-lost"])
    .examples(&[
        Example::alarm(
            "2024-05-06 10:00:00.000000 C | raft: tocommit(9120) is out of range [lastIndex(0)]. Was the raft log corrupted, truncated, or lost?",
        ),
        Example::quiet(
            r#"{"level":"info","ts":"2024-05-06T10:00:00.000Z","caller":"etcdserver/corrupt.go:177","msg":"initial corruption checking passed; no corruption","local-member-id":"a1a1a1a1a1a1a1a1"}"#,
        ),
        Example::alarm("panic: runtime error: index out of range\n\ngoroutine 1 [running]:\ngo.etcd.io/bbolt.(*DB).page(...)"),
        Example::quiet("goroutine 212 [runnable]:\ngo.etcd.io/bbolt.(*DB).page(...)"),
        Example::quiet("May  6 10:00:00 worker-1 containerd[812]: panic: invalid freelist page: 41, page type is leaf"),
    ]);

/// A crash's own frames come within this many lines of its first.
const STACK_LINES: u64 = 20;

#[derive(Default)]
pub(crate) struct Corruption {
    /// The source and line of the last crash, for a stack that arrives line by line.
    crash: Option<(u32, u64)>,
    damaged: Vec<(Damage, Process, Lasting)>,
    /// Whether more than a bare panic of the database library shows the damage.
    names_etcd: bool,
    /// The member that notices a divergence is rarely the one that has it.
    divergence: Lasting,
}

impl Corruption {
    pub(crate) fn observe(&mut self, log: &Log<'_>, signal: &Signal<'_>, writer: Option<MemberId>) {
        match *signal {
            Signal::Damage(Damage::Divergence) => self.divergence.add(log.cite()),
            Signal::Disarmed { corrupt: true } => {
                self.divergence.mend(log, "the alarm was cleared")
            }
            Signal::BadAccess => self.crash = Some((log.source().id, log.line())),
            Signal::Damage(Damage::Page) if !self.take_crash(log) => {}
            Signal::Damage(kind) => {
                let new = || (kind, Process::new(log, writer), Lasting::default());
                let origin = [
                    log.program(),
                    log.source().container.as_deref(),
                    Some(&log.source().path),
                ];
                let message = log.message();
                self.names_etcd |= origin
                    .into_iter()
                    .flatten()
                    .any(|name| name.contains("etcd"))
                    || log.program().is_some()
                    || log.level().is_some() && !message.starts_with("panic: ")
                    || message.replace("go.etcd.io/bbolt", "").contains("etcd");
                entry(
                    &mut self.damaged,
                    |(_, process, _)| process.wrote(log, writer),
                    new,
                )
                .2
                .add(log.cite());
            }
            Signal::Publish { accepted: true, .. } => {
                let own = self
                    .damaged
                    .iter_mut()
                    .filter(|(_, process, _)| process.wrote(log, writer));
                own.for_each(|(_, _, fault)| fault.mend(log, "it runs again"));
            }
            _ => {}
        }
    }

    /// Whether this frame is part of a crash, which then counts once. A dump of a live process has the same frames.
    fn take_crash(&mut self, log: &Log<'_>) -> bool {
        let is_above = |(source, line): (u32, u64)| {
            source == log.source().id && line.abs_diff(log.line()) <= STACK_LINES
        };
        self.crash.take().is_some_and(is_above)
            || log.literals().any(|literal| BAD_ACCESS.contains(&literal))
    }

    pub(crate) fn report(&self, out: &mut Conclusion) {
        if !self.divergence.tally.is_empty() {
            let finding = self
                .divergence
                .finding(&RULE)
                .key("divergence")
                .title("etcd members hold different data");
            out.report(
                finding.detail(
                    "Their hashes differ at one revision. `etcdctl endpoint hashkv --cluster` shows the odd one.",
                ),
            );
        }
        for (kind, process, fault) in &self.damaged {
            let (mut finding, who) = process.subject_of(fault.finding(&RULE));
            if *kind == Damage::Page {
                finding = finding.confidence(Confidence::Likely).unproven(
                    "That the file is at fault: the process crashed while it followed the database's pages. Check a \
                     copy: `bbolt check member/snap/db`.",
                );
            }
            if *kind == Damage::Database && !self.names_etcd {
                finding = finding
                    .confidence(Confidence::Likely)
                    .unproven("That this is etcd's database. Other programs use the same library, and panic alike.");
            }
            let (part, detail) = if *kind == Damage::Log {
                (
                    "write-ahead log",
                    "The log cannot be read, or lacks entries that this member once confirmed.",
                )
            } else {
                (
                    "database",
                    "The database file or its snapshot is broken or missing.",
                )
            };
            out.report(
                finding
                    .title(format!("{who} has a damaged {part}"))
                    .detail(format!("{detail} It fails at every start.")),
            );
        }
    }
}
