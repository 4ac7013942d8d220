"""Each example runs, on a tiny model and made-up data."""

import runpy
import sys

import pytest

import orchid_eval
from support import tiny_models
from support.modules import ROOT

pytest.importorskip("accelerate")
transformers = pytest.importorskip("transformers")
pytestmark = [
    pytest.mark.torch,
    pytest.mark.filterwarnings("ignore:.*pin_memory", "ignore::orchid_eval.ScoreWarning"),
]


@pytest.fixture
def example(monkeypatch, tmp_path, made_up_data):
    """Runs a script, and returns its variables."""
    monkeypatch.chdir(tmp_path)

    def run(name, *words):
        monkeypatch.setattr(sys, "argv", [name, *map(str, words), "--data-dir", str(made_up_data)])
        return runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")

    return run


def test_the_plain_loop_scores_the_trained_classifier_as_trainer_did(example):
    tiny_models.save("bert", *tiny_models.bert())
    trained = example("train_stance_classifier.py", "bert", "--epochs", 1)["scores"]
    looped = example("pytorch_loop.py", "stance-classifier")["scores"]
    assert looped["accuracy"] > 0
    assert looped == {key: trained[f"test_{key}"] for key in looped}


def test_the_summariser_is_trained_saved_and_tested(example, recwarn):
    tiny_models.save("bart", *tiny_models.bart())
    found = example("train_summariser.py", "bart", "--epochs", 2, "--summary-tokens", 8, "--limit", 3)
    assert sum("eval_rougeL" in entry for entry in found["trainer"].state.log_history) == 2
    assert "test_rougeL" in found["scores"]
    assert not [warning for warning in recwarn if "do not match" in str(warning.message)]
    assert transformers.AutoConfig.from_pretrained("summariser").model_type == "bart"


SMALL = ("--split", "all", "--debates", 2, "--chunk-tokens", 40, "--summary-tokens", 5)


def test_debates_are_summarised_in_chunks_from_both_kinds_of_stance(example, tiny_classifier):
    tiny_models.save("chat", *tiny_models.gpt())
    found = example("summarise_debate.py", "chat", "--classifier", tiny_classifier, *SMALL)
    assert len(found["chunks"](found["rows"][0]["side_text"])) > 1
    references = [row["summary"] for row in found["rows"]]
    assert len(references) == 4
    for key in ("from_gold", "from_predicted"):
        assert found["scores"][key] == orchid_eval.score(
            "chinese_rouge", predictions=found[key], references=references
        )
    assert all(found["from_gold"])
    assert found["from_gold"] != found["from_predicted"]


def test_the_chat_model_can_predict_the_stances(example):
    model, tokenizer = tiny_models.gpt()
    # All that it can say is 正方, so the pro side gets every turn and the con side none.
    first, second = tokenizer.encode("正方")
    model.generation_config.sequence_bias = [[[first], 100.0], [[first, second], 200.0]]
    tiny_models.save("chat", model, tokenizer)
    found = example("summarise_debate.py", "chat", *SMALL)
    assert found["inputs"]["by_side"]["pro"]["lost"] == 0
    assert found["inputs"]["by_side"]["con"]["lost"] == 1
