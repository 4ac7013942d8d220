import json
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import orchid_eval
from orchid_eval import InputError
from orchid_eval.scoring.stats import ratio_intervals as human_bootstrap
from support.modules import load_folder

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def details(**inputs):
    return orchid_eval.score("bws_score", details=True, **inputs)


def made_up_pairs(seed, documents=40, raters=3, spread=0.0):
    """Four systems of rising quality. `spread` is how much a system's quality varies by document."""
    generator = np.random.default_rng(seed)
    rows = []
    for document in range(documents):
        quality = dict(zip("ABCD", np.arange(4) / 2 + spread * generator.normal(size=4), strict=True))
        for pair in ("AB", "AC", "AD", "BC", "BD", "CD"):
            for rater in range(raters):
                best = max(pair, key=lambda system: quality[system] + generator.gumbel())
                rows.append((list(pair)[:: generator.choice([1, -1])], best, document, rater))
    return dict(
        zip(("items", "best", "documents", "raters"), map(list, zip(*rows, strict=True)), strict=True)
    )


def test_three_wins_and_a_loss(score):
    assert score("bws_score", items=[["A", "B"]] * 4, best=list("AAAB")) == {"scores": {"A": 50, "B": -50}}


def test_triples(score):
    result = score("bws_score", items=[list("ABC"), list("ABD")], best=["A", "B"], worst=["C", "A"])
    assert result["scores"] == {"A": 0, "B": 50, "C": -100, "D": 0}


@pytest.mark.parametrize("blank", [None, "", " ", float("nan")])
def test_a_pair_with_no_choice_is_shown_for_both(score, blank):
    with pytest.warns(UserWarning, match="1 of 2 judgments have no choice"):
        result = score("bws_score", items=[["A", "B"]] * 2, best=["A", blank], details=True, resamples=0)
    assert result["scores"] == {"A": 50, "B": -50}
    assert result["counts"]["B"] == {"shown": 2, "best": 0, "worst": 1}
    assert (result["no_choice"], result["invalid"]) == (1, 0)


def test_a_pair_is_decided_by_its_worst_alone(score):
    assert score("bws_score", items=[["A", "B"]], best=[None], worst=["A"])["scores"] == {"A": -100, "B": 100}


def test_a_larger_tuple_without_worst_warns():
    with pytest.warns(UserWarning, match="only the best"):
        result = orchid_eval.score("bws_score", items=[list("ABC")], best=["A"])
    assert result["scores"] == {"A": 100, "B": 0, "C": 0}


def test_a_repeated_item_is_shown_each_time():
    result = details(items=[list("GGAB")], best=["G"], worst=["A"])
    assert result["scores"] == {"G": 50, "A": -100, "B": 0}
    assert result["position_bias"] == []


@pytest.mark.parametrize(
    ("best", "worst", "place"), [("X", "B", "best"), ("A", "X", "worst"), ("A", "A", "worst")]
)
def test_invalid_judgments(score, best, worst, place):
    inputs = {"items": [["A", "B"]] * 2, "best": ["A", best], "worst": ["B", worst]}
    with pytest.raises(ValueError, match=rf"{place}\[1\].*on_invalid"):
        score("bws_score", **inputs)
    with pytest.warns(UserWarning, match="1 of 2 judgments are invalid"):
        assert score("bws_score", **inputs, on_invalid="abstain")["scores"] == {"A": 50, "B": -50}
    assert score("bws_score", **inputs, on_invalid="drop")["scores"] == {"A": 100, "B": -100}


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"items": ["A", "B"], "best": ["A", "A"]}, r"items\[0\].*two or more"),
        ({"items": [["A"]], "best": ["A"]}, r"items\[0\]"),
        ({"items": [["A", None]], "best": ["A"]}, "blank item"),
        ({"items": [["A", "B"]], "best": "A"}, "must be a list"),
        ({"items": [["A", "B"]], "best": [["A"]]}, r"best\[0\]"),
        ({"items": [["A", "B"]], "best": ["A", "B"]}, "1 items, 2 best"),
        ({"items": [], "best": []}, "no examples"),
        ({"items": [["A", "B"]], "best": ["C"], "on_invalid": "drop"}, "Nothing is left"),
        ({"items": [["A", "B"]] * 2, "best": ["A", "A"], "aspects": ["x", None]}, r"aspects\[1\] is blank"),
    ],
)
def test_bad_input(score, inputs, message):
    with pytest.raises(ValueError, match=message):
        score("bws_score", **inputs)


