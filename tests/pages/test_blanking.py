"""An image-text encoder can read, so no printed name may reach the features of a study."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from rapidfuzz import fuzz
from scenes import as_page, printed, with_blobs
from workflows import write_tiny_encoder

from zice.config.encoders import Encoder
from zice.images.boxes import Box
from zice.images.features import image_features
from zice.pages import ocr
from zice.pages.drawings import drawings_table, find_drawings, load_drawings
from zice.pages.features import drawing_features
from zice.sources.digests import image_digests

NAMES = ["Bubo bubo", "Corvus corax", "ARDEA CINEREA", "Columba migratoria", "PICA PICA"]


def write(images, folder):
    paths = [str(folder / f"{number}.png") for number in range(len(images))]
    for image, path in zip(images, paths, strict=True):
        image.save(path)
    return pd.DataFrame({"path": paths, "digest": image_digests(paths, folder)})


def test_a_name_printed_on_each_plate_does_not_raise_accuracy(tmp_path):
    """All plates show one drawing, so only their print could tell their species."""
    plate = with_blobs([(60, 20, 330, 200)], (448, 320))
    tones = [plate, plate.point(lambda value: value - 3 * (value < 250))]
    images = write([printed(p, name, (224, 270), 36) for p in tones for name in NAMES], tmp_path)
    given = write_tiny_encoder(tmp_path / "tiny"), Encoder(model="tiny", precision="float32")

    def accuracy(encode):
        known, asked = encode(images, *given, tmp_path)[0].astype(float).reshape(2, len(NAMES), -1)
        guesses = ((asked[:, None] - known) ** 2).sum(axis=2).argmin(axis=1)
        return (guesses == range(len(NAMES))).mean()

    assert accuracy(image_features) == 1
    assert accuracy(drawing_features) == 1 / len(NAMES)


@pytest.mark.parametrize("photographs", [False, True])
@pytest.mark.parametrize("turn", [0, 90])
def test_a_name_over_the_picture_cannot_be_read_afterwards(tmp_path, photographs, turn):
    patches = np.random.default_rng(0).integers(0, 150, (9, 12, 3), np.uint8)
    picture = Image.fromarray(patches).resize((448, 340), Image.BICUBIC)
    plates = [printed(picture, name, (224, 280), 30, "white") for name in NAMES]
    plates = [plate.rotate(turn, expand=True) for plate in plates]
    images = write(plates, tmp_path)
    drawings_table(find_drawings(images, tmp_path, photographs)).to_parquet(tmp_path / "d.parquet")
    drawings = load_drawings(tmp_path / "d.parquet")

    def read(image):
        upright = as_page(image.rotate(-turn, expand=True), tmp_path)
        return ocr.read_line(upright, Box(70, 260, 308, 40), 0).text

    for name, plate, digest in zip(NAMES, plates, images["digest"], strict=True):
        blanked = drawings[digest]._replace(box=Box(0, 0, *plate.size), rotation=0).cut_from(plate)
        assert fuzz.ratio(read(plate), name) > 85 and fuzz.ratio(read(blanked), name) < 30


def test_the_papers_ten_crops_stay_as_they_are(tmp_path):
    images = write(
        [printed(with_blobs([(60, 20, 330, 200)], (448, 320)), NAMES[1], (224, 270))], tmp_path
    )
    given = write_tiny_encoder(tmp_path / "tiny"), Encoder(model="tiny", view="crops")
    plain, _ = image_features(images, *given, tmp_path / "one")
    assert (drawing_features(images, *given, tmp_path / "other")[0] == plain).all()
