//! Which workload wrote each log, and which of its errors still go on.

use whydown_sdk::{Source, Time};

use super::index::placed;
use super::workload::Logged;
use super::{Cluster, LOG_SILENCE};
use crate::read::signs::{Logs, Sign};
use crate::read::store::CONTROLLERS;

impl<'a> Cluster<'a> {
    pub(super) fn add_logs(&mut self, logs: &'a Logs) {
        let mut failing = (0..self.workloads.len()).filter(|at| self.workloads[*at].is_failing());
        let only_failing = failing.next().filter(|_| failing.next().is_none());
        for log in logs.all() {
            let Some((place, container)) = self.writer_of(&log.source, only_failing) else {
                continue;
            };
            let is_failing = self.workloads[place].is_failing();
            let lasting = log
                .signs
                .iter()
                .filter(|sign| self.lasts(sign, &log.source, is_failing));
            let logged = Vec::from_iter(lasting.map(|sign| Logged { sign, container }));
            self.workloads[place].logged.extend(logged);
        }
    }

    /// The workload and the container that wrote a log. Pasted lines are those of the only workload that fails.
    fn writer_of(
        &self,
        source: &'a Source,
        only_failing: Option<usize>,
    ) -> Option<(usize, &'a str)> {
        let namespace = source.namespace.as_deref().unwrap_or_default();
        let container = source.container.as_deref().unwrap_or_default();
        let of_pod = |name: &str| self.place_of(self.store.find("Pod", namespace, name)?);
        if let Some(pod) = &source.pod {
            return Some((of_pod(pod)?, container));
        }
        // People save a log as `web.log`, `web.previous.log` or `web.CONTAINER.log`.
        let mut pieces = source.file_name().split('.');
        let stem = pieces.next().unwrap_or_default();
        let name = source.attribute("workload").unwrap_or(stem);
        let controller = CONTROLLERS
            .into_iter()
            .find_map(|kind| self.store.find(kind, namespace, name));
        let named = controller
            .and_then(|it| self.place_of(it))
            .or_else(|| of_pod(name));
        let named = named.or_else(|| {
            self.workloads_by_name
                .get(&placed(namespace, name))
                .first()
                .copied()
        });
        let piece = pieces.find(|piece| !matches!(*piece, "log" | "txt" | "previous"));
        match named {
            Some(place) => Some((place, piece.unwrap_or(container))),
            None => Some((
                only_failing.filter(|_| source.attribute("layout").is_none())?,
                "",
            )),
        }
    }

    /// Whether an error goes on to the end of its log. A pod that works has to repeat it, and to have done so lately.
    fn lasts(&self, sign: &Sign, source: &Source, is_failing: bool) -> bool {
        let is_near = |end: Option<Time>| {
            end.zip(sign.proof.time())
                .is_none_or(|(end, time)| end.since(time) < LOG_SILENCE)
        };
        is_near(source.last) && (is_failing || (sign.count >= 2 && is_near(self.now)))
    }
}
