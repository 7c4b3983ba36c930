"""What the rows of `quality.csv` mean for a curator, in plain words.

Each table of rows is indexed by group, and comes under the words that say whose plates it counts.
"""

from collections.abc import Iterator

import pandas as pd

from zice.ranks import LEVELS
from zice.report.html.text import listed
from zice.taxonomy.groups import ALL_ANIMALS, GROUPS

MIN_PLATES = 20  # with fewer, an interval spans some 40 points
NONE, TOO_FEW = "none", "too few plates"
EXPECTED = {
    "species": "the species",
    "genus": "a genus or finer",
    "family": "a family or finer",
    "order": "an order or finer",
    "class": "a class, often no more,",
    "phylum": "a phylum, often no more,",
    NONE: "no safe answer, as a rule,",
}


def answer_shares(rows: pd.DataFrame) -> pd.DataFrame:
    """The plates whose safe answer ends at each rank, finest first, and those without, in %."""
    ends = {rank: rows[f"ends_at_{rank}"] for rank in reversed(LEVELS)}
    return pd.DataFrame(ends | {NONE: (100 - rows["safe_answer"]).round(1)})


def usual_answers(rows: pd.DataFrame) -> pd.Series:
    """The finest rank that at least half of each group's plates reach."""
    reached = answer_shares(rows).cumsum(axis=1).round(1) >= 50
    return reached.idxmax(axis=1).where(rows["images"] >= MIN_PLATES, TOO_FEW)


def overall(whose: str, rows: pd.DataFrame) -> str:
    total = rows.loc[ALL_ANIMALS]
    right = f", and {total['safe_right']:.0f}% of those were right" if total["safe_answer"] else ""
    return (
        f"In a test on {total['images']:,} of {whose} whose captions name a species, "
        f"{total['safe_answer']:.0f}% got a safe answer{right}. The first guess was the right "
        f"species for {total['first_species']:.0f}%."
    )


def expectations(tables: dict[str, pd.DataFrame]) -> Iterator[str]:
    """Each group is judged by the first table that has enough of its plates."""
    waiting = pd.Index(GROUPS)
    for number, (whose, rows) in enumerate(tables.items()):
        usual = usual_answers(rows[rows.index.isin(waiting) & (rows["images"] >= MIN_PLATES)])
        waiting, basis = waiting.drop(usual.index), f", going by {whose}" if number else ""
        for rank, words in EXPECTED.items():
            if groups := usual.index[usual == rank].tolist():
                yield f"Expect {words} for {listed(groups)}{basis}."
    if len(waiting):
        yield f"Too few plates were tested to say what to expect for {listed(waiting.tolist())}."


def warnings(tables: dict[str, pd.DataFrame], reliability: float) -> Iterator[str]:
    """A sentence for each group whose whole interval lies below the reliability asked for."""
    rows = pd.concat(tables, names=["whose"]).reset_index()
    for row in (
        rows[rows["safe_right_high"] < 100 * reliability].drop_duplicates("group").itertuples()
    ):
        yield (
            f"Take care with {row.group}. On {row.whose}, only {row.safe_right:.0f}% of their safe "
            f"answers were right, which falls short of {reliability:.0%} by more than chance."
        )
