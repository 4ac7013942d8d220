import json
import warnings

import pytest

import orchid_eval
from orchid_eval.tasks.baselines.named import usual_baseline
from orchid_eval.tasks.loading import load_task


@pytest.fixture
def score_command(cli, data, tmp_path):
    """Scores predictions, given in the task's order and written in reverse, on the two real debates."""

    def run(name, predict, *flags):
        task = load_task(name, "all", data / "orchid")
        rows = [{"id": id_, "output": text} for id_, text in zip(task.ids, predict(task), strict=True)]
        (tmp_path / "ours.json").write_text(json.dumps(rows[::-1]), encoding="utf-8")
        return task, cli(
            "score",
            "--task",
            name,
            "--split",
            "all",
            "--data-dir",
            data / "orchid",
            tmp_path / "ours.json",
            *flags,
        )

    return run


def test_the_paper_recipe_gives_the_published_figures_and_is_named(cli, data):
    folder = data / "orangesum"
    systems = [folder / f"summaries/abstracts/{name}.txt" for name in ("barthez", "camembert2camembert")]
    words = ("score", "--task", "orangesum-abstract", "--data-dir", folder, "--recipe", "paper", *systems)
    result = cli(*words, "--json").json()
    assert result["task"] == {"name": "orangesum-abstract", "split": "test", "recipe": "paper"}
    barthez, camembert = result["systems"]
    assert list(barthez["scores"].values()) == pytest.approx([0.3144, 0.1277, 0.2223], abs=0.0005)
    assert camembert["p_values"]["rouge1"] < 0.01
    assert list(result["baselines"][0]["scores"].values()) == pytest.approx([0.2221, 0.07, 0.1548], abs=0.001)
    assert "paper recipe sets french_rouge.use_stemmer" in cli(*words, "-o", "use_stemmer=true").stderr


def test_stance_shows_each_class_and_the_majority_baseline(score_command):
    _, outcome = score_command("orchid-stance", lambda task: task.references)
    for expected in ("default recipe", "22 examples in 2 groups", "f1_mixed", "majority (baseline)"):
        assert expected in outcome.stdout
    assert "splits are ours" in outcome.stderr
    assert (
        "splits are ours"
        in score_command("orchid-stance", lambda task: task.references, "--format", "latex")[1].stdout
    )
    task, outcome = score_command("orchid-stance", lambda task: task.references, "--json")
    result = outcome.json()
    assert [(system["name"], system["scores"]["accuracy"]) for system in result["systems"]] == [("ours", 1)]
    assert result["systems"][0]["intervals"] == {}
    (label,) = set(usual_baseline(task)["majority"])
    assert result["baselines"][0]["scores"]["accuracy"] == task.references.count(label) / 22


def test_groups_and_baselines_can_be_left_out(score_command):
    flags = ("--no-groups", "--no-baselines", "--by", "topic", "--by", "length", "--json")
    result = score_command("orchid-stance", lambda task: task.references, *flags)[1].json()
    assert "baselines" not in result
    assert result["systems"][0]["intervals"]["accuracy"] == [1, 1]
    assert {name: len(parts) for name, parts in result["systems"][0]["breakdowns"].items()} == {
        "topic": 2,
        "length": 4,
    }


def test_a_breakdown_shows_the_baseline_that_its_stars_refer_to(orchid):
    task = load_task("orchid-stance", "all", orchid)
    keywords = {"split": "all", "data_dir": orchid, "by": "length", "against": "baseline"}
    result = orchid_eval.score_task("orchid-stance", {"ours": task.references}, **keywords)
    parts = result.to_pandas("length").query("system == 'majority (baseline)'")
    (label,) = set(usual_baseline(task)["majority"])
    assert parts.n.sum() == len(task.references)
    assert (parts.accuracy * parts.n).sum() == pytest.approx(task.references.count(label))


