"""From `human plan`, through sheets filled with made-up answers, to scores and correlations."""

import csv

import pytest

# The longer a summary, the better it is taken to be.
WORDS = {"short": 1, "middle": 2, "long": 3}
EXPECTED = {"bws": {"short": -100, "middle": 0, "long": 100}, "likert": WORDS}
FIELDS = {"bws": "best_fluency", "likert": "rating_fluency"}


def fill(source, target, kind, prefixes=("", ""), **extra):
    with source.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    filled = []
    for row in rows:
        sizes = [len(text.split()) for name, text in row.items() if name.startswith("summary")]
        answer = sizes[0] if kind == "likert" else "AB"[sizes[1] > sizes[0]]
        filled.append(
            {prefixes[0] + name: text for name, text in row.items()}
            | {prefixes[1] + FIELDS[kind]: answer}
            | extra
        )
    with target.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, filled[0])
        writer.writeheader()
        writer.writerows(filled)
    return target


def scores(kind, result):
    return (
        result["scores"]
        if kind == "bws"
        else {name: means["fluency"] for name, means in result["scores"].items()}
    )


@pytest.mark.parametrize("kind", ["bws", "likert"])
def test_round_trip(cli, write, tmp_path, kind):
    texts = [[f"un{line}", f"deux{line}", f"trois{line}"] for line in range(6)]
    systems = [
        write(*(" ".join(text[:size]) for text in texts), name=f"{name}.txt") for name, size in WORDS.items()
    ]
    gold = write(*map(" ".join, texts), name="gold.txt")
    study, sheet, batch, export, automatic = (
        tmp_path / name for name in ["study.db", "s.csv", "b.csv", "e.csv", "a.csv"]
    )
    design = ["--kind", kind, "--aspect", "fluency", "--raters", 2, "--csv", sheet, "--mturk", batch]
    assert cli("human", "plan", *systems, "-s", gold, "-o", study, *design).status == 0
    files = [
        study,
        fill(sheet, tmp_path / "filled.csv", kind, rater="first"),
        fill(
            batch,
            tmp_path / "results.csv",
            kind,
            ("Input.", "Answer."),
            WorkerId="W",
            AssignmentStatus="Approved",
        ),
    ]
    result = cli("human", kind, *files, "--json").json()
    assert (scores(kind, result), result["n"]) == (EXPECTED[kind], 36)
    assert cli("human", kind, *files, "--where", "rater=first", "--json").json()["n"] == 18
    assert "blind" in cli("human", kind, files[2]).stderr
    assert f"human {kind}`" in cli("human", "likert" if kind == "bws" else "bws", *files).stderr

    assert cli("human", "export", *files, "-o", export).status == 0
    assert cli("human", kind, export, "--json").json() == result

    assert cli("score", "-m", "french_rouge", "-r", gold, *systems, "--per-example", automatic).status == 0
    for judgments in (files, [export]):
        correlations = cli("correlate", *judgments, "--scores", automatic, "--json").json()["correlations"]
        assert [one["metric"] for one in correlations] == ["rouge1", "rouge2", "rougeL"] * 2
        assert [one["kendall"] for one in correlations] == pytest.approx([1] * 6)
