"""Let the names that come with each figure inform its verdict."""

import pandas as pd

from zice.labelling.captions.meanings import checked, meanings
from zice.labelling.judge import Judge
from zice.labelling.model import SavedModel
from zice.labelling.scans import Scan


def apply_captions(scans: list[Scan], model: SavedModel, judge: Judge) -> None:
    """Set `caption` and revise `verdict` of each figure, whose picture alone has been judged."""
    named = [(scan, figure) for scan in scans if "name" in scan.record for figure in scan.figures]
    if named:
        captions = pd.DataFrame([scan.record for scan, _ in named])
        lineages = meanings(model, captions, [figure.features for _, figure in named])
        verdicts = checked([figure.verdict for _, figure in named], lineages, model.fitted.species)
        for (scan, figure), verdict in zip(named, verdicts, strict=True):
            figure.verdict, figure.caption = verdict, scan.record["name"]
