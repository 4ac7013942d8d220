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
