"""Merge the review page's decisions, and find the images that they are about."""

from pathlib import Path

from zice.config.study import STARTER
from zice.labelling.decisions.acts import NAMINGS
from zice.labelling.decisions.lessons import lessons, named_plates
from zice.labelling.decisions.to_check import problem_table, report
from zice.storage.artifacts import save_table
from zice.storage.atomic import save_text
from zice.storage.tables import to_csv
from zice.taxonomy.backbone import Backbone


def run(
    tables: list[Path],
    folders: list[Path],
    cache: Path,
    named: Path,
    rejected: Path,
    to_check: Path,
) -> None:
    # The collection's own backbone may be built from these very names, so it comes too late.
    table, problems = lessons(tables, folders, Backbone(STARTER / "backbone.parquet"), cache)
    save_table(named_plates(table), named)
    save_table(table[~table["decision"].isin(NAMINGS)], rejected)
    save_text(to_csv(problem_table(problems)), to_check)
    report(problems, to_check)
