import json

import pytest

# x is best twice and worst once.
PAIRS = [("x", "y"), ("y", "x"), ("x", "y")]
SCORES = {"x": pytest.approx(100 / 3), "y": pytest.approx(-100 / 3)}


@pytest.fixture
def bws(cli):
    return lambda *words: cli("human", "bws", *words, "--json")


def pair_lines(*answers):
    return [f"{first},{second},{answer}" for (first, second), answer in zip(PAIRS, answers, strict=True)]


@pytest.mark.parametrize(
    ("header", "answers"),
    [
        ("system1,system2,best", ["x", " X ", "y"]),
        ("Item 1,Item 2,BestItem", ["A", "b", "B"]),
        ("system_0,system_1,choice", ["Summary A", "Summary B", "Summary B"]),
        ("model_a,model_b,winner", ["model_a", "model_b", "model_b"]),
        ("left,right,preferred", ["left", "Right", "right"]),
        ("A,B,best", ["1", "2.0", "2"]),
        ("系统1,系统2,最佳", ["左", "右", "右"]),
    ],
)
def test_choices_by_name_or_position(bws, write, header, answers):
    assert bws(write(header, *pair_lines(*answers))).json()["scores"] == SCORES


def test_a_lone_column_of_losers_is_not_taken_for_the_best(bws, write):
    assert bws(write("model_a,model_b,loser", *pair_lines("y", "y", "x"))).json()["scores"] == SCORES


def test_columns_named_by_flags(bws, write):
    path = write("one,other,verdict", *pair_lines("A", "B", "B"))
    assert "--item-columns" in bws(path).stderr
    guessed = bws(path, "--item-columns", "one,other")
    assert "took 'verdict' for best choices" in guessed.stderr
    named = bws(path, "--item-columns", "one,other", "--best-column", "verdict")
    assert "took" not in named.stderr
    assert guessed.json()["scores"] == named.json()["scores"] == SCORES
    assert "Did you mean 'other'" in bws(path, "--item-columns", "one,othr").stderr


def test_a_digit_among_letters_is_invalid(bws, write):
    outcome = bws(write("item1,item2,best", *pair_lines("A", "B", "1")))
    assert outcome.status == 2
    assert "judgments.csv, line 4: the best is '1'" in outcome.stderr


def test_names_that_look_like_positions(bws, write):
    path = write("item1,item2,best", "B,A,A")
    assert "were read as names" in bws(path).stderr
    assert bws(path, "--answers", "names").json()["scores"] == {"A": 100, "B": -100}
    assert bws(path, "--answers", "positions").json()["scores"] == {"A": -100, "B": 100}
    crowd = bws(write("Input.system1,Input.system2,Answer.best", "B,A,A"))
    assert (crowd.status, "--answers positions" in crowd.stderr) == (2, True)
    assert bws(write("item1,item2,best", "C,A,C"), "--answers", "positions").status == 2


def test_spellings_shown_side_by_side_stay_two_items(bws, write):
    assert bws(write("item1,item2,best", "aB,Ab,Ab")).json()["scores"] == {"aB": -100, "Ab": 100}


def test_numbered_items_saved_as_floats_are_not_positions(bws, write):
    result = bws(write("item1,item2,best", "2,1,2.0", "3,1,1.0")).json()
    assert result["scores"] == {"2": 100, "1": 0, "3": -100}


def test_ties_and_blanks(bws, write):
    path = write("item1,item2,best", *pair_lines("x", "tie", ""))
    outcome = bws(path)
    assert "line 4: a blank answer counts as a tie" in outcome.stderr
    assert outcome.json()["scores"] == SCORES
    assert bws(path, "--skip-unanswered").json()["scores"] == {"x": 50, "y": -50}
    assert bws(write("item1,item2,best", "x,y,"), "--skip-unanswered").status == 2


@pytest.mark.parametrize(
    "header", ["fluency,accuracy", "best_fluency,best_accuracy", "Answer.fluency_best,Answer.accuracy_best"]
)
def test_a_column_for_each_aspect(bws, write, header):
    path = write(f"system1,system2,{header},round", *pair_lines("A,B,1", "B,A,1", "B,B,2"))
    assert bws(path).json()["by_aspect"] == {"fluency": SCORES, "accuracy": {"x": -100, "y": 100}}


def test_best_and_worst_columns_for_each_aspect(bws, write):
    path = write(
        "item1,item2,item3,worst_style,best_style,best_tone,worst_tone", "x,y,z,A,B,C,B", "x,z,,A,B,A,B"
    )
    expected = {"style": {"x": -100, "y": 100, "z": 50}, "tone": {"x": 50, "y": -100, "z": 0}}
    assert bws(path).json()["by_aspect"] == expected
    flags = ["--best-columns", "best_style,best_tone", "--worst-columns", "worst_style,worst_tone"]
    assert bws(path, *flags).json()["by_aspect"] == expected


