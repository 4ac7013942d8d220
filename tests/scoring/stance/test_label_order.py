"""Ids and logits whose classes are in another order than pro, con, mixed."""

import numpy as np
import pytest

import orchid_eval
from orchid_eval import InputError, ScoreWarning

pytestmark = pytest.mark.filterwarnings("error::orchid_eval.ScoreWarning")

NAME = "orchid_stance_f1"
GOLD = ["pro"] * 30 + ["con"] * 20 + ["mixed"] * 10
ALPHABETICAL = ["con", "mixed", "pro"]
IDS = list(map(ALPHABETICAL.index, GOLD))


def test_predictions_that_fit_another_order_far_better(score):
    with pytest.warns(ScoreWarning, match="would be 100% if .* meant con, mixed, pro"):
        assert score(NAME, predictions=IDS, references=GOLD)["accuracy"] == 0
    assert (
        score(NAME, predictions=IDS, references=GOLD, label_map=dict(enumerate(ALPHABETICAL)))["accuracy"]
        == 1
    )


def test_an_untrained_model_is_not_taken_for_that():
    guesses = np.random.default_rng(0).integers(3, size=(500, len(GOLD)))
    accuracies = [orchid_eval.score(NAME, predictions=row, references=GOLD)["accuracy"] for row in guesses]
    assert np.mean(accuracies) == pytest.approx(1 / 3, abs=0.01)
    assert orchid_eval.score(NAME, predictions=[2] * len(GOLD), references=GOLD)["accuracy"] == 1 / 6


def test_a_class_label_column_in_another_order(score):
    import datasets

    column = datasets.Dataset.from_dict({"label": GOLD}).class_encode_column("label")["label"]
    if isinstance(column, list):
        pytest.skip("before datasets 4, a column does not carry its names")
    with pytest.warns(ScoreWarning, match=r"label_map=\{0: 'con', 1: 'mixed', 2: 'pro'\}"):
        score(NAME, predictions=IDS, references=column)


def test_logits_in_named_columns(score):
    import pandas

    logits = pandas.DataFrame(np.eye(3)[IDS], columns=ALPHABETICAL)
    assert score(NAME, predictions=logits, references=GOLD)["accuracy"] == 1


@pytest.mark.parametrize(("label", "advice"), [(3, r"label_map=\{1: 'pro'"), (-100, "leave those out")])
def test_a_reference_id_out_of_range(label, advice):
    with pytest.raises(InputError, match=advice):
        orchid_eval.score(NAME, predictions=[1, 2], references=[1, label])
