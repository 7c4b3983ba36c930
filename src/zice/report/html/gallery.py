"""The first plates of a list, with pictures that enlarge and a link to the whole list."""

import base64
import io
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd
from PIL import Image

from zice.images.reading import UnreadableImage, read_image
from zice.report.html.exhibit import Exhibit
from zice.storage.atomic import atomic

SMALL, LARGE = 280, 1400  # the longer side of the picture in the page, and of its file


def jpeg_uri(image: Image.Image, quality: int) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(_jpeg(image, quality)).decode()


def _jpeg(image: Image.Image, quality: int) -> bytes:
    data = io.BytesIO()
    image.convert("RGB").save(data, "JPEG", quality=quality, optimize=True)
    return data.getvalue()


@dataclass(frozen=True)
class Card:
    title: str
    file: str
    facts: dict[str, str]
    credit: str
    location: str | None  # of its image

    @cached_property
    def picture(self) -> bytes | None:
        """A JPEG. None if the image cannot be read, which may be why the plate is listed."""
        try:
            return _jpeg(read_image(self.location, LARGE), 85) if self.location else None
        except UnreadableImage:
            return None

    @property
    def thumbnail(self) -> str:
        small = Image.open(io.BytesIO(self.picture or b""))
        small.thumbnail((SMALL, SMALL))
        return jpeg_uri(small, 70)


@dataclass(frozen=True)
class Gallery(Exhibit):
    kind = "List"
    in_page = 8  # cards whose pictures the page holds; the others are read when they are unfolded

    cards: list[Card]
    rows: pd.DataFrame  # the whole list
    _: KW_ONLY
    kept_in: str = ""  # a file beside the page that has the whole list, so that none is written

    def picture_file(self, number: int) -> str:
        return f"pictures/{self.name}-{number}.jpg"

    def save(self, folder: Path, paper: str) -> dict[str, str]:
        for number, card in enumerate(self.cards, 1):
            if card.picture:
                with atomic(folder / self.picture_file(number)) as scratch:
                    scratch.write_bytes(card.picture)
        file = f"../{self.kept_in}" if self.kept_in else self._save_csv(self.rows, folder)
        return {f"The whole list of {len(self.rows):,} (CSV)": file}
