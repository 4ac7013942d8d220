"""The predictions of a baseline, by its name: what `orchid-eval baseline` prints."""

from typing import Any, NamedTuple

from ..files.opening import FilePath
from ..scoring.core.errors import InputError, option_error
from . import baselines
from .catalog import Task, definition, load_task
from .reproduction import SYSTEMS, released_lines

_FOR_STANCE, _FOR_SUMMARIES = ("majority", "random"), ("lead", "oracle", "random")
NAMES = tuple(dict.fromkeys([*_FOR_STANCE, *_FOR_SUMMARIES, *SYSTEMS]))


class Baseline(NamedTuple):
    predictions: list[str]
    notes: list[str]


def predict_baseline(
    name: str, task: str, *, sentences: int | None = None, seed: int = 0, **task_keywords: Any
) -> Baseline:
    """`sentences` is a summary's length, and `task_keywords` are those of `load_task`."""
    dataset, config, *_ = definition(task)
    suitable: tuple[str, ...] = _FOR_STANCE if config == "stance" else _FOR_SUMMARIES
    suitable += SYSTEMS if dataset == "orangesum" else ()
    if name not in suitable:
        raise InputError(f"{task} has no {name} baseline. Choose from: {', '.join(suitable)}.")
    if sentences is not None and (config == "stance" or name in SYSTEMS or sentences < 1):
        raise option_error("sentences", "takes a number above 0, and is for extractive baselines alone.")
    # So that oracle is the paper's EXT-ORACLE unless the user asks otherwise.
    loaded = load_task(task, **{"recipe": "paper" if dataset == "orangesum" else "default", **task_keywords})
    if name in SYSTEMS:
        note = f"These are the outputs of {name} that the BARThez paper's authors released."
        return Baseline(_released(loaded, name, task_keywords.get("data_dir")), [*loaded.notes, note])
    notes = list(loaded.notes)
    if name == "majority" and not loaded.corpus.splits["train"]:
        notes.append("The train split is empty, so the majority is that of the scored split.")
    if name == "oracle":
        notes.append(
            f"The oracle reads the references, and picks by ROUGE-L under the {loaded.recipe} recipe."
        )
    return Baseline(_predict(loaded, name, sentences or 1, seed), notes)


def _released(task: Task, name: str, data_dir: FilePath | None) -> list[str]:
    if task.split != "test":
        raise InputError(f"The outputs of {name} were released for the test split alone.", option="split")
    gold, outputs = (
        released_lines(task.corpus.config, file, data_dir)[: task.limit] for file in ("gold", name)
    )
    if gold != task.references:
        raise InputError(
            f"The test split of {task.corpus.source} is not the one that {name} summarised. Get a new copy."
        )
    return outputs


def _predict(task: Task, name: str, sentences: int, seed: int) -> list[str]:
    if task.is_stance:
        return task.baselines[name] if name == "majority" else baselines.random_stances(len(task.rows), seed)
    if name == "lead":
        return baselines.lead(task.extractable, task.language, sentences)
    if name == "random":
        return baselines.random_sentences(task.extractable, task.language, sentences, seed)
    [(metric, options)] = task.metrics.items()
    return baselines.oracle(task.extractable, task.references, task.language, sentences, metric, options)
