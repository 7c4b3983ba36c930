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
    parser.add_argument(
        "--no-suggestions",
        action="store_false",
        dest="suggest",
        help="skip the slow search for misprints and old names",
    )
    add_table(parser)
    add_cache(parser)


def main(
    names: Path, backbone: Path, suggest: bool, output: Path | None, cache: Path | None
) -> None:
    if output:
        check_output("match", output, [".csv"], names)
    # Not through `zice.api`, which would also load all that labelling needs.
    from zice.storage.cache import cache_folder
    from zice.taxonomy.backbone import open_dump
    from zice.taxonomy.old_names.suggestions import match_table, read_names

    table = match_table(read_names(names), open_dump(backbone, cache_folder(cache)), suggest)
    put_table(table, output, "match")
