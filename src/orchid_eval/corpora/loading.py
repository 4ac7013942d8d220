"""The corpora as `datasets` objects."""

import hashlib
from typing import Any

from ..files.opening import FilePath
from ..scoring.core.errors import warn
from ..scoring.stance.labels import STANCES
from ..scoring.version import VERSION
from .catalog import read_corpus
from .corpus import ALL, Corpus, Row, canonical_split

_BATCH_ROWS = 200
# ORCHID's columns in each config, after id, debate_id and topic.
_ORCHID_COLUMNS = {
    "debates": ("competition", "match", "positions", "utterances", "stances", "debaters"),
    "stance": ("claim", "utterance", "label"),
    "summary_overall": ("claim", "text", "summary", "utterances", "stances"),
    "summary_stance": ("claim", "stance", "text", "side_text", "summary", "utterances", "stances"),
}


def load_dataset(
    name: str,
    config: str,
    split: str | None = None,
    data_dir: FilePath | None = None,
    split_file: FilePath | None = None,
) -> Any:
    """Return one split (or "all") as a `datasets.Dataset`, or without `split` a `DatasetDict` of the three.

    Args:
        name: "orangesum" or "orchid".
        config: OrangeSum has "abstract" and "title". ORCHID has "debates", "stance", "summary_overall" and
            "summary_stance".
        split: "train", "validation", "test" or "all".
        data_dir: A local copy of the source, which otherwise is downloaded once.
        split_file: A JSON file, {split: [debate_id]}, that replaces our ORCHID splits.

    Example:
        turns = load_dataset("orchid", "stance", "test")
        turns[0]["utterance"], turns[0]["label"]
    """
    corpus = read_corpus(name, config, ALL if split is None else split, data_dir, split_file)
    parts = corpus.splits if split is None else {canonical_split(split): corpus.rows(split)}
    for finding in corpus.findings:
        warn(finding)
    import datasets

    loaded = {part: as_dataset(corpus, part, rows) for part, rows in parts.items()}
    return datasets.DatasetDict(loaded) if split is None else loaded[canonical_split(split)]


def as_dataset(corpus: Corpus, split: str, rows: list[Row]) -> Any:
    """Make a Dataset that is held in memory, so that there is no second cache to go stale."""
    import datasets
    import pyarrow as pa

    features = _features(corpus)
    schema = features.arrow_schema
    if "label" in schema.names:
        rows = [row | {"label": STANCES.index(row["label"])} for row in rows]
    starts = range(0, len(rows), _BATCH_ROWS)
    batches = [pa.RecordBatch.from_pylist(rows[start : start + _BATCH_ROWS], schema) for start in starts]
    return datasets.Dataset(
        pa.Table.from_batches(batches, schema) if batches else schema.empty_table(),
        info=datasets.DatasetInfo(
            description=" ".join([corpus.signature, *corpus.notes]),
            features=features,
            dataset_name=corpus.name,
            config_name=corpus.config,
        ),
        split=None if split == ALL else datasets.NamedSplit(split),
        # Otherwise datasets would copy the whole table to hash it.
        fingerprint=hashlib.sha256(f"{corpus.signature}|{split}|{VERSION}".encode()).hexdigest()[:16],
    )


def _features(corpus: Corpus) -> Any:
    import datasets

    text = datasets.Value("string")
    if corpus.name == "orangesum":
        return datasets.Features(id=text, text=text, summary=text)
    types = dict.fromkeys(("utterances", "stances", "debaters"), datasets.Sequence(text))
    types |= {"positions": {"pro": text, "con": text}, "label": datasets.ClassLabel(names=list(STANCES))}
    names = ("id", "debate_id", "topic", *_ORCHID_COLUMNS[corpus.config])
    return datasets.Features({name: types.get(name, text) for name in names})
