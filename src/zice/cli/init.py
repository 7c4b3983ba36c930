"""Write a short config.yaml for a folder or table of named plates, and check it."""

from argparse import ArgumentParser
from pathlib import Path

from zice.cli.options import add_cache, add_decisions
from zice.cli.scan_options import add_columns


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "plates",
        type=Path,
        metavar="PLATES",
        help="a table of `file` and `name`, or a folder whose files are named after their species",
    )
    add_columns(parser)
    add_decisions(parser, "exports of the review page to learn from; the plates then need no names")
    parser.add_argument(
        "--backbone",
        type=Path,
        metavar="FILE",
        help="GBIF's backbone.zip, if you have it; otherwise the first run fetches it",
    )
    parser.add_argument("--name", help="results go to results/NAME (named after PLATES)")
    add_cache(parser)


def main(
    plates: Path,
    columns: dict[str, str],
    decisions: list[Path],
    backbone: Path | None,
    name: str | None,
    cache: Path | None,
) -> None:
    from zice.cli.first_config import write_first_config

    print(*write_first_config(plates, columns, decisions, backbone, name, cache), sep="\n")
