"""The functions of `import zice`. docs/python.md has examples."""

import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from zice.arrays import Floats
from zice.config.publication import Publication
from zice.errors import ZiceError
from zice.labelling.darwin_core.exporting import export_labels
from zice.labelling.in_memory import Scans, listed_scans
from zice.labelling.labeller import Labeller, open_reader
from zice.labelling.listing import PathLike
from zice.labelling.search import Searcher, features_of, figure_table, read_figures
from zice.storage.cache import cache_folder
from zice.storage.outputs import check_output
from zice.storage.ownership import making_file
from zice.taxonomy.backbone import open_dump
from zice.taxonomy.old_names.suggestions import match_table, read_names

type Tables = PathLike | pd.DataFrame | Iterable[PathLike | pd.DataFrame]


class Model:
    """A model folder, or else the starter model, loaded once to give as `model` to many calls.

    `cache` replaces the user's cache folder.
    """

    def __init__(self, folder: PathLike | None = None, cache: PathLike | None = None) -> None:
        reader = self._reader = open_reader(_path(folder), _path(cache))
        self._searcher = Searcher(reader)
        # Choosing the candidates takes longer than labelling a scan, so the last choice is kept.
        self._labeller = lru_cache(1)(lambda *choice: Labeller(reader, *choice))

    def __repr__(self) -> str:
        return f"Model({str(self._reader.model.folder)!r})"


class Embedding(NamedTuple):
    figures: pd.DataFrame  # names the rows of `features`
    features: Floats  # (figures, d), of unit length


def label(
    scans: Scans,
    model: Model | PathLike | None = None,
    *,
    top: int = 5,
    within: str | None = None,
    candidates: Iterable[str] | None = None,
    reliability: float | None = None,
    whole: bool = False,
    columns: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """A ranked shortlist and a safe answer for each figure, with the columns of the label CSV.

    `scans` are PIL images, files, folders or catalogues, whose headers `columns` maps, as in
    `{"name": "Taxon"}`. `model` is a `Model`, a model folder, or else the starter model. `within`
    opens or narrows the candidates to a taxon of the backbone, and `candidates` are names.
    `reliability` defaults to the model's, usually 0.9. `whole` takes each scan for one figure.
    """
    if isinstance(candidates, str | os.PathLike):
        raise ZiceError("`candidates` takes a list of names, not one name or a file.")
    loaded, names = _loaded(model), None if candidates is None else tuple(candidates)
    with listed_scans(scans, loaded._reader.cache, columns) as (listed, kept_columns):
        labeller = loaded._labeller(top, within, names, reliability)
        labeller.label(listed, whole)
    return labeller.table(listed, kept_columns)


def search(
    scans: Scans,
    model: Model | PathLike | None = None,
    *,
    text: str | None = None,
    like: Scans | None = None,
    top: int = 50,
    whole: bool = False,
    columns: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """The `top` figures that best fit `text`, or look most like any figure of `like`.

    The table is that of `zice search`. The other arguments are as for `label`.
    """
    loaded = _loaded(model)
    cache = loaded._reader.cache
    with ExitStack() as files:
        listed, kept_columns = files.enter_context(listed_scans(scans, cache, columns))
        examples = None if like is None else files.enter_context(listed_scans(like, cache))[0]
        ranking = loaded._searcher.search(listed, text, examples, top, whole)
    return figure_table(ranking.figures, kept_columns, ranking.scores)


def embed(
    scans: Scans,
    model: Model | PathLike | None = None,
    *,
    whole: bool = False,
    columns: Mapping[str, str] | None = None,
) -> Embedding:
    """A table of the figures, and the encoder's features of each. Arguments are as for `label`."""
    reader = _loaded(model)._reader
    with listed_scans(scans, reader.cache, columns) as (listed, kept_columns):
        figures = read_figures(reader, listed, whole)
    return Embedding(figure_table(figures, kept_columns), features_of(figures))


def match(
    names: Iterable[str] | pd.DataFrame | PathLike,
    backbone: PathLike,
    *,
    suggestions: bool = True,
    cache: PathLike | None = None,
) -> pd.DataFrame:
    """What each name means in `backbone`, GBIF's backbone.zip: the table of `zice match`.

    `names` are a list, a table with `name`, or the path of a file that holds either. Without
    `suggestions` for the names that match nothing, it is quicker.
    """
    if isinstance(names, str) and not os.path.lexists(names):
        raise ZiceError(f"There is no file `{names}`. Give names in a list, even a single one.")
    if isinstance(names, str | os.PathLike):
        table = read_names(Path(names))
    else:
        table = names if isinstance(names, pd.DataFrame) else pd.DataFrame({"name": list(names)})
    if "name" not in table:
        raise ZiceError(f"The table has no column `name`, only {', '.join(map(str, table))}.")
    index = open_dump(Path(backbone), cache_folder(_path(cache)))
    given = table.astype({"name": "str"}).reset_index(drop=True)
    return match_table(given, index, suggestions).set_axis(table.index)


def export(
    labels: Tables,
    output: PathLike | None = None,
    *,
    decisions: Tables = (),
    model: Model | PathLike | None = None,
    title: str | None = None,
    publisher: str | None = None,
    licence: str | None = None,
    contact: str | None = None,
    description: str | None = None,
) -> pd.DataFrame:
    """The Darwin Core occurrences of labels and decisions, each one or more tables or files.

    `output` is a `.csv` for that table, or a `.zip` for an archive, which the last five arguments
    describe. `model` is the one that gave the labels.
    """
    outputs = [Path(output)] if output else []
    publication = Publication(
        title=title, publisher=publisher, licence=licence, contact=contact, description=description
    )
    labelled, decided, reader = _tables(labels), _tables(decisions), _loaded(model)._reader
    inputs = [table for table in (*labelled, *decided) if isinstance(table, Path)]
    with ExitStack() as writing:
        for file in outputs:
            check_output("export", file, [".csv", ".zip"], *inputs)
            writing.enter_context(making_file(file, "export"))
        return export_labels(labelled, decided, reader.model, publication, outputs, reader.cache)


def _loaded(model: Model | PathLike | None) -> Model:
    return model if isinstance(model, Model) else Model(model)


def _path(given: PathLike | None) -> Path | None:
    return Path(given) if given else None


def _tables(given: Tables) -> list[Path | pd.DataFrame]:
    tables = [given] if isinstance(given, str | os.PathLike | pd.DataFrame) else given
    return [table if isinstance(table, pd.DataFrame) else Path(table) for table in tables]
