"""`correlate --judge`, and model-labelled judgments in `human bws` and `human likert`."""

import csv
import io
import re
from itertools import combinations, product

import numpy as np
import pandas
import pytest
from scipy import stats

from support.studies import SYSTEMS as STUDY_SYSTEMS
from support.studies import plan

DOCUMENTS, SYSTEMS = 24, "abcdef"
QUALITY = np.random.default_rng(0).normal(size=(DOCUMENTS, len(SYSTEMS))) + np.arange(len(SYSTEMS))
RATINGS = "document,rater,labelled_by,aspect,system,rating"
CHOICES = "document,rater,labelled_by,aspect,item1,item2,best"


def rating_rows(rater, mark, rate, aspect="fluency", documents=DOCUMENTS):
    cells = product(range(documents), enumerate(SYSTEMS))
    return [f"{d},{rater},{mark},{aspect},{name},{rate(QUALITY[d, s])}" for d, (s, name) in cells]


def choice_rows(rater, mark, choose):
    pairs = product(range(DOCUMENTS), combinations(range(len(SYSTEMS)), 2))
    rows = [(d, [SYSTEMS[s] for s in pair], QUALITY[d, list(pair)]) for d, pair in pairs]
    return [f"{d},{rater},{mark},fluency,{','.join(names)},{choose(names, own)}" for d, names, own in rows]


def truly(quality):
    return int(np.clip(round(quality / 1.5 + 1.3), 1, 5))


def better(names, qualities):
    return names[qualities.argmax()]


def records(result, key="correlations", **wanted):
    return [one for one in result[key] if all(one[name] == value for name, value in wanted.items())]


def test_basse_gives_the_30_published_correlations(cli, data):
    folder = data / "basse"
    words = [folder / "ratings_es.csv", "--where", "round=1,2,3", "--judge", folder / "judges_es.csv"]
    result = cli("correlate", *words, "--level", "system", "--resamples", 200, "--json").json()
    table = (folder / "published_judge_spearman.es.tex").read_text(encoding="utf-8")
    (_, *aspects), *rows = (
        line.removesuffix(" \\\\").split(" & ") for line in table.split("\n") if "&" in line
    )
    published = {
        (row[0], aspect): float(one) for row in rows for aspect, one in zip(aspects, row[1:], strict=True)
    }
    found = {(one["metric"], one["aspect"]): one["spearman"] for one in result["correlations"]}
    assert len(published) == 30
    assert found == pytest.approx(published, abs=0.012)
    verdicts = {one["aspect"]: one["stands_in"] for one in records(result, metric="gpt-4o")}
    assert (verdicts["Coherence"], verdicts["5W1H"], verdicts["Fluency"]) == (True, True, False)


def test_a_perfect_judge_and_a_random_one_against_people_who_rated_a_part(cli, write):
    generator = np.random.default_rng(1)
    people = write(RATINGS, *(row for name in "xy" for row in rating_rows(name, "", truly, documents=16)))
    perfect = rating_rows("perfect", "model", truly, "Fluency")
    random = rating_rows("random", "model", lambda _: generator.integers(1, 6))
    other = rating_rows("perfect", "model", lambda _: 3, "coherence")
    words = ["correlate", people, "--judge", write(RATINGS, *perfect, *random, *other, name="judge.csv")]
    result = cli(*words, "--json").json()
    assert (result["documents"], len(result["correlations"])) == (16, 4)
    for record in records(result, metric="perfect") + result["ceilings"]:
        assert [record["pearson"], *record["intervals"]["kendall"]] == pytest.approx([1, 1, 1])
    for record in records(result, metric="random"):
        assert record["intervals"]["spearman"][0] < 0 < record["intervals"]["spearman"][1]
        assert not record["stands_in"]
    outcome = cli(*words)
    assert "Only 6 systems" in outcome.stderr and "give --resample-over documents." in outcome.stderr
    assert "Only 6 systems" not in cli(*words, "--resample-over", "documents").stderr
    assert outcome.stdout.strip().split("\n")[-4:-1] == [
        "perfect (model-labelled) can stand in for people to rank systems on fluency.",
        "perfect (model-labelled) can stand in for people to compare summaries of a document on fluency.",
        "random (model-labelled) has not been shown to stand in for people to rank systems. "
        "It falls short on fluency.",
    ]


