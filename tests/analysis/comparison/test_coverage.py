"""Seeded simulations through `compare`. `pytest -s` prints the rates."""

from statistics import NormalDist

import numpy as np
import pytest

import orchid_eval

TRIALS = 1000
SAMPLING_ERROR = (0.05 * 0.95 / TRIALS) ** 0.5
SHARES = np.array([0.31, 0.31, 0.38])
SKILL = 0.65
# Group sizes, and how strongly a system's results agree within a group.
DESIGNS = {
    "100 independent examples": (lambda generator: np.ones(100, dtype=int), 0.0),
    "50 groups of 12": (lambda generator: np.full(50, 12), 0.4),
    "50 groups of log-normal size": (
        lambda generator: np.ceil(generator.lognormal(2, 1, 50)).astype(int),
        0.3,
    ),
}


def true_scores():
    """A system is right with probability SKILL, and otherwise picks either wrong stance."""
    predicted = SKILL * SHARES + (1 - SKILL) / 2 * (1 - SHARES)
    return {"accuracy": SKILL, "macro_f1": np.mean(2 * SKILL * SHARES / (SHARES + predicted))}


def simulated_systems(generator, gold, groups, correlation):
    """Two equally good systems. They find the same examples hard, and each has its own good groups."""
    difficulty = generator.normal(size=len(gold))
    for name in "ab":
        own = (difficulty + generator.normal(size=len(gold))) / np.sqrt(2)
        shared = generator.normal(size=groups.max() + 1)[groups]
        is_right = np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * own < NormalDist().inv_cdf(
            SKILL
        )
        yield name, np.where(is_right, gold, (gold + generator.integers(1, 3, len(gold))) % 3)


@pytest.mark.filterwarnings("ignore:The 50 groups are so unequal")
@pytest.mark.parametrize("design", DESIGNS)
def test_intervals_cover_the_truth_and_a_true_null_is_seldom_rejected(design):
    sizes, correlation = DESIGNS[design]
    generator = np.random.default_rng(0)
    truth = true_scores()
    covered, rejected = {key: [] for key in truth}, {key: [] for key in truth}
    for _ in range(TRIALS):
        counts = sizes(generator)
        groups = np.repeat(np.arange(len(counts)), counts)
        gold = generator.choice(3, len(groups), p=SHARES)
        systems = dict(simulated_systems(generator, gold, groups, correlation))
        comparison = orchid_eval.compare("orchid_stance", systems, gold, groups if correlation else None)
        first, second = comparison.to_dict()["systems"]
        for key, value in truth.items():
            covered[key] += [
                low <= value <= high for low, high in (s["intervals"][key] for s in (first, second))
            ]
            rejected[key].append(second["p_values"][key] < 0.05)
    for key in truth:
        print(f"{design}, {key}: covers {np.mean(covered[key]):.1%}, rejects {np.mean(rejected[key]):.1%}")
        assert 0.93 <= np.mean(covered[key]) <= 0.97
        assert 0.025 <= np.mean(rejected[key]) <= 0.05 + 2 * SAMPLING_ERROR


@pytest.mark.parametrize("group_size", [1, 4])
def test_a_true_null_is_seldom_rejected_when_3_to_15_examples_or_groups_differ(group_size):
    """In those, the systems give two different labels, and a coin decides which system gives which."""
    generator = np.random.default_rng(0)
    groups = np.arange(60 * group_size) // group_size
    rejected = []
    for trial in range(TRIALS // 2):
        gold = generator.choice(3, len(groups), p=SHARES)
        one = np.where(generator.random(len(gold)) < SKILL, gold, generator.integers(3, size=len(gold)))
        other = np.where(groups < 3 + trial % 13, (one + generator.integers(1, 3, len(gold))) % 3, one)
        coins = (generator.random(60) < 0.5)[groups]
        systems = {"a": np.where(coins, one, other), "b": np.where(coins, other, one)}
        comparison = orchid_eval.compare(
            "orchid_stance", systems, gold, groups if group_size > 1 else None, resamples=200
        )
        p_values = comparison.to_dict()["systems"][1]["p_values"]
        rejected.append([p < 0.05 for p in p_values.values()])
    rates = dict(zip(p_values, np.mean(rejected, axis=0).tolist(), strict=True))
    print(f"3 to 15 groups of {group_size} differ: rejects {rates}")
    assert 0 < max(rates.values()) <= 0.05
