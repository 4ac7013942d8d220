"""Sizes, label shares and lengths of a corpus."""

import statistics
from collections import Counter
from typing import Any

from ..scoring.stance.labels import STANCES
from .corpus import Corpus, Row

_TEXT_FIELDS = ("utterance", "text", "side_text", "summary")


def describe(corpus: Corpus) -> dict[str, Any]:
    return {
        "config": corpus.config,
        "signature": corpus.signature,
        "splits": {split: _describe_rows(rows) for split, rows in corpus.splits.items()},
        "notes": corpus.notes,
    }


def _describe_rows(rows: list[Row]) -> dict[str, Any]:
    facts: dict[str, Any] = {"rows": len(rows)}
    if not rows:
        return facts
    if "debate_id" in rows[0]:
        facts["debates"] = len({row["debate_id"] for row in rows})
        facts["topics"] = len({row["topic"] for row in rows})
    if "label" in rows[0]:
        counts = Counter(row["label"] for row in rows)
        facts["label_shares"] = {stance: counts[stance] / len(rows) for stance in STANCES}
    lengths = {field: [len(row[field]) for row in rows] for field in _TEXT_FIELDS if field in rows[0]}
    lengths = lengths or {"utterances": [sum(map(len, row["utterances"])) for row in rows]}
    facts["characters"] = {
        field: {"min": min(sizes), "median": statistics.median_low(sizes), "max": max(sizes)}
        for field, sizes in lengths.items()
    }
    return facts
