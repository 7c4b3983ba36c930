"""Settings for the study as a whole."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PositiveFloat, PositiveInt

from zice.config.base import InputPath, Settings, Slug
from zice.config.data import Columns, ScanPath

STARTER = Path(__file__).parent.parent / "starter"


class Study(Settings):
    in_depth: list[Slug] = []
    """Models that, like `paper`, `best`, `strict` and `names_only`, get every split, held-out
    seen plates and safe answers.
    """
    each_source: list[Slug] = ["best"]
    """Models that are also fitted without each source (book) in turn."""
    tsne_iterations: int = Field(default=1000, ge=250)
    """The paper has 5000."""
    tsne_perplexity: PositiveFloat = 30
    """The paper has 100."""
    tuning_trials: PositiveInt = 20


def _as_list(given: object) -> object:
    return given if isinstance(given, list) else [] if given is None else [given]


class Labelling(Settings):
    scans: Annotated[list[ScanPath], BeforeValidator(_as_list)] = []
    """Folders, files, books or catalogues for `all` to label, into results/NAME/labels/. With no
    illustrations, the run does only this.
    """
    model: InputPath | None = None
    """A saved model's folder to label with. Null is the model that this run fits on your
    illustrations, or the starter if there are none.
    """
    shards: PositiveInt = 1
    """On a cluster: how many jobs share the scans. A new number encodes and fits nothing again."""
    columns: Columns = Field(default={})
    """The catalogues' headers, as for a collection."""
    whole: bool = False
    """Take each scan for one upright figure, with no text."""
    reliability: float = Field(default=0.9, gt=0, lt=1)
    """How often a safe answer must be right, at each rank."""
    top: PositiveInt = 5
    """This and the next two are as the options of `zice label`."""
    within: str | None = None
    candidates: InputPath | None = None


class SavedModelSettings(Settings):
    start_from: Annotated[
        Literal["starter"] | InputPath | None, Field(union_mode="left_to_right")
    ] = "starter"
    """The model that your plates add to: `starter`, a model folder, or null for none. It must have
    the encoder of `best`; with another encoder, the starter is left out.
    """
    wide_candidates: bool = False
    """Choose among tens of thousands of the backbone's species, not only the pictured ones. The
    starter does so already. Their names take from 15 minutes to an hour to encode, once.
    """
    not_animals: InputPath | None = None
    """A folder or table of images without an animal, such as plants and maps, to learn from."""


class Demo(Settings):
    seeds: PositiveInt = 2
    dimensions: PositiveInt = 256


class Plan(Settings):
    """The part of the settings that decides which runs one model gets."""

    split_seeds: list[int]
    in_depth: bool
    each_source: bool
    verification_source: str | None