def test_stance_summaries_are_reported_per_side_and_overall(score_command):
    def only_pro(task):
        return [
            text if side == "pro" else "猫"
            for text, side in zip(task.references, task.columns["side"], strict=True)
        ]

    _, outcome = score_command("orchid-summary-stance", only_pro, "--json", "-m", "abstractiveness")
    (system,) = outcome.json()["systems"]
    assert {side: part["scores"]["rouge1"] for side, part in system["breakdowns"]["side"].items()} == {
        "pro": 1,
        "con": 0,
    }
    assert system["scores"]["rouge1"] == 0.5
    assert "lang:zh" in outcome.json()["signatures"]["abstractiveness"]


def test_an_option_may_refine_a_recipe_but_not_undo_it(score_command):
    def halves(task):
        return [text[:200] for text in task.references]

    task, outcome = score_command(
        "orchid-summary", halves, "--recipe", "paper", "-o", "tokenizer=char", "--json"
    )
    assert outcome.json()["systems"][0]["scores"] == orchid_eval.score(
        "chinese_rouge",
        predictions=halves(task),
        references=task.references,
        compat="rouge",
        tokenizer="char",
    )
    _, outcome = score_command("orchid-summary", halves, "--recipe", "paper", "-o", "compat=rouge-chinese")
    assert outcome.status == 2
    assert "paper recipe sets chinese_rouge.compat" in outcome.stderr


@pytest.mark.torch
@pytest.mark.filterwarnings("ignore:.*tokens are unknown")
def test_one_flag_adds_bertscore_in_the_language_of_the_task(score_command, tmp_path):
    pytest.importorskip("bert_score")
    from support import tiny_models

    tiny_models.save(tmp_path / "model", *tiny_models.bert())
    options = ("-o", f"model_type={tmp_path / 'model'}", "-o", "num_layers=2", "--no-baselines")
    flags = ("--bertscore", *options, "--json", "--report", tmp_path / "report.html", "--rank-by", "f1")
    task, outcome = score_command("orchid-summary", lambda task: ["正方认为", "反方认为"], *flags)
    alone = orchid_eval.score(
        "multilingual_bertscore",
        predictions=["正方认为", "反方认为"],
        references=task.references,
        lang="zh",
        model_type=str(tmp_path / "model"),
        num_layers=2,
    )
    scores = outcome.json()["systems"][0]["scores"]
    assert list(scores) == ["rouge1", "rouge2", "rougeL", *alone]
    assert scores["f1"] == pytest.approx(alone["f1"], abs=1e-6)
    assert "those with the lowest f1" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_bertscore_is_for_summaries(score_command):
    _, outcome = score_command("orchid-stance", lambda task: task.references, "--bertscore")
    assert outcome.status == 2
    assert "scores labels" in outcome.stderr


def test_python_gives_the_published_figures_as_the_command_does(cli, data):
    folder = data / "orangesum"
    file = folder / "summaries/abstracts/barthez.txt"
    outputs = file.read_text(encoding="utf-8").removesuffix("\n").split("\n")
    result = orchid_eval.score_task(
        "orangesum-abstract", {"barthez": outputs}, data_dir=folder, recipe="paper"
    ).to_dict()
    assert [round(100 * score, 2) for score in result["systems"][0]["scores"].values()] == [
        31.45,
        12.77,
        22.24,
    ]
    words = ("--task", "orangesum-abstract", "--data-dir", folder, "--recipe", "paper", "--json")
    assert cli("score", *words, file).json() == result


