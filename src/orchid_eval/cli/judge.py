"""`orchid-eval judge`: a language model answers a planned study."""

import argparse
import sys

from ..files.formats.row_writers import json_text
from ..models.opening import open_model
from ..studies.judging.judge import Judging
from ..studies.judging.report import judge_text
from .flags.model import add_model_arguments, model_options_from, preview_text
from .flags.task import print_notes


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s STUDY --model MODEL [--endpoint URL] --output FILE [options]"
    parser.add_argument("study", metavar="STUDY", help="the file that `human plan` wrote; it is not changed")
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="FILE",
        help="the table of judgments, such as judge.csv; the same command resumes from the log beside it",
    )
    parser.add_argument("--json", action="store_true", help="print the checks on the judge as JSON")
    add_model_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    options = model_options_from(arguments)
    judging = Judging(arguments.study, arguments.output)
    with open_model(arguments.model, options) as model:
        if arguments.dry_run:
            print(preview_text(judging.preview(model), arguments.json))
            return
        result = judging.finish(model)
    print_notes([judging.usage.summary])
    print(f"Wrote {judging.output}", file=sys.stderr)
    print(json_text(result) if arguments.json else judge_text(result))
