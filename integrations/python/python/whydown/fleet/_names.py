"""Gives each input a name that no other has, in this run or in any other."""

import secrets
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import count

from .._library import native
from ._evidence import Evidence
from ._ledger import Ledger, Receipt


def claim(cases: list[Evidence], ledger: Ledger, files: Iterable[str]) -> None:
    """Sees that the ledger has a receipt for each case, whose name is that of none of the `files` of others.

    A run writes its claims before it reads those of others. So of two that claim a name at once, at least one sees
    that, and yields.
    """
    occupied = {_folded(file.rpartition(".")[0]) for file in files if file.lower().endswith((".json", ".html"))}
    while True:
        uses = Counter(_folded(receipt.name) for receipt in ledger.receipts.values())
        nameless = [case for case in cases if not _has_name(ledger.receipts.get(case.key), uses)]
        if not nameless:
            return
        for case, name in _choose(nameless, occupied | uses.keys()).items():
            earlier = ledger.receipts.get(case.key)
            revision = earlier.revision + 1 if earlier else 0
            ledger.add(Receipt(key=case.key, revision=revision, source=case.location.shown(), name=name))
        ledger.save()
        ledger.refresh()


def _has_name(receipt: Receipt | None, uses: Counter[str]) -> bool:
    return receipt is not None and (bool(receipt.stamp) or uses[_folded(receipt.name)] == 1)


def _choose(cases: list[Evidence], taken: set[str]) -> dict[Evidence, str]:
    """A case's own name, after as many of its folders' as it takes to tell it from the others."""
    salt = secrets.token_hex(16)
    waiting = {case: _parts(case) for case in cases}
    chosen: dict[Evidence, str] = {}
    for depth in count(1):
        offers = {case: native.case_name(_offer(parts, depth), salt) for case, parts in waiting.items()}
        uses = Counter(map(_folded, offers.values()))
        for case, name in offers.items():
            if uses[_folded(name)] == 1 and _folded(name) not in taken:
                chosen[case] = name
                taken.add(_folded(name))
                del waiting[case]
        if not waiting:
            break
    return chosen


def _offer(parts: list[str], depth: int) -> str:
    if depth <= len(parts):
        return "_".join(parts[-depth:])
    # They differ only in a query, or in letter case.
    return "-".join([*parts[-1:], secrets.token_hex(4)])


def _parts(case: Evidence) -> list[str]:
    place = case.location.bare()
    # In `zip://a.log::s3://bucket/b.zip`, the outermost comes last.
    paths = [place] if case.location.is_local else [url.partition("://")[2] for url in reversed(place.split("::"))]
    return [part for path in paths for part in path.split("/") if part]


def _folded(name: str) -> str:
    """Some file systems take names for the same that differ in letter case, or in how accents are encoded."""
    return unicodedata.normalize("NFC", name).casefold()
