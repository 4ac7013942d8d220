"""Scores, intervals and paired tests for one set of examples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from ...scoring.core.row_metric import Rows, Scores, total
from ...scoring.stats.bootstrap import (
    FEWEST_GROUPS,
    Codes,
    Floats,
    effective_units,
    percentile_interval,
    resampled_totals,
)
from ...scoring.stats.randomisation import ROUNDING, paired_p_values
from .scored import Scored


@dataclass
class Estimates:
    """One system's figures by score key. Differences and tests are against the first system."""

    scores: dict[str, float] = field(default_factory=dict)
    intervals: dict[str, list[float]] = field(default_factory=dict)
    p_values: dict[str, float] = field(default_factory=dict)
    p_holm: dict[str, float] = field(default_factory=dict)
    differences: dict[str, list[float]] = field(default_factory=dict)

    def picked(self, keys: Mapping[str, str | None]) -> "Estimates":
        """The figures that `keys` asks for, as {new key: key here}, and in that order."""
        parts = vars(self).values()
        return Estimates(*({new: part[old] for new, old in keys.items() if old in part} for part in parts))


@dataclass(frozen=True)
class Sample:
    """All the examples, or those of one part of a breakdown."""

    size: int
    # None stands for all rows, and for rows that are independent.
    rows: Codes | None = None
    groups: Codes | None = None

    @property
    def draws(self) -> int:
        """How many things a resample draws: groups if there are any, else examples."""
        return self.size if self.groups is None else int(self.groups.max()) + 1

    @property
    def noun(self) -> str:
        return "examples" if self.groups is None else "groups"

    @property
    def units(self) -> float:
        return self.size if self.groups is None else effective_units(np.bincount(self.groups))

    @property
    def is_resampled(self) -> bool:
        # A whole set without groups always is, as in compute(details=True).
        return self.draws >= FEWEST_GROUPS or (self.rows is None and self.groups is None)

    def part(self, rows: Codes) -> "Sample":
        groups = None if self.groups is None else np.unique(self.groups[rows], return_inverse=True)[1]
        return Sample(len(rows), rows, groups)


def estimate(scored: Sequence[Scored], sample: Sample) -> dict[str, Estimates]:
    systems = {system: Estimates() for system in scored[0].rows}
    for one in scored:
        _add_metric(systems, one, sample)
    _, *others = systems.values()
    for key in others[0].p_values if others else ():
        for found, adjusted in zip(others, holm([found.p_values[key] for found in others]), strict=True):
            found.p_holm[key] = adjusted
    return systems


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment, in the order given."""
    adjusted, floor = list(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[place] = floor = max(floor, min(1.0, (len(p_values) - rank) * p_values[place]))
    return adjusted


def _add_metric(systems: dict[str, Estimates], scored: Scored, sample: Sample) -> None:
    rows = {system: own if sample.rows is None else own[sample.rows] for system, own in scored.rows.items()}
    for system, found in systems.items():
        scores = scored.keyed(scored.metric.reported_scores(total(rows[system]), sample.size))
        found.scores |= {key: float(value) for key, value in scores.items()}
    if not (scored.metric.resamples and sample.is_resampled):
        return

    units, first = sample.units, next(iter(systems))
    # Each system and each pair is resampled alone, so that no figure depends on what else is compared.
    for system, found in systems.items():
        (draws,) = _resampled_scores(scored, sample, rows[system])
        found.intervals |= {key: percentile_interval(values, units) for key, values in draws.items()}
        if system == first:
            continue
        before, after = _resampled_scores(scored, sample, rows[first], rows[system])
        for key in before:
            differences = _gap(after[key], before[key])
            difference = float(_gap(found.scores[key], systems[first].scores[key]))
            found.differences[key] = [difference, *percentile_interval(differences, units)]
        found.p_values |= _p_values(scored, sample, rows[first], rows[system])


def _p_values(scored: Scored, sample: Sample, before: Rows, after: Rows) -> dict[str, float]:
    metric = scored.metric
    scores = partial(metric.reported_scores, count=sample.size)
    return scored.keyed(paired_p_values(before, after, scores, metric.resamples, metric.seed, sample.groups))


def _resampled_scores(scored: Scored, sample: Sample, *systems: Rows) -> list[Scores]:
    """Each system's scores on the same resamples."""
    metric = scored.metric
    rows = np.hstack(systems) if len(systems) > 1 else systems[0]
    totals, counts = resampled_totals(rows, metric.resamples, metric.seed, sample.groups)
    return [scored.keyed(metric.reported_scores(own, counts)) for own in np.hsplit(totals, len(systems))]


def _gap(after: Floats | float, before: Floats | float) -> Floats:
    gap = np.subtract(after, before)
    return np.where(np.abs(gap) <= ROUNDING * np.maximum(1, np.abs(before)), 0.0, gap)
