//! Each library name that the manual and the examples of 1.0.0 show, with its types. Compiling this is the check.

#![expect(dead_code)]

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use whydown::report::{
    Confidence, Evidence, Finding, Measurement, NotChecked, Period, PluginRun, PluginStatus,
    Problem, ProblemKind, Report, Rival, Series, Severity, Source, Standing, State, Time, Unread,
};
use whydown::{
    Analysis, Analyzer, Builder, Cancel, Case, CaseIndex, Error, Event, Follow, Format, Input,
    Limits, Progress, RenderOptions, Session, Stage, Update, sanitize,
};

fn is_shared<T: Clone + Send + Sync + 'static>() {}
fn is_error<T: std::error::Error + Send + Sync + 'static>() {}
fn is_stream<T: futures_core::Stream<Item = Update> + Send + Unpin>() {}
fn is_json<T: serde::Serialize + serde::de::DeserializeOwned>() {}
fn is_debug<T: std::fmt::Debug>() {}

fn traits() {
    is_shared::<Analyzer>();
    is_shared::<Cancel>();
    is_error::<Error>();
    is_stream::<Follow>();
    is_json::<Report>();
    is_debug::<Stage>();
}

fn building() -> Result<Analyzer, Error> {
    let _: fn() -> Result<Analyzer, Error> = Analyzer::new;
    let builder: Builder = Analyzer::builder();
    builder
        .plugins("rules")
        .only("certs")
        .skip("certs/expired")
        .set("etcd-health", "fsync-p99", "20ms")
        .since("2024-03-08")
        .until("2024-03-09")
        .limits(Limits::default())
        .jobs(NonZeroUsize::MIN)
        .cache(None::<PathBuf>)
        .build()
}

fn analyzing(analyzer: &Analyzer) -> Result<Report, Error> {
    let _: Report = analyzer.analyze(["must-gather.tar.gz"])?;
    let _: Report = analyzer.analyze([Path::new("a.log")])?;
    let inputs: Vec<Input> = vec![
        Input::path(std::ffi::OsString::new()),
        Input::reader("stdin", std::io::stdin()),
        Input::text("a.log", "text"),
    ];
    let cancel = Cancel::new();
    cancel.cancel();
    let analysis: Analysis = analyzer.analysis(inputs);
    let outcome = analysis
        .cancel_with(&cancel)
        .on_progress(|progress: Progress| {
            let _: (Stage, u64, Option<u64>) = (progress.stage, progress.done, progress.total);
        })
        .run();
    let _: bool = matches!(outcome, Err(Error::Cancelled));
    outcome
}

fn pushing(analyzer: &Analyzer) -> Result<Report, Error> {
    let mut session: Session = analyzer.session();
    session.push_text("api.log", b"text\n");
    session.push_event(&Event::log("api.log", 1_u64, "text"));
    session.push_event(&Event::sample("scrape", 1_u64, "up", 0.0_f64));
    session.push_event(&Event::resource("pods.json", 1_u64, "{}"));
    let _: Vec<Update> = session.updates()?;
    let _: Report = session.report()?;
    session.finish()
}

async fn following(analyzer: &Analyzer) -> Result<Report, Error> {
    let mut follow: Follow = analyzer.follow(["/var/log/pods"])?;
    let update: Option<Update> = follow.next().await;
    let _: Option<String> = update.as_ref().map(Update::to_json);
    let _: [fn(Finding) -> Update; 4] = [
        Update::Appeared,
        Update::Changed,
        Update::Recovered,
        Update::Withdrawn,
    ];
    let _: fn(Problem) -> Update = Update::Problem;
    follow.stop();
    follow.finish().await
}

fn rendering(report: &Report, index: &mut CaseIndex) {
    let _: fn(&str) -> String = sanitize;
    for format in [
        Format::Text,
        Format::Json,
        Format::Jsonl,
        Format::Markdown,
        Format::Html,
        Format::Junit,
    ] {
        let _: String = report.render(format, &RenderOptions::default());
    }
    let _: &Case = index.insert("case", report);
    let case = Case::new(&Case::name_for("case".as_ref(), "salt"), report);
    let _: RenderOptions = case.render_options();
    let _ = CaseIndex::from_iter([case]);
    let _: [String; 2] = [CaseIndex::default().to_json(), index.to_html()];
}

fn reading(report: Report) {
    let _: Vec<&Finding> = report.roots().chain(report.alarms()).collect();
    let _: (u32, String, bool, Option<Period>) = (
        report.schema,
        report.version,
        report.complete,
        report.period,
    );
    let _: [Vec<String>; 2] = [report.root_causes, report.assumptions];
    let _: (Vec<Finding>, Vec<Source>, Vec<Unread>) =
        (report.findings, report.sources, report.unread);
    let _: (Vec<NotChecked>, Vec<PluginRun>, Vec<Problem>) =
        (report.not_checked, report.plugins, report.problems);
}

