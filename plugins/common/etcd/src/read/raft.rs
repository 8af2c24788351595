//! The raft library's lines. They are the same formatted strings in text and zap logs.

use super::Pattern;
use whydown_text::{Search, after};

use super::line::{Line, leading_id, leading_number, trailing_id};
use crate::Signal;

pub(super) const CAMPAIGNS: &[Pattern] = &[
    (" is starting a new election", |line| {
        Some(Signal::Campaign {
            member: trailing_id(line.before)?,
        })
    }),
    (" vote rejections", vote_count),
    (": lease is not expired", |_| Some(Signal::LeaderHeard)),
    (" ignored a MsgHeartbeat message", |_| {
        Some(Signal::LeaderHeard)
    }),
    ("health false; no leader", |_| Some(Signal::Leaderless)),
    (" no leader at term ", |line| {
        trailing_id(line.before).map(|_| Signal::Leaderless)
    }),
    (" stepped down to follower since quorum", |line| {
        Some(Signal::SteppedDown {
            member: trailing_id(line.before)?,
        })
    }),
];

pub(super) const VOTE_REQUESTS: &[Pattern] = &[
    ("Vote request to ", vote_request),
    ("sent vote request to ", vote_request),
];

pub(super) const LEADERS: &[Pattern] = &[
    (" elected leader ", |line| {
        let (member, leader) = (trailing_id(line.before)?, leading_id(line.after)?);
        Some(Signal::Leader {
            member,
            leader,
            previous: None,
            term: term(line)?,
        })
    }),
    (" became leader at term ", |line| {
        let member = trailing_id(line.before)?;
        Some(Signal::Leader {
            member,
            leader: member,
            previous: None,
            term: leading_number(line.after)?,
        })
    }),
    (" changed leader from ", |line| {
        let (member, leader) = (
            trailing_id(line.before)?,
            leading_id(after(line.after, " to ")?)?,
        );
        Some(Signal::Leader {
            member,
            leader,
            previous: leading_id(line.after),
            term: term(line)?,
        })
    }),
    (" lost leader ", |line| {
        let (member, leader) = (trailing_id(line.before)?, leading_id(line.after)?);
        Some(Signal::LeaderLost {
            member,
            leader,
            term: term(line)?,
        })
    }),
    ("starts to transfer leadership to ", |_| {
        Some(Signal::Transfer)
    }),
    ("received MsgTimeoutNow from ", |_| Some(Signal::Transfer)),
];

fn term(line: &Line<'_, '_>) -> Option<u64> {
    leading_number(after(line.after, " at term ")?)
}

/// `ID [logterm: 3, index: 9] sent MsgVote request to ID at term 4`
fn vote_request<'a>(line: &Line<'a, '_>) -> Option<Signal<'a>> {
    let member = trailing_id(line.before.around(" [logterm")?.0)?;
    Some(Signal::VoteRequest {
        member,
        voter: leading_id(line.after)?,
    })
}

/// `ID [quorum:2] has received 1 MsgVoteResp votes and 1 vote rejections`; 3.4 dropped the bracket.
fn vote_count<'a>(line: &Line<'a, '_>) -> Option<Signal<'a>> {
    let (head, counts) = line.before.around(" has received ")?;
    let member = trailing_id(head.around(" [q").map_or(head, |(id, _)| id))?;
    let answers = leading_number(counts)?.saturating_add(leading_number(after(counts, " and ")?)?);
    Some(Signal::VoteCount { member, answers })
}
