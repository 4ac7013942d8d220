import doctest
import json

import numpy as np
import pytest

import orchid_eval
from orchid_eval import InputError, ScoreWarning
from orchid_eval.tasks import propagation
from orchid_eval.tasks.propagation import rouge_gap, side_inputs
from support.corpora import debate, write_orchid

TURNS = [("PRO", "P1", "一"), ("CON", "C1", "二二"), ("PRO", "P2", "三三三"), ("MIXED", "FREE", "四四四四")]
PREDICTED = ["pro", "con", "con", "pro"]


@pytest.fixture
def rows(tmp_path):
    write_orchid(tmp_path, [debate("甲", [*TURNS, ("CON", "C4", "五"), ("PRO", "P4", "六")])])
    return orchid_eval.load_dataset("orchid", "summary_stance", "all", tmp_path)


def test_lost_and_foreign_text(rows):
    assert side_inputs(rows, [PREDICTED] * 2) == {
        "texts": ["一\n四四四四", "二二\n三三三"],
        "lost": 3 / 6,
        "foreign": 7 / 10,
        "by_side": {"pro": {"lost": 3 / 4, "foreign": 4 / 5}, "con": {"lost": 0, "foreign": 3 / 5}},
        "by_row": {"lost": [3 / 4, 0], "foreign": [4 / 5, 3 / 5]},
    }


def test_labels_come_in_any_form(rows):
    expected = side_inputs(rows, [PREDICTED] * 2)
    assert side_inputs(rows, np.eye(3)[[[0, 1, 1, 0]] * 2]) == expected
    assert side_inputs(rows, [list("abba")] * 2, label_map={"a": "pro", "b": "con"}) == expected
    assert side_inputs(rows, [[f"It is {label}." for label in PREDICTED]] * 2, parse_text=True) == expected


def test_gold_stances_give_the_real_side_texts(data):
    stance, rows = (orchid_eval.load_dataset("orchid", c, "all", data) for c in ("stance", "summary_stance"))
    built = side_inputs(rows, dict(zip(stance["id"], stance["label"], strict=True)))
    assert (built["texts"], built["lost"], built["foreign"]) == (rows[:]["side_text"], 0, 0)


def test_an_unreadable_prediction_goes_to_neither_side(rows):
    with pytest.warns(ScoreWarning, match="25.0% of the predictions are unreadable"):
        assert side_inputs(rows, [["?", *PREDICTED[1:]]] * 2)["texts"] == ["四四四四", "二二\n三三三"]


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        (PREDICTED, "4 predictions for 2 rows"),
        (["pro", "con"], "the row has 4 turns"),
        ([PREDICTED, PREDICTED[1:]], r"predictions\[1\]"),
        ({"other-0": "pro"}, "no label for the turn"),
        ([["LABEL_0"] * 4] * 2, "label_map"),
    ],
)
def test_predictions_that_do_not_fit(rows, predictions, message):
    with pytest.raises(InputError, match=message):
        side_inputs(rows, predictions)


def test_answers_that_name_no_stance(rows):
    with pytest.raises(InputError, match="must name exactly one of pro, con"):
        side_inputs(rows, [["I cannot tell."] * 4] * 2, parse_text=True)


def test_rows_of_another_config_are_refused(orchid):
    for split in ("test", None):
        with pytest.raises(InputError, match="summary_stance"):
            side_inputs(orchid_eval.load_dataset("orchid", "stance", split, orchid), {})


def test_the_command_builds_the_same_inputs(cli, rows, tmp_path):
    (tmp_path / "stances.txt").write_text("a\ncon\ncon\na\nmixed\nmixed\n", encoding="utf-8")
    outcome = cli(
        *("data", "inputs", "--task", "orchid-summary-stance", "--split", "all", "--data-dir", tmp_path),
        *("--stances", tmp_path / "stances.txt", "--label-map", '{"a": "pro"}'),
    )
    texts = [json.loads(line)["side_text"] for line in outcome.stdout.splitlines()]
    assert texts == side_inputs(rows, [PREDICTED] * 2)["texts"]
    assert ["overall", "50.0%", "70.0%"] in map(str.split, outcome.stderr.splitlines())


def test_the_rouge_gap_is_positive_for_a_loss():
    references = ["甲乙丙丁"] * 40
    result = rouge_gap(
        references, ["甲乙戊己", "甲乙丙丁"] * 20, references, groups=range(40), tokenizer="char"
    )
    assert result["from_gold"]["rouge1"] == 1
    assert result["from_predicted"]["rouge1"] == 0.75
    assert result["gap"] == pytest.approx({"rouge1": 0.25, "rouge2": 1 / 3, "rougeL": 0.25})
    low, high = result["intervals"]["rouge1"]
    assert 0.1 < low < 0.25 < high < 0.4
    assert result["p_values"]["rouge1"] < 0.01
    assert "tokenizer:char" in result["signature"]


@pytest.mark.filterwarnings("ignore::orchid_eval.ScoreWarning")
def test_the_docstring_examples():
    assert doctest.testmod(propagation) == (0, 4)
