"""Columns that sort examples into groups or into the parts of a breakdown."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...files.cells import natural_order
from ...scoring.core.columns import Column, as_column, as_list, check_texts, grouped, is_blank, plain
from ...scoring.core.errors import InputError, option_error, shown, unknown_name
from ...scoring.core.limits import Limit
from ...scoring.stats.bootstrap import Codes, group_codes

LENGTHS = ("length", "source_length")
PARTS = Limit("ORCHID_EVAL_MAX_BREAKDOWN_PARTS", 2_000, "distinct values")
BLANK = "(blank)"

By = str | Mapping[str, Any] | Sequence[str | Mapping[str, Any]]
# The rows of each part, by its label.
Parts = dict[str, Codes]


def check_groups(groups: Any, size: int) -> Codes:
    column = one_value_each("groups", groups, size)
    if isinstance(column, np.ndarray) and column.dtype.kind != "f":
        return np.unique(column, return_inverse=True)[1]
    labels = _labels("groups", column)
    if None in labels:
        raise InputError(
            f"groups[{labels.index(None)}] is blank, as are {labels.count(None)} of {size} in all. "
            "Give every example a group; one that stands alone gets a group of its own."
        )
    return group_codes(labels)


def split(by: By, size: int, references: Any, sources: Any) -> dict[str, Parts]:
    """Return the parts of each breakdown. `references` is None unless they are texts."""
    if isinstance(by, str | Mapping):
        by = [by]
    breakdowns = {}
    for entry in as_list("by", by):
        if isinstance(entry, Mapping):
            for name, values in entry.items():
                breakdowns[str(name)] = _by_value(f"by[{name!r}]", values, size)
        elif entry in LENGTHS:
            use_references = entry == "length" and references is not None
            breakdowns[entry] = _by_length(entry, references if use_references else sources, size)
        else:
            error = unknown_name("breakdown", entry, LENGTHS)
            raise InputError(f'{error} Give any other with its values, as in by={{"side": [...]}}.')
    return breakdowns


def _by_value(name: str, values: Any, size: int) -> Parts:
    labels = [label or BLANK for label in _labels(name, one_value_each(name, values, size))]
    parts = grouped(labels, range(size))
    PARTS.check(len(parts), f"The breakdown {name}")
    return {label: np.array(parts[label]) for label in sorted(parts, key=natural_order)}


def _by_length(name: str, texts: Any, size: int) -> Parts:
    """Cut the rows into quarters by length. Texts of one length stay together, so there may be fewer."""
    if texts is None:
        raise option_error("sources", f"must be given: the breakdown by {name} needs the source texts.")
    firsts = [text if isinstance(text, str) else text[0] for text in one_value_each(name, texts, size)]
    lengths = np.array([len(text) for text in check_texts(name, firsts)])
    limits = np.unique(np.quantile(lengths, [0.25, 0.5, 0.75], method="inverted_cdf"))
    quarters = np.searchsorted(limits, lengths)
    parts = (np.flatnonzero(quarters == quarter) for quarter in np.unique(quarters))
    return {f"{lengths[rows].min()}-{lengths[rows].max()} characters": rows for rows in parts}


def one_value_each(name: str, values: Any, size: int) -> Column:
    column = as_column(name, values)
    if isinstance(column, np.ndarray) and column.ndim > 1:
        raise InputError(f"{name} has the shape {column.shape}. Give one value for each example.")
    if len(column) != size:
        raise InputError(f"{name} has {len(column)} values for {size} examples. Give one for each example.")
    return column


def _labels(name: str, column: Column) -> list[str | None]:
    """Return each value as text, or None where it is blank."""
    labels: list[str | None] = []
    for row, entry in enumerate(plain(column)):
        value = plain(entry)
        if isinstance(value, list | dict | set):
            raise InputError(f"{name}[{row}] is {shown(value)}. Give one text or number for each example.")
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        labels.append(None if is_blank(value) else str(value).strip())
    return labels
