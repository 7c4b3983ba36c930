"""Every way to store a picture gives the picture back, or a true reason."""

import itertools
import logging
import random
import struct
import subprocess
import sys
import threading

import cv2
import imagecodecs
import numpy as np
import pandas as pd
import pillow_heif
import pytest
import pyvips
import tifffile
from PIL import Image, ImageCms, ImageOps

from zice.errors import ZiceError
from zice.images import inspection
from zice.images.reading import UnreadableImage, read_image


def picture(seed=0, size=(90, 70)):
    """Smooth colours, with pure white and pure black."""
    coarse = np.random.default_rng(seed).integers(0, 256, (5, 6, 3), np.uint8)
    image = Image.fromarray(coarse).resize(size, Image.Resampling.BICUBIC)
    image.paste("white", (0, 0, size[0] // 4, size[1] // 4))
    image.paste("black", (size[0] * 3 // 4, 0, size[0], size[1] // 4))
    return np.array(image)


def assert_reads(path, expected, tolerance=1.0, side=640):
    read = np.asarray(read_image(str(path), side), float)
    expected = Image.fromarray(np.asarray(expected, np.uint8)).convert("RGB")
    expected.thumbnail((side, side), Image.Resampling.LANCZOS, None)
    assert read.shape == (*expected.size[::-1], 3)
    assert np.abs(read - np.asarray(expected)).mean() <= tolerance


def set_tag(path, name, value):
    with tifffile.TiffFile(path, mode="r+b") as tiff:
        tiff.pages.first.tags[name].overwrite(value)


# The type of a sample, and the value of white.
DEPTHS = [("u1", 255), ("u2", 65535), ("u2", 4095), ("u2", 1023), ("i2", 32767)]
DEPTHS += [("u4", 2**32 - 1), ("f2", 1), ("f4", 1), ("f4", 255), ("f8", 1)]
TURNS = {1: np.asarray, 2: np.fliplr, 3: lambda a: np.rot90(a, 2), 6: lambda a: np.rot90(a, -1)}


@pytest.mark.parametrize("seed", range(200))
def test_any_tiff_gives_its_source_pixels(tmp_path, seed):
    draw = random.Random(seed).choice
    dtype, white = draw(DEPTHS + DEPTHS[:2] * 4)
    colour = draw(["rgb", "rgb", "minisblack", "miniswhite"])
    extras = [[], [], ["unspecified"], ["unassalpha"], ["unspecified", "unassalpha"]]
    extras = draw(extras + [["assocalpha"]] * (colour == "rgb" and white in (1, 65535)))
    expected = picture(seed, draw([(90, 70), (64, 96), (131, 77)]))
    expected = expected if colour == "rgb" else expected[..., :1]
    samples = 1 - expected / 255 if colour == "miniswhite" else expected / 255
    alpha = np.ones_like(samples[..., :1])
    alpha[40:, :30] = 0
    for extra in extras:
        samples = samples * alpha if extra == "assocalpha" else samples
        samples = np.dstack([samples, 1 - alpha if extra == "unspecified" else alpha])
        expected = expected if extra == "unspecified" else np.where(alpha, expected, 255)
    samples = (samples * white + 0.5 * (dtype[0] != "f")).astype(dtype)
    planar = samples.shape[2] > 1 and draw([False, True])
    compression = draw([None, None, "lzw", "zlib", "zstd", "lzma", "packbits"])
    orientation, before = draw(list(TURNS)), draw([0, 0, 1])
    with tifffile.TiffWriter(
        tmp_path / "a.tif", bigtiff=draw([False, True]), byteorder=draw("<>")
    ) as tiff:
        if before:
            tiff.write(picture(seed + 1, (200, 30)))
        tiff.write(
            np.moveaxis(samples, 2, 0) if planar else samples.squeeze(),
            photometric=colour,
            planarconfig="separate" if planar else "contig" if samples.shape[2] > 1 else None,
            extrasamples=extras,
            compression=compression,
            predictor=compression in ("lzw", "zlib", "zstd") and draw([False, True]),
            extratags=[(274, "H", 1, orientation)],
            **draw([{}, {"rowsperstrip": 7}, {"tile": (32, 16)}, {"tile": (128, 128)}]),
        )
    side = draw([640, 640, 14])
    location = f"{tmp_path}/a.tif" + "#page=2" * before
    assert_reads(location, TURNS[orientation](expected.squeeze()), 0.6 if side > 14 else 7, side)


@pytest.mark.parametrize("options", [{}, {"tile": (48, 48)}, {"compression": "zstd"}])
def test_a_tiff_that_passes_in_many_blocks(tmp_path, monkeypatch, options):
    monkeypatch.setattr("zice.images.decoding.tiff_rows.BLOCK_SAMPLES", 20_000)
    source = picture(size=(601, 403))
    planes = np.moveaxis(source, 2, 0)
    tifffile.imwrite(tmp_path / "a.tif", planes, photometric="rgb", planarconfig=2, **options)
    assert_reads(tmp_path / "a.tif", source, 1.5, side=64)


@pytest.mark.parametrize(
    ("mode", "compression"),
    [
        *itertools.product(["1", "P", "LA", "LAB", "CMYK", "YCbCr"], ["raw", "tiff_lzw", "lzma"]),
        *itertools.product(["L", "RGB", "YCbCr"], ["jpeg"]),
        *itertools.product(["1"], ["group3", "group4"]),
    ],
)
@pytest.mark.parametrize("page", [1, 2])
def test_tiffs_read_as_pillow_reads_them(tmp_path, mode, compression, page):
    image = Image.fromarray(picture()).convert(mode)
    image.save(path := tmp_path / "a.tif", compression=compression, append_images=[image])
    expected = np.asarray(image.convert("RGB"))
    if mode == "CMYK":  # which needs a profile, and Pillow assumes none
        inks = pyvips.Image.new_from_array(np.asarray(image), interpretation="cmyk")
        expected = inks.colourspace("srgb").numpy()
    assert_reads(f"{path}#page={page}", expected, 3)


def test_ycbcr_with_colour_at_half_resolution(tmp_path):
    ycbcr = np.asarray(Image.fromarray(picture()).convert("YCbCr"))
    units = ycbcr.reshape(35, 2, 45, 2, 3).swapaxes(1, 2).reshape(35, 45, 4, 3)
    stored = np.dstack([units[..., 0], units[..., 1:].mean(axis=2).round().astype("u1")])
    padded = np.resize(stored, ycbcr.shape)
    tifffile.imwrite(path := tmp_path / "a.tif", padded, photometric="ycbcr", subsampling=(1, 1))
    set_tag(path, "YCbCrSubSampling", (2, 2))
    set_tag(path, "StripByteCounts", stored.size)
    assert_reads(path, picture(), 4)


def test_old_style_jpeg_in_a_tiff(tmp_path):
    jpeg = imagecodecs.jpeg8_encode(picture(), level=95)
    tifffile.imwrite(
        path := tmp_path / "a.tif",
        iter([jpeg]),
        shape=(70, 90, 3),
        dtype="u1",
        compression="jpeg",
        photometric="ycbcr",
        rowsperstrip=70,
    )
    set_tag(path, "Compression", 6)
    assert_reads(path, picture(), 4)


@pytest.mark.parametrize("bits", [2, 4, 10, 12, 14])
def test_packed_bits(tmp_path, bits):
    levels = np.arange(64).reshape(8, 8) * (2**bits - 1) // 63
    text = "".join(f"{level:0{bits}b}" for level in levels.ravel())
    packed = np.frombuffer(int(text, 2).to_bytes(8 * bits), np.uint8).reshape(8, bits)
    tifffile.imwrite(path := tmp_path / "a.tif", packed, photometric="minisblack", metadata=None)
    set_tag(path, "ImageWidth", 8)
    set_tag(path, "BitsPerSample", bits)
    assert_reads(path, np.round(levels * 255 / (2**bits - 1)), 0.6)


@pytest.mark.parametrize(("stated", "white"), [(4095, 4095), (65535, 65535), (255, 65535)])
def test_the_stated_maximum_counts_unless_the_samples_pass_it(tmp_path, stated, white):
    dark = picture() // 5
    samples = (dark / 255 * white).round().astype("u2")
    samples[0, 0] = white if stated < 4095 else samples[0, 0]
    tifffile.imwrite(tmp_path / "a.tif", samples, extratags=[(281, "H", 3, [stated] * 3)])
    assert_reads(tmp_path / "a.tif", dark)


@pytest.mark.parametrize("bands", [1, 3, 4])
@pytest.mark.parametrize(("bits", "white"), [(8, 255), (12, 4095), (16, 65535), (16, 4095)])
def test_jpeg_2000_of_any_depth(tmp_path, bands, bits, white):
    source = picture()[..., 0] if bands == 1 else picture()
    samples = np.dstack([source, np.full((70, 90), 255)]) if bands == 4 else source
    samples = (samples / 255 * white).round().astype("u1" if bits == 8 else "u2")
    (tmp_path / "a.jp2").write_bytes(imagecodecs.jpeg2k_encode(samples, bitspersample=bits))
    assert_reads(tmp_path / "a.jp2", source)


def test_twelve_bits_in_a_png(tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), picture()[..., ::-1].astype("u2") * 16)
    assert_reads(tmp_path / "a.png", picture())


@pytest.mark.parametrize(
    ("name", "mode"),
    [("a.bmp", "RGB"), ("a.bmp", "P"), ("a.bmp", "1"), ("a.ppm", "RGB"), ("a.gif", "P")],
)
def test_simple_formats(tmp_path, name, mode):
    (image := Image.fromarray(picture()).convert(mode)).save(tmp_path / name)
    assert_reads(tmp_path / name, image.convert("RGB"), 0)


@pytest.mark.parametrize("suffix", ["heic", "avif"])
def test_a_phone_photograph_is_upright_and_in_srgb(tmp_path, suffix):
    plain = pyvips.Image.new_from_array(picture(), interpretation="srgb")
    wide = plain.icc_transform("p3", input_profile="srgb")
    image, exif = Image.fromarray(wide.numpy()), Image.Exif()
    exif[274] = 6
    image.info |= {"icc_profile": wide.get("icc-profile-data"), "exif": exif.tobytes()}
    if suffix == "heic":
        heif = pillow_heif.from_bytes("RGB", image.size, image.tobytes())
        heif.info.update(image.info)
        heif.save(tmp_path / "a.heic", quality=95, chroma=444)
    else:
        image.save(tmp_path / "a.avif", exif=exif, quality=95, subsampling="4:4:4", speed=10)
    assert_reads(tmp_path / f"a.{suffix}", np.rot90(picture(), -1), 2.5)


def test_a_profile_of_another_colour_space_is_passed_over(tmp_path):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    grey = ImageOps.grayscale(Image.fromarray(picture()))
    grey.save(tmp_path / "a.tif", icc_profile=profile)
    assert_reads(tmp_path / "a.tif", grey, 2)


def camera_file(path, tags):
    with tifffile.TiffWriter(path) as tiff:
        tiff.write(picture(size=(114, 160)), subfiletype=1, subifds=1, extratags=tags)
        tiff.write(np.zeros((640, 456), "u2"), photometric="cfa")


def unknown_compression(path):
    tifffile.imwrite(path, picture())
    set_tag(path, "Compression", 32909)


@pytest.mark.parametrize(
    ("write", "reason"),
    [
        (lambda path: camera_file(path, [(50706, "B", 4, (1, 4, 0, 0))]), "camera's raw file"),
        (lambda path: camera_file(path, []), "camera's raw file"),
        (lambda path: path.write_bytes(b"II*\0\x10\0\0\0CR\2\0" + bytes(99)), "camera's raw file"),
        (unknown_compression, "compression PIXARLOG"),
        (lambda path: tifffile.imwrite(path, np.zeros((8, 8), "c8")), "samples of this kind"),
        (lambda path: path.write_bytes(imagecodecs.jpegxl_encode(picture())), "JPEG XL"),
        (
            lambda path: path.write_bytes(
                imagecodecs.jpeg8_encode(picture().astype("u2"), bitspersample=12)
            ),
            "JPEG of 12 bits",
        ),
    ],
)
def test_what_is_sound_but_unsupported_is_not_called_damaged(tmp_path, write, reason):
    write(tmp_path / "a")
    with pytest.raises(UnreadableImage, match=f"unsupported: .*{reason}"):
        read_image(str(tmp_path / "a"))


@pytest.mark.parametrize("compression", [None, "lzw", "zstd", "jpeg", "bmp", "avif", "heic"])
def test_damage_is_called_damage_and_nothing_is_logged(tmp_path, caplog, capfd, compression):
    path, image = tmp_path / "a", Image.fromarray(picture(size=(300, 200)))
    if compression == "heic":
        pillow_heif.from_pillow(image).save(path)
    elif compression in ("bmp", "avif"):
        image.save(path, compression)
    else:
        tifffile.imwrite(path, np.asarray(image), compression=compression, rowsperstrip=32)
    whole = path.read_bytes()
    for length in (40, len(whole) * 2 // 3):
        path.write_bytes(whole[:length])
        with caplog.at_level(logging.WARNING), pytest.raises(UnreadableImage, match="damaged"):
            read_image(str(path))
    assert not caplog.records and capfd.readouterr() == ("", "")


CAPPED = """
import resource, sys, psutil
from zice.images.reading import UnreadableImage, read_image
cap = psutil.Process().memory_info().vms + (1 << 30)
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
try:
    read_image(sys.argv[1])
except UnreadableImage as error:
    print(error.transient, error)
"""


def write_progressive(path, width, height):
    """Only the header is of that size."""
    Image.new("RGB", (8, 8)).save(path, progressive=True)
    small, large = (struct.pack(">BHHB", 8, h, w, 3) for w, h in ((8, 8), (width, height)))
    path.write_bytes(path.read_bytes().replace(small, large))


def test_lack_of_memory_is_named(tmp_path):
    write_progressive(tmp_path / "a.jpg", 25_000, 20_000)
    command = [sys.executable, "-c", CAPPED, tmp_path / "a.jpg"]
    output = subprocess.run(command, capture_output=True, text=True)
    assert output.stdout.startswith("True there is not enough memory") and not output.stderr


def test_lack_of_memory_is_not_cached(tmp_path, monkeypatch):
    def fail(*_, **__):
        raise pyvips.Error("unable to call thumbnail", "VipsJpeg: Insufficient memory (case 4)")

    Image.fromarray(picture()).save(tmp_path / "a.jpg")
    images = pd.DataFrame({"path": [str(tmp_path / "a.jpg")], "digest": ["a"]})
    with monkeypatch.context() as patch:
        patch.setattr(pyvips.Image, "thumbnail_source", fail, raising=False)
        with pytest.raises(ZiceError, match=r"a\.jpg: there is not enough memory"):
            inspection.inspect_images(images, tmp_path)
    assert inspection.inspect_images(images, tmp_path)["a"].problem is None


@pytest.mark.parametrize(("size", "together"), [((12_000, 10_000), False), ((900, 700), True)])
def test_only_small_decodes_run_side_by_side(tmp_path, monkeypatch, size, together):
    write_progressive(tmp_path / "a.jpg", *size)
    meeting, met = threading.Barrier(2), []

    def decode(*_, **__):
        try:
            meeting.wait(20 if together else 0.3)
            met.append(True)
        except threading.BrokenBarrierError:
            met.append(False)
        return pyvips.Image.new_from_array(picture(), interpretation="srgb")

    monkeypatch.setattr(pyvips.Image, "thumbnail_source", decode, raising=False)
    threads = [threading.Thread(target=read_image, args=[f"{tmp_path}/a.jpg"]) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert met == [together] * 2
