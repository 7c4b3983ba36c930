"""The arguments that say which scans to read."""

from argparse import Action, ArgumentError, ArgumentParser, Namespace
from typing import Any

from zice.storage.roles import ROLES, checked_roles


def add_scans(parser: ArgumentParser) -> None:
    parser.add_argument(
        "scans",
        nargs="+",
        metavar="SCAN",
        help="images, PDFs, ZIPs of pages, IIIF manifests, their addresses, folders or catalogues",
    )
    add_columns(parser)
    parser.add_argument(
        "--whole", action="store_true", help="take each scan for one upright figure, with no text"
    )


def add_columns(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--column",
        action=_AddColumn,
        dest="columns",
        default={},
        metavar="ROLE=HEADER",
        help=f"which of a catalogue's columns is {', '.join(ROLES)}; give it once for each",
    )


class _AddColumn(Action):
    def __call__(
        self, parser: ArgumentParser, options: Namespace, value: Any, option: str | None = None
    ) -> None:
        role, equals, header = value.partition("=")
        if not equals:
            raise ArgumentError(self, f"`{value}` is not ROLE=HEADER, such as name=Taxon")
        try:
            added = checked_roles({role: header})
        except ValueError as error:
            raise ArgumentError(self, str(error)) from error
        if added.keys() & options.columns.keys():
            raise ArgumentError(self, f"`{role}` is given twice")
        options.columns = options.columns | added
