"""`orchid-eval table`: runs and stored results as one table."""

import argparse

from ..reports.table_formats import LAYOUTS
from ..runs.table import results_table
from .flags.task import add_source_arguments
from .score.outputs import add_narrowing_arguments


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="DIR_OR_RESULT", help="the folder of a run, or the output of score --json"
    )
    parser.add_argument("--format", choices=LAYOUTS, default="table", help="default: table")
    add_narrowing_arguments(parser)
    parser.add_argument("--no-baselines", action="store_true", help="leave out the tasks' baselines")
    parser.add_argument(
        "--no-tests", action="store_true", help="leave out the paired tests, for which runs are scored again"
    )
    add_source_arguments(parser, split_file=False)


def run(arguments: argparse.Namespace) -> None:
    print(
        results_table(
            arguments.files,
            layout=arguments.format,
            scores=arguments.scores,
            intervals=not arguments.no_intervals,
            baselines=not arguments.no_baselines,
            tests=not arguments.no_tests,
            data_dir=arguments.data_dir,
        )
    )
