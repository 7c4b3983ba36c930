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
    Claim(
        "fusing the embeddings, each with a map of its own, beats joining them end to end",
        "fused",
        "concatenated",
        "top1",
    ),
    Claim(
        "the hierarchical loss, which also trains on higher taxa, raises hierarchical accuracy",
        "fused_hpl",
        "fused",
        "hierarchical",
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
        metrics = _by_plate(results, [claim.winner, claim.loser])
        if claim.metric not in metrics:
            continue
        first, second = metrics.pop(claim.metric).to_numpy().T
        if beats(first, second):
            verdict = "holds"
        elif beats(second, first):
            verdict = "is reversed"
        else:
            verdict = "is not borne out: the difference in this measure is not significant"
        yield (
            f"The paper found that {claim.words}. Here that {verdict} ({METRICS[claim.metric]}"
            f" {first.mean():.1f}% for `{claim.winner}`, {second.mean():.1f}% for"
            f" `{claim.loser}`; p = {paired_test(first, second):.2g}). {_elsewhere(claim, metrics)}"
        )


def _elsewhere(claim: Claim, metrics: dict[str, pd.DataFrame]) -> str:
    """What the other columns say, so that one measure cannot hide them."""
    pairs = [values.to_numpy().T for values in metrics.values()]
    ahead, behind = (sum(beats(*pair[::step]) for pair in pairs) for step in (1, -1))
    if not ahead and not behind:
        return f"None of the other {len(pairs)} measures differs significantly."
    return (
        f"Of the other {len(pairs)} measures, `{claim.winner}` is significantly ahead on "
        f"{ahead or 'none'} and behind on {behind or 'none'}."
    )


def marks(results: Results, models: list[str]) -> pd.DataFrame:
    """For each model and metric: whether none of the other models is significantly ahead."""
    return pd.DataFrame({m: unbeaten(values) for m, values in _by_plate(results, models).items()})


def significance_table(results: Results) -> Table | None:
    """Both tests on every metric, for each pair of models that a claim compares."""
    rows = []
    for claim in _tested_claims(results):
        pair = [claim.winner, claim.loser]
        pooled = results.seed_hits(claim.winner).align(
            results.seed_hits(claim.loser), "inner", axis=0
        )
        for metric, values in _by_plate(results, pair).items():
            first, second = values.to_numpy().T
            cases = LEVEL_HITS if metric == "hierarchical" else [metric]
            tests = paired_test(first, second), mcnemar(*(h[cases].to_numpy() for h in pooled))
            lead = first.mean() - second.mean()
            rows.append((*pair, HEADINGS[metric], lead, *(f"{p:.2g}" for p in tests)))
    names = ["Model", "Against", "Metric"]
    table = pd.DataFrame(rows, columns=[*names, "Lead", "Paired t-test, p", "Pooled McNemar, p"])
    caption = "Tests of the pairs that the paper compares, on the first split. Leads are in points."
    notes = (
        "Verdicts and bold marks follow the paired t-test. The paper's own test, McNemar's on the"
        " pooled seeds, counts a plate once for each seed, and for hierarchical accuracy once more"
        " for each rank, so its p is often too small."
    )
    table = table.set_index(names)
    return Table("table4-tests", caption, table, notes=notes, decimals=2) if rows else None


def _tested_claims(results: Results) -> list[Claim]:
    models = set(results.table("metrics")["model"])
    return [claim for claim in CLAIMS if {claim.winner, claim.loser} <= models]


def _by_plate(results: Results, models: list[str]) -> dict[str, pd.DataFrame]:
    """For each metric (plates, models): the mean over seeds. A column's mean is in Table 4."""
    means = {model: by_image(results.hits(model)) for model in models}
    both = pd.concat(means, axis=1).swaplevel(axis=1)
    return {metric: values for metric in HEADINGS if len(values := both[metric].dropna())}
