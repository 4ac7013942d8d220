"""`orchid-eval human export`: a study's answers, with the systems named."""

import argparse

from ...files.formats.reader import check_replaceable
from ...files.formats.row_writers import check_rows_output, write_rows
from ...scoring.core.errors import InputError
from ...studies.results import gather
from ...studies.storage.store import is_study_file
from ...studies.study import Judgment
from ..flags.files import add_table_arguments

_FIRST_HEADERS = ["document", "rater", "aspect"]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="the study file, and any sheets that were filled in for it"
    )
    parser.add_argument(
        "-o",
        "--output",
        default="-",
        metavar="FILE",
        help=".csv, .tsv, .xlsx or .jsonl (default: CSV on stdout)",
    )
    add_table_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    check_rows_output(arguments.output, arguments.files)
    if is_study_file(arguments.output):
        raise InputError(
            f"{arguments.output} is a study file, and would be overwritten. Choose another name."
        )
    check_replaceable(arguments.output, _FIRST_HEADERS)
    study, judgments = gather(arguments.files, arguments.encoding, arguments.sheet)
    if study.rules.kind == "likert":
        verdict = ["system", "rating"]
    else:
        verdict = [*(f"item{position}" for position in range(1, study.size + 1)), "best", "worst"]
    header = [*_FIRST_HEADERS, *verdict, "code", "answered_at", "seconds"]
    write_rows(arguments.output, header, map(_row, judgments), arguments.files)


def _row(judgment: Judgment) -> list[object]:
    item, rater, aspect, (best, worst, rating), answered_at, seconds = judgment
    verdict: list[object] = [item.system_at(best), item.system_at(worst)] if rating is None else [rating]
    return [item.document.name, rater, aspect, *item.systems, *verdict, item.code, answered_at, seconds]
