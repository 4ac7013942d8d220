"""Put a study's questions to a model: each item and aspect, in both orders, and once more if need be."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from ...models.asking import Job, ask
from ...models.log import AnswerLog, Request
from ...models.model import Answer, Model
from ...models.usage import Usage
from ...scoring.core.errors import InputError, option_error, option_text
from ..debate_sides import side_of
from ..study import Aspect, Document, Item, Study, Verdict
from .prompts import Prompts
from .reading import read_reason, read_side, read_verdict


class Reply(NamedTuple):
    """`value` is None if neither try could be read."""

    value: Any
    reason: str
    tries: int


class Judged(NamedTuple):
    """The replies on one aspect of an item: one for each of `orders`."""

    item: Item
    aspect: Aspect
    replies: list[Reply]

    @property
    def is_blank(self) -> bool:
        return any(reply.value is None for reply in self.replies)

    @property
    def verdicts(self) -> list[Verdict]:
        """Each order's, by the positions in the item. Not for a blank."""
        return [
            reply.value._replace(
                **{
                    role: self.item.systems.index(order[position])
                    for role in ("best", "worst")
                    if (position := getattr(reply.value, role)) is not None
                }
            )
            for order, reply in zip(orders(self.item), self.replies, strict=True)
        ]

    @property
    def verdict(self) -> Verdict:
        """What the orders agree on. A best or a worst that flips is a tie."""
        return Verdict(*(one[0] if len(set(one)) == 1 else None for one in zip(*self.verdicts, strict=True)))


class JudgedSide(NamedTuple):
    document: Document
    system: str
    reply: Reply


def orders(item: Item) -> list[tuple[str, ...]]:
    """As planned, and reversed. In the second, no summary keeps its place."""
    if len(item.systems) == 1:
        return [item.systems]
    other = list(reversed(item.systems))
    if len(other) % 2:
        middle = len(other) // 2
        other.insert(middle + 1, other.pop(middle))
    return [item.systems, tuple(other)]


class _Query(NamedTuple):
    """One prompt, built only when it is needed, since each holds a whole source."""

    example: str
    prompt: Callable[[], str]
    read: Callable[[Answer], Any]


class Questioning:
    def __init__(self, study: Study, model: Model) -> None:
        if model.kind != "chat":
            raise option_error("model", f"must be a chat model to judge, not this {model.kind}.")
        self._study, self._model, self._prompts = study, model, Prompts(study)
        self._asked = [(item, aspect) for item in study.items for aspect in study.aspects]
        documents = {item.document.name: item.document for item in study.items}.values()
        are_sides = all(map(side_of, documents))
        self._sides = [(one, system) for one in documents for system in one.summaries if are_sides]

    def first_requests(self) -> Iterator[Request]:
        """Every request but those that follow an unreadable answer."""
        return (self._request(query, 1) for query in self._queries())

    def check_window(self) -> None:
        """Refuse now what would fail after much was paid for. Sources are not cut: raters see them whole."""
        chats = ((query.example, self._request(query, 2).messages) for query in self._queries())
        if misfit := self._model.misfit(chats):
            raise InputError(f"{misfit} Lower {option_text('max_tokens')}, or take a longer window.")

    def ask(self, log: AnswerLog, usage: Usage) -> tuple[list[Judged], list[JudgedSide]]:
        jobs = {query.example: self._job(query) for query in self._queries()}
        replies = ask(self._model, log, jobs, usage)
        judged = [
            Judged(item, aspect, [replies[query.example] for query in self._item_queries(item, aspect)])
            for item, aspect in self._asked
        ]
        return judged, [JudgedSide(*side, replies[self._side_query(*side).example]) for side in self._sides]

    def _queries(self) -> Iterator[_Query]:
        for item, aspect in self._asked:
            yield from self._item_queries(item, aspect)
        yield from (self._side_query(*side) for side in self._sides)

    def _item_queries(self, item: Item, aspect: Aspect) -> list[_Query]:
        # Not named by the item's code, so that a larger plan of the same texts reuses the log.
        return [
            _Query(
                f"{aspect.name} of {list(order)} on {item.document.name}",
                partial(self._prompts.item, item.document, order, aspect),
                partial(read_verdict, study=self._study, aspect=aspect),
            )
            for order in orders(item)
        ]

    def _side_query(self, document: Document, system: str) -> _Query:
        example = f"side of {system!r} on {document.name}"
        return _Query(example, partial(self._prompts.side, document, system), read_side)

    def _request(self, query: _Query, attempt: int) -> Request:
        prompt = query.prompt() if attempt == 1 else self._prompts.again(query.prompt())
        return Request(query.example, f"try {attempt}", [{"role": "user", "content": prompt}])

    def _job(self, query: _Query) -> Job[Reply]:
        for attempt in (1, 2):
            (answer,) = yield [self._request(query, attempt)]
            if (value := query.read(answer)) is not None:
                break
        return Reply(value, read_reason(answer), attempt)
