"""How a task is put to a model: which prompt, which shots, which strategy, whose stances."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..corpora.corpus import Row
from ..files.opening import FilePath
from ..models.model import Messages, Model
from ..scoring.core.errors import InputError, option_error, option_text, unknown_name, warn
from ..scoring.core.options import check_option
from ..scoring.stance.labels import STANCE_WORDS
from ..tasks.catalog import SIDE_TASK, STANCE_TASK, Task
from .prompts import Shot, input_field, our_template, read_template, task_messages
from .shots import Shots
from .strategies import FRAMES, STRATEGIES, Question, Strategy

STANCE_SOURCES = ("none", "gold", "predicted")
# A summariser such as BARThez was tuned on texts alone.
_BARE = {"answer": "{text}", "part": "{text}", "revise": "{previous}\n{text}", "merge": "{text}"}


@dataclass(frozen=True, kw_only=True)
class Method:
    """The options of `orchid_eval.run` that decide the prompts, which it describes."""

    prompt: FilePath | None = None
    shots: int = 0
    seed: int = 0
    strategy: str = "whole"
    stances: FilePath = "none"

    def check(self, task: str) -> None:
        check_option("prompt", self.prompt, FilePath | None)
        check_option("stances", self.stances, FilePath)
        check_option("shots", self.shots, int, least=0)
        if self.strategy not in STRATEGIES:
            raise unknown_name("strategy", self.strategy, STRATEGIES)
        if self.stances not in STANCE_SOURCES and not os.path.isdir(self.stances):  # noqa: PTH112
            raise unknown_name("stances", self.stances, [*STANCE_SOURCES, f"a run folder of {STANCE_TASK}"])
        if self.stances != "none" and task != SIDE_TASK:
            raise option_error("stances", f"is for {SIDE_TASK}. Leave it out.")
        if self.strategy in FRAMES and (task == STANCE_TASK or self.shots):
            what = option_text("shots") if self.shots else STANCE_TASK
            raise InputError(
                f"{option_text('strategy', self.strategy)} summarises in parts, and is not for {what}. "
                "Choose whole or truncate.",
                option="strategy",
            )

    @property
    def for_stances(self) -> "Method":
        """For the first half of a pipeline. A turn cannot be classified in parts."""
        strategy = "whole" if self.strategy == "whole" else "truncate"
        return replace(self, prompt=None, stances="none", strategy=strategy)


class Questioner:
    """Makes the questions of one task for one model. `train` is needed only for shots."""

    def __init__(self, task: Task, method: Method, model: Model, train: Task | None) -> None:
        _check_model(task, method, model)
        self._task, self._is_classifier = task.name, model.kind == "classifier"
        is_bare = model.kind == "encoder-decoder" and method.prompt is None and not task.is_stance
        if method.shots and (is_bare or self._is_classifier):
            raise InputError(f"{model.name} gets no prompt, so it takes no {option_text('shots')}.")
        if method.prompt is not None:
            shows_both_sides = task.name == SIDE_TASK and method.stances == "none"
            self.template = read_template(method.prompt, task.name, shows_both_sides)
        else:
            self.template = _BARE["answer"] if is_bare or self._is_classifier else our_template(task.name)
        words = STANCE_WORDS.values()
        if method.shots and task.is_stance and not all(word in self.template for word in words):
            warn(f"The shots answer {', '.join(words)}, but the prompt asks for other words. Use those.")
        frames = {
            name: _BARE[name] if is_bare else our_template(f"{name}.{task.language}")
            for name in FRAMES.get(method.strategy, ())
        }
        self.strategy = Strategy(method.strategy, model, frames)
        shown = None if method.stances == "none" else "side_text"
        self._shots = train and Shots(train, method.shots, method.seed, shown)

    def question(
        self, example: Row, turns: list[str] | None = None, references: Sequence[str] = ()
    ) -> Question:
        """`turns` replace the example's own text. `references` are only kept out of the shots."""
        field = input_field(self._task)
        shots: list[Shot] = self._shots.for_example(example, references) if self._shots else []

        def chat(text: str) -> Messages:
            if self._is_classifier:
                return [{"role": "user", "content": part} for part in (example["claim"], text)]
            return task_messages(self._task, example | {field: text}, self.template, shots)

        own = example.get("utterances", [example[field]])
        return Question(example["id"], own if turns is None else turns, chat)


def side_turns(row: Mapping[str, Any], stances: Sequence[str | None]) -> list[str]:
    """The turns that `stances` give to the row's side."""
    return [text for text, stance in zip(row["utterances"], stances, strict=True) if stance == row["stance"]]


def _check_model(task: Task, method: Method, model: Model) -> None:
    if model.kind == "classifier" and not task.is_stance:
        raise InputError(f"{model.name} is a classifier, and writes no summary. It can run {STANCE_TASK}.")
    if model.kind == "classifier" and method.prompt is not None:
        raise InputError(
            f"{model.name} is a classifier, and gets the claim and the utterance as a pair. "
            f"Leave out {option_text('prompt')}."
        )
    if method.strategy != "whole" and model.window is None:
        raise InputError(
            f"{option_text('strategy', method.strategy)} needs the size of the model's window. "
            f"Give it with {option_text('context_tokens')}.",
            option="context_tokens",
        )
