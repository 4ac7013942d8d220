"""Draw solved examples from the train split, to show before the scored one."""

import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from ..corpora.corpus import Row
from ..scoring.core.errors import InputError, option_text
from ..tasks.catalog import Task
from .prompts import STANCE_WORDS, Shot, input_field


class Shots:
    """The same shots for every example, but for those that would give its answer away.

    Args:
        train: The train split of the task.
        count: How many. Stances, or sides, take turns.
        seed: Of the draw.
        field: What a shot shows as its input, if not the task's usual field.
    """

    def __init__(self, train: Task, count: int, seed: int, field: str | None = None) -> None:
        self._task, self._count, self._seed = train, count, seed
        self._input = input_field(train.name)
        self._field = field or self._input
        by_stance = defaultdict(list)
        for row in random.Random(seed).sample(train.rows, len(train.rows)):
            by_stance[row.get("label") or row.get("stance")].append(row)
        self._pools = list(by_stance.values())

    def for_example(self, example: Row, references: Sequence[str]) -> list[Shot]:
        """No shot is of the example's debate, has its input, or holds one of `references`."""
        chosen: list[Row] = []
        for turn, pool in enumerate(self._pools):
            share = len(range(turn, self._count, len(self._pools)))
            chosen += islice((row for row in pool if self._is_apart(row, example, references)), share)
        if len(chosen) < self._count:
            raise InputError(
                f"The train split of {self._task.name} has only {len(chosen)} balanced shots that are apart "
                f"from example {example['id']}. Lower {option_text('shots')}.",
                option="shots",
            )
        random.Random(self._seed).shuffle(chosen)
        return [(row | {self._input: row[self._field]}, self._answer(row)) for row in chosen]

    def _answer(self, row: Row) -> str:
        return STANCE_WORDS[row["label"]] if self._task.is_stance else str(row["summary"])

    def _is_apart(self, row: Row, example: Row, references: Sequence[str]) -> bool:
        """Both corpora repeat some texts under other ids."""
        texts = (row[self._input], self._answer(row))
        return (
            row.get("debate_id", row["id"]) != example.get("debate_id", example["id"])
            and row[self._input] != example[self._input]
            and not any(reference and reference in text for reference in references for text in texts)
        )
