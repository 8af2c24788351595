//! Reads the replies of Prometheus's query API.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::output::Output;
use crate::parse::Kind;
use crate::parse::metrics::stamp_from_seconds;

/// A reply, or only its `data`.
#[derive(Deserialize)]
struct Envelope<'a> {
    #[serde(borrow)]
    data: Option<&'a RawValue>,
    #[serde(rename = "resultType")]
    result_type: Option<String>,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
}

/// Native histograms stand under other keys, and are passed over.
#[derive(Default, Deserialize)]
struct Series<'a> {
    metric: BTreeMap<String, Option<String>>,
    #[serde(borrow)]
    value: Option<&'a RawValue>,
    #[serde(borrow, default)]
    values: Vec<&'a RawValue>,
}

/// Emits the samples in `json`, a slice of the parsable text. False, with nothing emitted, if it is no query result.
pub(super) fn read(json: &str, output: &mut Output<'_>) -> bool {
    let Some(all_series) = series(json) else {
        return false;
    };
    let pairs = || {
        all_series.iter().flat_map(|one| {
            one.value
                .iter()
                .chain(&one.values)
                .map(move |pair| (one, pair))
        })
    };
    if !pairs().all(|(_, pair)| time_and_value(pair).is_some()) {
        return false;
    }
    for (series, pair) in pairs() {
        let Some((seconds, value)) = time_and_value(pair) else {
            continue;
        };
        let start = pair.get().as_ptr().addr() - output.text.parsable.as_ptr().addr();
        output.emit(
            Kind::Sample,
            output.text.lines_around(&(start..start + pair.get().len())),
            |event| {
                event.stamp = stamp_from_seconds(seconds);
                event.value = value;
                for (name, value) in series
                    .metric
                    .iter()
                    .filter_map(|(name, value)| Some((name, value.as_deref()?)))
                {
                    if name == "__name__" {
                        event.message = event.push(value);
                    } else {
                        event.push_field(name, value);
                    }
                }
            },
        );
    }
    true
}

/// Whether `json` begins as a reply with series in it does, so that failing to read it loses samples.
pub(super) fn promises_samples(json: &str) -> bool {
    let head = &json[..json.floor_char_boundary(256)];
    ["\"status\"", "\"success\"", "\"resultType\"", "\"metric\""]
        .iter()
        .all(|key| head.contains(key))
}

fn series(json: &str) -> Option<Vec<Series<'_>>> {
    if json.starts_with('[') {
        return serde_json::from_str(json)
            .ok()
            .filter(|all: &Vec<_>| !all.is_empty());
    }
    let mut envelope: Envelope<'_> = serde_json::from_str(json).ok()?;
    if let Some(data) = envelope.data {
        envelope = serde_json::from_str(data.get()).ok()?;
    }
    match envelope.result_type.as_deref() {
        Some("matrix" | "vector") => serde_json::from_str(envelope.result?.get()).ok(),
        Some("scalar") => Some(vec![Series {
            value: envelope.result,
            ..Series::default()
        }]),
        Some(_) => None,
        // `jq '.data.result[]'` leaves one series a document.
        None => serde_json::from_str(json)
            .ok()
            .filter(|one: &Series<'_>| one.value.is_some() || !one.values.is_empty())
            .map(|one| vec![one]),
    }
}

fn time_and_value(pair: &RawValue) -> Option<(f64, f64)> {
    let (seconds, value): (f64, &str) = serde_json::from_str(pair.get()).ok()?;
    Some((seconds, value.parse().ok()?))
}
