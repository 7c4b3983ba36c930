"""The datasheet that lets a dataset folder stand alone."""

import pandas as pd

from zice.report.results import Results
from zice.report.summary import inputs_table, statistics, versions

FILES = """\
- `illustrations.parquet`: every catalogued image, with its match, lineage, credit and licence.
  `split` is null where it is not used, and `problem` says why. `digest` is the file's SHA-256.
  Where `outcome` is `inferred`, a model guessed the taxon from an old name and the picture, with
  `probability` and `reason`. Such a plate has no `split` and no features here.
- `classes.parquet`: one row for each species. The rows of the embeddings are in this order.
- `splits.parquet`: the split of each plate for each seed.
- `photographs.parquet`, `verification.parquet`: the other images in use.
- `features/ENCODER/KIND.npy`: float16, a row for each view; `KIND.parquet` names the rows.
- `embeddings/hierarchy.parquet`: a sparse matrix as `row, column, weight`.
- `embeddings/*.npy`: unit rows, zero where `covered` in the table beside it is false.
- `manifest.json`: the format's version and the checksums."""


def datasheet(results: Results, checksums: dict[str, str | None]) -> str:
    kinds = {"illustrations": results.dataset.plates, "photographs": results.table("photographs")}
    used = pd.concat(kinds, names=["Kind", "row"])
    licences = used.fillna({"licence": "not recorded"}).groupby(["Kind", "licence"]).size()
    about = "Synthetic: drawn by the ZICE demo. " if results.config.is_demo else ""
    about += f"{results.config.note} ".lstrip()
    name = results.config.results.name
    parts = {
        f"# Dataset `{name}`": f"{about}Features and class embeddings of zoological "
        "illustrations, for zero-shot learning. Species with two plates or more train; the others "
        "are halved into validation and test. Names were matched by a program, and not checked.",
        "## Inputs": _markdown(inputs_table(results)),
        "## Counts": _markdown(statistics(results)),
        "## Licences": "The images are not included. Each row names its image's credit and "
        "licence, and the taxonomy's own terms apply to the lineages (GBIF: CC BY 4.0).\n\n"
        + _markdown(licences.to_frame("Images")),
        "## Files": FILES,
        "## Versions": versions(),
        "## Checksums": _markdown(pd.Series(checksums).rename_axis("File").to_frame("SHA-256")),
    }
    return "".join(f"{title}\n\n{text}\n\n" for title, text in parts.items()).rstrip() + "\n"


def _markdown(table: pd.DataFrame) -> str:
    cells = table.reset_index().astype("str").fillna("-").replace(r"\s+", " ", regex=True)
    cells = cells.replace(r"([|<>\[\]\\])", r"\\\1", regex=True)
    return cells.to_markdown(index=False, disable_numparse=True)
