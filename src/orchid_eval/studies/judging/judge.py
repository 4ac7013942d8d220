"""A model answers a planned study, and its judgments are written as a table marked as model-labelled."""

import os
from collections.abc import Sequence
from pathlib import Path

from ...files.formats.reader import check_replaceable
from ...files.formats.row_writers import check_rows_output, write_rows
from ...files.judgments.headers import LABELLED_BY, MODEL
from ...files.opening import STANDARD_STREAM, FilePath
from ...files.writing import check_output
from ...models.log import AnswerLog
from ...models.opening import ModelSource, open_model
from ...models.options import ModelOptions, takes_model_options
from ...models.usage import Usage
from ...scoring.answers.pattern import check_answer_pattern
from ...scoring.core.errors import InputError, option_error, shown, warn
from ...scoring.core.metric import Result
from ...scoring.core.options import check_option
from ..export import verdict_cells, verdict_headers
from ..storage.store import read_study
from ..study import TIE, Judgment, Study
from .checks import aspect_checks, judge_warnings, side_checks
from .replies import ItemReplies, StudyRequests
from .report import JudgeResult

_FIRST_HEADERS = ["document", "rater", LABELLED_BY, "aspect"]


@takes_model_options
def judge(
    study: FilePath,
    model: ModelSource,
    *,
    output: FilePath,
    answer_pattern: str | None = None,
    model_options: ModelOptions,
) -> JudgeResult:
    """Have a model answer a study as a rater would, and write its judgments as a table.

    The model's answers are logged beside the table, so the same call resumes where it stopped.

    Args:
        study: A study file, or what `plan_study` returned. It is only read.
        model: A model's name at `endpoint`, a Hub name or a folder to run here, or a function from a list of
            chat messages to a text.
        output: The table to write, such as "judge.csv".
        answer_pattern: A regular expression for a model that answers in its own way. The first group of its
            last match is the rating or the choice.
        model_options: How the model is asked.

    Returns:
        The checks on the judge. They print, render in a notebook, and have `to_dict` and `to_pandas`.
        `score_study` and `correlate` take the result in the place of its table.

    Raises:
        OSError: If some requests failed. No table is written, and the log keeps the other answers.

    Example:
        judged = judge("study.sqlite", "Qwen/Qwen3-8B", endpoint="http://localhost:8000/v1", output="m.csv")
        correlate("study.sqlite", judge=judged)
    """
    planned, people, log_path = _checked_study(study, output, answer_pattern)
    usage = Usage()
    with open_model(model, model_options) as opened:
        requests = StudyRequests(planned, opened, answer_pattern)
        with AnswerLog(log_path, opened) as log:
            items, sides = requests.ask(log, usage)
            header = [*_FIRST_HEADERS, *verdict_headers(planned), "code", "reason"]
            write_rows(Path(output), header, (_row(one, opened.name) for one in items), byte_order_mark=True)
    warnings = [*usage.warnings, *judge_warnings(items, requests.prompts.placeholder, log_path)]
    for warning in warnings:
        warn(warning)
    checks = {
        "format": 1,
        "judge": opened.name,
        LABELLED_BY: MODEL,
        "aspects": {
            aspect.name: aspect_checks(
                [one for one in items if one.aspect == aspect],
                [one for one in people if one.aspect == aspect.name],
            )
            for aspect in planned.aspects
        },
        "sides": {
            system: side_checks([one for one in sides if one.system == system])
            for system in sorted({one.system for one in sides})
        },
        "usage": usage.record(),
    }
    return JudgeResult(Path(output), checks, usage.notes, warnings)


def preview_judging(
    study: FilePath, model: ModelSource, options: ModelOptions, output: FilePath, answer_pattern: str | None
) -> Result:
    """Return the first prompt, and the fewest calls that `judge` would make. Nothing is asked or written."""
    planned, _, log_path = _checked_study(study, output, answer_pattern)
    with open_model(model, options) as opened:
        requests = StudyRequests(planned, opened, answer_pattern)
        with AnswerLog(log_path, opened, read_only=True) as log:
            are_logged = [log.find(request) is not None for request in requests.first_requests()]
    first = next(requests.first_requests()).messages
    return {"first_prompt": first, "calls": len(are_logged), "logged": sum(are_logged)}


def _checked_study(
    study: FilePath, output: FilePath, answer_pattern: str | None
) -> tuple[Study, Sequence[Judgment], Path]:
    """Return the study, its judgments and the log's path. This checks them before a slow model is loaded."""
    if not isinstance(study, str | os.PathLike):
        raise option_error("study", f"names a study file, such as study.sqlite, not {shown(study)}.")
    if not isinstance(output, str | os.PathLike) or os.fspath(output) == STANDARD_STREAM:
        raise option_error("output", f"names a table, such as judge.csv, not {shown(output)}.")
    check_option("answer_pattern", answer_pattern, str | None)
    check_answer_pattern(answer_pattern)
    planned, people = read_study(Path(study))
    check_rows_output(output, [study])
    check_replaceable(output, _FIRST_HEADERS)
    log_path = Path(output).with_suffix(".answers.jsonl")
    check_output(log_path, [study])
    if planned.size > 1 and TIE in map(str.casefold, planned.items[0].document.summaries):
        raise InputError(f"A system named {TIE!r} cannot be told from a tie. Plan it under another name.")
    return planned, planned.counted(people), log_path


def _row(asked: ItemReplies, rater: str) -> list[object]:
    item, aspect, replies = asked
    cells = verdict_cells(item, None if asked.is_blank else asked.verdict)
    # A reason calls summaries by their letters, which only in the first order are those of the item.
    reason = next((one for one in replies if one.value is None), replies[0]).reason
    return [item.document.name, rater, MODEL, aspect.name, *cells, item.code, reason]
