"""Score people's judgments and each model's, apart."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..files.judgments.headers import MODEL
from ..files.judgments.reader import Judgments, Kind
from ..scoring.bws.metric import BestWorst
from ..scoring.core.errors import InputError, option_text, shown, warn
from ..scoring.core.metric import Result
from ..scoring.likert.metric import Likert

METRICS: dict[Kind, type[BestWorst] | type[Likert]] = {"bws": BestWorst, "likert": Likert}


def judgment_metric(judgments: Judgments, options: Mapping[str, Any]) -> BestWorst | Likert:
    if options.get("details", True) is not True:
        raise InputError(f"The details are always given here. For speed, use {option_text('resamples', 0)}.")
    return METRICS[judgments.kind].configure({**judgments.options, **options, "details": True})


def score_judgments(found: Sequence[Judgments], options: Mapping[str, Any]) -> Result:
    """The result of one labeller; of several, people's with each model's under `model_labelled`."""
    review_same_study(found[0], found[1:])
    results = []
    for judgments in found:
        metric = judgment_metric(judgments, options)
        with judgments.naming_lines():
            results.append(with_provenance(metric.compute(judgments.columns), judgments))
    if len(results) == 1:
        return results[0]
    people = results.pop(0) if found[0].model is None else {}
    return people | {"model_labelled": results}


def review_same_study(first: Judgments, judges: Sequence[Judgments]) -> None:
    """Two studies can share their systems' and documents' names, and not their texts."""
    for judge in judges:
        if first.codes and judge.codes and first.codes.isdisjoint(judge.codes):
            warn(
                f"{shown(judge.model)} answered another study: none of its item codes is among the others'. "
                "Unless both were planned from the same texts, the figures cannot be compared."
            )


def with_provenance(result: Result, judgments: Judgments) -> Result:
    """With whose judgments it rests on."""
    if judgments.excluded_raters:
        result = result | {"excluded_raters": list(judgments.excluded_raters)}
    if judgments.model is None:
        return result
    signature = f"{result['signature']}|model-labelled:{repr(judgments.model)[1:-1]}"
    return result | {"labelled_by": MODEL, "model": judgments.model, "signature": signature}
