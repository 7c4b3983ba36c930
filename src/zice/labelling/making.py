"""Make the model folder from a collection's exemplars."""

import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path

from zice.config.encoders import Encoder
from zice.config.models import Tree
from zice.config.study import SavedModelSettings
from zice.embeddings.text_tower import TextTower
from zice.labelling import building
from zice.labelling.base_model import base_model, encoder_key
from zice.labelling.content import PROMPTS
from zice.labelling.final import PLATE, Exemplars
from zice.labelling.fitting import MIN_CALIBRATION_PLATES, fit_final_model
from zice.labelling.model import SavedModel, compress_names
from zice.labelling.quality import quality_table, summary
from zice.labelling.ranker import distinct_prompts
from zice.labelling.rejections import Rejections
from zice.models.tree.folds import FOLDS
from zice.storage.artifacts import save_table
from zice.storage.atomic import save_text
from zice.storage.tables import to_csv
from zice.taxonomy.backbone import Backbone, write_backbone
from zice.taxonomy.placing import in_backbone, with_species

UNCALIBRATED = (
    f"It gives no safe answers: fewer than {MIN_CALIBRATION_PLATES} captioned plates are too few "
    "to measure how far it can be trusted."
)
FEW_BOOKS = (
    f"Its plates name fewer than {FOLDS} books in `source`, so these figures hold for those books. "
    "On others it may do worse."
)


@dataclass(frozen=True, kw_only=True)
class ModelMaker:
    tree: Tree
    settings: SavedModelSettings
    encoder: Encoder
    weights: Path
    backbone: Backbone
    cache: Path
    rejections: Rejections = field(default_factory=Rejections)

    def make(self, own: Exemplars, reliability: float, synthetic: bool, folder: Path) -> None:
        start = None if synthetic else self.settings.start_from
        key = encoder_key(self.encoder, self.weights, self.cache)
        base = base_model(start, key)
        exemplars, others, rejections = own, [], self.rejections
        if base:
            named = own.table["digest"][own.table["reviewed"]]
            rejections = rejections.with_inherited(base.rejections, named)
            exemplars = building.with_inherited(own, base.fitted, self.backbone)
            others.append(in_backbone(base.fitted.species, self.backbone))
        if self.settings.wide_candidates:
            others.append(building.wide_candidates(self.backbone))
        species, vectors, subjects = building.species_table(exemplars, others), None, None
        if self.encoder.reads_names:
            tower = TextTower(self.weights, self.encoder, self.cache)
            subjects = tower(PROMPTS)
            if "names" in self.tree.sources:
                species = building.with_prompts(species, self.backbone, self.encoder.prompt)
                known = base.fitted.ranker.names if base else None
                vectors = building.prompt_vectors(distinct_prompts(species), known, tower)
        # The model is fitted and measured with its names as they will be read back.
        rounded = None if vectors is None else compress_names(vectors, exemplars)[:]
        fitted, trials = fit_final_model(
            exemplars, species, self.tree, reliability, rounded, subjects
        )
        if fitted.ranker.names and vectors is not None:
            names = replace(fitted.ranker.names, vectors=vectors)
            fitted = replace(fitted, ranker=replace(fitted.ranker, names=names))

        origin = " alone, since the starter model has another encoder" if start else ""
        if base:
            origin = f" added to {'the starter model' if start == 'starter' else 'another'}"
        learnt = (
            f"The model learnt from {len(own.of_kind(PLATE)):,} plates{origin}, and chooses among "
            f"{len(fitted.species):,} species."
        )
        sentences = [learnt, UNCALIBRATED]
        if fitted.calibration:
            quality = quality_table(trials, fitted.species)
            save_text(to_csv(quality), folder / "quality.csv")
            save_table(trials, folder / "trials.parquet")
            sentences = [learnt, *summary(quality, self.settings.start_from == "starter")]
        if fitted.calibration and exemplars.table["source"].nunique() < FOLDS:
            sentences.append(FEW_BOOKS)
        SavedModel(
            folder=folder,
            encoder=self.encoder,
            encoder_key=key,
            reliability=reliability,
            synthetic=synthetic,
            summary=sentences,
        ).save(fitted)
        rejections.save(folder)
        shutil.copytree(self.weights, folder / "encoder", ignore=shutil.ignore_patterns(".*"))
        taxa = with_species(self.backbone, species)
        write_backbone(taxa, self.backbone.version, folder / "backbone.parquet")
