"""What runs remember for later ones: which input has which name, what its reports were made from, and their rows.

The ledger is a set of files of gzipped JSON Lines. A run only adds files, or replaces some by their union, so runs
need no lock, which an object store does not have. Keys may only be added to a line, each with a default.
"""

import gzip
import json
import secrets
import zlib
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from .._decode import decoder
from .._errors import ReportError
from ._folder import OWN_FOLDER, Folder
from ._storage import REQUESTS

_ENDING = ".jsonl.gz"


@dataclass(frozen=True, kw_only=True)
class Receipt:
    """Gives an input its name and, once it has reports, says what they were made from."""

    key: str
    # Of several receipts with one key, the highest counts.
    revision: int = 0
    # For people: the input, without credentials.
    source: str
    name: str
    # The evidence's stamp and the analyzer's identity. Empty until there are reports.
    stamp: str = ""
    analyzer: str = ""
    failure: str | None = None
    # False if the failure may pass while the evidence stays as it is.
    is_final: bool = False


@dataclass(frozen=True, kw_only=True)
class Row:
    """A report's row of the index. It holds while the report's file has this stamp."""

    name: str
    stamp: str
    # None if the file is no report.
    case: dict[str, Any] | None


class Ledger:
    def __init__(self, folder: Folder) -> None:
        self.receipts: dict[str, Receipt] = {}
        self.rows: dict[tuple[str, str], Row] = {}
        self._folder = folder
        self._files: set[str] = set()
        self._unsaved: list[Receipt | Row] = []

    def refresh(self) -> bool:
        """Takes in what other runs have written, and says whether there was any."""
        has_news = False
        # A file that is gone before it is read lives on in a newer one, so the folder is listed again.
        while names := [name for name in self._folder.list(OWN_FOLDER) if self._is_unread(name)]:
            with ThreadPoolExecutor(REQUESTS) as threads:
                contents = list(threads.map(self._folder.read, [f"{OWN_FOLDER}/{name}" for name in names]))
            for name, content in zip(names, contents, strict=True):
                self._take_in(name, content or b"")
            has_news = True
            if None not in contents:
                break
        return has_news

    def add(self, entry: Receipt | Row) -> None:
        self._merge(entry)
        self._unsaved.append(entry)

    def save(self) -> None:
        if self._unsaved:
            self._write(self._unsaved)
            self._unsaved = []

    def compact(self, rows: Iterable[Row]) -> None:
        """Leaves one file, with these rows. One that another run still needs only costs it the reading of a report."""
        if len(self._files) > 1 or self._unsaved:
            merged, self._files = self._files, set()
            self._write([*self.receipts.values(), *rows])
            self._unsaved = []
            with ThreadPoolExecutor(REQUESTS) as threads:
                list(threads.map(self._folder.remove, [f"{OWN_FOLDER}/{name}" for name in merged]))

    def _is_unread(self, name: str) -> bool:
        return name.endswith(_ENDING) and name not in self._files

    def _take_in(self, name: str, content: bytes) -> None:
        try:
            for line in gzip.decompress(content).splitlines():
                keys = json.loads(line)
                self._merge(decoder(Receipt if "key" in keys else Row)(keys))
        except (OSError, EOFError, ValueError, TypeError, zlib.error) as error:
            raise ReportError(
                f"{OWN_FOLDER}/{name} is damaged ({error}); without it, its cases are analyzed again under new names"
            ) from None
        self._files.add(name)

    def _merge(self, entry: Receipt | Row) -> None:
        if isinstance(entry, Row):
            self.rows[entry.name, entry.stamp] = entry
            return
        known = self.receipts.get(entry.key)
        if known is None or (entry.revision, entry.name) > (known.revision, known.name):
            self.receipts[entry.key] = entry

    def _write(self, entries: Iterable[Receipt | Row]) -> None:
        name = secrets.token_hex(12) + _ENDING
        lines = "".join(json.dumps(vars(entry)) + "\n" for entry in entries)
        self._folder.write(f"{OWN_FOLDER}/{name}", gzip.compress(lines.encode(), compresslevel=1))
        self._files.add(name)
