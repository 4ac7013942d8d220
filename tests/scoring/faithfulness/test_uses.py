"""Tasks, runs, rewards and Trainer give what `score` gives."""

import pickle

import numpy as np
import pytest

import orchid_eval
from support import tiny_models
from support.real_data import lines

transformers = pytest.importorskip("transformers")
pytestmark = [pytest.mark.torch, pytest.mark.filterwarnings("ignore:.*cut to the window")]

NAME = "faithfulness"
SUMMARY = "Le maire a planté 300 arbres."
SOURCES = ["Il pleut. Le maire a planté 200 arbres.", "Le maire a planté 300 chênes."]


def expected(model, sources, **options):
    inputs = {"predictions": [SUMMARY] * len(sources), "sources": sources}
    return orchid_eval.score(NAME, **inputs, model_type=model, **options)[NAME]


def test_a_task_and_a_run(tiny_nli, data, tmp_path):
    sources = lines(data / "orangesum/summaries/abstracts/source_documents.txt")[:2]
    options = {"data_dir": data / "orangesum", "limit": 2, "metrics": [NAME], "model_type": tiny_nli}
    task = orchid_eval.score_task("orangesum-abstract", {"ours": [SUMMARY] * 2}, **options)
    run = orchid_eval.run("orangesum-abstract", lambda messages: SUMMARY, output=tmp_path / "run", **options)
    for result in (task, run):
        assert result.to_dict()["systems"][0]["scores"][NAME] == pytest.approx(expected(tiny_nli, sources))
    assert "|lang:fr|" in task.to_dict()["signatures"][NAME]


def test_a_reward(tiny_nli):
    reward = pickle.loads(pickle.dumps(orchid_eval.reward(NAME, model_type=tiny_nli)))
    rewards = reward(
        completions=[f"<think>Hum.</think>{SUMMARY}", SUMMARY, ""], source=[*SOURCES, "Il pleut."]
    )
    assert rewards == pytest.approx([*expected(tiny_nli, SOURCES, use_aggregator=False), 0])


def test_trainers_metrics(tiny_nli):
    tokenizer = tiny_models.generating_tokenizer("<s> $A </s>")
    ids = np.array(tokenizer([SUMMARY] * 2)["input_ids"])
    compute = orchid_eval.compute_metrics(NAME, tokenizer=tokenizer, sources=SOURCES, model_type=tiny_nli)
    assert compute(transformers.EvalPrediction(ids, ids))[NAME] == pytest.approx(expected(tiny_nli, SOURCES))
