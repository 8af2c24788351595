"""Writes a case's reports, and keeps those that they would otherwise destroy."""

import json
from datetime import UTC, datetime
from itertools import count
from typing import Any

from .._errors import ReportError
from .._library import native
from ..report import Report
from ._folder import Folder
from ._ledger import Row


def earlier_report(folder: Folder, name: str) -> Report | None:
    """Raises unless both files of this name may be replaced."""
    folder.read_own(f"{name}.html")
    saved = folder.read_own(f"{name}.json")
    try:
        return Report.from_json(saved) if saved else None
    except ReportError:
        # One that was cut short says nothing, but one of a later release is not ours to judge.
        if _is_json(saved or b""):
            raise
        return None


def keep(folder: Folder, name: str, report: Report) -> None:
    """Files `report`, which now has `name`, under a name with the time at which it was written."""
    dated = f"{name}.{folder.written(f'{name}.json'):%Y-%m-%dT%H%M%SZ}"
    for number in count(1):
        candidate = native.case_name(dated if number == 1 else f"{dated}-{number}", "")
        # It is there already if a worker was killed before it wrote the new report.
        if earlier_report(folder, candidate) in (None, report):
            write(folder, candidate, report)
            return


def write(folder: Folder, name: str, report: Report) -> Row:
    """The JSON comes last, because that is what other programs wait for."""
    text, page, row = native.case_files(name, report._json)
    folder.write(f"{name}.html", page.encode())
    folder.write(f"{name}.json", text.encode())
    return Row(name=name, stamp=folder.stamp(f"{name}.json"), case=_dated(row, datetime.now(UTC)))


def read_row(folder: Folder, name: str, stamp: str) -> Row:
    """For a report that the ledger does not know."""
    try:
        _, _, row = native.case_files(name, Report.from_json(folder.read(f"{name}.json") or b"")._json)
    except ReportError:
        return Row(name=name, stamp=stamp, case=None)
    return Row(name=name, stamp=stamp, case=_dated(row, folder.written(f"{name}.json")))


def _dated(row: str, written: datetime) -> dict[str, Any]:
    """Undated evidence is listed by when its report was written."""
    case: dict[str, Any] = json.loads(row)
    return {**case, "date": case["date"] or f"{written:%Y-%m-%dT%H:%M:%SZ}"}


def _is_json(content: bytes) -> bool:
    try:
        json.loads(content)
    except ValueError:
        return False
    return True
