import struct

import numpy as np
import pytest
import pyvips
from PIL import Image, ImageDraw, ImageOps

from zice.demo.collection import demo_lineages
from zice.demo.drawing import Traits, draw_animal, seeded
from zice.images import reading, views
from zice.images.reading import UnreadableImage, page_numbers, read_image
from zice.images.reprints import same_engraving


def drawing(number=0, species=20):
    return draw_animal(Traits.of(demo_lineages()[species]), (255, 255, 255), seeded(number))


def pixels(path):
    return np.asarray(read_image(str(path)))


@pytest.mark.parametrize("suffix", ["tif", "png", "jp2"])
def test_sixteen_bits_are_scaled_not_clipped(tmp_path, suffix):
    Image.fromarray(np.array([[0, 16448, 32896, 65535]], np.uint16)).save(tmp_path / f"a.{suffix}")
    assert pixels(tmp_path / f"a.{suffix}")[0].tolist() == [[v] * 3 for v in (0, 64, 128, 255)]


@pytest.mark.parametrize(
    ("mode", "suffix"),
    [("RGBA", "png"), ("LA", "png"), ("RGBA", "webp"), ("RGBA", "tif"), ("RGBA", "jp2")],
)
def test_ink_on_transparency_is_ink_on_white(tmp_path, mode, suffix):
    art = Image.new("RGBA", (8, 8))
    art.putpixel((0, 0), (0, 0, 0, 255))
    art.convert(mode).save(tmp_path / f"a.{suffix}", lossless=True)
    read = pixels(tmp_path / f"a.{suffix}")
    assert (read[0, 0].tolist(), read[7, 7].tolist()) == ([0] * 3, [255] * 3)


@pytest.mark.parametrize("suffix", ["jpg", "tif"])
def test_orientation_is_applied_once(tmp_path, suffix):
    image, exif = Image.new("RGB", (150, 100), "white"), Image.Exif()
    image.paste("black", (0, 0, 40, 40))
    exif[274] = 6
    image.save(tmp_path / f"a.{suffix}", exif=exif)
    read = pixels(tmp_path / f"a.{suffix}")
    assert read.shape == (150, 100, 3) and read[10, 90].max() < 20


@pytest.mark.parametrize(
    ("profile", "suffix"),
    [("cmyk", "tif"), ("cmyk", "jpg"), ("p3", "tif"), ("p3", "jpg"), ("p3", "png")],
)
def test_colour_profiles_are_applied(tmp_path, profile, suffix):
    colour = [190, 80, 60]
    plain = pyvips.Image.new_from_array(
        np.full((16, 16, 3), colour, np.uint8), interpretation="srgb"
    )
    plain.icc_transform(profile, input_profile="srgb").write_to_file(tmp_path / f"a.{suffix}")
    unmanaged = np.asarray(Image.open(tmp_path / f"a.{suffix}").convert("RGB"))
    assert np.abs(unmanaged[8, 8] - np.array(colour)).max() > 8
    np.testing.assert_allclose(pixels(tmp_path / f"a.{suffix}")[8, 8], colour, atol=5)


@pytest.mark.parametrize(
    ("mode", "name"),
    [
        ("1", "a.tif"),
        ("P", "a.png"),
        ("CMYK", "a.tif"),
        ("RGB", "a[1] #2.jp2"),
        ("L", "b[x=1].JPG"),
    ],
)
def test_other_forms_read_like_the_plain_one(tmp_path, mode, name):
    image = Image.new("RGB", (1500, 1000), "white")
    image.paste("black", (0, 0, 750, 1000))
    image.convert(mode).save(tmp_path / name)
    read = pixels(tmp_path / name)
    assert read.shape == (427, 640, 3) and read[:, :300].max() < 60 and read[:, 340:].min() > 250


