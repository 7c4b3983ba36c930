"""One self-contained HTML file from sections of paragraphs, tables and figures."""

import re
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from zice.report.html.figure import Figure
from zice.report.html.table import Table
from zice.storage.atomic import save_text


@dataclass(frozen=True)
class Listing:
    """Preformatted text, folded away until it is clicked."""

    title: str
    text: str


Block = str | list[str] | Table | Figure | Listing  # a list is set as bullet points


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]


def write_report(
    title: str, notice: str, sections: list[Section], page: Path, folder: Path
) -> None:
    """Write the page, and into `folder` each table as CSV and LaTeX and each figure as SVG."""
    for block in (block for section in sections for block in section.blocks):
        if isinstance(block, Table | Figure):
            block.save(folder)
    loader = FileSystemLoader(Path(__file__).parent / "assets/page")
    templates = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    templates.filters["code"] = _with_code
    templates.filters["kind"] = lambda block: type(block).__name__
    html = templates.get_template("page.html").render(title=title, notice=notice, sections=sections)
    save_text(html, page)


def _with_code(text: str) -> Markup:
    """Escape text, and set what stands in backticks as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))
