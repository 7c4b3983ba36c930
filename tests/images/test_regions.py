"""A region is the same pixels as a cut from the whole scan, in every format and orientation."""

import numpy as np
import pytest
import tifffile
from PIL import Image, ImageOps

from zice.images.reading import UnreadableImage, image_size, read_image
from zice.sources.digests import image_digests
from zice.sources.scans import Location, region_location, split_page

BLOCKS = np.random.default_rng(0).integers(0, 256, (6, 8, 3), np.uint8)
SCAN = Image.fromarray(BLOCKS).resize((800, 600), Image.Resampling.BICUBIC)


def assert_alike(found, expected, tolerance=3):
    assert found.size == expected.size
    assert abs(np.asarray(found, float) - np.asarray(expected, float)).mean() < tolerance


def check_regions(location, upright):
    assert image_size(location) == upright.size
    part = upright.crop((110, 50, 510, 350))
    assert_alike(read_image(region_location(location, (110, 50, 400, 300))), part)
    turned = region_location(location, (110, 50, 400, 300), 90)
    small = part.transpose(Image.Transpose.ROTATE_270).resize((30, 40))
    assert_alike(read_image(turned, 40), small, 6)
    assert image_size(turned) == upright.size


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "jp2", "bmp", "avif", "pdf"])
def test_a_region_of_each_format(tmp_path, suffix):
    SCAN.save(tmp_path / f"a.{suffix}", **({} if suffix == "tif" else {"quality": 95}))
    check_regions(str(tmp_path / f"a.{suffix}"), SCAN)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_region_is_placed_after_the_orientation_tag(tmp_path, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    SCAN.save(tmp_path / "a.jpg", exif=exif, quality=95)
    upright = ImageOps.exif_transpose(Image.open(tmp_path / "a.jpg"))
    check_regions(str(tmp_path / "a.jpg"), upright)
    with tifffile.TiffWriter(tmp_path / "a.tif") as tiff:
        for samples in (np.asarray(SCAN).astype(np.uint16) * 257, np.asarray(SCAN)):
            tiff.write(samples, extratags=[(274, "H", 1, orientation)], rowsperstrip=16)
    check_regions(str(tmp_path / "a.tif"), upright)
    check_regions(f"{tmp_path}/a.tif#page=2", upright)


def test_a_region_ends_at_the_edge_of_the_scan(tmp_path):
    SCAN.save(location := str(tmp_path / "a.png"))
    over = read_image(region_location(location, (700, -20, 500, 120)))
    assert_alike(over, SCAN.crop((700, 0, 800, 100)), 0.01)
    with pytest.raises(UnreadableImage, match="not on the scan of 800 x 600"):
        read_image(region_location(location, (800, 0, 10, 10)))


def test_locations_are_spelt_and_read_back(tmp_path):
    page = region_location("b.pdf#page=1", (1, 2, 3, 4), 90)
    assert page == "b.pdf#page=1&xywh=1,2,3,4&rotate=90"
    assert region_location(page, (5, 6, 7, 8)) == "b.pdf#page=1&xywh=5,6,7,8"
    for name in ("a#", "a#page=0", "a#page=2&", "a#page=2xywh=1,2,3,4", "a#xywh=1,2,3", "a#p"):
        assert Location.parse(name) == Location(name)
    (odd := tmp_path / "a#page=2").touch()
    assert split_page(region_location(str(odd), (1, 2, 3, 4))) == (odd, 1)


def test_each_region_has_a_digest_that_starts_with_its_scans(tmp_path):
    SCAN.save(scan := str(tmp_path / "a.png"))
    boxes = [((1, 2, 3, 4), 0), ((1, 2, 3, 4), 90), ((1, 2, 34, 4), 0)]
    regions = [region_location(scan, *box) for box in boxes]
    whole, *parts = image_digests([scan, *regions], tmp_path / "cache")
    assert len({whole, *parts}) == 4 and all(part.startswith(whole) for part in parts)
