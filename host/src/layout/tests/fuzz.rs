//! Seeded property tests of all that reads names and clues.

use std::fmt::Write;

use super::*;
use crate::fuzz;
use crate::layout::dates::{self, Reading};

const MINIKUBE: &str = include_str!("../../../tests/it/layouts/minikube.txt");

#[test]
fn fuzz_random_paths_resolve_the_same_in_any_order() {
    let pieces: Vec<&str> = "/ / / / / / é _ - . ! 2024 1709906400 0123456789ab 14:00:00 .log .inspect date hostname timestamp \
        bootstrap/journals/ control-plane/ sos_commands/ namespaces/n/core/ kind-version.txt oc_ _logs_ journalctl_--unit_ \
        service-logs/etcd.log kubernetes-logs/kube-system/ -exited rke2/podlogs/ systeminfo/ k8s_ -system nodes/ .zip! \
        yamls/cluster/ eks_ -UTC agent-gather- etc/assisted/ sys/uptime snap.microk8s.daemon- journal.log gpu_nodes.descr"
        .split(' ')
        .collect();
    fuzz::run(|rng| {
        let mut word = || -> String {
            let length = rng.usize(..8);
            (0..length)
                .map(|_| pieces[rng.usize(..pieces.len())])
                .collect()
        };
        let owned: Vec<(String, String)> = (0..6).map(|_| (word(), word())).collect();
        let mut files: Vec<(&str, &str)> = owned
            .iter()
            .map(|(path, content)| (&**path, &**content))
            .collect();
        for (path, _) in &files {
            let _ = (skip_reason(path), implied_kind(path));
        }
        let mut forward = resolve(&files, Clues::default());
        files.reverse();
        forward.reverse();
        assert_eq!(resolve(&files, Clues::default()), forward, "{files:?}");
    });
}

#[test]
fn fuzz_a_time_is_read_back_from_a_name_and_from_the_output_of_date() {
    fuzz::run(|rng| {
        let time = jiff::Timestamp::from_second(rng.i64(1_400_000_000..2_500_000_000)).unwrap();
        let names = [
            "m0-%s.prom",
            "%Y%m%d-%H%M%S",
            "m_%Y-%m-%d_%H_%M_%S.txt",
            "%Y-%m-%dT%H:%M:%SZ",
        ];
        let name = time.strftime(rng.choice(names).unwrap()).to_string();
        assert_eq!(dates::in_name(&name), Some(time.as_microsecond()), "{name}");

        let (zone, hours) = rng.choice([("UTC", 0), ("JST", 9), ("-03", -3)]).unwrap();
        let local = jiff::tz::offset(hours).to_datetime(time);
        let orders = [
            "%a %b %e %H:%M:%S _ %Y",
            "%a %d %b %Y %I:%M:%S %p _",
            "%a %Y-%m-%d %H:%M:%S _",
        ];
        let line = local
            .strftime(rng.choice(orders).unwrap())
            .to_string()
            .replace('_', zone);
        let reading = Reading::shown_by_date(&line).expect(&line);
        assert_eq!(reading.utc, Some(time.as_microsecond()), "{line}");
        assert_eq!(reading.offset(), Some(i32::from(hours) * 3600), "{line}");

        for text in [name, line] {
            let damaged = fuzz::mutate(rng, &text, &["é", ":", " PM ", "99", "-", "."]);
            let damaged = String::from_utf8_lossy(&damaged);
            let _ = (dates::in_name(&damaged), dates::day_in_name(&damaged));
            let offset = Reading::shown_by_date(&damaged).and_then(Reading::offset);
            assert!(offset.is_none_or(|seconds| seconds % 900 == 0), "{damaged}");
        }
    });
}

/// Cuts a file at its markers, as the scan does.
fn sections_of(text: &str) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    for line in text.lines() {
        match (marker(line, sections.last()), sections.last_mut()) {
            (Some(Marker::Start(section)), _) => sections.push(*section),
            (None, Some(open)) if open.is_reading_head() => _ = open.read_head(line),
            _ => {}
        }
    }
    sections
}

#[test]
fn fuzz_damage_to_a_minikube_file_never_lends_the_users_zone_to_the_node() {
    fuzz::run(|rng| {
        let mut text = String::new();
        for line in MINIKUBE.lines() {
            let tokens = [
                "==> ",
                " <==",
                " [",
                "]",
                "é",
                "|",
                "│",
                "9999999999",
                "* ",
                " up ",
            ];
            let damaged = if rng.u8(..10) == 0 {
                fuzz::mutate(rng, line, &tokens)
            } else {
                line.into()
            };
            writeln!(text, "{}", String::from_utf8_lossy(&damaged)).unwrap();
        }
        let sections = sections_of(&text);
        let files: Vec<_> = (sections.iter())
            .map(|section| Found {
                section: Some(section),
                ..found("logs.txt", &section.stated)
            })
            .collect();
        for identity in crate::layout::resolve(&files, &Clues::default()) {
            assert_eq!(
                matches!(identity.zone, Zone::OfUser(_)),
                identity.command.is_some(),
                "{text}"
            );
            assert!(
                identity.node.as_deref().is_none_or(facts::is_host_name),
                "{text}"
            );
        }
    });
}
