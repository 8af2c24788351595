//! Numbers, times and lists in words, the same in every format.

use std::borrow::Cow;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::report::{Cluster, Evidence, Finding, Measurement, Report, Standing, Time};
pub(super) use crate::words::{count, first_of, thousands};

/// Three significant digits, or all that stand before the point.
fn number(value: f64) -> String {
    let size = value.abs();
    if size != 0.0 && !(1e-6..1e15).contains(&size) {
        return format!("{value:.1e}");
    }
    if size >= 99.95 {
        return format!(
            "{}{}",
            if value < 0.0 { "-" } else { "" },
            thousands(size.round() as u64)
        );
    }
    let decimals = if size == 0.0 {
        1
    } else {
        (2.0 - size.log10().floor()) as usize
    };
    format!("{value:.decimals$}")
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
}

/// The multiple of `unit` that suits a value of this size: how many of `unit` it holds, and its name.
pub(super) fn scale(value: f64, unit: &str) -> (f64, &str) {
    const KIB: f64 = 1024.0;
    let size = value.abs();
    match unit {
        "seconds" if size > 0.0 && size < 1.0 => (1e-3, "ms"),
        "seconds" if size < 120.0 => (1.0, "s"),
        "seconds" if size < 7_200.0 => (60.0, "min"),
        "seconds" if size < 172_800.0 => (3_600.0, "h"),
        "seconds" => (86_400.0, "days"),
        "bytes" if size < KIB => (1.0, "B"),
        "bytes" if size < KIB * KIB => (KIB, "KiB"),
        "bytes" if size < KIB * KIB * KIB => (KIB * KIB, "MiB"),
        "bytes" => (KIB * KIB * KIB, "GiB"),
        "ratio" => (0.01, "%"),
        other => (1.0, other),
    }
}

/// `12.5 ms`, `2 GiB`, `40%`, `7 changes`.
pub(super) fn quantity(value: f64, unit: &str) -> String {
    let (factor, name) = scale(value, unit);
    let gap = if name.is_empty() || name == "%" {
        ""
    } else {
        " "
    };
    format!("{}{gap}{name}", number(value / factor))
}

/// `fsync p99: 1.2 s (threshold 10 ms)`.
pub(super) fn measurement(measured: &Measurement) -> String {
    let threshold = measured
        .threshold
        .map(|limit| format!(" (threshold {})", quantity(limit, &measured.unit)));
    format!(
        "{}: {}{}",
        measured.name,
        quantity(measured.value, &measured.unit),
        threshold.unwrap_or_default()
    )
}

/// `2024-05-01 10:00:00 to 10:03:10 UTC`.
pub(super) fn period(first: Time, last: Time) -> String {
    let [(first_day, first_clock), (last_day, last_clock)] = [first, last].map(|time| {
        (
            time.0.strftime("%Y-%m-%d").to_string(),
            time.0.strftime("%H:%M:%S").to_string(),
        )
    });
    if first_day != last_day {
        format!("{first_day} {first_clock} to {last_day} {last_clock} UTC")
    } else if first_clock != last_clock {
        format!("{first_day} {first_clock} to {last_clock} UTC")
    } else {
        format!("{first_day} {first_clock} UTC")
    }
}

/// How often and when: `seen 7 times, 2024-05-01 10:00:00 to 10:03:10 UTC`. Empty for one undated event.
pub(super) fn occurrence(finding: &Finding) -> String {
    let times = (finding.count > 1).then(|| format!("seen {}", count(finding.count, "time")));
    let when = finding
        .first_seen
        .map(|first| period(first, finding.last_seen.unwrap_or(first)));
    Vec::from_iter(times.into_iter().chain(when)).join(", ")
}

/// `Accepted until 2027-06-30: known`, or that this has run out. Empty if the finding never was accepted.
pub(super) fn acceptance(finding: &Finding) -> String {
    let (what, before_day, terms) = match (&finding.accepted, &finding.expired) {
        (Some(terms), _) => ("Accepted", "until", terms),
        (None, Some(terms)) => ("Its acceptance expired", "after", terms),
        (None, None) => return String::new(),
    };
    match &terms.until {
        Some(day) => format!("{what} {before_day} {day}: {}", terms.reason),
        None => format!("{what}: {}", terms.reason),
    }
}

