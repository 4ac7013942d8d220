"""Embed and match any number of pairs, a bounded number of tokens at a time."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ..core.columns import runs_of
from ..core.errors import InputError
from ..encoders.devices import NOT_NUMBERS, Device, full_precision
from ..encoders.progress import progress_bar
from .cache import CACHE
from .encoder import Embedding, Encoder, Vectors
from .tokens import TokenIds

TextPair = tuple[str, str]
Weights = NDArray[np.float64]

# 200 MB of BERT-base vectors: enough for most lengths to fill a batch.
_TOKENS_AT_ONCE = 65_536
_BLOCK = 2048
_WORTH_A_GPU = 512 * 512


@dataclass(frozen=True)
class Matcher:
    encoder: Encoder
    device: Device
    normalize: bool
    truncate: bool

    def encode(self, texts: Sequence[str]) -> Iterator[TokenIds]:
        tokenizer = self.encoder.tokenizer
        encoded = tokenizer.encode(texts, self.normalize)
        return map(tokenizer.truncated, encoded) if self.truncate else encoded

    def plain_weights(self) -> Weights:
        weights = np.ones(self.encoder.tokenizer.size)
        weights[self.encoder.tokenizer.boundary_ids] = 0
        return weights

    def idf_weights(self, references: Sequence[str]) -> Weights:
        copies = Counter(references)
        documents = np.zeros(self.encoder.tokenizer.size)
        for ids, count in zip(self.encode(list(copies)), copies.values(), strict=True):
            documents[np.unique(np.concatenate(self.encoder.tokenizer.windows(ids)))] += count
        return np.asarray(np.log((len(references) + 1) / (documents + 1)))

    def match(
        self, pairs: Sequence[TextPair], lengths: Mapping[str, int], weights: Weights, progress: bool
    ) -> NDArray[np.float64]:
        """Return each pair's precision and recall, or NaN for a side without weight. No text may be empty."""
        uses = Counter(text for pair in pairs for text in pair)
        wanted = {reference for _, reference in pairs} | {text for text, count in uses.items() if count > 1}
        waiting = uses.keys() - CACHE.find(self._setting, uses).keys()
        scores = np.empty((len(pairs), 2))
        with progress_bar("BERTScore", sum(lengths[text] for text in waiting), "tokens", progress) as bar:
            for chunk in _chunks(pairs, lengths):
                texts = dict.fromkeys(text for position in chunk for text in pairs[position])
                embeddings = self._embed(texts, wanted, bar.update)
                for position in chunk:
                    prediction, reference = pairs[position]
                    scores[position] = self._greedy(embeddings[prediction], embeddings[reference], weights)
                del embeddings
        return scores

    def _embed(
        self, texts: Collection[str], wanted: Collection[str], advance: Callable[[int], object]
    ) -> dict[str, Embedding]:
        """Embed the texts, and keep the embeddings of those in `wanted` for later calls."""
        found = CACHE.find(self._setting, texts)
        made: dict[str, Embedding] = {}
        # A batch's shape sets the last bits. Run apart, the texts that are kept cannot change the others'
        # batches, so a second call gives the first one's numbers exactly.
        for is_wanted in (True, False):
            missing = [text for text in texts if text not in found and (text in wanted) == is_wanted]
            embeddings = self.encoder.embed(list(self.encode(missing)), self.device, advance)
            made.update(zip(missing, embeddings, strict=True))
        CACHE.keep(self._setting, made, wanted)
        return found | made

    @property
    def _setting(self) -> tuple[object, ...]:
        model = self.encoder.revision, self.encoder.layers, self.encoder.model.dtype
        return *model, self.device.type, self.normalize, self.truncate

    def _greedy(self, prediction: Embedding, reference: Embedding, weights: Weights) -> list[float]:
        """Each token takes its closest match. The similarity matrix is never held whole."""
        sides = (prediction, reference)
        best = [np.full(len(side.ids), -1.0) for side in sides]
        if np.array_equal(prediction.ids, reference.ids):
            # Rounding would leave the cosine of a vector with itself just short of 1.
            return [_weighted_mean(np.ones(len(side.ids)), weights[side.ids]) for side in sides]
        for row, column in product(*(range(0, len(side.ids), _BLOCK) for side in sides)):
            blocks = (slice(row, row + _BLOCK), slice(column, column + _BLOCK))
            found = self._closest(prediction.vectors[blocks[0]], reference.vectors[blocks[1]])
            for so_far, block, values in zip(best, blocks, found, strict=True):
                so_far[block] = np.maximum(so_far[block], values)
        return [_weighted_mean(values, weights[side.ids]) for values, side in zip(best, sides, strict=True)]

    def _closest(self, rows: Vectors, columns: Vectors) -> tuple[Vectors, Vectors]:
        if self.device.type == "cpu" or len(rows) * len(columns) < _WORTH_A_GPU:
            cosines = rows @ columns.T
            return cosines.max(axis=1), cosines.max(axis=0)
        import torch

        with full_precision(self.device):
            matrix = torch.from_numpy(rows).to(self.device) @ torch.from_numpy(columns).to(self.device).T
            return matrix.amax(dim=1).cpu().numpy(), matrix.amax(dim=0).cpu().numpy()


def _weighted_mean(cosines: NDArray[np.float64], weights: Weights) -> float:
    if np.isnan(cosines).any():
        raise InputError(NOT_NUMBERS)
    return float(np.average(cosines.clip(max=1), weights=weights)) if weights.any() else np.nan


def _chunks(pairs: Sequence[TextPair], lengths: Mapping[str, int]) -> Iterator[list[int]]:
    """Yield positions in `pairs`. Those with one reference come together, near references of like length."""
    order = sorted(range(len(pairs)), key=lambda at: (-lengths[pairs[at][1]], pairs[at][1]))
    sizes, previous = [], None
    for prediction, reference in (pairs[position] for position in order):
        sizes.append(lengths[prediction] + (0 if reference == previous else lengths[reference]))
        previous = reference
    return (order[run] for run in runs_of(sizes, _TOKENS_AT_ONCE))
