"""Model-written answers, each with what a person would take it to say."""

import pytest

from orchid_eval.models.model import Answer
from orchid_eval.studies.judging.reading import read_reason, read_side, read_verdict
from orchid_eval.studies.study import Aspect, Document, Item, Rules, Study, Verdict


def read(text, size=1, ties=False, highest=5, finish="stop"):
    rules = Rules("likert" if size == 1 else "bws", "fr", "", 3, None, ties, 1, highest, 0)
    aspect = Aspect("fluency", "Fluidité", "")
    study = Study(rules, [aspect], [Item("i", Document("1", "", {}), tuple("wxyz"[:size]))])
    return read_verdict(Answer(text, finish=finish), study, aspect)


@pytest.mark.parametrize(
    "text",
    [
        '{"reason": "It has 2 slips.", "rating": 4}',
        '{"reason": "It would be a 5 if it were shorter", "rating": 4}',
        '{"reason": "It says \\"Rating: 5\\" of itself", "rating": 4}',
        '{"reason": "有个别问题，例如用词重复", "rating": "4"}',
        '```json\n{\n  "rating": 4.0,\n  "reason": "Bien."\n}\n```',
        "{'rating': 4, 'reason': 'ok'}",
        '{"fluency": 4}',
        '<think>Rating: 2? No.</think>{"rating": 4}',
        "4",
        " **4**.\n",
        "４分",
        "4/5",
        "4<|im_end|>",
        "Reason: clear enough.\n**Rating:** 4 (good)",
        "Rating: 4. The summary reads well.",
        "Note : 4 sur 5",
        "理由：通顺。\n评分：4分",
        "Score: 3\nOn reflection, it is better.\nFinal answer: \\boxed{4}",
        "Conclusion: the summary reads well on the whole.\nRating: 4",
        "<rating>4</rating>",
    ],
)
def test_a_rating(text):
    assert read(text) == Verdict(rating=4)


@pytest.mark.parametrize(
    "text",
    [
        *("", "0", "6", "-4", "3.5", "3,5", "3-4", "4/10", "4 or 5", "45", "400", "4?", "A", "good"),
        '{"reason": "one short sentence", "rating": N}',
        '{"rating": 4/10}',
        '{"rating": 3,5}',
        '{"rating": 3 or 4}',
        '{"rating": null}',
        '{"rating": true}',
        '{"rating": 4} {"rating": 2}',
        '{"reason": "Rating: 4"}',
        "Rating: 4 (out of 10)",
        "Rating: 4, or maybe 3",
        "Rating: 4\nRating: N/A",
        "1. The summary is fluent.",
        "Rating:\n1. The summary is fluent.",
        "The summary has 2 errors.",
        "<think>Rating: 4",
        "For example, Rating: 4",
    ],
)
def test_no_rating(text):
    assert read(text) is None


def test_an_answer_that_was_cut_in_its_value_is_not_read():
    assert read('{"rating": 1', highest=10, finish="length") is None
    assert read('{"rating": 10, "reason": "It is', highest=10, finish="length") == Verdict(rating=10)
    assert read('Premier jet : {"reason": "x", "rating": 2}. Mais en relisant, je', finish="length") is None


@pytest.mark.parametrize(
    "text",
    [
        '{"reason": "A is wrong, such as in its date", "best": "B"}',
        '{"best": "Summary B"}',
        '{"best": "B", "worst": "A"}',
        *("B", "b", "B.", "Résumé B", "摘要B", "Answer: B", "Best: **B**, because it is exact.", "最好：B"),
    ],
)
def test_a_choice_of_two(text):
    assert read(text, 2) == Verdict(best=1, worst=0)


@pytest.mark.parametrize(
    "text",
    [
        *("C", "tie", "A or B", "AB", "Both", "2", "A summary must be exact.", "A is worse.", "Not A"),
        '{"reason": "one short sentence", "best": "X"}',
        '{"best": "A, B"}',
        '{"worst": "A"}',
        "Best: A tie",
        "Best: Both are good.",
        "Best: A\nBest: B",
        "Answer: A, though B is better.",
    ],
)
def test_no_choice_of_two(text):
    assert read(text, 2) is None


@pytest.mark.parametrize("text", ['{"best": "tie"}', "Égalité", "答案：相当"])
def test_a_tie_where_the_study_allows_one(text):
    assert read(text, 2, ties=True) == Verdict()


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ('{"reason": "The worst: A.", "worst": "D", "best": "B"}', Verdict(1, 3)),
        ("Best: C, Worst: A", Verdict(2, 0)),
        ("Meilleur : C\nMoins bon : B", Verdict(2, 1)),
        ('{"best": "A", "worst": "A"}', None),
        ('{"best": "A"}', None),
        ("Worst: A", None),
        ("A", None),
    ],
)
def test_a_best_and_a_worst(text, verdict):
    assert read(text, 4) == verdict


def test_a_side_and_a_reason():
    answer = Answer('{"reason": "如果只看结尾像正方", "answer": "反方"}')
    assert (read_side(answer), read_reason(answer)) == ("con", "如果只看结尾像正方")
    assert read_side(Answer('{"reason": "正方", "answer": "X"}')) is None
    assert read_reason(Answer("no\nidea " * 100)) == ("no idea " * 100)[:300] + "…"
