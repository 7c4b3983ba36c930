"""List photographs of the illustrated species, from iNaturalist's API."""

import logging
from pathlib import Path

from zice.config.live import Inaturalist, NetworkSettings
from zice.sources.inaturalist import list_photographs
from zice.storage.artifacts import save_table
from zice.storage.atomic import save_text
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.matching import names_of
from zice.taxonomy.wanted import wanted_species

logger = logging.getLogger(__name__)


def run(
    matches: Path,
    backbone: Path,
    follow_synonyms: bool,
    settings: Inaturalist,
    network: NetworkSettings,
    listing: Path,
) -> None:
    names = names_of(wanted_species(matches, follow_synonyms), Backbone(backbone))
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
