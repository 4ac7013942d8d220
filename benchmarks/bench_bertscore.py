"""BERTScore beside the bert-score package, each with its model already loaded."""

from collections.abc import Iterator

import bert_score
import numpy as np
from harness import Ratio, data_folder, lines, race, require_close

import orchid_eval
from orchid_eval.scoring.bertscore.cache import CACHE

KEYS = ("precision", "recall", "f1")


def ours(lang: str, predictions: list[str], references: list[str]) -> np.ndarray:
    options = {"lang": lang, "use_aggregator": False, "progress": False}
    result = orchid_eval.score(
        "multilingual_bertscore", predictions=predictions, references=references, **options
    )
    return np.array([result[key] for key in KEYS])


def side_by_side(lang: str, model: str, layer: int, *pairs: list[str]) -> tuple[dict[str, float], np.ndarray]:
    peer = bert_score.BERTScorer(model, layer)
    peer.score(["a"], ["b"])
    ours(lang, ["a"], ["b"])
    CACHE.clear()
    # Once each: a run takes minutes, and a second one of ours would find the references in the cache.
    seconds, results = race(
        {"ours": lambda: ours(lang, *pairs), "peer": lambda: peer.score(*pairs)}, repeats=1
    )
    worst = np.abs(results["ours"] - np.array([values.numpy() for values in results["peer"]])).max()
    require_close(f"The largest BERTScore difference on a pair ({lang})", worst, 0, 1e-5)
    return seconds, results["ours"]


def ratios() -> Iterator[Ratio]:
    folder = data_folder() / "csds"
    pairs = [lines(folder / "PGN_true_preds.txt"), lines(folder / "gold_refs.txt")]
    seconds, scores = side_by_side("zh", "google-bert/bert-base-chinese", 8, *pairs)
    require_close("BERTScore F1 of PGN on CSDS", scores[2].mean(), 0.78399, 1e-5)
    yield Ratio(f"BERTScore, CSDS, {len(pairs[0])} pairs", "bert-score", seconds["ours"], seconds["peer"], 2)

    folder = data_folder() / "orangesum" / "summaries" / "abstracts"
    pairs = [lines(folder / "barthez.txt"), lines(folder / "gold.txt")]
    seconds, scores = side_by_side("fr", "google-bert/bert-base-multilingual-cased", 9, *pairs)
    require_close("BERTScore F1 of barthez on OrangeSum", scores[2].mean(), 0.72836, 1e-5)
    work = f"BERTScore, OrangeSum, {len(pairs[0]):,} pairs"
    yield Ratio(work, "bert-score", seconds["ours"], seconds["peer"], 1.2)

    # The cache now holds the references and none of the predictions, as when the next system is scored.
    again, results = race({"ours": lambda: ours("fr", *pairs)}, repeats=1)
    require_close(
        "The largest change with cached references", np.abs(results["ours"] - scores).max(), 0, 1e-5
    )
    yield Ratio(f"{work}, references seen before", "bert-score", again["ours"], seconds["peer"], 2)
