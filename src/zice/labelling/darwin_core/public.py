"""Keep the places of a library's files out of what is published."""

import re
from collections.abc import Mapping
from pathlib import PureWindowsPath

LOCAL = re.compile(
    r"""(?:^|[\s"'(\[=,;|])
    (?: [a-z]:[\\/] | \\\\\w | (?:~\w*|\.\.)[\\/] | //?[^\W\d][^/]*/\S | (?:file|smb|afp|nfs):/
      | \w+://(?:[^/\s]*@|localhost\b|127\.) )""",
    re.IGNORECASE | re.VERBOSE,
)


def is_local(text: str) -> bool:
    """Whether it holds a path from the root of a disk or a share, or an address with a login."""
    return bool(LOCAL.search(text))


def public_cells(record: Mapping[str, str]) -> dict[str, str]:
    return {column: cell for column, cell in record.items() if not is_local(cell)}


def file_name(file: str) -> str:
    """Without its folders, on any system, and without the query of an address."""
    return PureWindowsPath(re.sub(r"\?[^#]*", "", file) if "://" in file else file).name
