"""Ask a model what the log lacks, for many examples at once.

An example's work is a generator, a job: it yields a list of requests, is sent their answers, and at last
returns its result. So a job with several steps is written in order, and resumes by running again.
"""

import threading
from collections import deque
from collections.abc import Generator, Iterator, Mapping
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any, TypeVar

from ..scoring.core.errors import InputError
from ..scoring.encoders.progress import progress_bar
from .log import AnswerLog, Request
from .model import Answer, CallError, Model
from .usage import Usage

Result = TypeVar("Result")
Job = Generator[list[Request], list[Answer], Result]

# So many new failures in a row mean that the fault is not the examples'.
_FAILURES_IN_A_ROW = 10
# A local model sorts this many batches' worth of requests by length.
_SORTED_BATCHES = 32


class UnansweredError(OSError):
    """Some examples have no answer. The others are in the log."""

    # Why the first of them failed.
    reason = ""


def ask(model: Model, log: AnswerLog, jobs: Mapping[str, Job[Result]], usage: Usage) -> dict[str, Result]:
    """Each job's result, in the jobs' order. A failure leaves no result at all.

    Args:
        model: Is asked only what `log` lacks.
        log: Takes each answer as it arrives.
        jobs: By example. A job may raise CallError to fail alone.
        usage: Every answer is added to it, whether asked for or found in the log.

    Raises:
        UnansweredError: Once every other job is done, or after ten failures in a row.
        InputError: At once, if no request can succeed, as with a bad key.

    Example:
        def job(example, text):
            (answer,) = yield [Request(example, "answer", [{"role": "user", "content": text}])]
            return answer.text

        results = ask(model, log, {"a": job("a", "Bonjour")}, Usage())
    """
    with progress_bar("Asking", len(jobs), "examples") as bar:
        asking = _Asking(model, log, jobs, usage, bar)
        asking.run()
    if len(asking.results) < len(jobs):
        example, error = next(iter(asking.failures.items()))
        stopped = f" It stopped after {_FAILURES_IN_A_ROW} failures in a row." if asking.has_given_up else ""
        unanswered = UnansweredError(
            f"{len(jobs) - len(asking.results):,} of {len(jobs):,} examples have no answer, so nothing is "
            f"scored.{stopped} The first to fail was {example}: {str(error).rstrip('.')}. {log.path} keeps "
            f"{len(log):,} answers; run the same command again to ask only for the rest."
        )
        unanswered.reason = str(error)
        raise unanswered from error.__cause__
    return {example: asking.results[example] for example in jobs}


@dataclass
class _Waiting:
    """A job, and the answers to its latest requests so far."""

    example: str
    job: Job[Any]
    answers: list[Any] = field(default_factory=list)


@dataclass
class _Call:
    waiting: _Waiting
    position: int
    request: Request


_Reply = tuple[list[_Call], list[Answer] | BaseException]


class _Asking:
    """Jobs advance in the caller's thread. Other threads only call the model and write the log."""

    def __init__(
        self, model: Model, log: AnswerLog, jobs: Mapping[str, Job[Any]], usage: Usage, bar: Any
    ) -> None:
        self.results: dict[str, Any] = {}
        self.failures: dict[str, CallError] = {}
        self._usage = usage
        self.has_given_up = False
        self._model, self._log, self._bar = model, log, bar
        self._unstarted = iter(jobs.items())
        self._unsent: deque[_Call] = deque()
        self._failures_in_a_row = 0
        self._fault: BaseException | None = None

    def run(self) -> None:
        for calls, outcome in self._threaded() if self._model.is_threaded else self._batched():
            if isinstance(outcome, list):
                self._failures_in_a_row = 0
                for call, answer in zip(calls, outcome, strict=True):
                    self._deliver(call, answer)
            elif isinstance(outcome, CallError):
                for call in calls:
                    self.failures.setdefault(call.waiting.example, outcome)
                    # Requests that always fail must not keep a resumed run from the others.
                    self._failures_in_a_row += not self._log.has_failed(call.request)
                self.has_given_up |= self._failures_in_a_row >= _FAILURES_IN_A_ROW
            else:
                self._fault = self._fault or outcome
        if self._fault:
            raise self._fault

    @property
    def _is_stopping(self) -> bool:
        return self.has_given_up or self._fault is not None

    def _batched(self) -> Iterator[_Reply]:
        while calls := self._take(self._model.concurrency * _SORTED_BATCHES):
            for batch in self._model.batches([call.request.messages for call in calls]):
                if self._is_stopping:
                    return
                yield self._send([calls[position] for position in batch])

    def _threaded(self) -> Iterator[_Reply]:
        """After a fault it still waits for the calls in flight, which are paid for. Ctrl-C does not wait."""
        replies: SimpleQueue[_Reply] = SimpleQueue()
        in_flight = 0

        def send(call: _Call) -> None:
            try:
                replies.put(self._send([call]))
            except BaseException as error:
                replies.put(([call], error))

        while True:
            for call in self._take(self._model.concurrency - in_flight):
                # The context holds the front end's wording of options.
                threading.Thread(target=copy_context().run, args=(send, call), daemon=True).start()
                in_flight += 1
            if not in_flight:
                return
            yield replies.get()
            in_flight -= 1

    def _send(self, calls: list[_Call]) -> _Reply:
        try:
            answers = self._model.answer([call.request.messages for call in calls])
        except CallError as error:
            for call in calls:
                self._log.add(call.request, error)
            return calls, error
        for call, answer in zip(calls, answers, strict=True):
            self._log.add(call.request, answer)
        return calls, answers

    def _take(self, most: int) -> list[_Call]:
        """Jobs start only when there is room for their requests, so few are open at a time."""
        with suppress(StopIteration):
            while len(self._unsent) < most and not self._is_stopping:
                self._advance(_Waiting(*next(self._unstarted)), None)
        count = 0 if self._is_stopping else min(most, len(self._unsent))
        return [self._unsent.popleft() for _ in range(count)]

    def _deliver(self, call: _Call, answer: Answer) -> None:
        self._usage.add(call.request, answer, self._model.room)
        call.waiting.answers[call.position] = answer
        if all(call.waiting.answers):
            self._advance(call.waiting, call.waiting.answers)

    def _advance(self, waiting: _Waiting, answers: Any) -> None:
        """Runs the job until it needs an answer that the log lacks."""
        try:
            while answers is None or all(answers):
                requests = waiting.job.send(answers)
                waiting.answers = answers = [self._log.find(request) for request in requests]
                for position, (request, answer) in enumerate(zip(requests, answers, strict=True)):
                    if answer is None:
                        self._unsent.append(_Call(waiting, position, request))
                    else:
                        self._usage.add(request, answer, self._model.room)
                        self._usage.reused += 1
        except StopIteration as done:
            self.results[waiting.example] = done.value
            self._bar.update()
        except CallError as error:
            self.failures[waiting.example] = error
        except InputError as error:
            self._fault = self._fault or error
