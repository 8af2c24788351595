"""The index of every report in the folder, whichever run wrote it."""

import json
from concurrent.futures import ThreadPoolExecutor

from .._library import native
from . import _filing
from ._folder import INDEX, Folder
from ._ledger import Ledger, Row
from ._storage import REQUESTS

# A run that goes on adding cases for longer writes the index itself when it ends.
_MOST_ROUNDS = 3


def check(folder: Folder) -> None:
    """Raises if someone's file is in the index's way."""
    for extension in ("html", "json"):
        folder.read_own(f"{INDEX}.{extension}")


def update(folder: Folder, ledger: Ledger) -> None:
    ledger.refresh()
    for _ in range(_MOST_ROUNDS):
        rows = _rows(folder, ledger)
        ledger.compact(rows)
        text, page = native.index(json.dumps([row.case for row in rows if row.case]))
        for name, content in ((f"{INDEX}.html", page.encode()), (f"{INDEX}.json", text.encode())):
            if folder.read_own(name) != content:
                folder.write(name, content)
        # A run that has ended meanwhile may have just had its index replaced by this older one.
        if not ledger.refresh():
            return


def _rows(folder: Folder, ledger: Ledger) -> list[Row]:
    """Only the reports that the ledger lacks are read: kept ones, and the last few of a run that was killed."""
    files = folder.list()
    names = [file.removesuffix(".json") for file in files if file.endswith(".json")]
    reports = [(name, files[f"{name}.json"]) for name in names if name != INDEX and f"{name}.html" in files]
    unknown = [report for report in reports if report not in ledger.rows]
    with ThreadPoolExecutor(REQUESTS) as threads:
        for row in threads.map(lambda report: _filing.read_row(folder, *report), unknown):
            ledger.add(row)
    return [ledger.rows[report] for report in reports]
