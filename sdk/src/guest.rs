//! Joins a [`Plugin`] to the generated bindings. Only `export_plugin!` uses this.
#![allow(missing_docs)]

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::marker::PhantomData;

use crate::event::Event;
use crate::plan::Expectation;
use crate::{
    About, Conclusion, Confidence, Finding, Outcome, Plugin, Proof, Rule, Settings, Severity,
    Source, State, Time,
};

pub mod bindings {
    wit_bindgen::generate!({
        path: "../wit",
        world: "plugin",
        pub_export_macro: true,
        export_macro_name: "export",
    });
}

use bindings::exports::whydown::analyzer::analyzer as abi;
use bindings::whydown::analyzer::debug;

pub struct Guest<P>(PhantomData<P>);

struct Running<P> {
    plugin: P,
    name: &'static str,
    patterns: Vec<String>,
    sources: BTreeMap<u32, Source>,
}

thread_local! {
    // A static cannot be generic, so the plugin's type is erased here.
    static RUNNING: RefCell<Option<Box<dyn Any>>> = const { RefCell::new(None) };
    static TRACING: Cell<bool> = const { Cell::new(false) };
}

pub(crate) fn tracing() -> bool {
    TRACING.get()
}

pub(crate) fn log(message: &str) {
    debug::log(message);
}

/// A panic becomes a bare trap, so its message has to leave through the log first.
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| debug::log(&panic.to_string())));
}

fn with_running<P: Plugin, T>(work: impl FnOnce(&mut Running<P>) -> T) -> T {
    RUNNING.with_borrow_mut(|running| {
        work(
            running
                .as_mut()
                .and_then(|running| running.downcast_mut())
                .expect("the host calls start first"),
        )
    })
}

impl<P: Plugin> abi::Guest for Guest<P> {
    fn describe() -> abi::Description {
        description(&P::ABOUT)
    }

    fn start(settings: Vec<(String, String)>) -> Result<abi::Plan, String> {
        report_panics();
        TRACING.set(debug::tracing());
        let plugin = P::start(&Settings(settings))?;
        let plan = plugin.plan();
        let about = plan.about.unwrap_or(P::ABOUT);
        let running = Running {
            plugin,
            name: about.name,
            patterns: plan.patterns(),
            sources: BTreeMap::new(),
        };
        RUNNING.set(Some(Box::new(running)));
        let subscriptions = plan
            .subscriptions
            .into_iter()
            .map(|subscription| abi::Subscription {
                kind: subscription.kind,
                patterns: subscription.patterns,
                programs: subscription.programs,
                paths: subscription.paths,
                least_level: subscription.least_level,
                attributes: Vec::from_iter(
                    subscription
                        .is_partial
                        .then(|| ("partial".into(), "true".into())),
                ),
            });
        Ok(abi::Plan {
            description: abi::Description {
                attributes: plan.attributes,
                ..description(&about)
            },
            rules: plan
                .rules
                .iter()
                .map(|each| rule(about.name, each))
                .collect(),
            subscriptions: subscriptions.collect(),
        })
    }

    fn observe(batch: abi::Batch) -> abi::Retention {
        // SAFETY: the ABI promises valid UTF-8, exactly as it does for the strings that the bindings trust.
        let buffer = unsafe { std::str::from_utf8_unchecked(&batch.text) };
        let range = |span: abi::Span| span.start as usize..span.end as usize;
        with_running(|running: &mut Running<P>| {
            for new in batch.sources {
                let released = new.attributes.iter().filter(|(key, _)| key == "releases");
                for id in released.filter_map(|(_, id)| id.parse::<u32>().ok()) {
                    running.sources.remove(&id);
                }
                running.sources.insert(new.id, source(new));
            }
            for event in &batch.events {
                let view = Event {
                    id: event.id,
                    time: (event.time != i64::MIN).then_some(Time::from_micros(event.time)),
                    line: event.line,
                    value: event.value,
                    level: event.level,
                    source: &running.sources[&event.source],
                    raw: &buffer[range(event.raw)],
                    text: &buffer[range(event.text)],
                    message: &buffer[range(event.message)],
                    host: &buffer[range(event.host)],
                    program: &buffer[range(event.program)],
                    fields: &batch.fields[range(event.fields)],
                    buffer,
                    hits: &batch.hits[range(event.hits)],
                    patterns: &running.patterns,
                };
                view.deliver(event.kind, &mut running.plugin);
            }
        });
        let (keep, release) = crate::proof::settle();
        abi::Retention { keep, release }
    }

    fn conclude(end: Option<i64>, context: Vec<(String, String)>) -> abi::Conclusion {
        crate::proof::set_heard_until(context.iter().filter_map(heard_until).collect());
        with_running(|running: &mut Running<P>| {
            let mut out = Conclusion::new(end.map(Time::from_micros));
            running.plugin.conclude(&mut out);
            let checks = out.checks.into_iter().map(|check| abi::Check {
                rule: rule_id(running.name, check.rule),
                outcome: match check.outcome {
                    Outcome::NoEvidence => abi::Outcome::NoEvidence,
                    Outcome::Doubtful => abi::Outcome::Doubtful,
                    Outcome::RuledOut => abi::Outcome::RuledOut,
                },
                reason: check.reason,
                evidence: check.evidence.iter().map(evidence).collect(),
                attributes: Vec::new(),
            });
            abi::Conclusion {
                findings: out
                    .findings
                    .into_iter()
                    .map(|each| finding(running.name, each))
                    .collect(),
                aliases: out.aliases,
                checks: checks.collect(),
                attributes: out
                    .left_out
                    .into_iter()
                    .map(|reason| ("incomplete".into(), reason))
                    .collect(),
            }
        })
    }
}

