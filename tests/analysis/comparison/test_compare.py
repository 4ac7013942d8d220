import doctest
import json
import pickle
import sys

import numpy as np
import pandas
import pytest
from scipy import stats
from sklearn.metrics import f1_score

import orchid_eval
from orchid_eval import InputError, ScoreWarning, compare
from support.real_data import lines

GENERATOR = np.random.default_rng(0)
GOLD = GENERATOR.choice(3, 600, p=[0.5, 0.4, 0.1])
LABELS = {
    name: np.where(GENERATOR.random(600) < skill, GOLD, GENERATOR.integers(3, size=600))
    for name, skill in {"a": 0.5, "b": 0.55, "c": 0.7}.items()
}
REFERENCES = ["le chat dort", "il pleut fort ce soir", "un deux trois quatre"]
TEXTS = {"a": ["le chat dort", "il neige", "un deux"], "b": ["le chien", "il pleut fort ce soir", "un deux"]}


def systems_of(*arguments, **keywords):
    return compare(*arguments, **keywords).to_dict()["systems"]


@pytest.fixture(scope="module")
def abstracts(data):
    return {path.stem: lines(path) for path in (data / "orangesum/summaries/abstracts").iterdir()}


def test_the_result_has_the_documented_shape_and_plain_values():
    result = compare("french_rouge", TEXTS, REFERENCES).to_dict()
    assert json.loads(json.dumps(result, allow_nan=False)) == result
    assert list(result)[:3] == ["format", "signatures", "systems"]
    assert list(result)[3:] == ["against", "tests", "metrics", "data", "cautions", "notes"]
    first, second = result["systems"]
    assert list(first) == ["name", "scores", "intervals", "p_values", "p_holm", "differences", "breakdowns"]
    assert first["p_values"] == first["p_holm"] == first["differences"] == {}
    assert second["differences"]["rouge1"][0] == pytest.approx((0.4 + 1 - 1 - 2 / 7) / 3)


def test_scores_and_intervals_are_those_of_compute():
    result = compare("orchid_stance", LABELS, GOLD, details=True, seed=5).to_dict()
    for system in result["systems"]:
        predictions = LABELS[system["name"]]
        alone = orchid_eval.score(
            "orchid_stance", predictions=predictions, references=GOLD, details=True, seed=5
        )
        assert system["scores"]["macro_f1"] == pytest.approx(f1_score(GOLD, predictions, average="macro"))
        assert system["intervals"] == alone.pop("intervals")
        assert result["signatures"] == {"orchid_stance_f1": alone.pop("signature")}
        assert system["scores"] | system["details"] == alone


