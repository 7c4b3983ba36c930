"""A whole run's report, as a reader meets it: in a browser, on a phone, on paper and as files."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
import pytest
from playwright.sync_api import expect
from printing import OVERFLOWING, check_printed, compiled
from workflows import HOSTILE

from zice.config.config import Config
from zice.report.results import Results
from zice.report.sections.findings import findings
from zice.report.sections.framing import next_section
from zice.report.summary import statistics


@pytest.fixture(scope="module")
def folder(finished_run):
    return finished_run / "results/museum"


@pytest.fixture
def report(folder, page):
    page.goto((folder / "report.html").as_uri())
    return page


@pytest.fixture
def results(folder):
    """The run, under the demo's settings."""
    files = {name: folder / f"dataset/{name}.parquet" for name in ("classes", "splits")}
    files["illustrations"] = folder / "dataset/illustrations.parquet"
    files |= {"metrics": folder / "metrics.parquet"}
    files |= {"text": folder / "dataset/embeddings/text.parquet"}
    hits = {model: folder / f"scores/{model}/predictions.parquet" for model in ("paper", "best")}
    return Results(Config(), files, hits)


def table(folder, name):
    return pd.read_csv(folder / f"report/{name}.csv", index_col=0)


def test_it_leads_with_trust_and_links_to_every_file(folder, report):
    assert report.locator("h2").all_inner_texts()[:2] == [
        "How far can I trust it for my animals?",
        "What to check",
    ]
    assert report.evaluate("[...document.images].every(i => i.naturalWidth || i.loading == 'lazy')")
    assert HOSTILE in report.inner_text("#figure4") and HOSTILE in report.inner_text("#left-out")
    assert "`" not in (text := report.inner_text("body")) and "**" not in text
    assert not re.search(r"\b(nan|NaN|None|synthetic)\b", text)
    assert "Stork, L." in text and "Bustreo, M." in text

    numbers = report.locator("figcaption > b").all_inner_texts()
    for kind in ("Table", "Figure", "List"):
        own = [number for number in numbers if number.startswith(kind)]
        assert own and own == [f"{kind} {n}" for n in range(1, len(own) + 1)]
    for name, theirs in {"table4-final": "Table 4", "figure7-family": "Figure 7"}.items():
        assert f"the paper's {theirs})" in report.inner_text(f"#{name} figcaption")

    links = set(report.locator("a").evaluate_all("all => all.map(a => a.getAttribute('href'))"))
    ids = report.locator("[id]").evaluate_all("all => all.map(e => '#' + e.id)")
    assert len(set(ids)) == len(ids) and {link for link in links if link[0] == "#"} <= set(ids)
    papers = {f"#table{n}" for n in (2, 3, 5, 6)} | {f"#figure{n}" for n in (4, 6, 8, 9)}
    assert papers | {"#verification", "#books"} <= set(ids)
    files = {file for file in (folder / "report").rglob("[!.]*") if file.is_file()}
    linked = {folder / link for link in links if not link.startswith(("#", "https://doi.org/"))}
    assert linked == files | {folder / "names_to_check.csv"}
    for kind, words in {"table": ["CSV", "LaTeX"], "figure": ["SVG", "CSV"]}.items():
        shown = report.locator(f"figure.{kind}").count()
        assert report.locator(f"figure.{kind} .files a").all_inner_texts() == words * shown


def test_on_a_phone_what_does_not_fit_says_so(report):
    report.set_viewport_size({"width": 390, "height": 800})
    assert report.evaluate("document.documentElement.scrollWidth") <= 390
    wide = report.locator(".scroll").evaluate_all(OVERFLOWING)
    assert "table2" in wide and "trust" not in wide
    cues = report.locator(".table .cue:visible")
    expect(cues).to_have_count(len(wide))
    assert cues.evaluate_all("all => all.map(cue => cue.parentNode.id)") == wide

    report.locator("#figure8 img").click()
    assert report.locator("dialog img").bounding_box()["width"] > 700


