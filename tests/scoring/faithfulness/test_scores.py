"""The metric on a tiny model."""

import math
import random
from functools import partial

import pytest

import orchid_eval
from orchid_eval import InputError, ScoreWarning
from orchid_eval.scoring.faithfulness.metric import Faithfulness
from support import tiny_models
from support.tiny_nli import nli

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
pytestmark = pytest.mark.torch

NAME = "faithfulness"
SOURCE = "Il pleut sur Lyon. Le maire a planté 200 arbres. La salle était pleine."
PAIR = {"predictions": ["La salle était vide. Le maire a planté 300 arbres."], "sources": [SOURCE]}


@pytest.fixture
def tiny_score(tiny_nli):
    Faithfulness(model_type=tiny_nli).model().kept.clear()
    return partial(orchid_eval.score, NAME, model_type=tiny_nli)


@pytest.fixture
def batches(monkeypatch):
    """The attention mask of each batch that any BERT runs."""
    masks, forward = [], transformers.BertModel.forward

    def watched(model, *arguments, **keywords):
        masks.append(keywords["attention_mask"])
        return forward(model, *arguments, **keywords)

    monkeypatch.setattr(transformers.BertModel, "forward", watched)
    return masks


def text(sentences, seed):
    choose = random.Random(seed).choices
    words = [["".join(choose("abcde", k=4)) for _ in range(*choose(range(2, 12)))] for _ in range(sentences)]
    return " ".join(f"{' '.join(sentence).capitalize()}." for sentence in words)


def with_logits(folder, **logits):
    """A model that gives every pair these logits."""
    model, tokenizer = nli(list(logits))
    model.classifier.weight.data.zero_()
    model.classifier.bias.data = torch.tensor(list(logits.values()), dtype=torch.float32)
    return tiny_models.save(folder, model, tokenizer)


def test_the_score_is_the_cards_formula_on_the_outputs_of_a_plain_pipeline(score, tiny_nli):
    classify = transformers.pipeline("text-classification", tiny_nli, top_k=None, function_to_apply="none")
    expected = []
    for evidence, sentence, overlap, new_number in [
        ("La salle était pleine.", "La salle était vide.", 2 / 3, 0),
        ("Le maire a planté 200 arbres.", "Le maire a planté 300 arbres.", 3 / 4, 1),
    ]:
        logit = {each["label"]: each["score"] for each in classify({"text": evidence, "text_pair": sentence})}
        margin = logit["entailment"] - (logit["neutral"] + logit["contradiction"]) / 2
        log_odds = -1.23 + 0.29 * margin + 1.70 * overlap**2 - 1.77 * new_number
        expected.append(1 / (1 + math.exp(-log_odds)))
    result = score(NAME, **PAIR, model_type=tiny_nli, threshold=sum(expected) / 2)
    assert result == pytest.approx({"faithfulness": sum(expected) / 2, "unsupported": 0.5}, abs=1e-6)


def test_details_give_offsets_into_both_texts(tiny_score):
    result = tiny_score(**PAIR, details=True, threshold=1)
    ((first, second),) = result["sentences"]
    assert (second["text"], second["start"], second["end"]) == ("Le maire a planté 300 arbres.", 21, 50)
    assert second["evidence"] == [{"text": "Le maire a planté 200 arbres.", "start": 19, "end": 48}]
    assert (first["unsupported_number"], second["unsupported_number"]) == (False, True)
    assert result["faithfulness"] == pytest.approx((first["score"] + second["score"]) / 2)
    assert "|revision:sha256-" in result["signature"] and "|threshold:1.0|" in result["signature"]


@pytest.mark.parametrize(
    ("logits", "verdict"),
    [
        ({"entailment": 9, "neutral": 0, "contradiction": 0}, "supported"),
        ({"CONTRADICTION": 0, "NEUTRAL": 0, "ENTAILMENT": 9}, "supported"),
        ({"CONTRADICTION": 9, "NEUTRAL": 0, "ENTAILMENT": 0}, "contradicted"),
        ({"neutral": 9, "entailment": 0, "contradiction": 0}, "unsupported"),
        ({"not_entailment": 0, "entailment": 9}, "supported"),
        ({"not_entailment": 9, "entailment": 0}, "unsupported"),
    ],
)
def test_labels_are_read_from_the_config(tmp_path, logits, verdict):
    result = orchid_eval.score(NAME, **PAIR, model_type=with_logits(tmp_path, **logits), details=True)
    assert result["sentences"][0][0]["verdict"] == verdict


