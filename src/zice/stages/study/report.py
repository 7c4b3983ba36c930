"""Write the report of a collection's study."""

from pathlib import Path

from zice.config.config import Config
from zice.report.html.page import write_report
from zice.report.results import Results
from zice.report.sections.best import best_section
from zice.report.sections.dataset import dataset_section
from zice.report.sections.findings import findings
from zice.report.sections.provenance import provenance_section
from zice.report.sections.supervised import supervised_section
from zice.report.sections.verification import verification_section
from zice.report.sections.zero_shot import comparison_section, final_section

SYNTHETIC = (
    "This is the demo. Its plates, photographs and text are synthetic: a program drew and wrote "
    "them for real species. Its figures show that the workflow runs, and nothing about real plates."
)
QUOTED = (
    "Small italic figures below ours are quoted from the ZICE paper (Stork et al.). They rest on "
    "its own data, with 2,702 test plates; the dataset's section sets those beside this run's. "
    "Fewer candidates make the task easier, so where the data differ, compare patterns, not sizes."
)


def run(config: Config, report: Path, parts: Path) -> None:
    results = Results(config.results, config)
    sections = [
        findings(results),
        dataset_section(results),
        supervised_section(results),
        comparison_section(results),
        final_section(results),
        verification_section(results),
        best_section(results),
        provenance_section(config, results.folder / "timings"),
    ]
    notice = " ".join(filter(None, [SYNTHETIC * config.is_demo, config.note, QUOTED]))
    write_report(f"ZICE report: {results.folder.name}", notice, sections, report, parts)
