"""`orchid-eval human`: the steps of a human evaluation."""

import argparse
from importlib import import_module

# Each step is a module beside this one, with `configure(parser)` and `run(arguments)`.
STEPS = {
    "plan": "design a balanced, blind study from the systems' outputs",
    "links": "give each rater a personal link, or Prolific its address",
    "serve": "collect the raters' answers in a browser",
    "status": "show the answers so far, and each rater's pace and agreement",
    "export": "write a study's answers as CSV",
    "bws": "score best-worst judgments",
    "likert": "score ratings",
}


def configure(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(dest="step", metavar="STEP", required=True)
    for name, summary in STEPS.items():
        step = steps.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        import_module(f".{name}", __package__).configure(step)


def run(arguments: argparse.Namespace) -> int | None:
    status: int | None = import_module(f".{arguments.step}", __package__).run(arguments)
    return status
