"""The pages of PDFs and ZIPs."""

import struct
import zipfile

import pytest
from books import assert_shows, encoded, picture, scanned, write_pdf, write_zip
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from zice.images.decoding import archive, pdf_documents, problems
from zice.images.reading import (
    UnreadableImage,
    holds_only_text,
    image_size,
    page_labels,
    page_text,
    read_image,
)
from zice.parallel import thread_map

TEXT = "BT /F 12 Tf 72 400 Td (Corvus corax) Tj 0 -100 Td (The raven) Tj ET"


def test_a_scanned_page_has_the_pixels_of_its_image_and_any_other_300_dpi(tmp_path):
    hidden = scanned(1, draw="q 360 0 0 480 0 0 cm /I Do Q 3 Tr " + TEXT)
    vignette = scanned(2, draw="q 90 0 0 120 0 0 cm /I Do Q")
    background = scanned(3, (30, 40), draw="q 360 0 0 480 0 0 cm /I Do Q " + TEXT)
    pages = [scanned(0, (600, 800)), hidden, {"draw": TEXT}, vignette, background]
    book = write_pdf(tmp_path / "b.pdf", pages)
    sizes = [image_size(f"{book}#page={n}") for n in range(1, 6)]
    assert sizes == [(600, 800), (240, 320), *[(1500, 2000)] * 3]
    assert_shows(read_image(f"{book}#page=1", 320), picture(0))
    assert_shows(read_image(f"{book}#page=2"), picture(1))
    assert_shows(read_image(f"{book}#page=4&xywh=0,1500,375,500", 320), picture(2))
    with pytest.raises(UnreadableImage, match="no page 6"):
        read_image(f"{book}#page=6")


def test_a_pdf_may_start_after_other_bytes_but_not_inside_a_zip(tmp_path):
    book = write_pdf(tmp_path / "b.pdf", [scanned(0)])
    members = {"b.pdf": book.read_bytes(), "a.jpg": encoded(picture(1))}
    assert page_labels(write_zip(tmp_path / "b.zip", members, zipfile.ZIP_STORED)) == ["a.jpg"]
    book.write_bytes(b"Content-Type: application/pdf\r\n" * 3 + book.read_bytes())
    assert_shows(read_image(f"{book}#page=1"), picture(0))


def test_a_page_is_shown_as_a_viewer_shows_it(tmp_path):
    exif = Image.Exif()
    exif[274] = 6
    image, size = picture(0, (1200, 1600)), (1200, 1600)
    cases = [
        (scanned(0, size, page="/Rotate 90"), image.rotate(-90, expand=True)),
        (scanned(0, size, page="/CropBox[0 240 180 480]"), image.crop((0, 0, 600, 800))),
        (scanned(0, size, draw="-360 0 0 480 360 0 cm /I Do"), ImageOps.mirror(image)),
        (scanned(0, size, extra="/Decode[1 0 1 0 1 0]"), ImageOps.invert(image)),
        (scanned(0, size, jpeg={"exif": exif}), image),
    ]
    book = write_pdf(tmp_path / "b.pdf", [page for page, _ in cases])
    for number, (_, expected) in enumerate(cases, 1):
        assert image_size(f"{book}#page={number}") == expected.size
        small = ImageOps.contain(expected, (200, 200))
        assert_shows(read_image(f"{book}#page={number}", 200), small)


@pytest.mark.parametrize("turn", ["", "/Rotate 90", "/Rotate 180/CropBox[30 30 300 450]"])
def test_each_line_of_text_is_boxed_where_its_ink_is(tmp_path, turn):
    page = f"{write_pdf(tmp_path / 'b.pdf', [{'draw': TEXT, 'page': turn}])}#page=1"
    lines, image = page_text(page), read_image(page, 2000)
    assert sorted(line.text for line in lines) == ["Corvus corax", "The raven"]
    for _, box in lines:
        ink = ImageOps.invert(image.crop(box.edges)).getbbox()
        assert ink == pytest.approx((0, 0, box.width, box.height), abs=6)
        image.paste("white", (box.x - 3, box.y - 3, box.right + 3, box.bottom + 3))
    assert ImageOps.invert(image).getbbox() is None


def test_only_typeset_text_with_no_drawing_is_known_without_rendering(tmp_path):
    rule, curve = " 72 380 m 300 380 l S", " 72 100 m 90 200 200 200 220 100 c S"
    pages = [{"draw": draw} for draw in (TEXT, TEXT + rule, TEXT + curve, "")]
    book = write_pdf(
        tmp_path / "b.pdf", [*pages, scanned(0, draw=TEXT + " 99 0 0 99 0 0 cm /I Do")]
    )
    found = [holds_only_text(f"{book}#page={n}") for n in range(1, 6)]
    assert found == [True, True, False, False, False]
    picture(0).save(scan := str(tmp_path / "a.png"))
    assert not holds_only_text(scan) and page_text(scan) == []


