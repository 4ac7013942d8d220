"""Predictions that need no model: a floor, or for `oracle` an extractive mark, to read scores against."""

import random
import re
import statistics
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from ..scoring.registry import score
from ..scoring.stance.labels import STANCES

# OrangeSum's articles often lack the space after a full stop, so every one ends a sentence.
_SENTENCE = {"fr": re.compile(r"[^.]+\.*"), "zh": re.compile(r"[^。！？!?\n]+[。！？!?]*[”’」』]*")}
_JOINT = {"fr": " ", "zh": ""}
_ORACLE_BATCH = 200


def sentences(text: str, language: str, most: int | None = None) -> list[str]:
    """Each is on one line and has a letter or a digit."""
    pieces = (" ".join(match[0].split()) for match in _SENTENCE[language].finditer(text))
    return list(islice((piece for piece in pieces if any(map(str.isalnum, piece))), most))


def usual_sentence_count(texts: Iterable[str], language: str) -> int:
    return max(1, statistics.median_low(len(sentences(text, language)) for text in texts))


def majority(labels: Iterable[str]) -> str:
    """On a tie, the first of pro, con and mixed."""
    return max(STANCES, key=Counter(labels).__getitem__)


def random_stances(count: int, seed: int) -> list[str]:
    return random.Random(seed).choices(STANCES, k=count)


def lead(texts: Iterable[str], language: str, count: int) -> list[str]:
    return [_JOINT[language].join(sentences(text, language, count)) for text in texts]


def random_sentences(texts: Iterable[str], language: str, count: int, seed: int) -> list[str]:
    draw = random.Random(seed).random
    candidates = (sentences(text, language) for text in texts)
    return [_best(found, [draw() for _ in found], language, count) for found in candidates]


def oracle(
    texts: Sequence[str],
    references: Sequence[str],
    language: str,
    count: int,
    metric: str,
    options: Mapping[str, Any],
) -> list[str]:
    """The sentences that, each alone, have the best ROUGE-L F1 against the reference."""
    settings = {**options, "rouge_types": ["rougeL"], "use_aggregator": False}
    summaries = []
    for start in range(0, len(texts), _ORACLE_BATCH):
        candidates = [sentences(text, language) for text in texts[start : start + _ORACLE_BATCH]]
        predictions = [sentence for found in candidates for sentence in found]
        targets = [references[row] for row, found in enumerate(candidates, start) for _ in found]
        scores = score(metric, predictions=predictions, references=targets, **settings) if predictions else {}
        merits = iter(scores.get("rougeL", ()))
        summaries += [_best(found, list(islice(merits, len(found))), language, count) for found in candidates]
    return summaries


def _best(found: list[str], merits: list[float], language: str, count: int) -> str:
    """The `count` sentences of most merit, in the text's order. The earlier wins a tie."""
    ranked = sorted(range(len(found)), key=lambda position: -merits[position])
    return _JOINT[language].join(found[position] for position in sorted(ranked[:count]))
