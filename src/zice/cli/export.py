"""Write labels and review decisions as Darwin Core."""

from argparse import ArgumentParser
from pathlib import Path

from zice.cli.options import add_model, check_output
from zice.storage.ownership import making_file


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("labels", type=Path, metavar="LABELS.csv")
    parser.add_argument("--decisions", type=Path, metavar="FILE.csv", help="from the review page")
    parser.add_argument(
        "--output",
        required=True,
        type=Path,
        metavar="FILE",
        help=".csv for a table, .zip for an archive",
    )
    add_model(parser)


def main(labels: Path, decisions: Path | None, model: Path | None, output: Path) -> None:
    check_output("export", output, [".csv", ".zip"], labels, decisions)
    from zice.stages.labelling import export as stage

    with making_file(output, "export"):
        stage.run(labels, model, [output], decisions)