fn finding(finding: Finding) {
    let _: [bool; 2] = [finding.is_alarm(), finding.symptom_only];
    let _: [String; 5] = [
        finding.id,
        finding.rule,
        finding.title,
        finding.detail,
        finding.unproven,
    ];
    let _: (Severity, Confidence, State) = (finding.severity, finding.confidence, finding.state);
    let _: (BTreeMap<String, String>, u64, Vec<Period>) =
        (finding.subjects, finding.count, finding.periods);
    let _: [Option<Time>; 2] = [finding.first_seen, finding.last_seen];
    let _: [Vec<String>; 2] = [finding.caused_by, finding.next_steps];
    let _: (Vec<Evidence>, Vec<Measurement>) = (finding.evidence, finding.measurements);
    let _: (Vec<Series>, Vec<Rival>) = (finding.series, finding.rivals);
    let _ = [
        Severity::Info,
        Severity::Warning,
        Severity::Error,
        Severity::Critical,
    ];
    let _ = [
        Confidence::Possible,
        Confidence::Likely,
        Confidence::Confirmed,
    ];
    let _ = [State::Ongoing, State::Recovered];
}

fn parts_of_a_finding(
    quote: Evidence,
    period: Period,
    measured: Measurement,
    series: Series,
    rival: Rival,
) {
    let _: [String; 4] = [quote.source, quote.text, quote.gist, quote.note];
    let _: (u64, Option<Time>, [Time; 2]) = (quote.line, quote.time, [period.first, period.last]);
    let _: [String; 5] = [
        measured.name,
        measured.unit,
        series.chart,
        series.label,
        series.unit,
    ];
    let _: (f64, Vec<(Time, f64)>) = (measured.value, series.points);
    let _: [Option<f64>; 2] = [measured.threshold, series.threshold];
    let _: [String; 3] = [rival.rule, rival.title, rival.collect];
    let _: ([Vec<String>; 2], Vec<Evidence>) =
        ([rival.supported_by, rival.opposed_by], rival.evidence);
    let _ = [
        rival.standing,
        Standing::Lead,
        Standing::Open,
        Standing::Doubtful,
        Standing::RuledOut,
    ];
}

fn coverage(source: Source, unread: Unread, gap: NotChecked, plugin: PluginRun, problem: Problem) {
    let _: [String; 4] = [source.path, source.format, unread.path, unread.reason];
    let _: [String; 6] = [
        gap.rule,
        gap.reason,
        gap.collect,
        plugin.name,
        plugin.version,
        problem.message,
    ];
    let _: [u64; 3] = [source.lines, source.bytes, plugin.events];
    let _: [Option<String>; 3] = [source.node, source.layout, problem.source];
    let _ = [plugin.status, PluginStatus::Ok, PluginStatus::Failed];
    let _ = [
        problem.kind,
        ProblemKind::System,
        ProblemKind::Damaged,
        ProblemKind::Limit,
        ProblemKind::Plugin,
    ];
}

fn confining(analyzer: &Analyzer) -> Result<Report, Error> {
    analyzer.analyze([whydown::Confinement::new("cases")?.input("must-gather.tar.gz")?])
}

fn shared_library(builder: Builder) -> Builder {
    whydown::serve_compiler();
    builder.compiler_command(["python3", "-m", "compiler"])
}

fn browsing(analyzer: &Analyzer) -> Result<Report, Error> {
    use whydown::browse::{Excerpt, GetQuery, LogLine, LogQuery, LogSummary, Objects, ShowQuery};

    let analysis = || analyzer.analysis(["must-gather.tar.gz"]);
    let (mut logs, mut get) = (LogQuery::default(), GetQuery::default());
    (logs.skip, logs.limit, get.skip, get.limit) = (100, Some(100), 100, Some(100));
    let _: LogSummary = analysis().logs(&logs, |_: LogLine| std::ops::ControlFlow::Continue(()))?;
    let _: Objects = analysis().get(&get)?;
    let _: Excerpt = analysis().show(&ShowQuery::new("kubelet.log:7"))?;
    analysis().with_surroundings().run()
}

fn triage(builder: Builder, before: &Report, after: &Report) -> (Builder, Report, usize) {
    let known = whydown::Accept::new("certs/expired", "known").subject("node", "a");
    let diff = whydown::report::Diff::between(before, after);
    let _: Report = whydown::Anonymizer::default().report(before);
    let _: bool = RenderOptions::default().brief;
    let builder = builder.accept(known.until("2027-06-30"));
    (builder, after.anonymized(), diff.new_alarms().count())
}
