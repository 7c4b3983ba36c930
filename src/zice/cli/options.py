"""The options that several commands take, and the checks on where they write."""

import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING

from zice.errors import ZiceError
from zice.storage.atomic import save_text
from zice.storage.ownership import check_replaceable, making_file

if TYPE_CHECKING:
    import pandas as pd


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model", type=Path, metavar="DIR", help="results/NAME/model (the starter model)"
    )


def add_cache(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--cache", type=Path, metavar="DIR", help="instead of the user's cache folder"
    )


def add_decisions(parser: ArgumentParser, help: str) -> None:
    parser.add_argument(
        "--decisions",
        type=Path,
        action="extend",
        nargs="+",
        default=[],
        metavar="FILE.csv",
        help=help,
    )


def add_table(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--output", type=Path, metavar="FILE.csv", help="instead of standard output"
    )


def put_table(table: pd.DataFrame, output: Path | None, command: str) -> None:
    from zice.storage.tables import to_csv

    if output:
        with making_file(output, command):
            save_text(to_csv(table), output)
    else:
        sys.stdout.buffer.write(to_csv(table).encode())
        sys.stdout.flush()


def check_review(command: str, review: Path | None) -> None:
    if review:
        if review.is_file():
            raise ZiceError(f"--review {review} must be a folder.")
        check_replaceable(review, command)
