"""Best-Worst Scaling: how often people chose each item as the best, less how often as the worst."""

import datasets
import evaluate

from .scoring.bws.metric import BestWorst
from .scoring.core.adapter import EvaluateAdapter

USAGE = """
Args:
    items: for each judgment, the names of the two or more items shown.
    best: the item chosen as best, or None for no choice.
    worst: the item chosen as worst. In a pair it may be left out.
    aspects, raters, documents: optional, one for each judgment.
    on_invalid: "error", "abstain" or "drop".
    details: add counts, ranks, intervals, reliability, agreement, position bias and Bradley-Terry strengths.
Returns:
    scores: {item: -100..100}; by_aspect: {aspect: {item: score}} when aspects are given
"""


class BwsScore(EvaluateAdapter, evaluate.Metric):
    metric = BestWorst

    def _info(self) -> evaluate.MetricInfo:
        name = datasets.Value("string")
        return evaluate.MetricInfo(
            description=__doc__,
            citation="Kamal Eddine, Tixier and Vazirgiannis, BARThez, EMNLP 2021, arXiv:2010.12321",
            inputs_description=USAGE,
            features=datasets.Features({"items": datasets.Sequence(name), "best": name}),
            license="Apache-2.0",
        )
