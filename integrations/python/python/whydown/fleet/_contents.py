"""Tells evidence that has merely grown from other evidence at the same URL."""

import json
import zlib
from collections.abc import Iterable, Iterator

from ._storage import digest


class Contents:
    """The length and the checksum of each of a case's files, taken as they are read."""

    def __init__(self, earlier: bytes | None) -> None:
        """`earlier` is what `saved` gave when the case's reports were written."""
        self._earlier: dict[str, list[int]] = json.loads(earlier) if earlier else {}
        self._files: dict[str, list[int]] = {}
        self._held: set[str] = set()

    def follow(self, name: str, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """Passes one file's chunks on."""
        # A name may hold a secret.
        key = digest(name)[:16]
        earlier_length, earlier_checksum = self._earlier.get(key, (-1, 0))
        length = checksum = 0
        self._files[key] = [length, checksum]
        if earlier_length == 0:
            self._held.add(key)
        for chunk in chunks:
            rest = earlier_length - length
            if 0 < rest <= len(chunk) and zlib.crc32(chunk[:rest], checksum) == earlier_checksum:
                self._held.add(key)
            length, checksum = length + len(chunk), zlib.crc32(chunk, checksum)
            self._files[key] = [length, checksum]
            yield chunk

    def holds_earlier(self) -> bool:
        """Whether every earlier file is still there, and begins with all that it held."""
        return bool(self._earlier) and self._held == self._earlier.keys()

    def saved(self) -> bytes:
        return json.dumps(self._files).encode()
