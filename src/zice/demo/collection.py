"""A synthetic collection in the forms that users bring: tables, images, a backbone and text."""

import zipfile
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import pandas as pd
import yaml

from zice.demo.drawing import Traits, draw_animal, seeded
from zice.ranks import LEVELS
from zice.sources.backbone_dump import TAXON_COLUMNS

PAPERS = {
    "white_book": (255, 255, 255),
    "cream_book": (250, 240, 215),
    "grey_book": (225, 225, 220),
}
CREDIT = {"credit": "Drawn by the ZICE demo", "licence": "CC0"}
SYNONYMS = {"Felis leo": "Panthera leo", "Papilio atalanta": "Vanessa atalanta"}
# Captions as old books print them; the last is a misprint.
CAPTIONS = {
    "Panthera leo": "Felis leo",
    "Vanessa atalanta": "Papilio Atalanta Linn.",
    "Fringilla coelebs": "Fringilla cœlebs",
    "Larus canus": "Larus sp.",
    "Conus striatus": "Conus striatis",
}

Lineage = tuple[str, ...]


def demo_lineages() -> list[Lineage]:
    groups = yaml.safe_load((Path(__file__).parent / "assets/collection/species.yaml").read_bytes())
    return [
        (*higher.split("/"), family, name.split()[0], name)
        for higher, families in groups.items()
        for family, names in families.items()
        for name in names
    ]


def write_demo(folder: Path, lineages: list[Lineage] | None = None) -> None:
    lineages = lineages or demo_lineages()
    for name in ("plates", "photographs", "text"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    plates = [row for lineage in lineages for row in _plates(folder, lineage)]
    photographs = [row for lineage in lineages for row in _photographs(folder, lineage)]
    pd.DataFrame(plates).to_csv(folder / "illustrations.csv", index=False)
    pd.DataFrame(photographs).to_csv(folder / "photographs.csv", index=False)
    text = "\n\n".join(paragraph for lineage in lineages for paragraph in _paragraphs(lineage))
    (folder / "text/natural_history.txt").write_text(text, encoding="utf-8")
    write_backbone(folder / "backbone.zip", lineages)


def write_backbone(path: Path, lineages: list[Lineage]) -> None:
    rows: dict[str, dict[str, str]] = {}
    for lineage in lineages:
        above = {"kingdom": "Animalia", "status": "accepted"}
        for rank, name in zip(LEVELS, lineage, strict=True):
            if name:
                above[rank] = name
                rows[name] = above | {"id": name, "name": name, "rank": rank}
    for old, name in SYNONYMS.items():
        if name in rows:
            rows[old] = rows[name] | {"id": old, "name": old, "status": "synonym", "accepted": name}
    table = pd.DataFrame(rows.values(), columns=list(TAXON_COLUMNS.values()))
    with zipfile.ZipFile(path, "w") as archive:
        taxa = table.set_axis(list(TAXON_COLUMNS), axis=1).to_csv(sep="\t", index=False)
        archive.writestr(zipfile.ZipInfo("Taxon.tsv"), taxa)


def _plates(folder: Path, lineage: Lineage) -> Iterator[dict[str, str]]:
    species, random = lineage[-1], seeded("plates", lineage)
    for number in range(random.choice([1, 3, 4], p=[0.6, 0.25, 0.15])):
        source, file = str(random.choice(list(PAPERS))), f"plates/{species} {number}.jpg"
        plate = draw_animal(Traits.of(lineage), PAPERS[source], random)
        plate.save(folder / file, quality=85)
        row = {"file": file, "name": CAPTIONS.get(species, species), "source": source, **CREDIT}
        yield row
        if random.random() < 0.03:
            plate.resize((360, 360)).save(
                folder / (reprint := file.replace(".jpg", " reprint.png"))
            )
            yield row | {"file": reprint}


def _photographs(folder: Path, lineage: Lineage) -> Iterator[dict[str, str]]:
    random = seeded("photographs", lineage)
    if random.random() < 0.5:
        file, (red, green, blue) = f"photographs/{lineage[-1]}.jpg", random.integers(90, 190, 3)
        draw_animal(Traits.of(lineage), (red, green, blue), random).save(folder / file, quality=85)
        yield {"file": file, "name": lineage[-1], **CREDIT}


def _paragraphs(lineage: Lineage) -> Iterator[str]:
    random = seeded("text", lineage)
    degrees = ("scarcely", "somewhat", "very")
    words = [
        degrees[int(value * len(degrees))] + trait.replace("_", "")
        for trait, value in asdict(Traits.of(lineage)).items()
    ]
    for _ in range(random.choice([0, 40], p=[0.3, 0.7])):
        yield f"The _{lineage[-1]}_ is {', '.join(random.choice(words, 5, replace=False))}."
