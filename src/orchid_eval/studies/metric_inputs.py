"""A study's judgments as the inputs and options of bws_score or likert_score."""

from collections.abc import Sequence
from typing import Any

from .study import Judgment, Study


def metric_columns(study: Study, judgments: Sequence[Judgment]) -> dict[str, list[Any]]:
    columns: dict[str, list[Any]] = {
        "aspects": [judgment.aspect for judgment in judgments],
        "raters": [judgment.rater for judgment in judgments],
        "documents": [judgment.item.document.name for judgment in judgments],
    }
    if study.rules.kind == "likert":
        columns["ratings"] = [judgment.verdict.rating for judgment in judgments]
        columns["systems"] = [judgment.item.systems[0] for judgment in judgments]
        return columns
    chosen = [_best_and_worst(study, judgment) for judgment in judgments]
    columns["items"] = [list(judgment.item.systems) for judgment in judgments]
    columns["best"] = [best for best, _ in chosen]
    columns["worst"] = [worst for _, worst in chosen]
    return columns


def metric_options(study: Study) -> dict[str, Any]:
    """Those that the study fixes."""
    rules = study.rules
    if rules.kind == "likert":
        return {"scale": (rules.lowest, rules.highest)}
    # SQLite stores it as 0 or 1.
    return {"ties": bool(rules.allow_ties)}


def _best_and_worst(study: Study, judgment: Judgment) -> tuple[str | None, str | None]:
    item, verdict = judgment.item, judgment.verdict
    if not judgment.invalid:
        return item.system_at(verdict.best), item.system_at(verdict.worst)
    # The metric must find it invalid too, even where the cell holds a system's name.
    systems = dict(zip(study.letters, item.systems, strict=True))
    best, *worst = (systems.get(choice, f"{choice} (no letter)") for choice in judgment.invalid.choices)
    return best, next(iter(worst), None)
