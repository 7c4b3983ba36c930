"""Reading a dump in blocks, against `zipfile` and plain splitting."""

import zipfile
import zlib

import pyarrow as pa
import pytest

from zice.errors import ZiceError
from zice.sources import unzipping
from zice.sources.backbone_dump import TAXON_COLUMNS, read_animals

ROWS = [
    [str(n), "", "", f"Genus n{n}", "Müller " * (n % 40), "species", "accepted", kingdom, *"pcofg"]
    for n, kingdom in enumerate(["Animalia", "Plantae", "Animalia"] * 40)
]
TEXT = "\n".join("\t".join(row) for row in [TAXON_COLUMNS, *ROWS]).encode()


@pytest.fixture(autouse=True, params=[unzipping.zlib, zlib], ids=["default", "zlib"])
def small_blocks(request, monkeypatch):
    """Blocks end inside lines and inside letters, and some hold no line's end."""
    monkeypatch.setattr(unzipping, "zlib", request.param)
    monkeypatch.setattr(unzipping, "BLOCK_BYTES", 101)


def write_dump(path, text=TEXT, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        archive.writestr("eml.xml", "<eml/>")
        with archive.open("Taxon.tsv", "w", force_zip64=True) as file:
            file.write(text)
        archive.writestr("meta.xml", "<archive/>")
    return path


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED, zipfile.ZIP_BZIP2])
@pytest.mark.parametrize("text", [TEXT, TEXT.replace(b"\n", b"\r\n") + b"\r\n"], ids=["lf", "crlf"])
def test_every_animal_is_read_once_and_in_order(tmp_path, method, text):
    table = pa.concat_tables(read_animals(write_dump(tmp_path / "dump.zip", text, method)))
    read = [[cell or "" for cell in row.values()] for row in table.to_pylist()]
    assert read == [row for row in ROWS if "Animalia" in row]


@pytest.mark.parametrize("share", [0.01, 0.3, 0.6, 0.95])
def test_a_changed_byte_is_noticed(tmp_path, share):
    dump = write_dump(tmp_path / "dump.zip")
    with zipfile.ZipFile(dump) as archive:
        size, end = archive.getinfo("Taxon.tsv").compress_size, archive.getinfo("meta.xml")
    data = bytearray(dump.read_bytes())
    data[end.header_offset - size + int(share * size)] ^= 0x55
    dump.write_bytes(data)
    with pytest.raises(ZiceError, match="cannot be read as a GBIF backbone dump"):
        list(read_animals(dump))


@pytest.mark.parametrize(
    "text",
    [TEXT.decode().encode("latin-1"), TEXT + b"\n1\t2", b""],
    ids=["latin-1", "short row", "empty"],
)
def test_a_malformed_table_is_refused(tmp_path, text):
    with pytest.raises(ZiceError, match="cannot be read as a GBIF backbone dump"):
        list(read_animals(write_dump(tmp_path / "dump.zip", text)))
