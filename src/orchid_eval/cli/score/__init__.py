"""`orchid-eval score`: score one or more systems and compare them."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...analysis.comparison.breakdowns import LENGTHS
from ...analysis.comparison.findings import Origin, Request, find
from ...files.cells import name_key
from ...files.formats.reader import read_table
from ...files.predictions.systems import Examples, Given
from ...files.table import ONLY_COLUMN
from ...scoring.core.errors import InputError
from ...scoring.core.row_metric import RowMetric
from ...scoring.stance.metric import Stance
from ...tasks.catalog import Task
from ..flags.files import add_file_arguments, read_examples
from ..flags.task import add_task_arguments, print_notes, task_from
from .metrics import add_metric_arguments, advice_on_options, metrics_from, named_metrics
from .outputs import add_output_arguments, check_outputs, write_outputs


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s (--metric NAME [-r FILE] | --task NAME) [options] FILE [FILE ...]"
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="each system's predictions; tests are against the first"
    )
    add_metric_arguments(parser)
    add_task_arguments(parser)
    add_file_arguments(parser)
    group = parser.add_argument_group(
        "comparison", "A COLUMN is one of the task or of the files, or a .txt file with one value a line."
    )
    group.add_argument("--resamples", type=int, metavar="N", help="default: 1000; 0 gives the scores alone")
    group.add_argument("--seed", type=int, metavar="N", help="of the resampling (default: 0)")
    grouping = group.add_mutually_exclusive_group()
    grouping.add_argument("--groups", metavar="COLUMN", help="resample these whole (ORCHID: debate_id)")
    grouping.add_argument("--no-groups", action="store_true", help="resample single examples in any task")
    group.add_argument(
        "--by",
        action="append",
        default=[],
        metavar="COLUMN",
        help=f"break scores down by a column, or by {' or '.join(LENGTHS)}; may be repeated",
    )
    group.add_argument("--no-baselines", action="store_true", help="leave out the task's baseline")
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    names = named_metrics(arguments)
    task = task_from(arguments)
    metrics = metrics_from(arguments, names, task)
    examples = _read(arguments, metrics, task)
    inputs = [*examples.paths, arguments.split_file, arguments.groups, *arguments.by]
    inputs += [word.partition("=")[2] for word in arguments.option]
    check_outputs(arguments, inputs, len(examples.systems))

    def column(name: str, flag: str) -> list[Any]:
        return _column(name, flag, examples, task, arguments.encoding)

    group_name, groups = arguments.groups, None
    if group_name is not None:
        groups = column(group_name, "--groups")
    elif task and task.groups and not arguments.no_groups:
        group_name, groups = "debate_id", task.groups
    breakdowns = dict.fromkeys([task.breakdown, *arguments.by] if task and task.breakdown else arguments.by)
    request = Request(
        metrics=metrics,
        systems=examples.systems,
        references=examples.references,
        sources=examples.sources,
        ids=examples.ids,
        groups=groups,
        group_name=group_name,
        by=[name if name in LENGTHS else {name: column(name, "--by")} for name in breakdowns],
        baselines=task.baselines if task and not arguments.no_baselines else {},
        origin=Origin(task.name, task.split, task.recipe, task.signature, task.notes) if task else None,
    )
    print_notes(task.notes if task else ())
    with advice_on_options(metrics=len(metrics)):
        findings = find(request)
    write_outputs(arguments, findings, inputs)


def _read(arguments: argparse.Namespace, metrics: Sequence[RowMetric], task: Task | None) -> Examples:
    labels = isinstance(metrics[0], Stance)
    needs = {name for metric in metrics for name in metric.inputs} - {"predictions"}
    # A label has no length, so there "length" is the source's too.
    if "source_length" in arguments.by or (labels and "length" in arguments.by):
        needs.add("sources")
    given = Given(f"{task.name} ({task.split})", task.references, task.ids, task.sources) if task else None
    return read_examples(arguments, arguments.files, labels=labels, needs=needs, given=given)


def _column(name: str, flag: str, examples: Examples, task: Task | None, encoding: str | None) -> list[Any]:
    """The task's column of that name, else the files', else the lines of that file."""
    known = {name_key(header): values for header, values in examples.columns.items()}
    known |= {name_key(header): values for header, values in task.columns.items()} if task else {}
    if name_key(name) in known:
        return known[name_key(name)]
    if Path(name).suffix.lower() != ".txt":
        columns = ", ".join(dict.fromkeys([*(task.columns if task else ()), *examples.columns])) or "none"
        lengths = f", {' or '.join(LENGTHS)}," if flag == "--by" else ""
        raise InputError(
            f"{flag} {name}: there is no such column (columns: {columns}). "
            f"Name a column{lengths} or a .txt file with one value a line."
        )
    values = read_table(name, encoding).columns[ONLY_COLUMN]
    if len(values) != (size := len(next(iter(examples.systems.values())))):
        raise InputError(f"{name} has {len(values)} lines for {size} examples. Give one value for each.")
    return values
