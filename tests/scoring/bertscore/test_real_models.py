"""The real models on real pairs, against the bert-score package."""

import warnings
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import orchid_eval
from orchid_eval import ScoreWarning
from support.real_data import lines

bert_score = pytest.importorskip("bert_score")
pytestmark = pytest.mark.torch

NAME = "multilingual_bertscore"
KEYS = ("precision", "recall", "f1")
MODELS = {"fr": ("bert-base-multilingual-cased", 9), "zh": ("bert-base-chinese", 8)}
FILES = {
    "fr": ("orangesum/summaries/abstracts/barthez.txt", "orangesum/summaries/abstracts/gold.txt"),
    "zh": ("csds/PGN_true_preds.txt", "csds/gold_refs.txt"),
}


@cache
def peer(lang):
    name, layer = MODELS[lang]
    baseline = Path(bert_score.__file__).parent / "rescale_baseline" / lang / f"{name}.tsv"
    return bert_score.BERTScorer(
        f"google-bert/{name}", layer, lang=lang, baseline_path=str(baseline), nthreads=0, device="cpu"
    )


@pytest.mark.parametrize("idf", [False, True])
@pytest.mark.parametrize("lang", FILES)
def test_each_pair_equals_bert_score(data, lang, idf):
    predictions, references = (lines(data / file)[:6] for file in FILES[lang])
    ours = orchid_eval.score(
        NAME,
        predictions=predictions,
        references=references,
        lang=lang,
        idf=idf,
        use_aggregator=False,
        details=True,
    )
    scorer = peer(lang)
    scorer._idf, scorer._idf_dict = idf, None
    if idf:
        scorer.compute_idf(references)
    for suffix in ("", "_rescaled"):
        scorer._rescale_with_baseline = bool(suffix)
        for key, theirs in zip(KEYS, scorer.score(predictions, references), strict=True):
            np.testing.assert_allclose(ours[key + suffix], theirs.numpy(), rtol=0, atol=1e-5)
    scorer._idf = scorer._rescale_with_baseline = False


def test_texts_equal_in_their_first_600_tokens():
    start = "我们支持这个观点" * 75
    pair = {"predictions": [start + "今天下雨"], "references": [start + "股票上涨很快"], "lang": "zh"}
    assert orchid_eval.score(NAME, **pair)["f1"] < 0.999
    with pytest.warns(ScoreWarning, match="truncated"):
        truncated = orchid_eval.score(NAME, **pair, long_text="truncate")
    theirs = peer("zh").score(pair["predictions"], pair["references"])[2].item()
    assert truncated["f1"] == pytest.approx(theirs, abs=1e-5)


def test_typographic_apostrophe():
    pair = {"predictions": ["l’homme"], "references": ["l'homme"], "lang": "fr"}
    with pytest.warns(ScoreWarning, match="unknown.*normalize=True"):
        default = orchid_eval.score(NAME, **pair)["f1"]
    assert default == pytest.approx(peer("fr").score(["l’homme"], ["l'homme"])[2].item(), abs=1e-5)
    assert default < 0.99
    with warnings.catch_warnings(action="error", category=ScoreWarning):
        assert orchid_eval.score(NAME, **pair, normalize=True)["f1"] == 1.0


def test_normalize_lowers_case_only_for_a_model_without_capitals():
    pair = {"predictions": ["ＡＩ很好"], "references": ["ai很好"], "normalize": True}
    assert orchid_eval.score(NAME, **pair, lang="zh")["f1"] == 1.0
    assert orchid_eval.score(NAME, **pair, lang="fr")["f1"] < 0.99


@pytest.mark.parametrize("model", [{"model_type": "google-bert/bert-base-chinese"}, {"lang": "zh-CN"}])
def test_other_spellings_get_the_layer_and_baseline_of_the_short_name(model):
    pair = {"predictions": ["我们支持"], "references": ["我们反对"], "details": True}
    result = orchid_eval.score(NAME, **pair, **model)
    assert result == orchid_eval.score(NAME, **pair, lang="zh")
    settings = dict(part.split(":") for part in result["signature"].split("|")[1:])
    assert (settings["model"], settings["layer"], settings["idf"]) == ("bert-base-chinese", "8", "no")
    assert len(bytes.fromhex(settings["revision"])) == 20
    assert [float(value) for value in settings["baseline"].split(",")] == pytest.approx(
        peer("zh").baseline_vals.tolist()
    )


def test_default_keys_and_plain_floats():
    result = orchid_eval.score(NAME, predictions=["il pleut"], references=["il neige"], lang="fr")
    assert list(result) == [*KEYS, "f1_rescaled"]
    assert {type(value) for value in result.values()} == {float}
    assert result["f1_rescaled"] == pytest.approx((result["f1"] - 0.6252499) / (1 - 0.6252499))


def test_no_baseline_is_guessed_for_a_model_of_many_languages():
    model = "google-bert/bert-base-multilingual-cased"
    result = orchid_eval.score(NAME, predictions=["il pleut"], references=["il neige"], model_type=model)
    assert tuple(result) == KEYS
