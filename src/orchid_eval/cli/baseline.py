"""orchid-eval baseline: a baseline's predictions, one a line."""

import argparse

from ..scoring.core.errors import InputError
from ..tasks import baselines
from ..tasks.catalog import TASKS, Task
from .flags.task import add_task_arguments, print_notes, required_task

_FOR_STANCE, _FOR_SUMMARIES = ("majority", "random"), ("lead", "oracle", "random")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", choices=["majority", "random", "lead", "oracle"])
    add_task_arguments(parser, required=True)
    parser.add_argument("--seed", type=int, default=0, help="for random (default: 0)")
    parser.add_argument("--sentences", type=int, metavar="N", help="a summary's length (default: 1)")


def run(arguments: argparse.Namespace) -> None:
    if arguments.task in TASKS:
        _check(arguments, TASKS[arguments.task].config == "stance")
        if TASKS[arguments.task].dataset == "orangesum":
            # So that oracle is the paper's EXT-ORACLE unless the user asks otherwise.
            arguments.recipe = arguments.recipe or "paper"
    task = required_task(arguments)
    print_notes(task.notes)
    if arguments.name == "majority" and not task.corpus.splits["train"]:
        print_notes(["The train split is empty, so the majority is that of the scored split."])
    if arguments.name == "oracle":
        print_notes(
            [f"The oracle reads the references, and picks by ROUGE-L under the {task.recipe} recipe."]
        )
    for prediction in _predict(task, arguments.name, arguments.sentences or 1, arguments.seed):
        print(prediction)


def _check(arguments: argparse.Namespace, is_stance: bool) -> None:
    suitable = _FOR_STANCE if is_stance else _FOR_SUMMARIES
    if arguments.name not in suitable:
        raise InputError(
            f"{arguments.task} has no {arguments.name} baseline. Choose from: {', '.join(suitable)}."
        )
    if arguments.sentences is not None and (is_stance or arguments.sentences < 1):
        raise InputError("--sentences takes a number above 0, and is for the summary tasks alone.")


def _predict(task: Task, name: str, sentences: int, seed: int) -> list[str]:
    if task.is_stance:
        return task.baselines[name] if name == "majority" else baselines.random_stances(len(task.rows), seed)
    if name == "lead":
        return baselines.lead(task.extractable, task.language, sentences)
    if name == "random":
        return baselines.random_sentences(task.extractable, task.language, sentences, seed)
    [(metric, options)] = task.metrics.items()
    return baselines.oracle(task.extractable, task.references, task.language, sentences, metric, options)
