"""Ask a model what the log lacks, for many examples at once.

An example's work is a generator, a job: it yields a list of requests, is sent their answers, and at last
returns its result. So a job with several steps is written in order, and resumes by running again.

Whose fault a failure is follows from what the other examples get. After a failure, the next examples come
from far apart, since neighbours often share a topic or a length. If those fail too, the run stops.
"""

import re
import threading
from collections import deque
from collections.abc import Generator, Iterator, Mapping
from contextvars import copy_context
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeVar

from ..scoring.core.errors import InputError, option_text
from ..scoring.encoders.progress import progress_bar
from .log import AnswerLog
from .model import Answer, CallError, Model, RejectionError, Request
from .usage import Usage

Outcome = TypeVar("Outcome")
Job = Generator[list[Request], list[Answer], Outcome]

# So many examples that fail in a row mean that the fault is not theirs.
_FAILURES_IN_A_ROW = 10
# Fewer failures are enough to stop, if they are rejections by a server that has answered nothing.
_REJECTIONS_AT_THE_START = 3
# Jumps by this share of the list land evenly across it, however many are taken.
_GOLDEN_STEP = 0.618
# A local model sorts this many batches' worth of requests by length.
_SORTED_BATCHES = 32
# These words decide only whether an error comes with advice.
_TOO_LONG = re.compile(r"context.(length|size|window)|too (long|large)|maximum.{0,30}length", re.IGNORECASE)


class UnansweredError(OSError):
    """Some examples have no answer. The others are in the log."""


def ask(
    model: Model,
    log: AnswerLog,
    jobs: Mapping[str, Job[Outcome]],
    usage: Usage,
    *,
    empty: Outcome | None = None,
    too_long_advice: str = "",
) -> dict[str, Outcome]:
    """Return each job's result, in the jobs' order. A failure leaves no result at all.

    The model is asked only what `log` lacks, and every answer is added to `usage`. With the model's
    `failed_as_empty`, a job whose request fails is sent an empty answer, and a job that raises CallError has
    the result `empty`. `too_long_advice` joins the error if a prompt seems too long for the server.

    Raises:
        UnansweredError: Once every other job is done, or after ten failures in a row.
        InputError: At once, if no request can succeed, as with a bad key.
    """
    with progress_bar("Asking", len(jobs), "examples") as bar:
        asking = _Asking(model, log, jobs, usage, bar)
        asking.run()
        while model.failed_as_empty and asking.failures and asking.others_were_answered:
            asking.count_failures_as_empty(empty)
            asking.run()
    if asking.failures:
        raise asking.error(len(jobs), too_long_advice) from asking.failures[0][1].__cause__
    return {example: asking.results[example] for example in jobs}


@dataclass
class _Waiting:
    """A job, and the answers to its latest requests so far."""

    example: str
    job: Job[Any]
    answers: list[Any] = field(default_factory=list)


class _Call(NamedTuple):
    """A request, with the job that waits for it and its position among that job's requests.

    When a job itself raises a CallError, a call without a job stands for that example among the failures.
    """

    request: Request
    waiting: _Waiting | None = None
    position: int = 0


_Reply = tuple[list[_Call], list[Answer] | BaseException]


