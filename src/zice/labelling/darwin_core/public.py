"""Keep the places of a library's files out of what is published."""

import re
from collections.abc import Mapping
from pathlib import PureWindowsPath

LOCAL = re.compile(
    r"""(?:^|[\s"'(\[<=,;:|])
    (?: [a-z]:[\\/] | \\\\\w | (?:~\w*|\.\.|%\w+%|\$[a-z]\w+)[\\/] | //?[^\W\d][^/]*/\S
      | ^/\d[^/]*/\S | (?<!ark:)//?\d[^/\s]*/\S*[^\W\d]  # a folder like 2019, but not "1 /2/3"
    )""",
    re.IGNORECASE | re.VERBOSE,
)
PUBLIC_ADDRESS = re.compile(
    r"""\bhttps?://(?!
        [^/\s]*@  # a login
      | (?:[\w-]+ | [\w.-]+\.(?:local|localhost|internal|lan) | \[::1\])(?![\w-]|\.\w)
      | (?:127|10|192\.168|172\.(?:1[6-9]|2\d|3[01]))(?:\.\d+){2,3}(?![\w-]|\.\w)
    )\S+""",
    re.IGNORECASE | re.VERBOSE,
)
SECRET = re.compile(
    r"""[?&;\#](?:
        [\w.-]*(?:token|secret|passw(?:or)?d|signature|credential|sess(?:ion)?[_-]?id)
      | [\w.-]*(?:api|access|auth|secret|subscription)[_-]?key\w*
      | key | wskey | sig | auth | authorization | pwd | jwt | session | ticket
    )=""",
    re.IGNORECASE | re.VERBOSE,
)
ANY_ADDRESS = re.compile(r"\w://")


def is_local(text: str) -> bool:
    """Whether it holds a path from the root of a disk or a share, or an address that is private."""
    rest = PUBLIC_ADDRESS.sub("", text)
    return bool(LOCAL.search(rest) or ANY_ADDRESS.search(rest) or SECRET.search(text))


def public_cells(record: Mapping[str, str]) -> dict[str, str]:
    return {column: cell for column, cell in record.items() if not is_local(cell)}


def file_name(file: str) -> str:
    """Without its folders, on any system, and without the query of an address."""
    return PureWindowsPath(re.sub(r"\?[^#]*", "", file) if "://" in file else file).name
