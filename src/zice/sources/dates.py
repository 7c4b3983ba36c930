"""Dates in ISO form, from what spreadsheets save and libraries write."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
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
CLOCK = re.compile(r"[ T](\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([AP]M)?", re.IGNORECASE)
# A year, a decade (`1840s`, `184-`) or a century (`18--`), or years up to a short one (`1840-48`).
YEAR_SPAN = re.compile(
    r"(?<!\d)(?:(?P<year>1\d{3}|20\d\d)(?:(?P<decade>'?s)|\s*[-\u2013/]\s*(?P<end>\d\d?)(?![-/.]?\d))?"
    r"|(?P<start>1\d\d?)(?P<blanks>[-ux]{1,2}))(?!\d)"
)
CENTURY = re.compile(r"(\d\d)(?:st|nd|th)(?=.*\bc(?:ent\w*)?\b)", re.IGNORECASE)
OPEN_ENDED = re.compile(r"\b(before|after|ante|post|pre|since|until)\b|[<>]", re.IGNORECASE)


def iso_dates(cells: pd.Series, path: Path | str) -> pd.Series:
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


def utc_times(cells: pd.Series, path: Path | str) -> pd.Series:
    """A column's moments in UTC, to the millisecond, in one layout that sorts as text."""
    moments: dict[str, datetime] = {}
    for cell in cells.dropna().unique():
        with suppress(ValueError):
            moments[cell] = datetime.fromisoformat(cell)
    for row, day in iso_dates(cells[~cells.isin(moments)].dropna(), path).items():
        if len(day) != len("YYYY-MM-DD"):
            raise ZiceError(f"{path}: the time `{cells[row]}` cannot be read.")
        moments[cells[row]] = datetime.fromisoformat(day) + _time_of_day(cells[row])
    in_utc = {
        cell: moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
        for cell, moment in moments.items()
    }
    texts = {cell: moment.isoformat(timespec="milliseconds") for cell, moment in in_utc.items()}
    return cells.map(texts).astype("str")


@lru_cache(1 << 14)  # the plates of a book share their date, and `strptime` is slow
def library_date(text: str) -> str:
    """A day, a month, a year or a span such as `1840/1848`. It is "" where the text gives none.

    Of a date that could be read in two ways, only what is certain is kept.
    """
    if OPEN_ENDED.search(text):
        return ""
    spans = list(map(_span, YEAR_SPAN.finditer(text)))
    spans += [(int(number) * 100 - 99, int(number) * 100) for number in CENTURY.findall(text)]
    if not (years := [year for span in spans for year in span if year <= date.today().year]):
        return ""
    if min(years) < max(years):
        return f"{min(years)}/{max(years)}"
    fields = " ".join(re.findall(r"\w+", text))
    for layout in ("%B %Y", "%b %Y", "%Y %m"):
        with suppress(ValueError):
            return datetime.strptime(fields, layout).date().isoformat()[: len("YYYY-MM")]
    days = {day[: len("YYYY-MM-DD")] for day in _options(text).values()}
    return days.pop() if len(days) == 1 and min(days).startswith(str(years[0])) else str(years[0])


def _span(found: re.Match[str]) -> tuple[int, ...]:
    if found["start"]:
        blanks = len(found["blanks"])
        whole = len(found["start"]) + blanks == len("YYYY")
        return tuple(int(found["start"] + digit * blanks) for digit in "09") if whole else ()
    year, end = found["year"], found["end"] or ""
    if found["decade"]:
        return int(year), int(year) + (99 if year.endswith("00") else 9)
    last = int(year[: len(year) - len(end)] + end)
    last += 100 * (last < int(year))
    # `1840-08` is a month. `1801-05` and `1898-02` may be too, which the span then holds.
    is_month = 0 < int(end or 0) <= 12 and last - int(year) > 12
    return int(year), int(year) if is_month else last


def _time_of_day(cell: str) -> timedelta:
    if serial := SERIAL.fullmatch(cell):
        return timedelta(float("0" + (serial[2] or "").replace(",", ".")))
    if not (clock := CLOCK.search(cell)):
        return timedelta()
    hours = int(clock[1]) % 12 + 12 * (clock[4].upper() == "PM") if clock[4] else int(clock[1])
    seconds = float((clock[3] or "0").replace(",", "."))
    return timedelta(hours=hours, minutes=int(clock[2]), seconds=seconds)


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
