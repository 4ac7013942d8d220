"""Values, inputs and options, on tiny models."""

import pickle
import warnings

import numpy as np
import pytest

import orchid_eval
from orchid_eval import InputError, ScoreWarning
from support import tiny_models
from support.modules import load_folder

bert_score = pytest.importorskip("bert_score")
torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
pytestmark = pytest.mark.torch

NAME = "multilingual_bertscore"
KEYS = ("precision", "recall", "f1")
PREDICTIONS = ["le chat dort", "il pleut fort ce soir", "正方认为很好", "oui"]
REFERENCES = ["un chat noir dort", "il neige", "我们支持这个观点", "non merci"]
PAIRS = {"predictions": PREDICTIONS, "references": REFERENCES}


def table(result):
    return np.array([result[key] for key in KEYS])


def peer_table(folder, predictions, references, **options):
    # One pair a batch: with padding, bert-score lifts a negative best match to 0.
    options = {"num_layers": 2, "batch_size": 1, "nthreads": 0, "device": "cpu"} | options
    return torch.stack(bert_score.score(predictions, references, model_type=folder, **options)).numpy()


@pytest.mark.parametrize("idf", [False, True])
def test_several_references_equal_bert_score(tiny_score, tiny_bert, idf):
    references = [["le chat", "le chat dort sur le lit"], ["il neige"], ["正方", "le chat", "很好"], ["non"]]
    ours = tiny_score(predictions=PREDICTIONS, references=references, idf=idf, use_aggregator=False)
    np.testing.assert_allclose(
        table(ours), peer_table(tiny_bert, PREDICTIONS, references, idf=idf), atol=1e-5
    )


ARCHITECTURES = {
    "roberta": tiny_models.BERT_SHAPE,
    "albert": tiny_models.BERT_SHAPE | {"embedding_size": 8},
    "deberta-v2": tiny_models.BERT_SHAPE,
    "distilbert": {"dim": 16, "n_layers": 3, "n_heads": 2, "hidden_dim": 32},
    "xlm": {"emb_dim": 16, "n_layers": 3, "n_heads": 2},
    "t5": {"d_model": 16, "num_layers": 3, "num_heads": 2, "d_kv": 8, "d_ff": 32},
    "mbart": {"d_model": 16, "encoder_layers": 3, "decoder_layers": 3},
}


@pytest.mark.parametrize("kind", ARCHITECTURES)
def test_other_architectures_equal_bert_score(tmp_path, kind):
    tokenizer = tiny_models.bert_tokenizer(model_max_length=64)
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(tokenizer), **ARCHITECTURES[kind])
    model = tiny_models.seeded(transformers.AutoModel.from_config, config)
    folder = tiny_models.save(tmp_path / kind, model, tokenizer)
    ours = orchid_eval.score(NAME, **PAIRS, model_type=folder, num_layers=2, use_aggregator=False)
    np.testing.assert_allclose(table(ours), peer_table(folder, PREDICTIONS, REFERENCES), atol=1e-5)


def joined_windows(folder, text):
    """Unit vectors of layer 2, window by window, and which of them belong to the text."""
    model, tokenizer = (
        kind.from_pretrained(folder) for kind in (transformers.AutoModel, transformers.AutoTokenizer)
    )
    ids = tokenizer.encode(text, add_special_tokens=False)
    windows = [[2, *ids[start : start + 62], 3] for start in range(0, len(ids), 62)]
    with torch.no_grad():
        states = [model(torch.tensor([w]), output_hidden_states=True).hidden_states[2][0] for w in windows]
    vectors = torch.cat(states)
    return vectors / vectors.norm(dim=1, keepdim=True), torch.tensor([i > 3 for w in windows for i in w])


def letters(count, seed):
    return " ".join(np.random.default_rng(seed).choice(list("abcdefghijklmnop"), count))


