import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import orchid_eval
from orchid_eval import ScoreWarning
from support.real_data import lines

NAME = "orchid_stance_f1"
STANCES = ["pro", "con", "mixed"]
NLPCC_LABELS = {"FAVOR": "pro", "AGAINST": "con", "NONE": "mixed"}


@pytest.mark.filterwarnings("ignore::orchid_eval.ScoreWarning")
@given(
    st.lists(st.tuples(st.integers(-1, 2), st.integers(0, 2)), max_size=40), st.sampled_from([list, np.array])
)
def test_equals_scikit_learn(pairs, container):
    predicted, gold = zip((0, 1), *pairs, strict=True)
    result = orchid_eval.score(
        NAME, predictions=container(predicted), references=container(gold), details=True, resamples=0
    )
    classes = {"labels": [0, 1, 2], "zero_division": 0}
    by_class = metrics.precision_recall_fscore_support(gold, predicted, average=None, **classes)
    expected = {
        f"{measure}_{stance}": value
        for measure, values in zip(["precision", "recall", "f1", "support"], by_class, strict=True)
        for stance, value in zip(STANCES, values, strict=True)
    }
    expected["accuracy"] = metrics.accuracy_score(gold, predicted)
    expected["macro_f1"] = metrics.f1_score(gold, predicted, average="macro", **classes)
    assert {key: result[key] for key in expected} == pytest.approx(expected, abs=1e-9)
    assert result["confusion_matrix"] == metrics.confusion_matrix(gold, predicted, labels=[0, 1, 2]).tolist()


def test_a_real_submission(score, data):
    rows = list(map(json.loads, lines(data / "nlpcc2016" / "gold_and_submission.jsonl")))
    predictions, references = ([row[key] for row in rows] for key in ("prediction", "gold"))
    result = score("orchid_stance", predictions=predictions, references=references, label_map=NLPCC_LABELS)
    figures = [round(result[key], 6) for key in ("accuracy", "f1_pro", "f1_con", "f1_mixed")]
    assert figures == [0.629, 0.630408, 0.702703, 0.129032]


@pytest.mark.parametrize(
    ("gold", "spellings"),
    [
        (0, ["PRO", " pro ", "正方", 0, "0", 0.0, np.int64(0), "ＰＲＯ"]),
        (1, ["Con", "反方", 1, "1.0"]),
        (2, ["MIXED\n", "混合", 2, [2]]),
    ],
)
def test_spellings_are_one_label(score, gold, spellings):
    assert score(NAME, predictions=spellings, references=[gold] * len(spellings))["accuracy"] == 1
    assert score(NAME, predictions=[gold] * len(spellings), references=spellings)["accuracy"] == 1


@pytest.mark.parametrize("container", [list, np.array])
def test_logits_count_as_their_argmax(score, container):
    logits = container([[0.1, 0.9, 0.2], [-3.0, -2.0, -1.0], [0.9, 0.8, 0.7]])
    assert score(NAME, predictions=logits, references=[1, 0, 2])["accuracy"] == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    "unreadable", ["不知道", -1, None, float("nan"), 0.9, True, "", [float("nan"), 0, 0]]
)
def test_an_unreadable_prediction_is_wrong_and_adds_no_class(score, unreadable):
    with pytest.warns(ScoreWarning, match="1 of 4 predictions are unreadable"):
        result = score(NAME, predictions=[0, 1, 2, unreadable], references=[0, 1, 2, 0], details=True)
    assert result["accuracy"] == 0.75
    assert result["macro_f1"] == pytest.approx((2 / 3 + 1 + 1) / 3)
    assert (result["support_pro"], result["unreadable"]) == (2, 1)


def test_no_readable_prediction_is_an_error(score):
    with pytest.raises(ValueError, match=r"such as 'LABEL_0', 'LABEL_1'.*label_map"):
        score(NAME, predictions=["LABEL_0", "LABEL_1"], references=[0, 1])


@pytest.mark.filterwarnings("ignore::orchid_eval.ScoreWarning")
@pytest.mark.parametrize(
    ("answer", "stance"),
    [
        ("答案：反方。", "con"),
        ("Stance: PRO. In conclusion, pro.", "pro"),
        ("立场是mixed", "mixed"),
        ("正方和反方都有", None),
        ("不是正方", None),
        ("It is not pro", None),
        ("the process continues", None),
    ],
)
def test_parse_text(score, answer, stance):
    inputs = {"predictions": [answer] * 3 + ["pro"], "references": [*STANCES, "pro"], "use_aggregator": False}
    assert score(NAME, **inputs, parse_text=True)["accuracy"][:3] == [each == stance for each in STANCES]
    assert score(NAME, **inputs)["accuracy"][:3] == [0, 0, 0]


def test_an_absent_class_stays_in_the_macro_mean(score):
    result = score(NAME, predictions=["pro", "con"], references=["pro", "con"])
    assert result == pytest.approx(
        {"accuracy": 1, "macro_f1": 2 / 3, "f1_pro": 1, "f1_con": 1, "f1_mixed": 0}
    )


@pytest.mark.parametrize("container", [list, np.array])
def test_label_map_renumbers_both_sides(score, container):
    inputs = {"predictions": container([1, -1, 0, 1]), "references": container([1, -1, 0, 0])}
    result = score(NAME, **inputs, label_map={"1": "pro", -1: "反方", 0: 2})
    assert [result[f"f1_{stance}"] for stance in STANCES] == pytest.approx([2 / 3, 1, 2 / 3])
    with pytest.raises(ValueError, match=r"references\[2\] is 0"):
        score(NAME, **inputs, label_map={1: "pro", -1: "con"})


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"references": ["pro", "FAVOR"]}, r"references\[1\] is 'FAVOR'.*label_map"),
        ({"references": [0, None]}, r"references\[1\] is None"),
        ({"references": np.array([[0.2, 0.7, 0.1]] * 2)}, r"references\[0\].*one label"),
        ({"predictions": np.zeros((2, 2))}, r"predictions\[0\].*a logit for each"),
        ({"predictions": [{"label": "pro"}, "con"]}, r"predictions\[0\]"),
        ({"label_map": {"x": "neutral"}}, "no stance"),
        ({"label_map": {"x": "pro", "X ": "con"}}, "two stances"),
    ],
)
def test_bad_labels_are_refused(score, keywords, message):
    with pytest.raises(ValueError, match=message):
        score(NAME, **{"predictions": [0, 1], "references": [0, 1], **keywords})
