"""What an analyzer can be told."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Self, TypeAlias, TypedDict

from ._errors import ConfigurationError

AnyPath: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Past one of these, the file or plugin concerned is refused by name. `None` keeps the default."""

    nesting_depth: int | None = None
    expansion_ratio: int | None = None
    files: int | None = None
    line_bytes: int | None = None
    document_bytes: int | None = None
    yaml_aliases: int | None = None
    plugin_memory_bytes: int | None = None
    plugin_call_time: timedelta | None = None
    plugin_compile_time: timedelta | None = None


class Options(TypedDict, total=False):
    """The keywords of `analyze` and `Analyzer`. They mean what the command's flags do."""

    plugins: AnyPath | Iterable[AnyPath]
    only: str | Iterable[str]
    skip: str | Iterable[str]
    settings: Mapping[str, Mapping[str, str | int | float | bool]]
    baseline: AnyPath | Iterable[AnyPath]
    config: AnyPath | None
    user_config: bool
    since: str | date | None
    until: str | date | None
    timezone: str | None
    year: int | None
    jobs: int | None
    limits: Limits


@dataclass(frozen=True)
class Choices:
    """Options as the native module takes them. Paths are absolute, so another process can build the same analyzer."""

    plugins: tuple[str, ...]
    only: tuple[str, ...]
    skip: tuple[str, ...]
    settings: tuple[tuple[str, str, str], ...]
    baseline: tuple[str, ...]
    config: str | None
    user_config: bool
    since: str | None
    until: str | None
    timezone: str | None
    year: int | None
    jobs: int | None
    limits: Limits

    @classmethod
    def of(cls, options: Options) -> Self:
        known = Options.__annotations__
        if unknown := sorted(options.keys() - known.keys()):
            raise TypeError(f"unknown option {unknown[0]!r}: use one of {', '.join(known)}")
        config, year, jobs = options.get("config"), options.get("year"), options.get("jobs")
        if jobs is not None and jobs < 1:
            raise ConfigurationError("jobs must be at least 1")
        if year is not None and not 1 <= year <= 9999:
            raise ConfigurationError("year must be from 1 to 9999")
        return cls(
            plugins=_paths(options.get("plugins", ())),
            only=_names(options.get("only", ())),
            skip=_names(options.get("skip", ())),
            settings=tuple(
                (plugin, key, str(value).lower() if isinstance(value, bool) else str(value))
                for plugin, values in options.get("settings", {}).items()
                for key, value in values.items()
            ),
            baseline=_paths(options.get("baseline", ())),
            config=None if config is None else str(Path(config).absolute()),
            user_config=options.get("user_config", False),
            since=_time(options.get("since")),
            until=_time(options.get("until")),
            timezone=options.get("timezone"),
            year=year,
            jobs=jobs,
            limits=options.get("limits", Limits()),
        )


def _names(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _paths(given: AnyPath | Iterable[AnyPath]) -> tuple[str, ...]:
    paths = [given] if isinstance(given, str | os.PathLike) else given
    return tuple(str(Path(path).absolute()) for path in paths)


def _time(given: str | date | None) -> str | None:
    return given.isoformat() if isinstance(given, date) else given
