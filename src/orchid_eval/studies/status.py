"""How far a study has come, and how each rater is doing."""

from collections.abc import Sequence
from itertools import permutations
from pathlib import Path
from statistics import fmean, median
from typing import Any

from ..scoring.core.columns import grouped
from .results import answers_given, gather, without_invalid
from .serving.links import PROLIFIC, read_links
from .storage.store import is_study_file
from .study import Judgment, Study

Pair = tuple[Judgment, Judgment]


def study_status(
    files: Sequence[str | Path], *, encoding: str | None = None, sheet: str | None = None
) -> dict[str, Any]:
    """The answers `given` and `planned` in `files`, a study and its filled sheets, and its `raters`.

    Each rater has a count of `answers` and the `median_seconds` that one took. `agreement` is the share of
    their choices that equal another rater's, over `comparisons` with others on one item and aspect; `chance`
    is what guessing would give. For ratings, `mean_gap` is the mean distance to the others', in points.
    A figure that cannot be known is None.

    Example: `study_status(["study.sqlite"])["raters"]["Marie"]["agreement"]`
    """
    study, judgments = gather(files, encoding, sheet)
    judgments = without_invalid(judgments, "drop")
    by_rater = grouped((judgment.rater for judgment in judgments), judgments)
    have_answered = set(map(str.casefold, by_rater))
    for name in read_links(Path(next(filter(is_study_file, files)))):
        if name != PROLIFIC and name.casefold() not in have_answered:
            by_rater[name] = []
    pairs = _pairs_by_rater(judgments)
    return {
        "kind": study.rules.kind,
        "given": answers_given(study, judgments),
        "planned": study.answers_planned,
        "chance": 1 / len(study.questions[0].choices),
        "raters": {
            rater: _pace(by_rater[rater]) | _agreement(study, pairs.get(rater, ()))
            for rater in sorted(by_rater, key=str.casefold)
        },
    }


def _pairs_by_rater(judgments: Sequence[Judgment]) -> dict[str, list[Pair]]:
    """Each of a rater's judgments, with every other rater's of the same item and aspect."""
    alike = grouped(((judgment.item.code, judgment.aspect) for judgment in judgments), judgments)
    pairs = [pair for group in alike.values() for pair in permutations(group, 2)]
    return grouped((own.rater for own, _ in pairs), pairs)


def _pace(judgments: Sequence[Judgment]) -> dict[str, Any]:
    seconds = {judgment.item.code: judgment.seconds for judgment in judgments}
    timed = [taken for taken in seconds.values() if taken is not None]
    return {"answers": len(seconds), "median_seconds": median(timed) if timed else None}


def _agreement(study: Study, pairs: Sequence[Pair]) -> dict[str, Any]:
    roles = [question.role for question in study.questions_on(study.aspects[0])]
    choices = [
        (getattr(own.verdict, role), getattr(other.verdict, role)) for own, other in pairs for role in roles
    ]
    found: dict[str, Any] = {
        "comparisons": len(pairs),
        "agreement": fmean(own == other for own, other in choices) if pairs else None,
    }
    if study.rules.kind == "likert":
        found["mean_gap"] = fmean(abs(own - other) for own, other in choices) if pairs else None
    return found
