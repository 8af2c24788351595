"""One case, as a worker does it. Any step may be cut off, and the whole is then done again."""

import json
import threading
from dataclasses import dataclass, replace

from .._analyzer import Analyzer
from .._errors import ConfigurationError, NothingReadableError, SeveralClustersError
from .._library import native
from .._options import Options
from ..report import Report
from . import _filing, _reading, _urls
from ._contents import Contents
from ._evidence import Evidence
from ._folder import CONTENTS_FOLDER, Folder
from ._ledger import Receipt, Row

# An analyzer runs its plugins on its own `jobs` threads, so each of a worker's threads has one.
_this_thread = threading.local()


@dataclass(frozen=True)
class Task:
    evidence: Evidence
    # As the ledger has it now.
    receipt: Receipt
    folder: Folder
    options: Options
    analyzer: str

    @property
    def contents_file(self) -> str:
        return f"{CONTENTS_FOLDER}/{self.evidence.key}"


@dataclass(frozen=True)
class Outcome:
    receipt: Receipt
    # None if nothing was written.
    row: Row | None = None


@dataclass(frozen=True)
class _Analyzed:
    report: Report
    failure: str | None = None
    is_final: bool = True
    # None if the evidence could not be analyzed.
    contents: Contents | None = None


def run(task: Task) -> Outcome:
    """Raises only what would go wrong for every case."""
    return _file(task, _analyze(task, _analyzer(task)))


def give_up(task: Task) -> Outcome:
    """For a case that no worker survives."""
    return _file(task, _failed("it killed its worker each time, perhaps for lack of memory", is_final=True))


def _analyzer(task: Task) -> Analyzer:
    wanted = (task.analyzer, task.options)
    if getattr(_this_thread, "wanted", None) != wanted:
        analyzer = Analyzer(**task.options)
        if analyzer._ready().identity() != task.analyzer:
            raise ConfigurationError("a worker has another version of whydown, of a plugin or of the config file")
        _this_thread.wanted, _this_thread.analyzer = wanted, analyzer
    ready: Analyzer = _this_thread.analyzer
    return ready


def _analyze(task: Task, analyzer: Analyzer) -> _Analyzed:
    location = task.evidence.location
    try:
        contents = Contents(task.folder.read(task.contents_file))
        report = analyzer.analyze(_reading.as_input(task.evidence, contents), surroundings=True)
    except Exception as error:
        # A page gets handed on, so it names no folder above the case.
        above = location.shown().rpartition("/")[0]
        message = _urls.describe(error, [location.url, task.folder.location.url])
        message = message.replace(f"{above}/", "") if above else message
        return _failed(message, is_final=isinstance(error, NothingReadableError | SeveralClustersError))
    if not location.is_local:
        report = Report.from_json(json.dumps({**report.to_dict(), "inputs": [location.shown()]}))
    refusals = [f"{it.source}: {it.message}" for it in report.problems if it.kind == "system"]
    if not report.sources:
        return _Analyzed(report, "; ".join(it.message for it in report.problems[:1]), is_final=not refusals)
    return _Analyzed(report, next(iter(refusals), None), is_final=not refusals, contents=contents)


def _failed(message: str, *, is_final: bool) -> _Analyzed:
    return _Analyzed(Report.from_json(native.failure(message)), message, is_final)


def _file(task: Task, analyzed: _Analyzed) -> Outcome:
    unchanged = replace(task.receipt, revision=task.receipt.revision + 1, failure=analyzed.failure, is_final=False)
    is_same_evidence = task.receipt.stamp == task.evidence.stamp
    try:
        earlier = _filing.earlier_report(task.folder, task.receipt.name)
        if earlier and earlier.sources:
            if is_same_evidence and not analyzed.is_final:
                return Outcome(unchanged)
            holds_earlier = analyzed.contents and (is_same_evidence or analyzed.contents.holds_earlier())
            if not holds_earlier and earlier != analyzed.report:
                _filing.keep(task.folder, task.receipt.name, earlier)
        if analyzed.contents:
            task.folder.write(task.contents_file, analyzed.contents.saved())
        row = _filing.write(task.folder, task.receipt.name, analyzed.report)
    except Exception as error:
        failure = f"cannot write its reports: {_urls.describe(error, [task.folder.location.url])}"
        return Outcome(replace(unchanged, failure=failure))
    return Outcome(
        replace(unchanged, stamp=task.evidence.stamp, analyzer=task.analyzer, is_final=analyzed.is_final), row
    )
