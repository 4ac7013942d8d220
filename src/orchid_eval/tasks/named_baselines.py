"""The predictions of a baseline, by its name: what `orchid-eval baseline` prints."""

from typing import Any, NamedTuple

from ..scoring.core.errors import InputError, option_text
from . import baselines
from .catalog import Task, definition, load_task

_FOR_STANCE, _FOR_SUMMARIES = ("majority", "random"), ("lead", "oracle", "random")
NAMES = tuple(dict.fromkeys([*_FOR_STANCE, *_FOR_SUMMARIES]))


class Baseline(NamedTuple):
    predictions: list[str]
    notes: list[str]


def predict_baseline(
    name: str, task: str, *, sentences: int | None = None, seed: int = 0, **task_keywords: Any
) -> Baseline:
    """`sentences` is a summary's length, and `task_keywords` are those of `load_task`."""
    dataset, config, *_ = definition(task)
    suitable = _FOR_STANCE if config == "stance" else _FOR_SUMMARIES
    if name not in suitable:
        raise InputError(f"{task} has no {name} baseline. Choose from: {', '.join(suitable)}.")
    if sentences is not None and (config == "stance" or sentences < 1):
        raise InputError(
            f"{option_text('sentences')} takes a number above 0, and is for the summary tasks alone.",
            option="sentences",
        )
    # So that oracle is the paper's EXT-ORACLE unless the user asks otherwise.
    loaded = load_task(task, **{"recipe": "paper" if dataset == "orangesum" else "default", **task_keywords})
    notes = list(loaded.notes)
    if name == "majority" and not loaded.corpus.splits["train"]:
        notes.append("The train split is empty, so the majority is that of the scored split.")
    if name == "oracle":
        notes.append(
            f"The oracle reads the references, and picks by ROUGE-L under the {loaded.recipe} recipe."
        )
    return Baseline(_predict(loaded, name, sentences or 1, seed), notes)


def _predict(task: Task, name: str, sentences: int, seed: int) -> list[str]:
    if task.is_stance:
        return task.baselines[name] if name == "majority" else baselines.random_stances(len(task.rows), seed)
    if name == "lead":
        return baselines.lead(task.extractable, task.language, sentences)
    if name == "random":
        return baselines.random_sentences(task.extractable, task.language, sentences, seed)
    [(metric, options)] = task.metrics.items()
    return baselines.oracle(task.extractable, task.references, task.language, sentences, metric, options)
