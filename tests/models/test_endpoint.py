"""A model behind a server: what is sent, what is retried, what stops everything, and where text goes."""

import socket
import threading
import time
import traceback

import pytest

from orchid_eval import InputError, ScoreWarning
from orchid_eval.models.asking import UnansweredError
from orchid_eval.scoring.core.errors import option_wording
from support.chat_server import Reply, chat_server, completion, failure

KEY = "sk-made/up-0123456789"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n")
    with chat_server(lambda asked: asked.prompt.upper()) as running:
        yield running


def in_turn(*replies):
    remaining = iter(replies)
    return lambda asked: next(remaining)


@pytest.mark.parametrize(
    ("options", "sent"),
    [
        ({}, {"temperature": 0}),
        ({"context_tokens": 400}, {"temperature": 0, "max_tokens": 100}),
        ({"max_tokens": 9, "generation": {"top_k": 5}}, {"temperature": 0, "max_tokens": 9, "top_k": 5}),
        ({"generation": {"temperature": None, "max_completion_tokens": 7}}, {"max_completion_tokens": 7}),
    ],
)
def test_decoding_is_greedy_and_options_pass_through(answers, server, options, sent):
    assert answers("m", ["été"], endpoint=server.url, **options)[0].text == "ÉTÉ"
    assert server.asked[0].body == {"model": "m", "messages": [{"role": "user", "content": "été"}], **sent}


def test_as_many_requests_as_asked_are_in_flight_and_no_more(answers, server):
    together, room = threading.Barrier(5, timeout=30), threading.Semaphore(5)

    def script(asked):
        if not room.acquire(blocking=False):
            return failure(401)
        together.wait()
        room.release()
        return asked.prompt

    server.script, texts = script, list("abcdefghijklmno")
    assert [answer.text for answer in answers("m", texts, endpoint=server.url, concurrency=5)] == texts


def test_passing_failures_are_retried_after_the_wait_that_the_server_names(answers, server):
    replies = [failure(500), failure(503), Reply(429, {}, {"Retry-After": "0.7"}), "enfin"]
    times = []
    server.script = lambda asked: times.append(time.monotonic()) or replies.pop(0)
    assert answers("m", ["a"], endpoint=server.url)[0].text == "enfin"
    assert times[3] - times[2] >= 0.7


def test_a_time_out_is_retried(answers, server):
    retried = threading.Event()
    server.script = lambda asked: (retried.set() or "ok") if server.asked[1:] else retried.wait(30) and None
    assert answers("m", ["a"], endpoint=server.url, timeout=0.3)[0].text == "ok"
    assert len(server.asked) > 1


@pytest.mark.parametrize(
    ("status", "advice"), [(401, "OPENAI_API_KEY"), (404, "model's name, 'm'"), (400, "model's name, 'm'")]
)
def test_a_bad_key_or_name_stops_at_once_and_the_key_is_not_shown(answers, server, status, advice):
    server.script = lambda asked: failure(status, f"No 'm' for {asked.headers['authorization']}")
    with pytest.raises(InputError, match=advice) as raised:
        answers("m", "a" * 100, endpoint=server.url, concurrency=3)
    assert len(server.asked) == 3
    assert "for Bearer [key]" in str(raised.value)
    assert KEY not in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize(
    ("said", "advice"),
    [
        ("Unsupported value: 'temperature' does not support 0 with 'm'.", "temperature, or null for none"),
        ("Unsupported parameter: 'max_tokens'.", "Give max_completion_tokens"),
    ],
)
def test_a_refused_option_stops_at_once_and_names_the_fix(answers, server, said, advice):
    server.script = lambda asked: failure(400, said)
    with option_wording(lambda name, value: f"--{name}"), pytest.raises(InputError, match=advice) as raised:
        answers("m", "abcd", endpoint=server.url, max_tokens=9, concurrency=2)
    assert len(server.asked) == 2
    assert str(raised.value).endswith("in --generation.")


def test_the_key_is_sent_and_never_logged(answers, server, log_path):
    server.script = in_turn("oui", failure(400, f"Bad request from {KEY}"))
    with pytest.raises(UnansweredError, match=r"1 of 2 examples.* from \[key\]"):
        answers("m", "ab", endpoint=server.url, concurrency=1)
    assert server.asked[0].headers["authorization"] == f"Bearer {KEY}"
    assert KEY not in log_path.read_text(encoding="utf-8")


def test_text_goes_to_the_endpoint_alone(answers, server, monkeypatch):
    with chat_server(lambda asked: "ailleurs") as other:
        for name in ("OPENAI_BASE_URL", "http_proxy", "all_proxy"):
            monkeypatch.setenv(name, other.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        server.script = lambda asked: Reply(307, {}, {"Location": f"{other.url}/chat/completions"})
        with pytest.raises(InputError, match="Redirects are not followed"):
            answers("m", ["secret"], endpoint=server.url)
        assert (len(server.asked), other.asked) == (1, [])


@pytest.mark.parametrize(
    "address", ["localhost:8000", "", "http://u:hunter2@127.0.0.1", "http://h?k=hunter2"]
)
def test_an_unusable_address_is_refused(answers, address):
    with pytest.raises(InputError, match="endpoint") as raised:
        answers("m", "a", endpoint=address)
    assert "hunter2" not in str(raised.value)


def test_a_server_that_is_not_running_is_named(answers):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="that the server runs"):
            answers("m", "abc", endpoint=f"http://127.0.0.1:{held.getsockname()[1]}", retries=0)


@pytest.mark.parametrize(
    "reply", [None, Reply(200, {"error": "busy"}), Reply(200, "<html>"), completion("Le déb", "abort")]
)
def test_a_broken_reply_is_a_failure_and_never_an_empty_answer(answers, server, reply):
    server.script = in_turn(reply, "bon")
    with pytest.raises(UnansweredError):
        answers("m", "a", endpoint=server.url, retries=0)
    assert answers("m", "a", endpoint=server.url)[0].text == "bon"


def test_reasoning_is_logged_and_odd_answers_are_counted(answers, server, log_path):
    server.script = in_turn(
        completion("un", reasoning_content="PENSÉE 1", usage={"prompt_tokens": 5, "completion_tokens": 2}),
        completion(
            "<think>PENSÉE 2</think>\ndeux\ud83d", usage={"prompt_tokens": 512, "completion_tokens": 9}
        ),
        completion([{"type": "thinking", "thinking": "PENSÉE 3"}, {"type": "text", "text": "trois"}]),
        completion("<think>PENSÉE 4", "length"),
        completion(None, refusal="Je refuse."),
        completion("Le", "content_filter"),
        Reply(400, {"error": {"code": "content_filter"}}),
        Reply(400, {"error": {"code": "invalid_request_error", "message": "Content Exists Risk"}}),
    )
    found = answers("m", ["a", "长" * 5000, *"cdefgh"], endpoint=server.url, concurrency=1)
    assert [answer.text for answer in found] == ["un", "deux", "trois", "", "", "", "", ""]
    assert log_path.read_text(encoding="utf-8").count("PENSÉE") == 4
    assert answers.usage.summary == (
        "Answers: 8 (0 from the log); 517 tokens in, 11 out; 1 cut by the token limit, 1 empty, 4 refused."
    )
    assert "1 of the 8 answers came with too few input tokens" in answers.usage.warnings[-1]


def test_a_server_may_move_with_a_warning(answers, server):
    answers("m", "a", endpoint=server.url)
    with chat_server(lambda asked: "B") as moved, pytest.warns(ScoreWarning, match=server.url):
        assert [answer.text for answer in answers("m", "ab", endpoint=moved.url)] == ["A", "B"]
