"""Turn a report's LaTeX and its printed pages into text."""

import shutil
import subprocess

import pytest

A4_TEXT_WIDTH = 680  # CSS pixels between the page's margins
OVERFLOWING = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.parentNode.id)"


def run(*command, folder=None):
    if not shutil.which(command[0]):
        pytest.skip(f"needs `{command[0]}` on the PATH")
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-3000:]
    return done.stdout


def pdf_text(pdf):
    return " ".join(run("pdftotext", "-raw", pdf, "-").split())


def check_printed(report, folder):
    """No table of the open report is clipped on A4, and the PDF has each one's last column."""
    report.emulate_media(media="print")
    report.set_viewport_size({"width": A4_TEXT_WIDTH, "height": 1000})
    assert report.locator(".scroll").evaluate_all(OVERFLOWING) == []
    assert report.evaluate("document.documentElement.scrollWidth") <= A4_TEXT_WIDTH
    report.pdf(path=folder / "report.pdf", prefer_css_page_size=True)
    printed = pdf_text(folder / "report.pdf")
    last_cells = report.locator("td.number:last-child").all_inner_texts()
    assert len(last_cells) > 20 and all(" ".join(cell.split()) in printed for cell in last_cells)


def compiled(tables, folder):
    """The text of an article that holds these files. Nothing may run off its pages."""
    body = "".join(f"{file.read_text('utf-8')}\\clearpage\n" for file in tables)
    article = rf"\documentclass{{article}}\usepackage{{graphicx}}\begin{{document}}{body}"
    (folder / "article.tex").write_text(article + r"\end{document}", "utf-8")
    log = run("pdflatex", "-halt-on-error", "-no-shell-escape", "article.tex", folder=folder)
    assert "Float too large" not in log and "Overfull" not in log, log
    return pdf_text(folder / "article.pdf")
