"""Match a list or table of names against a GBIF backbone dump."""

import sys
from argparse import ArgumentParser
from pathlib import Path

from zice.cli.options import add_cache, check_output
from zice.storage.ownership import making_file


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "names", type=Path, metavar="NAMES", help="one a line, or a table with `name`"
    )
    parser.add_argument("--backbone", required=True, type=Path, metavar="FILE", help="backbone.zip")
    parser.add_argument(
        "--output", type=Path, metavar="FILE.csv", help="instead of standard output"
    )
    add_cache(parser)


def main(names: Path, backbone: Path, output: Path | None, cache: Path | None) -> None:
    from zice.storage.atomic import save_text
    from zice.storage.cache import cache_folder
    from zice.storage.tables import to_csv
    from zice.taxonomy.backbone import open_dump
    from zice.taxonomy.old_names.suggestions import match_table, read_names

    if output:
        check_output("match", output, [".csv"], names)
    text = to_csv(match_table(read_names(names), open_dump(backbone, cache_folder(cache))))
    if output:
        with making_file(output, "match"):
            save_text(text, output)
    else:
        sys.stdout.buffer.write(text.encode())
