"""Seeded resampling of per-example statistics, in bounded time and memory."""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]

FEWEST_GROUPS, FEW_GROUPS = 5, 30
_DRAWS_AT_ONCE = 1 << 18
# More units are pooled at random into this many. That moves an interval's width by about 0.5 %,
# a sixth of what another seed does at 1,000 resamples.
_MOST_UNITS = 20_000
_NORMAL = NormalDist()


def group_codes(groups: Iterable[Any]) -> Codes:
    """Number each row's group from 0, in order of first appearance."""
    codes: dict[Any, int] = defaultdict(itertools.count().__next__)
    return np.fromiter(map(codes.__getitem__, groups), dtype=np.intp)


def group_caution(count: int, noun: str = "groups") -> str | None:
    """Return what to tell users about intervals from `count` groups. Under FEWEST_GROUPS there are none."""
    if count < FEWEST_GROUPS:
        return (
            f"No intervals or tests: resampling needs at least {FEWEST_GROUPS} {noun} to show how much "
            f"they vary, and has {count}."
        )
    if count < FEW_GROUPS:
        return f"Only {count} {noun}: under {FEW_GROUPS}, intervals are rough and may run narrow."
    return None


def effective_units(sizes: Codes) -> float:
    """Return how many equal groups would be as informative as groups of these sizes (Kish's formula)."""
    return float(sizes.sum()) ** 2 / float((sizes**2).sum())


def group_totals(rows: NDArray[Any], groups: Codes) -> Floats:
    """Return the (groups, k) column sums of each group."""
    return np.column_stack([np.bincount(groups, weights=column) for column in rows.T])


def resampled_totals(
    rows: NDArray[Any], resamples: int, seed: int, groups: Codes | None = None
) -> tuple[Floats, Floats]:
    """Return the (resamples, k) column sums of each resample, and the number of rows in each.

    With `groups` from `group_codes`, whole groups are drawn. The order of the rows changes nothing, so
    two calls are not paired: to pair systems, put their rows side by side in one call.
    """
    units, generator = units_and_generator(rows, groups, seed)

    def times_drawn(count: int, size: int) -> NDArray[Any]:
        draws = generator.integers(size, size=(count, size)) + size * np.arange(count)[:, None]
        return np.bincount(draws.ravel(), minlength=count * size).reshape(count, size)

    totals = weighted_totals(units, resamples, times_drawn)
    return totals[:, :-1], totals[:, -1]


def weighted_totals(units: Floats, resamples: int, weights: Callable[[int, int], NDArray[Any]]) -> Floats:
    """Sum the units for each resample. `weights(count, len(units))` weighs them for `count` resamples."""
    by_column, step = np.ascontiguousarray(units.T), max(1, _DRAWS_AT_ONCE // len(units))
    batches = (weights(min(step, resamples - start), len(units)) for start in range(0, resamples, step))
    # Not `@`: on a busy machine, BLAS threads wait for each other far longer than this takes.
    return np.concatenate([np.einsum("ru,ku->rk", batch.astype(np.float64), by_column) for batch in batches])


def percentile_interval(draws: Floats, units: float = math.inf) -> list[float]:
    """Return a 95 % interval from scores resampled over `units` examples, or `effective_units` groups.

    The plain central 95 % runs narrow with few units: it divides the variance by n rather than n - 1, and
    takes a normal quantile for Student's. Percentiles further out mend both, and stay in the score's range.
    """
    tail = _NORMAL.cdf(-student_quantile(_NORMAL.inv_cdf(0.975), units))
    shares_below = np.arange(1, len(draws) + 1) / (len(draws) + 1)
    return [float(bound) for bound in np.interp([tail, 1 - tail], shares_below, np.sort(draws))]


def units_and_generator(
    rows: NDArray[Any], groups: Codes | None, seed: int
) -> tuple[Floats, np.random.Generator]:
    """Return the units that are drawn, in an order set by their values, and the generator that draws them.

    A unit is a sum of rows, with the number of those rows in a last column.
    """
    sizes: NDArray[Any] = np.ones(len(rows), dtype=np.uint8)
    if groups is not None:
        rows, sizes = group_totals(rows, groups), np.bincount(groups)
    # Distinct rows all but never tie under these weights, and equal rows may come in any order.
    key = sizes.astype(np.float64)
    for column, weight in zip(rows.T, np.random.default_rng(0).random(size=len(rows.T)), strict=True):
        key += column * weight
    order = np.argsort(key)
    # Sorted data under the same draws would give every data set of one size the same sampling error.
    generator = np.random.default_rng([seed, round(abs(100 * float(key.sum())))])
    if len(rows) <= _MOST_UNITS:
        return np.column_stack([rows[order], sizes[order]]).astype(np.float64), generator
    del key
    pools = np.empty_like(order)
    pools[order] = generator.integers(_MOST_UNITS, size=len(rows), dtype=np.int16)
    del order
    units = np.column_stack([group_totals(rows, pools), np.bincount(pools, weights=sizes)])
    return units[units[:, -1] > 0], generator


# Wallace's closed form between normal and Student quantiles spares the import of SciPy.
def student_quantile(normal: float, units: float) -> float:
    """Return the Student quantile for a normal one, in bootstrap standard errors."""
    if units == math.inf:
        return normal
    freedom = max(units - 1, 0.5)
    exponent = (normal * (8 * freedom + 3) / (8 * freedom + 1)) ** 2 / freedom
    return math.sqrt((freedom + 1) * math.expm1(exponent))
