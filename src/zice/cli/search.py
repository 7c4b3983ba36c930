"""Find the figures that best fit some words, or that look most like an example."""

import logging
from argparse import ArgumentParser
from pathlib import Path

from zice.cli.options import add_cache, add_model, add_table, check_review, put_table
from zice.cli.scan_options import add_scans
from zice.storage.outputs import check_output
from zice.storage.ownership import making_folder

logger = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    add_scans(parser)
    query = parser.add_mutually_exclusive_group(required=True)
    query.add_argument("--text", metavar="WORDS", help='such as "owl in flight"')
    query.add_argument("--like", metavar="FILE", help="an image to find the like of")
    parser.add_argument("--top", type=int, default=50, metavar="K", help="figures to list (50)")
    add_table(parser)
    parser.add_argument("--review", type=Path, metavar="FOLDER", help="also write a gallery")
    add_model(parser)
    add_cache(parser)


def main(
    scans: list[str],
    columns: dict[str, str],
    whole: bool,
    text: str | None,
    like: str | None,
    top: int,
    output: Path | None,
    review: Path | None,
    model: Path | None,
    cache: Path | None,
) -> None:
    if output:
        check_output("search", output, [".csv"], *map(Path, scans))
    check_review("search", review)
    from zice.labelling.labeller import open_reader
    from zice.labelling.listing import list_scans
    from zice.labelling.search import Searcher, figure_table, write_gallery

    reader = open_reader(model, cache)
    skip = filter(None, [output, review, model])
    listed, kept_columns = list_scans(scans, reader.cache, list(skip), columns)
    examples = None if like is None else list_scans(like, reader.cache)[0]
    ranking = Searcher(reader).search(listed, text, examples, top, whole)
    put_table(
        figure_table(ranking.figures, kept_columns, ranking.scores).round(6), output, "search"
    )
    if review:
        with making_folder(review, "search") as scratch:
            write_gallery(reader, ranking, whole, scratch)
    written = [str(path) for path in (output, review and review / "index.html") if path]
    logger.warning(
        "Listed the best %d of %d figures in %d scans.%s",
        len(ranking.figures),
        sum(len(scan.figures) for scan in listed),
        len(listed),
        f" See {' and '.join(written)}" if written else "",
    )
