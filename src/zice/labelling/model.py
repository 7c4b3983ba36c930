"""The model folder: all that labelling needs, in formats that hold no code.

`results/README.md` lists its files. The starter model is such a folder without `encoder/`.
"""

import json
import zipfile
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from zice.arrays import Floats, unit_rows
from zice.config.encoders import Encoder
from zice.errors import ZiceError
from zice.evaluation.safe import Calibration
from zice.labelling.content import ContentModel
from zice.labelling.final import NOT_ANIMAL, PLATE, Exemplars, FinalModel
from zice.labelling.ranker import KnownNames, Ranker, distinct_prompts
from zice.labelling.rejections import Rejections
from zice.models.base import NAME_SCALE
from zice.models.tree.whitening import Whitening
from zice.storage.artifacts import load_matrix, save_compact
from zice.storage.atomic import atomic, save_text
from zice.storage.compression import Compressed, compress
from zice.taxonomy.backbone import Backbone
from zice.version import __version__

FORMAT = 2
PROTOTYPE_ERROR, NAME_ERROR = 0.08, 0.25  # what storing may add to a score, in logits
EXEMPLAR_LEVELS = 31  # on each side of zero


@dataclass(frozen=True, kw_only=True)
class SavedModel:
    folder: Path
    encoder: Encoder
    encoder_key: str | None  # equal for two models whose features and names are interchangeable
    reliability: float
    synthetic: bool
    summary: list[str] = field(default_factory=list)  # how good it is, in sentences

    @cached_property
    def fitted(self) -> FinalModel:
        """Read when first needed, since a search or an export does without it."""
        with _reading(self.folder) as about:
            arrays = load_file(self.folder / "parameters.safetensors")
            return READERS[about["format"]](self.folder, about, arrays)

    @property
    def backbone(self) -> Backbone:
        return Backbone(self.folder / "backbone.parquet")

    @cached_property
    def rejections(self) -> Rejections:
        return Rejections.load(self.folder)

    @cached_property
    def weights(self) -> Path:
        """The encoder's folder: the model's own copy, or else one fetched by its name."""
        if (self.folder / "encoder").is_dir():
            return self.folder / "encoder"
        from zice.sources.hub import model_files

        return model_files(self.encoder.model)[0].parent

    def save(self, fitted: FinalModel) -> None:
        """Write all but the rejections, the encoder and the backbone."""
        ranker, exemplars = fitted.ranker, fitted.exemplars
        tables = {"species": fitted.species, "taxa": ranker.taxa, "exemplars": exemplars.table}
        for name, table in tables.items():
            save_compact(
                pa.Table.from_pandas(table, preserve_index=False), self.folder / f"{name}.parquet"
            )

        whitened = ranker.whiten(exemplars.of_kind(PLATE))
        prototypes = ranker.prototypes.astype(np.float32)
        steps = abs(exemplars.features).max(axis=0).clip(1e-9) / EXEMPLAR_LEVELS
        vectors = _prefixed("prototypes", compress(prototypes[:, :-1], whitened, PROTOTYPE_ERROR))
        vectors["exemplars"] = (exemplars.features / steps).round().astype(np.int8)
        vectors["whitening"] = ranker.whiten.matrix.astype(np.float16)
        arrays = {"centre": ranker.whiten.centre, "offsets": prototypes[:, -1], "steps": steps}
        if ranker.names:
            vectors |= _prefixed("names", compress_names(ranker.names.vectors[:], exemplars))
            arrays["hubness"] = ranker.names.hubness.astype(np.float16)
        for name, part in (("calibration", fitted.calibration), ("content", fitted.content)):
            arrays |= _prefixed(name, part) if part else {}
        with atomic(self.folder / "vectors.npz") as scratch:
            np.savez_compressed(scratch, allow_pickle=False, **vectors)
        with atomic(self.folder / "parameters.safetensors") as scratch:
            save_file({name: np.ascontiguousarray(a) for name, a in arrays.items()}, scratch)

        description = {
            "format": FORMAT,
            "made_by": f"zice {__version__}",
            "summary": self.summary,
            "encoder": self.encoder.model_dump(),
            "encoder_key": self.encoder_key,
            "reliability": self.reliability,
            "synthetic": self.synthetic,
            "min_familiarity": fitted.min_familiarity,
            "unknown_species": ranker.unknown_species,
            "weights": ranker.names.weights if ranker.names else None,
        }
        save_text(json.dumps(description, indent=2) + "\n", self.folder / "model.json")

    @classmethod
    def load(cls, folder: Path) -> Self:
        with _reading(folder) as about:
            encoder = Encoder(**about["encoder"])
            if about["format"] == 1 and encoder.reads_names:
                # Its answers rest on features that were not computed in int8.
                encoder = encoder.model_copy(update={"precision": "float32"})
            return cls(
                folder=folder,
                encoder=encoder,
                encoder_key=about.get("encoder_key"),
                reliability=about["reliability"],
                synthetic=about["synthetic"],
                summary=about.get("summary", []),
            )


