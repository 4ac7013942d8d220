"""The default model, on model-written pairs and a real debate."""

import json

import pytest

import orchid_eval

pytest.importorskip("transformers")
pytestmark = pytest.mark.torch

ARTICLE = "Le procès s'est achevé mardi. Le maire a été condamné à une amende de 3 000 euros. Il fera appel."


def sentences(summary, source):
    result = orchid_eval.score("faithfulness", predictions=[summary], sources=[source], details=True)
    return result["sentences"][0]


def test_a_true_a_reversed_and_an_invented_sentence():
    summary = "Le maire a été condamné à une amende. Il ne fera pas appel. Le maire aime la voile."
    verdicts = [each["verdict"] for each in sentences(summary, ARTICLE)]
    assert verdicts == ["supported", "contradicted", "unsupported"]


def test_the_last_sentence_of_a_long_debate_supports_and_contradicts(data):
    parts = json.loads((data / "debates" / "leziren.json").read_text(encoding="utf-8"))
    debate = "\n".join([*(turn["text"] for part in parts for turn in part), "明年的决赛将在青岛举行。"])
    true, false = sentences("明年决赛在青岛举行。明年决赛不在青岛举行。", debate)
    assert (true["verdict"], false["verdict"]) == ("supported", "contradicted")
    assert true["evidence"][-1]["end"] == len(debate)
