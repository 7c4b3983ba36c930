"""Write the report of a collection's study."""

from pathlib import Path

from zice.config.config import Config
from zice.report.best_section import best_section
from zice.report.dataset_section import dataset_section
from zice.report.findings import findings
from zice.report.page import write_report
from zice.report.provenance import provenance_section
from zice.report.results import Results
from zice.report.supervised_section import supervised_section
from zice.report.verification_section import verification_section
from zice.report.zero_shot_section import comparison_section, final_section

SYNTHETIC = (
    "This is the demo. Its plates, photographs and text are synthetic: a program drew and wrote "
    "them for real species. Its figures show that the workflow runs, and nothing about real plates."
)
QUOTED = "Small italic figures below ours are quoted from the ZICE paper (Stork et al.)."
OTHER_DATA = (
    "They rest on other data: 14,502 plates of the Iconographia Zoologica, with 2,702 test plates "
    "and as many candidates. Fewer candidates make the task easier, so compare patterns, not sizes."
)
SAME_DATA = (
    "They rest on the taxonomy, photographs and word vectors of 2018; the dataset's section sets"
    " those beside this run's."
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
    notice = (
        f"{SYNTHETIC if config.is_demo else ''} {QUOTED}"
        f" {SAME_DATA if config.results.name == 'zice' else OTHER_DATA}"
    )
    write_report(f"ZICE report: {results.folder.name}", notice.strip(), sections, report, parts)
