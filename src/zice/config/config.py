"""All settings together, and the checks that span several of them."""

from pathlib import Path
from typing import Annotated, Any, Self

from platformdirs import user_cache_path
from pydantic import Field, PositiveInt, model_validator

from zice.config.base import Slug
from zice.config.classical import CLASSICAL_MODELS, AnyMethod
from zice.config.data import Collection, Illustrations, Split, Taxonomy, Text, Verification
from zice.config.encoders import DEFAULT_ENCODERS, Encoder
from zice.config.live import Services
from zice.config.models import DEFAULT_MODELS, Training, Tree
from zice.config.publication import Publication
from zice.config.study import STARTER, Demo, Labelling, Plan, SavedModelSettings, Study
from zice.config.visen import CAPTIONER, RES101, VisenSettings

REQUIRED_MODELS = ("paper", "best", "majority")
MODELS: dict[str, AnyMethod] = {**DEFAULT_MODELS, **CLASSICAL_MODELS}


class Config(Services, VisenSettings):
    name: Slug | None = None
    """Results go to results/NAME. Null is "collection", "scans", "demo" or the benchmark's name."""
    note: str = ""
    """Shown at the top of the report and of the datasheet."""
    data: Path = Path()
    """Relative input paths below start here."""
    cache: Path | None = None
    """Downloads and image features, shared by all runs. Null is the user's cache folder."""
    illustrations: Illustrations = Illustrations()
    """Your plates: a table (CSV, TSV, xlsx, Parquet) with `name`, `file` or `url`, and optionally
    `source` (the book), `credit` and `licence`. Or a folder whose file or subfolder names hold
    the species.
    """
    taxonomy: Taxonomy = Taxonomy()
    photographs: Collection = Collection()
    """Photographs of species, given like the illustrations."""
    text: Text = Text()
    """With neither `vectors` nor `folder`, text is switched off."""
    verification: Verification = Verification()
    """An independent collection, named or not: either a `path` or a `source`."""
    split: Split = Split()
    encoders: dict[Slug, Encoder] = DEFAULT_ENCODERS
    """Only encoders that a model names are run. `inception` is an ImageNet stand-in for the
    paper's iNaturalist weights, which zice.yaml uses. `image_text` sees images and reads
    names; give it another open_clip model to try BioCLIP. `dinov2` and `fast` read no names.
    """
    shards: PositiveInt = 1
    """On a cluster: how many jobs encode the collection. Scans to label have `labelling.shards`."""
    gpu: bool = False
    """Whether the jobs that encode images or scans ask for a GPU."""
    training: Training = Training()
    """The prototypical networks, here and in a benchmark. A model's own `training` overrides
    these.
    """
    models: dict[Slug, Annotated[AnyMethod, Field(discriminator="method")]] = MODELS
    """Add an entry to train one more model. Every study needs `paper`, `best` and `majority`.
    `strict` is `best` without names, and `names_only` is the untrained image-text model.
    Those from `hierarchy` to `fused_hpl` are the paper's Table 4, and the `tree_` ones are the
    steps from `paper` to `best`. The last four are classical methods (docs/visen.md), whose
    lists of values are grids, searched on validation.
    """
    study: Study = Study()
    saved_model: SavedModelSettings = SavedModelSettings()
    """The model to label with, in results/NAME/model. The study's figures never include it."""
    labelling: Labelling = Labelling()
    publication: Publication = Publication()
    """What GBIF needs to know of the Darwin Core archive of those labels (docs/publishing.md)."""
    demo: Demo = Demo()
    """Replaces the same settings of `training` in the demo, to keep it quick."""

    @property
    def trained_encoders(self) -> list[str]:
        return [name for name, encoder in self.encoders.items() if encoder.model == CAPTIONER]

    @model_validator(mode="after")
    def _encoders_fit(self) -> Self:
        for name in self.benchmark.encoded_features:
            if name not in self.encoders:
                raise ValueError(
                    f"benchmark.features: `{name}` is not `{RES101}`, and is neither in `encoders` "
                    "nor in `benchmark.ready_features`"
                )
        trained = [self.encoders[name] for name in self.trained_encoders]
        if len({(one.view, one.whiten_paper, one.precision) for one in trained}) > 1:
            raise ValueError("encoders: those of the one captioner may differ only in `head`")
        if any(one.view == "crops" or one.library != "timm" for one in trained):
            raise ValueError("encoders: the captioner is a timm model, and does not train on crops")
        for name, model in self.models.items():
            plan = self.plan(name)
            if model.encoder in self.trained_encoders and (plan.in_depth or plan.each_source):
                raise ValueError(
                    f"models.{name}.encoder: `{model.encoder}` learns from every training plate, "
                    "but this model is also scored on held-out plates or books (`study`)"
                )
            if model.encoder in self.trained_encoders and getattr(model, "stacking", False):
                raise ValueError(
                    f"models.{name}.stacking: set it to false, since `{model.encoder}` has learnt "
                    "the plates on which the weights would be fitted"
                )
        return self

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for name, model in self.models.items():
            if model.encoder not in self.encoders:
                raise ValueError(f"models.{name}.encoder: `{model.encoder}` is not in `encoders`")
            needs_names = "names" in model.sources and not isinstance(model, Tree)
            if needs_names and not self.encoders[model.encoder].reads_names:
                raise ValueError(f"models.{name}: names need an encoder with `library: open_clip`")
        for name in (*REQUIRED_MODELS, *self.study.in_depth, *self.study.each_source):
            if name not in self.models:
                raise ValueError(f"models: the study needs the model `{name}`")
        if not isinstance(self.models["best"], Tree):
            raise ValueError("models.best.method: the model to label with must be a `tree`")
        needs_taxonomy = self.has_collection and not self.is_attribute_set
        if needs_taxonomy and not (self.taxonomy.backbone or self.supplies_taxonomy):
            raise ValueError("taxonomy.backbone: give GBIF's backbone.zip, or set `gbif.use`")
        if self.text.vectors and self.text.folder:
            raise ValueError("text: give `vectors` or `folder`, not both")
        start = self.saved_model.start_from
        if isinstance(start, Path) and start.resolve() == (self.results / "model").resolve():
            raise ValueError(
                "saved_model.start_from: this run would replace that model; copy it elsewhere, or "
                "give the run another `name`"
            )
        given = self.labelling.model
        if self.has_collection and given and given.resolve() == (self.results / "model").resolve():
            raise ValueError("labelling.model: this run fits that model; null labels with it")
        # The run would write its guesses there, and the next would take them for certain.
        table = self.taxonomy.corrections
        if table and table.resolve() == (self.results / "names_to_check.csv").resolve():
            raise ValueError("taxonomy.corrections: each run writes that file anew; name a copy")
        if self.verification.path and self.verification.source:
            raise ValueError("verification: give `path` or `source`, not both")
        return self

    @property
    def has_collection(self) -> bool:
        return bool(self.illustrations.path or self.lists_illustrations)

    @property
    def only_labels(self) -> bool:
        return bool(self.labelling.scans) and not (self.has_collection or self.is_attribute_set)

    @property
    def is_demo(self) -> bool:
        return not (self.has_collection or self.is_attribute_set or self.labelling.scans)

    @property
    def given_model(self) -> Path | None:
        """The folder of the model that labels the scans, unless the run fits that model."""
        return self.labelling.model or (STARTER if self.only_labels else None)

    @property
    def results(self) -> Path:
        real = "scans" if self.only_labels else self.benchmark.dataset or "collection"
        kind = "demo" if self.is_demo else real
        return Path("results", self.name or kind)

    @property
    def cache_folder(self) -> Path:
        return self.cache.expanduser() if self.cache else user_cache_path("zice")

    @property
    def embeddings_off(self) -> list[str]:
        on = {
            "text": self.text.vectors or self.text.folder or self.supplies_text,
            "photographs": self.photographs.path or self.supplies_photographs,
        }
        return [name for name, given in on.items() if not (given or self.is_demo)]

    @property
    def active_models(self) -> list[str]:
        """The models to fit. One whose embedding is switched off would only repeat another."""
        kept = {*REQUIRED_MODELS, "strict", *self.study.in_depth, *self.study.each_source}
        off = set(self.embeddings_off)
        return [name for name, m in self.models.items() if name in kept or not off & set(m.sources)]

    def shareable(self) -> dict[str, Any]:
        """The settings that shape results: none that is private or only about a machine."""
        private = {"cache", "contact", "shards", "gpu", "http", "publication"}
        settings = self.model_dump(mode="json", exclude=private)
        del settings["labelling"]["shards"]
        return settings

    def plan(self, model: str) -> Plan:
        in_depth = model in {"paper", "best", "strict", "names_only", *self.study.in_depth}
        return Plan(
            split_seeds=self.split.seeds,
            in_depth=in_depth,
            each_source=model in self.study.each_source,
            verification_source=self.verification.source if in_depth else None,
        )
