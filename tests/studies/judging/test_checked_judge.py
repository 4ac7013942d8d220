"""From a judge's table to its agreement with scripted people."""

import random
import re
import shlex

import pytest

from support.chat_server import chat_server
from support.corpora import archive
from support.modules import ROOT
from support.studies import (
    choices_on,
    like_ann,
    plan,
    quoted_texts,
    read_csv,
    write_csv,
)


def fill_sheet(sheet, name, answers, rows=None):
    filled = [
        row | {"rater": name} | answers([text for key, text in row.items() if key.startswith("summary")])
        for row in read_csv(sheet)[:rows]
    ]
    return write_csv(sheet.with_name(f"{name}.csv"), filled)


@pytest.fixture
def checked(cli, tmp_path):
    """Judges a study of fluency, of which two people who think as Ann does have answered most."""

    def check(script, kind, *flags):
        sheet, output = tmp_path / "sheet.csv", tmp_path / "judge.csv"
        flags = ("--kind", kind, "--aspect", "fluency", "--csv", sheet, *flags)
        study = plan(cli, tmp_path, *flags, documents=16, systems=3)

        def answers(texts):
            return {key: value for key, value in choices_on("ann", texts).items() if key.endswith("fluency")}

        part = len(read_csv(sheet)) * 3 // 4
        people = [fill_sheet(sheet, name, answers, part) for name in ("ann", "bob")]
        with chat_server(script) as server:
            assert cli("judge", study, "--model", "m", "--endpoint", server.url, "-o", output).status == 0
        words = ("correlate", study, *people, "--judge", output, "--resamples", 200, "--json")
        outcome = cli(*words)
        assert "left out the column" not in outcome.stderr
        return outcome.json()

    return check


@pytest.mark.parametrize("flags", [("likert",), ("bws",), ("bws", "--show", 3)])
def test_a_perfect_judge_agrees_fully(checked, flags):
    result = checked(like_ann, *flags)
    assert [found["spearman"] for found in result["correlations"]] == pytest.approx([1, 1])
    assert {found["share"] for found in result["majority"]} == ({1} if flags[0] == "bws" else set())


@pytest.mark.parametrize(("kind", "choices"), [("likert", "12345"), ("bws", "AB")])
def test_a_random_judge_has_an_interval_around_0(checked, kind, choices):
    _, by_summary = checked(lambda asked: random.Random(asked.prompt).choice(choices), kind)["correlations"]
    low, high = by_summary["intervals"]["spearman"]
    assert low < 0 < high
    assert not by_summary["stands_in"]


def test_the_commands_in_the_docs(cli, tmp_path, monkeypatch):
    """The large model writes whole sentences, and the judge likes them, as people do."""
    articles = [
        f"Le pont numéro {letter} ferme lundi pour des travaux qui dureront un mois."
        for letter in "ABCDEFGHIJKLMNOP"
    ]
    members = {
        f"abstract/{split}.{side}": "".join(f"{text[:length]}\n" for text in articles)
        for split in ("train", "valid", "test")
        for side, length in (("source", None), ("target", 28))
    }
    (tmp_path / "abstract.tgz").write_bytes(archive(members))
    monkeypatch.chdir(tmp_path)

    def rating(summary):
        return str(1 + len(summary) // 20)

    def script(asked):
        if asked.body["model"] == "judge":
            return f'{{"reason": "Voilà.", "rating": {rating(quoted_texts(asked.prompt)[1])}}}'
        return asked.prompt.split("\n\n")[1][: 16 if asked.body["model"] == "small" else 60]

    page = (ROOT / "docs" / "judge.md").read_text(encoding="utf-8")
    printed = []
    with chat_server(script) as server:
        for command in re.findall("^orchid-eval (.*)", page, re.MULTILINE):
            words = shlex.split(command.replace("http://localhost:8000/v1", server.url))
            status, out, said = cli(*words, *["--data-dir", tmp_path] * (words[0] == "run"))
            assert status == 0, said
            printed.append(out)
            if "plan" in words:
                fields = [key for key in read_csv(tmp_path / "sheet.csv")[0] if key.startswith("rating_")]
                for name in ("marie", "li"):
                    fill_sheet(
                        tmp_path / "sheet.csv",
                        name,
                        lambda texts, keys=fields: dict.fromkeys(keys, rating(*texts)),
                        36,
                    )
    *_, judged, alone, beside, agreement = printed
    assert all("model-labelled" in text for text in (judged, alone, beside, agreement))
    assert re.search(r"large +4\.00", alone)
    assert "can stand in for people to compare summaries of a document on conciseness, fluency" in agreement
