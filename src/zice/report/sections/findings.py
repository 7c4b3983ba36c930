"""The findings in plain words, each computed from the results."""

from collections.abc import Iterator

import pandas as pd

from zice.config.config import Config
from zice.report.claims import verdicts
from zice.report.html.page import Section
from zice.report.results import Results

SYNTHETIC = (
    "This is the demo. Its plates, photographs and text are synthetic: a program drew and wrote "
    "them for real species. Its figures show that the workflow runs, and nothing about real plates."
)
QUOTED = (
    "Small italic figures below ours are quoted from the ZICE paper (Stork et al.). They rest on "
    "its own data, with 2,702 test plates; the dataset's section sets those beside this run's. "
    "Fewer candidates make the task easier, so where the data differ, compare patterns, not sizes."
)


def notice(config: Config) -> str:
    """What stands above the report."""
    return " ".join(filter(None, [SYNTHETIC if config.is_demo else "", config.note, QUOTED]))


def findings(results: Results) -> Section:
    terms = (
        "A species is unseen if the model learnt from no drawing of it. Top-10 is how often the "
        "right species is among the first ten guesses. Hierarchical accuracy is how much of the "
        "first guess's lineage is right, over six ranks from phylum to species. `paper` is the "
        "final model of Stork et al.; `best` is the model that this run refits on all plates and "
        "saves for labelling, unless that adds to the starter model; no figure here includes the "
        "starter."
    )
    return Section("Findings", [[*_accuracy(results), *_trust(results), *verdicts(results)], terms])


def _accuracy(results: Results) -> Iterator[str]:
    plates, classes = results.dataset.plates, results.dataset.classes
    zsl, _ = results.by_model("zsl")
    best, paper, majority = (zsl.loc[model] for model in ("best", "paper", "majority"))
    yield (
        f"{len(plates):,} of {len(results.table('illustrations')):,} illustrations could "
        f"be used. They show {len(classes):,} species, of which "
        f"{(classes['split'] != 'train').sum():,} are drawn only once and stay unseen."
    )
    yield (
        f"Choosing among {(classes['split'] == 'test').sum():,} unseen species, `best` names the "
        f"right one {best['top1']:.1f}% of the time and has it in its top ten {best['top10']:.1f}% "
        f"of the time. `paper` reaches {paper['top1']:.1f}% and {paper['top10']:.1f}%, and always "
        f"guessing the commonest group {majority['top1']:.1f}% and {majority['top10']:.1f}%."
    )
    yield from _names(results, zsl)
    photographed = results.by_subset("best", "zsl", "with")
    if len(photographed) == 2:
        yield (
            "For species with a photograph, `best` is right"
            f" {photographed['top1']['_photographs']:.1f}% of the time; without one,"
            f" {photographed['top1']['out_photographs']:.1f}%."
        )
    mixed, _ = results.by_model("seen_unseen")
    if "best" in mixed.index:
        yield (
            f"With all species as candidates, `best` is right for {mixed['seen']['best']:.1f}% of "
            f"seen and {mixed['unseen']['best']:.1f}% of unseen species; `paper` for "
            f"{mixed['seen']['paper']:.1f}% and {mixed['unseen']['paper']:.1f}%."
        )


def _names(results: Results, zsl: pd.DataFrame) -> Iterator[str]:
    best = results.config.models["best"]
    if "names" not in best.sources or not results.config.encoders[best.encoder].reads_names:
        return
    yield (
        "`best` is told the species' names. Its encoder learnt from the web, where it has seen "
        "these species named, and perhaps these very plates, so `best` is not zero-shot in the "
        "paper's sense."
    )
    described = {
        "strict": "`strict` is `best` without names, and so zero-shot in that sense",
        "names_only": "`names_only` is the untrained image-text model",
    }
    for model in zsl.index.intersection(list(described)):
        yield (
            f"{described[model]}. It names the right species {zsl['top1'][model]:.1f}% of the "
            f"time, and has it in its top ten {zsl['top10'][model]:.1f}% of the time."
        )


def _trust(results: Results) -> Iterator[str]:
    safe = results.by_model("safe")[0].loc["best"]
    parts = [
        f"the {rank} of {safe[f'{rank}_coverage']:.0f}% of unseen plates ({precision:.0f}% of them"
        " rightly)"
        for rank in ("order", "family")
        if pd.notna(precision := safe.get(f"{rank}_precision"))
    ]
    asked = f"Asked to be right {results.config.labelling.reliability:.0%} of the time, `best`"
    yield f"{asked} gives {' and '.join(parts) or 'no plate an order'}."
    new, _ = results.by_model("new_source")
    if "best" in new.index:
        known = results.by_model("zsl", first_split=True)[0]["hierarchical"]["best"]
        yield (
            "On a book that it has never seen, the hierarchical accuracy of `best` is "
            f"{new['hierarchical']['best']:.1f}%, against {known:.1f}% on books that it knows."
        )
