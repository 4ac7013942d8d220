"""Accuracy and F1 for ORCHID's stances: pro, con and mixed."""

import datasets
import evaluate

from .scoring.core.adapter import EvaluateAdapter
from .scoring.stance.metric import Stance

USAGE = """
Args:
    predictions: labels ("pro", "正方" or 0; "con", "反方" or 1; "mixed", "混合" or 2), or (n, 3) logits.
    references: the gold labels.
    label_map: {your label: stance}, for both sides.
    parse_text: find the stance in a free-text answer.
    details: add precision, recall, support, the confusion matrix, intervals and the signature.
Returns:
    accuracy, macro_f1, f1_pro, f1_con, f1_mixed
"""


class OrchidStanceF1(EvaluateAdapter, evaluate.Metric):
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
