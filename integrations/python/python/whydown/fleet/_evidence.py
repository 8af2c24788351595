"""Finds the cases that the arguments name."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from glob import has_magic
from pathlib import Path, PurePosixPath
from typing import TypeVar

from .._errors import ConfigurationError
from .._library import native
from . import _urls
from ._storage import REQUESTS, Info, Location, digest, stamp

# How many look-ups wait for a thread at once.
_LOOKS_AT_ONCE = 1024

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Evidence:
    """One case's file or folder, as it stood when it was listed."""

    location: Location
    key: str
    is_folder: bool
    stamp: str


@dataclass
class Found:
    cases: dict[str, Evidence] = field(default_factory=dict)
    # Why an argument, or one of its matches, gave no case.
    errors: list[str] = field(default_factory=list)

    def add(self, case: Evidence) -> None:
        """A token in a URL is taken for a credential, and so no part of the key. But it may name the content."""
        known = self.cases.setdefault(case.key, case)
        if known.location.url != case.location.url and known.stamp != case.stamp:
            self.errors.append(f"{case.location.shown()} is given twice with other content; only the first is analyzed")


def find(arguments: Iterable[str], out: Location) -> Found:
    """Each case once, however many arguments name it."""
    found = Found()
    with ThreadPoolExecutor(REQUESTS) as threads:
        matches: list[_Match] = []
        for batch in batches(list(arguments), _LOOKS_AT_ONCE):
            for result in threads.map(lambda argument: _expand(argument, out), batch):
                if isinstance(result, str):
                    found.errors.append(result)
                else:
                    matches += result
        for some in batches(matches, _LOOKS_AT_ONCE):
            for case in threads.map(_look_at, some):
                if isinstance(case, str):
                    found.errors.append(case)
                else:
                    found.add(case)
    for case in found.cases.values():
        if case.is_folder and _holds(case.location, out):
            raise ConfigurationError(f"--out lies inside the case {case.location.shown()}; choose another place")
    return found


@dataclass(frozen=True)
class _Match:
    location: Location
    info: Info


def _expand(argument: str, out: Location) -> list[_Match] | str:
    try:
        location = Location.parse(argument)
        storage = location.storage()
        if not _is_glob(location):
            return [_Match(location, storage.info(location.path))]
        pattern = location.path + "/" if argument.endswith("/") and not location.is_http else location.path
        matches = [_Match(location.beside(path), info) for path, info in storage.glob(pattern, detail=True).items()]
        wanted = [
            match
            for match in matches
            if not _holds(out, match.location) and not native.is_temporary(PurePosixPath(match.location.path).name)
        ]
        return wanted or f"nothing matches {location.shown()}"
    except FileNotFoundError as error:
        cause = f" ({_urls.describe(error.__cause__, [argument])})" if error.__cause__ else ""
        return f"cannot find {_urls.scrub(argument)}{cause}"
    except Exception as error:
        return f"cannot list {_urls.scrub(argument)}: {_urls.describe(error, [argument])}"


def _is_glob(location: Location) -> bool:
    if location.is_local:
        return has_magic(location.path) and not os.path.lexists(location.path)
    if location.is_http:
        return "*" in location.path.partition("?")[0]
    return has_magic(location.path) and not location.storage().exists(location.path)


def _holds(folder: Location, other: Location) -> bool:
    def place(location: Location) -> str:
        return (os.path.realpath(location.path) if location.is_local else location.bare()).rstrip("/") + "/"

    return place(other).startswith(place(folder))


def _look_at(match: _Match) -> Evidence | str:
    location, info = match.location, match.info
    try:
        target = location
        if location.is_local and info["islink"]:
            target = location.beside(str(Path(location.path).resolve()))
            info = target.storage().info(target.path)
        if info["type"] == "directory":
            files = [(name, stamp(file)) for name, file in files_in(target).items()]
            return Evidence(location, location.key(), is_folder=True, stamp=digest(files))
        if info["type"] == "file":
            return Evidence(location, location.key(), is_folder=False, stamp=stamp(info))
        return f"{location.shown()} is neither a file nor a folder"
    except Exception as error:
        return f"cannot list {location.shown()}: {_urls.describe(error, [location.url])}"


def files_in(folder: Location) -> dict[str, Info]:
    """By their paths within it. A key that ends in a slash only marks a folder."""
    files = folder.storage().find(folder.path, detail=True)
    start = folder.path.rstrip("/") + "/"
    return {path.removeprefix(start): info for path, info in sorted(files.items()) if not path.endswith("/")}


def batches(items: list[_Item], size: int) -> Iterator[list[_Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))
