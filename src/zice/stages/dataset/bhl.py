"""Gather the pages of the Biodiversity Heritage Library that mention the illustrated species."""

import gzip
import logging
from pathlib import Path

from zice.config.live import Bhl, NetworkSettings
from zice.errors import ZiceError
from zice.sources.bhl import draw_pages, list_pages
from zice.storage.artifacts import save_table
from zice.taxonomy.wanted import WantedSpecies

logger = logging.getLogger(__name__)

PAGES_PER_FILE = 1000


def run(
    wanted: WantedSpecies, settings: Bhl, network: NetworkSettings, folder: Path, listing: Path
) -> None:
    names = wanted.names()
    meanings = {name: species for species, spellings in names.items() for name in spellings}
    listed = list_pages(meanings, settings, network)
    pages = draw_pages(listed, settings, network)
    if pages.empty:
        raise ZiceError(
            f"BHL lists {len(listed)} pages for {len(names)} species, and has the text of none. "
            "See `bhl.page_prefix` and `bhl.languages`, or set `bhl.use: false`."
        )
    texts = list(pages.drop_duplicates("page")["text"])
    logger.info(
        "%d pages, on %d of %d species.", len(texts), pages["species"].nunique(), len(names)
    )
    folder.mkdir(parents=True, exist_ok=True)
    for start in range(0, len(texts), PAGES_PER_FILE):
        text = "\n\n".join(texts[start : start + PAGES_PER_FILE])
        (folder / f"pages-{start:07d}.txt.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    save_table(pages.drop(columns="text"), listing)
