"""Intervals for a table of ratios, with a row for each item or system and a column for each aspect.

`bootstrap.resampled_totals` needs every unit's share of every cell: 7 GB for 78,000 judgments of 6,000
items. A judgment touches few cells, so this sums only those.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.errors import warn
from .bootstrap import FEWEST_GROUPS, Codes, Floats, effective_units, group_caution, percentile_interval

_SUMS_AT_ONCE = 1 << 23


class Entries(NamedTuple):
    """Each entry adds to the numerator and the denominator of one cell, as often as its unit is drawn."""

    unit: Codes
    row: Codes
    aspect: Codes
    numerator: NDArray[Any]
    denominator: NDArray[Any]


class RowDraws(NamedTuple):
    """One row's (resamples, aspects) sums, and the unit and aspect of its entries."""

    numerators: Floats
    denominators: Floats
    units: Codes
    aspects: Codes

    def interval(self, draws: Floats, aspect: int | None = None) -> list[float] | None:
        return interval(draws, self.units if aspect is None else self.units[self.aspects == aspect])


def can_resample(units: Codes, noun: str) -> bool:
    """Warns when the units are few."""
    count = len(np.unique(units))
    if caution := group_caution(count, noun):
        warn(caution)
    return count >= FEWEST_GROUPS


def interval(draws: Floats, units: Codes) -> list[float] | None:
    """None for a score that rests on too few units. A draw that missed them all is NaN, and left out."""
    distinct, codes = np.unique(units, return_inverse=True)
    draws = draws[~np.isnan(draws)]
    if len(distinct) < FEWEST_GROUPS or not len(draws):
        return None
    return percentile_interval(draws, effective_units(codes))


def times_drawn(size: int, resamples: int, seed: int | list[int]) -> Iterator[Floats]:
    """For each resample, how often each of `size` units is in it."""
    generator = np.random.default_rng(seed)
    for _ in range(resamples):
        yield np.bincount(generator.integers(size, size=size), minlength=size).astype(np.float64)


def resampled_rows(entries: Entries, shape: tuple[int, int], resamples: int, seed: int) -> Iterator[RowDraws]:
    """Every row in order, all under the same draws. Blocks of rows take turns, which bounds the memory."""
    rows, aspects = shape
    order = np.lexsort((entries.aspect, entries.row))
    entries = Entries(*(column[order] for column in entries))
    bounds = np.searchsorted(entries.row, np.arange(rows + 1))
    step = max(1, _SUMS_AT_ONCE // (resamples * aspects))
    for first in range(0, rows, step):
        last = min(first + step, rows)
        block = Entries(*(column[bounds[first] : bounds[last]] for column in entries))
        cells, starts = np.unique((block.row - first) * aspects + block.aspect, return_index=True)
        terms = np.array([block.numerator, block.denominator], dtype=np.float64)
        sums = np.zeros((resamples, 2, (last - first) * aspects))
        for draw, weights in enumerate(times_drawn(int(entries.unit.max()) + 1, resamples, seed)):
            sums[draw][:, cells] = np.add.reduceat(terms * weights.take(block.unit), starts, axis=1)
        for row in range(first, last):
            own = slice(bounds[row], bounds[row + 1])
            own_sums = sums[..., (row - first) * aspects :][..., :aspects].copy()
            yield RowDraws(own_sums[:, 0], own_sums[:, 1], entries.unit[own], entries.aspect[own])
