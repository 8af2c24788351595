"""Sorts what a caller gives into paths and streams."""

import io
import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Protocol, TypeAlias

from ._options import AnyPath

CHUNK_BYTES = 1 << 20


class Readable(Protocol):
    """A file object, binary or text."""

    def read(self, size: int, /) -> bytes | str | None: ...


Content: TypeAlias = bytes | bytearray | memoryview | Readable
# In a mapping, a key is the name that the report cites, and a string is text.
Input: TypeAlias = "AnyPath | Content | Mapping[str, Content | str] | Iterable[Input]"


class Inputs:
    """One body of evidence."""

    def __init__(self, inputs: Iterable[Input]) -> None:
        self.paths: list[str] = []
        self._streams: dict[str, Readable] = {}
        self._add(inputs)

    def streams(self) -> list[tuple[str, Callable[[], bytes]]]:
        return [(name, partial(_next_chunk, file)) for name, file in self._streams.items()]

    def _add(self, given: Input) -> None:
        if isinstance(given, str | os.PathLike):
            self.paths.append(os.fsdecode(given))
        elif isinstance(given, bytes | bytearray | memoryview) or hasattr(given, "read"):
            name = getattr(given, "name", None)
            self._add_stream(name if isinstance(name, str) and name else "input", given)
        elif isinstance(given, Mapping):
            for name, content in given.items():
                self._add_stream(name, content)
        elif isinstance(given, Iterable):
            for each in given:
                self._add(each)
        else:
            raise TypeError(f"an input is a path, bytes or a file object, not {type(given).__name__}")

    def _add_stream(self, name: str, content: object) -> None:
        file: Readable
        if isinstance(content, str):
            file = io.StringIO(content, newline="")
        elif isinstance(content, bytes | bytearray | memoryview):
            file = io.BytesIO(content)
        elif hasattr(content, "read"):
            file = content
        else:
            raise TypeError(f"{name} must be text, bytes or a file object, not {type(content).__name__}")
        # A quote cites its source by name, so no two may share one.
        name = name.encode(errors="replace").decode()
        unique, number = name, 1
        while unique in self._streams:
            number += 1
            unique = f"{name} ({number})"
        self._streams[unique] = file


def _next_chunk(file: Readable) -> bytes:
    chunk = file.read(CHUNK_BYTES)
    if chunk is None:
        raise BlockingIOError("a non-blocking file cannot be analyzed")
    return chunk.encode(errors="replace") if isinstance(chunk, str) else bytes(memoryview(chunk))
