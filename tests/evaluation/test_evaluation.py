from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import top_k_accuracy_score
from statsmodels.stats.contingency_tables import mcnemar as reference_mcnemar
from statsmodels.stats.weightstats import DescrStatsW

from zice.evaluation.generalised import harmonic_bias
from zice.evaluation.metrics import episode_accuracy, judge, summarise
from zice.evaluation.safe import NO_ANSWER, Calibration, Guesses
from zice.evaluation.significance import mcnemar, paired_test, unbeaten
from zice.evaluation.splits import hold_out, split_by_count

SEEDS = st.integers(0, 2**32 - 1)


def lineages(count):
    return np.arange(count)[:, None] // [32, 16, 8, 4, 2, 1]


@given(SEEDS)
def test_top_k_agrees_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    scores, labels = random.normal(size=(30, 12)), random.integers(12, size=30)
    ours = summarise(judge(scores, lineages(12)[labels], lineages(12)))
    for k in (1, 2, 5, 10):
        assert ours[f"top{k}"] == pytest.approx(
            100 * top_k_accuracy_score(labels, scores, k=k, labels=range(12))
        )


@given(st.lists(st.integers(0, 2), min_size=5, max_size=5))
def test_a_tie_counts_as_the_mean_over_all_ways_to_break_it(scores):
    rankings = [sorted(order, key=lambda n: -scores[n]) for order in permutations(range(5))]
    hits = judge(np.array([scores], float), lineages(5)[:1], lineages(5)).iloc[0]
    assert hits["top2"] == pytest.approx(np.mean([0 in ranking[:2] for ranking in rankings]))
    assert hits["genus"] == pytest.approx(np.mean([ranking[0] < 2 for ranking in rankings]))


def test_gaps_leave_the_denominator_and_are_never_shared():
    herring, salmon, raven = [0, -1, 0, 0, 0, 0], [0, -1, 1, 1, 1, 1], [0, 0, 2, 2, 2, 2]
    classes = np.array([herring, salmon, raven])
    # The herring is taken for a salmon, the salmon for itself and the raven for a herring.
    found = summarise(judge(np.eye(3)[[1, 1, 0]], classes, classes))
    assert (found["phylum"], found["class"], found["order"]) == pytest.approx((100, 0, 100 / 3))
    assert found["hierarchical"] == pytest.approx((100 + 0 + 4 * 100 / 3) / 6)


def test_a_species_that_is_no_candidate_is_a_miss():
    hits = judge(np.zeros((1, 2)), lineages(3)[2:], lineages(2)).iloc[0]
    assert (hits["top10"], hits["genus"], hits["family"]) == (0, 0, 1)


def test_episode_accuracy_agrees_with_all_episodes_enumerated():
    scores = np.random.default_rng(0).integers(4, size=(7, 7)) + np.eye(7)
    blocks = [scores[np.ix_(chosen, chosen)] for chosen in combinations(range(7), 3)]
    exact = np.mean([judge(block, lineages(3), lineages(3))["top1"] for block in blocks])
    hits = judge(scores, lineages(7), lineages(7))
    ours = episode_accuracy(
        hits["above"].to_numpy(), hits["tied"].to_numpy(), 7, ways=3, episodes=50_000
    )
    assert ours == pytest.approx(100 * exact, abs=0.4)


@given(SEEDS)
def test_mcnemar_agrees_with_statsmodels(seed):
    first, second = np.random.default_rng(seed).random((2, 60)) < [[0.6], [0.4]]
    table = pd.crosstab(first, second).to_numpy()
    assert mcnemar(first * 1.0, second * 1.0) == pytest.approx(
        reference_mcnemar(table, exact=True).pvalue
    )


def test_mcnemar_counts_ties_by_their_expected_value_in_any_order():
    # Twelve half hits are six discordant cases, which give p = 2 / 2**6.
    for shift in range(20):
        halves = np.roll(np.repeat([0.5, 0, np.nan], [12, 20, 3]), shift)
        assert mcnemar(halves, halves * 0) == pytest.approx(2 / 2**6)
    assert mcnemar(halves, halves) == 1


