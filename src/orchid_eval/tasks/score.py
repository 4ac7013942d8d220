"""`orchid_eval.score_task`, and the comparison under the `score` command."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ..analysis.comparison.breakdowns import LENGTHS
from ..analysis.comparison.findings import Request, find
from ..analysis.comparison.scored import configure_metrics
from ..files.formats.reader import read_table
from ..files.opening import FilePath
from ..files.predictions.systems import Examples, read_systems
from ..files.table import ONLY_COLUMN
from ..reports.comparison.compare import Comparison
from ..scoring.core.columns import as_column
from ..scoring.core.errors import InputError, shown
from ..scoring.core.label_metric import LabelMetric
from ..scoring.core.options import check_option
from ..scoring.core.row_metric import RowMetric
from ..scoring.registry import canonical_name
from ..scoring.selection import MetricNames, options_by_metric, row_metric_class
from .catalog import Task, load_task


def score_task(
    task: str,
    systems: Mapping[str, Any],
    *,
    split: str = "test",
    data_dir: FilePath | None = None,
    split_file: FilePath | None = None,
    recipe: str = "default",
    metrics: MetricNames = (),
    limit: int | None = None,
    groups: str | bool = True,
    by: str | Sequence[str] = (),
    baselines: bool = True,
    **options: Any,
) -> Comparison:
    """Score systems on a benchmark task, with intervals, paired tests and the task's baseline.

    Args:
        task: Such as "orchid-stance" or "orangesum-abstract".
        systems: Each system's name, with its predictions: in the split's order, by id, or a file's path.
        split: "train", "validation", "test" or "all".
        data_dir: A local copy of the data, instead of a download.
        split_file: ORCHID's splits as JSON, instead of ours.
        recipe: "paper" scores as the task's paper did.
        metrics: Added to the task's own: a name, a list of names, or `{metric: {options}}`.
        limit: Score the first N examples alone. Predictions may cover those, or the whole split.
        groups: The column whose groups are resampled whole. True is the task's own, and False none.
        by: Breakdowns: columns of the task, "length" or "source_length".
        baselines: False leaves out the task's baseline.
        **options: The metrics' options, `resamples` and `seed` among them.

    Returns:
        What `compare` returns.

    Example:
        result = score_task("orangesum-abstract", {"ours": "predictions.txt"}, recipe="paper")
        print(result.to_text("latex"))
    """
    loaded = load_task(task, split, data_dir, split_file, recipe, limit)
    configured = task_metrics(loaded, metrics, options)
    examples = task_examples(loaded, systems)
    return compare_examples(examples, configured, loaded, groups=groups, by=by, baselines=baselines)


def task_metrics(task: Task | None, added: MetricNames, shared: Mapping[str, Any]) -> list[RowMetric]:
    """The task's metric and then the added ones, with their options checked."""
    own: dict[str, dict[str, Any]] = {name: {} for name in task.metrics} if task else {}
    if added:
        own |= {canonical_name(name): options for name, options in options_by_metric(added, {}).items()}
    labels = [name for name in own if issubclass(row_metric_class(name), LabelMetric)]
    if labels and (texts := " and ".join(name for name in own if name not in labels)):
        raise InputError(
            f"{labels[0]} scores labels, and {texts} texts. Score them in separate commands or calls."
        )
    if task:
        _add_task_options(task, own, shared)
    return configure_metrics(own, shared)


def task_examples(task: Task, systems: Mapping[str, Any]) -> Examples:
    """The systems, each a list or a file, beside the task's references and sources."""
    if not isinstance(systems, Mapping):
        raise InputError(f'systems is {shown(systems)}. Name each system, as in systems={{"ours": [...]}}.')
    predictions = {
        name: task_predictions(task, given, f"systems[{name!r}]") for name, given in systems.items()
    }
    return Examples(predictions, task.references, task.sources, task.ids, {}, ())


def compare_examples(
    examples: Examples,
    metrics: Sequence[RowMetric],
    task: Task | None = None,
    *,
    groups: str | bool = True,
    by: str | Sequence[str] = (),
    baselines: bool = True,
    encoding: str | None = None,
    notes: Sequence[str] = (),
) -> Comparison:
    """`groups` and `by` name columns of the task or of the files, or .txt files in that `encoding`.

    `notes` follow the task's own in the report.
    """
    column = partial(_column, examples=examples, task=task, encoding=encoding)
    usual_groups = task.grouping if task and groups else None
    group_name = usual_groups if isinstance(groups, bool) else groups
    breakdowns = [task.breakdown] if task and task.breakdown else []
    breakdowns += [by] if isinstance(by, str) else by
    request = Request(
        metrics=metrics,
        systems=examples.systems,
        references=examples.references,
        sources=examples.sources,
        ids=examples.ids,
        groups=None if group_name is None else column(group_name, "groups"),
        group_name=group_name,
        by=[name if name in LENGTHS else {name: column(name, "by")} for name in breakdowns],
        baselines=task.baselines if task and baselines else {},
        origin=task.origin(notes) if task else None,
    )
    return Comparison(find(request))


def check_columns(task: Task, groups: str | bool, by: str | Sequence[str]) -> None:
    """Refuse now the names that `compare_examples` would refuse, after the predictions were paid for."""
    examples = task_examples(task, {"references": task.references})
    for option, names in (("groups", [groups]), ("by", [by] if isinstance(by, str) else by)):
        for name in names:
            if not isinstance(name, bool) and name not in LENGTHS:
                _column(name, option, examples, task, None)


def _add_task_options(task: Task, own: dict[str, dict[str, Any]], shared: Mapping[str, Any]) -> None:
    """An option may not undo a recipe, since the output names the recipe."""
    for name, options in own.items():
        for key, value in task.options(name).items():
            if (given := options.setdefault(key, shared.get(key, value))) != value:
                raise InputError(
                    f"{task.name} with the {task.recipe} recipe sets {name}.{key} to {value!r}, so it cannot "
                    f"be {shown(given)}. Leave out one of the two."
                )


def task_predictions(task: Task, given: Any, name: str = "predictions") -> list[Any]:
    """One system's predictions in the task's order, from a list, a mapping by id or the path of a file."""
    if isinstance(given, str | os.PathLike):
        read = read_systems([given], labels=task.is_stance, given=task.given).systems
        if len(read) > 1:
            raise InputError(f"{given} holds several systems: {', '.join(read)}. Give each as a list.")
        return next(iter(read.values()))
    # A pandas Series has keys too: its index.
    if hasattr(given, "keys") and not set(given.keys()).isdisjoint(task.ids):
        uses = Counter(given.keys())
        if faulty := [id_ for id_ in task.ids if uses[id_] != 1]:
            raise InputError(f"{name} has {uses[faulty[0]]} predictions for {faulty[0]}. Give each id one.")
        return [given[id_] for id_ in task.ids]
    column = as_column(name, given)
    return list(column[: task.limit] if len(column) == len(task.whole_split) else column)


def _column(name: str, option: str, examples: Examples, task: Task | None, encoding: str | None) -> list[Any]:
    """The task's column of that name, else the files', else the lines of that file."""
    check_option(option, name, str)
    if Path(name).suffix.lower() != ".txt":
        if task:
            examples = replace(examples, columns=examples.columns | task.columns, paths=[task.name])
        return examples.column(name, option)
    values = read_table(name, encoding).columns[ONLY_COLUMN]
    if task and len(values) == len(task.whole_split):
        return values[: task.limit]
    if len(values) != (size := len(next(iter(examples.systems.values())))):
        raise InputError(f"{name} has {len(values)} lines for {size} examples. Give one value for each.")
    return values
