"""Cut text into tokens by the role of each character: one text in Python, or a batch in arrays."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.errors import InputError, shown
from .characters import CodeTable, Translation
from .normalization import Normalizer
from .token_batch import SpanNumbering, TokenBatch, from_lists, number_tokens

# A character separates tokens, joins its like neighbours in one, or is a token alone.
GAP, JOINS, ALONE = 1, 2, 3
# In a role table: a character that joins, but does not by itself make a token worth keeping.
_MAYBE_NO_LETTER = 4
Roles = Callable[[str], int]
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


def word_roles(char: str) -> int:
    """Runs of letters, marks and digits. U+02BC is classed as a letter, but typed as an apostrophe."""
    return JOINS if unicodedata.category(char)[0] in "LMN" and char != "\u02bc" else GAP


def space_roles(char: str) -> int:
    return GAP if char.isspace() else JOINS


def character_roles(char: str) -> int:
    return GAP if char.isspace() else ALONE


@dataclass(frozen=True)
class Splitter:
    """`tokens` and `batch` give the same tokens; the second is for more than a few texts."""

    normalize: Normalizer
    roles: Roles
    keep_punctuation: bool = False
    # Cuts lines of joined characters further, and returns each newline as a token.
    segment: Callable[[str], list[str]] | None = None
    stem: Callable[[list[str]], list[str]] | None = None

    def tokens(self, text: str) -> list[str]:
        return self.split(self.normalize(text))

    def split(self, normalized: str) -> list[str]:
        tokens = self._cut(normalized)
        if not self.keep_punctuation and not "".join(tokens).isalnum():
            tokens = list(filter(_LETTER_OR_DIGIT.search, tokens))
        return self.stem(tokens) if self.stem else tokens

    def batch(self, texts: Sequence[str], order: NDArray[np.intp]) -> TokenBatch:
        """The tokens of `texts[i]` for each i in `order`."""
        codes, offsets, positions = self.normalize.codes(texts)
        roles = _role_table(self.roles, self.keep_punctuation)[codes]
        if self.roles is character_roles and not self.stem:
            places = np.flatnonzero(roles == ALONE)
            batch = TokenBatch(codes.take(places), places.searchsorted(offsets))
        else:
            batch = self._words(codes, roles, offsets)
        return batch.select(positions.take(order))

    def _cut(self, normalized: str) -> list[str]:
        spans = normalized.translate(_spacing(self.roles)).split()
        return [token for token in self.segment("\n".join(spans)) if token != "\n"] if self.segment else spans

    def _words(self, codes: NDArray[Any], roles: NDArray[np.uint8], offsets: NDArray[np.intp]) -> TokenBatch:
        inside = roles != GAP
        edges = _span_edges(inside, roles == ALONE)
        if not len(edges):
            return TokenBatch(edges, np.zeros_like(offsets))
        # Short keys hash faster, and what narrowing does to the gaps does not matter.
        fits_a_byte = not (inside & (codes > 0xFF)).any()
        spans = SpanNumbering(codes.astype(np.uint8) if fits_a_byte else codes, edges)
        # The newline that ends a text may also be where its last span ends.
        batch = TokenBatch(spans.ids, edges.searchsorted(offsets, "right") >> 1)
        # From here on, work is done once for each distinct span.
        if self.segment:
            pieces, vocabulary = _by_line(self.segment(spans.lines()))
            return batch.expand(self._finish(pieces, vocabulary))
        if self.stem or roles.max() == _MAYBE_NO_LETTER:
            return self._finish(batch, spans.lines().split("\n")[:-1])
        return batch

    def _finish(self, batch: TokenBatch, vocabulary: list[str]) -> TokenBatch:
        if not self.keep_punctuation:
            batch = batch.keep(np.array(list(map(bool, map(_LETTER_OR_DIGIT.search, vocabulary)))))
        if self.stem:
            stem_ids, _ = number_tokens(self.stem(vocabulary), len(vocabulary))
            batch = TokenBatch(stem_ids.take(batch.ids), batch.offsets)
        return batch


@dataclass(frozen=True, kw_only=True)
class FunctionSplitter(Splitter):
    """A user's function in place of the roles."""

    function: Callable[[str], Any]

    def batch(self, texts: Sequence[str], order: NDArray[np.intp]) -> TokenBatch:
        return from_lists(list(map(self.tokens, texts))).select(order)

    def _cut(self, normalized: str) -> list[str]:
        return [token for token in map(str.strip, call_tokenizer(self.function, normalized)) if token]


def call_tokenizer(function: Callable[[str], Any], text: str) -> list[str]:
    result = function(text)
    is_listing = (
        hasattr(result, "__iter__") and not isinstance(result, str | bytes) and not hasattr(result, "keys")
    )
    tokens: list[Any] = list(result) if is_listing else [None]
    if not all(isinstance(token, str) for token in tokens):
        raise InputError(
            f"tokenizer returned {shown(result)}; it must return a list of strings. "
            "For a transformers tokenizer, pass its .tokenize method."
        )
    return tokens


@cache
def _role_table(roles: Roles, keep_punctuation: bool) -> CodeTable:
    def role(char: str) -> int:
        if keep_punctuation or char.isalnum():
            return roles(char)
        return _MAYBE_NO_LETTER if roles(char) == JOINS else GAP

    return CodeTable(role, np.uint8)


@cache
def _spacing(roles: Roles) -> Translation:
    return Translation(lambda char: {GAP: " ", JOINS: char, ALONE: f" {char} "}[roles(char)])


def _span_edges(inside: NDArray[np.bool_], alone: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Where each token starts and ends, in turn. The first and last characters are gaps."""
    if not alone.any():
        return np.not_equal(inside[1:], inside[:-1]).nonzero()[0] + 1
    joins = inside ^ alone
    apart = ~(joins[1:] & joins[:-1])
    starts, ends = (inside[1:] & apart).nonzero()[0], (inside[:-1] & apart).nonzero()[0]
    return np.column_stack([starts, ends]).ravel() + 1


def _by_line(tokens: list[str]) -> tuple[TokenBatch, list[str]]:
    """The tokens of each line, without the newline that ends it."""
    ids, vocabulary = number_tokens(tokens, len(tokens))
    is_end = ids == ids[-1]
    ends = np.flatnonzero(is_end)
    return TokenBatch(ids[~is_end], np.append(0, ends - np.arange(len(ends)))), vocabulary
