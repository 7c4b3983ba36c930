"""The model `best` in the study: what it gains, for which animals, and on a new book."""

from collections.abc import Iterator

import pandas as pd

from zice.evaluation.metrics import by_image, summarise
from zice.evaluation.significance import share_interval
from zice.report.html.page import Block, Section
from zice.report.html.table import Table
from zice.report.pictures import shortlists
from zice.report.results import HEADINGS, Results, headed
from zice.report.sections.safe_answers import safe_answer_blocks
from zice.taxonomy.groups import ALL_ANIMALS, GROUPS, animal_groups

INGREDIENTS = {
    "majority": "The majority guess",
    "paper": "The paper's model",
    "tree_inception": "Gaussians on the tree instead",
    "tree_image_text": "With the image-text encoder on the drawing",
    "tree_stacked": "And weights fitted out of fold",
    "tree_photographs": "And photographs",
    "tree_aligned": "And photographs aligned to plates",
    "strict": "And text (strict)",
    "best": "And names (best)",
    "names_only": "Names alone, untrained (names_only)",
}
PHOTOGRAPHED = {
    "with_photographs": "best, for species with photographs",
    "without_photographs": "best, for species without",
}
MIXED = {
    "seen": "Seen",
    "unseen": "Unseen",
    "harmonic": "Harmonic mean",
    "novelty_auroc": "Novelty AUROC",
}
INTRO = (
    "`best` replaces the paper's network by **Gaussians on the tree**: each taxon is expected to "
    "look like its parent, give or take, so an unseen species borrows from its relatives. It adds "
    "photographs, text and names as further evidence. Their weights are fitted **out of fold**, "
    "which means on plates that each trial fit had left out."
)


def best_section(results: Results) -> Section:
    blocks = [INTRO, _ingredients(results), _by_group(results), *_seen_and_unseen(results)]
    blocks += [*safe_answer_blocks(results), *filter(None, [books_table(results)])]
    return Section("ZICE's own method", [*blocks, shortlists(results, "best", "shortlists-best")])


def books_table(results: Results) -> Table | None:
    """The same plates, scored with their book in training and without. The first row has all."""
    new = results.hits("best", "new_source")
    if new.empty:
        return None
    known = results.hits("best").loc[new.index]
    books = results.dataset.plates.set_index("digest")["source"][new.index]
    members = {"All books": books.index} | dict(
        sorted(books.groupby(books).groups.items(), key=lambda book: -len(book[1]))
    )
    rows = []
    for digests in members.values():
        means = {"known": summarise(known.loc[digests]), "left out": summarise(new.loc[digests])}
        rows.append(
            {"Test plates": len(digests)}
            | {
                f"{HEADINGS[metric]}, book {words}": values[metric]
                for metric in ("top10", "hierarchical")
                for words, values in means.items()
            }
        )
    caption = "`best` with each book left out of training in turn. In %, on the first split."
    notes = "A book may take a whole group of animals with it. A row of few plates says little."
    table = pd.DataFrame(rows, pd.Index(list(members), name="Book"))
    return Table("books", caption, table, notes=notes, max_rows=21)


def _ingredients(results: Results) -> Table:
    means, spread = results.by_model("zsl")
    means = pd.concat([means, results.by_subset("best", "zsl").filter(list(PHOTOGRAPHED), axis=0)])
    names = INGREDIENTS | PHOTOGRAPHED
    steps = [model for model in names if model in means.index]
    values, spread = (headed(table, steps, "Step").rename(names) for table in (means, spread))
    caption = f"What each ingredient adds, on unseen species. In %, {results.all_splits}."
    notes = "The splits overlap, so the spread between them understates the uncertainty."
    return Table("ingredients", caption, values, spread=spread, spread_over="splits", notes=notes)


def _by_group(results: Results) -> Table:
    hits, paper = (by_image(results.hits(model)) for model in ("best", "paper"))
    hits = headed(hits)[["Top-1", "Top-10", "Family", "Order"]]
    hits["Top-1 of paper"] = paper["top1"]
    groups = animal_groups(results.dataset.plates.set_index("digest").loc[hits.index])
    members = {ALL_ANIMALS: hits} | {group: hits[groups == group] for group in GROUPS}
    members = {group.capitalize(): rows for group, rows in members.items() if len(rows)}
    means = pd.DataFrame({group: rows.mean() for group, rows in members.items()}).T
    ends = {
        group: rows.apply(lambda column: share_interval(column.dropna().to_numpy() / 100))
        for group, rows in members.items()
    }
    low, high = (pd.DataFrame({g: both.iloc[end] for g, both in ends.items()}).T for end in (0, 1))
    means.insert(0, "Test species", [len(rows) for rows in members.values()])
    caption = "`best` on the unseen species of each group. In %, on the first split."
    notes = (
        "Each test species has one plate, and is a candidate. A group with few of them is easier, "
        "since a plate has fewer close rivals."
    )
    table = means.rename_axis("Group")
    return Table("best-by-group", caption, table, low=low, high=high, notes=notes, decimals=0)


def _seen_and_unseen(results: Results) -> Iterator[Block]:
    means, spread = results.by_model("seen_unseen")
    if len(means):
        values, spread = (
            t[list(MIXED)].rename(columns=MIXED).rename_axis("Model") for t in (means, spread)
        )
        caption = (
            "Top-1 for seen and unseen species, with all as candidates. In %, "
            f"{results.all_splits}."
        )
        notes = (
            "Seen species are tested on training plates that were held back, and each species "
            "counts once. The harmonic mean is high only if both figures are. Novelty AUROC says "
            "how well a model tells the two kinds apart: 50 is chance, and 100 is perfect."
        )
        yield Table(
            "seen-unseen", caption, values, spread=spread, spread_over="splits", notes=notes
        )
