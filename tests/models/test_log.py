"""Nothing that was answered is asked again, whatever happened to the process or the file."""

import json
import tracemalloc

import pytest

from orchid_eval import InputError, ScoreWarning
from orchid_eval.models.asking import UnansweredError

# A line as the first release wrote it.
FORMAT_1 = (
    '{"format": 1, "example": "0", "step": "answer", "written": "<think>…</think>旧", "reasoning": null, '
    '"finish": "length", "input_tokens": 3, "output_tokens": 1, "time": "2026-12-25T17:00:00+00:00", '
    '"settings": {"model": "Echo", "max_tokens": null, "generation": {}}, "origin": "a function", '
    '"messages": [{"role": "user", "content": "a"}]}\n'
)


class Echo:
    def __init__(self, failing=(), error=RuntimeError):
        self.asked, self.failing, self.error = [], failing, error

    def __call__(self, messages):
        self.asked.append(text := messages[-1]["content"])
        if text in self.failing:
            raise self.error("non")
        return text.upper()


def test_format_1_is_read(answers, log_path):
    log_path.write_text(FORMAT_1, encoding="utf-8")
    assert [answer.text for answer in answers(Echo(), "ab")] == ["旧", "B"]
    assert (answers.usage.reused, answers.usage.cut, answers.usage.input_tokens) == (1, 1, 3)


@pytest.mark.parametrize("concurrency", [1, 3])
def test_a_failure_spares_the_others_and_is_asked_again(answers, concurrency):
    with pytest.raises(UnansweredError, match=r"1 of 5 examples.* 1: Echo raised.*keeps 4") as raised:
        answers(Echo("b"), "abcde", concurrency=concurrency)
    assert isinstance(raised.value.__cause__, RuntimeError)
    found = answers(again := Echo(), "abcde")
    assert [answer.text for answer in found] == list("ABCDE")
    assert again.asked == ["b"]


def test_ctrl_c_keeps_what_was_answered(answers):
    with pytest.raises(KeyboardInterrupt):
        answers(Echo("c", KeyboardInterrupt), "abcd")
    answers(again := Echo(), "abcd")
    assert again.asked == ["c", "d"]


def test_endless_failures_stop_a_run_but_do_not_block_the_next(answers):
    texts = ["bad"] * 15 + ["good"]
    with pytest.raises(UnansweredError, match=r"16 of 16 .* stopped after 10"):
        answers(first := Echo(["bad"]), texts)
    with pytest.raises(UnansweredError, match="15 of 16"):
        answers(Echo(["bad"]), texts)
    assert len(first.asked) == 10


def test_a_log_cut_at_any_byte_resumes(answers, log_path):
    texts = ["é", "长\u2028\ud83d"]
    whole = answers(Echo(), texts)
    content = log_path.read_bytes()
    ends = [content.index(b"\n"), len(content) - 1]
    for size in {*range(0, len(content), 7), *ends}:
        log_path.write_bytes(content[:size])
        assert answers(again := Echo(), texts) == whole
        assert len(again.asked) == sum(size < end for end in ends)
        assert len([json.loads(line) for line in log_path.read_bytes().splitlines()]) == 2


def test_a_damaged_line_costs_only_its_answer(answers, log_path):
    answers(Echo(), "abc")
    lines = log_path.read_bytes().splitlines()
    log_path.write_bytes(b"\xef\xbb\xbf" + b"\r\n".join([lines[0], b"\0" * 50, b"", lines[2]]))
    with pytest.warns(ScoreWarning, match="line 2 is damaged"):
        answers(again := Echo(), "abc")
    assert again.asked == ["b"]


@pytest.mark.parametrize(
    ("content", "message"),
    [('{"answer": "mine"}', "not a log"), (FORMAT_1.replace('"format": 1', '"format": 2'), "Upgrade")],
)
def test_another_file_is_left_alone(answers, log_path, content, message):
    log_path.write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        answers(Echo(), "a")
    assert log_path.read_text(encoding="utf-8") == content


def test_other_settings_are_refused_once_there_is_an_answer(answers):
    with pytest.raises(UnansweredError):
        answers(Echo("a"), "a", name="mistyped")
    answers(Echo(), "a")
    with pytest.raises(InputError, match="max_tokens was None and is now 5"):
        answers(Echo(), "a", max_tokens=5)


def test_a_function_may_hide_another_model_so_reuse_is_never_silent(answers):
    def asking(checkpoint):
        return lambda messages: checkpoint

    answers(asking("first"), "a")
    with pytest.warns(ScoreWarning, match="earlier answers from a function"):
        answers(asking("second"), "a")


def test_a_later_window_asks_again_only_for_answers_past_its_limit(answers):
    texts = ["short", "long" * 5]
    answers(Echo(), texts)
    for expected in (texts[1:], []):
        answers(again := Echo(), texts, context_tokens=40)
        assert again.asked == expected


def test_a_key_in_a_functions_error_is_not_logged(answers, log_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-made-up")
    with pytest.raises(UnansweredError, match=r"Bad key \[key\]"):
        answers(Echo("a", lambda _: RuntimeError("Bad key sk-made-up")), "a")
    assert "sk-made-up" not in log_path.read_text(encoding="utf-8")


def test_one_writer_at_a_time(answers):
    with pytest.raises(UnansweredError, match="Another process is writing"):
        answers(lambda messages: answers(Echo(), "a"), "a")


def test_memory_does_not_grow_with_the_log(answers, log_path):
    log_path.write_text(
        "".join(FORMAT_1.replace('"0"', f'"{row}"').replace("…", "x" * 50_000) for row in range(400)),
        encoding="utf-8",
    )
    answers(Echo(), "a")
    tracemalloc.start()
    answers(Echo(), "a")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < log_path.stat().st_size / 20
