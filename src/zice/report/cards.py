"""A list of plates as a gallery of its first rows."""

import pandas as pd

from zice.report.html.gallery import Card, Gallery
from zice.report.html.text import literal
from zice.report.results import Results

MAX_CARDS = 32
MAX_CHARACTERS = 200  # of any one text on a card


def gallery(
    results: Results,
    name: str,
    caption: str,
    rows: pd.DataFrame,
    facts: dict[str, pd.Series],
    kept_in: str = "",
) -> Gallery:
    """`rows` has each plate's `file` and `name`; `facts` has what to say of it, by label."""
    first = rows.head(MAX_CARDS)
    catalogued = results.table("illustrations").drop_duplicates("file").set_index("file")
    plates = catalogued.reindex(first["file"]).set_axis(first.index)
    credits, paths = credits_of(plates), plates["digest"].map(results.paths)
    cards = [
        Card(
            title=_short(first["name"][row]) or "No name",
            file=first["file"][row],
            facts={label: text for label, fact in facts.items() if (text := _short(fact[row]))},
            credit=_short(credits[row]),
            location=paths.dropna().get(row),
        )
        for row in first.index
    ]
    notes = credit_line(plates.head(Gallery.in_page))
    return Gallery(name, caption, cards, rows, kept_in=kept_in, notes=notes)


def credits_of(plates: pd.DataFrame) -> pd.Series:
    credit, licence = (plates[column].astype("str") for column in ("credit", "licence"))
    return credit + (" (" + licence + ")").fillna("")


def credit_line(plates: pd.DataFrame) -> str:
    lines = "; ".join(map(_short, credits_of(plates).dropna().unique()))
    return literal(f"Images: {lines}.") if lines else ""


def _short(text: str) -> str:
    if pd.isna(text):
        return ""
    return text if len(text) <= MAX_CHARACTERS else f"{text[:MAX_CHARACTERS]}…"
