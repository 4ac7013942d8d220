"""Draw solved examples from the train split, to show before the scored one."""

import random
from itertools import islice, zip_longest

from ..files.cells import cell_text, name_key
from ..models.model import Messages
from ..scoring.core.columns import grouped
from ..scoring.core.errors import InputError, option_text, warn
from ..tasks.examples import Example
from ..tasks.loading import TaskSplit
from ..tasks.prompts import Prompt


class Shots:
    """The same shots for every example, except for those that would give its answer away.

    Args:
        task: The scored split. The shots come from the train split of its task.
        prompt: How each shot is asked.
        count: How many shots an example gets. Classes, or the sides of a debate, take turns.
        seed: The seed of the draw.
        shown_field: What a shot shows as its text, if that is not its source.
    """

    def __init__(
        self, task: TaskSplit, prompt: Prompt, count: int, seed: int, shown_field: str | None
    ) -> None:
        self._task, self._train = task, task.train
        self._count, self._seed, self._shown_field = count, seed, shown_field
        self._words = task.words
        # The train split may spell its columns in another way, or lack one.
        origin = f"For the train split of {task.name}, the prompt"
        self._prompt = self._train.prompt_of(prompt.template, origin)
        drawn = random.Random(seed).sample(self._train.examples, len(self._train.examples))
        self._pools = list(grouped(map(self._pool_of, drawn), drawn).values())
        # Most examples get the same few shots, so each chat is made once.
        self._chats: dict[str, Messages] = {}
        self._has_warned = False
        if not (task.has_chats or all(word in prompt.template for word in self._words.values())):
            fix = "Ask for those words" + ("" if task.benchmark else ", or give the task's `label_words`")
            words = ", ".join(self._words.values())
            warn(f"The shots answer {words}, but the prompt does not name them all. {fix}.")

    def for_example(self, example: Example) -> list[Messages]:
        """Return the solved chats. None is of the example's group, has its source, or holds its reference."""
        apart = [
            list(islice((shot for shot in pool if self._is_apart(shot, example)), self._count))
            for pool in self._pools
        ]
        chosen = [shot for shots in zip_longest(*apart) for shot in shots if shot][: self._count]
        if len(chosen) < self._count:
            raise InputError(
                f"The train split of {self._task.name} has only {len(chosen)} examples that are apart from "
                f"{example.id}: in another group, and with another text. Lower {option_text('shots')}.",
                option="shots",
            )
        if min(map(len, apart)) < self._count // len(apart) and not self._has_warned:
            self._has_warned = True
            warn(f"The shots of {example.id} are not balanced: the train split has too few of one class.")
        random.Random(self._seed).shuffle(chosen)
        return list(map(self._chat, chosen))

    def _pool_of(self, shot: Example) -> str | None:
        if self._task.stance_task:
            return str(shot.row["stance"])
        return shot.references[0] if self._words else None

    def _chat(self, shot: Example) -> Messages:
        if shot.id not in self._chats:
            text = shot.row[self._shown_field] if self._shown_field else shot.source
            answer = self._words.get(shot.references[0], shot.references[0])
            self._chats[shot.id] = self._prompt.solved_chat(shot, text, answer)
        return self._chats[shot.id]

    def _is_apart(self, shot: Example, example: Example) -> bool:
        """Data often repeats a text under another id. A label, unlike a summary, gives nothing away."""
        shot_group, own_group = self._train.data.group_field, self._task.data.group_field
        if shot_group and own_group and _group_of(shot, shot_group) == _group_of(example, own_group):
            return False
        secrets = () if self._words else filter(None, example.references)
        texts = (shot.source, shot.references[0])
        return shot.source != example.source and not any(
            secret in text for secret in secrets for text in texts
        )


def _group_of(example: Example, column: str) -> str:
    """Splits may spell one group in two ways, as NLPCC's do with "IphoneSE" and "iPhone SE"."""
    return name_key(cell_text(example.row[column]))
