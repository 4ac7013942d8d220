"""Best-Worst Scaling: how often people chose each item as the best, less how often as the worst."""

import evaluate

from .scoring.bws.metric import BestWorst
from .scoring.core.adapter import EvaluateAdapter


class BwsScore(EvaluateAdapter, evaluate.Metric):
    """
    Args:
        items: for each judgment, the names of the two or more items shown.
        best: the item chosen as best, or None for no choice.
        worst: the item chosen as worst. In a pair it may be left out.
        aspects, raters, documents: optional, one for each judgment.
        on_invalid: "error", "abstain" or "drop".
        details: add counts, ranks, intervals, reliability, agreement, position bias and strengths.
    Returns:
        scores: {item: -100..100}; by_aspect: {aspect: {item: score}} when aspects are given
    """

    metric = BestWorst
