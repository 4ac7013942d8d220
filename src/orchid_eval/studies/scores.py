"""Score human judgments, from tables or from a study, and correlate them with automatic scores."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..analysis.correlation.levels import Correlation
from ..analysis.correlation.pairing import pair, review_scored_texts
from ..files.judgments.reader import Judgments, Kind, Layout, read_judgments, selected_judgments
from ..files.judgments.scores import AutomaticScores, read_scores
from ..scoring.bws.metric import BestWorst
from ..scoring.core.errors import InputError, option_text
from ..scoring.core.metric import Result
from ..scoring.likert.metric import Likert
from .results import read_results
from .storage.store import is_study_file, read_study

METRICS: dict[Kind, type[BestWorst] | type[Likert]] = {"bws": BestWorst, "likert": Likert}


def load_judgments(files: Sequence[str], kind: Kind | None, layout: Layout) -> Judgments:
    """`files` are tables, or a study and its filled sheets. Without `kind`, they tell which they hold."""
    study = next(filter(is_study_file, files), None)
    if study is None:
        return read_judgments(files, kind, layout)
    if layout != Layout(where=layout.where, encoding=layout.encoding, sheet=layout.sheet):
        raise InputError(f"{study} is a study, which knows its columns. Leave out what names them.")
    answers = read_results(files, layout.encoding, layout.sheet)
    if kind not in (None, answers.kind):
        raise InputError(
            f"{study} is a {answers.kind} study. Score it with `orchid-eval human {answers.kind}`."
        )
    return selected_judgments(study, answers.kind, answers.columns, answers.options, layout)


def judgment_metric(judgments: Judgments, options: Mapping[str, Any]) -> BestWorst | Likert:
    if options.get("details", True) is not True:
        raise InputError(f"The details are always given here. For speed, use {option_text('resamples', 0)}.")
    return METRICS[judgments.kind].configure({**judgments.options, **options, "details": True})


def score_judgments(judgments: Judgments, options: Mapping[str, Any]) -> Result:
    with judgments.naming_lines():
        return judgment_metric(judgments, options).compute(judgments.columns)


def load_scores(
    files: Sequence[str],
    columns: Sequence[str],
    layout: Layout,
    judgments: Judgments,
    judged_files: Sequence[str],
) -> AutomaticScores:
    """The automatic scores in `files`, for the `judgments` that were read from `judged_files`."""
    # In a file that holds both sides, the human columns are not automatic scores.
    both = {Path(path).resolve() for path in files} & {Path(path).resolve() for path in judged_files}
    automatic = read_scores(files, columns, layout, judgments.answer_columns if both else ())
    if study := next(filter(is_study_file, judged_files), None):
        review_scored_texts(_judged_texts(Path(study)), automatic)
    return automatic


def correlate(
    judgments: Judgments,
    automatic: AutomaticScores,
    options: Mapping[str, Any],
    levels: Sequence[str] = (),
    resample_over: str | None = None,
) -> Result:
    """`options` are those of the metric that scores the judgments."""
    metric = judgment_metric(judgments, options)
    with judgments.naming_lines():
        paired = pair(metric, metric.check_examples(judgments.columns), automatic)
    human = f"{metric.name},{metric.on_invalid}" if isinstance(metric, BestWorst) else metric.name
    return Correlation(levels, resample_over, metric.resamples, metric.seed).result(paired, human)


def _judged_texts(path: Path) -> dict[tuple[str, str], str]:
    study, _ = read_study(path)
    return {
        (item.document.name, system): text
        for item in study.items
        for system, text in zip(item.systems, item.summaries, strict=True)
    }
