"""Fills dataclasses from the JSON that the library has written, by their annotations."""

import functools
from collections.abc import Callable
from dataclasses import is_dataclass
from datetime import UTC, datetime
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints


@functools.cache
def decoder(kind: Any) -> Callable[[Any], Any]:
    """Keys that a dataclass lacks are ignored, and those that the JSON lacks take their defaults."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        present = decoder(parts[0])
        return lambda value: None if value is None else present(value)
    if origin is list:
        item = decoder(parts[0])
        return lambda values: [item(value) for value in values]
    if origin is tuple:
        return lambda values: tuple(decoder(part)(value) for part, value in zip(parts, values, strict=True))
    if isinstance(kind, type) and is_dataclass(kind):
        fields = {name: decoder(hint) for name, hint in get_type_hints(kind).items()}
        return lambda keys: kind(**{key: fields[key](value) for key, value in keys.items() if key in fields})
    return _time if kind is datetime else lambda value: value


def _time(text: str) -> datetime:
    # Python has no years before 1.
    return datetime.min.replace(tzinfo=UTC) if text.startswith(("-", "0000")) else datetime.fromisoformat(text)
