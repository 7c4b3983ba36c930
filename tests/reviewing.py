"""Review pages of drawn scans, with the starter's names and verdicts that are written by hand."""

import shutil
from copy import copy
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from PIL import Image, ImageDraw

from zice.arrays import unit_rows
from zice.config.publication import Publication
from zice.config.study import STARTER
from zice.images.boxes import Box
from zice.labelling.darwin_core.exporting import export_labels
from zice.labelling.final import Exemplars
from zice.labelling.judge import UNSURE, Verdict
from zice.labelling.labeller import Labeller
from zice.labelling.model import SavedModel
from zice.labelling.reader import ScanReader
from zice.labelling.review import write_review
from zice.labelling.scans import Figure, Scan
from zice.labelling.thumbnails import jpeg_of
from zice.ranks import LINEAGE
from zice.sources.digests import image_digests
from zice.storage.tables import to_csv
from zice.taxonomy.backbone import write_backbone

SIZE = (900, 600)
LEFT, RIGHT = Box(100, 120, 300, 400), Box(500, 120, 300, 400)
SHORTLISTS = {
    "Corvidae": ["Pica pica", "Corvus corax", "Corvus corone", "Corvus frugilegus", "Alca torda"],
    "Psittaciformes": ["Psittacus erithacus", "Ara macao"],
    "Decapoda": ["Cancer pagurus"],
    "Saturnia": ["Saturnia pavonia"],
    None: ["Canis lupus"],
}
RANKS = {"Corvidae": "family", "Psittaciformes": "order", "Decapoda": "order", "Saturnia": "genus"}
GENERA = ["Saturnia", "Ardea", "Larus", "Bubo"]


@cache
def starter():
    return SavedModel.load(STARTER)


def small_labeller(folder):
    """The starter, cut down to a few names and pictured exemplars, so that its pages open fast."""
    model = starter()
    genera = [*GENERA, *(name.split()[0] for names in SHORTLISTS.values() for name in names)]
    names = model.backbone.where(pc.field("genus").isin(genera))
    above = model.backbone.with_any("name", names[list(LINEAGE[:-1])].stack().dropna())
    names = pd.concat([above, names], ignore_index=True).drop_duplicates("id")
    write_backbone([pa.Table.from_pandas(names)], "a few", folder / "backbone.parquet")
    exemplars = model.fitted.exemplars
    kept = exemplars.table["genus"].isin(genera).to_numpy()
    table = exemplars.table[kept].assign(thumbnail=jpeg_of(Image.new("RGB", (512, 400), "teal")))
    fitted = replace(
        model.fitted,
        species=model.fitted.species.query("genus in @genera").reset_index(drop=True),
        exemplars=Exemplars(table.reset_index(drop=True), exemplars.features[kept]),
    )
    small = replace(model, folder=folder)
    vars(small)["fitted"] = fitted  # as if it had been read from the folder
    return Labeller(ScanReader(small, folder / "cache"))


class Batch:
    """Scans in a folder, with their labels and their review page."""

    def __init__(self, labeller, folder):
        self.labeller, self.folder, self.scans = labeller, folder, []
        self.page, self.labels = folder / "review", folder / "labels.csv"
        self.rows = pd.Index(labeller.judge.species["species"])
        (folder / "scans").mkdir(parents=True)

    def add(self, name, *safe, boxes=(LEFT, RIGHT), content=None, record=None, **verdict):
        """A scan with a figure for each safe answer. Its pixels follow from `content` or `name`."""
        image = Image.new("RGB", SIZE, "ivory")
        ImageDraw.Draw(image).text((10, 10), content or name, "black")
        image.save(path := self.folder / "scans" / name, "JPEG")
        (digest,) = image_digests([str(path)], self.labeller.reader.cache)
        scan = Scan(file=name, location=str(path), digest=digest, size=SIZE, record=record or {})
        scan.figures = [
            Figure(number=n, box=box, rotation=0, **self.judged(taxon, verdict))
            for n, (taxon, box) in enumerate(zip(safe, boxes, strict=False), 1)
        ]
        self.scans.append(scan)
        return scan

    def judged(self, taxon, cells):
        """Figures of one taxon have similar features."""
        rows = [self.rows.get_loc(name) for name in SHORTLISTS[taxon]]
        verdict = Verdict(shortlist=rows, probabilities=[0.1] * len(rows), withheld=UNSURE)
        if taxon:
            safe = {"safe_rank": RANKS[taxon], "safe_taxon": taxon, "safe_probability": 0.95}
            verdict = replace(verdict, withheld=None, **safe)
        width = starter().fitted.exemplars.features.shape[1]
        mean, noise = (
            np.random.default_rng(seed).normal(size=width) for seed in ([0, *rows], len(self.scans))
        )
        features = unit_rows(mean + 0.5 * noise).astype(np.float32)
        return {"verdict": replace(verdict, **cells), "features": features}

    def write(self, ranking=None):
        write_review(self.labeller, self.scans, self.page, ranking)
        self.labels.write_text(to_csv(self.labeller.table(self.scans, [])))
        return self.page

    def copy_to(self, folder):
        """With a page of its own, which a test may change."""
        copied = copy(self)
        copied.scans, copied.labels = (
            list(self.scans),
            shutil.copy(self.labels, folder / "labels.csv"),
        )
        copied.page = shutil.copytree(self.page, folder / "review")
        return copied

    def published(self, *decisions):
        """The names that `zice export` gives, in the order of the scans, and who gave each."""
        table = export_labels([self.labels], decisions, self.labeller.model, Publication())
        people = table["identifiedBy"].mask(table["identifiedBy"].str.contains("ZICE"), "model")
        return list(zip(table["scientificName"], people, strict=True))
