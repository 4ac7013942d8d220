"""Turn what users pass (lists, arrays, tensors, dataset columns) into checked plain columns."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from itertools import chain, pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .errors import InputError, RowError, shown, warn
from .limits import TEXT_LENGTH

Column = list[Any] | NDArray[Any]
Columns = dict[str, Any]
_Key = TypeVar("_Key")
_Value = TypeVar("_Value")
# Called with the input's name, its values and the number of rows added before them.
# A check accepts its own output, and does not depend on any option.
ColumnCheck = Callable[[str, Any, int], Column]


def as_column(name: str, values: Any) -> Column:
    """Return a list with one entry an example. Numeric arrays and tensors stay arrays, for speed."""
    if type(values) is list:
        return values
    if hasattr(values, "detach"):
        values = values.detach().cpu()
        # NumPy has no bfloat16.
        values = (values.double() if values.is_floating_point() else values).numpy()
    elif hasattr(values, "to_pylist"):
        values = values.to_pylist()
    elif hasattr(values, "__array__"):
        values = np.asarray(values)
    if isinstance(values, np.ndarray):
        if values.ndim and values.dtype.kind in "iuf":
            return values
        values = values.tolist()
    if isinstance(values, Mapping | Set):
        raise InputError(f"{name} must be a list in example order, not a {type(values).__name__}.")
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InputError(f"{name} must be a list with one entry an example: {name}=[{shown(values)}].")
    if isinstance(values, Sequence) and type(values).__module__.startswith("datasets"):
        # Iterating a datasets column decodes one row at a time; a slice decodes them all at once.
        return as_column(name, values[:])
    return list(values)


def review_indexes(columns: Mapping[str, Any]) -> None:
    """Warn if two pandas columns hold the same rows in different orders. They are paired by position."""
    indexes = [(name, values.index) for name, values in columns.items() if hasattr(values, "iloc")]
    for (one, ours), (other, theirs) in pairwise(indexes):
        if not ours.equals(theirs) and set(ours) == set(theirs):
            warn(
                f"{one} and {other} have the same pandas index in different orders, and were paired by "
                "position. If one was shuffled or sorted, call sort_index() on both."
            )


def as_list(name: str, values: Any) -> list[Any]:
    column = as_column(name, values)
    return column if isinstance(column, list) else list(column.tolist())


def plain(value: Any) -> Any:
    """Turn a NumPy or torch scalar or array into Python values, and leave anything else as it is."""
    return value.tolist() if hasattr(value, "tolist") else value


def is_missing(value: object) -> bool:
    """Whether the value is None, NaN or pandas' NA."""
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def is_blank(value: object) -> bool:
    return not value.strip() if isinstance(value, str) else is_missing(value)


def check_texts(name: str, values: Any, first_row: int = 0) -> list[str]:
    texts = as_list(name, values)
    if _are_plain_texts(texts):
        return texts
    return [_text(value, name, row) for row, value in enumerate(texts, first_row)]


def check_references(name: str, values: Any, first_row: int = 0) -> list[Any]:
    """Each row is one text, or a list of one or more."""
    references = as_list(name, values)
    if _are_plain_texts(references):
        return references
    return [_text_or_texts(value, name, row) for row, value in enumerate(references, first_row)]


def check_ids(name: str, values: Any, first_row: int = 0) -> list[str | int]:
    ids = [plain(value) for value in as_list(name, values)]
    for row, value in enumerate(ids, first_row):
        if isinstance(value, bool) or not isinstance(value, str | int):
            raise RowError.at(name, row, f"is {shown(value)}; give every row a text or a whole number.")
    return ids


def flatten_references(references: Sequence[Any]) -> tuple[Sequence[str], NDArray[np.intp]]:
    """Return every reference text in order, and the row that each belongs to."""
    if set(map(type, references)) == {str}:
        return references, np.arange(len(references))
    rows = [[row] if isinstance(row, str) else row for row in references]
    return list(chain.from_iterable(rows)), np.repeat(np.arange(len(rows)), list(map(len, rows)))


def best_of_each_row(values: NDArray[np.float64], owners: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return where each row of `flatten_references` has its highest value, or the first of equal ones."""
    order = np.lexsort((-values, owners))
    return order[np.flatnonzero(np.diff(owners, prepend=-1))]


def grouped(keys: Iterable[_Key], values: Iterable[_Value]) -> dict[_Key, list[_Value]]:
    """Group the values by the key that stands beside each, in order of first appearance."""
    groups: dict[_Key, list[_Value]] = {}
    for key, value in zip(keys, values, strict=False):
        groups.setdefault(key, []).append(value)
    return groups


def runs_of(sizes: Sequence[int], budget: int) -> Iterator[slice]:
    """Cut the positions into runs, each of which ends as soon as its sizes reach the budget."""
    start = filled = 0
    for end, size in enumerate(sizes, 1):
        filled += size
        if filled >= budget or end == len(sizes):
            yield slice(start, end)
            start, filled = end, 0


def row_count(columns: Columns) -> int:
    return len(next(iter(columns.values()), ()))


def take_rows(columns: Columns, rows: Sequence[int]) -> Columns:
    return {
        name: column[list(rows)] if isinstance(column, np.ndarray) else [column[row] for row in rows]
        for name, column in columns.items()
    }


def join_batches(batches: Sequence[Columns]) -> Columns:
    """Join many sets of columns into one. An optional input that a batch lacks is None in its rows."""
    if len(batches) == 1:
        return batches[0]
    joined: Columns = {}
    for name in dict.fromkeys(chain.from_iterable(batches)):
        parts: list[Any] = [batch[name] if name in batch else [None] * row_count(batch) for batch in batches]
        if all(isinstance(part, np.ndarray) and part.shape[1:] == parts[0].shape[1:] for part in parts):
            joined[name] = np.concatenate(parts)
        else:
            joined[name] = list(chain.from_iterable(map(plain, parts)))
    return joined


def _are_plain_texts(values: list[Any]) -> bool:
    return set(map(type, values)) == {str} and max(map(len, values)) <= TEXT_LENGTH.value


def _text(value: object, name: str, row: int, within: str = "") -> str:
    place = f"{name}[{row}]{within}"
    if not isinstance(value, str):
        fix = (
            "Pass one whole string, decoded and not split into tokens."
            if isinstance(value, Iterable)
            else 'Pass a string; an empty text is "".'
        )
        raise InputError(f"{place} is {shown(value)}, not a text. {fix}", column=name, row=row)
    TEXT_LENGTH.check(len(value), place)
    return str(value)


def _text_or_texts(value: object, name: str, row: int) -> str | list[str]:
    value = plain(value)
    if not isinstance(value, list | tuple):
        return _text(value, name, row)
    if not value:
        raise RowError.at(name, row, "is an empty list. Give each example at least one reference.")
    return [_text(text, name, row, f"[{position}]") for position, text in enumerate(value)]
