"""`orchid-eval human likert`: score ratings."""

import argparse

from ...reports.human.likert import likert_output
from ..flags.judgments import add_judgment_arguments, run_scoring


def configure(parser: argparse.ArgumentParser) -> None:
    add_judgment_arguments(parser, "likert")


def run(arguments: argparse.Namespace) -> None:
    run_scoring(arguments, "likert", likert_output)