fn heard_until((key, value): &(String, String)) -> Option<(u64, Time)> {
    let event = key.strip_prefix("heard-until/")?.parse().ok()?;
    Some((event, Time::from_micros(value.parse().ok()?)))
}

fn description(about: &About) -> abi::Description {
    let settings = about.settings.iter().map(|setting| abi::Setting {
        name: setting.name.into(),
        summary: setting.summary.into(),
        default: setting.default.into(),
    });
    abi::Description {
        name: about.name.into(),
        version: about.version.into(),
        summary: about.summary.into(),
        settings: settings.collect(),
        attributes: Vec::new(),
    }
}

fn rule_id(plugin: &str, rule: &str) -> String {
    if rule.contains('/') {
        rule.into()
    } else {
        [plugin, "/", rule].concat()
    }
}

fn rule(plugin: &str, rule: &Rule) -> abi::Rule {
    let ids = |rules: &[&str]| rules.iter().map(|other| rule_id(plugin, other)).collect();
    let examples = rule.examples.iter().map(|example| abi::Example {
        input: example.input.into(),
        expect: match example.expect {
            Expectation::Alarm => abi::Expectation::Alarm,
            Expectation::Recovered => abi::Expectation::Recovered,
            Expectation::Lead => abi::Expectation::Lead,
            Expectation::Quiet => abi::Expectation::Quiet,
        },
    });
    abi::Rule {
        id: rule_id(plugin, rule.name),
        title: rule.title.into(),
        meaning: rule.meaning.into(),
        look_alikes: rule.look_alikes.into(),
        next_steps: rule.next_steps.iter().map(|step| (*step).into()).collect(),
        collect: rule.collect.into(),
        explains: ids(rule.explains),
        explained_by: ids(rule.explained_by),
        symptom_only: rule.symptom_only,
        examples: examples.collect(),
        attributes: Vec::new(),
    }
}

fn source(source: abi::Source) -> Source {
    let known = |text: String| (!text.is_empty()).then_some(text);
    Source {
        id: source.id,
        path: source.path,
        node: known(source.node),
        namespace: known(source.namespace),
        pod: known(source.pod),
        container: known(source.container),
        unit: known(source.unit),
        first: source.first.map(Time::from_micros),
        last: source.last.map(Time::from_micros),
        attributes: source.attributes,
    }
}

fn evidence(proof: &Proof) -> abi::Evidence {
    abi::Evidence {
        event: proof.event(),
        focus: proof.focus.map(|(start, end)| abi::Span { start, end }),
        pointer: proof.pointer.as_deref().map(Into::into),
        note: proof.note.as_deref().unwrap_or_default().into(),
    }
}

fn finding(plugin: &str, finding: Finding) -> abi::Finding {
    let by_subjects = || {
        finding
            .subjects
            .iter()
            .map(|(kind, name)| crate::named(kind, name))
            .collect()
    };
    let period = |period: &crate::Period| abi::Period {
        first: period.first.micros(),
        last: period.last.micros(),
    };
    let measurements = finding
        .measurements
        .into_iter()
        .map(|each| abi::Measurement {
            name: each.name,
            value: each.value,
            threshold: each.threshold,
            unit: each.unit,
        });
    let series = finding.series.into_iter().map(|each| abi::Series {
        points: each
            .points()
            .iter()
            .map(|(time, value)| (time.micros(), *value))
            .collect(),
        chart: each.chart,
        label: each.label,
        unit: each.unit,
        threshold: each.threshold,
    });
    abi::Finding {
        rule: rule_id(plugin, finding.rule),
        key: finding.key.unwrap_or_else(by_subjects),
        title: finding.title,
        detail: finding.detail,
        severity: match finding.severity {
            Severity::Info => abi::Severity::Info,
            Severity::Warning => abi::Severity::Warning,
            Severity::Error => abi::Severity::Error,
            Severity::Critical => abi::Severity::Critical,
        },
        confidence: match finding.confidence {
            Confidence::Possible => abi::Confidence::Possible,
            Confidence::Likely => abi::Confidence::Likely,
            Confidence::Confirmed => abi::Confidence::Confirmed,
        },
        state: match finding.state {
            State::Ongoing => abi::State::Ongoing,
            State::Recovered => abi::State::Recovered,
        },
        subjects: finding.subjects,
        periods: finding.periods.iter().map(period).collect(),
        count: finding.count,
        evidence: finding.evidence.iter().map(evidence).collect(),
        unproven: finding.unproven,
        next_steps: finding.next_steps,
        measurements: measurements.collect(),
        series: series.collect(),
        attributes: Vec::new(),
    }
}
