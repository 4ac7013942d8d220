"""`orchid_eval.score_task`, and the comparison under the commands `score` and `run`."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from ..analysis.comparison.breakdowns import LENGTHS
from ..analysis.comparison.findings import ComparisonInputs, find
from ..analysis.comparison.scored import configure_metrics
from ..files.formats.reader import as_table, read_table
from ..files.opening import FilePath
from ..files.predictions.roles import PREDICTION
from ..files.predictions.systems import Examples, read_systems
from ..files.table import ONLY_COLUMN, Table
from ..reports.comparison.compare import Comparison
from ..scoring.core.columns import as_column
from ..scoring.core.errors import InputError, shown
from ..scoring.core.label_metric import LabelMetric
from ..scoring.core.options import check_option
from ..scoring.core.row_metric import RowMetric
from ..scoring.registry import canonical_name
from ..scoring.selection import MetricNames, options_by_metric, row_metric_class
from .baselines.named import usual_baseline
from .finished_runs import as_the_run_read_them, is_run, predictions_for, read_run
from .loading import TaskSplit, load_task
from .task_file import TaskSource


@dataclass(frozen=True, kw_only=True)
class ComparisonOptions:
    """The keywords of `score_task` that say how systems are compared."""

    groups: str | bool = True
    by: str | Sequence[str] = ()
    baselines: bool = True
    against: str | None = None
    power: bool = False


def score_task(
    task: TaskSource,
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
    against: str | None = None,
    power: bool = False,
    **options: Any,
) -> Comparison:
    """Score systems on a task, with intervals, paired tests and the task's baseline.

    Args:
        task: A `Task`, a task file, or a built-in name such as "orchid-stance" or "orangesum-abstract".
        systems: Each system's name, with its predictions. Those are a list in the split's order, a dict by
            id, a file or DataFrame, a folder of documents, a run's folder, or what `run` returned.
        split: "train", "validation", "test" or "all".
        data_dir: A local copy of a built-in task's data, to use instead of a download.
        split_file: A JSON file of ORCHID's splits, to use instead of ours.
        recipe: "paper" scores a built-in task as its paper did.
        metrics: Metrics to add to the task's own: a name, a list of names, or `{metric: {options}}`.
        limit: Score the first N examples alone. Predictions may cover those, or the whole split.
        groups: The column whose groups are resampled whole. True takes the task's own, and False none.
        by: What to break the scores down by: columns of the task, "length" or "source_length".
        baselines: False leaves out the task's baseline.
        against: The system that the others are tested against, "baseline", or "all" for every pair. The
            default is the first system.
        power: Also say, for each test, how small a difference this many examples could show.
        **options: The metrics' options, `resamples` and `seed` among them.

    Returns:
        What `compare` returns.

    Example:
        result = score_task("orangesum-abstract", {"ours": "predictions.txt"}, recipe="paper")
        print(result.to_text("latex"))
    """
    loaded = load_task(task, split, data_dir, split_file, recipe, limit)
    configured = task_metrics(loaded, metrics, options)
    how = ComparisonOptions(groups=groups, by=by, baselines=baselines, against=against, power=power)
    examples = task_examples(loaded, systems, configured[0])
    return Comparison(find(comparison_inputs(examples, configured, loaded, how)))


def metric_options(task: TaskSplit | None, added: MetricNames) -> dict[str, dict[str, Any]]:
    """Return the task's metrics and then the added ones, each with the options that the user gave it."""
    own: dict[str, dict[str, Any]] = {name: {} for name in (task.metrics if task else ())}
    if added:
        own |= {canonical_name(name): options for name, options in options_by_metric(added, {}).items()}
    return own


def task_metrics(task: TaskSplit | None, added: MetricNames, shared: Mapping[str, Any]) -> list[RowMetric]:
    """Configure the task's metrics and then the added ones. `shared` options go to each that has them."""
    own = metric_options(task, added)
    labels = [name for name in own if issubclass(row_metric_class(name), LabelMetric)]
    if labels and (texts := " and ".join(name for name in own if name not in labels)):
        raise InputError(
            f"{labels[0]} scores labels, and {texts} texts. Score them in separate commands or calls."
        )
    given = options_by_metric(own, shared)
    if task:
        given = {name: task.options_of(name, options) for name, options in given.items()}
    return configure_metrics(given, {})


