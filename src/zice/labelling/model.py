"""The model folder: all that labelling needs, in formats that hold no code.

Format 1 has `model.json`, `parameters.safetensors`, `prototypes.npy` and `exemplars.npy` with
their tables, `backbone.parquet` and `encoder/`.
"""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from zice.arrays import Floats
from zice.config.encoders import Encoder
from zice.errors import ZiceError
from zice.evaluation.safe import Calibration
from zice.models.tree.final import FinalModel
from zice.models.tree.whitening import Whitening
from zice.storage.artifacts import load_matrix, save_matrix
from zice.storage.atomic import atomic, save_text
from zice.taxonomy.backbone import Backbone
from zice.version import __version__

FORMAT = 1


@dataclass(frozen=True)
class SavedModel:
    folder: Path
    encoder: Encoder
    reliability: float
    synthetic: bool
    fitted: FinalModel

    @property
    def backbone(self) -> Backbone:
        return Backbone(self.folder / "backbone.parquet")

    @property
    def weights(self) -> Path:
        return self.folder / "encoder"

    def exemplars(self) -> pd.DataFrame:
        """The plates and photographs behind the model, with `thumbnail` as JPEG bytes."""
        return pd.read_parquet(self.folder / "exemplars.parquet")

    def save(self, exemplars: pd.DataFrame) -> None:
        """Write all but the encoder and the backbone, which are copied as they are."""
        fitted = self.fitted
        save_matrix(fitted.prototypes, fitted.taxa, self.folder / "prototypes.npy")
        save_matrix(fitted.exemplars, exemplars, self.folder / "exemplars.npy")
        arrays = asdict(fitted.whiten) | asdict(fitted.calibration) | {"decoys": fitted.decoys}
        contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        with atomic(self.folder / "parameters.safetensors") as scratch:
            save_file(contiguous, scratch)
        description = {
            "format": FORMAT,
            "made_by": f"zice {__version__}",
            "encoder": self.encoder.model_dump(),
            "reliability": self.reliability,
            "synthetic": self.synthetic,
            "plates": fitted.plates,
            "least_familiarity": fitted.min_familiarity,
            "unknown_species": fitted.unknown_species,
        }
        save_text(json.dumps(description, indent=2), self.folder / "model.json")

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / "model.json").is_file():
            raise ZiceError(f"{folder} is not a model folder, such as results/NAME/model.")
        try:
            about = json.loads((folder / "model.json").read_bytes())
            if about["format"] != FORMAT:
                raise ZiceError(f"{folder} comes from a newer release of ZICE. Upgrade to use it.")
            arrays: dict[str, Floats] = load_file(folder / "parameters.safetensors")
            prototypes, taxa = load_matrix(folder / "prototypes.npy")
            right = arrays["right"] > 0
            fitted = FinalModel(
                taxa=taxa,
                prototypes=prototypes,
                whiten=Whitening(arrays["centre"], arrays["matrix"]),
                calibration=Calibration(arrays["weights"], arrays["probabilities"], right),
                exemplars=np.load(folder / "exemplars.npy"),
                plates=about["plates"],
                decoys=arrays["decoys"],
                min_familiarity=about["least_familiarity"],
                unknown_species=about["unknown_species"],
            )
            encoder = Encoder(**about["encoder"])
            return cls(folder, encoder, about["reliability"], about["synthetic"], fitted)
        except (OSError, ValueError, KeyError, SafetensorError) as error:
            raise ZiceError(f"The model in {folder} is incomplete or damaged: {error}") from error
