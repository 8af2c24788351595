//! Reads the replies of Prometheus's query API.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::Remark;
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

/// What a reply says of itself.
#[derive(Deserialize)]
struct Verdict {
    status: String,
    #[serde(rename = "errorType")]
    error_type: Option<String>,
    error: Option<String>,
    warnings: Option<Vec<String>>,
    /// VictoriaMetrics's way to say that a store did not answer.
    #[serde(default, rename = "isPartial")]
    is_partial: bool,
}

/// How the query engine begins its advice on a query. Any other warning comes from the storage, which gives
/// one when a remote store failed or a limit cut the result.
const ADVICE: [&str; 2] = ["PromQL info: ", "PromQL warning: "];
/// Enough of a server's message to recognize it.
const QUOTED_BYTES: usize = 200;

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
    let all_series = series(json);
    note_verdict(json, all_series.is_some(), output);
    let Some(all_series) = all_series else {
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

/// Passes on a reply's error and warnings.
fn note_verdict(json: &str, has_result: bool, output: &mut Output<'_>) {
    // Searching is much cheaper than parsing a long reply again.
    let may_say_more = ["\"errorType\"", "\"warnings\"", "\"isPartial\""]
        .iter()
        .any(|key| json.contains(key));
    let Some(Ok(verdict)) = may_say_more.then(|| serde_json::from_str::<Verdict>(json)) else {
        return;
    };
    let line = output.line_at(json.as_ptr().addr() - output.text.parsable.as_ptr().addr());
    let reply = format!("the Prometheus reply at line {line}");
    if let (Some(kind), "error") = (verdict.error_type, verdict.status.as_str()) {
        let error = quoted(&format!("{kind}: {}", verdict.error.unwrap_or_default()));
        let remark = format!("{reply} is an error, so its samples are missing ({error})");
        output.remarks.push(Remark::Lacking(remark));
    }
    if verdict.is_partial && has_result {
        let remark = format!("{reply} says that it is partial");
        output.remarks.push(Remark::Lacking(remark));
    }
    let warnings = verdict.warnings.filter(|_| has_result).unwrap_or_default();
    let is_advice = |warning: &&String| ADVICE.iter().any(|start| warning.starts_with(start));
    if let Some(warning) = warnings.iter().find(|warning| !is_advice(warning)) {
        let remark = format!("{reply} warns that it may lack data ({})", quoted(warning));
        output.remarks.push(Remark::Lacking(remark));
    }
    if let Some(advice) = warnings.iter().find(is_advice) {
        let path = output.request.path;
        let remark = format!(
            "In {path}, {reply} was taken as it is despite \"{}\".",
            quoted(advice)
        );
        output.remarks.push(Remark::Caution(remark));
    }
}

/// The start of a message. It is cut between words, so that a secret in it is still recognized.
fn quoted(message: &str) -> String {
    if message.len() <= QUOTED_BYTES {
        return message.into();
    }
    let head = &message[..message.floor_char_boundary(QUOTED_BYTES)];
    format!("{} ...", head.rsplit_once(' ').unwrap_or_default().0)
}

/// Whether `json` begins as a whole reply does.
pub(super) fn is_reply(json: &str) -> bool {
    let head = &json[..json.floor_char_boundary(256)];
    head.contains("\"resultType\"") || head.contains("\"errorType\"")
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
