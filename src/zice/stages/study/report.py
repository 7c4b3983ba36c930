"""Write the report of a collection's study."""

from pathlib import Path

from zice.report.html.page import write_report
from zice.report.results import Results
from zice.report.sections.best import best_section
from zice.report.sections.dataset import dataset_section
from zice.report.sections.findings import findings, notice
from zice.report.sections.old_names import old_names_section
from zice.report.sections.provenance import provenance_section
from zice.report.sections.supervised import supervised_section
from zice.report.sections.verification import verification_section
from zice.report.sections.zero_shot import comparison_section, final_section


def run(results: Results, timings: Path, report: Path, parts: Path) -> None:
    config = results.config
    sections = [
        findings(results),
        dataset_section(results),
        old_names_section(results),
        supervised_section(results),
        comparison_section(results),
        final_section(results),
        verification_section(results),
        best_section(results),
        provenance_section(config, timings),
    ]
    write_report(f"ZICE report: {config.results.name}", notice(config), sections, report, parts)
