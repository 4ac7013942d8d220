import json

import pytest

import orchid_eval


class Recorder:
    """A model that keeps its chats, and answers as `script` says of the last message."""

    def __init__(self, script=lambda prompt: "正方"):
        self.chats, self.script = [], script

    def __call__(self, messages):
        self.chats.append(messages)
        return self.script(messages[-1]["content"])

    @property
    def prompts(self):
        return [chat[-1]["content"] for chat in self.chats]


@pytest.fixture
def recorder():
    return Recorder


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "run"


@pytest.fixture
def stored(folder):
    """A file of the run's folder, parsed."""

    def read(name):
        text = (folder / name).read_text(encoding="utf-8")
        return list(map(json.loads, text.splitlines())) if name.endswith("l") else json.loads(text)

    return read


@pytest.fixture
def run(orchid, folder):
    """`orchid_eval.run` on the made-up debates."""
    defaults = {"output": folder, "data_dir": orchid, "resamples": 0}
    return lambda task, model, **options: orchid_eval.run(task, model, **defaults | options)
