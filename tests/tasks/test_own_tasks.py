"""A user's own task: its keys, the forms of its data, and what keeps the references from the model."""

import json
from pathlib import Path

import datasets
import pandas
import pytest

import orchid_eval
from orchid_eval import InputError, ScoreWarning, Task
from orchid_eval.tasks.loading import load_task

# Model-written.
ROWS = [
    {"id": 7, "sujet": "film", "text": "Un film superbe.", "label": "pos"},
    {"id": 3, "sujet": "livre", "text": "Quel ennui !", "label": "neg"},
    {"id": 5, "sujet": "film", "text": "À revoir.", "label": "pos"},
]
LABELS = {"labels": ["neg", "pos"]}


def accuracy(task, predictions, **options):
    result = orchid_eval.score_task(task, {"ours": predictions}, resamples=0, **options)
    return result.to_dict()["systems"][0]["scores"]["accuracy"]


def numbered(names):
    """The rows as a Dataset whose classes are numbered in the order of `names`."""
    return datasets.Dataset.from_list(ROWS).cast_column("label", datasets.ClassLabel(names=names))


@pytest.mark.parametrize(
    "form",
    [
        lambda write: ROWS,
        lambda write: pandas.DataFrame(ROWS).set_index("id"),
        lambda write: pandas.DataFrame(ROWS).to_dict("list"),
        lambda write: datasets.DatasetDict(train=numbered(["neg", "pos"]), test=numbered(["pos", "neg"])),
        lambda write: {"dev": ROWS[:1], "Test": write(*map(json.dumps, ROWS), name="test.jsonl")},
        lambda write: write(
            "Mes critiques",
            "",
            "ID;Text;LABEL",
            "7;Un film superbe.;Pos",
            "3;Quel ennui !; NEG",
            "5;À revoir.;pos",
        ),
    ],
)
def test_every_form_of_data_gives_the_same_examples(form, write):
    task = load_task(Task("avis", form(write), **LABELS))
    assert (task.ids, task.references) == (["7", "3", "5"], ["pos", "neg", "pos"])
    assert task.signature == load_task(Task("avis", ROWS, **LABELS)).signature


def test_a_task_file_finds_its_data_beside_it_and_names_the_task(write, cli):
    write("Il pleut. Il vente.", "Il neige.", name="texts.txt")
    write("il pleut", "il gèle", name="one.txt")
    write("il vente", "il neige", name="two.txt")
    file = write("[data]", 'text = "texts.txt"', 'reference = ["one.txt", "two.txt"]', name="météo.toml")
    assert load_task(file).references == [["il pleut", "il vente"], ["il gèle", "il neige"]]
    lead = cli("baseline", "lead", "--task", file).stdout.splitlines()
    assert lead == ["Il pleut.", "Il neige."]
    result = cli("score", "--task", file, write(*lead, name="lead.txt"), "--json").json()
    assert (result["task"]["name"], result["systems"][0]["scores"]["rouge1"]) == ("météo", 1)
    inputs = list(map(json.loads, cli("data", "inputs", "--task", file).stdout.splitlines()))
    assert inputs[1] == {"id": "test-1", "text": "Il neige."}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"lables": ["a", "b"]}, "Unknown task key 'lables'. Did you mean 'labels'"),
        (LABELS | {"source": "texte"}, "no column 'texte'.*key `source`.*Did you mean 'text'"),
        (LABELS | {"reference": "gold"}, "no column 'gold'"),
        (LABELS | {"groups": "auteur"}, "no column 'auteur'"),
        (LABELS | {"id": "sujet"}, "repeats 1 id"),
        (LABELS | {"lang": "en"}, "must be ('zh' or 'fr'|'fr' or 'zh')"),
        ({"labels": ["neg", "positif"]}, "items 1, 3: 'label' holds 'pos'"),
        (LABELS | {"label_words": {"positif": "oui"}}, "names 'positif'"),
        (LABELS | {"label_words": {"pos": "Neg"}}, "for both neg and pos"),
        ({"label_words": {"pos": "oui"}}, "the task has none"),
        (LABELS | {"metrics": "french_rouge"}, "scores texts"),
        ({"metrics": "orchid_stance"}, "Give the task's labels"),
        (LABELS | {"metrics": {"orchid_stance": {"macro_over": ["bon"]}}}, "names 'bon'"),
        (LABELS | {"metrics": {"orchid_stance": {"groups": "sujet"}}}, r"`groups`.* goes above \[data\]"),
        (LABELS | {"prompt": "{sujets} {text}"}, r"holds \{sujets\}. Did you mean \{sujet\}"),
        (LABELS | {"prompt": "{话题} {text}"}, r"holds \{话题\}"),
        (LABELS | {"prompt": "{sujet}"}, r"lacks \{text\}"),
        (LABELS | {"prompt": "{text} {Label}"}, "a reference is never one"),
        (LABELS | {"source": "label", "reference": "label"}, "holds the references"),
    ],
)
def test_a_wrong_key_column_label_or_field_is_named(keys, message):
    with pytest.raises(InputError, match=message):
        load_task(Task("avis", ROWS, **keys))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (['labels = ["a", "b"]'], "where the examples are"),
        (["data = test.csv"], "not valid TOML"),
        (["[data]", 'test = "a.csv"', 'source = "text"'], r"goes above \[data\]"),
        (["[data]", 'trian = "a.csv"'], "the split 'trian'"),
        (["[data]", 'train = "a.csv"'], "has no test split, only train"),
        (['data = "absent.csv"'], "no file .*absent.csv"),
    ],
)
def test_a_faulty_task_file_is_named(write, lines, message):
    with pytest.raises(InputError, match=message):
        load_task(write(*lines, name="task.toml"))


