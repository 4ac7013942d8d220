"""`orchid-eval table`. The runs are made by functions, on made-up debates."""

import csv
import io
import json
import shutil
import warnings
from pathlib import Path

import pytest

import orchid_eval
from orchid_eval.runs.folder import read_run
from orchid_eval.tasks.catalog import load_task
from support.corpora import debate, write_orchid

# Printed by the first release's `score --json`, on the outputs that the BARThez authors released.
RELEASED = Path(__file__).with_name("result_format_1.json")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """Two stance runs and a summary run; `weak` is wrong on every third example."""
    folder = tmp_path_factory.mktemp("table")
    data = write_orchid(folder / "orchid", [debate(f"话题{chr(0x4E00 + number)}") for number in range(40)])
    gold = load_task("orchid-stance", "all", data).references
    weak = [("con" if label == "pro" else "pro") if row % 3 == 0 else label for row, label in enumerate(gold)]
    answers = {"weak": weak, "strong": ["mixed", *gold[1:]]}
    where = {"split": "all", "data_dir": data}
    with warnings.catch_warnings(action="ignore"):
        for name, labels in answers.items():
            given = iter(labels)
            model = lambda _messages, given=given: next(given)  # noqa: E731
            orchid_eval.run("orchid-stance", model, output=folder / name, name=name, concurrency=1, **where)
        orchid_eval.run(
            "orchid-summary", lambda _: "正方认为", output=folder / "summary", name="weak", **where
        )
        together = orchid_eval.score_task("orchid-stance", answers, **where).to_dict()
    return folder, together


