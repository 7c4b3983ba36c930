"""Turn dates back into ISO form after a spreadsheet has saved them in its own."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import Path

import pandas as pd

from zice.errors import ZiceError

ISO = re.compile(r"\d{4}(-\d\d){0,2}(T[\d:.+Z-]+)?")
TIME = re.compile(r",? \d\d?:\d\d.*")
SERIAL = re.compile(r"(\d{5})([.,]\d+)?")
SERIAL_START = date(1899, 12, 30)
YEARS = ("%Y", "%y")
CLEAR = ["%Y %m %d"] + [
    f"{start} {year}" for start in ("%d %b", "%d %B", "%b %d", "%B %d") for year in YEARS
]
DAY_FIRST = [f"%d %m {year}" for year in YEARS]
MONTH_FIRST = [f"%m %d {year}" for year in YEARS]


def iso_dates(cells: pd.Series, path: Path) -> pd.Series:
    """A column's dates in ISO form. One `13/03/2027` settles what `01/03/2027` means."""
    options = {cell: _options(cell) for cell in cells.dropna().unique()}
    shown = {order for found in options.values() if len(found) == 1 for order in found}
    dates = {}
    for cell, found in options.items():
        days = {day for order, day in found.items() if order in shown} or set(found.values())
        if len(days) != 1:
            problem = f"could be {' or '.join(sorted(days))}" if days else "cannot be read"
            raise ZiceError(f"{path}: the date `{cell}` {problem}. Write dates as YYYY-MM-DD.")
        dates[cell] = days.pop()
    return cells.map(dates).astype("str")


def _options(cell: str) -> dict[str, str]:
    """What a cell could mean, by the order in which it then has day and month."""
    text = TIME.sub("", cell)
    if serial := SERIAL.fullmatch(text):
        return {"clear": (SERIAL_START + timedelta(int(serial[1]))).isoformat()}
    if ISO.fullmatch(text) and len(text) != len("YYYY-MM-DD"):
        return {"clear": text}
    # With full stops, the day comes first everywhere.
    orders = {"clear": CLEAR + DAY_FIRST}
    if "." not in text:
        orders = {"clear": CLEAR, "day first": DAY_FIRST, "month first": MONTH_FIRST}
    fields, found = " ".join(re.findall(r"\w+", text)), {}
    for order, layouts in orders.items():
        for layout in layouts:
            with suppress(ValueError):
                found[order] = datetime.strptime(fields, layout).date().isoformat()
    return found
