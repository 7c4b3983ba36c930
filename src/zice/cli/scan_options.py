"""The arguments that say which scans to read."""

from argparse import ArgumentParser


def add_scans(parser: ArgumentParser) -> None:
    parser.add_argument(
        "scans", nargs="+", metavar="SCAN", help="files, folders, or tables of `file` and `name`"
    )
    parser.set_defaults(columns={})
    parser.add_argument(
        "--whole", action="store_true", help="take each scan for one upright figure, with no text"
    )
