"""A model answers a planned study, and its judgments are written as a table marked as model-labelled."""

import os
from dataclasses import asdict
from pathlib import Path

from ...files.formats.reader import check_replaceable
from ...files.formats.row_writers import check_rows_output, write_rows
from ...files.judgments.headers import LABELLED_BY, MODEL
from ...files.opening import STANDARD_STREAM, FilePath
from ...files.writing import check_output
from ...models.log import AnswerLog
from ...models.model import Model
from ...models.usage import Usage
from ...scoring.core.errors import InputError, option_error, warn
from ...scoring.core.metric import Result
from ..export import verdict_headers
from ..storage.store import read_study
from ..study import TIE
from .checks import aspect_checks, side_checks
from .questioning import Judged, Questioning

_FIRST_HEADERS = ["document", "rater", LABELLED_BY, "aspect"]


class Judging:
    """Making one checks all that can be checked without the model, which may take long to load.

    Args:
        study: The file that `human plan` wrote. It is only read.
        output: The table to write. The log lies beside it, so the same call resumes.

    Example:
        judging = Judging("study.sqlite", "judge.csv")
        with open_model("Qwen/Qwen3-8B", ModelOptions(endpoint="http://localhost:8000/v1")) as model:
            print(judge_text(judging.finish(model)))
    """

    def __init__(self, study: FilePath, output: FilePath) -> None:
        self.study, self._people = read_study(Path(study))
        if os.fspath(output) == STANDARD_STREAM:
            raise option_error("output", "names a table, such as judge.csv.")
        check_rows_output(output, [study])
        check_replaceable(output, _FIRST_HEADERS)
        self.output, self.log_path = Path(output), Path(output).with_suffix(".answers.jsonl")
        check_output(self.log_path, [study])
        self.usage = Usage()
        if self.study.size > 1 and TIE in map(str.casefold, self.study.items[0].document.summaries):
            raise InputError(f"A system named {TIE!r} cannot be told from a tie. Plan it under another name.")

    def preview(self, model: Model) -> Result:
        """The first prompt, and how many calls `finish` would make at least. Nothing is asked or written."""
        questioning = Questioning(self.study, model)
        questioning.check_window()
        with AnswerLog(self.log_path, model, read_only=True) as log:
            are_logged = [log.find(request) is not None for request in questioning.first_requests()]
        first = next(questioning.first_requests()).messages
        return {"first_prompt": first, "calls": len(are_logged), "logged": sum(are_logged)}

    def finish(self, model: Model) -> Result:
        """Ask what the log lacks, write the table, and return the checks on the judge.

        Raises:
            OSError: If some questions have no answer. No table is written, and the log keeps the others.
        """
        questioning, self.usage = Questioning(self.study, model), Usage()
        questioning.check_window()
        with AnswerLog(self.log_path, model) as log:
            judged, sides = questioning.ask(log, self.usage)
            header = [*_FIRST_HEADERS, *verdict_headers(self.study), "code", "reason"]
            write_rows(self.output, header, (_row(one, model.name) for one in judged), byte_order_mark=True)
        for warning in self.usage.warnings:
            warn(warning)
        if blank := sum(one.is_blank for one in judged):
            warn(
                f"{blank:,} of {len(judged):,} judgments are blank: asked twice, {model.name} gave no answer "
                f"that the study allows. {self.log_path} holds what it wrote."
            )
        return {
            "format": 1,
            "judge": model.name,
            LABELLED_BY: MODEL,
            "aspects": {
                aspect.name: aspect_checks(
                    [one for one in judged if one.aspect == aspect],
                    [one for one in self._people if one.aspect == aspect.name],
                )
                for aspect in self.study.aspects
            },
            "sides": {
                system: side_checks([one for one in sides if one.system == system])
                for system in sorted({one.system for one in sides})
            },
            "usage": asdict(self.usage),
        }


def _row(judged: Judged, rater: str) -> list[object]:
    item = judged.item
    chosen: list[object]
    if len(item.systems) == 1:
        chosen = [None if judged.is_blank else judged.verdict.rating]
    elif judged.is_blank:
        chosen = [None, None]
    else:
        chosen = [item.system_at(position) or TIE for position in (judged.verdict.best, judged.verdict.worst)]
    # A reason calls summaries by their letters, which only in the first order are those of the item.
    reason = next((one for one in judged.replies if one.value is None), judged.replies[0]).reason
    return [item.document.name, rater, MODEL, judged.aspect.name, *item.systems, *chosen, item.code, reason]