def test_the_ceiling_is_each_rater_against_the_mean_of_the_others(cli, write):
    generator = np.random.default_rng(2)
    rows = [
        row for name in "xyz" for row in rating_rows(name, "", lambda q: truly(q + 2 * generator.normal()))
    ]
    people = write(RATINGS, *generator.permutation(rows))
    judge = write(RATINGS, *rating_rows("judge", "model", truly), name="judge.csv")
    levels = ["--level", "system", "--level", "pooled", "--resamples", 0, "--json"]
    system, pooled = cli("correlate", people, "--judge", judge, *levels).json()["ceilings"]
    ratings = pandas.read_csv(people).pivot(index=["system", "document"], columns="rater", values="rating")
    for record, table in ((pooled, ratings), (system, ratings.groupby("system").mean())):
        each = [
            stats.pearsonr(table[name], table.drop(columns=name).mean(axis=1)).statistic for name in "xyz"
        ]
        assert record["pearson"] == pytest.approx(np.mean(each))


def test_best_worst_judges_against_the_majority(cli, write):
    generator = np.random.default_rng(3)
    # People judged two items in three, and one of three always picks the first.
    rows = [
        choice_rows("x", "", better),
        choice_rows("y", "", better),
        choice_rows("z", "", lambda n, _: n[0]),
    ]
    people = [row for own in rows for place, row in enumerate(own) if place % 3]
    first_is_better = np.mean(
        [one == other.replace(",z,", ",x,") for one, other in zip(people[:240], people[480:], strict=True)]
    )
    judges = {"perfect": better, "random": lambda n, _: generator.choice(n), "flips": lambda *_: "tie"}
    judged = [row for name, choose in judges.items() for row in choice_rows(name, "model", choose)]
    judge = write(CHOICES, *judged, name="judge.csv")
    words = ["correlate", write(CHOICES, *people), "--judge", judge, "--resamples", 200]
    result = cli(*words, "--json").json()
    perfect, random, flips, ceiling = result["majority"]
    assert (perfect["n"], perfect["share"], perfect["interval"]) == (240, 1, [1, 1])
    assert random["interval"][0] < 0.5 < random["interval"][1]
    assert (flips["share"], flips["ties"]) == (0, 1)
    # x and y are held against a majority only where z agrees with the other; z always is.
    assert ceiling["share"] == pytest.approx(3 * first_is_better / (2 * first_is_better + 1))
    (chance,) = records(result, metric="random", level="summary")
    assert chance["intervals"]["spearman"][0] < 0 < chance["intervals"]["spearman"][1]
    assert [(one["spearman"], one["stands_in"]) for one in records(result, metric="flips")] == [
        (None, None)
    ] * 2
    table = list(csv.DictReader(io.StringIO(cli(*words, "--format", "csv").stdout)))
    assert {row["metric"] for row in table} == {
        *(f"{name} (model-labelled)" for name in judges),
        "one person (ceiling)",
    }


def test_a_perfect_judge_agrees_fully_however_unevenly_people_judged(cli, write):
    people = choice_rows("x", "", better)[::2] + choice_rows("y", "", better)[::7]
    judge = write(CHOICES, *choice_rows("judge", "model", better), name="judge.csv")
    result = cli("correlate", write(CHOICES, *people), "--judge", judge, "--resamples", 0, "--json").json()
    assert [one["pearson"] for one in result["correlations"]] == pytest.approx([1, 1])


def test_a_judge_that_ties_most_documents_does_not_stand_in(cli, write):
    people = write(RATINGS, *rating_rows("x", "", truly))
    rows = rating_rows("judge", "model", truly)[:66] + rating_rows("judge", "model", lambda _: 3)[66:]
    words = ["--judge", write(RATINGS, *rows, name="judge.csv"), "--level", "summary", "--json"]
    (record,) = cli("correlate", people, *words).json()["correlations"]
    assert (record["spearman"], record["n"], record["stands_in"]) == (pytest.approx(1), 11, None)


