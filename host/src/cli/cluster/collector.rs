//! The steps of one collection, and what they share.

use std::cell::{RefCell, RefMut};
use std::fs::File;
use std::io;
use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use http::{StatusCode, Uri};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::api::{Api, Miss};
use super::archive::Archive;
use super::args::Access;
use super::connect::{self, BadCredentials};
use super::gaps::{Cause, Gap, Gaps, Topic};
use super::kinds::{ADD_ONS, BUILT_IN, Home, Kind, NAMESPACE, OPENSHIFT_CONFIG};
use super::kubeconfig::{self, Chosen, Unusable};
use super::lists::{Listed, Lister, Unlisted};
use super::logs;
use super::probe::{self, Probe};
use super::scope::{self, Scope};
use super::targets::Targets;

/// How many requests are open at once.
pub(super) const CONCURRENCY: usize = 8;
const TICK: Duration = Duration::from_millis(200);

/// Why there is no bundle.
#[derive(Debug, thiserror::Error)]
pub(super) enum Halt {
    #[error(transparent)]
    Kubeconfig(#[from] Unusable),
    #[error(transparent)]
    Credentials(#[from] BadCredentials),
    #[error(
        "the API server at {0} rejects the credentials (401 Unauthorized); they may have expired, so log in again"
    )]
    Rejected(String),
    #[error("the cluster has no namespace `{0}`")]
    NoSuchNamespace(String),
    #[error("cannot write a temporary file ({0}); set TMPDIR to a folder with room")]
    Disk(#[from] io::Error),
}

pub(super) struct Collected {
    pub(super) file: File,
    pub(super) gaps: Vec<Gap>,
}

pub(super) struct Collector {
    pub(super) api: Api,
    pub(super) archive: Archive,
    gaps: RefCell<Gaps>,
    /// The lines of `api.log`: what the API did, for the rules to read.
    observations: RefCell<Vec<String>>,
    /// `host:port`, without any login that its address has.
    server: String,
    /// How far the cluster's clock, which dates all the evidence, is ahead of this machine's.
    skew: SignedDuration,
    bar: ProgressBar,
}

pub(super) async fn run(access: &Access) -> Result<Collected, Halt> {
    let Chosen { config, context } = kubeconfig::choose(access).await?;
    let server = host_and_port(&config.cluster_url);
    let (user, own_namespace) = (config.auth_info.clone(), config.default_namespace.clone());
    let client = connect::client(config, access.total_time()).await?;
    let mut collector = Collector {
        api: Api::new(client, user, access.patience(), access.total_time()),
        archive: Archive::new()?,
        gaps: RefCell::default(),
        observations: RefCell::default(),
        server,
        skew: SignedDuration::ZERO,
        bar: ProgressBar::no_length().with_finish(ProgressFinish::AndClear),
    };

    let probe = collector.greet(access.namespace.first()).await?;
    // Objects are as old as the start: a fault that shows later must not seem ended by them.
    let collected = collector.now();
    let readiness = if collector.note_outage(&probe) {
        collector
            .gaps()
            .add(Topic::Everything, Cause::Failed, "cluster", None);
        probe.readiness()
    } else {
        let scope = scope::choose(&collector, &probe, &access.namespace, own_namespace).await?;
        collector.read_cluster(&scope, &access.namespace).await?;
        let second = collector.look_again(&scope).await;
        second.and_then(|it| it.readiness()).or(probe.readiness())
    };

    let Collector { archive, .. } = &collector;
    if let Some(text) = readiness {
        archive.add_text("readyz.txt", &text).await?;
    }
    let observations = collector.observations.take().concat();
    archive.add_text("api.log", &observations).await?;
    let gaps = collector.gaps().worded();
    let manifest = json!({
        "format": 1,
        "whydown": env!("CARGO_PKG_VERSION"),
        "collected": collected,
        "context": context,
        "server": collector.server,
        "version": probe.release(),
        "gaps": gaps,
    });
    archive
        .add_text("whydown-bundle.json", &format!("{manifest:#}\n"))
        .await?;
    let file = archive.finish()?;
    Ok(Collected { file, gaps })
}

fn host_and_port(url: &Uri) -> String {
    let default = if url.scheme_str() == Some("http") {
        80
    } else {
        443
    };
    let host = url.host().unwrap_or_default();
    format!("{host}:{}", url.port_u16().unwrap_or(default))
}

impl Collector {
    pub(super) fn gaps(&self) -> RefMut<'_, Gaps> {
        self.gaps.borrow_mut()
    }

    fn now(&self) -> Timestamp {
        let local = Timestamp::now();
        local.checked_add(self.skew).unwrap_or(local)
    }

    fn observe(&self, text: &str) {
        let line = format!("{:.6} {text}\n", self.now());
        self.observations.borrow_mut().push(line);
    }

    /// In kubectl's words, which the rules know.
    pub(super) fn note_server_error(&self, miss: &Miss) {
        if let Some(message) = miss.server_error() {
            self.observe(&format!("Error from server: {message}"));
        }
    }

