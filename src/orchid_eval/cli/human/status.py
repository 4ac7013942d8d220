"""`orchid-eval human status`: the answers so far, and each rater's pace and agreement."""

import argparse

from ...files.formats.row_writers import json_text
from ...reports.human.status import status_text
from ...studies.status import study_status
from ..flags.files import add_table_arguments


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="the study file, and any filled sheets")
    parser.add_argument("--json", action="store_true", help="print every figure as JSON")
    add_table_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    status = study_status(arguments.files, encoding=arguments.encoding, sheet=arguments.sheet)
    print(json_text(status) if arguments.json else status_text(status))