/// How long before the end of the evidence a fault last showed, as `3 h`.
pub(super) fn quiet_for(finding: &Finding, report: &Report) -> Option<String> {
    let seconds = (report.period?.last.micros() - finding.last_seen?.micros()) as f64 / 1e6;
    let (factor, _) = scale(seconds, "seconds");
    (seconds >= 1.0).then(|| quantity((seconds / factor).round() * factor, "seconds"))
}

/// `3 files, 1,204 lines (must-gather)`.
pub(super) fn amount_read(report: &Report) -> String {
    let lines = report
        .sources
        .iter()
        .fold(0, |sum: u64, source| sum.saturating_add(source.lines));
    let mut amount = format!(
        "{}, {}",
        count(report.sources.len(), "file"),
        count(lines, "line")
    );
    let layouts = super::outline::grouped(
        report
            .sources
            .iter()
            .filter_map(|file| file.layout.as_deref()),
        |&it| it,
    );
    if !layouts.is_empty() {
        amount += &format!(
            " ({})",
            first_of(layouts.iter().map(|(layout, _)| *layout), 3)
        );
    }
    amount
}

/// `prod, OpenShift 4.16.3 on AWS, 6 nodes`. Empty if nothing but its nodes is known.
pub(super) fn cluster(cluster: &Cluster) -> String {
    let platform = cluster.platform.as_ref().map(|name| format!("on {name}"));
    let unnamed = cluster.version.as_ref().map(|_| "Kubernetes");
    let distribution = cluster.distribution.as_deref().or(unnamed);
    let kind = [
        distribution,
        cluster.version.as_deref(),
        platform.as_deref(),
    ];
    let kind = Vec::from_iter(kind.into_iter().flatten()).join(" ");
    let mut parts = Vec::from_iter(cluster.name.clone());
    parts.extend((!kind.is_empty()).then_some(kind));
    if !parts.is_empty() && !cluster.nodes.is_empty() {
        parts.push(count(cluster.nodes.len(), "node"));
    }
    parts.join(", ")
}

pub(super) fn plugin_of(rule: &str) -> &str {
    rule.split_once('/').map_or(rule, |(plugin, _)| plugin)
}

/// A rule's id without its plugin.
pub(super) fn short_rule(rule: &str) -> &str {
    rule.split_once('/').map_or(rule, |(_, name)| name)
}

pub(super) fn standing(standing: Standing) -> &'static str {
    match standing {
        Standing::Lead => "possible",
        Standing::Open => "no evidence",
        Standing::Doubtful => "doubtful",
        Standing::RuledOut => "ruled out",
    }
}

/// The short form of a quote. Reports that others wrote may have none.
pub(super) fn gist(quote: &Evidence) -> &str {
    if quote.gist.is_empty() {
        quote.text.trim()
    } else {
        quote.gist.trim()
    }
}

/// Cut to `width` columns, the last of them `…`.
pub(super) fn clip(text: &str, width: usize) -> Cow<'_, str> {
    if text.width() <= width {
        return text.into();
    }
    let mut used = 0;
    let fitting = text.chars().take_while(|character| {
        used += character.width().unwrap_or(0);
        used < width
    });
    format!("{}…", String::from_iter(fitting).trim_end()).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_take_the_unit_that_suits_them() {
        for (value, unit, expected) in [
            (0.0, "seconds", "0 s"),
            (0.000_25, "seconds", "0.25 ms"),
            (0.01, "seconds", "10 ms"),
            (0.1, "seconds", "100 ms"),
            (8.192, "seconds", "8.19 s"),
            (-1.5, "seconds", "-1.5 s"),
            (5_400.0, "seconds", "90 min"),
            (2_147_483_648.0, "bytes", "2 GiB"),
            (0.405, "ratio", "40.5%"),
            (99.99, "", "100"),
            (12_345.6, "changes", "12,346 changes"),
            (1e300, "", "1.0e300"),
        ] {
            assert_eq!(quantity(value, unit), expected);
        }
    }

    #[test]
    fn clipping_counts_columns() {
        assert_eq!(clip("abcde", 5), "abcde");
        assert_eq!(clip("abcdef", 5), "abcd…");
        assert_eq!(clip("节点节点", 6), "节点…");
    }
}
