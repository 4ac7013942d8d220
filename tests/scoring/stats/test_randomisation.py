"""The paired test, through `compare`, against SciPy's."""

import doctest
import tracemalloc

import numpy as np
import pytest
from scipy import stats

from orchid_eval import compare
from orchid_eval.scoring.stats import randomisation

pytestmark = pytest.mark.filterwarnings("ignore::orchid_eval.ScoreWarning")


def p_values(metric, before, after, gold, groups=None, **options):
    return compare(metric, {"a": before, "b": after}, gold, groups, **options).to_dict()["systems"][1][
        "p_values"
    ]


def mean(totals):
    return {"mean": totals[..., 0]}


def macro_f1(gold, labels):
    """Over the last axis."""
    counts = [((gold == one) & (labels == one), (gold == one) * 1 + (labels == one)) for one in range(3)]
    return np.mean([2 * right.sum(-1) / both.sum(-1) for right, both in counts], axis=0)


def test_four_wins_get_no_star():
    gold = ["pro"] * 9 + ["pro", "con", "mixed"] * 30
    systems = {"a": ["con"] * 9 + gold[9:], "b": ["pro"] * 4 + ["mixed"] * 5 + gold[9:]}
    comparison = compare("orchid_stance", systems, gold)
    assert comparison.to_dict()["systems"][1]["p_values"]["accuracy"] == 0.125
    assert "*" not in next(line for line in str(comparison).split("\n") if line.startswith("accuracy"))


@pytest.mark.parametrize("both_wrong", [0, 5, 3000])
@pytest.mark.parametrize(("wins", "losses"), [(4, 0), (7, 1), (9, 2), (3, 3), (40, 23), (420, 500)])
def test_accuracy_gets_the_exact_mcnemar_test(wins, losses, both_wrong):
    errors = np.repeat([[1, 0], [0, 2], [1, 2], [0, 0]], [wins, losses, both_wrong, 50], axis=0).T
    gold = np.arange(errors.shape[1]) % 3
    found = p_values("orchid_stance", *(gold + errors) % 3, gold, resamples=10)["accuracy"]
    assert found == pytest.approx(stats.binomtest(wins, wins + losses).pvalue, rel=1e-9)


@pytest.mark.parametrize("seed", range(8))
def test_macro_f1_equals_a_test_that_tries_every_swap(seed):
    generator = np.random.default_rng(seed)
    gold = np.arange(12) % 3
    before, after = generator.integers(3, size=12), np.where(generator.random(12) < 0.6, gold, 0)
    theirs = stats.permutation_test(
        (before, after),
        lambda one, other, axis: macro_f1(gold, other) - macro_f1(gold, one),
        permutation_type="samples",
        n_resamples=np.inf,
    )
    assert p_values("orchid_stance", before, after, gold)["macro_f1"] == pytest.approx(theirs.pvalue)


@pytest.mark.parametrize(("size", "tolerance"), [(14, 1e-12), (40, 0.015)])
@pytest.mark.parametrize("group_size", [1, 3])
def test_a_mean_equals_scipys_test_over_whole_groups(size, tolerance, group_size):
    before, after = np.random.default_rng(1).random((2, size * group_size, 1))
    groups = np.arange(size * group_size) % size
    gaps = np.bincount(groups, (after - before)[:, 0])
    theirs = stats.permutation_test(
        (gaps,), np.mean, permutation_type="samples", n_resamples=20_000, random_state=0
    )
    found = randomisation.paired_p_values(before, after, mean, 20_000, 0, groups if group_size > 1 else None)
    assert found["mean"] == pytest.approx(theirs.pvalue, abs=tolerance)


def test_each_score_counts_only_the_examples_that_move_it():
    """Three wins in pairs of words, and many more in single words."""
    before = ["un trois deux"] * 3 + ["un"] * 40
    after = ["un deux trois"] * 3 + ["trois un"] * 40
    found = p_values("french_rouge", before, after, ["un deux trois"] * 43)
    assert (found["rouge1"], found["rouge2"]) == pytest.approx((2**-39, 0.25), rel=1e-9)


def test_the_order_of_the_examples_changes_nothing():
    rows = np.random.default_rng(0).random((300, 2))
    one, other = (
        randomisation.paired_p_values(*np.hsplit(order, 2), mean, 500, 0) for order in (rows, rows[::-1])
    )
    assert one == other


def test_a_million_examples_give_the_t_test_in_bounded_memory():
    before, after = np.random.default_rng(3).random((2, 1_000_000, 1))
    tracemalloc.start()
    found = randomisation.paired_p_values(before, after, mean, 1000, 0)["mean"]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100e6
    assert found == pytest.approx(stats.ttest_rel(before[:, 0], after[:, 0]).pvalue, abs=0.05)


def test_the_docstrings_example_runs():
    failed, attempted = doctest.testmod(randomisation)
    assert attempted and not failed