@pytest.mark.parametrize("groups", [None, np.arange(600) // 10])
def test_identical_systems_give_p_of_one(groups):
    words = np.array(["le chat dort", "le chien dort bien", "il dort"])
    twins = {"a": words[LABELS["a"]], "b": words[LABELS["a"]]}
    for metric, systems, gold in [
        ("french_rouge", twins, words[GOLD]),
        ("orchid_stance", dict.fromkeys("ab", LABELS["a"]), GOLD),
    ]:
        second = systems_of(metric, systems, gold, groups)[1]
        assert {*second["p_values"].values(), *second["p_holm"].values()} == {1.0}
        assert all(difference == [0, 0, 0] for difference in second["differences"].values())


def test_real_differences_agree_with_the_paired_t_test(abstracts):
    names = ["barthez", "camembert2camembert", "mbart"]
    comparison = compare(
        "french_rouge", {name: abstracts[name] for name in names}, abstracts["gold"], resamples=4000
    )
    values = np.array([record["rouge1"] for record in comparison.per_example()]).reshape(3, -1)
    _, worse, close = comparison.to_dict()["systems"]
    assert worse["p_values"]["rouge1"] < 0.01
    assert worse["p_holm"]["rouge1"] == 2 * worse["p_values"]["rouge1"]
    for system, own in ((worse, values[1]), (close, values[2])):
        test = stats.ttest_rel(own, values[0])
        assert system["p_values"]["rouge1"] == pytest.approx(test.pvalue, abs=0.03)
        assert system["differences"]["rouge1"][1:] == pytest.approx(test.confidence_interval(), abs=0.0005)


def test_a_handful_of_changes_proves_no_more_than_the_sign_test():
    for changed in (4, 7):
        systems = {"a": np.where(np.arange(600) < changed, (GOLD + 1) % 3, GOLD), "b": GOLD}
        p = systems_of("orchid_stance", systems, GOLD)[1]["p_values"]["accuracy"]
        assert p == pytest.approx(stats.binomtest(changed, changed).pvalue)


def test_macro_f1_is_recomputed_on_each_resample():
    def difference(gold, first, second):
        return f1_score(gold, second, average="macro") - f1_score(gold, first, average="macro")

    samples = GOLD, LABELS["a"], LABELS["c"]
    theirs = stats.bootstrap(
        samples, difference, paired=True, n_resamples=400, method="percentile", random_state=0
    )
    ours = systems_of("orchid_stance", LABELS, GOLD)[2]["differences"]["macro_f1"]
    assert ours[0] == pytest.approx(difference(*samples))
    assert ours[1:] == pytest.approx(theirs.confidence_interval, abs=0.01)


def test_a_further_system_changes_only_the_adjustment():
    two, three = (systems_of("orchid_stance", dict(list(LABELS.items())[:n]), GOLD)[1] for n in (2, 3))
    assert two["p_holm"] == two["p_values"]
    assert two | {"p_holm": None} == three | {"p_holm": None}


def test_copies_within_a_group_add_no_confidence():
    def width(copies, groups):
        systems = {"a": LABELS["a"].repeat(copies)}
        return np.ptp(
            systems_of("orchid_stance", systems, GOLD.repeat(copies), groups)[0]["intervals"]["accuracy"]
        )

    debates = [f"辩论{number}" for number in np.arange(600).repeat(9)]
    assert width(9, debates) == pytest.approx(width(1, None), rel=0.12)
    assert width(9, None) == pytest.approx(width(1, None) / 3, rel=0.12)


@pytest.mark.filterwarnings("error")
def test_few_groups_warn_and_fewer_than_five_get_no_intervals():
    assert systems_of("orchid_stance", LABELS, GOLD, np.arange(600) % 30)[0]["intervals"]
    for count in (29, 5):
        with pytest.warns(ScoreWarning, match=f"Only {count} groups.*run narrow"):
            assert systems_of("orchid_stance", LABELS, GOLD, np.arange(600) % count)[1]["p_values"]
    with pytest.warns(ScoreWarning, match="at least 5 groups.*has 4"):
        comparison = compare("orchid_stance", LABELS, GOLD, np.arange(600) % 4)
    second = comparison.to_dict()["systems"][1]
    assert second["scores"]["accuracy"] == np.mean(LABELS["b"] == GOLD)
    assert second["intervals"] == second["p_values"] == second["differences"] == {}
    assert "at least 5 groups" in str(comparison)
    with pytest.warns(ScoreWarning, match="41 groups are so unequal"):
        compare("orchid_stance", LABELS, GOLD, np.minimum(np.arange(600), 40))


def test_the_caution_gives_the_least_p_that_few_groups_allow():
    systems = {"wrong": (GOLD + 1) % 3, "right": GOLD}
    with pytest.warns(ScoreWarning) as caught:
        p = systems_of("orchid_stance", systems, GOLD, np.arange(600) % 5)[1]["p_values"]["accuracy"]
    assert p == 1 / 16
    assert any("No p-value can be under 0.0625." in str(warning.message) for warning in caught)


@pytest.mark.filterwarnings("error")
def test_pandas_columns_in_different_orders_are_reported():
    frame = pandas.DataFrame({"gold": GOLD, "b": LABELS["b"]})
    shuffled = frame.sample(frac=1, random_state=0)
    with pytest.warns(ScoreWarning, match=r"systems\['b'\] and references have the same pandas index"):
        compare("orchid_stance", {"b": shuffled.b}, frame.gold)
    with pytest.warns(ScoreWarning, match="predictions and references have the same pandas index"):
        orchid_eval.load("orchid_stance").compute(predictions=shuffled.b, references=frame.gold)
    [together] = systems_of("orchid_stance", {"b": shuffled.b}, shuffled.gold)
    assert together["scores"]["accuracy"] == np.mean(LABELS["b"] == GOLD)


def test_a_breakdown_scores_each_part_alone():
    rounds = np.array(["round 10", "round 2", None])[np.minimum(np.arange(600) // 299, 2)]
    parts = systems_of("orchid_stance", LABELS, GOLD, by={"round": rounds})[1]["breakdowns"]["round"]
    assert {label: part["n"] for label, part in parts.items()} == {
        "(blank)": 2,
        "round 2": 299,
        "round 10": 299,
    }
    assert list(parts) == ["(blank)", "round 2", "round 10"]
    alone = systems_of("orchid_stance", {name: own[:299] for name, own in LABELS.items()}, GOLD[:299])[1]
    assert parts["round 10"] | {"name": "b", "breakdowns": {}} == alone | {"n": 299}
    assert parts["(blank)"]["intervals"] == {}


def test_lengths_are_cut_into_quarters():
    references = ["a" * length for length in (1, 2, 3, 4, 5, 6, 7, 8)]
    predictions = [*references[:2], *["b"] * 6]
    by = ["length", "source_length"]
    found = systems_of("french_rouge", {"a": predictions}, references, sources=["xyz"] * 8, by=by)[0][
        "breakdowns"
    ]
    assert {label: part["scores"]["rouge1"] for label, part in found["length"].items()} == {
        "1-2 characters": 1,
        "3-4 characters": 0,
        "5-6 characters": 0,
        "7-8 characters": 0,
    }
    assert list(found["source_length"]) == ["3-3 characters"]


def test_largest_differences_and_per_example_scores():
    comparison = compare("french_rouge", TEXTS, REFERENCES, ids=["x", "y", "z"])
    largest = comparison.largest_differences()
    assert [(entry["id"], entry["difference"]) for entry in largest] == [
        ("y", pytest.approx(5 / 7)),
        ("x", pytest.approx(-0.6)),
    ]
    assert largest[1]["predictions"] == {"a": "le chat dort", "b": "le chien"}
    assert [entry["key"] for entry in comparison.largest_differences("b", "rouge2", 1)] == ["rouge2"]
    assert comparison.per_example()[3] == {
        "system": "b",
        "id": "x",
        "rouge1": pytest.approx(0.4),
        "rouge2": 0,
        "rougeL": pytest.approx(0.4),
        "prediction": "le chien",
        "reference": "le chat dort",
    }
    with pytest.raises(InputError, match="Did you mean 'rougeL'"):
        comparison.largest_differences(key="rougel")


def test_pandas_text_notebook_and_pickle_show_the_same_figures():
    comparison = compare("orchid_stance", LABELS, GOLD, by={"half": np.arange(600) // 300})
    accuracy = [np.mean(own == GOLD) for own in LABELS.values()]
    frame = comparison.to_pandas()
    assert frame["system"].tolist() == ["a", "b", "c"]
    assert frame["accuracy"].tolist() == accuracy
    assert frame["accuracy_p_holm"][2] == comparison.to_dict()["systems"][2]["p_holm"]["accuracy"]
    assert comparison.to_pandas("half").groupby("system")["accuracy"].mean().tolist() == pytest.approx(
        accuracy
    )
    for view in (
        str(comparison),
        comparison._repr_html_(),
        comparison.to_html(),
        comparison.to_text("latex"),
    ):
        assert f"{100 * accuracy[2]:.2f}" in view
    assert pickle.loads(pickle.dumps(comparison)).to_dict() == comparison.to_dict()


def test_several_metrics_share_inputs_and_get_distinct_keys():
    metrics = {"french_rouge": {}, "chinese_rouge": {"rouge_types": ["rouge1"]}, "abstractiveness": {}}
    systems = {name: iter(texts) for name, texts in TEXTS.items()}
    scores = systems_of(
        metrics, systems, iter(REFERENCES), sources=REFERENCES, rouge_types=["rouge1", "rougeL"]
    )[0]["scores"]
    assert list(scores)[:4] == ["french_rouge_rouge1", "rougeL", "chinese_rouge_rouge1", "novel_1grams"]
    assert scores["length"] == pytest.approx(7 / 3)


def test_each_system_is_scored_once():
    seen = []

    def tokenizer(text):
        seen.append(text)
        return text.split()

    comparison = compare("french_rouge", TEXTS, REFERENCES, tokenizer=tokenizer, by="length")
    comparison.per_example()
    assert seen.count("il neige") == seen.count("le chien") == 1


def test_a_warning_names_its_system():
    with pytest.warns(ScoreWarning, match="^'b': 1 of 3 examples") as caught:
        compare("french_rouge", TEXTS | {"b": ["", "il", "un"]}, REFERENCES)
    assert [entry.filename for entry in caught] == [__file__]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"systems": {}}, "systems={"),
        ({"systems": [["a"]]}, "systems={"),
        ({"systems": {"a": "le chat"}}, r"systems\['a'\] must be a list"),
        ({"systems": TEXTS | {"c": ["x"]}}, "'c'.*1 predictions, 3 references"),
        ({"references": None}, "needs references"),
        ({"groups": [1, 2]}, "groups has 2 values for 3 examples"),
        ({"groups": "debate"}, "groups must be a list"),
        ({"groups": [1, float("nan"), 2]}, r"groups\[1\] is blank"),
        ({"by": "side"}, "Unknown breakdown 'side'"),
        ({"by": {"side": [1]}}, "1 values for 3 examples"),
        ({"by": "source_length"}, "needs the source texts"),
        ({"sources": ["x"]}, "sources has 1 values"),
        ({"resample": 10}, "Did you mean 'resamples'"),
        ({"use_aggregator": False}, "per_example"),
        ({"name": "bws_score"}, "human judgments"),
        ({"name": ["orchid_stance", "orchid_stance_f1"]}, "only once"),
        ({"name": {"french_rouge": "x"}}, "must be a dict"),
    ],
)
def test_bad_input_is_refused(keywords, message):
    with pytest.raises(InputError, match=message):
        compare(**{"name": "french_rouge", "systems": TEXTS, "references": REFERENCES} | keywords)


def test_a_breakdown_has_a_limit(monkeypatch):
    monkeypatch.setenv("ORCHID_EVAL_MAX_BREAKDOWN_PARTS", "2")
    with pytest.raises(InputError, match=r"3 distinct values.*ORCHID_EVAL_MAX_BREAKDOWN_PARTS"):
        compare("french_rouge", TEXTS, REFERENCES, by={"id": [1, 2, 3]})


def test_the_docstrings_example_runs():
    failed, attempted = doctest.testmod(sys.modules[compare.__module__])
    assert attempted and not failed
