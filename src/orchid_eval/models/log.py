"""The log of a model's answers: one JSON line a call, appended as it returns. It is a stored format."""

import hashlib
import json
import threading
from collections.abc import Mapping
from contextlib import AbstractContextManager, ExitStack
from dataclasses import asdict, fields
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from ..scoring.core.errors import InputError, option_text, shown, warn
from .model import Answer, Messages, Model

_FORMAT = 1
_ANSWER_FIELDS = [field.name for field in fields(Answer)]


class Request(NamedTuple):
    """`step` tells an example's calls apart, so that the same messages can be asked twice."""

    example: str
    step: str
    messages: Messages

    @property
    def key(self) -> bytes:
        return hashlib.sha256(json.dumps(self, sort_keys=True).encode()).digest()[:16]


class AnswerLog(AbstractContextManager["AnswerLog"]):
    """Answers by request, for one model. Only their places in the file are kept in memory.

    Args:
        path: The file. It is made if need be, and one process at a time may write it.
        model: A log that holds answers under other settings is refused.
        read_only: Take no lock, and change nothing.

    Example:
        with AnswerLog(Path("answers.jsonl"), model) as log:
            results = ask(model, log, jobs, Usage())
    """

    def __init__(self, path: Path, model: Model, *, read_only: bool = False) -> None:
        self.path = path
        self._header = {"settings": json.loads(json.dumps(model.settings)), "origin": model.origin}
        self._model = model
        self._places: dict[bytes, int] = {}
        self._past_the_limit: set[bytes] = set()
        self._failed: set[bytes] = set()
        self._access = threading.Lock()
        with ExitStack() as stack:
            if not read_only:
                path.parent.mkdir(parents=True, exist_ok=True)
                try:
                    stack.enter_context(FileLock(path.with_name(f".{path.name}.lock"), timeout=0))
                except Timeout:
                    raise InputError(
                        f"Another process is writing {path}. Wait for it, or change {option_text('output')}."
                    ) from None
            if not read_only or path.exists():
                self._file = stack.enter_context(path.open("rb" if read_only else "a+b"))
                self._read(read_only)
            self._opened = stack.pop_all()

    def __len__(self) -> int:
        return len(self._places.keys() | self._past_the_limit)

    def find(self, request: Request) -> Answer | None:
        if (place := self._places.get(request.key)) is None:
            return None
        with self._access:
            self._file.seek(place)
            return _answer(json.loads(self._file.readline()))

    def has_failed(self, request: Request) -> bool:
        """Whether the request failed before the log was opened."""
        return request.key in self._failed

    def add(self, request: Request, outcome: Answer | Exception) -> None:
        """Any thread may call this. Once it returns, killing the process loses nothing."""
        result = asdict(outcome) if isinstance(outcome, Answer) else {"error": str(outcome)}
        record = {"format": _FORMAT, "example": request.example, "step": request.step, **result}
        record |= {"time": datetime.now(UTC).isoformat(timespec="seconds"), **self._header}
        line = json.dumps(record | {"messages": request.messages}, ensure_ascii=False) + "\n"
        with self._access:
            place = self._file.seek(0, 2)
            self._file.write(line.encode("utf-8", "backslashreplace"))
            self._file.flush()
            if isinstance(outcome, Answer):
                self._places[request.key] = place

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, KeyboardInterrupt):
            error.add_note(f"The answers so far are in {self.path}. Run the same command to go on.")
        with self._access:
            self._opened.close()

    def _read(self, read_only: bool) -> None:
        damaged, origins, place, line = [], set(), 0, b"\n"
        self._file.seek(0)
        for number, line in enumerate(self._file, 1):
            try:
                origins |= self._index(json.loads(line), place)
            except InputError:
                raise
            except (ValueError, LookupError, TypeError):
                # A last line without its end was being written when the process was killed.
                if not line.endswith(b"\n") and b'{"format":'.startswith(line[:10]):
                    line = b"\n"
                    if not read_only:
                        self._file.truncate(place)
                    break
                damaged += [number] if line.strip() else []
            place += len(line)
        if damaged and not (len(self) or self._failed):
            raise InputError(f"{self.path} is not a log of answers. Change {option_text('output')}.")
        if not (line.endswith(b"\n") or read_only):
            self._file.write(b"\n")
        if damaged:
            warn(f"{self.path}: line {damaged[0]} is damaged ({len(damaged)} in all), and is left unread.")
        if others := sorted(origins - {self._model.origin} if self._model.is_identified else origins):
            warn(
                f"{self.path} holds earlier answers from {others[0]}, which are reused. "
                f"If the model is no longer the same, change {option_text('output')}."
            )

    def _index(self, record: Any, place: int) -> set[str]:
        """Returns the origin, if the record is an answer."""
        if record["format"] != _FORMAT:
            raise InputError(f"{self.path} has format {shown(record['format'])}. Upgrade orchid-eval.")
        key = Request(record["example"], record["step"], record["messages"]).key
        if "error" in record:
            self._failed.add(key)
            return set()
        answer, settings, limit = _answer(record), record["settings"], self._model.max_tokens
        # A window that is given later brings a limit, which changes only the answers that reach it.
        is_newly_limited = limit and self._model.has_default_limit and settings["max_tokens"] is None
        if is_newly_limited:
            settings = settings | {"max_tokens": limit}
        check_same_settings(self.path, settings, self._header["settings"])
        size = answer.output_tokens or len(answer.written) + len(answer.reasoning or "")
        if is_newly_limited and (answer.finish == "length" or size > settings["max_tokens"]):
            self._past_the_limit.add(key)
        else:
            self._places[key] = place
        return {record["origin"]}


def check_same_settings(place: Path, stored: Mapping[str, Any], wanted: Mapping[str, Any]) -> None:
    """Refuse to add answers to those that `place` holds under other settings, and name what differs."""
    if stored == wanted:
        return
    changes = [
        f"{name} was {shown(stored.get(name), 90)} and is now {shown(wanted.get(name), 90)}"
        for name in {**stored, **wanted}
        if stored.get(name) != wanted.get(name)
    ]
    if changes:
        raise InputError(
            f"{place} holds answers under other settings: {'; '.join(changes)}. "
            f"Go back to those, or change {option_text('output')}."
        )


def _answer(record: Any) -> Answer:
    return Answer(**{name: record[name] for name in _ANSWER_FIELDS})
