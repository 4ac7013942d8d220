"""Correlate two sets of scores across systems or across summaries, with intervals."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...scoring.bws.metric import BestWorst
from ...scoring.core.errors import InputError, option_text, unknown_name, warn
from ...scoring.core.judgment_columns import number, quotient
from ...scoring.core.limits import Limit
from ...scoring.core.metric import Result
from ...scoring.likert.metric import Likert
from ...scoring.stats.bootstrap import FEW_GROUPS, FEWEST_GROUPS, Floats, group_caution, percentile_interval
from ...scoring.stats.ratio_intervals import times_drawn
from ...scoring.version import VERSION
from .coefficients import COEFFICIENTS, coefficients
from .pooled import pooled_coefficients

LEVELS = ("system", "summary", "pooled")
RESAMPLED = ("both", "documents", "systems")
POINTS = Limit("ORCHID_EVAL_MAX_POOLED_SUMMARIES", 100_000, "summaries")
# Every two systems are compared.
SYSTEMS = Limit("ORCHID_EVAL_MAX_CORRELATED_SYSTEMS", 500, "systems")
_WEIGHTS_AT_ONCE = 1 << 20
# Few enough to stay in the processor's cache.
_POOLED_WEIGHTS_AT_ONCE = 1 << 16


class CorrelationOptions(NamedTuple):
    # The options of the judgments' metric, which include `resamples` and `seed`.
    of_metric: Mapping[str, Any]
    # If none is given, the levels are chosen to suit the data.
    levels: Sequence[str]
    resample_over: str | None


class Correlator:
    """Correlates (documents, systems) grids of scores, all under the same resamples.

    `documents` is empty if there is only one score for each system. A grid then has one row.
    """

    def __init__(
        self,
        documents: list[str],
        systems: list[str],
        metric: BestWorst | Likert,
        options: CorrelationOptions,
    ) -> None:
        SYSTEMS.check(len(systems), "The study")
        self.documents, self.systems, self._metric = documents, systems, metric
        self.levels = _checked_levels(options.levels, len(documents), len(systems))
        sizes = {"documents": len(documents), "systems": len(systems)}
        self.resampled = _resampled(options.resample_over, sizes) if metric.resamples else []
        self.units = min((sizes[name] for name in self.resampled), default=0)
        self.document_weights = self._weights("documents", len(documents) or 1, stream=0)
        self.system_weights = self._weights("systems", len(systems), stream=1)

    def grid(self, scores: Mapping[tuple[str, str], float]) -> Floats:
        """Lay out scores that are keyed by document and system, with NaN for a summary that has none."""
        rows = self.documents or [""]
        return np.array([[scores.get((row, system), np.nan) for system in self.systems] for row in rows])

    def coefficients(self, level: str, human: Floats, automatic: Floats) -> tuple[Floats, int]:
        """Return the (3, weightings) coefficients between two grids, and how many points they rest on."""
        methods = {"system": self._system_level, "summary": self._summary_level, "pooled": self._pooled}
        return methods[level](human, automatic)

    def system_means(self, grid: Floats) -> Floats:
        """Return each system's mean under each weighting of the documents, or NaN if it has no score."""
        weights = self.document_weights
        return np.asarray(quotient(weights @ np.nan_to_num(grid), weights @ np.isfinite(grid).astype(float)))

    def record(self, found: Floats, count: int) -> Result:
        """Turn coefficients into values and intervals, leaving out resamples where a side does not vary."""
        record: Result = {"n": count, **dict(zip(COEFFICIENTS, map(number, found[:, 0]), strict=True))}
        draws = found[:, 1:][:, ~np.isnan(found[0, 1:])]
        is_known = draws.size and record["pearson"] is not None
        rows = zip(COEFFICIENTS, draws, strict=True) if is_known else ()
        return record | {"intervals": {name: percentile_interval(row, self.units) for name, row in rows}}

    def header(self, other_side: str = "") -> Result:
        """Return the part of a result that says what was correlated, and how."""
        metric, resampled = self._metric, "+".join(self.resampled) or "none"
        human = f"{metric.name},{metric.on_invalid}" if isinstance(metric, BestWorst) else metric.name
        settings = f"resampled:{resampled}|resamples:{metric.resamples}|seed:{metric.seed}"
        return {
            "format": 1,
            "systems": self.systems,
            "documents": len(self.documents) or None,
            "resampled": self.resampled,
            "signature": f"correlate|human:{human}{other_side}|{settings}|version:{VERSION}",
        }

    def _weights(self, name: str, size: int, stream: int) -> NDArray[np.uint16]:
        """Return how often each one is drawn: once in the first row, and then as in each resample."""
        resamples = self._metric.resamples if self.resampled else 0
        weights = np.ones((1 + resamples, size), np.uint16)
        if name in self.resampled:
            for row, times in enumerate(times_drawn(size, resamples, [self._metric.seed, stream]), 1):
                weights[row] = times
        return weights

    def _system_level(self, human: Floats, automatic: Floats) -> tuple[Floats, int]:
        """Correlate the systems' means, each taken over the summaries that have a score on its side."""
        first, second, known = _shared(self.system_means(human), self.system_means(automatic))
        found = coefficients(first, second, (self.system_weights * known)[:, None])
        return found[..., 0], int(known[0].sum())

    def _summary_level(self, human: Floats, automatic: Floats) -> tuple[Floats, int]:
        """Correlate the systems within each document in which both sides vary, and take the mean."""
        human, automatic, known = _shared(human, automatic)
        documents = self.document_weights
        # Unless systems are resampled, one weighting serves all.
        systems = self.system_weights if "systems" in self.resampled else self.system_weights[:1]
        step = max(1, _WEIGHTS_AT_ONCE // systems.size)
        totals, counts = np.zeros((2, len(COEFFICIENTS), len(documents)))
        for start in range(0, len(human), step):
            rows = slice(start, start + step)
            found = coefficients(human[rows], automatic[rows], known[rows, None] * systems)
            totals += np.sum(np.nan_to_num(found) * documents.T[rows], axis=1)
            counts += np.sum(~np.isnan(found) * documents.T[rows], axis=1)
        return quotient(totals, counts), int(counts[0, 0])

    def _pooled(self, human: Floats, automatic: Floats) -> tuple[Floats, int]:
        """Correlate all summaries at once."""
        documents, systems = self.document_weights, self.system_weights
        document, system = cells = np.nonzero(~np.isnan(human + automatic))
        POINTS.check(len(document), "The pooled level")
        if not len(document):
            return np.full((len(COEFFICIENTS), len(documents)), np.nan), 0
        step = max(1, _POOLED_WEIGHTS_AT_ONCE // len(document))
        batches = (
            documents[rows].take(document, axis=1) * systems[rows].astype(np.float64).take(system, axis=1)
            for rows in (slice(start, start + step) for start in range(0, len(documents), step))
        )
        return pooled_coefficients(human[cells], automatic[cells], batches), len(document)


def _shared(human: Floats, automatic: Floats) -> tuple[Floats, Floats, Floats]:
    """Return both grids with 0 where either has no score, and a grid of 1 where both have."""
    known = ~np.isnan(human + automatic)
    return np.where(known, human, 0), np.where(known, automatic, 0), known.astype(np.float64)


def _checked_levels(asked: Sequence[str], documents: int, systems: int) -> list[str]:
    if unknown := [level for level in asked if level not in LEVELS]:
        raise unknown_name("level", unknown[0], LEVELS)
    usual = ["system", "summary"] if systems > 2 else ["pooled"]
    levels = list(dict.fromkeys(asked)) or (usual if documents else ["system"])
    if not documents and levels != ["system"]:
        raise InputError("Only the system level is possible without a document column on both sides.")
    if systems < 2 and levels != ["pooled"]:
        pooled = option_text("levels", "pooled")
        raise InputError(f"One system cannot be ranked. Score more, or use {pooled} with documents.")
    if systems < FEWEST_GROUPS and "system" in levels:
        warn(f"A system-level correlation over {systems} systems says little about others.")
    return levels


def _resampled(asked: str | None, sizes: Mapping[str, int]) -> list[str]:
    """Return which of "documents" and "systems" are resampled. If either is too few, neither is."""
    if asked not in (None, *RESAMPLED):
        raise unknown_name("resample_over", asked, RESAMPLED)
    if asked is None and not sizes["documents"]:
        asked = "systems"
    elif asked is None:
        asked = "both" if sizes["systems"] >= FEWEST_GROUPS else "documents"
    names = list(sizes) if asked == "both" else [asked]
    for name in names:
        if name == "systems" and sizes["documents"] and FEWEST_GROUPS <= sizes[name] < FEW_GROUPS:
            warn(
                f"Only {sizes[name]} systems: intervals that resample them are rough, and may be too wide to "
                f"show anything. To speak of these systems alone, give "
                f"{option_text('resample_over', 'documents')}."
            )
        elif caution := group_caution(sizes[name], name):
            warn(caution)
    return names if all(sizes[name] >= FEWEST_GROUPS for name in names) else []
