"""Match a list or table of names against a GBIF backbone dump."""

from argparse import ArgumentParser
from pathlib import Path

from zice.cli.options import add_cache, add_table, put_table
from zice.storage.outputs import check_output


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "names", type=Path, metavar="NAMES", help="one a line, or a table with `name`"
    )
    parser.add_argument("--backbone", required=True, type=Path, metavar="FILE", help="backbone.zip")
    add_table(parser)
    add_cache(parser)


def main(names: Path, backbone: Path, output: Path | None, cache: Path | None) -> None:
    if output:
        check_output("match", output, [".csv"], names)
    from zice.api import match

    put_table(match(names, backbone, cache=cache), output, "match")
