"""List photographs of the illustrated species, from iNaturalist's API."""

import logging
from pathlib import Path

from zice.config.live import Inaturalist, NetworkSettings
from zice.sources.inaturalist import list_photographs
from zice.storage.artifacts import save_table
from zice.storage.atomic import save_text
from zice.taxonomy.wanted import WantedSpecies

logger = logging.getLogger(__name__)


def run(
    wanted: WantedSpecies, settings: Inaturalist, network: NetworkSettings, listing: Path
) -> None:
    names = wanted.names()
    photographs = list_photographs(names, settings, network)
    missing = sorted(set(names) - set(photographs["name"]))
    missing_list = listing.with_name(f"{listing.stem}-missing.txt")
    save_text("".join(f"{species}\n" for species in missing), missing_list)
    if missing:
        logger.warning(
            "iNaturalist gave no photograph for %d of %d species; %s lists them.",
            *(len(missing), len(names), missing_list),
        )
    save_table(photographs, listing)