def test_python_takes_lists_files_metrics_and_breakdowns(orchid, tmp_path):
    gold = load_task("orchid-summary-stance", "all", orchid).references
    (tmp_path / "b.txt").write_text("猫\n" * len(gold), encoding="utf-8")
    systems = {"a": iter([text[:4] for text in gold]), "from a file": tmp_path / "b.txt"}
    more = {"metrics": {"abstractiveness": {"details": True}}, "by": "length", "baselines": False}
    result = orchid_eval.score_task(
        "orchid-summary-stance", systems, split="all", data_dir=orchid, **more
    ).to_dict()
    assert list(result["signatures"]) == ["chinese_rouge", "abstractiveness"]
    assert "groups:60(debate_id)" in result["signatures"]["chinese_rouge"]
    assert list(result["systems"][0]["breakdowns"]) == ["side", "length"]
    assert [system["scores"]["rouge1"] > 0 for system in result["systems"]] == [True, False]
    assert "baselines" not in result


@pytest.mark.parametrize(
    ("keywords", "message", "option"),
    [
        ({"limit": 0}, "limit must be (1 or more|a whole number)", "limit"),
        ({"limit": 2.5}, "limit must be (1 or more|a whole number)", "limit"),
        ({"by": "round"}, "no column 'round' .from by. in orchid-", "by"),
        ({"parse_text": "yes"}, "parse_text must be True or False", "parse_text"),
        ({"metrics": "chinese_rouge"}, "scores labels, and chinese_rouge texts", None),
    ],
)
def test_python_errors_name_keywords(orchid, keywords, message, option):
    with pytest.raises(orchid_eval.InputError, match=message) as caught:
        orchid_eval.score_task("orchid-stance", {"a": ["pro"]}, data_dir=orchid, **keywords)
    assert caught.value.option == option


def test_a_limit_takes_the_first_examples_and_is_named(cli, orchid, tmp_path):
    task = load_task("orchid-stance", "all", orchid)
    wrong = {"pro": "con", "con": "pro", "mixed": "pro"}
    labels = task.references[:30] + [wrong[label] for label in task.references[30:]]
    (tmp_path / "whole.txt").write_text("\n".join(labels), encoding="utf-8")
    (tmp_path / "pilot.txt").write_text("\n".join(labels[:40]), encoding="utf-8")
    rows = [{"id": id_, "prediction": label} for id_, label in zip(task.ids, labels, strict=True)]
    (tmp_path / "reversed.json").write_text(json.dumps(rows[::-1]), encoding="utf-8")
    words = ("score", "--task", "orchid-stance", "--split", "all", "--data-dir", orchid, "--limit", 40)
    files = [tmp_path / name for name in ("whole.txt", "pilot.txt", "reversed.json")]

    result = cli(*words, *files, "--json").json()
    assert [system["scores"]["accuracy"] for system in result["systems"]] == [0.75] * 3
    assert result["task"]["limit"] == 40
    assert "|split:all|limit:40|" in result["signatures"]["orchid_stance_f1"]
    assert "(first 40 of the all split, default recipe)" in cli(*words, files[0]).stdout
    assert "first 39) has 39 rows" in cli(*words, "--limit", 39, files[1]).stderr
    systems = {"whole": labels, "pilot": labels[:40], "reversed": files[2]}
    with warnings.catch_warnings(action="ignore"):
        assert (
            result
            == orchid_eval.score_task(
                "orchid-stance", systems, split="all", data_dir=orchid, limit=40
            ).to_dict()
        )
    assert load_task("orchid-stance", "all", orchid, limit=10**6).signature == task.signature


def test_predictions_by_id_may_come_in_any_order(data):
    import pandas

    where = {"split": "all", "data_dir": data / "orchid", "resamples": 0}
    task = load_task("orchid-stance", "all", data / "orchid")
    series = pandas.Series(task.references, index=task.ids).sample(frac=1, random_state=0)
    result = orchid_eval.score_task("orchid-stance", {"series": series, "dict": dict(series)}, **where)
    assert [system["scores"]["accuracy"] for system in result.to_dict()["systems"]] == [1, 1]
    with pytest.raises(orchid_eval.InputError, match=f"0 predictions for {series.index[0]}"):
        orchid_eval.score_task("orchid-stance", {"short": series[1:]}, **where)
