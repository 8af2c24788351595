//! Lines that say who the members are: starts and stops, membership changes, and `etcdctl` output.

use super::Pattern;
use whydown_text::{Search, after};

use super::line::{Line, json_value, leading_id, trailing_id, word};
use crate::{Endpoint, Listed, MemberId, Role, Signal};

pub(super) const MEMBERS: &[Pattern] = &[
    ("starting an etcd server", |line| {
        Some(Signal::Start {
            name: line.field("name"),
            roster: line.field("initial-cluster").unwrap_or_default(),
        })
    }),
    // The output of `etcd --version` has no time.
    ("etcd Version: ", |line| {
        line.log.time().map(|_| Signal::Start {
            name: None,
            roster: "",
        })
    }),
    ("etcdserver: name = ", |line| {
        Some(Signal::Named {
            name: word(line.after),
        })
    }),
    ("starting local member", |line| {
        Some(Signal::Identified {
            member: line.id_field("local-member-id")?,
        })
    }),
    ("starting member ", |line| {
        Some(Signal::Identified {
            member: leading_id(line.after)?,
        })
    }),
    ("initial cluster = ", roster),
    ("--initial-cluster=", roster),
    ("ETCD_INITIAL_CLUSTER=", roster),
    ("published local member to cluster", |line| {
        publish(line, true)
    }),
    ("published {Name:", |line| {
        Some(Signal::Publish {
            name: Some(word(line.after)),
            accepted: true,
        })
    }),
    ("failed to publish local member", |line| {
        publish(line, false)
    }),
    ("publish error: etcdserver", |line| publish(line, false)),
    ("received signal; shutting down", |_| Some(Signal::Shutdown)),
    (" signal, shutting down...", |line| {
        is_from_etcd(line).then_some(Signal::Shutdown)
    }),
    // k3s and other programs that embed etcd handle the signal themselves.
    ("closing etcd server", |_| Some(Signal::Shutdown)),
    ("added member", added),
    ("removed member", |line| {
        let id = line
            .id_field("removed-remote-peer-id")
            .or_else(|| leading_id(line.after.trim_start()))?;
        Some(Signal::Removed {
            id,
            endpoint: line
                .field("removed-remote-peer-urls")
                .and_then(Endpoint::parse),
        })
    }),
    (" switched to configuration voters=", configuration),
    (" started | ", member_row),
    ("unstarted | ", member_row),
    (", started, ", member_row),
    (", unstarted, ", member_row),
    (" peerURLs=http", member_row_v2),
    ("\"peerURLs\":[", member_list_json),
    ("|      true |", status_row),
    ("|     false |", status_row),
    (" kB, true, ", status_row),
    (" kB, false, ", status_row),
    (" MB, true, ", status_row),
    (" MB, false, ", status_row),
    (" GB, true, ", status_row),
    (" GB, false, ", status_row),
    ("\"raftIndex\":", status_json),
];

fn is_from_etcd(line: &Line<'_, '_>) -> bool {
    line.log.text().contains("osutil")
        || line
            .log
            .program()
            .is_some_and(|program| program.starts_with("etcd"))
}

fn roster<'a>(line: &Line<'a, '_>) -> Option<Signal<'a>> {
    line.after
        .trim_start_matches(['"', '\''])
        .split([' ', '"', '\''])
        .next()
        .map(Signal::Roster)
}

fn publish<'a>(line: &Line<'a, '_>, accepted: bool) -> Option<Signal<'a>> {
    let name = line
        .field("local-member-attributes")
        .and_then(|attributes| after(attributes, "Name:"))
        .map(word);
    Some(Signal::Publish { name, accepted })
}

fn added<'a>(line: &Line<'a, '_>) -> Option<Signal<'a>> {
    let zap = |id, urls| Some((line.id_field(id)?, line.field(urls).unwrap_or_default()));
    let (id, urls) = zap("added-peer-id", "added-peer-peer-urls")
        .or_else(|| zap("recovered-remote-peer-id", "recovered-remote-peer-urls"))
        .or_else(|| Some((leading_id(line.after.trim_start())?, line.after)))?;
    Some(Signal::Added {
        id,
        endpoint: Endpoint::parse(urls),
    })
}

