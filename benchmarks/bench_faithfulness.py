"""Faithfulness beside giving the same model every pair of sentences, and on long sources."""

from collections.abc import Iterator

from harness import Ratio, race
from labelled_data import debate, memerag
from sklearn.metrics import roc_auc_score

import orchid_eval
from orchid_eval.scoring.encoders.devices import find_device
from orchid_eval.scoring.faithfulness.metric import Faithfulness
from orchid_eval.scoring.faithfulness.sentences import sentence_spans

EVERY_NTH_SENTENCE = 6
ARTICLE_CHARACTERS = 1000
SUMMARY_SENTENCES = 6


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def ours(summaries: list[str], sources: list[str]) -> list[float]:
    Faithfulness().model().kept.clear()
    options = {"use_aggregator": False, "progress": False}
    return orchid_eval.score("faithfulness", predictions=summaries, sources=sources, **options)[
        "faithfulness"
    ]


def every_pair(summaries: list[str], sources: list[str]) -> list[float]:
    """The best entailment by any one sentence of the source, batched as ours are."""
    model = Faithfulness().model()
    model.kept.clear()
    groups = [
        [(each, text) for each in sentences(source)] for text, source in zip(summaries, sources, strict=True)
    ]
    inferences = iter(model.infer([pair for group in groups for pair in group], find_device(None)))
    return [max(next(inferences).margin for _ in group) for group in groups]


def beside_every_pair() -> Ratio:
    summaries, sources, labels, _ = (list(column[::EVERY_NTH_SENTENCE]) for column in memerag())
    seconds, scores = race(
        {"ours": lambda: ours(summaries, sources), "peer": lambda: every_pair(summaries, sources)}, repeats=1
    )
    auc = {name: roc_auc_score(labels, values) for name, values in scores.items()}
    work = f"faithfulness, {len(labels)} sentences of MEMERAG, AUC {auc['ours']:.2f}"
    return Ratio(work, f"every sentence pair, AUC {auc['peer']:.2f}", seconds["ours"], seconds["peer"], 5)


def long_beside_short() -> Ratio:
    """The sentences come from another debate, so that the longest evidence is the likeliest to be chosen."""
    whole = debate("guaimai")
    start = whole[:ARTICLE_CHARACTERS]
    summary = "".join(sentences(debate("leziren"))[50::20][:SUMMARY_SENTENCES])
    seconds, _ = race(
        {"ours": lambda: ours([summary], [whole]), "peer": lambda: ours([summary], [start])}, repeats=3
    )
    work, peer = f"faithfulness, a debate of {len(whole):,} characters", f"its first {len(start):,}"
    return Ratio(work, peer, seconds["ours"], seconds["peer"], 0.5)


def ratios() -> Iterator[Ratio]:
    ours(["Il pleut."], ["Il pleut."])
    yield long_beside_short()
    yield beside_every_pair()
