"""`orchid-eval run`: ask a model for a task's answers, and score them."""

import argparse
import sys
from pathlib import Path

from ..models.opening import open_model
from ..runs.evaluation import Evaluation, Scoring
from ..runs.folder import FILES, REPORT
from ..runs.method import STANCE_SOURCES, Method
from ..runs.strategies import STRATEGIES
from ..scoring.core.errors import InputError
from ..scoring.core.options import from_fields
from .flags.model import add_model_arguments, model_options_from, preview_text
from .flags.task import add_task_arguments, print_notes
from .score.metrics import add_metric_arguments, comparison_from, metrics_from
from .score.outputs import add_output_arguments, check_outputs, write_outputs


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s --task NAME --model MODEL [--endpoint URL] --output DIR [options]"
    parser.add_argument(
        "--output", required=True, metavar="DIR", help="the run's folder; the same command resumes in it"
    )
    add_task_arguments(parser, required=True)
    add_model_arguments(parser)
    group = parser.add_argument_group("prompts")
    group.add_argument("--prompt", metavar="FILE", help="a template that holds {text}, instead of ours")
    group.add_argument(
        "--shots",
        type=int,
        default=0,
        metavar="N",
        help="solved examples of the train split, drawn by --seed",
    )
    group.add_argument(
        "--strategy",
        choices=STRATEGIES,
        default="whole",
        help="for a text that does not fit the window (default: whole, which makes that an error)",
    )
    group.add_argument(
        "--stances",
        default="none",
        metavar=f"{{{','.join(STANCE_SOURCES)},DIR}}",
        help="orchid-summary-stance shows all turns (the default), or the side's: by gold stances, by the "
        "model's, or by those of a run of orchid-stance",
    )
    add_metric_arguments(parser)
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    options = model_options_from(arguments)
    own, shared = metrics_from(arguments)
    settings = vars(arguments) | comparison_from(arguments)
    settings |= {"metrics": own, "options": shared, "seed": shared.get("seed")}
    evaluation = Evaluation(from_fields(Scoring, settings), from_fields(Method, settings), arguments.output)
    folder = evaluation.folder.path
    own_files = {(folder / name).resolve() for name in FILES if name != REPORT}
    for path in filter(None, (arguments.report, arguments.per_example)):
        if Path(path).resolve() in own_files:
            raise InputError(f"{path} is one of the run's own files. Choose another name.")
    inputs = [arguments.prompt, arguments.split_file]
    check_outputs(arguments, inputs, systems=1)
    print_notes(evaluation.task.notes)
    with open_model(arguments.model, options) as model:
        if arguments.dry_run:
            print(preview_text(evaluation.preview(model)._asdict(), arguments.json))
            return
        comparison = evaluation.finish(model, lambda note: print_notes([note]))
    print(f"Wrote {folder / REPORT}", file=sys.stderr)
    write_outputs(arguments, comparison, inputs)
