"""List photographs of the illustrated species, from iNaturalist's API."""

from pathlib import Path

from zice.artifacts import save_table
from zice.config.live import Inaturalist, Network
from zice.sources.inaturalist import list_photographs
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.matching import names_of
from zice.taxonomy.wanted import wanted_species


def run(
    matches: Path,
    backbone: Path,
    follow_synonyms: bool,
    settings: Inaturalist,
    network: Network,
    listing: Path,
) -> None:
    names = names_of(wanted_species(matches, follow_synonyms), Backbone(backbone))
    save_table(list_photographs(names, settings, network), listing)
