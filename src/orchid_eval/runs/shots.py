"""Draw solved examples from the train split, to show before the scored one."""

import random
from collections.abc import Sequence
from itertools import islice, zip_longest

from ..corpora.corpus import Row
from ..scoring.core.columns import grouped
from ..scoring.core.errors import InputError, option_text, warn
from ..scoring.stance.labels import STANCE_WORDS
from ..tasks.catalog import Task
from .prompts import Shot, input_field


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
        rows = random.Random(seed).sample(train.rows, len(train.rows))
        self._pools = list(grouped((row.get("label") or row.get("stance") for row in rows), rows).values())
        self._has_warned = False

    def for_example(self, example: Row, references: Sequence[str]) -> list[Shot]:
        """No shot is of the example's debate, has its input, or holds one of `references`."""
        apart = [
            list(islice((row for row in pool if self._is_apart(row, example, references)), self._count))
            for pool in self._pools
        ]
        chosen = [row for rows in zip_longest(*apart) for row in rows if row][: self._count]
        if len(chosen) < self._count:
            raise InputError(
                f"The train split of {self._task.name} has only {len(chosen)} examples that are apart from "
                f"{example['id']}. Lower {option_text('shots')}.",
                option="shots",
            )
        if min(map(len, apart)) < self._count // len(apart) and not self._has_warned:
            self._has_warned = True
            warn(f"The shots of {example['id']} are not balanced: the train split has too few of one stance.")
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
