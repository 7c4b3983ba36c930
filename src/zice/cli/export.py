"""Write labels and review decisions as Darwin Core."""

from argparse import ArgumentParser
from pathlib import Path

from zice.cli.options import add_decisions, add_model


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("labels", type=Path, nargs="+", metavar="LABELS.csv")
    add_decisions(parser, "from the review page; any number, in any order")
    parser.add_argument(
        "--output",
        required=True,
        type=Path,
        metavar="FILE",
        help=".csv for a table, .zip for an archive",
    )
    add_model(parser)
    about = parser.add_argument_group("to describe the dataset, as GBIF needs")
    about.add_argument("--title", metavar="TEXT")
    about.add_argument("--publisher", metavar="INSTITUTION")
    about.add_argument("--licence", "--license", help="of the records: CC0, CC-BY or CC-BY-NC")
    about.add_argument("--contact", metavar="'NAME <EMAIL>'", help="also cited as the author")
    about.add_argument("--description", metavar="TEXT", help="optional")


def main(
    labels: list[Path], decisions: list[Path], model: Path | None, output: Path, **about: str | None
) -> None:
    from zice.api import export

    export(labels, output, decisions=decisions, model=model, **about)
