"""Other people's judgments, read as they were released, against their authors' figures."""

import csv
from collections import defaultdict

import numpy as np
import pytest

import orchid_eval

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def records(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def tex_table(path):
    lines = [
        line.removesuffix("\\\\") for line in path.read_text(encoding="utf-8").splitlines() if "&" in line
    ]
    header, *rows = ([cell.strip(" *") for cell in line.split("&")] for line in lines)
    return [dict(zip(header, row, strict=True)) for row in rows]


def assert_reprohum(by_aspect, data):
    published = {
        (aspect, f"sys{number}"): row[aspect]
        for number, row in enumerate(tex_table(data / "reprohum/published_results_table.tex"))
        for aspect in ("Grammaticality", "Coherence", "Repetition")
    }
    assert len(published) == 15
    assert {(aspect, item): f"{by_aspect[aspect][item]:.2f}" for aspect, item in published} == published


def reprohum_inputs(data):
    rows = records(data / "reprohum/judgments.csv")

    def chosen(row, side):
        letter = row[f"Answer.{side}"].upper()
        return {"A": row["Input.system1"], "B": row["Input.system2"]}.get(letter, letter)

    return {
        "items": [[row["Input.system1"], row["Input.system2"]] for row in rows],
        "best": [chosen(row, "best") for row in rows],
        "worst": [chosen(row, "worst") for row in rows],
        "aspects": [row["criterion"] for row in rows],
        "raters": [row["WorkerId"] for row in rows],
    }


def test_reprohum_from_python(score, data):
    assert_reprohum(score("bws_score", **reprohum_inputs(data), on_invalid="abstain")["by_aspect"], data)


def test_reprohum_from_the_file(cli, data):
    path = data / "reprohum/judgments.csv"
    refused = cli("human", "bws", path)
    assert refused.status == 2
    assert "line 493" in refused.stderr
    assert "15 of 1800" in refused.stderr
    result = cli("human", "bws", path, "-o", "on_invalid=abstain", "--json").json()
    assert_reprohum(result["by_aspect"], data)
    assert result == orchid_eval.score(
        "bws_score", **reprohum_inputs(data), on_invalid="abstain", details=True
    )


def test_ruddit(cli, data):
    path = data / "ruddit/Ruddit_individual_annotations.csv"
    result = cli("human", "bws", path, "--on-invalid", "abstain", "--resamples", 0, "--json").json()
    published = {
        row["comment_id"]: float(row["offensiveness_score"]) for row in records(data / "ruddit/Ruddit.csv")
    }
    assert len(published) == 6000
    assert {item: round(result["scores"][item] / 100, 3) for item in published} == published
    assert (result["n"], result["invalid"]) == (78_639, 557)


def test_basse_means(cli, data):
    scores = cli("human", "likert", data / "basse/ratings_es.csv", "--where", "round=1,2,3", "--json").json()[
        "scores"
    ]
    published = tex_table(data / "basse/published_means.es.tex")
    assert len(published) == len(scores) == 24
    for row in published:
        system = f"{row.pop('model')}-{row.pop('prompt')}".removesuffix("-None")
        row["overall"] = row.pop("avg.")
        assert {aspect: f"{mean:.2f}" for aspect, mean in scores[system].items()} == row


@pytest.mark.parametrize("study_round", ["0", "1", "2"])
def test_basse_alpha_equals_the_krippendorff_package(cli, data, study_round):
    krippendorff = pytest.importorskip("krippendorff")
    path = data / "basse/ratings_es.csv"
    agreement = cli("human", "likert", path, "--where", f"round={study_round}", "--json").json()["agreement"]
    units = defaultdict(lambda: defaultdict(lambda: [np.nan] * 3))
    for row in records(path):
        if row["round"] == study_round:
            units[row["criterion"]][row["doc"], row["system"]][int(row["position"])] = float(
                row["rating"] or "nan"
            )
    assert len(units) == 5
    for aspect, ratings in units.items():
        for level in ("nominal", "ordinal", "interval"):
            expected = krippendorff.alpha(np.array(list(ratings.values())).T, level_of_measurement=level)
            assert agreement[aspect][level] == pytest.approx(expected, abs=1e-12)


def test_basse_published_alphas(data):
    """The authors took the summaries with three raters, and set the one blank to 3."""
    rows = [row for row in records(data / "basse/ratings_es.csv") if not row["system"].startswith("human")]
    for published in tex_table(data / "basse/published_alpha.es.tex"):
        own = [row for row in rows if int(row["round"]) + 1 == int(published["round"])]
        inputs = {"systems": "system", "aspects": "criterion", "documents": "doc"}
        alpha = orchid_eval.score(
            "likert_score",
            ratings=[row["rating"] or 3 for row in own],
            **{name: [row[column] for row in own] for name, column in inputs.items()},
        )["alpha"]
        assert {aspect: f"{value:.2f}" for aspect, value in alpha.items()}.items() < published.items()
        assert len(alpha) == 5
