"""The folder of reports. Every file in it appears whole or not at all."""

import os
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import PurePosixPath

from .._errors import Error
from .._library import native
from ._storage import Location, stamp

INDEX = "index"
OWN_FOLDER = ".whydown-fleet"
CONTENTS_FOLDER = f"{OWN_FOLDER}/contents"


class ForeignFileError(Error):
    """A file is in an output's way, and holds something that whydown did not write."""


@dataclass(frozen=True)
class Folder:
    """As one run sees it."""

    location: Location
    # Tells this run's unfinished files from those of another that is under way.
    run: str = field(default_factory=lambda: secrets.token_hex(6))

    def create(self) -> None:
        storage = self.location.storage()
        # In an object store that would create a bucket, and a mistyped one could be anybody's to read.
        if not storage.async_impl:
            storage.makedirs(self._path(CONTENTS_FOLDER), exist_ok=True)

    def list(self, inner: str = "") -> dict[str, str]:
        """The name and the stamp of everything in it."""
        try:
            entries = self.location.storage().ls(self._path(inner), detail=True)
        except FileNotFoundError:
            return {}
        return {PurePosixPath(entry["name"]).name: stamp(entry) for entry in entries}

    def read(self, name: str) -> bytes | None:
        try:
            content: bytes = self.location.storage().cat_file(self._path(name))
        except FileNotFoundError:
            return None
        return content

    def read_own(self, name: str) -> bytes | None:
        """What is about to be replaced, if it may be."""
        content = self.read(name)
        if content and not native.is_own(content):
            raise ForeignFileError(f"{name} holds something that whydown did not write, and will not be overwritten")
        return content

    def write(self, name: str, content: bytes) -> None:
        storage = self.location.storage()
        if storage.async_impl:
            # An object store shows an object only when all of it has arrived.
            storage.pipe_file(self._path(name), content)
            return
        unfinished = self._path(f"{OWN_FOLDER}/{self.run}-{secrets.token_hex(6)}.tmp")
        with storage.open(unfinished, "wb") as file:
            file.write(content)
            if self.location.is_local:
                file.flush()
                os.fsync(file.fileno())
        storage.mv(unfinished, self._path(name))

    def stamp(self, name: str) -> str:
        return stamp(self.location.storage().info(self._path(name)))

    def written(self, name: str) -> datetime:
        time: datetime = self.location.storage().modified(self._path(name))
        return time.astimezone(UTC)

    def remove(self, name: str) -> None:
        with suppress(FileNotFoundError):
            self.location.storage().rm_file(self._path(name))

    def remove_unfinished(self) -> None:
        """What this run's killed workers have left."""
        for name in self.list(OWN_FOLDER):
            if name.startswith(self.run) and name.endswith(".tmp"):
                self.remove(f"{OWN_FOLDER}/{name}")

    def _path(self, name: str) -> str:
        return f"{self.location.path.rstrip('/')}/{name}"
