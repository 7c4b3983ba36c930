"""Find the row that heads a table, and name its columns."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from zice.errors import ZiceError
from zice.storage.roles import ROLES, advice, find_roles, squeezed

SEARCH_ROWS = 50
MAX_LISTED, MAX_LISTED_LENGTH = 60, 40
ALIASES = {"license": "licence", "filename": "file", "scientificname": "name", "link": "url"}
FORMULA_START = r"[=+\-@\t\r]"
GUARDED = f"^'('*{FORMULA_START})"
NAMES_A_FILE = re.compile(r"\w\.(jpe?g|jp2|tiff?|png|pdf|zip)(#\S*)?\s*$", re.I)

Row = tuple[int, list[str]]  # the line number, and the cells


class Header(NamedTuple):
    cells: list[str]
    names: list[str]
    copies: dict[str, str]  # the further roles of a column that has several


def column_name(cell: str) -> str:
    return re.sub(r"\s+", "_", re.sub(GUARDED, r"\1", cell.strip()).strip("#:* ").lower())


class HeaderSearch:
    """Looks through each reading of one file, and remembers what came nearest to a header."""

    def __init__(
        self, path: Path, required: Sequence[Sequence[str]], roles: Mapping[str, str] | None
    ) -> None:
        self.path, self.roles = path, roles
        self.mapped = {role: header for role, header in (roles or {}).items() if header}
        self.required = [*required, *([r] for r in self.mapped if [r] not in map(list, required))]
        self._nearest: tuple[int, int, list[str], list[Sequence[str]]] = (0, 0, [], self.required)

    @property
    def wanted(self) -> str:
        return " and ".join(
            " or ".join(f"`{self.mapped.get(name, name)}`" for name in names)
            for names in self.required
        )

    def find(self, rows: Iterator[Row]) -> Header | None:
        for _, cells in islice(rows, SEARCH_ROWS):
            # A row of data may hold a word like `Image`, but no header names a file.
            if self.roles is not None and any(map(NAMES_A_FILE.search, cells)):
                continue
            header = self._header(cells)
            present = {*header.names, *header.copies}
            if not (missing := [names for names in self.required if present.isdisjoint(names)]):
                return header
            filled = [cell.strip() for cell in cells if cell.strip()]
            # A header has no numbers, which tells it from a row that has more cells.
            words = sum(not re.search(r"\d|\.\w", cell) for cell in filled)
            near = len(self.required) - len(missing), words, filled, missing
            self._nearest = max(self._nearest, near, key=lambda one: one[:2])
        return None

    def failure(self) -> str:
        _, _, cells, missing = self._nearest
        message = f"{self.path} has no header row with {self.wanted}."
        if cells:
            listed = ", ".join(f"`{cell[:MAX_LISTED_LENGTH]}`" for cell in cells[:MAX_LISTED])
            message += f" Its headers seem to be {listed}."
        return f"{message} {advice(missing[0][0])}" if cells and self.roles is not None else message

    def _header(self, cells: list[str]) -> Header:
        names = [column_name(cell) for cell in cells]
        if self.roles is None:
            return Header(cells, [ALIASES.get(name.replace("_", ""), name) for name in names], {})
        try:
            positions = find_roles(cells, self.roles)
        except ZiceError as error:
            raise ZiceError(f"{self.path}: {error}") from error
        # A column that is only called like a role makes way for the one that has it.
        names = [f"given_{name}" if name in ROLES else name for name in names]
        copies = {}
        for role, position in positions.items():
            if names[position] in ROLES:
                copies[role] = names[position]
                continue
            # So that a header that stands twice is refused, and neither is chosen.
            key = squeezed(cells[position])
            names = [role if squeezed(c) == key else n for c, n in zip(cells, names, strict=True)]
        return Header(cells, names, copies)
