"""List scans among which are PIL images."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageOps

from zice.errors import ZiceError
from zice.labelling.listing import PathLike, list_scans
from zice.labelling.scans import Scan

Scans = PathLike | Image.Image | Iterable[PathLike | Image.Image]
PNG_MODES = {"1", "L", "LA", "P", "RGB", "RGBA", "I;16"}
TIFF_MODES = {"CMYK", "F", "I", "I;16B"}


@contextmanager
def listed_scans(
    given: Scans, cache: Path, columns: Mapping[str, str] | None = None
) -> Iterator[tuple[list[Scan], list[str]]]:
    """As `list_scans`. An image is a file while the block lasts, and is read and cached like one.

    It is called `image N`, by its place in `given`: its pixels may no longer be its file's.
    """
    is_many = isinstance(given, Iterable) and not isinstance(given, str | bytes)
    with TemporaryDirectory() as folder:
        paths, names = [], {}
        for number, item in enumerate(given if is_many else [given], 1):  # type: ignore[arg-type]
            if isinstance(item, Image.Image):
                item = _saved(item, Path(folder, f"image {number}"))
                names[str(item)] = item.stem
            elif not isinstance(item, str | os.PathLike):
                raise ZiceError(f"A scan is a path or a PIL image, not a {type(item).__name__}.")
            paths.append(item)
        if not paths:
            raise ZiceError("The list of scans is empty.")
        scans, kept_columns = list_scans(paths, cache, (), columns)
        for scan in scans:
            scan.file = names.get(scan.location, scan.file)
        yield scans, kept_columns


def _saved(image: Image.Image, stem: Path) -> Path:
    """Without loss, and with its colour profile."""
    file = stem.with_suffix(".tif" if image.mode in TIFF_MODES else ".png")
    try:
        upright = ImageOps.exif_transpose(image)
        if image.mode not in PNG_MODES | TIFF_MODES:
            upright = upright.convert("RGBA" if image.has_transparency_data else "RGB")
        upright.save(file, compress_level=1)
    except (OSError, ValueError) as error:
        raise ZiceError(f"The pixels of {stem.name} cannot be read: {error}") from error
    return file
