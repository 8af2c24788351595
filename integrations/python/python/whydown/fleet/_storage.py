"""Places in storage, and how to tell that one has changed."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

from fsspec import AbstractFileSystem
from fsspec.core import url_to_fs
from fsspec.implementations.local import LocalFileSystem

from . import _urls

Info: TypeAlias = Mapping[str, Any]

# How many requests the coordinator has under way at once.
REQUESTS = 16

_LOCAL = "file://"
# What file systems call a version of a file, the most telling first. Only one is used, because a listing and a
# look at one file give times to different precisions.
_VERSION_KEYS = (
    *("ETag", "etag", "generation", "md5Hash", "Content-MD5", "Digest", "sha"),
    *("mtime", "LastModified", "Last-Modified", "last_modified", "modificationTime", "modify", "created"),
)


@dataclass(frozen=True, repr=False)
class Location:
    """A file or a folder, as any worker can find it. It has no `repr`, because Dask logs those."""

    # Chooses the file system, and may hold credentials.
    url: str
    path: str

    @classmethod
    def parse(cls, given: str) -> Self:
        if "://" not in given:
            return cls(_LOCAL, os.path.abspath(given))  # noqa: PTH100 - links stay, and `..` goes
        storage, path = url_to_fs(given)
        return cls(_LOCAL if isinstance(storage, LocalFileSystem) else given, path)

    @property
    def is_local(self) -> bool:
        return self.url == _LOCAL

    @property
    def is_http(self) -> bool:
        return self.url.startswith(("http://", "https://"))

    def storage(self) -> AbstractFileSystem:
        """With no listing remembered, since other processes write there too."""
        storage, _ = url_to_fs(self.url)
        if storage.async_impl:
            # Threads share these, and could trip over a cache that is being emptied.
            storage.dircache.use_listings_cache = False
        else:
            storage.invalidate_cache()
        return storage

    def beside(self, path: str) -> Self:
        """Another path in the same storage."""
        if self.is_local:
            return type(self)(_LOCAL, path)
        first, *outer = self.url.split("::")
        host = first.rstrip("/").removesuffix(self.path.rstrip("/"))
        return type(self)("::".join([host + path, *outer]), path)

    def bare(self) -> str:
        """Its URL with no credentials, or its local path."""
        return self.path if self.is_local else _urls.bare(self.url).rstrip("/")

    def shown(self) -> str:
        return _urls.scrub(self.bare())

    def key(self) -> str:
        """The same for every spelling of it."""
        return digest(os.path.realpath(self.path) if self.is_local else _urls.identity(self.url).rstrip("/"))


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def stamp(info: Info) -> str:
    """Changes when the file does. Where the storage has no way to tell, it is never the same twice."""
    version = next((info[key] for key in _VERSION_KEYS if info.get(key)), None)
    # On a disk, a copy may keep the size and the time of writing, but not that of the inode.
    inode_changed = info.get("created") if "ino" in info else None
    return digest(info.get("size"), str(version or os.urandom(16).hex()), inode_changed)