def test_a_note_names_the_columns_only_if_they_were_found_by_a_usual_name():
    found, named = (
        Task("avis", ROWS, **LABELS, **keys) for keys in ({}, {"source": "text", "reference": "label"})
    )
    assert "the source in 'text' and the reference in 'label'" in load_task(found).notes[0]
    assert load_task(named).notes[0] == "avis (test): 3 examples."


def test_classes_without_labels_are_not_scored_as_summaries():
    with pytest.raises(InputError, match=r"look like classes.*\['pos', 'neg'\]"):
        load_task(Task("avis", [row | {"id": number} for number, row in enumerate(ROWS * 2)]))


def test_numbers_for_named_labels_are_read_in_their_order_and_said_to_be():
    with pytest.warns(ScoreWarning, match="0 is neg, 1 is pos"):
        task = load_task(Task("avis", {"text": ["Superbe.", "Nul."], "label": [1, 0]}, **LABELS))
    assert task.references == ["pos", "neg"]


def test_no_copy_or_container_of_a_reference_is_an_input():
    rows = [
        {"text": text, "meta": {"résumé": summary}, "copie": summary, "auteur": "A"}
        for text, summary in (("Il pleut fort.", "Pluie."), ("Il neige un peu.", "Neige."))
    ]
    assert load_task(Task("t", rows, reference="meta.résumé")).inputs[0] == {
        "id": "test-0",
        "text": "Il pleut fort.",
        "auteur": "A",
    }
    for field in ("meta", "copie", "meta.résumé"):
        with pytest.raises(InputError, match="a reference is never one"):
            load_task(Task("t", rows, reference="meta.résumé", prompt=f"{{text}} {{{field}}}"))


def test_response_is_never_taken_for_the_reference():
    rows = [{"text": "Il pleut fort.", "response": "Pluie."}]
    with pytest.raises(InputError, match="which column holds the references"):
        load_task(Task("t", rows))
    assert load_task(Task("t", rows, reference="response")).references == ["Pluie."]


def test_predictions_come_by_id_or_by_position_and_in_the_tasks_words():
    task = Task("avis", ROWS, label_words={"pos": "bon", "neg": "mauvais"}, **LABELS)
    assert accuracy(task, {3: "mauvais", 5: "bon", 7: "pos"}) == 1
    assert accuracy(task, pandas.Series({3: "neg", 5: "pos", 7: "pos"})) == 1
    assert accuracy(task, pandas.Series(["pos", "neg", "pos"])) == 1
    frame = pandas.DataFrame({"id": [3, 5, 7], "prediction": ["neg", "pos", "pos"]})
    assert accuracy(task, frame) == accuracy(task, frame.set_index("id")) == 1
    assert accuracy(task, ["bon", "LABEL_0", "mauvais"], label_map={"LABEL_0": "neg"}) == pytest.approx(2 / 3)


def test_all_splits_together_keep_their_ids_apart():
    task = load_task(Task("avis", {"train": ROWS, "test": ROWS[:1]}, **LABELS), "all")
    assert task.ids == ["train-7", "train-3", "train-5", "test-7"]


def test_the_language_decides_the_metric_and_the_prompt():
    chinese = load_task(Task("t", [{"text": "今天下了一整天的雨。", "summary": "下雨。"}]))
    french = load_task(Task("t", [{"text": "Il a plu toute la journée à 北京.", "summary": "Pluie."}]))
    assert [*chinese.metrics, *french.metrics] == ["chinese_rouge", "french_rouge"]
    assert "总结" in chinese.prompt.template and "Résume ce texte" in french.prompt.template


def test_options_of_the_built_in_tasks_are_refused():
    with pytest.raises(InputError, match="recipe is for the built-in tasks"):
        load_task(Task("avis", ROWS, **LABELS), recipe="paper")


def test_a_task_file_named_without_its_ending_is_suggested(write, monkeypatch):
    monkeypatch.chdir(Path(write('data = "test.csv"', name="forum.toml")).parent)
    with pytest.raises(InputError, match=r"Choose from: .*, forum\.toml"):
        load_task("forum")
