"""ROUGE for French, with its accents kept."""

import datasets
import evaluate

from .scoring.core.adapter import EvaluateAdapter
from .scoring.rouge.french import FrenchRouge as Scorer

USAGE = """
Args:
    predictions: one text for each example.
    references: one text, or a list of texts, for each example.
    rouge_types: any of "rouge1", "rouge2", "rouge3"..., "rougeL" and "rougeLsum".
    use_stemmer: apply the Snowball French stemmer.
    tokenizer, normalize, sentence_ends: see the card.
    compat: "rouge-score", "rouge" or "rouge-chinese", for that package's numbers.
    details: add precision, recall, intervals and the signature.
Returns:
    rouge1, rouge2, rougeL: the mean F1, from 0 to 1.
"""


class FrenchRouge(EvaluateAdapter, evaluate.Metric):
    metric = Scorer

    def _info(self) -> evaluate.MetricInfo:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description=__doc__,
            citation="Lin, ROUGE: A Package for Automatic Evaluation of Summaries, 2004",
            inputs_description=USAGE,
            features=datasets.Features({"predictions": text, "references": datasets.Sequence(text)}),
            license="Apache-2.0",
        )
