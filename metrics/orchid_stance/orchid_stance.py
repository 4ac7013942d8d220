"""Accuracy and F1 for ORCHID's stances: the module orchid_stance_f1 under its short name."""

import datasets
import evaluate

from .scoring.core.adapter import EvaluateAdapter
from .scoring.stance.metric import Stance

USAGE = """
Args:
    predictions: "pro", "con" or "mixed" (0, 1, 2) for each example, or (n, 3) logits.
    references: the gold labels.
    label_map, parse_text, details: see the card.
Returns:
    accuracy, macro_f1, f1_pro, f1_con, f1_mixed
"""


class OrchidStance(EvaluateAdapter, evaluate.Metric):
    metric = Stance

    def _info(self) -> evaluate.MetricInfo:
        label = datasets.Value("string")
        return evaluate.MetricInfo(
            description=__doc__,
            citation="Zhao, Wang and Peng, ORCHID, EMNLP 2023, arXiv:2410.13667",
            inputs_description=USAGE,
            features=datasets.Features({"predictions": label, "references": label}),
            license="Apache-2.0",
        )
