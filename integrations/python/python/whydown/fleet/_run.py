"""One run: find what is new, have it analyzed, and write the index."""

import os
import sys
import time
from dataclasses import dataclass

from dask.system import CPU_COUNT

from .._analyzer import Analyzer
from .._errors import ConfigurationError
from .._options import Options
from . import _dask, _evidence, _index, _names, _urls
from ._evidence import Evidence
from ._folder import Folder
from ._ledger import Ledger, Receipt
from ._storage import Location
from ._task import Outcome, Task

# The most work that is done again after the coordinator is killed.
_SAVE_SECONDS = 2
_WATCHERS_FOLDER = ".whydown"


@dataclass(frozen=True, kw_only=True, repr=False)
class Request:
    inputs: list[str]
    out: str
    scheduler: str | None
    workers: int | None
    options: Options


def run(request: Request) -> bool:
    """Whether every input has a diagnosis."""
    analyzer = _identify(request.options)
    folder = Folder(Location.parse(request.out))
    found = _evidence.find(request.inputs, folder.location)
    for error in found.errors:
        warn(error)
    if not found.cases:
        raise ConfigurationError("there is no case to analyze")

    files = _open(folder)
    ledger = Ledger(folder)
    ledger.refresh()
    due = []
    for case in found.cases.values():
        receipt = ledger.receipts.get(case.key)
        if receipt is None or not _is_current(receipt, case, analyzer, files):
            due.append(case)
        elif receipt.failure:
            warn(f"{receipt.source}: failed in an earlier run: {receipt.failure}")
    _names.claim(due, ledger, files)

    try:
        _work(request, [Task(it, ledger.receipts[it.key], folder, request.options, analyzer) for it in due], ledger)
    finally:
        ledger.save()
        _index.update(folder, ledger)
        folder.remove_unfinished()

    failed = len(found.errors) + sum(ledger.receipts[key].failure is not None for key in found.cases)
    print(
        f"{len(due)} analyzed, {len(found.cases) - len(due)} unchanged, {failed} failed; "
        f"the index is {folder.location.shown()}/index.html",
        file=sys.stderr,
    )
    return not failed


def warn(message: str) -> None:
    print(f"warning: {_urls.scrub(message)}", file=sys.stderr)


def _identify(options: Options) -> str:
    """Also checks the options before any work, and compiles the plugins once for all local workers."""
    analyzer = Analyzer(**options)._ready()
    if failures := analyzer.load_failures():
        raise ConfigurationError("; ".join(failures))
    return analyzer.identity()


def _open(folder: Folder) -> dict[str, str]:
    files = folder.list()
    if _WATCHERS_FOLDER in files:
        raise ConfigurationError(f"`whydown watch` keeps its cases in {folder.location.shown()}; choose another place")
    _index.check(folder)
    folder.create()
    return files


def _is_current(receipt: Receipt, case: Evidence, analyzer: str, files: dict[str, str]) -> bool:
    has_reports = f"{receipt.name}.json" in files and f"{receipt.name}.html" in files
    return has_reports and receipt.is_final and (receipt.stamp, receipt.analyzer) == (case.stamp, analyzer)


def _work(request: Request, tasks: list[Task], ledger: Ledger) -> None:
    if not tasks:
        return
    workers = request.workers or max(CPU_COUNT // (request.options.get("jobs") or 1), 1)
    with _dask.connect(request.scheduler, min(workers, len(tasks))) as client:
        if request.scheduler and not client.nthreads():
            warn("the scheduler has no workers yet; waiting for one")
        saved_at = time.monotonic()
        for outcome in _dask.run_all(client, tasks):
            ledger.add(outcome.receipt)
            if outcome.row:
                ledger.add(outcome.row)
            if time.monotonic() - saved_at >= _SAVE_SECONDS:
                ledger.save()
                saved_at = time.monotonic()
            _announce(outcome)


def _announce(outcome: Outcome) -> None:
    receipt = outcome.receipt
    if receipt.failure:
        warn(f"{receipt.source}: {receipt.failure}" + ("" if receipt.is_final else "; the next run tries again"))
    if outcome.row and (case := outcome.row.case):
        line = ": ".join(filter(None, (case["name"], case["status"], case["title"])))
        try:
            print(f"{line} [{case['rule']}]" if case["rule"] else line, flush=True)
        except BrokenPipeError:
            # The reports are still wanted.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
