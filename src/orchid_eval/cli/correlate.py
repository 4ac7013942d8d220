"""`orchid-eval correlate`: how well automatic metrics agree with human scores."""

import argparse

from ..analysis.correlation.levels import LEVELS, RESAMPLED
from ..files.writing import check_report
from ..reports.human.correlation import correlation_output
from ..scoring.core.errors import collected_warnings
from ..studies.scores import correlate, load_scores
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
    parser.usage = "%(prog)s FILE [FILE ...] --scores FILE [options]"
    group = parser.add_argument_group("correlation")
    group.add_argument(
        "--scores",
        action="append",
        required=True,
        metavar="FILE",
        help="automatic scores by system and id, as `score --per-example` writes them; repeatable",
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
    inputs = [*arguments.files, *arguments.scores]
    check_report(arguments.report, inputs)
    with collected_warnings(pass_on=True) as cautions:
        judgments = judgments_from(arguments, None)
        layout = layout_from(arguments)
        automatic = load_scores(arguments.scores, arguments.score_columns, layout, judgments, arguments.files)
        describe(automatic.descriptions)
        options = options_from(arguments, judgments.kind)
        result = correlate(judgments, automatic, options, arguments.level, arguments.resample_over)
    write_output(arguments, result, correlation_output, cautions, inputs)