def task_examples(task: TaskSplit, systems: Mapping[str, Any], metric: RowMetric | None = None) -> Examples:
    """Put the systems beside the task's references and sources. `metric` is what will score them."""
    if not isinstance(systems, Mapping):
        raise InputError(f'systems is {shown(systems)}. Name each system, as in systems={{"ours": [...]}}.')
    predictions = {
        name: task_predictions(task, given, f"systems[{name!r}]", metric) for name, given in systems.items()
    }
    return Examples(predictions, task.references, task.sources, task.ids, {}, ())


def task_predictions(
    task: TaskSplit, given: Any, name: str = "predictions", metric: RowMetric | None = None
) -> list[Any]:
    """Return one system's predictions in the task's order, from any form that `score_task` takes."""
    if is_run(given):
        run = read_run(given)
        predictions = predictions_for(run, task)
        return as_the_run_read_them(run, predictions, metric) if metric else predictions
    # A DataFrame without a column of predictions holds logits.
    if hasattr(given, "columns") and (table := as_table(given, name)).find(*PREDICTION.names):
        given = table
    if isinstance(given, str | os.PathLike | Table):
        read = read_systems([given], labels=bool(task.classes), reference_set=task.reference_set).systems
        if len(read) > 1:
            raise InputError(f"{name} holds several systems: {', '.join(read)}. Give each as a list.")
        return next(iter(read.values()))
    if _has_ids(given, task.ids):
        by_id = {str(key): value for key, value in given.items()}
        uses = Counter(map(str, given.keys()))
        if faulty := [id_ for id_ in task.ids if uses[id_] != 1]:
            raise InputError(f"{name} has {uses[faulty[0]]} predictions for {faulty[0]}. Give each id one.")
        return [by_id[id_] for id_ in task.ids]
    column = as_column(name, given)
    return list(column[: task.limit] if len(column) == len(task.data.examples) else column)


def comparison_inputs(
    examples: Examples,
    metrics: Sequence[RowMetric],
    task: TaskSplit | None,
    how: ComparisonOptions,
    encoding: str | None = None,
) -> ComparisonInputs:
    """Look up the groups and breakdowns, and add the task's baseline.

    Each of them is a column of the task or of the files, or a .txt file in that `encoding`.
    """
    column = partial(_column, examples=examples, task=task, encoding=encoding)
    usual_groups = task.data.group_field if task and how.groups else None
    group_name = usual_groups if isinstance(how.groups, bool) else how.groups
    breakdowns = [task.benchmark.breakdown] if task and task.benchmark and task.benchmark.breakdown else []
    breakdowns += [how.by] if isinstance(how.by, str) else how.by
    return ComparisonInputs(
        metrics=metrics,
        systems=examples.systems,
        references=examples.references,
        sources=examples.sources,
        ids=examples.ids,
        groups=None if group_name is None else column(group_name, "groups"),
        group_name=group_name,
        by=[name if name in LENGTHS else {name: column(name, "by")} for name in breakdowns],
        baselines=usual_baseline(task) if task and how.baselines else {},
        origin=task.origin() if task else None,
        shown_inputs=task.shown_inputs if task else None,
        against=how.against,
        power=how.power,
    )


def _has_ids(given: Any, ids: Sequence[str]) -> bool:
    """A pandas Series has keys too: its index. Numbers there may be ids, or may only count its rows."""
    if not hasattr(given, "keys"):
        return False
    keys = set(map(str, given.keys()))
    if isinstance(given, Mapping) or any(isinstance(key, str) for key in given.keys()):  # noqa: SIM118
        return not keys.isdisjoint(ids)
    return keys >= set(ids) and (given.index.name is not None or list(given.index) != list(range(len(given))))


def _column(
    name: str, option: str, examples: Examples, task: TaskSplit | None, encoding: str | None
) -> list[Any]:
    """Return the task's column of that name, else the files', else the lines of that file."""
    check_option(option, name, str)
    if Path(name).suffix.lower() != ".txt":
        if task:
            examples = replace(examples, columns=examples.columns | task.columns, paths=[task.name])
        return examples.column(name, option)
    values = read_table(name, encoding).columns[ONLY_COLUMN]
    if task and len(values) == len(task.data.examples):
        return values[: task.limit]
    if len(values) != (size := len(next(iter(examples.systems.values())))):
        raise InputError(f"{name} has {len(values)} lines for {size} examples. Give one value for each.")
    return values
