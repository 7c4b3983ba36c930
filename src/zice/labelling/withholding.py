"""Withhold a safe answer that a person has rejected for the same picture."""

import numpy as np

from zice.images.boxes import Box
from zice.labelling.decisions.figures import MIN_OVERLAP, overlap
from zice.labelling.decisions.taxa import place_names
from zice.labelling.final import PLATE, SAME_PICTURE_COSINE
from zice.labelling.model import SavedModel
from zice.labelling.scans import Scan
from zice.sources.digests import region_box, scan_digest

REJECTED = "a person rejected this answer for this picture, or for one very like it"
SURE_COPY_COSINE = 0.97  # among 4,789 real plates, one in 25 has another species' plate this near
TIE = 0.005  # the rejected picture may be one of the plates too, stored with rounded features


def withhold_rejected(scans: list[Scan], model: SavedModel) -> None:
    """A figure counts as rejected if it is the very one, or nearly the same picture, or more like
    that picture than any plate is.
    """
    rejections = model.rejections
    if not len(rejections.table):
        return
    plates, taxa = model.fitted.exemplars.of_kind(PLATE), rejections.table["taxon"].fillna("")
    digests = rejections.table["digest"].tolist()
    rows_of_scan = taxa.groupby(list(map(scan_digest, digests))).indices
    suspects, answers = [], []
    for scan, figure in ((one, figure) for one in scans for figure in one.figures):
        verdict, likeness = figure.verdict, rejections.features @ figure.features
        # A decided box is cut closer than the figure was when labelled, so its features can differ.
        for row in rows_of_scan.get(scan.digest, ()):
            box = Box(*region_box(digests[row]) or (0, 0, *scan.size))
            if overlap(box, figure.box) >= MIN_OVERLAP:
                likeness[row] = 1
        if verdict.safe_taxon and likeness.max() >= SAME_PICTURE_COSINE:
            rival = (plates @ figure.features).max() - TIE
            least = np.clip(rival, SAME_PICTURE_COSINE, SURE_COPY_COSINE)
            suspects.append((figure, set(taxa[likeness >= least])))
            answers.append((verdict.safe_taxon, verdict.safe_rank or "", ()))
    placed = place_names(answers, model.backbone)
    for (figure, rejected), (lineage, unknown) in zip(suspects, placed, strict=True):
        # A homonym cannot be placed, and so may lie within any taxon.
        if rejected and (unknown or rejected & {"", figure.verdict.safe_taxon, *lineage}):
            figure.verdict = figure.verdict.without_safe_answer(REJECTED)
