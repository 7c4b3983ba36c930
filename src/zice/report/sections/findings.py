"""The study's findings in plain words, each computed from the results and with its basis."""

from collections.abc import Iterator

import pandas as pd

from zice.report.claims import verdicts
from zice.report.html.page import Block, Heading, Section
from zice.report.html.text import listed
from zice.report.papers import STORK
from zice.report.results import Results
from zice.report.sections.best import books_table

TERMS = (
    f"{STORK}, called the paper below, asked whether a model can name a species of which it has "
    "seen no drawing. That is **zero-shot** learning. Species with two plates or more are "
    "**seen**: models train on them. Those with one plate are **unseen**. A **split** halves them "
    "into **validation** species, on which settings are chosen, and **test** species, on which "
    "models are scored.",
    "**Top-1** is how often the first guess is the right species, and **top-10** how often the "
    "right one is among the first ten. **Hierarchical accuracy** is how much of the first guess's "
    "lineage is right, over six ranks from phylum to species.",
    "`paper` is the paper's final model. `best` is ZICE's own method, which the model to label "
    "with also uses. Here it learns from the training plates alone, without recovered plates or "
    "another model, and chooses only among this collection's species. Its figures therefore differ "
    "from those of the first part.",
)
CLAIM_TERMS = (
    "An **embedding** describes a species by numbers, drawn from the hierarchy of taxa, from text "
    "or from photographs. A difference is **significant** if p, the probability of one as large by "
    "chance alone, is below 0.05. [](#table4-tests) has the tests."
)
NO_VERDICT = (
    "Synthetic plates can neither support nor refute the paper, so the demo passes no verdict. A "
    "run on real plates gives one here for each claim."
)
QUOTED = (
    "Below, figures in brackets are the paper's. They rest on its own data, which [](#sources) "
    "sets beside ours. Fewer candidates make the task easier, so compare patterns, not sizes."
)


def findings(results: Results) -> Section:
    blocks: list[Block] = [
        *TERMS,
        Heading(f"Accuracy, {results.all_splits}"),
        [*_accuracy(results), _safe_answers(results)],
    ]
    if (books := books_table(results)) is not None:
        known, new = (
            books.values[f"Hierarchical, book {w}"].iloc[0] for w in ("known", "left out")
        )
        blocks += [
            Heading("A new book, on the first split"),
            f"On a book that was left out of its training, the hierarchical accuracy of `best` is "
            f"{new:.1f}%, against {known:.1f}% with that book known ([](#books)).",
        ]
    if said := list(verdicts(results)):
        blocks.append(Heading("The paper's claims, on the first split"))
        blocks += [NO_VERDICT] if results.config.is_demo else [CLAIM_TERMS, said]
    return Section("Findings", [*blocks, QUOTED])


def _accuracy(results: Results) -> Iterator[str]:
    dataset = results.dataset
    zsl, _ = results.by_model("zsl")
    best, paper, majority = (zsl.loc[model] for model in ("best", "paper", "majority"))
    yield (
        f"The study uses {len(dataset.plates):,} plates of {len(dataset.classes):,} species, of "
        f"which {(dataset.classes['split'] != 'train').sum():,} are unseen ([](#table2))."
    )
    tested = (dataset.splits["split"] == "test").groupby(dataset.splits["split_seed"]).sum()
    candidates = " to ".join(f"{count:,}" for count in sorted({tested.min(), tested.max()}))
    yield (
        f"Choosing among {candidates} test species, `best` names the right one {best['top1']:.1f}% "
        f"of the time and has it in its top ten {best['top10']:.1f}% of the time. `paper` reaches "
        f"{paper['top1']:.1f}% and {paper['top10']:.1f}%, and `majority`, which always guesses the "
        f"commonest group, {majority['top1']:.1f}% and {majority['top10']:.1f}% ([](#ingredients))."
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
            f"{mixed['seen']['paper']:.1f}% and {mixed['unseen']['paper']:.1f}% ([](#seen-unseen))."
        )


def _names(results: Results, zsl: pd.DataFrame) -> Iterator[str]:
    best = results.config.models["best"]
    if "names" not in best.sources or not results.config.encoders[best.encoder].reads_names:
        return
    plates = "" if results.config.is_demo else ", and perhaps these very plates"
    yield (
        "`best` is told the species' names. Its **encoder**, the network that turns a picture into "
        f"numbers, learnt from the web, where it has seen these species named{plates}. So `best` "
        "is not zero-shot in the paper's sense."
    )
    described = {
        "strict": "`strict` is `best` without names, and so zero-shot in that sense",
        "names_only": "`names_only` is that encoder alone, without any training here",
    }
    for model in zsl.index.intersection(list(described)):
        yield (
            f"{described[model]}. It names the right species {zsl['top1'][model]:.1f}% of the "
            f"time, and has it in its top ten {zsl['top10'][model]:.1f}% of the time."
        )


def _safe_answers(results: Results) -> str:
    safe = results.by_model("safe")[0].loc["best"]
    parts = [
        f"{safe[f'{rank}_coverage']:.1f}% of test plates {words} or finer ({precision:.1f}% of "
        "them rightly)"
        for rank, words in (("order", "an order"), ("family", "a family"))
        if pd.notna(precision := safe.get(f"{rank}_precision"))
    ]
    asked = f"Asked to be right {results.config.labelling.reliability:.0%} of the time, `best`"
    return f"{asked} gives {listed(parts) or 'no plate an order'} ([](#safe-answers))."
