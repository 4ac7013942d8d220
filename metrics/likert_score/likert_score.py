"""Mean ratings by system and aspect, with Krippendorff's alpha."""

import evaluate

from .scoring.core.adapter import EvaluateAdapter
from .scoring.likert.metric import Likert


class LikertScore(EvaluateAdapter, evaluate.Metric):
    """
    Args:
        ratings: one number a row; None or NaN for a blank.
        systems, aspects, documents, raters: optional, one for each rating.
        scale: the lowest and the highest rating, (1, 5) by default.
        level: "nominal", "ordinal" or "interval", for alpha.
        details: add intervals, the distribution of ratings, alpha at every level and the raw agreement.
    Returns:
        overall; scores: {system: {aspect: mean, "overall": mean}}; alpha: {aspect: value}
    """

    metric = Likert
