"""How far the saved model can be trusted, for each group of animals that people know."""

import json
from collections.abc import Iterator

import pandas as pd
from matplotlib import colormaps

from zice.config.config import Config
from zice.labelling.quality import ANY, INHERITED, OWN, summary
from zice.labelling.trials import NOT_ANIMALS
from zice.models.tree.folds import FOLDS
from zice.ranks import LEVELS
from zice.report.advice import (
    MIN_PLATES,
    answer_shares,
    expectations,
    overall,
    usual_answers,
    warnings,
)
from zice.report.html.figure import Figure, new_plot
from zice.report.html.page import Block, Heading, Section
from zice.report.html.table import Table
from zice.report.html.text import counted
from zice.report.results import Results
from zice.report.sections.framing import label_command
from zice.taxonomy.groups import ALL_ANIMALS

TITLE = "How far can I trust it for my animals?"
OWN_PLATES = "this collection's plates"
# By whether the model adds to the starter: whose the inherited plates are, and how to say so.
BASES = {
    True: (
        "the starter's plates",
        "The model adds this collection to the **starter**, the model that comes with ZICE.",
    ),
    False: ("the earlier model's plates", "The model adds this collection to an earlier model."),
}
ELSEWHERE = (
    "The next table tests the same model on the plates that it had before. They show what to "
    "expect for animals of which this collection has few."
)
SHARES = {
    "safe_answer": "Given a safe answer",
    "safe_right": "Of those, right",
    "first_family": "First guess: right family",
    "first_species": "First guess: right species",
}


def trust_section(results: Results) -> Section:
    config, folder = results.config, results.files["model"]
    told = json.loads((folder / "model.json").read_bytes())["summary"]
    if not (folder / "quality.csv").exists():
        return Section(TITLE, [" ".join(told)])

    quality = pd.read_csv(folder / "quality.csv")
    from_starter = config.saved_model.start_from == "starter"
    # The figures follow in the tables. The model's other sentences say what they rest on.
    learnt, *caveats = (line for line in told if line not in summary(quality, from_starter))
    rows = quality.set_index("group")
    origins = dict(iter(rows.drop(NOT_ANIMALS, errors="ignore").groupby("origin")))
    base, added = BASES[from_starter]
    whose = {OWN: OWN_PLATES, INHERITED: base} if INHERITED in origins else {ANY: OWN_PLATES}
    tables = {words: origins[origin] for origin, words in whose.items() if origin in origins}
    (main, main_rows), *others = tables.items()
    reliability = config.labelling.reliability
    doubts = warnings(tables | {"all plates together": origins[ANY]}, reliability)
    blocks: list[Block] = [
        "For each scan, the model makes a **first guess** at the species, from a list of "
        "**candidates**. It also gives a **safe answer**: the finest taxon that it can name while "
        f"being right {reliability:.0%} of the time. That may be only an order, or nothing.",
        " ".join([*[added] * (INHERITED in origins), overall(main, main_rows), *caveats]),
        [*expectations(tables), *doubts, *_not_animals(rows)],
        _table("trust", main, main_rows),
        _depths(main, main_rows),
    ]
    for other in others:
        blocks += [ELSEWHERE, _table("trust-inherited", *other)]
    blocks += [Heading("How this was measured"), *_method(config, learnt)]
    if not config.is_demo:
        blocks += ["To label a folder of scans with this model:", label_command(config)]
    return Section(TITLE, blocks)


def _not_animals(rows: pd.DataFrame) -> Iterator[str]:
    for row in rows.query("group == @NOT_ANIMALS and origin == @ANY").itertuples():
        yield (
            f"Of {counted(row.images, 'image')} without an animal, such as plants and maps, "
            f"{row.safe_answer:.1f}% were wrongly given a safe answer."
        )


def _table(name: str, whose: str, rows: pd.DataFrame) -> Table:
    rows = rows.rename(str.capitalize).rename_axis("Group")
    values, low, high = (
        rows[[share + end for share in SHARES]].set_axis(list(SHARES.values()), axis=1)
        for end in ("", "_low", "_high")
    )
    counts = rows[["images", "candidates"]].set_axis(["Plates tested", "Candidates"], axis=1)
    values = counts.assign(**{"Usual safe answer": usual_answers(rows)}).join(values)
    notes = (
        "The usual answer is the finest rank that at least half of the plates reach; it is not "
        f"given for fewer than {MIN_PLATES} plates. Every plate is ranked against all candidates, "
        "and a group that has few of them is easier. Other arthropods include spiders and "
        "crabs, and other animals include corals, worms and starfish."
    )
    caption = f"The model to label with, tested on {whose}."
    return Table(name, caption, values, low=low, high=high, notes=notes, decimals=0, stacked=True)


def _depths(whose: str, rows: pd.DataFrame) -> Figure:
    rows = rows[(rows["images"] >= MIN_PLATES) | (rows.index == ALL_ANIMALS)]
    shares = answer_shares(rows).rename(str.capitalize).rename_axis("Group")
    canvas, axes = new_plot(7, 0.95 + 0.27 * len(shares))
    starts = shares.cumsum(axis=1) - shares
    for step, rank in enumerate(shares):
        darkness = 1 - 0.85 * step / (len(LEVELS) - 1)
        colour = colormaps["Blues"](darkness) if rank in LEVELS else "#f1e4c8"
        bars = axes.barh(
            shares.index, shares[rank], left=starts[rank], color=colour, ec="white", label=rank
        )
        labels = [f"{share:.0f}" if share >= 4.5 else "" for share in shares[rank]]
        ink = "white" if darkness > 0.6 else "black"
        axes.bar_label(bars, labels, label_type="center", color=ink, size=8)
    axes.invert_yaxis()
    axes.set(xlim=(0, 100), xlabel="Plates (%)")
    axes.margins(y=0.02)
    canvas.legend(loc="outside upper right", ncols=7, handlelength=1, columnspacing=1.2)
    notes = (
        "GBIF's taxonomy gives most fishes no class and most reptiles no order, so their answers "
        "often end a rank higher."
    )
    caption = f"The rank at which the safe answer ends, on {whose}."
    return Figure("answer-ranks", caption, canvas, shares.reset_index(), notes=notes)


def _method(config: Config, learnt: str) -> Iterator[str]:
    yield (
        f"{learnt} To test it, the whole fit was repeated {FOLDS} times, each time without a share "
        "of the plates, and those were then labelled as new scans. Whole books were left out "
        "together where there are enough. The caption is taken to be right, so plates whose name "
        "was inferred are not tested. Nor are those that a curator named on the review page."
    )
    seen = (
        " The network that looks at the pictures learnt from the web, where it may have met these "
        "very plates."
    )
    yield (
        "A **95% interval** shows how far a figure could be off by chance, given the number of "
        "plates. Plates of one book are alike, so a book in another style can fall outside it."
    ) + ("" if config.is_demo else seen)
