import csv
import io
import json
from pathlib import Path

import pytest
from wcwidth import wcswidth

from orchid_eval import compare
from orchid_eval.scoring.core.row_metric import RowMetric
from orchid_eval.scoring.registry import METRICS, metric_class
from support.commands import run_python

GOLD = ["le chat dort", "il pleut fort ce soir", "un élève lit"] * 12
OURS = ["le chat dort", "il pleut fort", "un élève"] * 12
THEIRS = ["le chien", "il neige", "un lève lit"] * 12
ROUGE = ("score", "--metric", "french_rouge", "-r", "gold.txt")
HOSTILE = r"=1+1 \input{x} a|b <i> 模型"


def write(name, texts):
    Path(name).write_text("".join(f"{text}\n" for text in texts), encoding="utf-8")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, texts in {"gold": GOLD, "ours": OURS, "theirs": THEIRS, HOSTILE: THEIRS}.items():
        write(f"{name}.txt", texts)


def test_json_is_what_compare_returns(cli):
    outcome = cli(
        *ROUGE, "ours.txt", "theirs.txt", "--json", "--seed", 3, "--resamples", 200, "--by", "length"
    )
    expected = compare(
        "french_rouge", {"ours": OURS, "theirs": THEIRS}, GOLD, seed=3, resamples=200, by="length"
    )
    assert outcome.json() == expected.to_dict()
    assert outcome.stderr == ""


def test_options_reach_their_metrics(cli):
    metrics = ("-m", "chinese_rouge", "-m", "abstractiveness", "--sources", "gold.txt")
    options = ("-o", 'rouge_types=["rouge1"]', "-o", "french_rouge.compat=rouge-score", "-o", "details=true")
    result = cli(*ROUGE, *metrics, *options, "theirs.txt", "--json").json()
    scores = result["systems"][0]["scores"]
    # rouge-score cuts "élève" into "l" and "ve", as it does "lève".
    assert scores["french_rouge_rouge1"] == pytest.approx((2 / 5 + 2 / 7 + 1) / 3)
    assert scores["french_rouge_rouge1_recall"] == pytest.approx((1 / 3 + 1 / 5 + 1) / 3)
    assert {"chinese_rouge_rouge1", "novel_1grams", "unsupported_numbers"} <= set(scores)
    assert "compat:none" in result["signatures"]["chinese_rouge"]


def test_the_table_aligns_chinese_names_and_stars_real_differences(cli):
    title, *table = cli(*ROUGE, "ours.txt", f"{HOSTILE}.txt").stdout.split("\n\n")[0].split("\n")
    assert title == "french_rouge on 36 examples"
    assert table[3].startswith(HOSTILE)
    assert wcswidth(table[2].rpartition("]")[0]) == wcswidth(table[3].rpartition("]")[0])
    assert f"{100 * (1 + 6 / 8 + 4 / 5) / 3:.2f} [" in table[2]
    assert (table[2].count("*"), table[3].count("*")) == (0, 3)


@pytest.mark.parametrize(
    ("layout", "typed", "escaped"),
    [("latex", r"\input", r"\textbackslash{}input\{x\}"), ("markdown", "<i>", r"a\|b &lt;i&gt;")],
)
def test_names_stay_text_in_tables_captions_and_notes(cli, layout, typed, escaped):
    printed = cli(*ROUGE, f"{HOSTILE}.txt", "ours.txt", "--format", layout, "--differences", 1).stdout
    assert typed not in printed
    assert escaped in printed


def test_csv_is_one_table_with_numbers_as_numbers(cli):
    printed = cli(*ROUGE, "ours.txt", f"{HOSTILE}.txt", "--format", "csv", "--by", "length").stdout
    first, second, *parts = csv.DictReader(io.StringIO(printed))
    assert second["system"] == f"'{HOSTILE}"
    assert float(second["rouge1_difference"]) == pytest.approx(
        float(second["rouge1"]) - float(first["rouge1"])
    )
    assert float(first["rouge1"]) == pytest.approx(100 * (1 + 6 / 8 + 4 / 5) / 3)
    assert [(part["part"], part["n"]) for part in parts[::2]] == [
        ("12-12 characters", "24"),
        ("21-21 characters", "12"),
    ]


