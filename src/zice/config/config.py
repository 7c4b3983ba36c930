"""All settings together, and the checks that span several of them."""

from pathlib import Path
from typing import Annotated, Any, Self

from platformdirs import user_cache_path
from pydantic import Field, PositiveInt, model_validator

from zice.config.base import Slug
from zice.config.benchmark import Benchmarks
from zice.config.classical import AnyMethod
from zice.config.data import Collection, Illustrations, Split, Taxonomy, Text, Verification
from zice.config.encoders import Encoder
from zice.config.live import LiveSources
from zice.config.models import Training, Tree
from zice.config.study import Demo, Labelling, Plan, Study

REQUIRED_MODELS = ("paper", "best", "majority")


class Config(LiveSources, Benchmarks):
    name: Slug | None = None
    note: str = ""
    data: Path = Path()
    cache: Path | None = None
    illustrations: Illustrations = Illustrations()
    taxonomy: Taxonomy = Taxonomy()
    photographs: Collection = Collection()
    text: Text = Text()
    verification: Verification = Verification()
    split: Split = Split()
    encoders: dict[Slug, Encoder]
    shards: PositiveInt = 1
    gpu: bool = False
    training: Training = Training()
    models: dict[Slug, Annotated[AnyMethod, Field(discriminator="method")]]
    study: Study = Study()
    labelling: Labelling = Labelling()
    demo: Demo = Demo()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for name, model in self.models.items():
            if model.encoder not in self.encoders:
                raise ValueError(f"models.{name}.encoder: `{model.encoder}` is not in `encoders`")
        for name in (*REQUIRED_MODELS, *self.study.in_depth, *self.study.each_source):
            if name not in self.models:
                raise ValueError(f"models: the study needs the model `{name}`")
        if not isinstance(self.models["best"], Tree):
            raise ValueError("models.best.method: the model to label with must be a `tree`")
        needs_taxonomy = not (self.is_demo or self.is_benchmark)
        if needs_taxonomy and not (self.taxonomy.backbone or self.supplies_taxonomy):
            raise ValueError("taxonomy.backbone: give GBIF's backbone.zip, or set `gbif.use`")
        if self.text.vectors and self.text.folder:
            raise ValueError("text: give `vectors` or `folder`, not both")
        if self.verification.path and self.verification.source:
            raise ValueError("verification: give `path` or `source`, not both")
        return self

    @property
    def is_demo(self) -> bool:
        return not (self.illustrations.path or self.lists_illustrations or self.is_benchmark)

    @property
    def results(self) -> Path:
        return Path("results", self.name or ("demo" if self.is_demo else "collection"))

    @property
    def cache_folder(self) -> Path:
        return self.cache.expanduser() if self.cache else user_cache_path("zice")

    @property
    def sources_off(self) -> list[str]:
        on = {
            "text": self.text.vectors or self.text.folder or self.supplies_text,
            "photographs": self.photographs.path or self.supplies_photographs,
        }
        return [source for source, given in on.items() if not (given or self.is_demo)]

    @property
    def active_models(self) -> list[str]:
        """Without one of its sources a model of the grid would only repeat another, so it goes."""
        kept = {*REQUIRED_MODELS, *self.study.in_depth, *self.study.each_source}
        off = set(self.sources_off)
        return [name for name, m in self.models.items() if name in kept or not off & set(m.sources)]

    def shareable(self) -> dict[str, Any]:
        """The settings that shape results: none that is private or only about a machine."""
        return self.model_dump(mode="json", exclude={"cache", "contact", "shards", "gpu", "http"})

    def plan(self, model: str) -> Plan:
        in_depth = model in {"paper", "best", *self.study.in_depth}
        return Plan(
            split_seeds=self.split.seeds,
            in_depth=in_depth,
            each_source=model in self.study.each_source,
            verification_source=self.verification.source if in_depth else None,
        )
