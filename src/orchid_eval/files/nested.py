"""Reach into cells that hold JSON objects and lists, by paths such as "choices.0.message.content"."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from .cells import name_key

_POSITION = re.compile(r"-?[0-9]{1,9}")


def nested_column(columns: Mapping[str, list[Any]], path: str) -> list[Any] | None:
    """What each row holds at the path, which begins with a header. None if no row holds anything there."""
    for header, rest in _beginnings(columns, path):
        if rest and any(isinstance(cell, dict | list) for cell in columns[header]):
            values = [_at(cell, rest) for cell in columns[header]]
            if any(value is not None for value in values):
                return values
    return None


def fields(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Every plain value inside `value`, with its path."""
    if not isinstance(value, dict | list):
        yield path, value
        return
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield from fields(inner, f"{path}.{key}" if path else str(key))


def _beginnings(keys: Mapping[str, Any], path: str) -> Iterator[tuple[str, str]]:
    """The keys with which the path begins, each with the rest of it. A key may hold dots itself."""
    steps = path.split(".")
    for key in keys:
        length = str(key).count(".") + 1
        if name_key(key) == name_key(".".join(steps[:length])):
            yield key, ".".join(steps[length:])


def _at(value: Any, path: str) -> Any:
    """A key after a list is looked up in each of its entries, and gives a list of what they hold."""
    if not path:
        return value
    if isinstance(value, dict):
        step, _, rest = path.partition(".")
        key, rest = (step, rest) if step in value else next(_beginnings(value, path), ("", ""))
        return _at(value[key], rest) if key else None
    if not isinstance(value, list):
        return None
    step, _, rest = path.partition(".")
    if _POSITION.fullmatch(step):
        return _at(value[int(step)], rest) if -len(value) <= int(step) < len(value) else None
    return [found for entry in value if (found := _at(entry, path)) is not None] or None
