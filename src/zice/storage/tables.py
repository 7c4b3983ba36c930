"""Tables and lists as people save and type them, and CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

import pandas as pd

from zice.errors import ZiceError
from zice.storage.headers import FORMULA_START, GUARDED, Header, HeaderSearch, Row, column_name

WORKBOOKS = {".xlsx", ".xlsm"}
TABLE_SUFFIXES = {".csv", ".tsv", ".parquet", ".xls", ".ods", ".numbers", *WORKBOOKS}
MISQUOTED = [""]

type Table = Path | pd.DataFrame


class NoHeader(ZiceError):
    """A file has no row that names the required columns."""


def read_text(path: Path) -> str:
    import ftfy  # slow to import, and most commands read no text

    text, _ = ftfy.guess_bytes(path.read_bytes())
    if "\0" in text:
        raise ZiceError(f"{path} is not a text file. Save it as UTF-8.")
    return text.replace("\N{BYTE ORDER MARK}", "")


def read_lines(path: Path) -> list[str]:
    """The entries of a plain list, without blank lines and `#` comments."""
    lines = (line.strip() for line in read_text(path).splitlines())
    return [line for line in lines if line.strip(",;") and not line.startswith("#")]


def read_table(
    path: Path, *required: Sequence[str], roles: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """Read CSV, TSV, xlsx or Parquet as text, with lower-case column names and null for blanks.

    Each of `required` lists columns of which at least one must be there. The header is the
    first row that has them, which also settles the separator and skips any title above it.
    With `roles`, even none, the table is a library's catalogue: see `find_roles`.
    """
    search = HeaderSearch(path, required, roles)
    try:
        headed = ((header, rows) for rows in _readings(path) if (header := search.find(rows)))
        # Any separator fits a table of one column, so of text only the first reading counts.
        limit = None if path.suffix.lower() in WORKBOOKS else 1
        tables = [_tabulate(path, header, rows) for header, rows in islice(headed, limit)]
    except (ValueError, KeyError, zipfile.BadZipFile) as error:
        raise ZiceError(f"{path} cannot be read as a {path.suffix} table: {error}") from error
    if not tables:
        raise NoHeader(search.failure())
    if len(tables) > 1:
        raise ZiceError(f"{path} has several sheets with {search.wanted}. Keep one.")
    return tables[0]


def given_table(table: Table, *required: Sequence[str]) -> pd.DataFrame:
    """As `read_table`, which a DataFrame has been through already."""
    if isinstance(table, Path):
        return read_table(table, *required)
    for names in required:
        if not set(names) & set(table):
            raise ZiceError(f"The table has no column `{names[0]}`.")
    cells = _unguarded(table.astype("str").rename(columns=str))
    return cells.mask(cells == "").reset_index(drop=True)


def beside(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """Our columns, then the user's, row by row. One of the same name gets `given_` before it."""
    names: dict[str, str] = {}
    for column in ours.columns.intersection(theirs.columns):
        names[column] = column
        while names[column] in {*ours, *theirs}:
            names[column] = f"given_{names[column]}"
    return ours.join(theirs.rename(columns=names).set_axis(ours.index))


def replace_in_cells(table: pd.DataFrame, pattern: str, replacement: str) -> pd.DataFrame:
    """For a table of text. `DataFrame.replace` would call Python for each cell."""
    return table.apply(lambda cells: cells.str.replace(pattern, replacement, regex=True))


def to_csv(table: pd.DataFrame, header: bool = True) -> str:
    """CSV in which a cell that a spreadsheet would run as a formula starts with an apostrophe."""
    guarded = table.copy()
    for column in table.select_dtypes(["str", "object"]):
        cells = table[column].astype("str")
        guarded[column] = cells.mask(cells.str.match(f"'*{FORMULA_START}"), "'" + cells)
    guarded = guarded.rename(columns=lambda name: re.sub(f"^(?='*{FORMULA_START})", "'", str(name)))
    return guarded.to_csv(index=False, header=header, lineterminator="\r\n")


def _unguarded(table: pd.DataFrame) -> pd.DataFrame:
    """Undo the guard of `to_csv`, so that our own exports read back as they were."""
    return replace_in_cells(table, GUARDED, r"\1")


def _readings(path: Path) -> Iterator[Iterator[Row]]:
    """The ways to cut a file into rows: one for each sheet, or for each likely separator."""
    suffix = path.suffix.lower()
    if suffix in {".xls", ".ods", ".numbers"}:
        raise ZiceError(f"{path}: save this workbook as .xlsx or .csv.")
    if suffix == ".parquet":
        frame = pd.read_parquet(path)
        yield enumerate([list(frame.columns), *_cells(frame)], 1)
    elif suffix in WORKBOOKS:
        yield from (enumerate(_cells(sheet), 1) for sheet in _sheets(path))
    else:
        text = read_text(path)
        yield from (_split(text, separator) for separator in ",;\t|")


def _sheets(path: Path) -> Iterable[pd.DataFrame]:
    """A workbook's sheets, in which every row of a merged cell has its value."""
    # Imported late: few tables are workbooks.
    from openpyxl import load_workbook

    book = load_workbook(path, data_only=True)
    for sheet in book.worksheets:
        # Unmerging searches all merged areas, so it is given one at a time.
        merged, sheet.merged_cells = list(sheet.merged_cells), type(sheet.merged_cells)()
        for area in merged:
            sheet.merged_cells.add(area)
            sheet.unmerge_cells(area.coord)
            for row, column in area.left:
                sheet.cell(row, column, area.start_cell.value)
    return pd.read_excel(
        book, sheet_name=None, header=None, dtype=str, keep_default_na=False, engine="openpyxl"
    ).values()


def _cells(frame: pd.DataFrame) -> list[list[str]]:
    return frame.astype("str").fillna("").to_numpy().tolist()


def _split(text: str, separator: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            yield line, next(reader)
        except csv.Error:
            # Between tabs, a quotation mark is more often text than quoting.
            is_text = separator == "\t" and reader.line_num == line
            yield line, lines[line - 1].split("\t") if is_text else MISQUOTED
        except StopIteration:
            return


def _tabulate(path: Path, found: Header, rows: Iterator[Row]) -> pd.DataFrame:
    header, as_typed = found.names, [column_name(cell) for cell in found.cells]
    named = [name for name in header if name]
    if repeated := {name for name in named if named.count(name) > 1}:
        raise ZiceError(f"{path} has more than one column `{min(repeated)}`.")
    width = max(position for position, name in enumerate(header, 1) if name)
    body = []
    for line, raw in rows:
        if raw is MISQUOTED:
            raise ZiceError(f"{path}, line {line}: a quotation mark is unclosed or inside a cell.")
        cells = [cell.strip() for cell in raw]
        if any(cells[len(header) :]):
            raise ZiceError(
                f"{path}, line {line}: {len(cells)} cells under {width} column names "
                f"({', '.join(cells)}). Put quotation marks around text that holds the separator."
            )
        if any(cells) and not all(
            column_name(a) == b for a, b in zip(cells, as_typed, strict=False)
        ):
            body.append((cells + [""] * width)[:width])
    table = _unguarded(pd.DataFrame(body, columns=header[:width], dtype="str")[named])
    table = table.assign(**{role: table[column] for role, column in found.copies.items()})
    return table.mask(table == "")
