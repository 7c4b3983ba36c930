"""The verdicts on the paper's claims, on made-up hits with known answers."""

from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, ttest_rel

from zice.evaluation.metrics import HITS, LEVEL_HITS, summarise
from zice.report.claims import marks, significance_table, verdicts
from zice.report.results import Results

PLATES = 200


def hits(share, columns=HITS):
    """The first `share` of the plates are right in `columns`, and all else is wrong."""
    table = pd.DataFrame(0.0, range(PLATES), HITS)
    table.loc[table.index < share * PLATES, columns] = 1
    return table


@pytest.fixture
def results(tmp_path):
    return partial(saved_results, tmp_path)


def saved_results(folder, **models):
    """Five identical seeds of each model, and a second split that must not count."""
    predictions, metrics = {model: folder / model for model in models}, []
    for model, table in models.items():
        runs = [table.assign(split_seed=0, seed=seed) for seed in range(5)]
        runs.append((1 - table).assign(split_seed=1, seed=0))
        rows = pd.concat(runs).rename_axis("digest").reset_index().assign(setting="zsl")
        rows.sample(frac=1, random_state=len(model)).to_parquet(predictions[model])
        metrics += [(model, 0, 0, "zsl", "all", *item) for item in summarise(table).items()]
    columns = ["model", "split_seed", "seed", "setting", "subset", "metric", "value"]
    pd.DataFrame(metrics, columns=columns).to_parquet(folder / "metrics")
    config = SimpleNamespace(split=SimpleNamespace(seeds=[0, 1]))
    return Results(config, {"metrics": folder / "metrics"}, predictions)


@pytest.mark.parametrize(
    ("words", "winner", "loser", "metric", "column"),
    [
        ("fusing", "fused", "concatenated", "top1", "top1"),
        ("hierarchical loss", "fused_hpl", "fused", "hierarchical", "class"),
        ("adding text", "hierarchy", "hierarchy_text", "hierarchical", "class"),
        ("adding photographs", "hierarchy_photographs", "hierarchy", "family", "family"),
    ],
)
@pytest.mark.parametrize(
    ("share", "verdict", "bold"),
    [
        (0.35, "holds", [True, False]),
        (0.25, "is reversed", [False, True]),
        (0.31, "is not borne out", [True, True]),  # two plates, however many seeds repeat them
    ],
)
def test_verdicts_and_marks(results, words, winner, loser, metric, column, share, verdict, bold):
    found = results(**{winner: hits(share, [column]), loser: hits(0.3, [column])})
    (sentence,) = verdicts(found)
    assert words in sentence and f"Here that {verdict}" in sentence
    assert marks(found, [winner, loser])[metric].tolist() == bold


def test_the_test_is_of_the_printed_figure_where_ranks_have_gaps(results):
    # Only 20 plates have an order, so its 20 hits outweigh 60 hits of the phylum.
    with_loss, without = hits(0.1, ["order"]), hits(0.3, ["phylum"])
    for table in (with_loss, without):
        table.loc[20:, "order"] = np.nan
    found = results(fused_hpl=with_loss, fused=without)
    (sentence,) = verdicts(found)
    assert "holds (hierarchical accuracy 16.7% for `fused_hpl`, 5.0% for `fused`" in sentence
    assert marks(found, ["fused_hpl", "fused"])["hierarchical"].tolist() == [True, False]


def test_the_pooled_mcnemar_stands_beside_the_paired_test(results):
    first, second = hits(0.31), hits(0.3)
    table = significance_table(results(fused=first, concatenated=second)).values
    top1, hierarchical = (table.loc["fused", "concatenated", m] for m in ("Top-1", "Hierarchical"))
    assert top1["Lead"] == pytest.approx(1)
    assert top1["Paired t-test, p"] == f"{ttest_rel(first['top1'], second['top1']).pvalue:.2g}"
    assert top1["Pooled McNemar, p"] == f"{binomtest(10, 10).pvalue:.2g}"
    cases = 10 * len(LEVEL_HITS)
    assert hierarchical["Pooled McNemar, p"] == f"{binomtest(cases, cases).pvalue:.2g}"


def test_no_verdict_without_both_models_or_the_rank(results):
    assert significance_table(results(fused=hits(0.3))) is None
    no_family = hits(0.3).assign(family=np.nan)
    assert not list(verdicts(results(hierarchy=no_family, hierarchy_photographs=no_family)))


def test_a_verdict_does_not_hide_the_other_columns(results):
    worse = hits(0.3, ["top1", "top2", "top5"])
    worse[["phylum", "class"]] = hits(0.3)[["phylum", "class"]]
    without = hits(0.3, ["top1", "top2", "top5", "top10", "genus", "family"])
    (sentence,) = verdicts(found := results(fused_hpl=worse, fused=without))
    assert "not borne out" in sentence and "ahead on none and behind on 3." in sentence
    assert (~marks(found, ["fused_hpl", "fused"]).loc["fused_hpl"]).sum() == 3
