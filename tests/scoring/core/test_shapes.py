"""The containers that users pass, and the ones that must be refused."""

import numpy as np
import pytest

import orchid_eval
from support.modules import load_folder

FR = "french_rouge"


def tensor(values):
    return pytest.importorskip("torch").tensor(values)


def dataset_column(values):
    import datasets

    return datasets.Dataset.from_dict({"column": values})["column"]


def series(values):
    import pandas

    return pandas.Series(values, index=range(len(values), 0, -1))


def arrow_array(values):
    import pyarrow

    return pyarrow.array(values)


@pytest.mark.parametrize("container", [tuple, iter, np.array, dataset_column, series, arrow_array])
def test_text_containers_equal_lists(score, container):
    references = container([["x", "a b"], ["c", "y"]])
    assert score(FR, predictions=container(["a b", "c d"]), references=references)["rouge1"] == pytest.approx(
        5 / 6
    )


@pytest.mark.parametrize(
    "container", [np.array, dataset_column, series, pytest.param(tensor, marks=pytest.mark.torch)]
)
def test_label_containers_equal_lists(score, container):
    logits = container([[0.9, 0.1, 0.0], [0.0, 0.1, 0.9]])
    assert score("orchid_stance", predictions=logits, references=container([0, 1]))["accuracy"] == 0.5


@pytest.mark.torch
def test_bfloat16_logits_that_need_gradients(score):
    logits = tensor([[0.9, 0.1, 0.0], [0.0, 0.1, 0.9]]).bfloat16().requires_grad_()
    assert score("orchid_stance", predictions=logits, references=list(tensor([0, 1])))["accuracy"] == 0.5


def test_each_row_keeps_its_own_references(score):
    result = score(FR, predictions=["x", "y"], references=[["x"], "y z"], use_aggregator=False)
    assert result["rouge1"] == pytest.approx([1, 2 / 3])


BAD_SHAPES = [
    ("oui", "oui", r"predictions=\['oui'\]"),
    (["oui"], "oui", r"references=\['oui'\]"),
    (["a", "b", "c"], ["a", "b"], "3 predictions, 2 references"),
    (["a", None], ["a", "b"], r"predictions\[1\] is None"),
    (["a", "b"], ["a", float("nan")], r"references\[1\] is nan"),
    (["a", "b"], ["a", ["b", None]], r"references\[1\]\[1\] is None"),
    (["a"], [[]], r"references\[0\] is an empty list"),
    ([["a", "b"]], ["a b"], "not split into tokens"),
    (np.array([[5, 6]]), ["a"], "decoded"),
    ({"a", "b"}, ["a", "b"], "example order"),
    (["a"], None, "needs references"),
    (["a" * 200_001], ["a"], "200,001 characters.*ORCHID_EVAL_MAX_CHARACTERS"),
]


@pytest.mark.parametrize(("predictions", "references", "message"), BAD_SHAPES, ids=range(len(BAD_SHAPES)))
def test_bad_shapes_are_refused_at_once(predictions, references, message):
    module = load_folder(FR)
    for call in (module.compute, module.add_batch, lambda **inputs: orchid_eval.score(FR, **inputs)):
        with pytest.raises(ValueError, match=message):
            call(predictions=predictions, references=references)
    assert len(module) == 0


def test_normalising_cannot_carry_a_text_past_the_limit():
    with pytest.raises(ValueError, match="Once normalised, a text has 360,000 characters"):
        orchid_eval.score(FR, predictions=["\ufdfa" * 20_000], references=["a"])


def test_the_text_limit_can_be_raised(monkeypatch):
    monkeypatch.setenv("ORCHID_EVAL_MAX_CHARACTERS", "300000")
    assert orchid_eval.score(FR, predictions=["a" * 200_001], references=["a"])["rouge1"] == 0


@pytest.mark.parametrize("name", [FR, "orchid_stance"])
def test_no_examples(score, name):
    with pytest.raises(ValueError, match="no examples"):
        score(name, predictions=[], references=[])


def test_a_misspelt_option_suggests_the_near_name(score):
    with pytest.raises(ValueError, match="Did you mean 'use_stemmer'"):
        score(FR, predictions=["a"], references=["a"], use_stemer=True)


def test_score_refuses_every_unknown_name():
    with pytest.raises(orchid_eval.InputError, match="Unknown french_rouge option 'average'"):
        orchid_eval.score(FR, predictions=["a"], references=["a"], average="macro")
    with pytest.raises(orchid_eval.InputError, match="Did you mean 'french_rouge'"):
        orchid_eval.score("french-rouge", predictions=["a"], references=["a"])
