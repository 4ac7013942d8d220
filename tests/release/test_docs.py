"""The code in the README and the docs runs, and their links lead somewhere."""

import re
import shlex

import pytest

from orchid_eval.cli.main import build_parser
from support.commands import run_python
from support.documents import run_examples
from support.modules import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("datasets/*/README.md")]
TEXTS = {str(page.relative_to(ROOT)): page.read_text(encoding="utf-8") for page in sorted(PAGES)}


@pytest.mark.parametrize("page", [page for page, text in TEXTS.items() if "\n>>> " in text])
def test_python_examples(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    run_examples(ROOT / page)


def test_the_readmes_python(tmp_path):
    (code,) = re.findall(r"```python\n(.*?)```", TEXTS["README.md"], re.DOTALL)
    program = "import orchid_eval; orchid_eval.register()\n" + re.sub(
        r"(?m)^(stance\.compute.*\))  #.*", r"print(\1)", code
    )
    outcome = run_python(program, cwd=tmp_path, env={"HF_MODULES_CACHE": tmp_path / "modules"})
    assert outcome.status == 0 and outcome.stdout.startswith("{'accuracy': 0.5, 'macro_f1'"), outcome.stderr


def test_the_readmes_commands(cli, data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outputs = data / "orangesum" / "summaries" / "abstracts"
    for name in ("gold.txt", "barthez.txt"):
        (tmp_path / name).symlink_to(outputs / name)
    (tmp_path / "judgments.csv").write_text("item1,item2,best\nA,B,A\nB,A,A\n", encoding="utf-8")
    quoted = (
        (outputs / "mbart.txt").read_text(encoding="utf-8").replace('"', '""').rstrip().replace("\n", '"\n"')
    )
    (tmp_path / "mbart.csv").write_text(f'prediction\n"{quoted}"\n', encoding="utf-8")
    compared, task, human = re.findall(
        r"^orchid-eval ((?:score|human).*?) +#", TEXTS["README.md"], re.MULTILINE
    )
    systems = cli(*compared.split(), "--json").json()["systems"]
    assert [100 * system["scores"]["rouge1"] for system in systems] == pytest.approx([30.69, 31.11], abs=0.1)
    assert "31.45" in cli(*task.split(), "--data-dir", data / "orangesum").stdout
    assert "-100.00" in cli(*human.split()).stdout


def test_every_command_shown_has_real_flags():
    text = "\n".join(TEXTS.values()).replace("\\\n", " ")
    commands = re.findall(r"^(?:\$ )?orchid-eval ([a-z].*?)(?: +[#<>|].*)?$", text, re.MULTILINE)
    checked = list(map(shlex.split, commands))
    assert len(checked) > 20
    for words in checked:
        assert build_parser(words[0]).parse_args(words).command == words[0]


@pytest.mark.parametrize("page", TEXTS)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", TEXTS[page]):
        file = (ROOT / page).parent / target if target else ROOT / page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
