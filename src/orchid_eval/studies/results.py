"""Gather a study's answers from its file and from the sheets that were filled in for it."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ..files.formats.reader import read_table
from ..files.opening import check_distinct
from ..scoring.core.errors import InputError, shown, warn
from .filled_sheets import read_sheet, sheet_headers
from .storage.store import MetricInputs, is_study_file, read_study
from .study import Judgment, Study

_TOO_MANY_TO_AGREE = 20


def read_results(
    paths: Sequence[str | Path], encoding: str | None = None, sheet: str | None = None
) -> MetricInputs:
    study, judgments = gather(paths, encoding, sheet)
    if not judgments:
        raise InputError(
            "The study has no answers yet. Collect some with `orchid-eval human serve`, "
            "or name the filled sheets after the study file."
        )
    return MetricInputs.of(study.rules, judgments)


def gather(
    paths: Sequence[str | Path], encoding: str | None = None, sheet: str | None = None
) -> tuple[Study, list[Judgment]]:
    """`paths` are a study file, any copies of it that were served apart, and any filled sheets."""
    check_distinct(paths)
    study_paths = [path for path in paths if is_study_file(path)] or [paths[0]]
    copies = [(path, *read_study(Path(path))) for path in study_paths]
    study = copies[0][1]
    for path, other, _ in copies:
        if other != study:
            raise InputError(
                f"{study_paths[0]} and {path} are different studies. Score them apart, or, if they number "
                "their documents alike, `human export` each and score the exports together."
            )
    batches = [(path, judgments) for path, _, judgments in copies]
    for path in paths:
        if path not in study_paths:
            table = read_table(path, encoding, expected=sheet_headers(study), sheet=sheet)
            batches.append((path, read_sheet(study, table)))
    judgments = _merged(batches)
    _review_copies(batches)
    _review_balance(study, judgments)
    return study, judgments


def _merged(batches: Sequence[tuple[str | Path, list[Judgment]]]) -> list[Judgment]:
    spellings: dict[str, str] = {}
    first_seen: dict[tuple[str, str, str], str | Path] = {}
    merged = []
    for path, judgments in batches:
        for judgment in judgments:
            rater = spellings.setdefault(judgment.rater.casefold(), judgment.rater)
            key = (rater, judgment.item.code, judgment.aspect)
            if key in first_seen:
                raise InputError(
                    f"{shown(rater)} answered item {judgment.item.code} twice: in {first_seen[key]} and in "
                    f"{path}. Keep one answer, or give two raters two names."
                )
            first_seen[key] = path
            merged.append(judgment._replace(rater=rater))
    return merged


def _review_copies(batches: Sequence[tuple[str | Path, list[Judgment]]]) -> None:
    """An unsigned sheet is named after its file, so a copy of it would pass for a second rater."""
    first_seen: dict[frozenset[object], str | Path] = {}
    for path, judgments in batches:
        if len(judgments) >= _TOO_MANY_TO_AGREE:
            answers = frozenset((one.item.code, one.aspect, one.verdict) for one in judgments)
            if (first := first_seen.setdefault(answers, path)) != path:
                warn(f"{first} and {path} hold the very same answers. If one is a copy, leave it out.")


def _review_balance(study: Study, judgments: Sequence[Judgment]) -> None:
    counts = Counter((judgment.item.code, judgment.aspect) for judgment in judgments)
    raters = [[counts[item.code, aspect.name] for aspect in study.aspects] for item in study.items]
    planned, fewest, most = study.rules.raters_per_item, min(map(min, raters)), max(map(max, raters))
    if fewest < planned:
        complete = sum(min(row) >= planned for row in raters)
        warn(
            f"The study is not finished: {complete:,} of {len(raters):,} items have all their raters "
            f"({planned} each)." + (" The systems may not have been judged equally often." * (fewest < most))
        )
    elif fewest < most:
        warn(f"Items have {fewest} to {most} raters, so the systems may not have been judged equally often.")
