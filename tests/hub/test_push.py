"""`export --push`, against a stand-in for the Hub on loopback."""

import pytest

from support.commands import run_cli, run_python
from support.hub import TOKEN


def test_a_pushed_space_loads_by_its_hub_name(hub, tmp_path):
    for _ in range(2):
        pushed = run_cli("export", "chinese_rouge", tmp_path / "out", "--push", "team", env=hub.env)
        assert pushed.status == 0, pushed.stderr
    folder = tmp_path / "out" / "chinese_rouge"
    assert pushed.stdout.splitlines() == [str(folder), f"{hub.url}/spaces/team/chinese_rouge"]
    # Older clients spell out the default, "private": False.
    space = {
        "name": "chinese_rouge",
        "organization": "team",
        "type": "space",
        "sdk": "gradio",
        "private": False,
    }
    assert [{"private": False} | request for request in hub.created] == [space] * 2
    assert hub.files == {
        f"/spaces/team/chinese_rouge/resolve/main/{path.relative_to(folder)}": path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and not path.name.startswith(".")
    }
    assert 'evaluate.load("team/chinese_rouge")' in (folder / "README.md").read_text(encoding="utf-8")

    code = (
        "import json, sys; sys.modules['orchid_eval'] = None; import evaluate;"
        "rouge = evaluate.load('team/chinese_rouge');"
        "print(json.dumps(rouge.compute(predictions=['我们支持这个观点'], references=['我们反对这个观点'])))"
    )
    assert run_python(code, cwd=tmp_path, env=hub.env | {"HF_TOKEN": ""}).json()["rouge1"] == 0.75


def test_a_free_account_is_told_of_static_spaces_which_serve_the_module(hub, tmp_path):
    from huggingface_hub import SpaceCard

    hub.is_free_account = True
    command = ("export", "orchid_stance", tmp_path / "out", "--push", "team")
    refused = run_cli(*command, env=hub.env)
    assert refused.status == 1 and "paid plan" in refused.stderr and "--static" in refused.stderr
    assert not hub.files

    assert run_cli(*command, "--static", env=hub.env).status == 0
    assert [request["sdk"] for request in hub.created] == ["static"]
    files = {path.partition("/main/")[2]: content.decode() for path, content in hub.files.items()}
    front_matter = SpaceCard(files["README.md"]).data
    assert (front_matter.sdk, front_matter.app_file) == ("static", "index.html")
    assert "<h2>How to use</h2>" in files["index.html"] and "team/orchid_stance" in files["index.html"]
    assert "app.py" not in {*files, *files["README.md"].split()} and "gradio" not in files["requirements.txt"]

    code = (
        "import sys; sys.modules['orchid_eval'] = None; import evaluate;"
        "stance = evaluate.load('team/orchid_stance');"
        "print(stance.compute(predictions=['pro', 'con'], references=['pro', 'mixed'])['accuracy'])"
    )
    assert run_python(code, cwd=tmp_path, env=hub.env | {"HF_TOKEN": ""}).json() == 0.5


@pytest.mark.parametrize(
    ("owner", "token", "status", "message"),
    [
        ("team/rouge", TOKEN, 2, "user or organisation"),
        ("", TOKEN, 2, "user or organisation"),
        ("team", "", 2, "HF_TOKEN"),
        ("team", "expired", 1, "Invalid credentials"),
    ],
)
def test_a_push_that_cannot_work_ends_cleanly(owner, token, status, message, hub, tmp_path):
    failed = run_cli(
        "export", "bws_score", tmp_path / "out", "--push", owner, env=hub.env | {"HF_TOKEN": token}
    )
    assert failed.status == status and message in failed.stderr and "Traceback" not in failed.stderr
    assert not hub.files
    assert (tmp_path / "out").exists() == (status == 1)
