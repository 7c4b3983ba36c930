"""The check on a file that the user names as an output."""

import os
from pathlib import Path

from zice.errors import ZiceError
from zice.storage.ownership import check_replaceable


def check_output(command: str, output: Path, suffixes: list[str], *inputs: Path | None) -> None:
    """Refuse now what would fail, or destroy a file of the user's, after the work is done."""
    if output.suffix.lower() not in suffixes or output.is_dir():
        raise ZiceError(f"The output {output} must be a {' or '.join(suffixes)} file.")
    if output.resolve() in [path.resolve() for path in inputs if path]:
        raise ZiceError(f"The output {output} is also an input. Choose another name.")
    check_replaceable(output, command)
    output.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(output.parent, os.W_OK):
        raise ZiceError(f"The output {output} is in a folder that may not be written to.")
