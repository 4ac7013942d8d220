"""Gather a study's answers from its file and from the sheets that were filled in for it."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ..files.formats.reader import read_table
from ..files.messages import counted
from ..files.opening import check_distinct
from ..scoring.bws.judgments import OnInvalid
from ..scoring.core.errors import InputError, option_text, shown, warn
from .filled_sheets import read_sheet, sheet_headers
from .storage.store import is_study_file, read_study
from .study import Judgment, Study

_TOO_MANY_TO_AGREE = 20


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
    return study, judgments


def without_invalid(judgments: Sequence[Judgment], on_invalid: OnInvalid) -> list[Judgment]:
    """The valid judgments. Any other is an error, or is named in a warning."""
    if problems := _problems(judgments):
        if on_invalid == "error":
            raise invalid_answers_error(judgments, can_go_on=True)
        fate = "left out" if on_invalid == "drop" else "kept with no choice"
        warn("\n  ".join([f"{counted(len(problems), 'invalid answer')} {fate}:", *problems]))
    return [judgment for judgment in judgments if not judgment.invalid]


def invalid_answers_error(judgments: Sequence[Judgment], *, can_go_on: bool) -> InputError:
    """Lists every line, so that one pass over the sheets mends them all."""
    problems = _problems(judgments)
    fix = "Correct each, or empty its cells to leave it out."
    if can_go_on:
        abstain, drop = (option_text("on_invalid", fate) for fate in ("abstain", "drop"))
        fix = f"Correct each, count it as no choice with {abstain}, or leave it out with {drop}."
    return InputError("\n  ".join([f"{counted(len(problems), 'invalid answer')}. {fix}", *problems]))


def answers_given(study: Study, judgments: Sequence[Judgment]) -> int:
    """Of those planned: an answer covers every aspect, and an item's extra raters do not count."""
    return sum(min(*raters, study.rules.raters_per_item) for raters in _rater_counts(study, judgments))


def review_balance(
    study: Study, judgments: Sequence[Judgment], cause: str = "The study is not finished"
) -> None:
    """Warn if answers are missing, or if some items have more raters than others."""
    counts = _rater_counts(study, judgments)
    fewest, most = min(map(min, counts)), max(map(max, counts))
    if fewest < study.rules.raters_per_item:
        warn(
            f"{cause}: {answers_given(study, judgments):,} of {study.answers_planned:,} answers are in."
            + " The systems may not have been judged equally often." * (fewest < most)
        )
    elif fewest < most:
        warn(f"Items have {fewest} to {most} raters, so the systems may not have been judged equally often.")


def _problems(judgments: Sequence[Judgment]) -> list[str]:
    return [judgment.invalid.problem for judgment in judgments if judgment.invalid]


def _rater_counts(study: Study, judgments: Sequence[Judgment]) -> list[list[int]]:
    """By item and aspect."""
    counts = Counter((judgment.item.code, judgment.aspect) for judgment in judgments)
    return [[counts[item.code, aspect.name] for aspect in study.aspects] for item in study.items]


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
