"""`orchid-eval demo`"""

import argparse
from typing import Any

from ..reports.table_formats import lay_out
from ..samples import PROVENANCE
from ..scoring.core.row_metric import RowMetric
from ..scoring.registry import METRICS, metric_class, score


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--bertscore", action="store_true", help="add the metrics that download a model")


def run(arguments: argparse.Namespace) -> None:
    print(f"{PROVENANCE}\nScores from 0 to 1 are shown x 100.")
    for name in METRICS:
        sample = metric_class(name).demo_inputs
        if metric_class(name).needs_model and not arguments.bertscore:
            print(f"\n{name} downloads a model, so it runs only with --bertscore.")
            continue
        figures = _figures(name, score(name, **sample))
        first = ", ".join(
            f"{key}={values[0]!r}" for key, values in sample.items() if isinstance(values, list)
        )
        print(f"\n{name}, on a sample that begins with {first}\n")
        print(lay_out(list(figures), [[f"{value:.2f}" for value in figures.values()]]))


def _figures(name: str, result: dict[str, Any]) -> dict[str, float]:
    metric = metric_class(name)
    if issubclass(metric, RowMetric):
        return {key: value if key in metric.unscaled_keys else 100 * value for key, value in result.items()}
    return {
        item: value["overall"] if isinstance(value, dict) else value
        for item, value in result["scores"].items()
    }
