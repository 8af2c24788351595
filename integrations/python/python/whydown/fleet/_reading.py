"""Reads one case's evidence, wherever it lies."""

import io
import tarfile
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from fsspec import AbstractFileSystem

from .._inputs import CHUNK_BYTES, Input
from ._contents import Contents
from ._evidence import Evidence, batches, files_in
from ._storage import Location

_BLOCK_BYTES = 16 << 20
# A prefix's small files are fetched this many at a time, since each costs a round trip.
_FILES_AT_ONCE = 32


def as_input(evidence: Evidence, contents: Contents) -> Input:
    """What to analyze. Once that is done, `contents` knows the files."""
    location = evidence.location
    if location.is_local:
        _note_local(evidence, contents)
        return location.path
    if evidence.is_folder:
        return {location.shown(): _Stream(_as_tar(location, contents))}
    # A web server need not serve ranges, so its files are read in one request.
    chunks = _chunks(location.storage(), location.path, 0 if location.is_http else _BLOCK_BYTES)
    return {location.shown(): _Stream(contents.follow("", chunks))}


def _note_local(evidence: Evidence, contents: Contents) -> None:
    location, storage = evidence.location, evidence.location.storage()
    files = files_in(location) if evidence.is_folder else {"": storage.info(location.path)}
    for name, info in files.items():
        # The analysis says which files cannot be read.
        with suppress(OSError):
            if info["type"] == "file":
                deque(contents.follow(name, _chunks(storage, info["name"], 0)), maxlen=0)


def _as_tar(folder: Location, contents: Contents) -> Iterator[bytes]:
    """A prefix is streamed as an archive, so that no key is ever used as a path on a worker's disk."""
    storage = folder.storage()
    for batch in batches(list(files_in(folder).items()), _FILES_AT_ONCE):
        small = [info["name"] for _, info in batch if info["size"] <= CHUNK_BYTES]
        fetched = dict(zip(small, storage.cat_ranges(small, None, None) if small else [], strict=True))
        for name, info in batch:
            header = tarfile.TarInfo(name)
            header.size = info["size"]
            yield header.tobuf()
            size = 0
            for chunk in contents.follow(name, _content(storage, info["name"], fetched)):
                size += len(chunk)
                yield chunk
            if size != header.size:
                raise OSError(f"{name} changed while it was read")
            yield bytes(-size % tarfile.BLOCKSIZE)
    yield bytes(2 * tarfile.BLOCKSIZE)


def _content(storage: AbstractFileSystem, path: str, fetched: dict[str, Any]) -> Iterator[bytes]:
    if path not in fetched:
        yield from _chunks(storage, path, _BLOCK_BYTES)
    elif isinstance(fetched[path], Exception):
        raise fetched[path]
    else:
        yield fetched[path]


def _chunks(storage: AbstractFileSystem, path: str, block_size: int) -> Iterator[bytes]:
    with storage.open(path, block_size=block_size) as file:
        yield from iter(lambda: file.read(CHUNK_BYTES), b"")


class _Stream:
    """A file whose content is made as it is read."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._current = io.BytesIO()

    def read(self, size: int, /) -> bytes:
        if data := self._current.read(size):
            return data
        self._current = io.BytesIO(next(self._chunks, b""))
        return self._current.read(size)
