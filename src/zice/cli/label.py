"""Give each figure of each scan a ranked shortlist and a safe answer."""

from argparse import ArgumentParser
from pathlib import Path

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


def main(
    scans: list[str],
    output: Path,
    model: Path | None,
    review: Path | None,
    cache: Path | None,
    top: int,
    within: str | None,
    candidates: Path | None,
    reliability: float | None,
    whole: bool,
    columns: dict[str, str],
) -> None:
    check_output("label", output, [".csv"], candidates, *map(Path, scans))
    check_review("label", review)
    from zice.labelling.labeller import Labeller, open_reader
    from zice.labelling.listing import list_scans
    from zice.labelling.writing import write_labels
    from zice.storage.tables import read_lines

    reader = open_reader(model, cache)
    skip = [output, *filter(None, [model, review, candidates])]
    listed, kept_columns = list_scans(scans, reader.cache, skip, columns)
    names = read_lines(candidates) if candidates else None
    labeller = Labeller(reader, top, within, names, reliability)
    write_labels(labeller, listed, kept_columns, whole, output, review)