@pytest.fixture
def together(made, tmp_path, monkeypatch):
    """Works in a copy of the runs, and gives the stance runs' figures as one comparison has them."""
    shutil.copytree(made[0], tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return made[1]


def records(outcome):
    assert outcome.status == 0, outcome.stderr
    return {row.pop("system"): row for row in csv.DictReader(io.StringIO(outcome.stdout))}


def edited(source, target, change):
    content = json.loads(Path(source).read_text(encoding="utf-8"))
    change(content)
    Path(target).write_text(json.dumps(content), encoding="utf-8")
    return target


def test_runs_get_the_tests_of_one_comparison(cli, together):
    rows = records(cli("table", "weak", "strong", "summary", "--format", "csv"))
    assert list(rows)[:3] == ["weak", "strong", "majority (baseline)"]
    expected, prefix = together["systems"][1], "ORCHID stance (all) accuracy"
    assert float(rows["strong"][prefix]) == pytest.approx(100 * expected["scores"]["accuracy"])
    assert float(rows["strong"][f"{prefix}_p_holm"]) == expected["p_holm"]["accuracy"] < 0.05
    assert float(rows["strong"][f"{prefix}_difference_low"]) == pytest.approx(
        100 * expected["differences"]["accuracy"][1]
    )
    assert [bool(row["ORCHID summary (all) rouge1"]) for row in rows.values()] == [
        True,
        False,
        False,
        True,
    ]


def test_a_row_says_what_help_its_run_had_and_keeps_its_own_groups(cli, together):
    where = {"split": "all", "data_dir": "orchid", "limit": 12, "groups": False}
    with warnings.catch_warnings(action="ignore"):
        orchid_eval.run("orchid-summary-stance", lambda _: "说", output="plain", name="plain", **where)
        orchid_eval.run("orchid-summary-stance", lambda _: "", output="oracle", stances="gold", **where)
    printed = cli("table", "plain", "oracle").stdout
    assert "lambda: stances: gold; 12 of 12 answers empty." in printed
    assert "plain:" not in printed
    assert "6 groups" not in printed


def test_latex_has_task_headings_bold_stars_and_one_tabular(cli, together):
    printed = cli("table", "weak", "strong", "summary", "--format", "latex").stdout
    assert printed.count(r"\begin{tabular}") == 1
    assert r"\multicolumn{2}{c}{ORCHID stance (all)}" in printed
    assert r"\cmidrule(lr){2-3} \cmidrule(lr){4-6}" in printed
    lines = [line for line in printed.splitlines() if line.count(" & ") == 5]
    header, weak, below, strong = ([cell.strip(" \\") for cell in line.split("&")] for line in lines[:4])
    assert header == ["System", "Acc.", "Macro F1", "R-1", "R-2", "R-L"]
    first, second = together["systems"]
    assert weak[1] == f"{100 * first['scores']['accuracy']:.2f}"
    assert "[{:.2f}, {:.2f}]".format(*(100 * end for end in first["intervals"]["accuracy"])) in below[1]
    assert strong[1] == f"textbf{{{100 * second['scores']['accuracy']:.2f}\\rlap{{*}}}}"
    assert "not comparable with its paper" in printed


def test_scores_intervals_baselines_and_tests_can_be_left_out(cli, together):
    flags = ("--scores", "f1_pro,Acc.", "--no-intervals", "--no-baselines", "--no-tests")
    outcome = cli("table", "weak", "strong", "summary", *flags)
    table = outcome.stdout.partition("\n\n")[0]
    assert table.splitlines()[2].split() == ["System", "F1", "pro", "Acc."]
    assert not set(table) & set("[*") and "baseline" not in table
    assert "ORCHID summary (all) has none of the scores" in outcome.stderr


def test_a_result_of_the_first_release_keeps_its_figures_and_tests(cli):
    outcome = cli("table", RELEASED, "--format", "markdown", "--no-intervals")
    rows = [
        [cell.strip() for cell in line.strip("|").split("|")] for line in outcome.stdout.splitlines()[2:7]
    ]
    assert rows[0][1] == "OrangeSum abstract R-1"
    assert rows[2] == ["barthez", "31.45", "12.77", "22.24"]
    assert rows[3][1].startswith("**32.6") and rows[3][1].endswith(r"\***")
    assert rows[4][0] == "lead (baseline)"


def test_the_first_release_shares_columns_with_this_one(cli, data, tmp_path):
    folder = data / "orangesum"
    words = ("score", "--task", "orangesum-abstract", "--data-dir", folder, "--recipe", "paper", "--json")
    new = cli(*words, folder / "summaries/abstracts/mbart.txt", "-o", "clean=true", "--resamples", 0).stdout
    (tmp_path / "new.json").write_text(new, encoding="utf-16")
    outcome = cli("table", RELEASED, tmp_path / "new.json")
    assert "\nmbart  " in outcome.stdout
    assert "Not tested in every score: mbart." in outcome.stdout


@pytest.mark.parametrize(
    ("task", "old", "new", "message"),
    [
        ({"split": "validation"}, "", "", "their split (test and validation)"),
        ({"limit": 100}, "", "", "their limit (none and 100)"),
        ({"recipe": "default"}, "", "", "their recipe (paper and default)"),
        ({}, "|source:", "|source:0", "their data (source:"),
        ({}, "stemmer:none", "stemmer:porter", "options (stemmer:none against stemmer:porter)"),
    ],
)
def test_unlike_results_cannot_share_a_column(cli, tmp_path, task, old, new, message):
    def change(content):
        content["task"] |= task
        content["signatures"] = {name: text.replace(old, new) for name, text in content["signatures"].items()}

    outcome = cli("table", RELEASED, edited(RELEASED, tmp_path / "other.json", change))
    assert (outcome.status, outcome.stdout) == (2, "")
    assert message in outcome.stderr


def test_runs_of_one_name_are_told_apart_by_their_folders(cli, together):
    shutil.copytree("weak", "5-shot")
    rows = records(cli("table", "weak", "5-shot", "./weak", "--format", "csv", "--no-baselines"))
    assert list(rows) == ["weak", "5-shot"]
    assert rows["5-shot"]["ORCHID stance (all) accuracy_p"] == "1.0"


def test_results_without_a_task_share_columns_only_if_they_may(cli, tmp_path):
    def result(file, system, text, metrics="french_rouge"):
        found = orchid_eval.compare(metrics, {system: [text]}, ["il pleut"], sources=["il pleut fort"])
        (tmp_path / file).write_text(json.dumps(found.to_dict()), encoding="utf-8")
        return tmp_path / file

    first = result("titles.json", "a", "il neige")
    outcome = cli(
        "table",
        first,
        result("b.json", "b", "il dort", ["abstractiveness", "french_rouge"]),
        "--format",
        "csv",
    )
    assert "Check that they had the same references" in outcome.stderr
    assert records(outcome)["b"]["french_rouge length"] == "2.0"
    assert records(outcome)["b"]["french_rouge rouge1"] == "50.0"
    row = records(cli("table", first, result("abstracts.json", "a", "non"), "--format", "csv"))["a"]
    assert (row["titles rouge1"], row["abstracts rouge1"]) == ("50.0", "0.0")


def test_runs_that_cannot_be_scored_again_are_shown_untested(cli, together):
    edited("weak/run.json", "weak/run.json", lambda record: record["scoring"].update(data_dir="gone"))
    outcome = cli("table", "weak", "strong")
    assert outcome.status == 0 and "*" not in outcome.stdout
    assert "has no paired tests" in outcome.stderr and "--no-tests" in outcome.stderr
    assert "*" in cli("table", "weak", "strong", "--data-dir", "orchid").stdout
    shutil.copy("weak/predictions.jsonl", "strong")
    assert "no longer give the scores" in cli("table", "weak", "strong", "--data-dir", "orchid").stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda content: content.pop("signatures"), "neither a run's folder nor"),
        (lambda content: content.update(format=2), "Upgrade"),
        (lambda content: content.update(systems=[]), "holds no scores"),
        (lambda content: content["systems"][1]["scores"].update(rouge1="31,4"), "damaged"),
        (lambda content: content.update(signatures={"bleu": ""}), "Unknown metric 'bleu'"),
    ],
)
def test_other_files_are_refused_by_name(cli, tmp_path, change, message):
    outcome = cli("table", edited(RELEASED, tmp_path / "other.json", change))
    assert outcome.status == 2
    assert "other.json" in outcome.stderr and message in outcome.stderr