def test_threads_read_many_books_that_are_closed_and_replaced_meanwhile(tmp_path, monkeypatch):
    monkeypatch.setattr(pdf_documents, "MAX_BYTES_READ", 10_000)
    pdfs = [write_pdf(tmp_path / f"{n}.pdf", [scanned(n), scanned(n + 1)]) for n in range(6)]
    members = [{f"{p}.png": encoded(picture(n + p), "PNG") for p in (0, 1)} for n in range(6)]
    zips = [write_zip(tmp_path / f"{n}.zip", pages) for n, pages in enumerate(members)]
    cases = [
        (f"{b[n]}#page={p + 1}", n + p) for p in (0, 1) for n in range(6) for b in (pdfs, zips)
    ]
    images = thread_map(lambda case: read_image(case[0]), cases * 2, workers=4)
    for image, (_, seed) in zip(images, cases * 2, strict=True):
        assert_shows(image, picture(seed))
    assert_shows(read_image(f"{write_pdf(pdfs[5], [scanned(9)])}#page=1"), picture(9))


def test_a_zips_pages_are_its_images_in_natural_order(tmp_path):
    pages = {"b_jp2/p2.jp2": "JPEG2000", "b_jp2/P2a.TIF": "TIFF", "b_jp2/p10.jpg": "JPEG"}
    members = {name: encoded(picture(n), kind) for n, (name, kind) in enumerate(pages.items())}
    clutter = ["__MACOSX/b_jp2/._p2.jp2", "b_jp2/._p3.jpg", "b_jp2/", "__ia_thumb.jpg", "b.xml"]
    book = write_zip(
        tmp_path / "b.zip", dict(reversed(members.items())) | dict.fromkeys(clutter, "")
    )
    assert page_labels(book) == list(pages)
    for number in (1, 2, 3):
        assert_shows(read_image(f"{book}#page={number}"), picture(number - 1))
    assert image_size(f"{book}#page=1") == (240, 320)
    assert_shows(read_image(f"{book}#page=2&xywh=40,60,99,80"), picture(1).crop((40, 60, 139, 140)))


def with_directory_field(path, offset, layout, value):
    data = bytearray(path.read_bytes())
    struct.pack_into(layout, data, data.index(b"PK\x01\x02") + offset, value)
    path.write_bytes(data)
    return path


def test_a_book_that_cannot_be_read_says_why(tmp_path, monkeypatch):
    page = {"a.jpg": encoded(picture(0))}
    key = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"
    (tmp_path / "cut.zip").write_bytes(write_zip(tmp_path / "z", page).read_bytes()[:900])
    (tmp_path / "cut.pdf").write_bytes(write_pdf(tmp_path / "p", [scanned(0)]).read_bytes()[:900])
    books = {
        tmp_path / "cut.pdf": "PDF is damaged",
        tmp_path / "cut.zip": "ZIP is damaged",
        write_pdf(tmp_path / "a.pdf", [scanned(0)], key): "PDF is encrypted",
        write_pdf(tmp_path / "b.pdf", [{"draw": ""}] * 4): "4 pages is past the limit of 3",
        with_directory_field(write_zip(tmp_path / "a.zip", page), 8, "<H", 1): "ZIP is encrypted",
        with_directory_field(write_zip(tmp_path / "b.zip", page), 24, "<I", 3 << 30): "3,072 MB",
        with_directory_field(write_zip(tmp_path / "c.zip", page), 16, "<I", 0): "ZIP is damaged",
        write_zip(tmp_path / "d.zip", page, zipfile.ZIP_BZIP2): "not compressed with Deflate",
        write_zip(tmp_path / "e.zip", {"a.txt": ""}): "no page images",
        write_zip(tmp_path / "f.zip", {f"{n}": "" for n in range(2000)}): "number of files",
        write_zip(tmp_path / "g.zip", {"a.jpg": (tmp_path / "z").read_bytes()}): "not a TIFF",
        write_zip(tmp_path / "a.docx", page | {"[Content_Types].xml": ""}): "office document",
    }
    monkeypatch.setattr(problems, "MAX_PAGES", 3)
    monkeypatch.setattr(archive, "MAX_DIRECTORY_BYTES", 70_000)  # a ZIP's end is read as 64 KB
    for book, problem in books.items():
        with pytest.raises(UnreadableImage, match=problem) as raised:
            read_image(f"{book}#page=1")
        assert not raised.value.transient


@given(
    st.sampled_from(["pdf", "zip"]),
    st.floats(0, 0.999, allow_subnormal=False),
    st.binary(min_size=1, max_size=8),
)
def test_damage_anywhere_gives_a_page_or_a_problem(tmp_path_factory, kind, where, noise):
    book = tmp_path_factory.mktemp("damaged") / "book"
    if kind == "pdf":
        write_pdf(book, [scanned(0, (12, 16), draw="360 0 0 480 0 0 cm /I Do " + TEXT)])
    else:
        write_zip(book, {"a.png": encoded(picture(0, (6, 8)), "PNG")})
    data = book.read_bytes()
    at = int(where * len(data))
    book.write_bytes(data[:at] + noise + data[at + len(noise) :])
    try:
        assert max(read_image(f"{book}#page=1", 50).size) <= 50
    except UnreadableImage as error:
        assert not error.transient
