"""Score human judgments, from tables or from a study, and correlate them with automatic scores."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..analysis.correlation.levels import Correlation
from ..analysis.correlation.pairing import pair, review_scored_texts
from ..files.judgments.reader import Judgments, Kind, Layout, read_judgments, selected_judgments
from ..files.judgments.scores import AutomaticScores, read_scores
from ..scoring.bws.metric import BestWorst
from ..scoring.core.columns import take_rows
from ..scoring.core.errors import InputError, option_text
from ..scoring.core.metric import Result
from ..scoring.likert.metric import Likert
from .metric_inputs import metric_columns, metric_options
from .raters import rows_without
from .results import gather, invalid_answers_error, review_balance
from .storage.store import is_study_file, read_study

METRICS: dict[Kind, type[BestWorst] | type[Likert]] = {"bws": BestWorst, "likert": Likert}


def load_judgments(
    files: Sequence[str], kind: Kind | None, layout: Layout, exclude_raters: Sequence[str] = ()
) -> Judgments:
    """`files` are tables, or a study and its filled sheets. Without `kind`, they tell which they hold.

    Example: `load_judgments(["study.sqlite"], "bws", Layout(), exclude_raters=["Test"])`
    """
    if study := next(filter(is_study_file, files), None):
        judgments = _from_study(study, files, kind, layout, exclude_raters)
    else:
        judgments = _from_tables(files, kind, layout, exclude_raters)
    return replace(judgments, excluded_raters=exclude_raters)


def judgment_metric(judgments: Judgments, options: Mapping[str, Any]) -> BestWorst | Likert:
    if options.get("details", True) is not True:
        raise InputError(f"The details are always given here. For speed, use {option_text('resamples', 0)}.")
    return METRICS[judgments.kind].configure({**judgments.options, **options, "details": True})


def score_judgments(judgments: Judgments, options: Mapping[str, Any]) -> Result:
    with judgments.naming_lines():
        result = judgment_metric(judgments, options).compute(judgments.columns)
    return result | _exclusions(judgments)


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
    correlation = Correlation(levels, resample_over, metric.resamples, metric.seed)
    return correlation.result(paired, human) | _exclusions(judgments)


def _from_tables(
    files: Sequence[str], kind: Kind | None, layout: Layout, excluded: Sequence[str]
) -> Judgments:
    read = read_judgments(files, kind, layout)
    if read.kind == "bws":
        # The reader has told blanks from ties, and has warned of the blanks.
        read = replace(read, options=read.options | {"ties": True})
    if not excluded:
        return read
    rows = rows_without(read.columns.get("raters", ()), excluded)
    return replace(
        read, columns=take_rows(read.columns, rows), error=lambda row, problem: read.error(rows[row], problem)
    )


def _from_study(
    name: str, files: Sequence[str], kind: Kind | None, layout: Layout, excluded: Sequence[str]
) -> Judgments:
    if layout != Layout(where=layout.where, encoding=layout.encoding, sheet=layout.sheet):
        raise InputError(f"{name} is a study, which knows its columns. Leave out what names them.")
    study, given = gather(files, layout.encoding, layout.sheet)
    if not given:
        raise InputError(
            "The study has no answers yet. Collect some with `orchid-eval human serve`, "
            "or name the filled sheets after the study file."
        )
    its_kind = study.rules.kind
    if kind not in (None, its_kind):
        raise InputError(f"{name} is a {its_kind} study. Score it with `orchid-eval human {its_kind}`.")
    if excluded:
        given = [given[row] for row in rows_without([one.rater for one in given], excluded)]
    valid = [one for one in given if not one.invalid]
    if its_kind == "likert" and valid != given:
        raise invalid_answers_error(given, can_go_on=False)
    review_balance(study, valid)
    judgments = selected_judgments(
        name, its_kind, metric_columns(study, given), metric_options(study), layout
    )
    if valid == given:
        return judgments
    # The metric applies its `on_invalid`. If that is to stop, every line is named.
    return replace(judgments, error=lambda _row, _problem: invalid_answers_error(given, can_go_on=True))


def _exclusions(judgments: Judgments) -> Result:
    return {"excluded_raters": list(judgments.excluded_raters)} if judgments.excluded_raters else {}


def _judged_texts(path: Path) -> dict[tuple[str, str], str]:
    study, _ = read_study(path)
    return {
        (item.document.name, system): text
        for item in study.items
        for system, text in zip(item.systems, item.summaries, strict=True)
    }