@pytest.mark.parametrize(
    ("people", "judge", "message"),
    [
        ("1,x,,fluency,a,3", "2,m,model,fluency,a,3", "judged none of the summaries"),
        ("1,x,,fluency,a,3", "1,m,model,coherence,a,3", "No aspect is on both sides"),
        ("1,x,model,fluency,a,3", "1,m,model,fluency,a,3", "checked against people"),
        ("1,x,,fluency,a,3", "1,m,model,fluency,a,9", "judge.csv, line 2"),
        ("1,x,,fluency,a,3", "1,m,model,fluency,a,", "'m' (model-labelled): All 1 ratings are blank"),
        (",x,,fluency,a,3", "1,m,model,fluency,a,3", "--document-column"),
    ],
)
def test_judgments_that_do_not_match(cli, write, people, judge, message):
    outcome = cli("correlate", write(RATINGS, people), "--judge", write(RATINGS, judge, name="judge.csv"))
    assert (outcome.status, outcome.stdout) == (2, "")
    assert message in outcome.stderr


@pytest.mark.parametrize("in_one_file", [False, True])
def test_ratings_are_shown_side_by_side_and_never_pooled(cli, write, tmp_path, in_one_file):
    model = ["1,gpt,model,fluency,a,1", "1,gpt,model,fluency,b,2", "2,gpt,model,fluency,b,"]
    if in_one_file:
        files = [write(RATINGS, "1,x,,fluency,a,5", "1,x,person,fluency,b,4", *model)]
    else:
        people = write("text,round,system,fluency", "1,1,a,5", "1,1,b,4", "1,0,b,1")
        files = [
            people,
            write(RATINGS, *model, name="judge.csv"),
            "--where=round=1",
            "--document-column=text",
        ]
    result = cli("human", "likert", *files, "--json").json()
    (judge,) = result["model_labelled"]
    assert (result["n"], result["overall"], "model" in result) == (2, 4.5, False)
    assert (judge["model"], judge["n"], judge["overall"], judge["missing"]) == ("gpt", 2, 1.5, 1)
    printed = cli("human", "likert", *files, "--report", tmp_path / "report.html").stdout
    assert re.search(r"people +gpt \(model-labelled\)\n.*\nfluency +a +5.00 +1.00\n", printed)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    _, *captions = re.findall('class="caption">(.*?)<', page)
    assert {caption.split("; by ")[1] for caption in captions} == {"people", "gpt (model-labelled)"}


def test_a_models_blank_choice_is_no_tie_and_every_output_is_marked(cli, write):
    judge = write(
        CHOICES, *(f"{row},gpt,model,fluency,a,b,{best}" for row, best in enumerate(["a", "tie", ""]))
    )
    outcome = cli("human", "bws", judge, "--json")
    result = outcome.json()
    assert (result["scores"], result["labelled_by"]) == ({"a": 50, "b": -50}, "model")
    assert result["signature"].endswith("|model-labelled:gpt")
    assert "1 blank answer left out" in outcome.stderr
    assert cli("human", "bws", judge, "--format", "csv").stdout.split("\n")[1].endswith(",model,gpt")
    latex = cli("human", "bws", judge, "--format", "latex").stdout
    assert latex.count("by gpt (model-labelled)\n\\begin{tabular}") == latex.count("\\begin{tabular}") > 0


def test_metrics_are_correlated_with_people_alone(cli, write):
    rows = ["1,x,,fluency,a,1", "1,x,,fluency,b,2", "1,gpt,model,fluency,a,5", "1,gpt,model,fluency,b,1"]
    scores = ["--scores", write("system,id,m", "a,1,1", "b,1,2", name="scores.csv")]
    outcome = cli("correlate", write(RATINGS, *rows), *scores, "--json")
    assert outcome.json()["correlations"][0]["pearson"] == pytest.approx(1)
    assert "leaves out the model-labelled judgments of 'gpt'" in outcome.stderr
    assert "by gpt (model-labelled)" in cli("correlate", write(RATINGS, *rows[2:]), *scores).stdout


