"""`orchid-eval judge`: a language model answers a planned study."""

import argparse
import sys
from dataclasses import asdict

from ..files.formats.row_writers import json_text
from ..reports.table_formats import print_output
from ..studies.judging.judge import judge, preview_judging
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
    parser.add_argument(
        "--answer-pattern",
        metavar="REGEX",
        help="for a model that answers in its own way: the first group of the last match is its verdict",
    )
    parser.add_argument("--json", action="store_true", help="print the checks on the judge as JSON")
    add_model_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    options = model_options_from(arguments)
    keywords = {"output": arguments.output, "answer_pattern": arguments.answer_pattern}
    if arguments.dry_run:
        found = preview_judging(arguments.study, arguments.model, options, **keywords)
        print_output(preview_text(found, arguments.json))
        return
    result = judge(arguments.study, arguments.model, **keywords, **asdict(options))
    print_notes(result.notes if arguments.json else [])
    print(f"Wrote {arguments.output}", file=sys.stderr)
    print_output(json_text(result.to_dict()) if arguments.json else result.to_text())