class _Asking:
    """Jobs advance in the caller's thread. Other threads only call the model and write the log."""

    def __init__(
        self, model: Model, log: AnswerLog, jobs: Mapping[str, Job[Any]], usage: Usage, bar: Any
    ) -> None:
        self.results: dict[str, Any] = {}
        self.failures: list[tuple[_Call, CallError]] = []
        self._model, self._log, self._usage, self._bar = model, log, usage, bar
        self._unstarted = deque(jobs.items())
        self._unsent: deque[_Call] = deque()
        self._fatal_error: BaseException | None = None
        self._failures_in_a_row, self._most_failures = 0, _FAILURES_IN_A_ROW
        self._model_has_answered = False
        # Its length in characters. Answers from the log count too, and it is None until there is one.
        self._longest_answered_prompt: int | None = None
        self._jumps = 0

    def run(self) -> None:
        for calls, outcome in self._threaded() if self._model.is_threaded else self._batched():
            self._usage.asked += len(calls)
            if isinstance(outcome, list):
                self._failures_in_a_row, self._model_has_answered = 0, True
                for call, answer in zip(calls, outcome, strict=True):
                    self._deliver(call, answer)
            elif isinstance(outcome, CallError):
                for call in calls:
                    self._fail(call, outcome)
            else:
                self._fatal_error = self._fatal_error or outcome
        if self._fatal_error:
            raise self._fatal_error

    @property
    def has_given_up(self) -> bool:
        return self._failures_in_a_row >= self._most_failures

    @property
    def others_were_answered(self) -> bool:
        """Whether the failures are the examples' own, and the model and its settings are not to blame."""
        return self._longest_answered_prompt is not None and not self.has_given_up

    def error(self, examples: int, too_long_advice: str) -> Exception:
        """Return the error that says why some examples have no answer, and what to do."""
        call, error = self.failures[-1 if self.has_given_up else 0]
        said, is_examples_fault = str(error).rstrip("."), self.others_were_answered
        is_longest = is_examples_fault and _size(call.request) > (self._longest_answered_prompt or 0)
        seems_too_long = _TOO_LONG.search(said) or (isinstance(error, RejectionError) and is_longest)
        advice = f" {too_long_advice}".rstrip() if seems_too_long else ""
        kept = f" {self._log.path} keeps {len(self._log):,} answers; the same command asks only for the rest."
        if isinstance(error, RejectionError) and not is_examples_fault:
            which, kept = ("the latest requests", kept) if len(self._log) else ("every request so far", "")
            cause = f"The server rejected {which}, so nothing is scored. It said:\n  {said}"
            return InputError("\n".join(filter(None, [cause, advice.strip(), error.advice, kept.strip()])))
        if is_examples_fault:
            kept += f" To score what fails again as empty, add {option_text('failed_as_empty', True)}."
        stopped = f" It stopped after {_FAILURES_IN_A_ROW} failures in a row." if self.has_given_up else ""
        return UnansweredError(
            f"{examples - len(self.results):,} of {examples:,} examples have no answer, so nothing is "
            f"scored. Among them is example {call.request.example}: {said}.{stopped}{advice}{kept}"
        )

    def count_failures_as_empty(self, empty: object) -> None:
        failures, self.failures = self.failures, []
        for call, error in failures:
            if call.waiting is None:
                self.results[call.request.example] = empty
            self._deliver(call, Answer(str(error), finish="failure"))

    def _fail(self, call: _Call, error: CallError) -> None:
        self.failures.append((call, error))
        # An example counts once, so that those which always fail cannot keep a resumed run from the others.
        self._failures_in_a_row += call.request.example not in self._log.failed_examples
        self._log.failed_examples.add(call.request.example)
        is_hopeless = isinstance(error, RejectionError) and not self._model_has_answered
        self._most_failures = _REJECTIONS_AT_THE_START if is_hopeless else _FAILURES_IN_A_ROW

    @property
    def _is_stopping(self) -> bool:
        return self.has_given_up or self._fatal_error is not None

    def _room_beside(self, in_flight: int) -> int:
        """After a failure, no more is sent than it takes to learn whether everything fails."""
        most = self._model.concurrency
        if self._failures_in_a_row:
            most = min(most, self._most_failures - self._failures_in_a_row)
        return max(most - in_flight, 0)

    def _batched(self) -> Iterator[_Reply]:
        while calls := self._take(self._model.concurrency * _SORTED_BATCHES):
            for batch in self._model.batches([call.request for call in calls]):
                if self._is_stopping:
                    return
                yield self._send([calls[position] for position in batch])

    def _threaded(self) -> Iterator[_Reply]:
        """After an error, this still waits for the calls in flight, which are paid for. Ctrl-C does not."""
        replies: SimpleQueue[_Reply] = SimpleQueue()
        in_flight = 0

        def send(call: _Call) -> None:
            try:
                replies.put(self._send([call]))
            except BaseException as error:
                replies.put(([call], error))

        while True:
            for call in self._take(self._room_beside(in_flight)):
                # The context holds the front end's wording of options.
                threading.Thread(target=copy_context().run, args=(send, call), daemon=True).start()
                in_flight += 1
            if not in_flight:
                return
            yield replies.get()
            in_flight -= 1

    def _send(self, calls: list[_Call]) -> _Reply:
        try:
            answers = self._model.answer([call.request for call in calls])
        except CallError as error:
            for call in calls:
                self._log.add(call.request, error)
            return calls, error
        for call, answer in zip(calls, answers, strict=True):
            self._log.add(call.request, answer)
        return calls, answers

    def _take(self, most: int) -> list[_Call]:
        """Return the next calls. Jobs start only when there is room for them, so few are open at a time."""
        while self._unstarted and len(self._unsent) < most and not self._is_stopping:
            self._advance(self._next_job(), None)
        count = 0 if self._is_stopping else min(most, len(self._unsent))
        return [self._unsent.popleft() for _ in range(count)]

    def _next_job(self) -> _Waiting:
        """Take the jobs in order, but jump about while it is unknown whether the model answers at all."""
        position = 0
        if self._model.is_threaded and (self._failures_in_a_row or not self._model_has_answered):
            position = int(len(self._unstarted) * (self._jumps * _GOLDEN_STEP % 1))
            self._jumps += 1
        waiting = _Waiting(*self._unstarted[position])
        del self._unstarted[position]
        return waiting

    def _deliver(self, call: _Call, answer: Answer) -> None:
        self._count(call.request, answer)
        if waiting := call.waiting:
            waiting.answers[call.position] = answer
            if all(waiting.answers):
                self._advance(waiting, waiting.answers)

    def _count(self, request: Request, answer: Answer) -> None:
        self._usage.add(self._model, request, answer)
        if answer.finish != "failure":
            self._longest_answered_prompt = max(self._longest_answered_prompt or 0, _size(request))

    def _advance(self, waiting: _Waiting, answers: Any) -> None:
        """Run the job until it needs an answer that the log lacks."""
        try:
            while answers is None or all(answers):
                requests = [self._model.as_sent(request) for request in waiting.job.send(answers)]
                waiting.answers = answers = [self._log.find(request) for request in requests]
                for position, (request, answer) in enumerate(zip(requests, answers, strict=True)):
                    if answer is None:
                        self._unsent.append(_Call(request, waiting, position))
                    else:
                        self._count(request, answer)
                        self._usage.reused += 1
        except StopIteration as done:
            self.results[waiting.example] = done.value
            self._bar.update()
        except CallError as error:
            self.failures.append((_Call(Request(waiting.example, "", [])), error))
        except InputError as error:
            self._fatal_error = self._fatal_error or error


def _size(request: Request) -> int:
    return sum(len(message["content"]) for message in request.messages)
