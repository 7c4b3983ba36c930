"""The shares behind the table of safe answers, where lineages have gaps."""

import numpy as np
import pytest

from zice.study.scoring import depth_metrics
from zice.taxonomy.tree import GAP

BIRD, FISH, SNAKE = [0, 0, 0, 0, 0, 0], [0, GAP, 1, 1, 1, 1], [0, 1, GAP, 2, 2, 2]


def down_to(lineage, ranks):
    return lineage[:ranks] + [GAP] * (6 - ranks)


def test_every_rank_counts_the_same_plates():
    truths = [BIRD, BIRD, FISH, FISH, SNAKE]
    given = [down_to(BIRD, 2), down_to(BIRD, 0), down_to(FISH, 3), down_to(FISH, 1), SNAKE]
    metrics = depth_metrics(np.array(given), np.array(truths))
    ranks = ("phylum", "class", "order", "family")
    assert [metrics[f"{rank}_coverage"] for rank in ranks] == pytest.approx([80, 60, 40, 20])
    assert [metrics[f"{rank}_final_share"] for rank in ranks] == pytest.approx([20, 20, 20, 0])
    assert all(metrics[f"{rank}_precision"] == 100 for rank in ranks)


def test_two_gaps_are_no_agreement_and_a_coarse_caption_judges_no_species():
    other_fish = [0, GAP, 3, 3, 3, 3]
    metrics = depth_metrics(np.array([other_fish, BIRD]), np.array([FISH, down_to(BIRD, 4)]))
    assert metrics["class_precision"] == 50 and metrics["family_precision"] == 50
    assert metrics["species_coverage"] == 100 and metrics["species_precision"] == 0
