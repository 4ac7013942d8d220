"""Single examples: each one's scores, those where two systems differ most, and the worst."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...scoring.core.columns import plain
from ...scoring.core.errors import InputError, shown, unknown_name
from ...scoring.core.label_metric import UNREADABLE, LabelMetric
from ...scoring.core.options import check_option
from ...scoring.stats.bootstrap import Floats
from .findings import Findings
from .scored import Scored

Record = dict[str, Any]
_ROWS_AT_ONCE = 10_000


class Ranking(NamedTuple):
    """The score that examples are ranked by."""

    scored: Scored
    key: str
    direction: int

    def values(self, system: str) -> Floats:
        return self.scored.example_scores(system)[self.key]


def example_keys(findings: Findings) -> dict[str, Scored]:
    """The scores that one example has: a label has no F1."""
    first = findings.systems[0]
    return {key: scored for scored in findings.scored for key in scored.example_scores(first, slice(1))}


def ranking(findings: Findings, key: str | None = None) -> Ranking:
    """By default the first metric's main score, if one example has it."""
    keys = example_keys(findings)
    if key is None:
        main = findings.scored[0].main_key
        key = main if main in keys else next(iter(keys))
    if key not in keys:
        raise unknown_name("per-example score", key, keys)
    return Ranking(keys[key], key, findings.directions[key])


def shown_input(scored: Scored, system: str, name: str, row: int) -> Any:
    """A row's text, or its class by name. An unreadable label stays as it was given."""
    if isinstance(scored.metric, LabelMetric):
        gold, predicted = scored.metric.class_ids(scored.rows[system][row : row + 1])
        if (class_id := int((gold if name == "references" else predicted)[0])) != UNREADABLE:
            return scored.metric.classes[class_id]
    return plain(scored.columns[system][name][row])


def worst_rows(rank: Ranking, values: Floats, count: int) -> list[int]:
    """The lowest scores first, unless lower is better. A perfect score is never among the worst."""
    merits = 1 - values if rank.direction < 0 else values
    perfect = 1 if rank.direction else np.inf
    return [int(row) for row in np.argsort(merits, kind="stable")[:count] if merits[row] < perfect]


def differing_rows(before: Floats, after: Floats, count: int) -> list[int]:
    """The largest gaps first. Equal gaps alternate in sign, so that neither system looks worse by order."""
    gaps = after - before
    rows = np.flatnonzero(np.abs(gaps) > 0)
    gains = gaps[rows] > 0
    turn = np.where(gains, gains.cumsum(), (~gains).cumsum())
    return [int(row) for row in rows[np.lexsort((turn, -np.abs(gaps[rows])))[:count]]]


def largest_differences(findings: Findings, system: str | None, key: str | None, count: int) -> list[Record]:
    check_option("count", count, int, least=1)
    first, *others = findings.systems
    if not others:
        raise InputError(f"Differences need two systems, and there is only {shown(first)}.")
    system = others[0] if system is None else system
    if system not in others:
        raise InputError(
            f"Differences are between the first system, {shown(first)}, and another; "
            f"{shown(system)} is not among the others: {shown(others)}."
        )
    rank = ranking(findings, key)
    before, after = rank.values(first), rank.values(system)
    return [
        {
            "id": findings.ids[row],
            "key": rank.key,
            "difference": float(after[row] - before[row]),
            "scores": {first: float(before[row]), system: float(after[row])},
            "predictions": {
                name: shown_input(rank.scored, name, "predictions", row) for name in (first, system)
            },
            "reference": _reference(findings, row),
        }
        for row in differing_rows(before, after, count)
    ]


def per_example(findings: Findings) -> Iterator[Record]:
    """A record for each system and example, made as it is asked for."""
    size = findings.overall.sample.size
    labels = _part_labels(findings)
    metric = findings.scored[0].metric
    reads_answers = isinstance(metric, LabelMetric) and metric.reads_answers
    for system in findings.systems:
        answers = findings.scored[0].columns[system]["predictions"]
        for start in range(0, size, _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            scores = {
                key: values.tolist()
                for scored in findings.scored
                for key, values in scored.example_scores(system, rows).items()
            }
            for row in range(size)[rows]:
                yield {
                    "system": system,
                    "id": findings.ids[row],
                    **{name: values[row] for name, values in labels.items()},
                    **{key: values[row - start] for key, values in scores.items()},
                    **({"answer": plain(answers[row])} if reads_answers else {}),
                    "prediction": shown_input(findings.scored[0], system, "predictions", row),
                    "reference": _reference(findings, row),
                }


def _reference(findings: Findings, row: int) -> Any:
    """None where no metric takes references."""
    for scored in findings.scored:
        if scored.has_references:
            return shown_input(scored, findings.systems[0], "references", row)
    return None


def _part_labels(findings: Findings) -> dict[str, Any]:
    """Each row's part in each breakdown, under a name that no other column of a record has."""
    labels = {}
    for name, parts in findings.breakdowns.items():
        column = labels[f"by_{name}"] = np.empty(findings.overall.sample.size, dtype=object)
        for label, part in parts.items():
            column[part.sample.rows] = label
    return labels
