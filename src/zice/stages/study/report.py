"""Write the report of a collection: its model, its plates to check, and its study."""

from pathlib import Path

from zice.report.html.page import Report
from zice.report.papers import STORK, references_section
from zice.report.results import Results
from zice.report.sections.best import best_section
from zice.report.sections.checks import checks_section
from zice.report.sections.dataset import dataset_section
from zice.report.sections.findings import findings
from zice.report.sections.framing import ABOUT, next_section, notice
from zice.report.sections.old_names import old_names_section
from zice.report.sections.provenance import provenance_section
from zice.report.sections.supervised import supervised_section
from zice.report.sections.trust import trust_section
from zice.report.sections.verification import verification_section
from zice.report.sections.zero_shot import comparison_section, final_section


def run(results: Results, timings: Path, report: Path, parts: Path) -> None:
    config = results.config
    study = [
        findings(results),
        dataset_section(results),
        supervised_section(results),
        comparison_section(results),
        final_section(results),
        verification_section(results),
        best_section(results),
        old_names_section(results),
    ]
    last = [provenance_section(config, timings), references_section(), next_section(config)]
    Report(
        title=f"ZICE report: {config.results.name}",
        about=ABOUT,
        notice=notice(config),
        paper=STORK,
        parts={
            "For curators": [trust_section(results), checks_section(results)],
            "For researchers": study,
            "About this run": last,
        },
    ).write(report, parts)
