"""What two texts share, token by token, for highlighting."""

from collections import Counter
from typing import NamedTuple

from .counts import ngrams
from .lcs_union import on_any_lcs
from .metric import Rouge


class MarkedToken(NamedTuple):
    text: str
    in_unigram: bool
    in_bigram: bool
    in_lcs: bool


def overlap(metric: Rouge, prediction: str, reference: str) -> tuple[list[MarkedToken], list[MarkedToken]]:
    """Both texts as the metric cuts them. An n-gram is marked as often as the other text holds it."""
    ours, theirs = metric.tokenize([prediction, reference])
    our_lcs, their_lcs = _lcs_positions(ours, theirs)
    return _marked(ours, theirs, our_lcs), _marked(theirs, ours, their_lcs)


def _lcs_positions(ours: list[str], theirs: list[str]) -> tuple[set[int], set[int]]:
    marks = on_any_lcs([theirs], [ours])
    their_positions = [position for position, is_marked in enumerate(marks) if is_marked]
    # Any place where the same subsequence occurs in our tokens is as good as another.
    remaining = iter(enumerate(ours))
    found = {next(place for place, token in remaining if token == theirs[each]) for each in their_positions}
    return found, set(their_positions)


def _marked(tokens: list[str], other: list[str], lcs: set[int]) -> list[MarkedToken]:
    unigrams, bigrams = _shared_starts(tokens, other, 1, lcs), _shared_starts(tokens, other, 2, lcs)
    return [
        MarkedToken(token, place in unigrams, place in bigrams or place - 1 in bigrams, place in lcs)
        for place, token in enumerate(tokens)
    ]


def _shared_starts(tokens: list[str], other: list[str], n: int, preferred: set[int]) -> set[int]:
    unmatched = Counter(ngrams(other, n))
    starts = set()
    for place, gram in sorted(enumerate(ngrams(tokens, n)), key=lambda entry: entry[0] not in preferred):
        if unmatched[gram]:
            unmatched[gram] -= 1
            starts.add(place)
    return starts
