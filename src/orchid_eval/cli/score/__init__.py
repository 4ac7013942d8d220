"""`orchid-eval score`: score one or more systems and compare them."""

import argparse

from ...scoring.core.label_metric import LabelMetric
from ...tasks.score import compare_examples, task_metrics
from ..flags.files import add_file_arguments, read_examples
from ..flags.task import add_task_arguments, print_notes, task_from
from .metrics import add_metric_arguments, advice_on_options, comparison_from, metrics_from
from .outputs import add_output_arguments, check_outputs, write_outputs


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s (--metric NAME [-r FILE] | --task NAME) [options] FILE [FILE ...]"
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="each system's predictions; tests are against the first"
    )
    add_metric_arguments(parser)
    add_task_arguments(parser)
    add_file_arguments(parser)
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    own, shared = metrics_from(arguments)
    task = task_from(arguments)
    with advice_on_options(metrics=len(own)):
        metrics = task_metrics(task, own, shared)
    labels = isinstance(metrics[0], LabelMetric)
    needs = {name for metric in metrics for name in metric.inputs} - {"predictions"}
    # A label has no length, so there "length" is the source's too.
    if "source_length" in arguments.by or (labels and "length" in arguments.by):
        needs.add("sources")
    given = task.given if task else None
    examples = read_examples(arguments, arguments.files, labels=labels, needs=needs, given=given)
    inputs = [*examples.paths, arguments.split_file, arguments.groups, *arguments.by]
    inputs += [word.partition("=")[2] for word in arguments.option]
    check_outputs(arguments, inputs, len(examples.systems))
    print_notes(task.notes if task else ())
    how = comparison_from(arguments)
    write_outputs(
        arguments, compare_examples(examples, metrics, task, encoding=arguments.encoding, **how), inputs
    )
