"""One HTML file that needs no network, and a folder with its tables and figures as files."""

import posixpath
import re
from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from zice.report.html.exhibit import Exhibit
from zice.report.html.text import as_html, as_plain, breakable
from zice.storage.atomic import save_text

FOLDER = "report"  # beside the page


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Command:
    text: str


@dataclass(frozen=True)
class Listing:
    """Preformatted text, folded away until it is clicked."""

    title: str
    text: str


# A string is a paragraph in the markup of `text.py`, and a list is set as bullet points.
Block = str | list[str] | Heading | Command | Listing | Exhibit


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]

    @property
    def anchor(self) -> str:
        return "section-" + "-".join(re.findall(r"\w+", self.title.lower()))


@dataclass(frozen=True, kw_only=True)
class Report:
    title: str
    about: str
    notice: str
    paper: str  # the short citation of the paper that it follows
    parts: dict[str, list[Section]]  # by title

    def write(self, page: Path, folder: Path) -> None:
        """The files in `folder` must end up in `FOLDER`, where the page's links look for them."""
        sections = [section for part in self.parts.values() for section in part]
        counts: Counter[str] = Counter()
        labels, files = {}, {}
        for block in (block for section in sections for block in section.blocks):
            if isinstance(block, Exhibit):
                counts[block.kind] += 1
                labels[block.name] = f"{block.kind} {counts[block.kind]}"
                files[block.name] = block.save(folder, self.paper)
        templates = Environment(
            loader=FileSystemLoader(Path(__file__).parent / "assets/page"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
        )
        templates.filters |= {
            "marked": partial(as_html, labels=labels),
            "plain": as_plain,
            "breakable": breakable,
            "kind": lambda block: type(block).__name__,
            "saved": lambda file: posixpath.normpath(f"{FOLDER}/{file}"),
        }
        template = templates.get_template("page.html")
        save_text(template.render(report=self, labels=labels, files=files), page)