@contextmanager
def _reading(folder: Path) -> Iterator[dict[str, Any]]:
    """Gives the model's description, and turns a failure to read any file into a message."""
    if not (folder / "model.json").is_file():
        raise ZiceError(f"{folder} is not a model folder, such as results/NAME/model.")
    try:
        about = json.loads((folder / "model.json").read_bytes())
        if about["format"] not in READERS:
            raise ZiceError(f"{folder} comes from a newer release of ZICE. Upgrade to use it.")
        yield about
    except (
        OSError,
        ValueError,
        KeyError,
        SafetensorError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise ZiceError(f"The model in {folder} is incomplete or damaged: {error}") from error


def compress_names(vectors: Floats, exemplars: Exemplars) -> Compressed:
    return compress(vectors, exemplars.features, NAME_ERROR / NAME_SCALE)


def _read_format_2(
    folder: Path, about: dict[str, Any], arrays: dict[str, np.ndarray]
) -> FinalModel:
    files = [folder / f"{name}.parquet" for name in ("species", "taxa", "exemplars")]
    with np.load(folder / "vectors.npz") as archive, ThreadPoolExecutor(1) as pool:
        tables = pool.map(pd.read_parquet, files)  # while the vectors are inflated
        vectors = dict(archive)
    species, taxa, exemplars = tables
    prototypes, names = Compressed(**arrays_of("prototypes", vectors))[:], None
    if stored := arrays_of("names", vectors):
        hubness = arrays["hubness"].astype(np.float32)
        names = KnownNames(
            distinct_prompts(species), Compressed(**stored), hubness, about["weights"]
        )
    calibration, content = arrays_of("calibration", arrays), arrays_of("content", arrays)
    return FinalModel(
        ranker=Ranker(
            taxa=taxa,
            prototypes=np.hstack([prototypes, arrays["offsets"][:, None]], dtype=np.float64),
            whiten=Whitening(arrays["centre"], vectors["whitening"].astype(np.float32)),
            unknown_species=about["unknown_species"],
            names=names,
        ),
        species=species,
        exemplars=Exemplars(exemplars, unit_rows(vectors["exemplars"] * arrays["steps"])),
        calibration=Calibration(**calibration) if calibration else None,
        content=ContentModel(**content) if content else None,
        min_familiarity=about["min_familiarity"],
    )


def _read_format_1(
    folder: Path, about: dict[str, Any], arrays: dict[str, np.ndarray]
) -> FinalModel:
    """It knows no names, and its images without an animal are drawn decoys."""
    prototypes, taxa = load_matrix(folder / "prototypes.npy")
    features, exemplars = load_matrix(folder / "exemplars.npy")
    decoys = pd.DataFrame({"kind": [NOT_ANIMAL] * len(arrays["decoys"])})
    return FinalModel(
        ranker=Ranker(
            taxa=taxa,
            prototypes=prototypes.astype(np.float64),
            whiten=Whitening(arrays["centre"], arrays["matrix"]),
            unknown_species=about["unknown_species"],
            names=None,
        ),
        species=taxa.dropna(subset="species"),
        exemplars=Exemplars(
            pd.concat([exemplars, decoys], ignore_index=True),
            np.vstack([features, arrays["decoys"]], dtype=np.float32),
        ),
        calibration=Calibration(arrays["weights"], arrays["probabilities"], arrays["right"] > 0),
        content=None,
        min_familiarity=about["least_familiarity"],
    )


READERS = {1: _read_format_1, 2: _read_format_2}


def _prefixed(prefix: str, part: Compressed | Calibration | ContentModel) -> dict[str, np.ndarray]:
    return {f"{prefix}.{name}": array for name, array in asdict(part).items()}


def arrays_of(prefix: str, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    start = f"{prefix}."
    return {key.removeprefix(start): a for key, a in arrays.items() if key.startswith(start)}
