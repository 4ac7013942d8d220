"""Each example runs, on a tiny model and made-up data."""

import runpy
import sys
from functools import partial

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


def test_grpo_logs_the_scores_of_its_completions(example, monkeypatch):
    trl = pytest.importorskip("trl")
    tiny_models.save("chat", *tiny_models.gpt())
    batches = []

    def noting_completions(
        trainer, inputs, prompts, completions, *more, own=trl.GRPOTrainer._calculate_rewards
    ):
        batches.append(([each[0]["content"] for each in completions], [row["summary"] for row in inputs]))
        return own(trainer, inputs, prompts, completions, *more)

    monkeypatch.setattr(trl.GRPOTrainer, "_calculate_rewards", noting_completions)
    # A random model writes no word of a reference, but some of its letters.
    monkeypatch.setattr(orchid_eval, "reward", partial(orchid_eval.reward, tokenizer="char"))
    found = example("train_with_grpo.py", "chat", "--steps", 3, "--summary-tokens", 12)
    key = "rewards/french_rouge_rougeL/mean"
    logged = [entry[key] for entry in found["trainer"].state.log_history if key in entry]
    expected = [
        orchid_eval.score("french_rouge", predictions=texts, references=gold, tokenizer="char")["rougeL"]
        for texts, gold in batches
    ]
    assert len(set(expected)) == 3
    assert logged == pytest.approx(expected, abs=1e-7)
