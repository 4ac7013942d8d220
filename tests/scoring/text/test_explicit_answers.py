import pytest

from orchid_eval.scoring.text.explicit_answers import explicit_answers


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ('```json\n{"reason": "Score: 1 is too low.", "score": 4}\n```', ["4"]),
        ("{'score': '\\u6b63', 'other': {'score': 1}}", ["\\u6b63"]),
        ('{"answer": "\\u6b63", "reason": "cut o', ["正"]),
        ("<score> 4 </score>", ["4"]),
        ("Put it in <answer> tags. <answer>Score: B", ["B"]),
        ("Answer: $\\boxed{\\text{B}}$", ["B"]),
        ("It reads well. **Score:** 4/5\nNothing to add.", ["4/5"]),
        ("## 最終結論\n\nB。理由从略。", ["B。"]),
        ("So the answer is B. 反方", ["B. 反方"]),
        ("Score: 3\nAnswer:", ["3", ""]),
        ("The other rater's score: 2", []),
        ('For example: {"score": 5}', []),
        ("If it is fluent, the answer is 5.", []),
    ],
)
def test_marked_values(text, values):
    assert [found.value for found in explicit_answers(text, ["score"])] == values


def test_final_answers_and_their_places():
    text = "Answer: A\nWait.\nFinal answer: B\n\\boxed{B}"
    found = [(text[one.start : one.end], one.is_final) for one in explicit_answers(text)]
    assert found == [("Answer: A", False), ("Final answer: B", True), ("\\boxed{B}", True)]
