"""The plates that need a curator's eye, and what to do about each kind."""

from collections.abc import Iterator

import pandas as pd

from zice.dataset.selection import COPY_OF, UNNAMED, problem_kinds
from zice.labelling.old_names.checklist import counts
from zice.report.cards import gallery
from zice.report.html.page import Block, Command, Heading, Section
from zice.report.html.table import Table
from zice.report.html.text import counted
from zice.report.results import Results
from zice.storage.tables import read_table
from zice.taxonomy.corrections import EXCLUDED

# By how the problem begins. Any other problem is with the file.
REMEDIES = {
    "a copy": "Nothing. Each picture counts once.",
    UNNAMED: "Nothing, unless it is a plate. Then name it in the catalogue or in a review.",
    "the name is unmatched": "The taxonomy lacks it. Give today's name as a correction.",
    "the name is ambiguous": "It has several meanings. Give the right one as a correction.",
    "the name is a synonym": "Set taxonomy.follow_synonyms, or give today's name as a correction.",
    "the name gives no phylum": "Give a finer name as a correction.",
    "the same image has two names": "Give the right name as a correction.",
    EXCLUDED: "Nothing. You asked for that.",
    "": "Mend or replace the file, or its path or address in the catalogue.",
}
CORRECTIONS = (
    "A **correction** is a row in a table that you keep, and that overrides a plate's name. It is "
    "for all plates of a `name`, or for one `file`. Name the table as `taxonomy.corrections` in "
    "your config, and run again. Click any picture below to enlarge it."
)
LOOK_OUT = (
    " They show what to look out for when you review labels. In some, it is the caption that is "
    "wrong, or the model follows another classification."
)
EXAMPLE = "name,file,correction\nLarus marinas,,Larus marinus\n,gould/plate12.jpg,exclude"


def checks_section(results: Results) -> Section:
    blocks: list[Block] = [
        f"{counts(results.table('illustrations'))} A plate is **recovered** if its name matches "
        "nothing in today's taxonomy, and ZICE inferred the taxon from that name and the picture.",
        CORRECTIONS,
        Command(EXAMPLE),
    ]
    for title, part in {
        "Plates left out": _left_out,
        "Names to check": _names,
        "Doubted captions": _doubted,
        "The model's mistakes": _mistakes,
    }.items():
        blocks += [Heading(title), *part(results)]
    return Section("What to check", blocks)


def _left_out(results: Results) -> Iterator[Block]:
    catalogued = results.table("illustrations")
    plates = catalogued.dropna(subset="problem")
    if plates.empty:
        yield "No plate was left out."
    else:
        is_excluded = plates["notes"].eq(EXCLUDED) & ~plates["problem"].str.startswith(COPY_OF)
        plates = plates.assign(problem=plates["problem"].mask(is_excluded, EXCLUDED))
        kinds = problem_kinds(plates)
        reasons = kinds.value_counts().rename_axis("Reason").to_frame("Plates")
        reasons["What to do"] = [
            next(remedy for start, remedy in REMEDIES.items() if reason.startswith(start))
            for reason in reasons.index
        ]
        yield Table("not-used", "Why plates were left out.", reasons, max_rows=15)
        # One of each reason in turn, so that a rare one is seen too.
        turns = kinds.groupby(kinds).cumcount()
        # Of those that need nothing, one example is enough.
        turns[kinds.map(reasons["What to do"]).str.startswith("Nothing")] *= len(plates)
        rows = plates.loc[turns.sort_values(kind="stable").index]
        rows = rows[["file", "name", "source", "problem", "notes", "url"]]
        facts = {"Why": rows["problem"], "Note": rows["notes"].mask(is_excluded)}
        yield gallery(results, "left-out", "Plates that were left out.", rows, facts)
    if len(twice := catalogued.dropna(subset="other_names")):
        rows = twice.sort_values(["engraving", "file"])[
            ["file", "name", "other_names", "source", "problem"]
        ]
        caption = "Pictures that appear under two names. Correct a name that is wrong."
        yield gallery(results, "two-names", caption, rows, {"Also named": rows["other_names"]})


def _names(results: Results) -> Iterator[Block]:
    file = results.files["to_check"]
    rows = read_table(file, ["name"])
    if rows.empty:
        yield "There is no name to check."
        return
    yield (
        f"`{file.name}` has the names that were recovered or still match nothing, with the most "
        "useful to check first. It has the layout of the corrections table: copy it, keep or mend "
        "the rows that you check, and delete the others."
    )
    facts = {
        "Proposed": rows["correction"].fillna("nothing yet"),
        "May be": rows["suggestions"],
        "Plates": rows["plates"],
    }
    caption = "Names to check, each with one of its plates and the chance of each suggestion."
    rows = rows.assign(file=rows["example"])
    yield gallery(results, "names-to-check", caption, rows, facts, kept_in=file.name)


def _doubted(results: Results) -> Iterator[Block]:
    rows = read_table(results.files["mislabelled"], ["file"])
    if rows.empty:
        yield "No caption is doubted."
        return
    yield (
        f"For {counted(len(rows), 'plate')}, a model that had not seen the picture all but ruled "
        "out the taxon of the caption. The caption may be wrong, the plate may show several "
        "animals, or the model may be mistaken. Correct or exclude those that are wrong."
    )
    facts = {
        "Caption's taxon": rows["labelled_taxon"],
        "Looks like": rows["suggested_taxon"] + _chance(rows["probability"]),
        "Likeliest species": rows["suggested_species"],
    }
    yield gallery(results, "mislabelled", "Doubted captions, the surest doubt first.", rows, facts)


def _mistakes(results: Results) -> Iterator[Block]:
    if not (file := results.files["model"] / "trials.parquet").exists():
        yield "The model has not been tested, since it has too few plates."
        return
    used = results.dataset.plates[["digest", "file", "name"]]
    answered = used.merge(pd.read_parquet(file).query("not inherited").dropna(subset="safe_rank"))
    wrong = answered[~answered["safe_right"].astype(bool)]
    yield (
        f"In the test above, {len(wrong):,} of {counted(len(answered), 'safe answer')} for this "
        "collection's plates disagreed with the caption."
    ) + (LOOK_OUT if len(wrong) else "")
    if len(wrong):
        columns = ["file", "name", "species", "source", "group", "labelled_taxon"]
        columns += ["safe_rank", "safe_taxon", "safe_probability", "first_guess"]
        rows = wrong.sort_values(["safe_probability", "file"], ascending=[False, True])[columns]
        facts = {
            "Caption's taxon": rows["labelled_taxon"].fillna("no " + rows["safe_rank"]),
            "Safe answer": rows["safe_taxon"] + _chance(rows["safe_probability"]),
            "First guess": rows["first_guess"],
        }
        caption = "Wrong safe answers, the surest first."
        yield gallery(results, "mistakes", caption, rows.round(3), facts)


def _chance(probabilities: pd.Series) -> pd.Series:
    """Never 100%, which no model can claim."""
    return probabilities.astype(float).clip(upper=0.99).map(" ({:.0%})".format)
