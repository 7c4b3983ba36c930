"""What a user would run instead of `zice label`: open_clip in float32, in batches.

Usage: label_script.py WEIGHTS NAMES.npz OUTPUT.csv SCAN...; the names' vectors are ready.
"""

import csv
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import open_clip
import torch
from PIL import Image

BATCH, TOP = 16, 5


def main(weights: str, names: str, output: str, *scans: str) -> None:
    model, preprocess = open_clip.create_model_from_pretrained(f"local-dir:{weights}")
    stored = np.load(names)
    species, vectors = stored["species"], torch.from_numpy(stored["vectors"])
    model.eval()

    def load(path: str) -> torch.Tensor:
        image = Image.open(path)
        image.thumbnail((448, 448))  # which decodes a JPEG at a fraction of its size
        return preprocess(image.convert("RGB"))

    with Path(output).open("w") as file, ThreadPoolExecutor() as pool, torch.inference_mode():
        rows = csv.writer(file)
        rows.writerow(["file", "position", "species", "probability"])
        for start in range(0, len(scans), BATCH):
            batch = scans[start : start + BATCH]
            features = model.encode_image(torch.stack([*pool.map(load, batch)]), normalize=True)
            best = (model.logit_scale.exp() * features @ vectors.T).softmax(1).topk(TOP)
            for path, shares, numbers in zip(batch, *map(torch.Tensor.tolist, best), strict=True):
                rows.writerows([path, n + 1, species[numbers[n]], shares[n]] for n in range(TOP))


if __name__ == "__main__":
    main(*sys.argv[1:])
