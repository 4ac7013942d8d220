"""Load human judgments, from tables or from a study, and correlate them with automatic scores."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from ..analysis.correlation.answers import Answers, answers_by_aspect
from ..analysis.correlation.judges import check_judges
from ..analysis.correlation.levels import Correlation
from ..analysis.correlation.pairing import pair, review_scored_texts
from ..analysis.judgment_scores import judgment_metric, review_same_study, with_provenance
from ..files.cells import spelling_key
from ..files.judgments.labellers import names_labellers
from ..files.judgments.reader import Judgments, Kind, Layout, read_judgments, selected_judgments
from ..files.judgments.scores import AutomaticScores, read_scores
from ..files.messages import listed, quoted
from ..scoring.bws.metric import BestWorst
from ..scoring.core.columns import take_rows
from ..scoring.core.errors import InputError, option_text, shown, warn
from ..scoring.core.metric import Result
from ..scoring.likert.metric import Likert
from .metric_inputs import metric_columns, metric_options
from .raters import rows_without
from .results import gather, invalid_answers_error, review_balance
from .storage.store import is_study_file, read_study
from .study import Judgment, Study


def load_judgments(
    files: Sequence[str], kind: Kind | None, layout: Layout, exclude_raters: Sequence[str] = ()
) -> list[Judgments]:
    """People's judgments, if there are any, and then each model's.

    `files` are tables, or a study with its filled sheets and its judges' tables. Without `kind`, they tell
    which they hold.

    Example: `load_judgments(["study.sqlite", "judge.csv"], "bws", Layout(), exclude_raters=["Test"])`
    """
    if study := next(filter(is_study_file, files), None):
        first, *others = _from_study(study, files, kind, layout, exclude_raters)
    else:
        first, *others = _without_raters(_from_tables(files, kind, layout), exclude_raters)
    return [replace(first, excluded_raters=exclude_raters), *others]


def load_judges(files: Sequence[str], people: Judgments, layout: Layout) -> list[Judgments]:
    """Each model's judgments in `files`, marked or not. `layout` is that of the `people`'s files."""
    judges = _from_tables(files, people.kind, replace(layout, where=()), are_judges=True, beside_people=True)
    return [replace(judge, options=people.options | judge.options) for judge in judges]


def first_labeller(found: Sequence[Judgments]) -> Judgments:
    """The judgments that others are correlated with: people's, or those of a lone model."""
    first, *others = found
    names = quoted(str(judgments.model) for judgments in found if judgments.model)
    if others and first.model:
        raise InputError(f"These are the judgments of several models ({names}), and of no person. Give one.")
    if others:
        warn(f"People's side leaves out the model-labelled judgments of {names}.")
    return first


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
    correlation = Correlation(levels, resample_over, metric.resamples, metric.seed)
    return with_provenance(correlation.result(paired, _human_signature(metric)), judgments)


def correlate_judges(
    people: Judgments,
    judges: Sequence[Judgments],
    options: Mapping[str, Any],
    levels: Sequence[str] = (),
    resample_over: str | None = None,
) -> Result:
    """How well each of `judges` agrees with `people`, aspect by aspect. `options` are the metric's.

    Example: `correlate_judges(people, load_judges(["judge.csv"], people, Layout()), {"resamples": 200})`
    """
    if people.model:
        raise InputError(
            f"A judge is checked against people, and these judgments are all by {shown(people.model)} "
            f"(model-labelled). Give people's first, and the model's with {option_text('judge')}."
        )

    def answers(judgments: Judgments) -> dict[str, Answers]:
        own = judgment_metric(judgments, options)
        with judgments.naming_lines():
            return answers_by_aspect(own, own.check_examples(judgments.columns))

    review_same_study(people, judges)
    metric = judgment_metric(people, options)
    correlation = Correlation(levels, resample_over, metric.resamples, metric.seed)
    by_judge = {str(judge.model): answers(judge) for judge in judges}
    result = check_judges(answers(people), by_judge, correlation, _human_signature(metric))
    named = chain(people.columns.get("systems", ()), *people.columns.get("items", ()))
    spellings = {spelling_key(name): name for name in dict.fromkeys(named) if name}
    return with_provenance(
        result | {"systems": [spellings.get(key, key) for key in result["systems"]]}, people
    )


def _human_signature(metric: BestWorst | Likert) -> str:
    return f"{metric.name},{metric.on_invalid}" if isinstance(metric, BestWorst) else metric.name


def _from_tables(files: Sequence[str], kind: Kind | None, layout: Layout, **roles: bool) -> list[Judgments]:
    # The reader has told blanks from ties, and has warned of the blanks.
    return [
        replace(read, options={"ties": True}) if read.kind == "bws" else read
        for read in read_judgments(files, kind, layout, **roles)
    ]


def _without_raters(found: Sequence[Judgments], excluded: Sequence[str]) -> list[Judgments]:
    people, *models = found
    if not excluded:
        return list(found)
    rows = rows_without(people.columns.get("raters", ()), excluded)
    columns = take_rows(people.columns, rows)
    return [
        replace(people, columns=columns, error=lambda row, fault: people.error(rows[row], fault)),
        *models,
    ]


def _from_study(
    name: str, files: Sequence[str], kind: Kind | None, layout: Layout, excluded: Sequence[str]
) -> list[Judgments]:
    if layout != Layout(where=layout.where, encoding=layout.encoding, sheet=layout.sheet):
        raise InputError(f"{name} is a study, which knows its columns. Leave out what names them.")
    tables = [path for path in files if not is_study_file(path) and names_labellers(path, layout)]
    study, given = gather([path for path in files if path not in tables], layout.encoding, layout.sheet)
    if not given and not tables:
        raise InputError(
            "The study has no answers yet. Collect some with `orchid-eval human serve`, "
            "or name the filled sheets after the study file."
        )
    its_kind = study.rules.kind
    if kind not in (None, its_kind):
        raise InputError(f"{name} is a {its_kind} study. Score it with `orchid-eval human {its_kind}`.")
    found = _from_tables(tables, its_kind, layout, beside_people=True) if tables else []
    if found and found[0].model is None:
        raise InputError(
            f"Some rows of {listed(tables)} are not marked as a model's. Beside a study, people's answers "
            "must come in its own sheets. Or else `human export` it, and score the tables together."
        )
    models = [replace(one, options=metric_options(study) | one.options) for one in found]
    return [_people_of_study(name, study, given, layout, excluded), *models] if given else models


def _people_of_study(
    name: str, study: Study, given: list[Judgment], layout: Layout, excluded: Sequence[str]
) -> Judgments:
    its_kind = study.rules.kind
    if excluded:
        given = [given[row] for row in rows_without([one.rater for one in given], excluded)]
    valid = [one for one in given if not one.invalid]
    if its_kind == "likert" and valid != given:
        raise invalid_answers_error(given, can_go_on=False)
    review_balance(study, valid, "Some raters are left out" if excluded else "The study is not finished")
    judgments = selected_judgments(
        name, its_kind, metric_columns(study, given), metric_options(study), layout
    )
    judgments = replace(judgments, codes=study.items_by_code.keys())
    if valid == given:
        return judgments
    # The metric applies its `on_invalid`. If that is to stop, every line is named.
    return replace(judgments, error=lambda _row, _problem: invalid_answers_error(given, can_go_on=True))


def _judged_texts(path: Path) -> dict[tuple[str, str], str]:
    study, _ = read_study(path)
    return {
        (item.document.name, system): text
        for item in study.items
        for system, text in zip(item.systems, item.summaries, strict=True)
    }
