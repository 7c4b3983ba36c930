"""The model `best`: what it gains, where, and how far it can be trusted."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure as Canvas

from zice.ranks import LEVELS
from zice.report.html.figure import MARKERS, Figure
from zice.report.html.page import Block, Section
from zice.report.html.table import Table
from zice.report.pictures import shortlists
from zice.report.results import Results, headed
from zice.storage.tables import read_table

INGREDIENTS = {
    "paper": "The paper's model",
    "tree_inception": "Gaussians on the tree instead",
    "tree_image_text": "With the image-text encoder on the whole plate",
    "tree_stacked": "And weights fitted out of fold",
    "tree_photographs": "And photographs",
    "tree_aligned": "And photographs aligned to plates",
    "strict": "And text: `strict`",
    "best": "And names: `best`",
    "names_only": "Names alone, untrained: `names_only`",
}
MIXED = {
    "seen": "Seen",
    "unseen": "Unseen",
    "harmonic": "Harmonic mean",
    "novelty_auroc": "Novelty AUROC",
}
DEPTH = {
    "coverage": "Given this rank",
    "precision": "of which right",
    "final_share": "Answer ends here",
    "final_precision": "of those right",
}


def best_section(results: Results) -> Section:
    intro = (
        f"Figures are in %, the mean over {len(results.config.split.seeds)} ways to halve the "
        "unseen species into validation and test. Those splits overlap, so the spread between them "
        "understates the uncertainty."
    )
    blocks: list[Block] = [intro, *_accuracy(results), *_safe_answers(results), *_books(results)]
    blocks += [*_mislabels(results), shortlists(results, "best", name="shortlists-best", title="")]
    return Section("The model to label with", blocks)


def _accuracy(results: Results) -> Iterator[Block]:
    means, spread = results.by_model("zsl")
    steps = [model for model in INGREDIENTS if model in means.index]
    values, spread = (headed(table, steps, "Step").rename(INGREDIENTS) for table in (means, spread))
    yield Table("ingredients", "What each ingredient adds, on unseen species.", values, spread)

    subsets = {model: results.by_subset(model, "zsl") for model in ("best", "paper")}
    plates = (
        results.dataset.plates.query("split != 'train'")["phylum"].fillna("Animalia").value_counts()
    )
    names = {"with_photographs": "With photographs", "without_photographs": "Without photographs"}
    names |= {
        f"phylum:{phylum}": f"{phylum} ({count:,} unseen)" for phylum, count in plates.items()
    }
    rows = [name for name in names if name in subsets["best"].index]
    table = headed(subsets["best"], rows, "Species").assign(
        **{"Top-1 of `paper`": subsets["paper"]["top1"]}
    )
    caption = "`best` for species with and without photographs, and by phylum."
    yield Table("best-by-group", caption, table.rename(names))

    means, spread = results.by_model("seen_unseen")
    if len(means):
        values, spread = (
            t[list(MIXED)].rename(columns=MIXED).rename_axis("Model") for t in (means, spread)
        )
        caption = (
            "Seen against unseen species, all as candidates: per-species top-1 on training plates"
            " that were held out and on test plates, and how well the novelty score tells them"
            " apart."
        )
        yield Table("seen-unseen", caption, values, spread)


def _safe_answers(results: Results) -> Iterator[Block]:
    caption = (
        f"Safe answers of `best` at a reliability of {results.config.labelling.reliability:.0%}, "
        "fitted on validation, for test plates with all species as candidates. A plate that is "
        "given a family is given its order too."
    )
    yield Table("safe-answers", caption, _by_rank(results.by_model("safe")[0].loc["best"]))
    curve = results.by_subset("best", "safe", "reliability:")
    curve = curve.set_axis(curve.index.astype(float) * 100).sort_index()
    canvas = Canvas((8, 3.2), layout="constrained")
    coverage, precision = canvas.subplots(1, 2)
    for rank, marker in zip(LEVELS, MARKERS, strict=False):
        for axes, metric in ((coverage, "coverage"), (precision, "final_precision")):
            axes.plot(
                curve.reindex(columns=[f"{rank}_{metric}"]), marker=marker, markersize=4, label=rank
            )
    precision.plot(curve.index, curve.index, "--", color="#888888", label="as asked")
    coverage.set(xlabel="Reliability asked for (%)", ylabel="Plates given the rank (%)")
    precision.set(xlabel="Reliability asked for (%)", ylabel="Right, of answers that end there (%)")
    precision.legend(loc="upper left", bbox_to_anchor=(1, 1))
    yield Figure("reliability", "Reliability against depth: surer answers are coarser.", canvas)
    if "best" in (book := results.by_model("safe_verification")[0]).index:
        caption = (
            f"The same for `{results.config.verification.source}`, by a model that saw none of that"
            " book."
        )
        yield Table("safe-answers-verification", caption, _by_rank(book.loc["best"]))


def _by_rank(safe: pd.Series) -> pd.DataFrame:
    columns = {
        title: [safe.get(f"{rank}_{name}") for rank in LEVELS] for name, title in DEPTH.items()
    }
    return pd.DataFrame(columns, pd.Index(LEVELS, name="Rank"), dtype=float)


def _books(results: Results) -> Iterator[Block]:
    new = results.by_subset("best", "new_source").rename(lambda name: name.removeprefix("source:"))
    known = results.by_subset("best", "zsl", first_split=True).rename(
        lambda name: name.removeprefix("source:")
    )
    counts = results.dataset.plates.query("split == 'test'")["source"].value_counts()
    if books := [book for book in counts.index if book in new.index]:
        counts["all"] = counts[books].sum()
        columns = {"Test plates": counts}
        for metric, title in (("top10", "Top-10"), ("hierarchical", "Hierarchical")):
            columns |= {
                f"{title}, book known": known[metric],
                f"{title}, book left out": new[metric],
            }
        table = pd.DataFrame(
            {title: values.reindex([*books, "all"]) for title, values in columns.items()}
        )
        caption = (
            "Each book left out of training in turn, on the first split. A book may take a whole"
            " group of animals with it."
        )
        yield Table("books", caption, table.rename_axis("Source"))


def _mislabels(results: Results) -> Iterator[Block]:
    suspects = read_table(results.files["mislabelled"], ["file"])
    if len(suspects):
        titles = {
            "name": "Caption",
            "labelled_taxon": "Which is in",
            "suggested_taxon": "Looks like",
            "suggested_species": "Likeliest species",
        }
        table = suspects.head(10).set_index("file")[list(titles)].rename(columns=titles)
        caption = (
            f"The first of {len(suspects)} plates in mislabelled.csv, whose captions the model"
            " doubts."
        )
        yield Table("mislabelled", caption, table.rename_axis("File"))
