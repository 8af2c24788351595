"""Hands tasks to Dask, which places them and runs again those of a worker that dies."""

import logging
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice

import dask.config
from distributed import Client, Future, KilledWorker, LocalCluster, as_completed

from .._errors import ResourceError
from . import _task
from ._task import Outcome, Task

_LOOPBACK = "127.0.0.1"
# Enough to keep every thread busy while results travel. The scheduler never knows of more.
_TASKS_PER_THREAD = 4
_RECOUNT_SECONDS = 5

_LOCAL_SETTINGS = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.scheduler.allowed-failures": 1,
    # An analysis's memory is not Dask's to spill, so a paused worker might never go on.
    "distributed.worker.memory.pause": False,
    "distributed.worker.memory.spill": False,
    "distributed.worker.memory.target": False,
    "distributed.worker.profile.enabled": False,
}


@contextmanager
def connect(scheduler: str | None, workers: int) -> Iterator[Client]:
    if scheduler:
        with Client(scheduler, set_as_default=False) as client:
            yield client
        return
    with (
        dask.config.set(_LOCAL_SETTINGS),
        LocalCluster(
            host=_LOOPBACK,
            n_workers=workers,
            threads_per_worker=1,
            processes=True,
            # A scheduler runs any code that it is sent, and other users can reach loopback too.
            security=True,
            dashboard_address=None,
            # Dask opens an HTTP port even with no dashboard, by default 8787.
            scheduler_kwargs={"dashboard_address": f"{_LOOPBACK}:0"},
            silence_logs=logging.CRITICAL,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def run_all(client: Client, tasks: Iterable[Task]) -> Iterator[Outcome]:
    """One outcome for each task, as they end."""
    suspects: list[Task] = []
    for result in _run(client, tasks, _Window(client).size):
        if isinstance(result, Task):
            suspects.append(result)
        else:
            yield result
    # Dask blames a death on all that the worker had been given. Only a task that also kills alone is guilty.
    for result in _run(client, suspects, lambda: 1):
        yield _task.give_up(result) if isinstance(result, Task) else result


class _Window:
    """How many tasks may be out at once. It follows the cluster's size."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._threads = 0
        self._recount_at = 0.0

    def size(self) -> int:
        if time.monotonic() >= self._recount_at:
            self._threads = sum(self._client.nthreads().values())
            self._recount_at = time.monotonic() + _RECOUNT_SECONDS
        return _TASKS_PER_THREAD * max(self._threads, 1)


def _run(client: Client, tasks: Iterable[Task], window: Callable[[], int]) -> Iterator[Outcome | Task]:
    """Gives a task back if Dask has given up on it."""
    waiting = iter(tasks)
    out: dict[Future[Outcome], Task] = {}
    ended = as_completed(loop=client.loop, with_results=True, raise_errors=False)
    while True:
        for task in islice(waiting, max(window() - len(out), 0)):
            future = client.submit(_task.run, task, key=f"whydown-{uuid.uuid4().hex}")
            out[future] = task
            ended.add(future)
        if not out:
            return
        future, result = next(ended)
        task = out.pop(future)
        future.release()
        if isinstance(result, Outcome):
            yield result
        elif isinstance(result, BaseException):
            raise ResourceError(f"the scheduler is gone, or has cancelled the work: {result}")
        elif isinstance(result[1], KilledWorker):
            yield task
        else:
            raise result[1]
