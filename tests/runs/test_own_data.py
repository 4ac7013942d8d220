"""Runs on a user's own task: the guide, two real datasets, chats, and runs as systems."""

import json
import re
import shlex
import shutil

import pytest

import orchid_eval
from orchid_eval import InputError, ScoreWarning, Task
from support.chat_server import chat_server
from support.modules import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::orchid_eval.ScoreWarning")

GUIDE = (ROOT / "docs" / "own-data.md").read_text(encoding="utf-8")
WORDS = {"FAVOR": "支持", "AGAINST": "反对", "NONE": "中立"}
NLPCC = '''
labels = ["FAVOR", "AGAINST", "NONE"]
label_words = { FAVOR = "支持", AGAINST = "反对", NONE = "中立" }
prompt = """话题：{TARGET}
{text}
作者的立场是支持、反对还是中立？"""
[data]
train = "nlpcc2016/train.tsv"
test = "nlpcc2016/gold_and_submission.jsonl"
[metrics.orchid_stance_f1]
macro_over = ["FAVOR", "AGAINST"]
'''
FREDSUM = """
[data]
source = "fredsum/transcript"
reference = [
    "fredsum/summary_abstractive/1", "fredsum/summary_abstractive/2", "fredsum/summary_abstractive/3"
]
"""
# From rouge-score, on runs of Unicode letters and digits.
FREDSUM_SCORES = {
    "Barthez": [36.40, 9.34, 17.47],
    "ChatGPT": [45.22, 14.95, 22.40],
    "Openassistant_Llama_30b": [35.37, 8.86, 17.90],
}


@pytest.fixture
def examples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples" / "own_task", tmp_path / "own_task"))


def scores(result):
    return {system["name"]: system["scores"] for system in result["systems"]}


def test_the_guide(cli, examples, capsys):
    def script(asked):
        if "作者的立场" not in asked.prompt:
            return "Le vote est reporté."
        is_question = "？" in asked.prompt.splitlines()[1]
        return "中立" if is_question and len(asked.body["messages"]) > 1 else "支持"

    commands = re.findall(r"^orchid-eval (.*)", GUIDE.replace("\\\n", " "), re.MULTILINE)
    with chat_server(script) as server:
        outcomes = [
            cli(*shlex.split(line.replace("http://localhost:8000/v1", server.url))) for line in commands
        ]
    assert [outcome.status for outcome in outcomes] == [0] * 6, [outcome.stderr for outcome in outcomes]
    assert len(server.asked) == 12 + 12 + 3
    preview, _, _, table, _, compared = (outcome.stdout for outcome in outcomes)
    assert "话题：四天工作制" in preview
    # Four of the twelve posts are in favour, and two of the neutral ones are questions.
    assert all(text in table for text in ("\\begin{tabular}", "forum", "33.33", "Qwen, 3 shots", "50.00"))
    assert "Qwen/Qwen3-8B" in compared and "first\\_system" in compared
    exec(re.search(r"```python\n(.*?)```", GUIDE, re.DOTALL)[1], {})
    assert "always against" in capsys.readouterr().out
    for name, shown in zip(
        ("forum", "meetings"), re.findall(r"```toml\n(.*?)```", GUIDE, re.DOTALL), strict=True
    ):
        assert (ROOT / "examples" / "own_task" / f"{name}.toml").read_text(encoding="utf-8").endswith(shown)


def test_nlpcc_with_shots_gives_the_official_score(cli, data, write, tmp_path, folder):
    (tmp_path / "nlpcc2016").symlink_to(data / "nlpcc2016")
    lines = (data / "nlpcc2016" / "gold_and_submission.jsonl").read_text(encoding="utf-8").splitlines()
    answers = {
        f"话题：{row['target']}\n{row['text']}\n作者的立场是支持、反对还是中立？": WORDS[row["prediction"]]
        for row in map(json.loads, lines)
    }
    with chat_server(lambda asked: answers[asked.prompt]) as server:
        words = ["run", "--task", write(NLPCC, name="weibo.toml"), "--model", "m", "--endpoint", server.url]
        outcome = cli(*words, "--output", folder, "--shots", 3, "--resamples", 0, "--json")
    assert 100 * scores(outcome.json())["m"]["macro_f1"] == pytest.approx(66.66, abs=0.005)
    assert outcome.stderr.count("14 of 3,000 rows have no reference") == 1
    shown = {
        tuple(sorted(turn["content"] for turn in asked.body["messages"][1::2])) for asked in server.asked
    }
    assert shown == {tuple(sorted(WORDS.values()))}


