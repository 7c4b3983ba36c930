"""Which scans a folder or a TIFF holds."""

import random

import numpy as np
import pandas as pd
import psutil
import pytest
import pyvips
import tifffile
from PIL import Image, ImageOps
from test_image_formats import assert_reads, picture
from test_images import drawing

from zice.config.data import Collection
from zice.images.pages import with_all_pages
from zice.images.reading import UnreadableImage, page_numbers, read_image
from zice.labelling.listing import list_scans
from zice.stages.dataset import catalogue, inspect_images


def find_scans(folder, skip=()):
    return [scan.location for scan in list_scans(folder, folder / ".cache", skip)[0]]


def write_book(path, pages=3):
    with tifffile.TiffWriter(path) as tiff:
        for page in range(pages):
            tiff.write(picture(page))


@pytest.mark.parametrize("seed", range(12))
def test_each_plate_is_listed_once_wherever_its_copies_stand(tmp_path, seed):
    rng = random.Random(seed)
    plates, pages = [], []
    for number in range(rng.randint(1, 3)):
        # Drawings of one species in one frame differ less than any two real plates.
        framed = ImageOps.expand(drawing(number), 20, "black")
        plates.append(plate := framed.resize(rng.choice([(480, 400), (240, 200)])))
        pages.append((plate, 0))
        for factor in rng.sample([2, 3, 4], rng.randint(0, 2)):
            size = (plate.width // factor, plate.height // factor)
            resample = rng.choice([Image.Resampling.BOX, Image.Resampling.LANCZOS])
            pages.append((plate.resize(size, resample), rng.choice([0, 1])))
    rng.shuffle(pages)
    with tifffile.TiffWriter(tmp_path / "a.tif") as tiff:
        for page, kind in pages:
            compression = rng.choice([None, "jpeg"])
            tiff.write(np.asarray(page), subfiletype=kind, compression=compression)
    expected = [page for page, _ in pages if any(page is plate for plate in plates)]
    locations = find_scans(tmp_path)
    assert len(locations) == len(expected) and locations[0] == str(tmp_path / "a.tif")
    for location, plate in zip(locations, expected, strict=True):
        assert_reads(location, plate, 3)


def test_a_second_plate_of_half_the_size_is_no_pyramid_level(tmp_path):
    first, second = picture(1, (1400, 1000)), picture(2, (700, 500))
    with tifffile.TiffWriter(tmp_path / "a.tif") as tiff:
        tiff.write(first)
        tiff.write(second)
    assert page_numbers(tmp_path / "a.tif") == [1, 2]
    assert_reads(tmp_path / "a.tif", first)
    assert_reads(f"{tmp_path}/a.tif#page=2", second)


@pytest.mark.parametrize("nested", [False, True])
def test_a_pyramid_is_one_scan_and_is_read_from_a_small_level(tmp_path, nested):
    source, path = picture(size=(800, 600)), tmp_path / "a.tif"
    image = pyvips.Image.new_from_array(source, interpretation="srgb")
    image.tiffsave(path, tile=True, pyramid=True, subifd=nested, compression="deflate")
    with tifffile.TiffFile(path) as tiff:
        start = tiff.pages.first.dataoffsets[0]
    with path.open("r+b") as file:  # spoil the full resolution
        file.seek(start)
        file.write(bytes(99))
    assert page_numbers(path) == [1]
    assert_reads(path, source, 1.5, side=200)


def test_a_picture_nested_in_its_thumbnail(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.tif") as tiff:
        tiff.write(picture(size=(40, 30)), subfiletype=1, subifds=1)
        tiff.write(picture(size=(400, 300)))
    assert_reads(tmp_path / "a.tif", picture(size=(400, 300)), 0)


def test_pages_lost_with_the_end_of_the_file_are_reported(tmp_path):
    write_book(path := tmp_path / "a.tif")
    with pytest.raises(UnreadableImage, match="has no page 4"):
        read_image(f"{path}#page=4")
    with tifffile.TiffFile(path) as tiff:
        third = tiff.pages[2].offset
    path.write_bytes(path.read_bytes()[:third])
    assert page_numbers(path) == [1, 2, 3]
    assert_reads(f"{path}#page=2", picture(1), 0)
    with pytest.raises(UnreadableImage, match="damaged or cut off"):
        read_image(f"{path}#page=3")


def test_listing_pages_reads_in_proportion_to_their_number(tmp_path):
    def reads(pages):
        tifffile.imwrite(tmp_path / "a.tif", np.zeros((pages, 8, 8), "u1"))
        before = psutil.Process().io_counters().read_count
        assert page_numbers(tmp_path / "a.tif") == list(range(1, pages + 1))
        return psutil.Process().io_counters().read_count - before

    assert reads(400) < 6 * reads(100)


def test_a_file_servers_own_folders_hold_no_scans(tmp_path):
    for folder in ("", "@eaDir/a.jpg", ".@__thumb", "#recycle", "$RECYCLE.BIN", ".Trashes/501"):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        (tmp_path / folder / "a.jpg").write_bytes(b"x")
    assert find_scans(tmp_path) == [str(tmp_path / "a.jpg")]
    assert len(find_scans(tmp_path / "#recycle")) == 1


def test_a_link_to_itself_is_one_scan_with_a_problem(tmp_path):
    (tmp_path / "a.jpg").symlink_to("a.jpg")
    (location,) = find_scans(tmp_path, skip=[tmp_path / "labels.csv"])
    with pytest.raises(UnreadableImage, match="symbolic links"):
        read_image(location)


def test_a_folder_gets_a_row_for_each_page(tmp_path):
    write_book(tmp_path / "a.tif", 2)
    files = ["a.tif", "b.jpg"]
    listed = pd.DataFrame({"file": files, "path": [f"{tmp_path}/{file}" for file in files]})
    rows = with_all_pages(listed.assign(name=["Larus", "Corvus"]))
    assert rows["file"].tolist() == ["a.tif", "a.tif#page=2", "b.jpg"]
    assert rows["name"].tolist() == ["Larus", "Larus", "Corvus"]
    assert_reads(rows["path"][1], picture(1), 0)
    assert with_all_pages(listed[:0]).empty


@pytest.mark.parametrize(
    ("pages", "warns"),
    [
        ([""], True),
        (["", "#page=2"], True),
        (["", "#page=2", "#page=3"], False),
        (["#page=1"], False),
    ],
)
def test_pages_that_a_catalogue_leaves_out_are_named(tmp_path, caplog, pages, warns):
    write_book(tmp_path / "a.tif")
    paths = [f"{tmp_path}/a.tif{page}" for page in pages]
    files = pd.DataFrame({"path": paths, "digest": paths, "problem": None}, dtype="str")
    files.to_parquet(tmp_path / "files.parquet")
    names = (
        "files.parquet",
        "cache",
        "images.parquet",
        "crops.parquet",
        "d.parquet",
        "sketches.npy",
    )
    inspect_images.run("illustrations", *(tmp_path / name for name in names))
    assert ("a.tif#page=" in caplog.text) == warns


def test_a_folders_catalogue_lists_every_page_of_a_tiff(tmp_path):
    (scans := tmp_path / "scans").mkdir()
    write_book(scans / "Pica pica.tif", pages=2)
    catalogue.run("illustrations", Collection(path=scans), tmp_path / "catalogue.parquet")
    table = pd.read_parquet(tmp_path / "catalogue.parquet")
    assert table["file"].tolist() == ["Pica pica.tif", "Pica pica.tif#page=2"]
    assert table["path"].tolist() == [str(scans / file) for file in table["file"]]