def test_a_judges_table_beside_a_study_that_nobody_has_answered(cli, write, tmp_path):
    study = plan(cli, tmp_path, "--preset", "orchid")
    judge = write(RATINGS, f"1,gpt,model,fluency,{STUDY_SYSTEMS[0]},4")
    assert cli("human", "likert", study, judge, "--json").json()["model"] == "gpt"
    mixed = write(RATINGS, "1,x,,fluency,a,4", "1,gpt,model,fluency,a,4", name="mixed.csv")
    assert "not marked as a model's" in cli("human", "likert", study, mixed).stderr


def test_agreement_on_a_few_documents_may_be_luck(cli, write):
    people = write(RATINGS, *(row.replace(",a,", ",A,") for row in rating_rows("x", "", truly, documents=9)))
    judge = write(RATINGS, *rating_rows("judge", "model", truly), name="judge.csv")
    result = cli("correlate", people, "--judge", judge, "--level", "summary", "--json").json()
    assert (result["systems"], result["correlations"][0]["stands_in"]) == (list("Abcdef"), None)


def test_a_retyped_name_is_one_model_and_an_unknown_mark_is_no_person(cli, write):
    rows = ["1,gpt,model,fluency,a,1", "2,GPT,Model,fluency,a,2", "3,gpt,model,fluency,a,3"]
    outcome = cli("human", "likert", write(RATINGS, *rows), "--json")
    assert (outcome.json()["model"], outcome.json()["n"]) == ("gpt", 3)
    assert "not read" not in outcome.stderr
    unknown = "4,gpt,modle,fluency,a,5"
    outcome = cli("human", "likert", write(RATINGS, *rows, unknown))
    assert outcome.status == 2 and "line 5" in outcome.stderr
    assert "neither model nor person" in cli("human", "likert", write(RATINGS, unknown)).stderr


def test_the_offsets_on_basse_equal_those_worked_out_with_pandas(cli, data):
    files = data / "basse/ratings_es.csv", data / "basse/judges_es.csv"
    words = [files[0], "--where", "round=1,2,3", "--judge", files[1], "--level", "system", "--resamples", 50]
    offsets = cli("correlate", *words, "--json").json()["offsets"]
    people, judges = map(pandas.read_csv, files)
    summary = ["criterion", "system", "doc"]
    human = people.query("round > 0").groupby(summary).rating.mean()
    assert len(offsets) == 30
    for found in offsets:
        own = judges[judges.rater == found["metric"]].groupby(summary).rating.mean()
        gaps = (own - human).dropna()[found["aspect"]]
        by_system = gaps.groupby("system").mean()
        assert (found["n"], found["offset"]) == (len(gaps), pytest.approx(by_system.mean()))
        assert found["system_error"] == pytest.approx((by_system**2).mean() ** 0.5)
    errors = [found["system_error"] for found in offsets if found["metric"] == "gpt-4o"]
    assert (round(min(errors), 2), round(max(errors), 2)) == (0.3, 0.5)


def test_a_lenient_judge_correlates_perfectly_and_has_an_offset(cli, write):
    people = write(RATINGS, *rating_rows("x", "", truly))
    judge = write(RATINGS, *rating_rows("kind", "model", lambda one: truly(one) + 2), name="judge.csv")
    words = ["correlate", people, "--judge", judge, "-o", "scale=[1,7]"]
    result = cli(*words, "--json").json()
    assert result["correlations"][0]["pearson"] == pytest.approx(1)
    assert result["offsets"] == [
        {"aspect": "fluency", "metric": "kind", "n": 144, "offset": 2, "interval": [2, 2], "system_error": 2}
    ]
    assert re.search(r"kind \(model-labelled\) +144 +2.00 \[2.00, 2.00\] +2.00\n", cli(*words).stdout)
    assert "means,fluency,kind (model-labelled),144,offset,2" in cli(*words, "--format", "csv").stdout