def test_groups_and_breakdowns_come_from_columns_or_files(cli):
    rows = [f"{row},{row // 6},{'正方' if row % 2 else 'con'}" for row in range(36)]
    write("gold.csv", ["id,Debate,label", *rows])
    write(
        "shuffled.csv",
        ["id,prediction", *(f"{row},{'pro' if row < 18 else 'con'}" for row in range(35, -1, -1))],
    )
    write("halves.txt", ["early"] * 18 + ["late"] * 18)
    flags = ("--groups", "debate", "--by", "halves.txt", "--by", "label", "--per-example", "each.jsonl")
    outcome = cli("score", "-m", "orchid_stance", "-r", "gold.csv", "shuffled.csv", *flags, "--json")
    result = outcome.json()
    assert "Only 6 groups" in outcome.stderr
    assert result["signatures"]["orchid_stance_f1"].endswith("|groups:6(debate)")
    halves = result["systems"][0]["breakdowns"]["halves.txt"]
    assert [halves[half]["scores"]["f1_pro"] for half in ("early", "late")] == [pytest.approx(2 / 3), 0]
    assert json.loads(Path("each.jsonl").read_text(encoding="utf-8").split("\n")[1]) == {
        "system": "shuffled",
        "id": "1",
        "by_halves.txt": "early",
        "by_label": "正方",
        "accuracy": 1,
        "prediction": "pro",
        "reference": "pro",
    }


def test_largest_differences_are_listed(cli):
    words = (*ROUGE, "ours.txt", "theirs.txt", "--differences", 2, "--rank-by", "rouge2")
    largest = cli(*words, "--json").json()["systems"][1]["largest_differences"]
    assert [(entry["id"], entry["difference"]) for entry in largest] == [(1, -1), (4, -1)]
    assert "le chien" in cli(*words).stdout


def test_no_resamples_gives_the_scores_alone(cli):
    printed = cli(*ROUGE, "ours.txt", "theirs.txt", "--resamples", 0).stdout
    assert "85.00" in printed
    assert "[" not in printed


