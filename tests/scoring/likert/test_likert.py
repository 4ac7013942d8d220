import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import orchid_eval
from support.modules import load_folder

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def details(**inputs):
    return orchid_eval.score("likert_score", details=True, **inputs)


@pytest.mark.parametrize("blank", [None, float("nan"), ""])
@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval"])
def test_a_blank_is_not_a_category(score, blank, level):
    with pytest.warns(UserWarning, match="1 of 6 ratings are blank"):
        result = score(
            "likert_score",
            ratings=[4, 2, 5, 4, 2, blank],
            documents=[1, 2, 3] * 2,
            raters=list("xxxyyy"),
            level=level,
        )
    assert result["alpha"] == {"overall": 1.0}
    assert result["overall"] == pytest.approx(11 / 3)


@pytest.mark.parametrize(
    ("ratings", "documents", "mean", "raw", "reason"),
    [([4, 2], [1, 2], 3, None, "no summary has two"), ([5] * 4, [1, 1, 2, 2], 5, 1, "are equal")],
)
def test_one_rater_or_equal_ratings(score, ratings, documents, mean, raw, reason):
    result = score("likert_score", ratings=ratings, documents=documents, details=True)
    assert (result["overall"], result["alpha"]) == (mean, {"overall": None})
    assert result["agreement"]["overall"]["raw"] == raw
    assert reason in result["agreement"]["overall"]["reason"]


def test_alpha_without_documents_needs_each_rater_once():
    once = details(ratings=[5, 5, 1, 1], systems=list("aabb"), raters=list("xyxy"))
    assert once["alpha"] == {"overall": 1}
    for raters in (list("xxyy"), None):
        unknown = details(ratings=[5, 5, 1, 1], systems=list("aabb"), raters=raters)
        assert "give documents" in unknown["agreement"]["overall"]["reason"]


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"ratings": [4, 6]}, r"ratings\[1\] is 6, outside the scale 1 to 5"),
        ({"ratings": [0]}, r"ratings\[0\] is 0"),
        ({"ratings": [4, "good"]}, r"ratings\[1\] is 'good', not a number"),
        ({"ratings": [True]}, "not a number"),
        ({"ratings": [float("inf")]}, "not a number"),
        ({"ratings": [[4, 2], [4, 2]]}, "one rating a row"),
        ({"ratings": [None]}, "are blank"),
        ({"ratings": [4], "systems": ["a", "b"]}, "1 ratings, 2 systems"),
        ({"ratings": [4, 4], "systems": ["a", None]}, r"systems\[1\] is blank"),
        ({"ratings": [4], "scale": (5, 1)}, "lowest and the highest"),
        ({"ratings": [4], "scale": [1, 2, 3, 4, 5]}, "lowest and the highest"),
        ({"ratings": [4], "level": "ratio"}, "'ordinal'"),
    ],
)
def test_bad_input(score, inputs, message):
    with pytest.raises(ValueError, match=message):
        score("likert_score", **inputs)


def test_summaries_are_averaged_first_where_documents_are_given(score):
    inputs = {"ratings": [5, 5, 5, 1, 2, 4], "systems": list("aaaaab"), "aspects": list("xxxxyx")}
    with pytest.warns(UserWarning, match="'b' has no rating for 'y'"):
        result = score("likert_score", **inputs, documents=[1, 1, 1, 2, 1, 1])
    assert result["scores"] == {"a": {"x": 3, "y": 2, "overall": 2.5}, "b": {"x": 4, "y": None, "overall": 4}}
    assert result["overall"] == 3.25
    assert score("likert_score", **inputs)["scores"]["a"]["x"] == 4


def test_an_aspect_named_overall_is_not_overwritten():
    with pytest.warns(UserWarning, match="reported as"):
        result = details(ratings=[1, 5], aspects=["fluency", "overall"])
    assert result["scores"] == {"all": {"fluency": 1, "overall (rated)": 5, "overall": 3}}


def test_half_points_survive_the_module_and_batches():
    module = load_folder("likert_score", scale=(0, 4))
    module.add(rating=0.5)
    module.add(rating=None)
    module.add_batch(ratings=np.array([4, 4], dtype=np.int8))
    result = module.compute(details=True)
    assert result["distribution"] == {"all": {"overall": {"0": 0, "0.5": 1, "1": 0, "2": 0, "3": 0, "4": 2}}}
    assert (result["n"], result["missing"]) == (3, 1)
    assert "scale:0..4" in result["signature"]
    assert json.loads(json.dumps(result, allow_nan=False)) == result


def test_a_rater_who_rates_twice_is_reported():
    with pytest.warns(UserWarning, match="1 ratings repeat"):
        orchid_eval.score("likert_score", ratings=[4, 4], documents=[1, 1], raters=["x", "x"])


@given(
    st.integers(2, 5).flatmap(
        lambda raters: st.lists(
            st.lists(st.sampled_from([1, 2, 2.5, 4, 5, np.nan]), min_size=raters, max_size=raters),
            min_size=1,
            max_size=12,
        )
    )
)
def test_alpha_equals_the_krippendorff_package(units):
    krippendorff = pytest.importorskip("krippendorff")
    table = np.array([*units, [3] + [np.nan] * (len(units[0]) - 1)])
    documents = np.repeat(range(len(table)), table.shape[1])
    agreement = details(ratings=table.ravel(), documents=documents, resamples=0)["agreement"]["overall"]
    shared = table[np.sum(~np.isnan(table), axis=1) > 1]
    is_defined = len(set(shared[~np.isnan(shared)])) > 1
    for level in ("nominal", "ordinal", "interval"):
        expected = krippendorff.alpha(table.T, level_of_measurement=level) if is_defined else None
        assert agreement[level] == pytest.approx(expected, abs=1e-9)


def test_intervals_match_student_intervals_over_documents():
    stats = pytest.importorskip("scipy.stats")
    generator = np.random.default_rng(0)
    # Axes: document, system, aspect, rater.
    table = generator.integers(1, 4, size=(80, 2, 1, 1)) + generator.integers(3, size=(80, 2, 2, 3))
    documents, systems, aspects, _ = np.indices(table.shape).reshape(4, -1)
    inputs = {"ratings": table.ravel(), "documents": documents, "systems": systems, "aspects": aspects}
    found = details(**inputs, resamples=4000)["intervals"]
    for interval, ratings in [
        (found["scores"]["1"]["0"], table[:, 1, 0]),
        (found["scores"]["0"]["overall"], table[:, 0]),
        (found["overall"], table),
    ]:
        expected = stats.ttest_1samp(ratings.reshape(80, -1).mean(axis=1), 0).confidence_interval()
        assert interval == pytest.approx(expected, abs=0.02)
