"""The flags of `score` that choose metrics and their options."""

import argparse
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ...analysis.comparison.scored import configure_metrics
from ...scoring.core.errors import InputError, shown
from ...scoring.core.row_metric import RowMetric
from ...scoring.registry import canonical_name
from ...scoring.selection import row_metric_class
from ...scoring.stance.metric import Stance
from ...tasks.catalog import Task

_CHOICES = "orchid_stance, chinese_rouge, french_rouge, multilingual_bertscore, abstractiveness"
_BERTSCORE = "multilingual_bertscore"
_PYTHON_WORDS = {"True": True, "False": False, "None": None}


def add_metric_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("metrics")
    group.add_argument("-m", "--metric", action="append", default=[], help=f"{_CHOICES}; may be repeated")
    group.add_argument("--bertscore", action="store_true", help=f"add {_BERTSCORE}")
    group.add_argument(
        "-o",
        "--option",
        action="append",
        default=[],
        metavar="[METRIC.]KEY=VALUE",
        help="an option of the metrics, read as JSON or else as text; details=true adds the detail scores",
    )


def named_metrics(arguments: argparse.Namespace) -> list[str]:
    """Those that the flags name, checked before any data is fetched."""
    names = [row_metric_class(name).name for name in arguments.metric + [_BERTSCORE] * arguments.bertscore]
    if not names and arguments.task is None:
        raise InputError(f"Say what to compute, with --task or with --metric: {_CHOICES}.")
    return names


def metrics_from(arguments: argparse.Namespace, names: Sequence[str], task: Task | None) -> list[RowMetric]:
    """The task's metrics and then the named ones, with their options."""
    own: dict[str, dict[str, Any]] = {name: {} for name in [*(task.metrics if task else ()), *names]}
    if Stance.name in own and len(own) > 1:
        texts = " and ".join(name for name in own if name != Stance.name)
        raise InputError(f"{Stance.name} scores labels, and {texts} texts. Score them in separate commands.")
    shared = {
        flag: value for flag in ("resamples", "seed") if (value := getattr(arguments, flag)) is not None
    }
    for word in arguments.option:
        add_option(word, shared, own)
    if task:
        _add_task_options(task, shared, own)
    with advice_on_options(metrics=len(own)):
        return configure_metrics(own, shared)


@contextmanager
def advice_on_options(metrics: int) -> Iterator[None]:
    """The metrics' errors write options as Python does; this adds how the command line writes them."""
    try:
        yield
    except InputError as error:
        message = str(error)
        if "label_map=" in message or "must be a dict" in message:
            advice = """As a flag, it is JSON in single quotes: -o 'label_map={"LABEL_0": "pro"}'."""
        elif "must be a list or" in message:
            advice = """As a flag, it is JSON in single quotes: -o 'rouge_types=["rouge1", "rougeL"]'."""
        elif metrics > 1 and (refused := re.match(r"(\w+) must be ", message)):
            advice = f"To set it for one metric alone, write -o METRIC.{refused[1]}=VALUE."
        else:
            raise
        raise InputError(f"{message} {advice}") from None


def add_option(word: str, shared: dict[str, Any], own: dict[str, dict[str, Any]]) -> None:
    name, equals, text = word.partition("=")
    metric, _, key = name.strip().rpartition(".")
    if not (equals and key):
        raise InputError(
            f"-o {shown(word)} is not of the form [metric.]key=value, as in -o compat=rouge-score. "
            "To save the results, redirect them: --format csv > results.csv."
        )
    if metric and canonical_name(metric) not in own:
        raise InputError(f"-o {name} is for {metric}, which is not among the metrics: {', '.join(own)}.")
    options, value = own[canonical_name(metric)] if metric else shared, _value(text)
    if options.setdefault(key, value) is not value and options[key] != value:
        raise InputError(f"{name} is given twice, as {shown(options[key])} and {shown(value)}. Keep one.")


def _add_task_options(task: Task, shared: dict[str, Any], own: dict[str, dict[str, Any]]) -> None:
    """An option may not undo a recipe, since the output names the recipe."""
    for name, options in own.items():
        for key, value in task.options(name).items():
            if (given := options.setdefault(key, shared.get(key, value))) != value:
                raise InputError(
                    f"{task.name} with the {task.recipe} recipe sets {name}.{key} to {value!r}, so it cannot "
                    f"be {shown(given)}. Leave out one of the two."
                )


def _value(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return _PYTHON_WORDS.get(text, text)
