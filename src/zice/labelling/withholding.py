"""Withhold a safe answer that a person has rejected for the same picture."""

import numpy as np

from zice.labelling.decisions.taxa import place_names
from zice.labelling.final import PLATE, SAME_PICTURE_COSINE
from zice.labelling.model import SavedModel
from zice.labelling.scans import Figure

REJECTED = "a person rejected this answer for this picture, or for one very like it"
SURE_COPY_COSINE = 0.97  # among 4,789 real plates, one in 25 has another species' plate this near
TIE = 0.005  # the rejected picture may be one of the plates too, stored with rounded features


def withhold_rejected(figures: list[Figure], model: SavedModel) -> None:
    """A picture counts as rejected if it is nearly the same, or more like it than any plate is."""
    rejections = model.rejections
    if not len(rejections.table):
        return
    plates, taxa = model.fitted.exemplars.of_kind(PLATE), rejections.table["taxon"].fillna("")
    suspects, answers = [], []
    for figure in figures:
        verdict, likeness = figure.verdict, rejections.features @ figure.features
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
