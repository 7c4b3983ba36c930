"""Run the workflow in this folder. Takes Snakemake's arguments."""

import os
import sys
from argparse import ArgumentParser
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    pass


def main(arguments: list[str]) -> None:
    from zice.config.loading import project_root

    root = project_root()

    def bundled(argument: str) -> str:
        """Lets the docs' `workflow/configs/...` and `workflow/profiles/...` work in any folder."""
        option, equals, path = argument.rpartition("=")
        shipped = (
            path.startswith("workflow/") and not Path(path).exists() and (root / path).exists()
        )
        return f"{option}{equals}{root / path}" if shipped else argument

    # The last `--cores` counts, so the user's own overrides this one.
    start = [sys.executable, "-m", "snakemake", "--cores=all", f"--snakefile={root / 'Snakefile'}"]
    os.execv(sys.executable, [*start, *map(bundled, arguments)])
