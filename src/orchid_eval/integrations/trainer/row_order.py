"""Put the texts that a user gave, in the dataset's order, into the order of Trainer's rows.

Trainer hands over no row numbers, so rows are told apart by their labels.
"""

import inspect
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...scoring.core.errors import InputError
from .texts import texts_of

GivenColumns = Mapping[str, list[Any]]
# For each of Trainer's rows, the given rows that its label could stand for.
Candidates = list[frozenset[int]]
_SETTING = 'train_sampling_strategy="group_by_length"'
_LAST_CHARACTER = chr(0x10FFFF)


def in_trainer_order(
    given: GivenColumns, candidates: Candidates, classes: Sequence[int] = ()
) -> GivenColumns:
    """Reorder `given`. `classes` are the references' ids; `candidates` is empty if labels are no help."""
    moved = sum(bool(rows) and row not in rows for row, rows in enumerate(candidates))
    is_grouped = _trainer_groups_by_length()
    if not given or not (moved or is_grouped):
        return given
    if order := _only_order({**given, "references": list(classes)} if classes else given, candidates):
        return {name: [column[row] for row in order] for name, column in given.items()}
    # A few labels may match other rows by chance, where the references are not quite the labels' texts.
    if not is_grouped and 10 * moved <= max(len(candidates), 10):
        return given
    cause = f"Under {_SETTING}, Trainer reorders" if is_grouped else f"As under {_SETTING}, Trainer reordered"
    raise InputError(
        f"{cause} the evaluation set, and its labels do not tell which of the {' and '.join(given)} belongs "
        "to each prediction. Evaluate without that setting, or leave these out: references are then decoded "
        'from the labels, and sources from the inputs, with include_for_metrics=["inputs"].'
    )


def rows_with_class(labels: Sequence[int], references: Sequence[int]) -> Candidates:
    """Match rows by class id. If the classes' counts differ, these are not the same rows."""
    if Counter(labels) != Counter(references):
        return []
    rows = {label: frozenset(np.flatnonzero(np.equal(references, label)).tolist()) for label in set(labels)}
    return [rows[label] for label in labels]


def rows_with_text(tokenizer: Any, labels: Sequence[str], references: Sequence[Any]) -> Candidates:
    """Find the references that give each label once encoded and decoded. A cut label matches their start."""
    rows_by_text: dict[str, set[int]] = defaultdict(set)
    for row, texts in enumerate(references):
        for text in [texts] if isinstance(texts, str) else texts:
            rows_by_text[_without_spaces(_as_label(tokenizer, text))].add(row)
    known = sorted(rows_by_text)

    def rows_of(label: str) -> frozenset[int]:
        # A cut inside a character decodes to U+FFFD.
        start = _without_spaces(label).rstrip("\ufffd")
        longer = known[bisect_left(known, start) : bisect_left(known, start + _LAST_CHARACTER)]
        matches = [start] if start in rows_by_text else longer
        return frozenset(row for text in matches for row in rows_by_text[text])

    rows = {label: rows_of(label) for label in set(labels)}
    return [rows[label] for label in labels]


def _only_order(given: GivenColumns, candidates: Candidates) -> list[int] | None:
    """Return None unless each label stands for as many rows as have it, and those rows are alike."""
    uses = Counter(candidates)
    if sum(map(len, uses)) != len(frozenset().union(*uses)):
        return None
    for rows, count in uses.items():
        examples = {repr([column[row] for column in given.values()]) for row in rows}
        if count != len(rows) or len(examples) > 1:
            return None
    first = {rows: min(rows) for rows in uses}
    return [first[rows] for rows in candidates]


def _as_label(tokenizer: Any, text: str) -> str:
    if not hasattr(tokenizer, "encode"):
        return text
    return texts_of(tokenizer, [np.array(tokenizer.encode(text))])[0]


def _without_spaces(text: str) -> str:
    return "".join(text.split())


def _trainer_groups_by_length() -> bool:
    """Labels cannot always show it, and Trainer passes no settings, so they are read from the caller."""
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name != "evaluation_loop":
        frame = frame.f_back
    arguments = getattr(frame and frame.f_locals.get("self"), "args", None)
    strategy = getattr(arguments, "train_sampling_strategy", None)
    # Before transformers 5, the setting was a flag.
    return strategy == "group_by_length" or getattr(arguments, "group_by_length", False) is True