@given(SEEDS)
def test_the_paired_test_agrees_with_statsmodels(seed):
    first, second = np.random.default_rng(seed).random((2, 40))
    assert paired_test(first, second) == pytest.approx(DescrStatsW(first - second).ttest_mean()[1])


def test_the_paired_test_without_spread():
    assert paired_test(np.full(50, 0.1 + 0.2), np.full(50, 0.3)) == 1
    assert [paired_test(np.ones(n), np.zeros(n)) for n in (1, 2, 6)] == [1, 0.5, 2 / 2**6]


def test_a_model_that_any_other_beats_is_not_bold():
    steady = np.tile([0.5, 0.6], 10)
    # The highest mean is too erratic to beat anything.
    values = {"erratic": np.tile([1, 0.2], 10), "steady": steady, "behind": steady * 0.95}
    assert unbeaten(pd.DataFrame(values)).tolist() == [True, True, False]


NAMES = st.lists(st.sampled_from([f"species {number}" for number in range(30)]), min_size=1)


@given(NAMES, NAMES, SEEDS)
def test_the_split_is_by_count_and_new_data_does_not_reshuffle_it(old, new, seed):
    def split(names):
        return split_by_count(pd.Series(names), np.zeros(len(names), bool), seed)

    for name, before, after in zip(old, split(old), split(old + new), strict=False):
        assert (before == "train") == (old.count(name) > 1)
        assert after == ("train" if name in new else before)


def test_singletons_are_halved_unless_they_may_only_train():
    names = pd.Series([f"species {number}" for number in range(2000)] + [None])
    split = pd.Series(split_by_count(names, np.arange(2001) < 100, 0))
    assert set(split[:100]) == {split[2000]} == {"train"}
    assert (split == "test").sum() == pytest.approx(950, abs=60)


@given(NAMES, SEEDS)
def test_holding_out_leaves_every_species_a_plate(names, seed):
    species = pd.Series(names)
    held = hold_out(species, species.index.astype(str), 1.0, seed)
    assert sorted(species[~held]) == sorted(set(names))


def test_the_seen_bias_undoes_an_unfair_advantage():
    labels, seen = np.arange(200) % 4, np.array([True, True, False, False])
    scores = np.eye(4)[labels] + 5 * seen + np.random.default_rng(0).normal(0, 0.1, (200, 4))
    assert harmonic_bias(scores, labels, seen) == pytest.approx(5, abs=0.8)


def overconfident_guesses(seed, count=4000):
    random, classes = np.random.default_rng(seed), lineages(64)
    truths = classes[random.integers(64, size=count)]
    clarity = random.uniform(0, 1.2, (count, 1))
    scores = (truths[:, None] == classes).sum(axis=2) * clarity + random.normal(size=(count, 64))
    return Guesses.of(3 * scores, classes), truths


@pytest.mark.parametrize("reliability", [0.7, 0.9])
def test_safe_answers_keep_their_reliability_at_each_rank_on_new_images(reliability):
    calibration = Calibration.fit(*overconfident_guesses(0))
    guesses, truths = overconfident_guesses(1)
    levels, right = calibration.safe_levels(guesses, reliability), guesses.right(truths)
    np.testing.assert_allclose(
        calibration.probability(guesses).mean(axis=0), right.mean(axis=0), atol=0.03
    )
    assert (levels != NO_ANSWER).mean() > 0.5
    for level in range(6):
        if (count := (levels == level).sum()) > 100:
            assert right[levels == level, level].mean() > reliability - 1 / count**0.5


def test_guesswork_gets_no_safe_answer():
    guesses, truths = overconfident_guesses(0)
    calibration = Calibration.fit(guesses, np.random.default_rng(1).permutation(truths))
    assert (calibration.safe_levels(guesses, 0.9) == NO_ANSWER).all()


def test_a_safe_answer_has_its_own_lineage_whatever_the_coarser_guesses():
    candidates = np.array([[0, 0, 0], [0, 1, 1], [1, -1, 2]])
    guesses = Guesses(np.array([[0, 1, 2]] * 4), np.zeros((4, 3, 3)))
    given = guesses.lineages(np.array([2, 1, 0, NO_ANSWER]), candidates)
    assert given.tolist() == [[1, -1, 2], [0, 1, -1], [0, -1, -1], [-1, -1, -1]]
