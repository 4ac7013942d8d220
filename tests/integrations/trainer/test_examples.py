"""Each example runs, on a tiny model and made-up data."""

import runpy
import sys

import pytest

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
