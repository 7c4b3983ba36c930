"""Gather photographs of the illustrated species from the iNaturalist 2018 data set."""

import logging
from pathlib import Path

from zice.config.live import Inaturalist2018, NetworkSettings
from zice.sources.inaturalist2018 import animal_categories, list_photographs
from zice.storage.artifacts import save_table
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.matching import match_names
from zice.taxonomy.wanted import WantedSpecies

logger = logging.getLogger(__name__)


def run(
    wanted: WantedSpecies, settings: Inaturalist2018, network: NetworkSettings, listing: Path
) -> None:
    names = wanted.names()
    categories = animal_categories(settings, network)
    matched = match_names(categories.values(), Backbone(wanted.backbone), suggest=False)["species"]
    species = {key: name for key, name in zip(categories, matched, strict=True) if name in names}
    logger.info("It has %d of %d species.", len(set(species.values())), len(names))
    save_table(list_photographs(species, settings, network), listing)