def test_numbers_are_names_in_any_container(score):
    result = score("bws_score", items=np.array([[1, 2], [2, 1]]), best=np.array([1.0, np.nan]))
    assert result["scores"] == {"1": 50, "2": -50}


def test_batches_may_differ_in_worst_but_not_in_aspects():
    module = load_folder("bws_score")
    module.add(items=["A", "B"], best="A")
    module.add(items=["A", "B"], best=None)
    module.add_batch(items=[list("ABC")], best=["B"], worst=["C"])
    assert module.compute()["scores"] == {"A": pytest.approx(100 / 3), "B": 0, "C": -100}
    module.add(items=["A", "B"], best="A")
    with pytest.raises(ValueError, match=r"aspects\[0\] is blank"):
        module.compute(items=[["A", "B"]], best=["A"], aspects=["fluency"])


def test_details_by_aspect(score):
    result = score(
        "bws_score",
        items=[["A", "B"], ["B", "C"], ["C", "A"], ["A", "B"]],
        best=["A", "B", "A", "B"],
        aspects=["x", "x", "x", "y"],
        details=True,
    )
    assert result["by_aspect"] == {"x": {"A": 100, "B": 0, "C": -100}, "y": {"A": -100, "B": 100}}
    assert result["ranks"] == {"A": 1, "B": 1, "C": 3}
    assert result["aspect_details"]["x"]["percent_best"] == {"A": 100, "B": 50, "C": 0}
    assert result["aspect_details"]["x"]["percent_worst"] == {"A": 0, "B": 50, "C": 100}
    assert json.loads(json.dumps(result, allow_nan=False)) == result


def test_a_disconnected_design_warns_and_has_no_strengths():
    inputs = {"items": [["A", "B"], ["C", "D"]], "best": ["A", "C"]}
    with pytest.warns(UserWarning, match=r"disconnected: 2 sets.*\['A', 'B'\] and \['C', 'D'\]"):
        orchid_eval.score("bws_score", **inputs)
    assert (details(**inputs)["connected"], details(**inputs)["strengths"]) == (False, None)
    with pytest.warns(UserWarning, match="disconnected for 'x'"):
        details(items=[["A", "B"], ["C", "D"], ["B", "C"]], best=list("ACB"), aspects=list("xxy"))


@st.composite
def linked_judgments(draw):
    """Every tuple holds item 0, so the design is connected."""
    others = st.lists(st.integers(1, 5), min_size=1, max_size=3, unique=True)
    return [draw(st.permutations([0, *items])) for items in draw(st.lists(others, min_size=1, max_size=25))]


@given(linked_judgments())
def test_strengths_equal_choix(rankings):
    choix = pytest.importorskip("choix")
    result = details(
        items=[sorted(ranking) for ranking in rankings],
        best=[ranking[0] for ranking in rankings],
        worst=[ranking[-1] for ranking in rankings],
        resamples=0,
    )
    index = {int(name): place for place, name in enumerate(result["strengths"])}
    wins = [(index[ranking[0]], index[item]) for ranking in rankings for item in ranking[1:]]
    wins += [(index[item], index[ranking[-1]]) for ranking in rankings for item in ranking[1:-1]]
    if result["strength_penalty"]:
        expected = choix.opt_pairwise(len(index), wins, alpha=result["strength_penalty"], tol=1e-9)
    else:
        expected = choix.ilsr_pairwise(len(index), wins, max_iter=1000, tol=1e-12)
    assert list(result["strengths"].values()) == pytest.approx(expected - expected.mean(), abs=1e-5)


def test_strengths_along_a_chain_are_its_log_odds():
    items = [[link, link + 1] for link in range(200) for _ in range(4)]
    result = details(items=items, best=[pair[row % 4 == 0] for row, pair in enumerate(items)], resamples=0)
    assert np.diff(list(result["strengths"].values())) == pytest.approx(-np.log(3))
    assert result["strength_penalty"] == 0


def test_agreement_equals_the_krippendorff_package():
    krippendorff = pytest.importorskip("krippendorff")
    inputs = made_up_pairs(0, spread=1)
    choices = np.array(inputs["best"]).reshape(-1, 3)
    pairs = np.sort(np.array(inputs["items"])[::3])
    verdicts = np.concatenate([choices == pairs[:, :1], choices == pairs[:, 1:]]).T.astype(int)
    agreement = details(**inputs)["agreement"]
    assert agreement["alpha"] == pytest.approx(krippendorff.alpha(verdicts, level_of_measurement="nominal"))
    assert agreement["same_best"] == pytest.approx(np.mean(choices == np.roll(choices, 1, axis=1)))
    assert agreement["questions"] == 240