def test_a_huge_scan_is_read_and_one_past_the_limit_refused(tmp_path, monkeypatch):
    pyvips.Image.black(14000, 13000).tiffsave(tmp_path / "a.tif", compression="packbits")
    assert read_image(str(tmp_path / "a.tif")).size == (640, 594)
    Image.new("L", (8, 8)).save(tmp_path / "b.jpg")
    header = (
        (tmp_path / "b.jpg")
        .read_bytes()
        .replace(b"\x08\x00\x08\x00\x08\x01", struct.pack(">BHHB", 8, 60000, 60000, 1))
    )
    (tmp_path / "b.jpg").write_bytes(header)
    with pytest.raises(UnreadableImage, match="60000 x 60000 pixels is past the limit"):
        read_image(str(tmp_path / "b.jpg"))
    monkeypatch.setattr(reading, "MAX_IMAGE_BYTES", 10)
    with pytest.raises(UnreadableImage, match="larger than the limit"):
        read_image(str(tmp_path / "a.tif"))


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "jp2"])
def test_a_cut_off_file_is_unreadable(tmp_path, suffix):
    drawing().save(path := tmp_path / f"a.{suffix}")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(UnreadableImage, match="damaged or cut off"):
        read_image(str(path))


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (b"<html>Not found</html>", "not a TIFF"),
        (b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', "not a TIFF"),
    ],
)
def test_what_is_no_image_says_so(tmp_path, content, reason):
    (tmp_path / "a.jpg").write_bytes(content)
    with pytest.raises(UnreadableImage, match=reason):
        read_image(str(tmp_path / "a.jpg"))


def test_a_float_tiff_from_0_to_1(tmp_path):
    Image.fromarray(np.array([[0, 0.5, 1]], np.float32)).save(tmp_path / "a.tif")
    assert pixels(tmp_path / "a.tif")[0, :, 0].tolist() == [0, 127, 255]


def test_pages_of_a_tiff_without_its_preview(tmp_path):
    first, third = Image.new("RGB", (200, 100), "red"), Image.new("RGB", (120, 180), "blue")
    first.save(tmp_path / "a.tif", save_all=True, append_images=[first.reduce(4), third])
    assert page_numbers(tmp_path / "a.tif") == [1, 3]
    assert pixels(f"{tmp_path}/a.tif#page=3")[0, 0].tolist() == [0, 0, 255]


def test_ten_crops_less_the_blank_ones():
    full = drawing().resize((600, 500))
    boxes = {(crop.left, crop.top) for crop in views.find_crops(full)}
    assert len(views.find_crops(full)) == 10
    assert boxes == {(38, 13), (0, 0), (76, 0), (0, 26), (76, 26)}
    corner = Image.new("RGB", (600, 600), (240, 230, 200))
    corner.paste("black", (10, 10, 100, 100))
    assert [crop.view for crop in views.find_crops(corner)][::2] == ["centre", "top_left"]


def test_margins_and_paper_tone_are_removed():
    page = Image.new("RGB", (640, 640), (240, 220, 180))
    page.paste((120, 110, 90), (200, 300, 500, 400))
    cleaned = views.whiten_paper(views.trim(page))
    assert cleaned.size == (320, 120)
    assert (cleaned.getpixel((0, 0)), cleaned.getpixel((150, 60))) == ((255,) * 3, (128,) * 3)
    assert views.fit_patches(cleaned, 144, 14).size == (20 * 14, 7 * 14)


def test_a_reprint_is_found_but_not_another_drawing_with_the_same_stamp(tmp_path):
    def stamped(image):
        ImageDraw.Draw(image).text(
            (10, 5), "Bibliotheca Zoologica, Tab. XIV\nQuoy & Gaimard 1824", "black", font_size=28
        )
        return image

    stamped(drawing(0)).save(tmp_path / "a.png")
    stamped(drawing(1)).save(tmp_path / "other.png")
    reprint = (
        ImageOps.mirror(drawing(0))
        .rotate(2, Image.Resampling.BICUBIC, fillcolor="white")
        .resize((380, 380))
    )
    ImageOps.expand(reprint, 30, "white").convert("L").save(tmp_path / "reprint.jpg")
    assert same_engraving(f"{tmp_path}/a.png", f"{tmp_path}/reprint.jpg")
    assert not same_engraving(f"{tmp_path}/a.png", f"{tmp_path}/other.png")


def test_a_real_reprint(shared_data):
    first, second, other = (
        f"{shared_data}/plates/jordan_fishes/{n}.jpg"
        for n in ("46614_i_126", "51702_i_200", "51702_i_201")
    )
    assert same_engraving(first, second) and not same_engraving(first, other)
