"""The starter model, fitted again without some books, so that their plates can test it."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import Bench
from zice.config.models import Tree
from zice.config.study import STARTER
from zice.labelling.final import Exemplars
from zice.labelling.fitting import fit_final_model
from zice.labelling.model import SavedModel
from zice.labelling.page_sense import PageSense
from zice.labelling.ranker import distinct_prompts
from zice.labelling.reader import ScanReader
from zice.pages.turning import Uprightness
from zice.storage.artifacts import load_matrix
from zice.storage.cache import cache_key, folder_digests
from zice.taxonomy.matching import match_names

BOOKS = [
    *("gould_birds_of_australia", "cassell_book_of_birds", "sclater_antelopes", "jordan_fishes"),
    *("furneaux_butterflies_moths", "arnold_sea_beach"),
]
TURNED = Path("results/starter/turned.npy")


def left_out_plates(bench: Bench) -> pd.DataFrame:
    """Those of `BOOKS` whose printed name means a species that the starter lists."""
    plates = pd.read_csv(bench.data / "plates/plates.csv")
    plates = plates[plates["source"].isin(BOOKS)]
    matches = match_names(plates["name"], SavedModel.load(STARTER).backbone, suggest=False)
    plates = (
        plates.reset_index(drop=True).join(matches.drop(columns="name")).dropna(subset="species")
    )
    plates["path"] = [str(bench.data / "plates" / file) for file in plates["file"]]
    return plates.sample(frac=1, random_state=0, ignore_index=True)


def left_out_model(bench: Bench) -> SavedModel:
    folder = bench.scratch / f"left-out-{cache_key(folder_digests(STARTER, bench.scratch))}"
    if not (folder / "model.json").exists():
        _refit(folder)
    return SavedModel.load(folder)


def left_out_reader(bench: Bench) -> ScanReader:
    """Neither its model nor its sense of which way is up has met `left_out_plates`."""
    reader = ScanReader(left_out_model(bench), bench.scratch)
    features, rows = load_matrix(TURNED)
    upright, turned = features[~rows["source"].isin(BOOKS)].astype(np.float32).swapaxes(0, 1)
    uprightness = Uprightness.fit(upright, turned)
    reader.sense = PageSense(reader.model.fitted.content, uprightness, reader.model.folder.name)
    return reader


def _refit(folder: Path) -> None:
    starter = SavedModel.load(STARTER)
    fitted = starter.fitted
    kept = ~fitted.exemplars.table["source"].isin(BOOKS).to_numpy()
    table = fitted.exemplars.table[kept].reset_index(drop=True)
    species = fitted.species.drop(columns="hardly_seen")
    species = species[species["listed"] | species["species"].isin(table["species"])]
    names = fitted.ranker.names
    refitted, *_ = fit_final_model(
        Exemplars(table, fitted.exemplars.features[kept]),
        species,
        Tree(sources=["hierarchy", "photographs", "names"]),
        starter.reliability,
        names.vectors[names.prompts.get_indexer(distinct_prompts(species))],
        fitted.content.subjects,
    )
    folder.mkdir(exist_ok=True)
    shutil.copy(STARTER / "backbone.parquet", folder)
    replace(starter, folder=folder).save(refitted)