def test_on_paper_no_table_loses_a_column(report, tmp_path):
    check_printed(report, tmp_path)


def test_every_latex_table_compiles_with_its_caption_and_svg_text_is_text(folder, tmp_path):
    tables = sorted((folder / "report").glob("*.tex"))
    text = compiled(tables, tmp_path)
    assert all(f"Table {number}: " in text for number in range(1, len(tables) + 1))
    assert "quoted from Stork et al." in text
    for file in [*tables, *(folder / "report").glob("table*.csv")]:
        assert "`" not in file.read_text()
    for file in (folder / "report").glob("*.svg"):
        assert ElementTree.parse(file).find(".//{*}text") is not None


def test_the_safe_answers_add_up(folder):
    safe = table(folder, "safe-answers")
    ends, reached = safe["Answer ends here"], safe["Ends here or finer"].dropna()
    assert ends.sum() == pytest.approx(100) and reached.max() > 0
    assert reached.tolist() == pytest.approx(ends.cumsum()[:-1].tolist())


def test_the_counts_agree_and_the_lists_are_whole(folder):
    plates = pd.read_parquet(folder / "dataset/illustrations.parquet")
    used, left_out = plates.dropna(subset="split"), plates.dropna(subset="problem")
    assert used["species"].isna().any(), "a plate that is named above the species must count too"
    counts, fates = table(folder, "table2").loc["Total"], table(folder, "matching").loc["Total"]
    by_phylum = table(folder, "table5").drop("All plates")
    assert counts["Plates"] == fates["Used in the study"] == len(used)
    assert counts[["Train plates", "Validation", "Test"]].sum() == len(used)
    assert counts["Train plates"] == by_phylum["Train plates"].sum()
    assert counts["Test"] == table(folder, "best-by-group")["Test species"][1:].sum()
    assert table(folder, "sources")["This run"].iloc[0].startswith(f"{len(used)} of")
    assert fates[["Used in the study", "Recovered", "Left out"]].sum() == len(plates)

    assert table(folder, "not-used")["Plates"].sum() == len(left_out)
    assert sorted(table(folder, "left-out").index) == sorted(left_out["file"])
    trust, trials = table(folder, "trust"), pd.read_parquet(folder / "model/trials.parquet")
    assert trust["Plates tested"].iloc[0] == trust["Plates tested"][1:].sum() == len(trials)
    assert len(table(folder, "mistakes")) == (trials["safe_right"] == 0).sum() > 0


def test_a_phylum_with_no_plate_of_a_known_species_is_counted(results):
    before = statistics(results).loc["Total", "Plates"]
    plates = results.dataset.plates
    plates.loc[plates["species"].isna(), "phylum"] = "Rotifera"
    counts = statistics(results)
    assert counts.loc["Rotifera", "Species"] == 0 and counts.loc["Total", "Plates"] == before


def test_the_demo_passes_no_verdict_and_ends_with_the_next_command(results, tmp_path):
    aliases = {"paper": "concatenated", "best": "fused"}
    metrics = results.table("metrics")
    pd.concat([metrics, metrics[metrics["model"].isin(aliases)].replace(aliases)]).to_parquet(
        tmp_path / "metrics"
    )
    hits = results.predictions | {aliases[m]: file for m, file in results.predictions.items()}
    demo = Results(results.config, results.files | {"metrics": tmp_path / "metrics"}, hits)
    own = demo.config.illustrations.model_copy(update={"path": tmp_path})
    real = replace(demo, config=demo.config.model_copy(update={"illustrations": own}))
    said = {kind: str(findings(run).blocks) for kind, run in {"demo": demo, "real": real}.items()}
    assert "The paper found" in said["real"] and "The paper found" not in said["demo"]
    assert (
        "as the mean of 5 splits" in said["real"] and "claims, on the first split" in said["real"]
    )
    assert next_section(demo.config).blocks[-1].text.startswith("zice init")
