"""The pixels and the text of a PDF's page."""

import math
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from zice.images.boxes import Box, Line, Size
from zice.images.decoding.pdf_documents import opened_page
from zice.images.decoding.problems import check_size

DPI = 300  # of a page that is not a scan
MIN_COVER = 0.5  # the share of a page under its scanned image
MIN_SCAN_SIDE = 1000  # a smaller image with something printed over it is a background
MAX_RULES, MAX_RULE_POINTS = 30, 3


def pdf_size(path: Path, number: int) -> Size:
    with opened_page(path, number) as page:
        return _size(page)


def read_pdf(path: Path, number: int, side: int, box: Box | None) -> Image.Image:
    with opened_page(path, number) as page:
        size = _size(page)
        part = box or Box(0, 0, *size)
        scale = min(1, side / max(part.width, part.height))
        width, height, x, y, page_width, page_height = (
            int(length * scale + 0.5) for length in (*part[2:], *part[:2], *size)
        )
        width, height = max(width, 1), max(height, 1)
        place = -x, -y, max(page_width, 1), max(page_height, 1)
        bitmap = pdfium.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGRx)
        with closing(bitmap):
            bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
            raw.FPDF_RenderPageBitmap(bitmap, page, *place, 0, 0)
            pixels = bitmap.buffer
    return Image.frombytes("RGB", (width, height), pixels, "raw", "BGRX")


def pdf_lines(path: Path, number: int) -> list[Line]:
    """Visible text, and the hidden text that a library's OCR laid over a scan."""
    with opened_page(path, number) as page, closing(page.get_textpage()) as text:
        size = _size(page)
        to_pixels = pdfium.PdfPosConv(page, (0, 0, *size, 0)).to_bitmap
        lines = []
        for words, (left, bottom, right, top) in _lines(text):
            xs, ys = zip(to_pixels(left, bottom), to_pixels(right, top), strict=True)
            x, y = max(min(xs), 0), max(min(ys), 0)
            right, bottom = min(max(xs), size[0]), min(max(ys), size[1])
            if x < right and y < bottom:
                lines.append(Line(words, Box.between(x, y, right, bottom)))
        return lines


def is_text_page(path: Path, number: int) -> bool:
    """Whether a page has text, and beside it nothing but a few ruled lines."""
    with opened_page(path, number) as page:
        texts = rules = 0
        for item in page.get_objects():
            if item.type == raw.FPDF_PAGEOBJ_TEXT:
                texts += _is_visible(item)
            elif item.type != raw.FPDF_PAGEOBJ_FORM:
                left, bottom, right, top = item.get_bounds()
                is_thin = min(right - left, top - bottom) <= MAX_RULE_POINTS
                rules += 1
                if item.type != raw.FPDF_PAGEOBJ_PATH or not is_thin or rules > MAX_RULES:
                    return False
        return texts > 0


def _lines(text: pdfium.PdfTextPage) -> Iterator[tuple[str, tuple[float, ...]]]:
    """Each line, with its left, bottom, right and top in points."""
    codes = [raw.FPDFText_GetUnicode(text, index) for index in range(text.count_chars())]
    # PDFium writes 2 for a hyphen that ends a line, and no break after it.
    for is_break, run in groupby(enumerate(codes), lambda item: item[1] in (2, 10, 13)):
        if is_break:
            continue
        indices = [index for index, _ in run]
        first, after = indices[0], indices[-1] + 1
        words = "".join(chr(c) for c in codes[first:after] if 32 <= c < 0xD800)
        boxes = [text.get_rect(n) for n in range(text.count_rects(first, after - first))]
        if words.strip() and boxes:
            lefts, bottoms, rights, tops = zip(*boxes, strict=True)
            hyphen = "-" if codes[after : after + 1] == [2] else ""
            yield words.strip() + hyphen, (min(lefts), min(bottoms), max(rights), max(tops))


def _size(page: pdfium.PdfPage) -> Size:
    """As many pixels as the finest image that covers the page has, or else `DPI`."""
    width, height = page.get_size()
    scales, is_overprinted = [], False
    for item in page.get_objects():
        if isinstance(item, pdfium.PdfImage):
            pixels = item.get_px_size()
            check_size(*pixels)
            a, b, c, d, _, _ = _placement(item).get()
            if abs(a * d - b * c) >= MIN_COVER * width * height:
                scales.append(max(pixels[0] / math.hypot(a, b), pixels[1] / math.hypot(c, d)))
        elif not is_overprinted:
            is_overprinted = _is_visible(item)
    scale = max(scales, default=0)
    if not scale or (is_overprinted and scale * max(width, height) < MIN_SCAN_SIDE):
        scale = DPI / 72
    return max(1, round(width * scale)), max(1, round(height * scale))


def _placement(item: pdfium.PdfObject) -> pdfium.PdfMatrix:
    """From an object's own space to the page's, through the forms that hold it."""
    matrix = item.get_matrix()
    return matrix.multiply(_placement(item.container)) if item.container else matrix


def _is_visible(item: pdfium.PdfObject) -> bool:
    if item.type == raw.FPDF_PAGEOBJ_TEXT:
        return bool(raw.FPDFTextObj_GetTextRenderMode(item) != raw.FPDF_TEXTRENDERMODE_INVISIBLE)
    return bool(item.type != raw.FPDF_PAGEOBJ_FORM)