@pytest.mark.parametrize("options", [{"details": True}, {"groups": False}, {"resamples": 0}])
def test_the_tests_do_not_depend_on_which_run_comes_first(cli, together, options):
    answers = iter(read_run("strong").predictions.values())
    where = {"split": "all", "data_dir": "orchid", "name": "other", "output": "other"}
    orchid_eval.run("orchid-stance", lambda _: next(answers), **where, **options)
    expected, key = together["systems"][1], "ORCHID stance (all) accuracy"
    for first, second, sign in (("weak", "other", 1), ("other", "weak", -1)):
        row = records(cli("table", first, second, "--format", "csv"))[second]
        assert float(row[f"{key}_p"]) == expected["p_values"]["accuracy"]
        ends = sorted(sign * float(row[f"{key}_difference_{end}"]) / 100 for end in ("low", "high"))
        assert ends == pytest.approx(expected["differences"]["accuracy"][1:], abs=0.005)
    assert ("differ in their groups" in cli("table", "weak", "other").stdout) == ("groups" in options)


def test_a_row_says_what_was_lost_to_unreadable_answers(cli, together):
    where = {"split": "all", "data_dir": "orchid", "limit": 4}
    answers = iter(["正方", "也许吧", "反方", "不知道"])
    with warnings.catch_warnings(action="ignore"):
        orchid_eval.run("orchid-stance", lambda _: next(answers), output="half", **where)
        orchid_eval.run(
            "orchid-summary-stance", lambda _: "混合", output="piped", stances="predicted", **where
        )
    printed = cli("table", "half", "piped").stdout
    assert "2 of 4 answers unreadable" in printed
    assert "text lost 100.0%" in printed
