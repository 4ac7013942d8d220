"""What a prediction and a reference share: for a whole batch in arrays, or for one pair in Python.

Each function returns (shared, the prediction's total, the reference's total). In a batch, texts 2i and
2i + 1 are the prediction and the reference of pair i.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import chain, compress, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cpdist

from ..text.characters import CODE_POINTS, from_codes
from ..text.token_batch import TokenBatch
from .lcs_union import Sentences, on_any_lcs

Counts = tuple[int, int, int]
BatchCounts = tuple[NDArray[Any], NDArray[Any], NDArray[Any]]


def ngrams(tokens: Sequence[str], n: int) -> Sequence[Hashable]:
    if n <= 2:
        return tokens if n == 1 else list(pairwise(tokens))
    return list(zip(*[tokens[start:] for start in range(n)], strict=False))


def pair_ngrams(prediction: Sequence[str], reference: Sequence[str], n: int) -> Counts:
    ours, theirs = ngrams(prediction, n), ngrams(reference, n)
    distinct = set(theirs)
    if len(distinct) == len(theirs) or len(set(ours)) == len(ours):
        return len(distinct.intersection(ours)), len(ours), len(theirs)
    unmatched: dict[Hashable, int] = {}
    for gram in theirs:
        unmatched[gram] = unmatched.get(gram, 0) + 1
    shared = 0
    for gram in ours:
        if unmatched.get(gram):
            unmatched[gram] -= 1
            shared += 1
    return shared, len(ours), len(theirs)


def pair_lcs(prediction: Sequence[str], reference: Sequence[str]) -> Counts:
    # rapidfuzz compares the tokens' 64-bit hashes, which is as good as comparing the tokens.
    shared = LCSseq.similarity(prediction, reference)
    return shared, len(prediction), len(reference)


def pair_summary_lcs(prediction: Sentences, reference: Sentences) -> Counts:
    """Lin's union LCS, in which no token counts more often than the prediction holds it."""
    predicted, wanted = Counter(chain.from_iterable(prediction)), list(chain.from_iterable(reference))
    hits = Counter(compress(wanted, on_any_lcs(reference, prediction)))
    return (hits & predicted).total(), predicted.total(), len(wanted)


def batch_ngrams(pairs: TokenBatch, n: int, distinct: bool = False) -> BatchCounts:
    """Sorting keys of (pair, n-gram, side) puts an n-gram's two runs next to each other."""
    lengths = pairs.lengths
    count = len(lengths) // 2
    keys, gram_bits = _gram_codes(pairs.ids, n, room=62 - count.bit_length())
    dtype = np.int32 if gram_bits + count.bit_length() < 31 else np.int64
    texts: NDArray[Any] = np.arange(len(lengths), dtype=dtype)
    keys = np.left_shift(keys, 1, dtype=dtype, casting="unsafe")
    keys |= ((texts >> 1 << gram_bits + 1) | (texts & 1)).repeat(lengths)
    totals = np.maximum(lengths - (n - 1), 0)
    for distance in range(1, n):
        # An n-gram that starts this near the end runs into the next text.
        keys[pairs.offsets[1:][lengths >= distance] - distance] = -1
    keys.sort()
    keys = keys[len(keys) - int(totals.sum()) :]

    changes = np.ones(len(keys) + 1, dtype=bool)
    np.not_equal(keys[1:], keys[:-1], out=changes[1:-1])
    bounds = changes.nonzero()[0]
    runs = keys.take(bounds[:-1])
    common = ((runs[1:] ^ runs[:-1]) == 1).nonzero()[0]
    owners = runs.take(common) >> gram_bits + 1
    if distinct:
        totals = np.bincount((runs >> gram_bits + 1 << 1) | (runs & 1), minlength=len(lengths))
        return np.bincount(owners, minlength=count), totals[::2], totals[1::2]
    middle = bounds.take(common + 1)
    clipped = np.minimum(middle - bounds.take(common), bounds.take(common + 2) - middle)
    return np.bincount(owners, clipped, minlength=count), totals[::2], totals[1::2]


def batch_lcs(pairs: TokenBatch) -> BatchCounts:
    # rapidfuzz is fastest on strings, so each id stands as one character where there are enough of them.
    joined = from_codes(pairs.ids) if pairs.ids.max(initial=0) < CODE_POINTS else pairs.ids.tolist()
    texts = [joined[start:end] for start, end in pairwise(pairs.offsets.tolist())]
    lengths = pairs.lengths
    return cpdist(texts[::2], texts[1::2], scorer=LCSseq.similarity), lengths[::2], lengths[1::2]


def _gram_codes(ids: NDArray[Any], n: int, room: int) -> tuple[NDArray[Any], int]:
    """A code of at most `room` bits for the n-gram that starts at each token, and the bits used."""
    bits = id_bits = int(ids.max(initial=0)).bit_length()
    codes = ids if n == 1 else ids.astype(np.int64)
    for distance in range(1, min(n, len(ids))):
        if bits + id_bits > room:
            distinct, codes = np.unique(codes, return_inverse=True)
            bits = len(distinct).bit_length()
        codes <<= id_bits
        codes[:-distance] |= ids[distance:]
        bits += id_bits
    return codes, bits
