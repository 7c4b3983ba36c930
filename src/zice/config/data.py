"""Settings for what goes into a dataset."""

import re
from pathlib import Path
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PositiveInt,
    ValidationInfo,
    model_validator,
)

from zice.config.base import InputPath, Settings, Share, locate
from zice.storage.roles import checked_roles

Header = Annotated[str, BeforeValidator(lambda header: "" if header is None else str(header))]
Columns = Annotated[dict[str, Header], AfterValidator(checked_roles)]


def _locate_scan(path: Path, info: ValidationInfo) -> Path:
    found = re.fullmatch(r"(.+)(#page=\d+)", str(path))
    return Path(f"{locate(Path(found[1]), info)}{found[2]}") if found else locate(path, info)


ScanPath = Annotated[Path, AfterValidator(_locate_scan)]
"""An `InputPath` that may name a page."""


class Collection(Settings):
    path: InputPath | None = None
    """A table, a folder or a book. With null, there is none."""
    root: InputPath | None = None
    """Where a table's files are. Null is the table's own folder."""
    more: list[InputPath] = []
    """Further tables or folders. A table's files are in its own folder."""
    columns: Columns = Field(default={})
    """Your tables' headers, where they are not plain: {file: Negative, name: Determination}"""

    @model_validator(mode="after")
    def _has_a_first_part(self) -> Self:
        if self.more and not self.path:
            raise ValueError("give the first table or folder as `path`, and the others in `more`")
        return self

    @property
    def parts(self) -> list[Collection]:
        first = Collection(path=self.path, root=self.root, columns=self.columns)
        return [first, *(Collection(path=path, columns=self.columns) for path in self.more)]


class Illustrations(Collection):
    decisions: list[InputPath] = []
    """Tables exported by the review page. They add training plates only."""
    decided_scans: list[InputPath] = []
    """Folders in which to look for decided scans that have moved."""


class Verification(Collection):
    source: str | None = None
    """A book of the illustrations, which is then left out in a run of its own."""


class Taxonomy(Settings):
    backbone: InputPath | None = None
    """GBIF's backbone.zip. Or leave it null and set `gbif.use`."""
    corrections: InputPath | None = None
    """Your table of `name` (or `file`) and `correction`. It overrides any match."""
    follow_synonyms: bool = True
    """False keeps only plates with an accepted name, as the paper does."""
    printed_names: InputPath | None = None
    """Other plates (`file, name, printed_name`) on which to try the inference of old names."""


class Text(Settings):
    vectors: InputPath | None = None
    """Word vectors from GloVe or word2vec, as text, .bin or .gz."""
    folder: InputPath | None = None
    """Or a folder of .txt and .txt.gz files to train them on."""
    exclude: list[str] = []
    """File names to leave out, as patterns. List the illustrations' own books here."""
    dimensions: PositiveInt = 300
    epochs: PositiveInt = 10
    min_count: PositiveInt = 1
    """How often a species must be named to get a vector."""


class Split(Settings):
    seeds: list[int] = Field(default=[0, 1, 2, 3, 4], min_length=1)
    """Each seed halves the one-plate species into validation and test. The first is the main
    split.
    """
    seen_share: Share = 0.2
    """The share of training plates held out as seen test cases, in runs of their own."""
