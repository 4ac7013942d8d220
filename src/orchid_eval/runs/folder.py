"""A run's folder, which is a stored format.

run.json           every setting, the prompts and versions; once finished, what the run used
answers.jsonl      each call, appended as it returns
predictions.jsonl  an id and a prediction for each example
result.json        what `score --json` prints. It is there only while the other files agree with it
report.html
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..files.formats.json_values import parse_json_sequence, read_json
from ..files.formats.row_writers import json_text, write_rows
from ..files.opening import FilePath, read_text
from ..files.writing import check_output, write_text
from ..models.log import AnswerLog, check_same_settings
from ..reports.comparison.compare import Comparison
from ..scoring.core.errors import InputError, option_text, shown

RECORD, LOG, PREDICTIONS, RESULT, REPORT = FILES = (
    "run.json",
    "answers.jsonl",
    "predictions.jsonl",
    "result.json",
    "report.html",
)
_FORMAT = 1
_SECTIONS = ("model", "method", "scoring")


class FinishedRun(NamedTuple):
    """`scoring` holds the keywords with which `score_task` gives `result` again. `record` is run.json."""

    name: str
    result: dict[str, Any]
    scoring: dict[str, Any]
    predictions: dict[str, str]
    record: dict[str, Any]


def is_run(path: FilePath) -> bool:
    """Whether `path` is a run's folder, finished or not."""
    return (Path(path) / RECORD).is_file()


def read_run(path: FilePath) -> FinishedRun:
    """What a finished run found.

    Args:
        path: Its folder.

    Example:
        predictions = read_run("runs/qwen").predictions
    """
    folder = Path(path)
    if not is_run(folder):
        raise InputError(f"{folder} is not the folder of a run: it has no {RECORD}.")
    record = _read_record(folder)
    if not (folder / RESULT).is_file():
        raise InputError(f"The run in {folder} is not finished. Run its command again, or leave it out.")
    rows, _ = parse_json_sequence(read_text(folder / PREDICTIONS), str(folder / PREDICTIONS))
    try:
        predictions = {row["id"]: row["prediction"] for row in rows}
    except (LookupError, TypeError):
        raise InputError(f"{folder / PREDICTIONS} is damaged. Run the run's command again.") from None
    result = read_json(folder / RESULT)
    return FinishedRun(record["name"], result, record["scoring"], predictions, record)


class RunFolder:
    """Writes a run. All but `check` must be called while the log is open, since that holds the lock."""

    def __init__(self, path: FilePath) -> None:
        self.path = Path(path).expanduser()
        self.log_path = self.path / LOG
        for name in FILES:
            check_output(self.path / name)
        if is_run(self.path):
            _read_record(self.path)
        elif taken := [name for name in (PREDICTIONS, RESULT, REPORT) if (self.path / name).exists()]:
            raise InputError(
                f"{self.path} is not the folder of a run, and its {taken[0]} would be overwritten. "
                f"Change {option_text('output')}.",
                option="output",
            )

    def check(self, log: AnswerLog, record: Mapping[str, Any]) -> None:
        """A folder with no answer yet may change in any way, as when a model's name was mistyped."""
        if not (is_run(self.path) and len(log)):
            return
        before = _read_record(self.path)
        stored, wanted = before["method"], json.loads(json_text(record["method"]))
        was_pilot = before["scoring"].get("limit") not in (None, record["scoring"]["limit"])
        if stored.get("strategy") == "whole" and (was_pilot or not self._is_finished):
            # A text turned out too long. Those that fit are asked alike under every strategy.
            window = () if stored.get("context_tokens") else ("context_tokens", "counted_in")
            stored |= {name: wanted[name] for name in ("strategy", "frames", *window)}
        check_same_settings(self.path, stored, wanted)

    def begin(self, log: AnswerLog, record: Mapping[str, Any]) -> None:
        """A finished run stays whole until the next one has all of its answers."""
        self.check(log, record)
        if not (self._is_finished and len(log)):
            self._write_record(record)

    def write_predictions(self, record: Mapping[str, Any], predictions: Mapping[str, str]) -> None:
        self._write_record(record)
        write_rows(self.path / PREDICTIONS, ["id", "prediction"], predictions.items())

    def write_result(self, comparison: Comparison) -> None:
        write_text(self.path / REPORT, comparison.to_html())
        write_text(self.path / RESULT, json_text(comparison.to_dict()) + "\n")

    @property
    def _is_finished(self) -> bool:
        return (self.path / RESULT).exists()

    def _write_record(self, record: Mapping[str, Any]) -> None:
        for name in (RESULT, REPORT, PREDICTIONS):
            (self.path / name).unlink(missing_ok=True)
        write_text(self.path / RECORD, json_text({"format": _FORMAT, **record}) + "\n")


def _read_record(folder: Path) -> dict[str, Any]:
    record = read_json(folder / RECORD)
    if isinstance(record, dict) and "versions" in record and record.get("format", _FORMAT) != _FORMAT:
        raise InputError(f"{folder / RECORD} has format {shown(record['format'])}. Upgrade orchid-eval.")
    if not (isinstance(record, dict) and all(isinstance(record.get(name), dict) for name in _SECTIONS)):
        raise InputError(f"{folder / RECORD} was not written by orchid-eval run. Name another folder.")
    return record
