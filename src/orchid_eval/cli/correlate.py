"""`orchid-eval correlate`: how well automatic metrics agree with human scores."""

import argparse
from pathlib import Path

from ..analysis.correlation.levels import LEVELS, RESAMPLED, Correlation
from ..analysis.correlation.pairing import pair, review_scored_texts
from ..files.judgments.scores import read_scores
from ..files.writing import check_report
from ..reports.human.correlation import correlation_output
from ..scoring.bws.metric import BestWorst
from ..scoring.core.errors import collected_warnings
from ..studies.storage.store import is_study_file, read_study
from .flags.judgments import (
    add_columns_argument,
    add_judgment_arguments,
    describe,
    judgments_from,
    layout_from,
    metric_from,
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
        metric = metric_from(arguments, judgments)
        # In a file that holds both sides, the human columns are not automatic scores.
        both = {Path(path).resolve() for path in arguments.files} & {
            Path(path).resolve() for path in arguments.scores
        }
        judged = judgments.answer_columns if both else ()
        automatic = read_scores(arguments.scores, arguments.score_columns, layout_from(arguments), judged)
        describe(automatic.descriptions)
        if study := next(filter(is_study_file, arguments.files), None):
            review_scored_texts(_judged_texts(Path(study)), automatic)
        with judgments.naming_lines():
            paired = pair(metric, metric.check_examples(judgments.columns), automatic)
        human = f"{metric.name},{metric.on_invalid}" if isinstance(metric, BestWorst) else metric.name
        correlation = Correlation(arguments.level, arguments.resample_over, metric.resamples, metric.seed)
        result = correlation.result(paired, human)
    write_output(arguments, result, correlation_output, cautions, inputs)


def _judged_texts(path: Path) -> dict[tuple[str, str], str]:
    study, _ = read_study(path)
    return {
        (item.document.name, system): text
        for item in study.items
        for system, text in zip(item.systems, item.summaries, strict=True)
    }