    /// Whether the API gave no answer. The rules match these words.
    fn note_outage(&self, probe: &Probe) -> bool {
        let Some(miss) = probe.outage() else {
            return false;
        };
        let server = &self.server;
        self.observe(&format!(
            "whydown got no list from the API server at {server}: {miss}"
        ));
        true
    }

    async fn greet(&mut self, namespace: Option<&String>) -> Result<Probe, Halt> {
        self.show("Connecting {spinner} {elapsed}", 0);
        self.bar.enable_steady_tick(TICK);
        let probe = Probe::send(&self.api, namespace.map(String::as_str)).await;
        let skew = probe.version.as_ref().ok().and_then(|reply| reply.skew);
        self.skew = skew.unwrap_or_default();
        self.observe(&format!("whydown began to read from {}", self.server));
        match probe.pods {
            Err(Miss::Credentials(error)) => Err(error.into()),
            Err(miss) if miss.is(StatusCode::UNAUTHORIZED) => {
                Err(Halt::Rejected(self.server.clone()))
            }
            _ => Ok(probe),
        }
    }

    /// Requests may have failed because the API went down meanwhile.
    async fn look_again(&self, scope: &Scope) -> Option<Probe> {
        if !self.gaps().has_failures() {
            return None;
        }
        let namespace = scope.iter().flatten().next();
        let probe = Probe::send(&self.api, namespace.map(String::as_str)).await;
        if !matches!(probe.pods, Err(Miss::OutOfTime)) {
            self.note_outage(&probe);
        }
        Some(probe)
    }

    async fn read_cluster(&self, scope: &Scope, asked: &[String]) -> io::Result<()> {
        let served = probe::served_versions(&self.api).await;
        let is_served = |version| served.as_ref().map(|it| it.contains(version));
        let add_ons = ADD_ONS
            .iter()
            .filter(|it| is_served(it.api_version) != Some(false));
        let mut lists = Vec::new();
        for kind in BUILT_IN.iter().chain(add_ons) {
            match (kind.home, scope) {
                (Home::Only(name), _) => lists.push((kind, Some(name))),
                (Home::Namespaces, Some(names)) => {
                    lists.extend(names.iter().map(|name| (kind, Some(name.as_str()))));
                }
                _ => lists.push((kind, None)),
            }
        }
        let (lister, targets) = (Lister::new(&self.api), RefCell::default());
        self.each("Listing objects", lists, async |(kind, namespace)| {
            self.read_list(&lister, kind, namespace, scope, &targets)
                .await
        })
        .await?;

        let (targets, now) = (targets.into_inner(), self.now());
        let is_openshift = is_served(OPENSHIFT_CONFIG) == Some(true);
        let mut wanted = logs::of_pods(self, targets.pods(asked, now));
        wanted.extend(logs::of_nodes(
            self,
            targets.nodes(scope.is_none(), now),
            is_openshift,
        ));
        let reader = logs::Reader::new(self);
        self.each("Reading logs", wanted, async |log| reader.read(log).await)
            .await
    }

    async fn read_list(
        &self,
        lister: &Lister<'_>,
        kind: &Kind,
        namespace: Option<&str>,
        scope: &Scope,
        targets: &RefCell<Targets>,
    ) -> io::Result<()> {
        let is_wanted = |object: &Value| match scope {
            Some(names) if kind.name == NAMESPACE.name => {
                names.iter().any(|name| object["metadata"]["name"] == *name)
            }
            _ => true,
        };
        let plural = kind.plural;
        let (name, file) = match namespace {
            Some(it) => (
                format!("{plural} in {it}"),
                format!("namespaces/{it}/{plural}.json"),
            ),
            None => (plural.to_owned(), format!("cluster/{plural}.json")),
        };
        match lister.list(kind, namespace, is_wanted).await {
            Ok(Listed { text, seen }) => {
                targets.borrow_mut().merge(seen);
                if let Some(text) = text {
                    self.archive.add_masked(&file, text).await?;
                }
            }
            Err(Unlisted::Miss(miss)) if miss.is(StatusCode::NOT_FOUND) && kind.is_add_on() => {}
            Err(Unlisted::Miss(miss)) => {
                self.note_server_error(&miss);
                self.gaps().add_miss(Topic::Objects, &name, &miss);
            }
            Err(Unlisted::Disk(error)) => return Err(error),
        }
        Ok(())
    }

    /// Does the jobs in their order, a few at a time.
    async fn each<T>(
        &self,
        label: &str,
        jobs: Vec<T>,
        work: impl AsyncFn(T) -> io::Result<()>,
    ) -> io::Result<()> {
        self.show(
            &format!("{label} {{bar:32}} {{pos}}/{{len}} {{elapsed}}"),
            jobs.len(),
        );
        let running = stream::iter(jobs).map(|job| work(job));
        let done = running.buffer_unordered(CONCURRENCY);
        done.inspect(|_| self.bar.inc(1)).try_collect().await
    }

    /// The bar draws only on a terminal.
    fn show(&self, template: &str, steps: usize) {
        let style = ProgressStyle::with_template(template);
        self.bar
            .set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        self.bar.set_length(steps as u64);
        self.bar.set_position(0);
    }
}
