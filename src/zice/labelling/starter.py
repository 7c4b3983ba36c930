"""Cut a saved model down to the starter that the package holds, and write its model card."""

import shutil
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from zice.errors import ZiceError
from zice.labelling.final import NOT_ANIMAL, PHOTOGRAPH, PLATE
from zice.labelling.model import SavedModel
from zice.labelling.quality import ANY
from zice.ranks import LINEAGE
from zice.storage.artifacts import save_compact
from zice.storage.atomic import save_text
from zice.taxonomy.backbone import Backbone

MAX_BYTES = 20_000_000
CARD = Path(__file__).parent / "assets/starter/card.md"
HEADINGS = {
    "group": "Group",
    "images": "Images",
    "candidates": "Candidates",
    "first_species": "First guess: right species",
    "first_family": "First guess: right family",
    "safe_answer": "Given a safe answer",
    "safe_order": "An order or finer",
    "safe_family": "A family or finer",
    "safe_right": "Safe answers right",
    "turned_away": "Taken for no animal",
}


def pack_starter(model: Path, note: str, folder: Path) -> None:
    """Leave out the encoder, the thumbnails, the trials, and what the backbone can spare."""
    saved = SavedModel.load(model)
    tables = (f"{name}.parquet" for name in ("backbone", "exemplars", "trials"))
    left_out = shutil.ignore_patterns(".*", "encoder", *tables)
    shutil.copytree(model, folder, ignore=left_out, dirs_exist_ok=True)
    exemplars = saved.fitted.exemplars.table.drop(columns="thumbnail")
    save_compact(pa.Table.from_pandas(exemplars), folder / "exemplars.parquet")
    taxa = _small_backbone(saved.backbone, saved.fitted.species["species"])
    save_compact(taxa, folder / "backbone.parquet", in_order=["id", "name", "genus", "accepted"])
    save_text(_card(saved, note), folder / "README.md")
    if (size := sum(file.stat().st_size for file in folder.iterdir())) > MAX_BYTES:
        raise ZiceError(f"The starter model has {size:,} bytes, past its limit of {MAX_BYTES:,}.")


def _small_backbone(backbone: Backbone, species: pd.Series) -> pa.Table:
    """Every name down to species, so that any caption is understood.

    Only higher taxa, the model's species and their synonyms keep their authors.
    """
    taxa = backbone.where(pc.scalar(True)).sort_values([*LINEAGE, "name"])
    is_own = taxa["name"].isin(species) | ~taxa["name"].str.contains(" ")
    is_own |= taxa["accepted"].isin(taxa["id"][taxa["name"].isin(species)])
    # Only subspecies need their parents. The dump's keys hardly compress, and a count does.
    taxa = taxa[is_own | (taxa["rank"] == "species")]
    keys = pd.Series([f"{number:07d}" for number in range(len(taxa))], taxa["id"].array)
    taxa = taxa.assign(
        id=keys.array,
        parent=None,
        accepted=taxa["accepted"].map(keys),
        author=taxa["author"].where(is_own),
    )
    return pa.Table.from_pandas(taxa, pq.read_schema(backbone.path), preserve_index=False)


def _card(model: SavedModel, note: str) -> str:
    exemplars, species = model.fitted.exemplars.table, model.fitted.species
    quality = pd.read_csv(model.folder / "quality.csv")
    quality = quality.loc[quality["origin"] == ANY, list(HEADINGS)].rename(columns=HEADINGS)
    counts = exemplars["kind"].value_counts()

    def credits(kind: str, columns: list[str]) -> str:
        works = exemplars[exemplars["kind"] == kind].groupby(columns).size().rename("images")
        return works.reset_index().rename(columns=str.capitalize).to_markdown(index=False)

    return CARD.read_text(encoding="utf-8").format(
        note=note,
        encoder=model.encoder.model.partition("@")[0],
        plates=counts[PLATE],
        inferred=exemplars["inferred"].sum(),
        photographs=counts[PHOTOGRAPH],
        not_animals=counts[NOT_ANIMAL],
        species=len(species),
        families=species["family"].nunique(),
        reliability=model.reliability,
        quality=quality.astype(object).fillna("").to_markdown(index=False),
        plate_credits=credits(PLATE, ["credit", "licence"]),
        not_animal_credits=credits(NOT_ANIMAL, ["credit", "licence"]),
        photograph_licences=credits(PHOTOGRAPH, ["licence"]),
    )
