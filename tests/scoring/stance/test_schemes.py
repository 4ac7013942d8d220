"""Other classes than ORCHID's: `labels` and `macro_over`."""

import json

import numpy as np
import pytest
from sklearn import metrics

import orchid_eval
from orchid_eval import InputError, ScoreWarning
from support.real_data import lines

pytestmark = pytest.mark.filterwarnings("error::orchid_eval.ScoreWarning")

NAME = "orchid_stance_f1"
TWO = ["FAVOR", "AGAINST"]
NLPCC = {"labels": [*TWO, "NONE"], "macro_over": TWO}


@pytest.mark.parametrize(("count", "macro_over"), [(2, None), (4, [0, 3]), (9, [5])])
def test_logits_equal_scikit_learn(score, count, macro_over):
    random = np.random.default_rng(count)
    gold, labels = random.integers(count, size=200), list("abcdefghi"[:count])
    logits = random.normal(size=(200, count)) + np.eye(count)[gold]
    options = {"labels": labels, "macro_over": macro_over and [labels[at] for at in macro_over]}
    result = score(NAME, predictions=logits, references=gold, **options)
    f1 = metrics.f1_score(gold, logits.argmax(axis=1), average=None)
    assert result == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(gold, logits.argmax(axis=1)),
            "macro_f1": metrics.f1_score(gold, logits.argmax(axis=1), labels=macro_over, average="macro"),
            **{f"f1_{label}": value for label, value in zip(labels, f1, strict=True)},
        }
    )
    assert score(NAME, predictions=logits.tolist(), references=np.eye(count)[gold], **options) == result
    assert orchid_eval.compute_metrics(NAME, **options)((logits, gold)) == result


def test_the_official_score_of_nlpcc_with_an_interval_and_a_test(data):
    rows = list(map(json.loads, lines(data / "nlpcc2016" / "gold_and_submission.jsonl")))
    predictions, gold = ([row[key] for row in rows] for key in ("prediction", "gold"))
    systems = {"submission": predictions, "majority": ["AGAINST"] * len(gold)}
    result = orchid_eval.compare(NAME, systems, gold, **NLPCC).to_dict()
    submission, majority = result["systems"]
    assert round(100 * submission["scores"]["macro_f1"], 2) == 66.66
    assert submission["intervals"]["macro_f1"] == pytest.approx([0.637, 0.696], abs=0.01)
    assert majority["p_values"]["macro_f1"] < 0.01
    assert "labels:FAVOR,AGAINST,NONE|macro_over:FAVOR,AGAINST" in result["signatures"][NAME]


@pytest.mark.filterwarnings("default::orchid_eval.ScoreWarning")
def test_a_file_of_two_classes(cli, write):
    file = write("two-class.csv", "prediction,label\n" + "FAVOR,FAVOR\nAGAINST,AGAINST\n" * 2)
    command = ("score", "-m", "orchid_stance", file, "--json", "-o")
    mapped = cli(*command, 'label_map={"FAVOR": "pro", "AGAINST": "con"}')
    assert mapped.json()["systems"][0]["scores"]["macro_f1"] == pytest.approx(2 / 3)
    assert "No reference is mixed" in mapped.stderr and """labels=["pro", "con"]""" in mapped.stderr
    named = cli(*command, 'labels=["FAVOR", "AGAINST"]')
    assert named.json()["systems"][0]["scores"] == {
        "accuracy": 1,
        "macro_f1": 1,
        "f1_FAVOR": 1,
        "f1_AGAINST": 1,
    }
    assert "No reference" not in named.stderr


@pytest.mark.parametrize(
    ("labels", "predictions", "references"),
    [
        (["pro", "con"], ["正方", 1], ["PRO", "con"]),
        (TWO, ["立场：支持", '{"stance": "against"}'], ["favor", 1]),
        # Numbers that name classes are not positions, but logits still are.
        ([1, -1], ["Answer: 1", [0.1, 0.9]], [1, "-1"]),
        (["体育", "財經"], ["类别：体育", "该文本属于財經。"], [0, 1]),
    ],
)
def test_spellings_and_answers_in_another_scheme(labels, predictions, references):
    inputs = {"predictions": predictions, "references": references, "parse_text": True}
    assert orchid_eval.score(NAME, **inputs, labels=labels)["macro_f1"] == 1


def test_logits_in_named_columns_follow_the_names():
    import pandas

    logits = pandas.DataFrame(np.eye(2), columns=TWO[::-1])
    assert orchid_eval.score(NAME, predictions=logits, references=TWO[::-1], labels=TWO)["accuracy"] == 1


def test_batches_may_come_before_the_labels_are_named():
    module = orchid_eval.load(NAME)
    module.add_batch(predictions=np.eye(2), references=np.arange(2))
    module.add_batch(predictions=np.array([1]), references=np.array([0]))
    assert module.compute(labels=TWO)["accuracy"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": ["a"]}, "2 to 30 classes"),
        ({"labels": ["a", "A "]}, "each once"),
        ({"labels": [0, 1, 0]}, "Gold labels go in the references"),
        ({"labels": ["a", None]}, "2 to 30 classes"),
        ({"labels": TWO, "macro_over": ["NONE"]}, "'NONE'.*the classes are FAVOR, AGAINST"),
        ({"labels": TWO, "label_map": {"x": "pro"}}, "'pro'.*the classes are FAVOR, AGAINST"),
        ({"macro_over": []}, "each once"),
        ({"macro_over": ["pro", "正方"]}, "each once"),
        ({"labels": TWO, "predictions": np.eye(3)[:2]}, "3 numbers.*each of FAVOR, AGAINST"),
        ({"labels": TWO, "references": [0, 2]}, r"references\[1\] is 2, which is not FAVOR or AGAINST"),
    ],
)
def test_a_scheme_that_does_not_fit_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        orchid_eval.score(NAME, **{"predictions": [0, 1], "references": [0, 1], **options})


def test_macro_over_alone_leaves_an_absent_stance_out():
    inputs = {"predictions": ["pro", "con", "con"], "references": ["pro", "con", "con"]}
    with pytest.warns(ScoreWarning, match=r"cannot pass 67%.*macro_over=\['pro', 'con'\]"):
        orchid_eval.score(NAME, **inputs)
    assert orchid_eval.score(NAME, **inputs, macro_over=["pro", "con"])["macro_f1"] == 1
