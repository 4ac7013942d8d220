"""The tokens of many texts as one array of integers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .characters import from_codes, offsets_of

_SLOT_BITS = 15
# An odd number with well-mixed bits, for multiplicative hashing.
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([(1 << 8 * length) - 1 for length in range(9)], dtype=np.uint64)


class TokenBatch(NamedTuple):
    """Text i is `ids[offsets[i]:offsets[i + 1]]`. Equal tokens have equal ids."""

    ids: NDArray[Any]
    offsets: NDArray[np.intp]

    @property
    def lengths(self) -> NDArray[np.intp]:
        return self.offsets[1:] - self.offsets[:-1]

    def select(self, texts: NDArray[Any] | None) -> "TokenBatch":
        """The texts at these positions, which may repeat; all of them for None."""
        if texts is None:
            return self
        lengths = self.lengths.take(texts)
        offsets = offsets_of(lengths)
        places = (self.offsets.take(texts) - offsets[:-1]).repeat(lengths)
        places += np.arange(len(places))
        return TokenBatch(self.ids.take(places), offsets)

    def keep(self, wanted_ids: NDArray[np.bool_]) -> "TokenBatch":
        kept = np.flatnonzero(wanted_ids.take(self.ids))
        return TokenBatch(self.ids.take(kept), kept.searchsorted(self.offsets))

    def expand(self, pieces: "TokenBatch") -> "TokenBatch":
        """Replace each token by the text that `pieces` holds at its id."""
        expanded = pieces.select(self.ids)
        return TokenBatch(expanded.ids, expanded.offsets.take(self.offsets))


def number_tokens(tokens: Iterable[str], size: int) -> tuple[NDArray[np.int32], list[str]]:
    """An id for each token, and the token that each id stands for."""
    vocabulary: dict[str, int] = defaultdict(count().__next__)
    return np.fromiter(map(vocabulary.__getitem__, tokens), dtype=np.int32, count=size), list(vocabulary)


def from_lists(texts: Sequence[Sequence[str]]) -> TokenBatch:
    offsets = offsets_of(np.fromiter(map(len, texts), dtype=np.intp, count=len(texts)))
    return TokenBatch(number_tokens(chain.from_iterable(texts), int(offsets[-1]))[0], offsets)


def number_byte_spans(codes: NDArray[Any], edges: NDArray[np.intp]) -> NDArray[np.int32]:
    """Ids as `SpanNumbering` gives, faster, where every code lies from 1 to 255.

    A span of up to 8 bytes is read as one integer, and its id is its slot in a hash table. A longer span,
    or one whose slot another has taken, is left to `SpanNumbering`.
    """
    padded = np.empty(len(codes) + 8, dtype=np.uint8)
    padded[:-8] = codes
    starts = edges[::2]
    lengths = edges[1::2] - starts
    words = np.ndarray(len(codes), "<u8", padded, strides=(1,))[starts]
    words &= _FIRST_BYTES.take(lengths, mode="clip")
    slots = (words * _MIXER >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
    owners = np.empty(1 << _SLOT_BITS, dtype=np.uint64)
    owners[slots] = words
    ids: NDArray[np.int32] = slots.astype(np.int32)
    others = np.flatnonzero((owners.take(slots) != words) | (lengths > 8))
    if len(others):
        ids[others] = SpanNumbering(padded, edges.reshape(-1, 2).take(others, axis=0).ravel()).ids + len(
            owners
        )
    return ids


class SpanNumbering:
    """Ids for the spans `codes[edges[2i]:edges[2i + 1]]`, with no Python string made for any."""

    def __init__(self, codes: NDArray[Any], edges: NDArray[np.intp]) -> None:
        import pyarrow as pa

        self._dtype = codes.dtype
        # Every other element is the gap between two spans, marked null, so that nothing need be copied.
        validity = b"\x55" * (len(edges) // 8 + 1)
        # Raw buffers on the way in and out: pyarrow's converters import pandas.
        buffers = [validity, np.multiply(edges, codes.itemsize, dtype=np.int64), codes]
        spans = pa.Array.from_buffers(pa.large_binary(), len(edges) - 1, list(map(pa.py_buffer, buffers)))
        encoded = spans.dictionary_encode()
        self._distinct = encoded.dictionary
        self.ids = np.frombuffer(encoded.indices.buffers()[1], dtype=np.int32, count=len(encoded))[::2].copy()

    def lines(self) -> str:
        """The span that each id stands for, each followed by a newline."""
        _, offsets, content = self._distinct.buffers()
        ends = (
            np.frombuffer(offsets, dtype=np.int64, count=len(self._distinct) + 1)[1:] // self._dtype.itemsize
        )
        return from_codes(
            np.insert(np.frombuffer(content, dtype=self._dtype, count=ends[-1]), ends, ord("\n"))
        )
