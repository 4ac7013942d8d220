"""The token-by-token similarities behind one pair's BERTScore, for a heat map."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .metric import BertScore


class Similarity(NamedTuple):
    prediction_tokens: list[str]
    reference_tokens: list[str]
    cosines: NDArray[np.float32]  # A row for each prediction token, a column for each reference token.
    is_cropped: bool


def similarity(metric: BertScore, prediction: str, reference: str, most_tokens: int = 512) -> Similarity:
    """The first `most_tokens` of each text. Special tokens are left out, though the score can match them."""
    metric.refuse_surrogates(metric.check_inputs({"predictions": [prediction], "references": [reference]}))
    matcher = metric.matcher()
    metric.count_tokens(matcher, [(prediction, reference)], [0])
    tokenizer = matcher.encoder.tokenizer
    whole = list(matcher.encode([prediction, reference]))
    shown = [ids[:most_tokens] for ids in whole]
    cosines = np.zeros([len(ids) for ids in shown], dtype=np.float32)
    if cosines.size:
        # Whole windows, so that the last token shown has the context that it has in the score.
        context = -(-most_tokens // tokenizer.room) * tokenizer.room
        embeddings = matcher.encoder.embed([ids[:context] for ids in whole], matcher.device)
        rows, columns = (
            embedding.vectors[tokenizer.text_positions(len(ids))]
            for embedding, ids in zip(embeddings, shown, strict=True)
        )
        cosines = (rows @ columns.T).clip(-1, 1)
    is_cropped = max(map(len, whole)) > most_tokens
    return Similarity(tokenizer.spell(shown[0]), tokenizer.spell(shown[1]), cosines, is_cropped)
