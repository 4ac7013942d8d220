"""Notice predictions that do not belong to the examples that they are scored on."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from ...scoring.core.columns import Columns
from ...scoring.core.errors import shown

_FEWEST_ROWS, _MOST_ROWS, _CHARACTERS = 30, 200, 400
# Unrelated texts are closer to their own example half of the time.
_LEAST_SHARE_CLOSER = 0.65


def pairing_doubts(systems: Mapping[str, Columns]) -> Iterator[str]:
    """For texts. This is left out of training, where a young model is expected to match nothing."""
    for system, columns in systems.items():
        side = "references" if "references" in columns else "sources"
        predictions, targets = columns["predictions"], columns[side]
        if len(predictions) < _FEWEST_ROWS:
            continue
        if predictions == targets:
            yield f"{shown(system)}: every prediction equals its {side[:-1]}. Check the file and the column."
        elif _are_unrelated(predictions, targets):
            yield (
                f"{shown(system)}: the predictions match their own {side} little better than those of other "
                "examples. Check that both are of the same task and split, and in the same order."
            )


def _are_unrelated(predictions: Sequence[str], targets: Sequence[Any]) -> bool:
    rows = range(0, len(predictions), len(predictions) // _MOST_ROWS + 1)
    ours, theirs = ([_bigrams(column[row]) for row in rows] for column in (predictions, targets))
    # Neighbours often share a topic, so each prediction meets the example half the set away.
    others = theirs[len(theirs) // 2 :] + theirs[: len(theirs) // 2]
    gaps = [
        _overlap(text, own) - _overlap(text, other)
        for text, own, other in zip(ours, theirs, others, strict=True)
    ]
    decided = sum(gap != 0 for gap in gaps)
    return decided >= _FEWEST_ROWS and sum(gap > 0 for gap in gaps) < _LEAST_SHARE_CLOSER * decided


def _bigrams(row: str | list[str]) -> set[tuple[str, str]]:
    """Pairs of characters, which serve Chinese and French alike."""
    text = row if isinstance(row, str) else row[0]
    return set(pairwise("".join(text[:_CHARACTERS].casefold().split())))


def _overlap(one: set[tuple[str, str]], other: set[tuple[str, str]]) -> float:
    return len(one & other) / (len(one) + len(other) or 1)