@pytest.mark.parametrize("sizes", [(62, 63), (150, 124), (2300, 2100)])
def test_windows_are_joined_and_matched_once(tiny_score, tiny_bert, sizes):
    prediction, reference = letters(sizes[0], 1), letters(sizes[1], 2)
    (rows, own_rows), (columns, own_columns) = (joined_windows(tiny_bert, t) for t in (prediction, reference))
    cosines = rows @ columns.T
    result = tiny_score(predictions=[prediction], references=[reference])
    assert result["precision"] == pytest.approx(cosines.amax(dim=1)[own_rows].mean().item(), abs=1e-5)
    assert result["recall"] == pytest.approx(cosines.amax(dim=0)[own_columns].mean().item(), abs=1e-5)


@pytest.mark.parametrize("idf", [False, True])
def test_truncation_equals_bert_score(tiny_score, tiny_bert, idf):
    predictions, references = [letters(90, 1), "le chat"], [letters(62, 2) + " x y z", "x y le chien"]
    with pytest.warns(ScoreWarning, match="1 of 2 examples.*truncated"):
        ours = tiny_score(
            predictions=predictions,
            references=references,
            long_text="truncate",
            idf=idf,
            use_aggregator=False,
        )
    np.testing.assert_allclose(
        table(ours), peer_table(tiny_bert, predictions, references, idf=idf), atol=1e-5
    )


def test_long_text_can_be_refused_before_the_model_runs(tiny_score, batches):
    with pytest.raises(InputError, match=r"references\[1\] has 63 tokens.*62"):
        tiny_score(
            predictions=["a", "b"], references=[letters(62, 0), ["c", letters(63, 0)]], long_text="error"
        )
    assert not batches


@pytest.mark.parametrize(("kind", "room"), [("bert", 38), ("roberta", 36)])
def test_without_a_declared_length_the_window_is_the_models(tmp_path, kind, room):
    tokenizer = tiny_models.bert_tokenizer()
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(tokenizer), max_position_embeddings=40, **tiny_models.BERT_SHAPE
    )
    folder = tiny_models.save(tmp_path, transformers.AutoModel.from_config(config), tokenizer)
    pair = {"predictions": [letters(100, 1)], "references": ["a b"], "model_type": folder, "num_layers": 1}
    assert 0 < orchid_eval.score(NAME, **pair)["f1"] < 1
    with pytest.raises(InputError, match=f"window holds {room}"):
        orchid_eval.score(NAME, **pair, long_text="error")


@pytest.mark.parametrize("idf", [False, True])
def test_empty_texts_score_zero_with_one_warning(tiny_score, idf):
    with pytest.warns(ScoreWarning, match="4 of 5 examples.*empty") as caught:
        result = tiny_score(
            predictions=["", "oui", " \n", "\u200b", "non"],
            references=["oui", "", "", "oui", "non"],
            idf=idf,
            use_aggregator=False,
        )
    assert len(caught) == 1
    assert table(result).tolist() == [[0, 0, 0, 0, 1]] * 3


def test_only_empty_texts(tiny_score):
    with pytest.warns(ScoreWarning, match="empty"):
        assert tiny_score(predictions=[""], references=[""]) == dict.fromkeys(KEYS, 0.0)


@pytest.mark.parametrize("references", [["oui"], ["oui", "oui"]])
def test_idf_needs_different_references(tiny_score, references):
    with pytest.raises(InputError, match="two different references"):
        tiny_score(predictions=["non"] * len(references), references=references, idf=True)


def test_idf_weights_are_fresh_for_each_call(tiny_bert):
    module = load_folder(NAME, model_type=tiny_bert, num_layers=2, idf=True, use_aggregator=False)
    first = module.compute(**PAIRS)
    references = [REFERENCES[0], "un chat", "un chien noir", "un lit"]
    second = module.compute(predictions=PREDICTIONS, references=references)
    np.testing.assert_allclose(
        table(second), peer_table(tiny_bert, PREDICTIONS, references, idf=True), atol=1e-5
    )
    assert abs(first["f1"][0] - second["f1"][0]) > 1e-4


def test_a_text_without_idf_weight_is_no_nan(tiny_score):
    with pytest.warns(ScoreWarning, match="1 of 2 examples.*no weight"):
        result = tiny_score(predictions=["b", "c"], references=["a", "a b"], idf=True, use_aggregator=False)
    assert result["recall"][0] == result["f1"][0] == 0
    assert result["f1"][1] > 0


