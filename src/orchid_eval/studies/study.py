"""What a study asks, and of which texts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

Kind = Literal["bws", "likert"]
LETTERS = "ABCDEFGH"
TIE = "tie"


class Rules(NamedTuple):
    kind: Kind
    language: str
    instructions: str
    raters_per_item: int
    items_per_rater: int | None
    allow_ties: bool
    lowest: int
    highest: int
    seed: int


class Aspect(NamedTuple):
    name: str  # in results
    label: str  # for raters, in their language
    guidance: str


class Document(NamedTuple):
    name: str
    source: str
    summaries: dict[str, str]  # by system


class Item(NamedTuple):
    """One screen: a source, and summaries in the order shown. Raters see the code, never the systems."""

    code: str
    document: Document
    systems: tuple[str, ...]

    @property
    def summaries(self) -> list[str]:
        return [self.document.summaries[system] for system in self.systems]

    def system_at(self, position: int | None) -> str | None:
        return None if position is None else self.systems[position]


class Question(NamedTuple):
    """One choice that a rater makes on each item."""

    aspect: Aspect
    role: Literal["best", "worst", "rating"]
    choices: tuple[str, ...]

    @property
    def field(self) -> str:
        """Its name in a form, and its column in a sheet."""
        return f"{self.role}_{self.aspect.name}"


class Verdict(NamedTuple):
    """The answer on one aspect: a rating, or the positions of the best and worst. A tie has none of them."""

    best: int | None = None
    worst: int | None = None
    rating: int | None = None


class InvalidAnswer(NamedTuple):
    """A sheet's cells that give no verdict."""

    problem: str  # with the file and the line
    choices: list[str]  # one for each question on the aspect


class Judgment(NamedTuple):
    """One rater's verdict on one aspect of an item. An answer is a rater's judgments on all aspects."""

    item: Item
    rater: str
    aspect: str
    verdict: Verdict
    answered_at: str | None = None
    seconds: float | None = None
    invalid: InvalidAnswer | None = None

    @property
    def is_tie(self) -> bool:
        return self.verdict == Verdict() and not self.invalid


@dataclass(frozen=True)
class Study:
    rules: Rules
    aspects: list[Aspect]
    items: list[Item]

    @property
    def size(self) -> int:
        """How many summaries an item shows."""
        return len(self.items[0].systems)

    @property
    def letters(self) -> str:
        """What raters call an item's summaries. A summary on its own needs no letter."""
        return LETTERS[: self.size] if self.size > 1 else ""

    @property
    def answers_planned(self) -> int:
        return len(self.items) * self.rules.raters_per_item

    @cached_property
    def items_by_code(self) -> dict[str, Item]:
        return {item.code: item for item in self.items}

    def questions_on(self, aspect: Aspect) -> list[Question]:
        if self.rules.kind == "likert":
            points = range(self.rules.lowest, self.rules.highest + 1)
            return [Question(aspect, "rating", tuple(map(str, points)))]
        letters = tuple(self.letters)
        if self.size == 2:
            return [Question(aspect, "best", (*letters, TIE) if self.rules.allow_ties else letters)]
        return [Question(aspect, "best", letters), Question(aspect, "worst", letters)]

    @property
    def questions(self) -> list[Question]:
        return [question for aspect in self.aspects for question in self.questions_on(aspect)]
