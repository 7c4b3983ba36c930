"""The paper's claims, and the tests between models behind both the verdicts and Table 4's marks."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from zice.evaluation.metrics import LEVEL_HITS, by_image
from zice.evaluation.significance import beats, mcnemar, paired_test, unbeaten
from zice.report.html.table import Table
from zice.report.results import HEADINGS, Results


class Claim(NamedTuple):
    """That `winner` beats `loser` on `metric`."""

    words: str
    winner: str
    loser: str
    metric: str


CLAIMS = (
    Claim("fusing the embeddings beats concatenating them", "fused", "concatenated", "top1"),
    Claim(
        "the hierarchical loss raises hierarchical accuracy", "fused_hpl", "fused", "hierarchical"
    ),
    Claim("adding text to the hierarchy does harm", "hierarchy", "hierarchy_text", "hierarchical"),
    Claim(
        "adding photographs to the hierarchy helps", "hierarchy_photographs", "hierarchy", "family"
    ),
)
METRICS = {"top1": "top-1", "hierarchical": "hierarchical accuracy", "family": "family accuracy"}


def verdicts(results: Results) -> Iterator[str]:
    """A sentence on each claim whose models were run."""
    for claim in _tested_claims(results):
        values = _by_plate(results, [claim.winner, claim.loser]).get(claim.metric)
        if values is None:
            continue
        first, second = values.to_numpy().T
        if beats(first, second):
            verdict = "holds"
        elif beats(second, first):
            verdict = "is reversed"
        else:
            verdict = "is not borne out: the difference is not significant"
        yield (
            f"The paper found that {claim.words}. Here that {verdict} ({METRICS[claim.metric]}"
            f" {first.mean():.1f}% for `{claim.winner}`, {second.mean():.1f}% for"
            f" `{claim.loser}`; p = {paired_test(first, second):.2g})."
        )


def marks(results: Results, models: list[str]) -> pd.DataFrame:
    """For each model and metric: whether none of the other models is significantly ahead."""
    return pd.DataFrame({m: unbeaten(values) for m, values in _by_plate(results, models).items()})


def significance_table(results: Results) -> Table | None:
    """Both tests on every metric, for each pair of models that a claim compares."""
    rows = []
    for claim in _tested_claims(results):
        pair = [claim.winner, claim.loser]
        pooled = _hits(results, claim.winner).align(_hits(results, claim.loser), "inner", axis=0)
        for metric, values in _by_plate(results, pair).items():
            first, second = values.to_numpy().T
            cases = LEVEL_HITS if metric == "hierarchical" else [metric]
            tests = paired_test(first, second), mcnemar(*(h[cases].to_numpy() for h in pooled))
            lead = first.mean() - second.mean()
            rows.append((*pair, HEADINGS[metric], lead, *(f"{p:.2g}" for p in tests)))
    names = ["Model", "Against", "Metric"]
    table = pd.DataFrame(rows, columns=[*names, "Lead", "Paired t-test, p", "Pooled McNemar, p"])
    caption = (
        "The tests behind the paper's claims; the lead is in points. The verdicts and the bold"
        " marks follow the paired t-test. The paper's own test, McNemar's on the pooled seeds,"
        " counts a plate once for each seed, and for hierarchical accuracy once more for each rank,"
        " so its p is often too small."
    )
    return Table("table4-tests", caption, table.set_index(names), decimals=2) if rows else None


def _tested_claims(results: Results) -> list[Claim]:
    models = set(results.table("metrics")["model"])
    return [claim for claim in CLAIMS if {claim.winner, claim.loser} <= models]


def _hits(results: Results, model: str) -> pd.DataFrame:
    """The hits behind Table 4, by seed and plate."""
    hits = pd.read_parquet(results.predictions[model])
    hits = hits[(hits["setting"] == "zsl") & (hits["split_seed"] == results.config.split.seeds[0])]
    return hits.set_index(["seed", "digest"]).drop(columns="setting")


def _by_plate(results: Results, models: list[str]) -> dict[str, pd.DataFrame]:
    """For each metric (plates, models): the mean over seeds. A column's mean is in Table 4."""
    means = {model: by_image(_hits(results, model).groupby("digest").mean()) for model in models}
    both = pd.concat(means, axis=1).swaplevel(axis=1)
    return {metric: values for metric in HEADINGS if len(values := both[metric].dropna())}
