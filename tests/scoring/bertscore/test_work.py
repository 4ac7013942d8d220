"""How much the model is made to do, and in how much memory."""

import random
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

import orchid_eval
from support import tiny_models
from support.modules import load_folder

pytest.importorskip("bert_score")
transformers = pytest.importorskip("transformers")
pytestmark = pytest.mark.torch

NAME = "multilingual_bertscore"


def texts(count, seed, shortest=10, longest=60):
    generator = random.Random(seed)
    sizes = (generator.randint(shortest, longest) for _ in range(count))
    return [" ".join(generator.choices("abcdefghijklmnop", k=size)) for size in sizes]


def texts_run(batches):
    count = sum(map(len, batches))
    batches.clear()
    return count


def test_three_calls_load_the_model_once_with_only_the_layers_needed(tmp_path, monkeypatch):
    folder = tiny_models.save(tmp_path, *tiny_models.bert())
    loaded, load = [], transformers.AutoModel.from_pretrained

    def watched(*arguments, **keywords):
        loaded.append(load(*arguments, **keywords))
        return loaded[-1]

    monkeypatch.setattr(transformers.AutoModel, "from_pretrained", watched)
    module = load_folder(NAME, model_type=folder, num_layers=2)
    for seed in range(3):
        module.compute(predictions=texts(2, seed), references=texts(2, 9))
    ((model, _),) = loaded
    assert len(model.encoder.layer) == 2


def test_a_folder_that_is_saved_over_is_loaded_again(tmp_path):
    results = [
        orchid_eval.score(
            NAME,
            predictions=["le chat"],
            references=["un chien"],
            model_type=tiny_models.save(tmp_path, *tiny_models.bert(seed)),
            num_layers=2,
            details=True,
        )
        for seed in (1, 2)
    ]
    assert results[0]["f1"] != results[1]["f1"]
    assert results[0]["signature"] != results[1]["signature"]


def test_each_distinct_text_runs_once_even_across_chunks(tiny_score, batches, monkeypatch):
    pairs = {"predictions": texts(5, 1) * 8, "references": texts(20, 2) * 2, "use_aggregator": False}
    whole = tiny_score(
        **pairs, normalize=True
    )  # Another setting, so the cache has nothing for the next call.
    batches.clear()
    monkeypatch.setattr("orchid_eval.scoring.bertscore.pairs._TOKENS_AT_ONCE", 200)
    assert tiny_score(**pairs)["f1"] == pytest.approx(whole["f1"], abs=1e-6)
    assert texts_run(batches) == 25


def test_unpadded_bert_gives_the_scores_of_transformers_in_batches_that_are_hardly_padded(
    tiny_score, batches, monkeypatch
):
    from orchid_eval.scoring.bertscore.cache import CACHE

    pairs = {"predictions": texts(600, 1), "references": texts(600, 2), "use_aggregator": False}
    unpadded = tiny_score(**pairs, device="cpu")["f1"]
    assert len(batches) < 30
    batches.clear()
    CACHE.clear()
    monkeypatch.setattr("orchid_eval.scoring.bertscore.encoder.can_run_unpadded", lambda *_: False)
    assert tiny_score(**pairs, device="cpu")["f1"] == pytest.approx(unpadded, abs=1e-6)
    assert max(mask.numel() for mask in batches) <= 2048
    assert sum(mask.sum() for mask in batches) > 0.97 * sum(mask.numel() for mask in batches)
    assert len(batches) < 60


def test_references_are_embedded_once_for_all_systems(tiny_score, batches):
    references = texts(10, 0)
    first = tiny_score(predictions=texts(10, 1), references=references)
    assert texts_run(batches) == 20
    tiny_score(predictions=texts(10, 2), references=references, idf=True)
    assert texts_run(batches) == 10
    assert tiny_score(predictions=texts(10, 1), references=references) == pytest.approx(first)


@pytest.mark.filterwarnings("ignore::orchid_eval.ScoreWarning")
@pytest.mark.parametrize("option", [{"num_layers": 1}, {"normalize": True}, {"long_text": "truncate"}])
def test_the_cache_never_serves_another_settings_embedding(tiny_score, option):
    from orchid_eval.scoring.bertscore.cache import CACHE

    pair = {"predictions": ["l'homme"], "references": [f"l’homme {texts(1, 0, 90, 90)[0]}"]}
    expected = tiny_score(**pair, **option)
    CACHE.clear()
    assert tiny_score(**pair) != pytest.approx(expected)
    assert tiny_score(**pair, **option) == pytest.approx(expected)


def test_the_cache_is_bounded_and_still_helps_when_too_small(tiny_score, batches, monkeypatch):
    from orchid_eval.scoring.bertscore.cache import CACHE

    monkeypatch.setenv("ORCHID_EVAL_BERTSCORE_CACHE_MB", "1")
    monkeypatch.setattr("orchid_eval.scoring.bertscore.pairs._TOKENS_AT_ONCE", 4000)
    # Other references fill it first, and must make way.
    for seed in (1, 2):
        tiny_score(predictions=["a"] * 400, references=texts(400, seed))
        assert 900_000 < CACHE.size <= 1_000_000
    batches.clear()
    tiny_score(predictions=["a"] * 400, references=texts(400, 2))
    assert 50 < texts_run(batches) < 250


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_long_pair_needs_no_whole_similarity_matrix(tiny_score):
    prediction, reference = texts(2, 0, 10_000, 10_000)
    whole_matrix = 4 * 10_000**2
    assert peak_bytes(lambda: tiny_score(predictions=[prediction], references=[reference])) < whole_matrix / 8


def test_threads_get_the_same_scores(tiny_score):
    from orchid_eval.scoring.bertscore.cache import CACHE

    def work(seed):
        return tiny_score(
            predictions=texts(8, seed, 5, 150), references=texts(8, seed % 2 + 50), idf=seed > 3
        )

    expected = list(map(work, range(8)))
    CACHE.clear()
    with ThreadPoolExecutor(8) as pool:
        for found, alone in zip(pool.map(work, range(8)), expected, strict=True):
            assert found == pytest.approx(alone, abs=1e-6)


@pytest.mark.parametrize("progress", [True, False])
def test_a_long_run_shows_progress_on_stderr(tiny_score, capsys, monkeypatch, progress):
    monkeypatch.setattr("orchid_eval.scoring.encoders.progress._SECONDS_BEFORE_PROGRESS", 0)
    tiny_score(predictions=texts(1, 1), references=texts(1, 2), progress=progress)
    out, err = capsys.readouterr()
    assert not out
    assert ("BERTScore: 100%" in err) == progress
