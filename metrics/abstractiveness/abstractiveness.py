"""Novel n-grams, repetition and length of French or Chinese summaries, measured against their sources."""

import datasets
import evaluate

from .scoring.abstractiveness.metric import Abstractiveness as Scorer
from .scoring.core.adapter import EvaluateAdapter

USAGE = """
Args:
    predictions: one summary for each example.
    sources: the text that each summarises.
    lang: "fr" or "zh"; by default each source's script decides.
    compat: "barthez", for the BARThez paper's words and repetition rate.
    details: add unsupported_numbers, intervals and the signature.
Returns:
    novel_1grams to novel_4grams, repetition: from 0 to 1.
    length: the mean number of words.
"""


class Abstractiveness(EvaluateAdapter, evaluate.Metric):
    metric = Scorer

    def _info(self) -> evaluate.MetricInfo:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description=__doc__,
            citation="Kamal Eddine, Tixier and Vazirgiannis, BARThez, EMNLP 2021, arXiv:2010.12321",
            inputs_description=USAGE,
            features=datasets.Features({"predictions": text, "sources": text}),
            license="Apache-2.0",
        )