def test_agreement_is_withheld_when_documents_are_plainly_missing():
    inputs = made_up_pairs(0)
    del inputs["documents"]
    agreement = details(**inputs)["agreement"]
    assert agreement["alpha"] is None
    assert "give documents" in agreement["reason"]


def test_a_rater_who_answers_twice_is_reported():
    with pytest.warns(UserWarning, match="1 judgments repeat"):
        orchid_eval.score(
            "bws_score", items=[["A", "B"], ["B", "A"]], best=["A", "A"], raters=[1, 1], documents=[7, 7]
        )


def test_split_halves_part_the_raters_of_each_question():
    agreeing = details(items=[list("ABC")] * 2, best=["A", "A"], worst=["C", "C"])["split_half"]
    opposed = details(items=[list("ABC")] * 2, best=["A", "C"], worst=["C", "A"])["split_half"]
    # Scores (1, 0, -1) against (1, -1, 0).
    partly = details(items=[list("ABC")] * 2, best=["A", "A"], worst=["C", "B"])["split_half"]
    assert [found["pearson"] for found in (agreeing, opposed, partly)] == pytest.approx([1, -1, 0.5])
    assert (partly["spearman"], partly["splits"]) == (pytest.approx(0.5), 100)
    assert "three items" in details(items=[["A", "B"]] * 6, best=list("AAABAB"))["split_half"]["reason"]


def test_position_bias_equals_scipy():
    stats = pytest.importorskip("scipy.stats")
    best = ["A"] * 12 + ["B"] * 5 + ["C"] * 3
    (bias,) = details(items=[list("ABC")] * 20, best=best, worst=["C"] * 17 + ["A"] * 3)["position_bias"]
    p_value = pytest.approx(stats.chisquare([12, 5, 3]).pvalue)
    assert bias == {"size": 3, "best": [12, 5, 3], "worst": [3, 0, 17], "p_value": p_value}


def test_raters_who_agree_on_one_screen_count_as_one_in_position_bias():
    stats = pytest.importorskip("scipy.stats")
    best = ["A"] * 12 + ["B"] * 8
    (bias,) = details(items=[["A", "B"]] * 180, best=best * 9, documents=[*range(20)] * 9)["position_bias"]
    assert bias["p_value"] == pytest.approx(stats.chisquare([12, 8]).pvalue)


def test_intervals_match_student_intervals_over_documents():
    stats = pytest.importorskip("scipy.stats")
    inputs = made_up_pairs(1, documents=60, raters=5, spread=2)
    net = np.zeros(60)
    for items, best, document in zip(inputs["items"], inputs["best"], inputs["documents"], strict=True):
        net[document] += ("A" in items) * (1 if best == "A" else -1)
    expected = stats.ttest_1samp(100 * net / 15, 0).confidence_interval()
    found = details(**inputs, resamples=4000)["intervals"]
    assert found["resampled"] == "documents"
    assert found["scores"]["A"] == pytest.approx(expected, abs=1.5)
    del inputs["documents"]
    assert np.ptp(details(**inputs)["intervals"]["scores"]["A"]) < np.ptp(expected) / 2


def test_few_documents_warn_or_give_no_intervals():
    with pytest.warns(UserWarning, match="Only 10 documents"):
        assert details(**made_up_pairs(0, documents=10))["intervals"]["scores"]["A"]
    with pytest.warns(UserWarning, match="at least 5 documents"):
        assert details(**made_up_pairs(0, documents=4))["intervals"] == {}
    rare = details(items=[["A", "B"]] * 40 + [["A", "C"]], best=["A", "B"] * 20 + ["C"])
    assert rare["intervals"]["scores"]["C"] is None


@pytest.mark.parametrize("left_out", ["raters", "documents"])
def test_row_order_and_blocks_change_nothing(left_out, monkeypatch):
    inputs = made_up_pairs(2, documents=8)
    del inputs[left_out]
    expected = details(**inputs, resamples=50)
    order = random.Random(0).sample(range(len(inputs["best"])), len(inputs["best"]))
    monkeypatch.setattr(human_bootstrap, "_SUMS_AT_ONCE", 150)
    found = details(**{name: [column[row] for row in order] for name, column in inputs.items()}, resamples=50)
    assert (found["scores"], found["intervals"]) == (expected["scores"], expected["intervals"])
    assert found["split_half"] == pytest.approx(expected["split_half"])


def test_a_misspelt_option():
    with pytest.raises(InputError, match="on_invalid"):
        details(items=[["A", "B"]], best=["A"], on_invalide="drop")