def test_fredsum_in_parts_stands_beside_its_released_systems(cli, data, write, tmp_path, recorder, folder):
    (tmp_path / "fredsum").symlink_to(data / "fredsum")
    task, model = write(FREDSUM, name="fredsum.toml"), recorder(lambda prompt: prompt[-400:-100])
    window = {"strategy": "hierarchical", "context_tokens": 6000, "max_tokens": 400}
    ours = orchid_eval.run(task, model, output=folder, resamples=50, **window)
    assert len(model.prompts) > 28
    assert not any("article" in "".join(prompt.splitlines()[:3]) for prompt in model.prompts)
    released = [data / "fredsum" / "summary_abstractive_prediction" / name for name in FREDSUM_SCORES]
    found = scores(cli("score", folder, *released, "--resamples", 0, "--json").json())
    assert found.pop("Recorder") == scores(ours.to_dict())["Recorder"]
    assert {
        name: [round(100 * score, 2) for score in own.values()] for name, own in found.items()
    } == FREDSUM_SCORES
    others = orchid_eval.score_task(task, {path.name: path for path in released}, resamples=50)
    table = orchid_eval.table([ours, others]).to_text()
    assert all(
        text in table for text in ("fredsum", "Recorder", "36.40", "45.22", "35.37", "against Recorder")
    )


def chat(*texts):
    roles = ["system", "user", "assistant", "user", "assistant"]
    return {"messages": [{"role": role, "content": text} for role, text in zip(roles, texts, strict=False)]}


def test_chats_are_sent_as_they_are_without_their_last_answer(recorder, folder):
    test = chat("Sois bref.", "Bonjour", "Salut", "Résume : il pleut {text}.", "Pluie.")
    train = chat("Autre consigne.", "Résume : il neige.", "Neige.")
    model = recorder(lambda prompt: "Pluie.")
    result = orchid_eval.run(Task("t", {"train": [train], "test": [test]}), model, output=folder, shots=1)
    assert model.chats == [[test["messages"][0], *train["messages"][1:], *test["messages"][1:-1]]]
    assert scores(result.to_dict())["Recorder"]["rouge1"] == 1


@pytest.mark.parametrize(("in_train", "in_test"), [(1, "1"), ("IphoneSE", "iPhone SE")])
def test_shots_keep_away_from_the_examples_group_text_and_references(recorder, folder, in_train, in_test):
    def row(text, summary, debate):
        return {"text": text, "summary": summary, "débat": debate}

    train = [
        row("A", "a", in_train),
        row("Le texte.", "b", 2),
        row("C : le second.", "c", 3),
        row("D", "d", 4),
    ]
    test = [row("Le texte.", ["le premier", "le second"], in_test)]
    task, model = Task("t", {"train": train, "test": test}, groups="débat", prompt="{text}"), recorder()
    orchid_eval.run(task, model, output=folder, shots=1)
    assert [turn["content"] for turn in model.chats[0]] == ["D", "d", "Le texte."]
    with pytest.raises(InputError, match="only 1 examples that are apart"):
        orchid_eval.run(task, model, output=folder / "more", shots=2)


def test_a_corrected_reference_costs_no_call_and_other_texts_are_refused(recorder, folder):
    def run(text, summary):
        model, task = recorder(lambda prompt: "Pluie."), Task("t", [{"text": text, "summary": summary}])
        return scores(orchid_eval.run(task, model, output=folder).to_dict())["Recorder"][
            "rouge1"
        ], model.chats

    assert run("Il pleut.", "Neige.")[0] == 0
    assert run("Il pleut.", "Pluie.") == (1, [])
    with pytest.raises(InputError, match="other settings: data was"):
        run("Il vente.", "Pluie.")


def test_a_run_keeps_its_score_beside_files_and_only_on_its_own_data(cli, examples, recorder, folder, write):
    model = recorder(lambda prompt: "不知道" if "椰子壳" in prompt else "<think>支持？</think>答案：反对")
    run = orchid_eval.run("forum.toml", model, output=folder)
    expected = scores(run.to_dict())["Recorder"]
    assert expected["accuracy"] == pytest.approx(4 / 12)
    assert scores(orchid_eval.score_task("forum.toml", {"ours": run}).to_dict())["ours"] == expected
    found = scores(cli("score", folder, write(*["NONE"] * 12, name="none.txt"), "--json").json())
    assert (found["Recorder"], found["none"]["accuracy"]) == (expected, pytest.approx(4 / 12))
    with pytest.raises(InputError, match=r"is a run of forum \(test\), not of meetings"):
        orchid_eval.score_task("meetings.toml", {"ours": run})


def test_choice_sends_the_tasks_words_and_needs_labels(cli, examples, folder):
    with chat_server(lambda asked: "Hum.") as server:
        model = ["--model", "m", "--endpoint", server.url, "--limit", 2]
        assert "--answers choice" in cli("run", "--task", "forum.toml", *model, "--output", "free").stderr
        cli("run", "--task", "forum.toml", *model, "--output", folder, "--answers", "choice")
        refused = cli("run", "--task", "meetings.toml", *model, "--output", "texts", "--answers", "choice")
    assert json.dumps(list(WORDS.values())) in json.dumps(server.asked[-1].body["response_format"])
    assert (refused.status, "meetings has none" in refused.stderr, len(server.asked)) == (2, True, 4)


def test_shots_in_other_words_than_the_prompts_are_warned_of(examples, recorder, folder, write):
    with pytest.warns(ScoreWarning, match="The shots answer 支持, 反对, 中立"):
        orchid_eval.run("forum.toml", recorder(), output=folder, shots=1, prompt=write("{post} 是或否？"))
