"""Give each figure of each scan a ranked shortlist and a safe answer."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from zice.cli.options import add_cache, add_model, check_review
from zice.cli.scan_options import add_scans
from zice.storage.outputs import check_output


def add_arguments(parser: ArgumentParser) -> None:
    add_scans(parser)
    parser.add_argument("--output", required=True, type=Path, metavar="FILE.csv")
    parser.add_argument(
        "--top", type=int, default=5, metavar="K", help="length of the shortlist (5)"
    )
    parser.add_argument(
        "--within", metavar="TAXON", help="rank all species of a taxon that the model lists"
    )
    parser.add_argument("--candidates", type=Path, metavar="NAMES.txt", help="rank these species")
    parser.add_argument(
        "--reliability",
        type=float,
        metavar="P",
        help="of the safe answer (the model's, usually 0.9)",
    )
    parser.add_argument("--review", type=Path, metavar="FOLDER", help="also write a review page")
    add_model(parser)
    add_cache(parser)


def main(output: Path, **options: Any) -> None:
    check_output("label", output, [".csv"], options["candidates"], *map(Path, options["scans"]))
    check_review("label", options["review"])
    from zice.stages.labelling import label as stage

    stage.run(labels=output, **options)