def test_a_model_that_is_not_for_nli_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"labels \['LABEL_0', 'LABEL_1'\].*id2label"):
        orchid_eval.score(NAME, **PAIR, model_type=tiny_models.save(tmp_path, *tiny_models.bert()))
    model, tokenizer = nli()
    with pytest.raises(InputError, match=r"lacks 2 of its weights.*classifier"):
        orchid_eval.score(NAME, **PAIR, model_type=tiny_models.save(tmp_path, model.bert, tokenizer))


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"predictions": [" … "], "sources": [SOURCE]}, "1 of 1 examples.*empty summary"),
        ({"predictions": ["Il pleut."], "sources": ["\n"]}, "1 of 1 examples.*empty source"),
    ],
)
def test_an_empty_text_is_not_rewarded(tiny_score, inputs, message):
    with pytest.warns(ScoreWarning, match=message):
        assert tiny_score(**inputs, threshold=0) == {"faithfulness": 0, "unsupported": 1}


def test_a_pair_that_exceeds_the_window_is_warned_of(tmp_path):
    with pytest.warns(ScoreWarning, match="cut to the window"):
        orchid_eval.score(NAME, **PAIR, model_type=tiny_models.save(tmp_path, *nli(window=32)))


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"threshold": 50}, "from 0 to 1"),
        ({"threshold": math.nan}, "from 0 to 1"),
        ({"lang": "en"}, "'fr' or 'zh'"),
        ({"device": "tpu:9"}, "cannot be used"),
        ({"model_type": "./nowhere"}, "no such folder"),
        ({"sources": ["d\udce9j\udce0"]}, r"sources\[0\].*surrogate"),
    ],
)
def test_mistakes_name_the_fix(tiny_score, keywords, message):
    with pytest.raises(InputError, match=message):
        tiny_score(**PAIR | keywords)


def test_a_text_that_spells_a_special_token_is_read_as_text(tiny_score, batches):
    with pytest.warns(ScoreWarning, match="markup"):
        tiny_score(predictions=["a [MASK] b"], sources=["a"])
    assert batches[0].sum() == len("a[MASK]b") + len("a") + 3


def test_clean_drops_reasoning(tiny_score):
    marked = PAIR | {"predictions": [f"<think>Voyons. Il neige.</think>{PAIR['predictions'][0]}"]}
    assert tiny_score(**marked, clean=True) == tiny_score(**PAIR)


def test_scores_do_not_depend_on_batching(tiny_score, tiny_nli, monkeypatch):
    pairs = [(text(1 + seed % 3, seed), text(9, -seed)) for seed in range(1, 21)]
    alone = [tiny_score(predictions=[summary], sources=[source])["faithfulness"] for summary, source in pairs]
    Faithfulness(model_type=tiny_nli).model().kept.clear()
    monkeypatch.setattr("orchid_eval.scoring.faithfulness.support._SENTENCES_AT_ONCE", 25)
    summaries, sources = zip(*pairs, strict=True)
    together = tiny_score(predictions=summaries, sources=sources, use_aggregator=False)["faithfulness"]
    assert together == pytest.approx(alone, abs=1e-6) and len(set(together)) == 20


def test_the_model_reads_each_sentence_once_however_long_the_source(tiny_score, batches):
    tiny_score(predictions=[text(4, 1)] * 2, sources=[text(600, 2)] * 2, details=True)
    assert sum(map(len, batches)) == 4
    assert max(mask.shape[1] for mask in batches) < 3 * 50


def test_the_kept_inferences_are_bounded(tiny_score, tiny_nli, monkeypatch):
    monkeypatch.setattr("orchid_eval.scoring.faithfulness.entailment._INFERENCES_KEPT", 3)
    tiny_score(predictions=[text(9, 1)], sources=[text(9, 2)])
    assert len(Faithfulness(model_type=tiny_nli).model().kept) == 3


def test_a_long_run_shows_progress(tiny_score, capsys, monkeypatch):
    monkeypatch.setattr("orchid_eval.scoring.encoders.progress._SECONDS_BEFORE_PROGRESS", 0)
    tiny_score(**PAIR)
    assert "Faithfulness" in capsys.readouterr().err


def test_the_report_shows_doubtful_sentences_beside_their_evidence(tmp_path):
    comparison = orchid_eval.compare(
        ["abstractiveness", NAME],
        {
            "copy": ["La salle était pleine."] * 2,
            "wrong": ["Il pleut sur Lyon. <i>Maire</i> : 300 arbres."] * 2,
        },
        sources=[SOURCE] * 2,
        model_type=with_logits(tmp_path, entailment=1, neutral=0, contradiction=0),
    )
    section = comparison.to_html().partition("<h2>Doubtful sentences")[2].partition("<h2>")[0]
    copy, wrong = section.split("<details")[1:]
    assert "Every sentence is supported" in copy
    assert '<mark class="unsupported">&lt;i&gt;Maire&lt;/i&gt; : 300 arbres.</mark>' in wrong
    assert "planté 200 arbres" in wrong and "Il pleut" not in wrong
    assert "highest unsupported" in comparison.to_html("unsupported")
