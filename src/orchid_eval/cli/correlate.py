"""`orchid-eval correlate`: how well automatic metrics and model judges agree with human scores."""

import argparse

from ..analysis.correlation.levels import LEVELS, RESAMPLED
from ..files.writing import check_report
from ..reports.human.correlation import correlation_output
from ..reports.human.judges import judges_output
from ..scoring.core.errors import collected_warnings
from ..studies.scores import correlate, correlate_judges, first_labeller, load_judges, load_scores
from .flags.judgments import (
    add_columns_argument,
    add_judgment_arguments,
    describe,
    judgments_from,
    layout_from,
    options_from,
    write_output,
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE [FILE ...] (--scores FILE | --judge FILE) [options]"
    group = parser.add_argument_group("correlation")
    against = group.add_mutually_exclusive_group(required=True)
    against.add_argument(
        "--scores",
        action="append",
        metavar="FILE",
        help="automatic scores by system and id, as `score --per-example` writes them; repeatable",
    )
    against.add_argument(
        "--judge",
        action="append",
        metavar="FILE",
        help="models' judgments to check against people's, as `judge` writes them; repeatable",
    )
    add_columns_argument(group, "score", "the columns of automatic scores (default: all that hold numbers)")
    group.add_argument(
        "--level",
        action="append",
        default=[],
        choices=LEVELS,
        help="repeatable (default: system and summary; pooled for one or two systems)",
    )
    group.add_argument(
        "--resample-over",
        choices=RESAMPLED,
        help="what the intervals allow to vary (default: both; documents for fewer than 5 systems)",
    )
    add_judgment_arguments(parser, "bws", "likert")


def run(arguments: argparse.Namespace) -> None:
    inputs = [*arguments.files, *(arguments.scores or arguments.judge)]
    check_report(arguments.report, inputs)
    with collected_warnings(pass_on=True) as cautions:
        people, layout = first_labeller(judgments_from(arguments, None)), layout_from(arguments)
        settings = options_from(arguments, people.kind), arguments.level, arguments.resample_over
        if arguments.judge:
            judges = load_judges(arguments.judge, people, layout)
            describe(*judges)
            result = correlate_judges(people, judges, *settings)
        else:
            automatic = load_scores(
                arguments.scores, arguments.score_columns, layout, people, arguments.files
            )
            describe(automatic)
            result = correlate(people, automatic, *settings)
    write_output(
        arguments, result, judges_output if arguments.judge else correlation_output, cautions, inputs
    )
