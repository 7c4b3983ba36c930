"""What a collection's report says first and last."""

from zice.config.config import Config
from zice.report.html.page import Block, Command, Section
from zice.report.html.text import literal
from zice.report.papers import STORK

ABOUT = (
    "ZICE names the species in historical zoological illustrations, or **plates**, even species "
    "that it has never seen drawn. This report says how far you can trust the model that it made "
    "from this collection, and which plates need your eye. Its second part is for researchers, and "
    f"repeats the study of [{STORK}](#section-references-and-files) on these plates."
)
SYNTHETIC = (
    "This is the demo. Its plates, photographs and text are synthetic: a program drew and wrote "
    "them for real species. Its figures show that the workflow runs, and nothing about real plates."
)


def notice(config: Config) -> str:
    return " ".join(filter(None, [SYNTHETIC if config.is_demo else "", literal(config.note)]))


def label_command(config: Config) -> Command:
    model = config.results / "model"
    return Command(f"zice label scans/ --model {model} --output labels.csv --review review/")


def next_section(config: Config) -> Section:
    blocks: list[Block]
    if config.is_demo:
        blocks = [
            "The demo's model knows only the demo's drawings. To label real scans, use the starter "
            "model that comes with ZICE:",
            Command("zice label scans/ --output labels.csv --review review/"),
            "To get this report for your own named plates, give their folder or table:",
            Command("zice init FOLDER_OR_TABLE\nzice run"),
        ]
    else:
        blocks = [
            "Make the corrections of [What to check](#section-what-to-check) and run the workflow "
            "again. Then label a folder of scans, and open `review/index.html` to check them:",
            label_command(config),
        ]
    return Section("What next", blocks)