def test_scores_are_printed_even_if_a_file_cannot_be_written(cli):
    write("long.txt", ["mot " * 10_000] * 36)
    outcome = cli(*ROUGE, "long.txt", "--per-example", "each.xlsx")
    assert (outcome.status, Path("each.xlsx").exists()) == (2, False)
    assert "rouge1" in outcome.stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("-o", "use_stemer=true"), "Did you mean 'use_stemmer'"),
        (("-o", "references=x"), "Unknown french_rouge option"),
        (("-o", "french_rouge.nothing=1"), "Unknown french_rouge option"),
        (("-o", "compat"), "[metric.]key=value"),
        (("-o", "chinese_rouge.tokenizer=char"), "not among the metrics"),
        (("-o", "rouge_types=rouge1,rouge2"), "JSON in single quotes"),
        (("-o", "seed=1", "--seed", 2), "given twice"),
        (("-m", "abstractiveness", "-s", "gold.txt", "-o", "compat=rouge"), "-o METRIC.compat="),
        (("-m", "abstractiveness"), "source texts"),
        (("-m", "orchid_stance"), "separate commands"),
        (("-m", "likert_score"), "orchid-eval human"),
        (("-m", "frenchrouge"), "Did you mean 'french_rouge'"),
        (("--resamples", -1), "0 or more"),
        (("--recipe", "paper"), "without --task"),
        (("--groups", "debate"), "no column 'debate' (from --groups)"),
        (("--by", "absent.txt"), "absent.txt"),
        (("--differences", 0), "1 or more"),
        (("--differences", 1, "--format", "csv"), "one table"),
        (("--report", "gold.txt"), "one of the inputs"),
        (("--report", "./ours.txt"), "one of the inputs"),
        (("--report", "out.csv", "--per-example", "out.csv"), "its own file"),
        (("--report", "out.html", "--per-example", "each.doc"), "which format"),
        (("--report", "out.html", "--per-example", "each.txt"), "End it in .csv"),
        (("--report", "-"), "standard output"),
    ],
)
def test_mistakes_exit_2_and_write_nothing(cli, words, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    outcome = cli(*ROUGE, "ours.txt", "theirs.txt", *words)
    assert (outcome.status, outcome.stdout) == (2, "")
    assert message in outcome.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_files_named_by_other_flags_are_inputs_too(cli):
    write("parts.txt", range(36))
    assert (
        "one of the inputs"
        in cli(*ROUGE, "ours.txt", "--groups", "parts.txt", "--report", "parts.txt").stderr
    )
    write("parts.txt", range(35))
    assert "35 lines for 36 examples" in cli(*ROUGE, "ours.txt", "--by", "parts.txt").stderr


def test_nothing_heavy_is_imported():
    code = (
        "import sys; from orchid_eval.cli.main import main; status = main(sys.argv[1:]); "
        "heavy = {'evaluate', 'datasets', 'scipy', 'nltk', 'pandas', 'torch'} & set(sys.modules); "
        "sys.exit(status or ' '.join(heavy) or 0)"
    )
    # Enough text for the batched tokenizer.
    for name, texts in {"gold": GOLD, "ours": OURS, "theirs": THEIRS}.items():
        write(f"{name}.txt", [f"{text} {row}" for row, text in enumerate(texts * 200)])
    outcome = run_python(code, *ROUGE, "ours.txt", "theirs.txt", "--report", "out.html", "--resamples", 10)
    assert outcome.status == 0, outcome.stderr


def test_csv_columns_are_the_documented_ones(cli):
    outcome = cli(*ROUGE, "-o", 'rouge_types=["rouge1"]', "ours.txt", "theirs.txt", "--format", "csv")
    ends = ["", "_low", "_high", "_difference", "_difference_low", "_difference_high", "_p", "_p_holm"]
    assert outcome.stdout.split("\n")[0].split(",") == ["system", "n", *(f"rouge1{end}" for end in ends)]


@pytest.mark.parametrize(("flag", "output"), [("--report", "out.html"), ("--per-example", "out.csv")])
def test_a_flag_without_its_file_name_costs_no_predictions(cli, flag, output):
    write("theirs.csv", ["prediction", *THEIRS])
    before = Path("theirs.csv").read_bytes()
    refused = cli(*ROUGE, flag, "theirs.csv", "ours.txt")
    assert refused.status == 2 and "would overwrite theirs.csv" in refused.stderr
    assert Path("theirs.csv").read_bytes() == before
    assert [cli(*ROUGE, flag, output, "ours.txt").status for _ in range(2)] == [0, 0]


def test_the_report_repeats_the_warnings(cli):
    write("gaps.txt", ["", *OURS[1:]])
    assert cli(*ROUGE, "gaps.txt", "gold.txt", "--report", "out.html").status == 0
    page = Path("out.html").read_text(encoding="utf-8")
    assert "1 of 36 examples (the first is row" in page and "every prediction equals its reference" in page


def test_scores_are_chosen_and_ordered_by_key_or_header(cli):
    words = (*ROUGE, "theirs.txt", "ours.txt", "--by", "length", "--scores", "R-L, rouge1")
    printed = cli(*words, "--differences", 1, "--rank-by", "rouge2").stdout
    assert printed.splitlines()[1].split() == ["system", "rougeL", "rouge1"]
    assert "rouge2" not in printed.partition("Where theirs and ours")[0]
    assert "rouge2" not in cli(*words, "--format", "csv").stdout
    whole = compare("french_rouge", {"theirs": THEIRS, "ours": OURS}, GOLD).to_dict()["systems"][1]
    ours = cli(*words, "--json").json()["systems"][1]
    assert ours["p_holm"] == {key: whole["p_holm"][key] for key in ("rougeL", "rouge1")}


def test_without_intervals_the_tests_stay(cli):
    printed = cli(*ROUGE, "theirs.txt", "ours.txt", "--no-intervals").stdout
    assert "[" not in printed
    assert printed.splitlines()[4].count("*") == 3
    assert "p (Holm)" in printed


def test_a_misspelt_score_does_not_lose_the_scores(cli):
    outcome = cli(*ROUGE, "ours.txt", "--scores", "rouge-l")
    assert outcome.status == 2
    assert "Did you mean 'rougeL'?" in outcome.stderr
    assert "rouge2" in outcome.stdout


def test_help_leads_to_each_metrics_options(cli):
    assert "--list-options METRIC" in cli("score", "--help").stdout
    for name in METRICS:
        outcome = cli("score", "--list-options", name)
        if issubclass(metric_class(name), RowMetric):
            listed = [line.split()[0] for line in outcome.stdout.splitlines()[4:-2]]
            assert listed == metric_class(name).option_names()
        else:
            assert outcome.status == 2