def test_a_pair_scores_the_same_alone_and_among_longer_ones(tiny_score):
    from orchid_eval.scoring.bertscore.cache import CACHE

    alone = tiny_score(predictions=["le chat"], references=["un chien"])
    CACHE.clear()
    longer = [letters(count, count) for count in (8, 9, 12, 200)]
    together = tiny_score(
        predictions=["le chat", *longer], references=["un chien", *longer[::-1]], use_aggregator=False
    )
    np.testing.assert_allclose(table(together)[:, 0], table(alone), atol=1e-6)


def test_ordinary_text_gives_no_warning_and_no_output(tiny_score, capsys):
    tiny_score(**PAIRS)
    capsys.readouterr()
    with warnings.catch_warnings(action="error"):
        tiny_score(**PAIRS)
    assert tuple(capsys.readouterr()) == ("", "")


def test_the_module_equals_score_through_batches_and_pickling(tiny_score, tiny_bert):
    module = orchid_eval.load(NAME, model_type=tiny_bert, num_layers=2)
    module.add(prediction=PREDICTIONS[0], reference=REFERENCES[0])
    module.add_batch(predictions=PREDICTIONS[1:], references=REFERENCES[1:])
    assert pickle.loads(pickle.dumps(module)).compute(idf=True) == pytest.approx(
        tiny_score(**PAIRS, idf=True)
    )


def test_a_baseline_file_equals_bert_score(tiny_score, tiny_bert, tmp_path):
    file = tmp_path / "baseline.csv"
    file.write_text("LAYER,P,R,F\n0,0,0,0\n1,.1,.1,.1\n2,.2,.3,.4\n", encoding="utf-8")
    ours = tiny_score(**PAIRS, baseline_path=file, use_aggregator=False, details=True)
    theirs = peer_table(
        tiny_bert, *PAIRS.values(), lang="fr", rescale_with_baseline=True, baseline_path=str(file)
    )
    np.testing.assert_allclose([ours[f"{key}_rescaled"] for key in KEYS], theirs, atol=1e-5)
    assert table(ours) == pytest.approx(table(tiny_score(**PAIRS, use_aggregator=False)))


def test_a_baseline_file_saved_by_a_spreadsheet(tiny_score, tmp_path):
    file = tmp_path / "baseline.csv"
    file.write_text("Layer; P; R; F\n;;;\n2.0; 0.2; 0.3; 0.4\n \n", encoding="utf-8-sig")
    result = tiny_score(**PAIRS, baseline_path=file)
    assert result["f1_rescaled"] == pytest.approx((result["f1"] - 0.4) / 0.6)


@pytest.mark.parametrize(
    "content",
    ["", "LAYER,P,R,F\n1,.1,.1,.1", "LAYER,P\n2,.1", "LAYER,P,R,F\n2,.1", "LAYER,P,R,F\n2,1,nan,62.5"],
)
def test_a_bad_baseline_file_is_refused(tiny_score, tmp_path, content):
    (tmp_path / "baseline.csv").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match="baseline"):
        tiny_score(**PAIRS, baseline_path=tmp_path / "baseline.csv")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"num_layers": None}, "Give num_layers"),
        ({"num_layers": None, "model_type": "someone/bert-base-chinese"}, "Give num_layers"),
        ({"num_layers": 4}, "from 0 to 3"),
        ({"num_layers": -1}, "from 0 to 3"),
        ({"model_type": None}, "lang='fr'"),
        ({"model_type": "./no-such-folder"}, "no such folder"),
        ({"lang": "chinese"}, "two-letter"),
        ({"revision": "main"}, "is a folder"),
        ({"device": "cuda:99"}, "Try cpu"),
        ({"device": "gpu"}, "Try cpu"),
        ({"long_text": "cut"}, "'window'"),
        ({"references": ["a", "b", "c", "d\udce9"]}, r"references\[3\].*surrogate"),
    ],
)
def test_mistakes_name_the_fix(tiny_score, options, message):
    with pytest.raises(InputError, match=message):
        tiny_score(**PAIRS | options)


