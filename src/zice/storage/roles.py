"""Which of a library's own columns is the file, the name, and so on."""

import re
from collections.abc import Mapping

from zice.errors import ZiceError

# The headers that plainly mean each role, without spaces. An earlier group goes before a later.
HEADERS = {
    "file": ["filename", "imagefile imagefilename filepath imagepath scanfile", "image scan path"],
    "name": ["scientificname", "taxon taxonname latinname binomial speciesname", "species"],
    "url": ["imageurl imagelink imageaddress", "link", "manifest iiifmanifest manifesturl"],
    "source": ["book booktitle"],
    "credit": ["creditline attribution", "artist illustrator", "creator"],
    "licence": ["license", "rights rightsstatement usagerights"],
    "date": ["datecreated creationdate productiondate publicationdate", "year"],
    "identifier": [
        "objectnumber objectno objectid",
        "inventorynumber accessionnumber cataloguenumber catalognumber registrationnumber",
    ],
}
ROLES = tuple(HEADERS)
# Without these a table is of little use, so a doubt about them is not passed over.
ESSENTIAL = ("file", "name")


def checked_roles(columns: Mapping[str, str | None]) -> dict[str, str]:
    """The user's header for each role, or an empty one where no column is to have the role."""
    roles = {role.strip().lower().replace("license", "licence"): h for role, h in columns.items()}
    if unknown := sorted(roles.keys() - ROLES):
        raise ValueError(f"`{unknown[0]}` is no role; a column can be {', '.join(ROLES)}")
    return {role: (header or "").strip() for role, header in roles.items()}


def find_roles(header: list[str], columns: Mapping[str, str]) -> dict[str, int]:
    """The position of each role in a header. `columns` settles those that it names."""
    keys = [squeezed(cell) for cell in header]
    found = {
        role: keys.index(squeezed(wanted))
        for role, wanted in columns.items()
        if wanted and squeezed(wanted) in keys
    }
    taken = set(found.values())
    # Beside a column of genera, one of species may hold only epithets.
    free = {n: key for n, key in enumerate(keys) if n not in taken}
    free = {n: key for n, key in free.items() if key != "species" or "genus" not in keys}
    for role in (role for role in ROLES if role not in columns):
        groups = ([n for n in free if free[n] in words.split()] for words in [role, *HEADERS[role]])
        fitting = next(filter(None, groups), [])
        if len({keys[n] for n in fitting}) == 1:
            found[role] = fitting[0]
        elif fitting and role in ESSENTIAL:
            first, second = (header[n].strip() for n in fitting[:2])
            raise ZiceError(
                f"`{first}` and `{second}` could both be `{role}`. {advice(role, first)}"
            )
    return found


def squeezed(header: str) -> str:
    """A header without capitals, spaces and punctuation."""
    return re.sub(r"[\W_]", "", header.casefold()) or header.strip()


def advice(role: str, header: str = "HEADER") -> str:
    return (
        f'Say which column it is with `--column "{role}={header}"`, or in the config with '
        f"`columns: {{{role}: {header}}}`."
    )
