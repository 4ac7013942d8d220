"""What `human bws`, `human likert` and `correlate` share: reading judgments, options and output."""

import argparse
import sys
from collections.abc import Callable, Sequence
from typing import Any

from ...analysis.judgment_scores import METRICS, score_judgments
from ...files.cells import names_in
from ...files.formats.row_writers import json_text
from ...files.judgments.layout import LABEL_NAMES, parse_condition
from ...files.judgments.reader import Judgments, Kind, Layout
from ...files.judgments.scores import AutomaticScores
from ...files.writing import check_report, write_text
from ...reports.human.labellers import labelled_output
from ...reports.human.output import Output
from ...reports.page import page
from ...reports.table_formats import LAYOUTS, escape
from ...scoring.core.errors import collected_warnings
from ...scoring.core.metric import Result
from ...studies.scores import load_judgments
from ..score.metrics import add_option
from .files import add_table_arguments
from .one_value import OneValue


def add_judgment_arguments(parser: argparse.ArgumentParser, *kinds: Kind) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="tables of judgments, or a study file and its filled sheets"
    )
    group = parser.add_argument_group(
        "reading judgments",
        "A table is CSV, TSV, xlsx, JSON, JSON Lines, Parquet, or - for standard input; exports of "
        "Mechanical Turk and Label Studio are read as they are. Columns with usual names are found unaided.",
    )
    add = group.add_argument
    add("--where", action="append", default=[], metavar="COLUMN=V1,V2", help="keep matching rows; repeatable")
    add("--exclude-rater", action="append", default=[], metavar="NAME", help="leave a rater out; repeatable")
    for label in LABEL_NAMES if "likert" in kinds else LABEL_NAMES[1:]:
        add(f"--{label}-column", action=OneValue, metavar="NAME", help=f"the column that names the {label}")
    if "likert" in kinds:
        add_columns_argument(group, "rating", "the column of ratings, or several in a wide table")
        add("--columns-are", choices=("aspects", "systems", "raters"), help="what those several stand for")
    if "bws" in kinds:
        add_columns_argument(group, "item", "the columns that name the items, in the order shown")
        add_columns_argument(group, "best", "the column of best choices, or one for each aspect")
        add_columns_argument(group, "worst", "the same for worst choices; pairs need none")
        add("--answers", choices=("names", "positions"), help="whether a choice is a name, or A, 1, left...")
        add(
            "--skip-unanswered", action="store_true", help="leave out blank answers, which otherwise are ties"
        )
    add_table_arguments(group)

    add = parser.add_argument_group("scoring").add_argument
    example = "scale=[1,7]" if "likert" in kinds else "on_invalid=drop"
    add("-o", "--option", action="append", default=[], metavar="KEY=VALUE", help=f"a metric's, as {example}")
    if "bws" in kinds:
        add("--on-invalid", choices=("error", "abstain", "drop"), help="the same as -o on_invalid=...")
    add("--resamples", type=int, metavar="N", help="default: 1000; 0 gives no intervals")
    add("--seed", type=int, metavar="N", help="of the resampling (default: 0)")

    group = parser.add_argument_group("output")
    printed = group.add_mutually_exclusive_group()
    printed.add_argument("--json", action="store_true", help="print every figure as JSON")
    printed.add_argument("--format", choices=LAYOUTS, default="table", help="how tables are printed")
    group.add_argument("--report", metavar="HTML", help="also write a self-contained page with charts")


def add_columns_argument(group: "argparse._ActionsContainer", name: str, meaning: str) -> None:
    group.add_argument(
        f"--{name}-columns",
        f"--{name}-column",
        action="extend",
        type=names_in,
        default=[],
        metavar="A,B",
        help=meaning,
    )


def run_scoring(arguments: argparse.Namespace, kind: Kind, show: Callable[[Result], Output]) -> None:
    check_report(arguments.report, arguments.files)
    with collected_warnings(pass_on=True) as cautions:
        judgments = judgments_from(arguments, kind)
        result = score_judgments(judgments, options_from(arguments, kind))
    write_output(arguments, result, show, cautions, arguments.files)


def layout_from(arguments: argparse.Namespace) -> Layout:
    return Layout.of(vars(arguments) | {"where": list(map(parse_condition, arguments.where))})


def judgments_from(arguments: argparse.Namespace, kind: Kind | None) -> list[Judgments]:
    found = load_judgments(arguments.files, kind, layout_from(arguments), arguments.exclude_rater)
    describe(*found)
    return found


def describe(*read: Judgments | AutomaticScores) -> None:
    for line in dict.fromkeys(line for one in read for line in one.descriptions):
        print(f"Read {escape(line)}", file=sys.stderr)


def options_from(arguments: argparse.Namespace, kind: Kind) -> dict[str, Any]:
    options: dict[str, Any] = {}
    flags = {flag: vars(arguments).get(flag) for flag in ("on_invalid", "resamples", "seed")}
    for word in [
        *arguments.option,
        *(f"{flag}={value}" for flag, value in flags.items() if value is not None),
    ]:
        add_option(word, options, {METRICS[kind].name: options})
    return options


def write_output(
    arguments: argparse.Namespace,
    result: Result,
    show: Callable[[Result], Output],
    cautions: Sequence[str],
    inputs: Sequence[str],
) -> None:
    """The report comes first, as a closed pipe ends the command; the scores are printed even if it fails."""
    output = labelled_output(result, show)
    try:
        if arguments.report is not None:
            write_text(arguments.report, page(output.title, output.html(cautions)), inputs)
            print(f"Wrote {arguments.report}", file=sys.stderr)
    finally:
        print(json_text(result) if arguments.json else output.text(arguments.format))
