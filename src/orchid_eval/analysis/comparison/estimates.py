"""Scores, intervals and paired tests for one set of examples."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...scoring.core.row_metric import Rows, total
from ...scoring.stats.bootstrap import (
    FEW_GROUPS,
    FEWEST_GROUPS,
    Codes,
    effective_units,
    group_caution,
    percentile_interval,
    resampled_totals,
)
from ...scoring.stats.paired import Pair, PairedTest, paired_tests
from .figures import Score, SystemScores
from .scored import Scored

_FEW_UNITS = 10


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
        # A whole set without groups is resampled however small it is, as in compute(details=True).
        return self.draws >= FEWEST_GROUPS or (self.rows is None and self.groups is None)

    @property
    def caution(self) -> str | None:
        """Why intervals from this sample are rough or missing, if they are."""
        if self.groups is None:
            return "No intervals: one example cannot show how much scores vary." if self.size == 1 else None
        if self.draws >= FEW_GROUPS and self.units < _FEW_UNITS:
            return (
                f"The {self.draws} groups are so unequal in size that they count as {self.units:.1f}: "
                "intervals and p-values are rough."
            )
        if FEWEST_GROUPS <= self.draws < _FEW_UNITS:
            # Of all the ways to swap the groups, two are always as extreme as what was seen.
            return f"{group_caution(self.draws)} No p-value can be under {2 / 2**self.draws:.3g}."
        return group_caution(self.draws)

    def take(self, rows: Rows) -> Rows:
        return rows if self.rows is None else rows[self.rows]

    def part(self, rows: Codes) -> "Sample":
        groups = None if self.groups is None else np.unique(self.groups[rows], return_inverse=True)[1]
        return Sample(len(rows), rows, groups)


def estimate(scored: Sequence[Scored], sample: Sample, system: str) -> SystemScores:
    """Return a system's scores and intervals. It is resampled alone, so other systems change nothing."""
    found = {}
    for one in scored:
        metric, rows, intervals = one.metric, sample.take(one.rows[system]), {}
        if metric.resamples and sample.is_resampled and sample.size > 1:
            draws = one.scores(*resampled_totals(rows, metric.resamples, metric.seed, sample.groups))
            intervals = {key: percentile_interval(own, sample.units) for key, own in draws.items()}
        for key, value in one.scores(total(rows), sample.size).items():
            found[key] = Score(float(value), intervals.get(key, ()))
    return found


def tests_of(scored: Sequence[Scored], sample: Sample, pairs: Iterable[Pair]) -> Iterator[PairedTest]:
    """Test each pair on every metric that has the rows of both. The p-values are not adjusted yet."""
    for pair in pairs if sample.is_resampled else ():
        for one in scored:
            if (resamples := one.metric.resamples) and one.rows.keys() >= set(pair):
                rows = {system: sample.take(one.rows[system]) for system in pair}
                yield from paired_tests(pair, rows, one.scores, resamples, one.metric.seed, sample.groups)