/// `voters=(1 2) learners=(3)`. In the joint form, `voters=(1 2)&&(1)`, the first list is the one being entered.
fn configuration<'a>(line: &Line<'a, '_>) -> Option<Signal<'a>> {
    let ids = |list: &str| {
        let list = list.strip_prefix('(')?.around(")")?.0;
        Some(list.split(' ').filter_map(MemberId::from_decimal).collect())
    };
    let learners = after(line.after, " learners=")
        .and_then(ids)
        .unwrap_or_default();
    Some(Signal::Configuration {
        member: trailing_id(line.before)?,
        voters: ids(line.after)?,
        learners,
    })
}

/// The cells of a table row, or of the comma-separated form, in which a list of URLs has no spaces.
fn cells<'a>(line: &Line<'a, '_>) -> Vec<&'a str> {
    let row = line.log.message();
    row.trim_start_matches(['|', ' '])
        .split(if row.contains('|') { "|" } else { ", " })
        .map(str::trim)
        .collect()
}

fn role(is_learner: bool) -> Role {
    if is_learner {
        Role::Learner
    } else {
        Role::Voter
    }
}

fn member<'a>(id: MemberId, name: Option<&'a str>, urls: &'a str, role: Role) -> Listed<'a> {
    Listed {
        id,
        name: name.filter(|name| !name.is_empty()),
        peer: Endpoint::parse(urls),
        client: None,
        role,
    }
}

fn member_row<'a>(line: &Line<'a, '_>) -> Option<Signal<'a>> {
    let [id, "started" | "unstarted", name, urls, rest @ ..] = &cells(line)[..] else {
        return None;
    };
    Some(Signal::Listing(vec![member(
        trailing_id(id)?,
        Some(name),
        urls,
        role(rest.contains(&"true")),
    )]))
}

/// `ID: name=NAME peerURLs=URL clientURLs=URL isLeader=false`
fn member_row_v2<'a>(line: &Line<'a, '_>) -> Option<Signal<'a>> {
    let (id, name) = line.before.around(": name=")?;
    Some(Signal::Listing(vec![member(
        trailing_id(id)?,
        Some(name),
        line.after,
        Role::Voter,
    )]))
}

fn member_list_json<'a>(line: &Line<'a, '_>) -> Option<Signal<'a>> {
    listing(line.log.text().split('{').filter_map(|object| {
        let id = MemberId::from_decimal(json_value(object, "ID")?)?;
        let role = role(json_value(object, "isLearner") == Some("true"));
        Some(member(
            id,
            json_value(object, "name"),
            after(object, "\"peerURLs\"")?,
            role,
        ))
    }))
}

fn status(id: MemberId, url: &str) -> Option<Listed<'_>> {
    Some(Listed {
        id,
        name: None,
        peer: None,
        client: Some(Endpoint::parse(url)?),
        role: Role::Unknown,
    })
}

fn status_row<'a>(line: &Line<'a, '_>) -> Option<Signal<'a>> {
    let [url, id, ..] = cells(line)[..] else {
        return None;
    };
    Some(Signal::Listing(vec![status(MemberId::from_hex(id)?, url)?]))
}

fn status_json<'a>(line: &Line<'a, '_>) -> Option<Signal<'a>> {
    let objects = line.log.text().split("\"Endpoint\":\"").skip(1);
    listing(objects.filter_map(|object| {
        status(
            MemberId::from_decimal(json_value(object, "member_id")?)?,
            object,
        )
    }))
}

fn listing<'a>(rows: impl Iterator<Item = Listed<'a>>) -> Option<Signal<'a>> {
    let rows: Vec<_> = rows.collect();
    (!rows.is_empty()).then_some(Signal::Listing(rows))
}