def test_incomplete_folders_are_refused(tmp_path):
    def score(folder):
        return orchid_eval.score(NAME, **PAIRS, model_type=folder, num_layers=3)

    model, tokenizer = tiny_models.bert()
    with pytest.raises(InputError, match="Cannot load"):
        score(tmp_path)
    model.save_pretrained(tmp_path / "no-tokenizer")
    with pytest.raises(InputError, match="tokenizer"):
        score(tmp_path / "no-tokenizer")
    weights = tmp_path / "cut-short" / "model.safetensors"
    tiny_models.save(weights.parent, model, tokenizer)
    weights.write_bytes(weights.read_bytes()[:5000])
    with pytest.raises(InputError, match="Cannot load"):
        score(weights.parent)
    del model.encoder.layer[2]
    with pytest.raises(InputError, match=r"lacks.*encoder\.layer\.2"):
        score(tiny_models.save(tmp_path / "two-layers", model, tokenizer))


def test_a_training_runs_settings_and_random_numbers_are_left_alone(tmp_path):
    from orchid_eval.scoring.bertscore.cache import CACHE

    model, tokenizer = tiny_models.bert()
    model.pooler = None  # Loading will draw a new one.
    options = {"model_type": tiny_models.save(tmp_path, model, tokenizer), "num_layers": 2}
    state = torch.get_rng_state()
    plain = orchid_eval.score(NAME, **PAIRS, **options)
    assert torch.equal(torch.get_rng_state(), state)
    CACHE.clear()
    torch.set_float32_matmul_precision("medium")
    try:
        with torch.autocast("cpu", dtype=torch.bfloat16):
            assert orchid_eval.score(NAME, **PAIRS, **options, device=torch.device("cpu")) == pytest.approx(
                plain
            )
        assert torch.get_float32_matmul_precision() == "medium"
    finally:
        torch.set_float32_matmul_precision("highest")


def test_an_inherited_precision_is_still_inherited_afterwards(tiny_score):
    torch.backends.mkldnn.matmul.fp32_precision = "none"
    torch.backends.fp32_precision = "tf32"
    try:
        tiny_score(**PAIRS, device="cpu")
        assert torch.backends.mkldnn.matmul.fp32_precision == "tf32"
    finally:
        torch.backends.fp32_precision = "none"
    assert torch.backends.mkldnn.matmul.fp32_precision == "none"


def test_similarity_is_the_matrix_behind_the_score(tiny_bert):
    from orchid_eval.scoring.bertscore.metric import BertScore
    from orchid_eval.scoring.bertscore.similarity import similarity

    metric = BertScore(model_type=tiny_bert, num_layers=2)
    prediction, reference = letters(150, 1), "le 正方"
    found = similarity(metric, prediction, reference, most_tokens=70)
    assert found.prediction.tokens == prediction.split()[:70]
    assert found.reference.tokens == ["l", "##e", "正", "方"]
    assert found.is_cropped
    (rows, own_rows), (columns, own_columns) = (joined_windows(tiny_bert, t) for t in (prediction, reference))
    np.testing.assert_allclose(found.cosines, rows[own_rows][:70] @ columns[own_columns].T, atol=1e-5)
    assert similarity(metric, " ", reference) is None


def test_best_matches_average_to_the_score_however_the_other_text_is_cropped(tiny_bert):
    from orchid_eval.scoring.bertscore.metric import BertScore
    from orchid_eval.scoring.bertscore.similarity import similarity

    metric = BertScore(model_type=tiny_bert, num_layers=2)
    short, long = letters(5, 2), letters(150, 1)
    precision = metric.compute({"predictions": [short], "references": [long]})["precision"]
    assert similarity(metric, short, long, 5).prediction.best.mean() == pytest.approx(precision, abs=1e-5)
    assert similarity(metric, long, short, 5).reference.best.mean() == pytest.approx(precision, abs=1e-5)


def test_chinese_under_the_french_setting_warns(tiny_score):
    with pytest.warns(ScoreWarning, match="do not look like.*Use lang='zh'"):
        tiny_score(predictions=["我们支持"], references=["我们反对"], lang="fr")