def test_items_as_a_list(bws, write):
    lines = [json.dumps({"items": pair, "best": best}) for pair, best in zip(PAIRS, "xxy", strict=True)]
    assert bws(write(*lines, name="judgments.jsonl")).json()["scores"] == SCORES


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("Answer.best", "A", "B"),
        ("Answer.best.label", "A", "B"),
        ("Answer.best.A,Answer.best.B", "true,false", "false,true"),
        (
            "Answer.taskAnswers",
            '"[{""best"":{""A"":true,""B"":false}}]"',
            '"[{""best"":{""A"":false,""B"":true}}]"',
        ),
    ],
)
def test_mechanical_turk(bws, write, header, first, second):
    outcome = bws(
        write(
            f"HITId,WorkerId,AssignmentStatus,WorkTimeInSeconds,Input.system1,Input.system2,{header}",
            f"h1,w1,Approved,1,x,y,{first}",
            f"h1,w2,Submitted,2,x,y,{first}",
            f"h1,w3,Rejected,1,x,y,{second}",
            f"h2,w1,Approved,2,x,y,{second}",
        )
    )
    assert outcome.json()["scores"] == SCORES
    assert outcome.json()["agreement"]["same_best"] == 1
    assert "line 4: 1 row rejected, and left out" in outcome.stderr


def test_mechanical_turk_work_marked_for_rejection_is_left_out(bws, write):
    outcome = bws(
        write(
            "HITId,WorkerId,AssignmentStatus,Input.system1,Input.system2,Answer.best,Approve,Reject",
            "h1,w1,Submitted,x,y,A,x,",
            "h1,w2,Submitted,x,y,A,,",
            "h1,w3,Submitted,x,y,B,,Did not read the article",
            "h2,w1,Submitted,x,y,B,x,",
        )
    )
    assert outcome.json()["scores"] == SCORES
    assert "line 4: 1 row rejected, and left out" in outcome.stderr


def test_label_studio_pairwise(bws, write):
    def annotation(side, **facts):
        result = {"from_name": "pw", "to_name": "a", "type": "pairwise", "value": {"selected": side}}
        return {"completed_by": 1, "result": [result], **facts}

    tasks = [
        {
            "id": number,
            "data": {"system_a": first, "system_b": second},
            "annotations": [annotation(side), annotation("left", was_cancelled=True)],
            "predictions": [annotation("left")],
        }
        for number, ((first, second), side) in enumerate(zip(PAIRS, ["left", "right", "right"], strict=True))
    ]
    outcome = bws(write(json.dumps(tasks), name="export.json"))
    assert outcome.json()["scores"] == SCORES
    assert "skipped" in outcome.stderr
    cells = [f'"[{{""selected"": ""{side}""}}]"' for side in ("left", "right", "right")]
    assert bws(write("system_a,system_b,pw", *pair_lines(*cells))).json()["scores"] == SCORES


def test_several_files_and_the_line_of_a_fault(bws, write):
    first = write("item1,item2,best", "x,y,x", name="first.csv")
    second = write("system_a;system_b;winner", "y;x;B", "x;y;B", name="second.csv")
    assert bws(first, second).json()["scores"] == SCORES
    assert "given twice" in bws(first, first).stderr
    third = write("item1,item2,best", "x,y,x", "x,y,z", name="third.csv")
    assert "third.csv, line 3: the best is 'z'" in bws(first, second, third).stderr


def test_an_id_that_numbers_the_rows_is_no_document(bws, write):
    result = bws(write("id,item1,item2,best", "1,x,y,x", "2,y,x,x")).json()
    assert result["agreement"]["same_best"] == 1


def test_a_blind_sheet_needs_its_study(bws, write):
    assert "study file" in bws(write("orchid_item,summary_A,summary_B,fluency", "k1,one,two,A")).stderr


def test_positions_that_count_from_0_are_refused_even_when_abstaining(bws, write):
    refused = bws(write("system1,system2,best", *pair_lines(0, 1, 1)), "--on-invalid", "abstain")
    assert refused.status == 2 and "count positions from 0" in refused.stderr


def test_a_column_of_mostly_unreadable_answers_is_not_dropped_in_silence(bws, write):
    outcome = bws(write("system1,system2,fluency,style", *pair_lines("A,A", "B,?", "B,?")))
    assert outcome.json()["scores"] == SCORES
    assert "left out the column 'style'" in outcome.stderr
