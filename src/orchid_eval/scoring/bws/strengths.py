"""Who met whom, and Bradley-Terry strengths, which allow for the opponents that each item met."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..stats.bootstrap import Codes, Floats
from .judgments import NO_CHOICE, Design

# Keeps a strength finite when an item never lost or never won: the weight of the sum of squared strengths.
PENALTY = 0.1
_TOLERANCE = 1e-10


def islands(design: Design) -> list[list[str]]:
    """Sets of items that never met one another, not even through other items."""
    first = design.item[design.starts[design.judgment]]
    groups = _reach(len(design.names), np.r_[first, design.item], np.r_[design.item, first])
    members: dict[int, list[str]] = {}
    for name, group in zip(design.names, groups, strict=True):
        members.setdefault(group, []).append(name)
    return list(members.values())


def strengths(design: Design) -> tuple[Floats, float]:
    """Log strengths with mean 0, and the penalty: 0 where the maximum-likelihood estimate exists."""
    size = len(design.names)
    winners, losers = _preferences(design)
    # It exists when a chain of wins leads from every item to every other.
    is_finite = not any(_reach(size, winners, losers)) and not any(_reach(size, losers, winners))
    penalty = 0.0 if is_finite else PENALTY
    pairs, counts = np.unique(winners * size + losers, return_counts=True)
    return _fit(size, *np.divmod(pairs, size), counts.astype(np.float64), penalty), penalty


def _preferences(design: Design) -> tuple[Codes, Codes]:
    """The best beats every other item of its tuple, and those in between beat the worst."""
    best, worst, start = (column[design.judgment] for column in (design.best, design.worst, design.starts))
    beaten = (best != NO_CHOICE) & (design.outcome != 1)
    between = (worst != NO_CHOICE) & (design.outcome == 0)
    winners = np.r_[design.item[(start + best)[beaten]], design.item[between]]
    losers = np.r_[design.item[beaten], design.item[(start + worst)[between]]]
    return winners[winners != losers], losers[winners != losers]


def _reach(size: int, sources: Codes, targets: Codes) -> list[int]:
    """For each item, the lowest item from which the links lead to it."""
    sources, targets = np.divmod(np.unique(sources * size + targets), size)
    bounds, neighbours = np.searchsorted(sources, np.arange(size + 1)).tolist(), targets.tolist()
    origins = [-1] * size
    for origin in range(size):
        pending = [origin]
        while pending:
            if origins[item := pending.pop()] < 0:
                origins[item] = origin
                pending += neighbours[bounds[item] : bounds[item + 1]]
    return origins


def _fit(size: int, winners: Codes, losers: Codes, counts: Floats, penalty: float) -> Floats:
    """Newton's method on the links alone, since a full matrix for 6,000 items would take 288 MB."""

    def spread(values: Floats, sign: int = -1) -> Floats:
        return np.asarray(np.bincount(winners, values, size) + sign * np.bincount(losers, values, size))

    def loss(at: Floats) -> float:
        return float(np.sum(counts * np.logaddexp(0, at[losers] - at[winners])) + penalty * np.sum(at**2))

    def curved(weights: Floats, direction: Floats) -> Floats:
        # The mean pins the one direction that no judgment tells about: all strengths rising together.
        linked = spread(weights * (direction[winners] - direction[losers]))
        return np.asarray(linked + 2 * penalty * direction + direction.mean())

    current = np.zeros(size)
    for _ in range(100):
        upsets = np.exp(-np.logaddexp(0, current[winners] - current[losers]))
        weights = counts * upsets * (1 - upsets)
        slope = spread(counts * upsets) - 2 * penalty * current
        step = _solve(partial(curved, weights), slope, spread(weights, 1) + 2 * penalty + 1 / size)
        ceiling = loss(current) * (1 + 1e-12)
        while loss(current + step) > ceiling and np.abs(step).max() > _TOLERANCE:
            step /= 2
        current += step
        if np.abs(step).max() <= _TOLERANCE:
            break
    return np.asarray(current - current.mean())


def _solve(multiply: Callable[[Floats], Floats], target: Floats, diagonal: Floats) -> Floats:
    """Conjugate gradients, scaled by the diagonal."""
    solution, residual = np.zeros_like(target), target.copy()
    direction = residual / diagonal
    error = first_error = np.sum(residual * direction)
    for _ in range(2 * len(target)):
        if error <= 1e-8 * first_error:
            break
        image = multiply(direction)
        length = error / np.sum(direction * image)
        solution += length * direction
        residual -= length * image
        previous, error = error, np.sum(residual**2 / diagonal)
        direction = residual / diagonal + error / previous * direction
    return solution
