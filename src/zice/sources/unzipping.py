"""Unzip a large file three times as fast as `zipfile`, which cannot be given another inflater."""

import struct
import zipfile
from collections.abc import Iterator
from pathlib import Path

try:
    from isal import isal_zlib as zlib
except ImportError:  # ISA-L is built for x86-64 and ARM64 only
    import zlib  # type: ignore[no-redef, unused-ignore]

# Larger blocks fall out of the processor's cache, and are slower to unzip and to parse.
BLOCK_BYTES = 2 << 20
LOCAL_HEADER = struct.Struct("<26xHH")  # it ends with the lengths of the two fields that follow


def unzipped(path: Path, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """The member's content in blocks. Damage raises `BadZipFile`, at the latest after the last."""
    # Opening the member also checks its header.
    with zipfile.ZipFile(path) as archive, archive.open(member) as file:
        if member.compress_type != zipfile.ZIP_DEFLATED:
            yield from iter(lambda: file.read(BLOCK_BYTES), b"")
            return
    checksum = 0
    try:
        for block in _inflated(path, member):
            checksum = zlib.crc32(block, checksum)
            yield block
    except zlib.error as error:  # type: ignore[misc, unused-ignore]
        raise zipfile.BadZipFile(f"{member.filename} is damaged ({error})") from error
    if checksum != member.CRC:
        raise zipfile.BadZipFile(f"{member.filename} fails its checksum")


def _inflated(path: Path, member: zipfile.ZipInfo) -> Iterator[bytes]:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    with path.open("rb") as file:
        file.seek(member.header_offset)
        file.seek(sum(LOCAL_HEADER.unpack(file.read(LOCAL_HEADER.size))), 1)
        while not inflater.eof and (
            data := inflater.unconsumed_tail or file.read(BLOCK_BYTES // 10)
        ):
            yield inflater.decompress(data, BLOCK_BYTES)
    yield inflater.flush()
