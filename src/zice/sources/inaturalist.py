"""List a few licensed photographs of each species, from iNaturalist's API."""

import logging
from collections.abc import Iterator, Mapping
from itertools import islice
from urllib.parse import urlencode

import pandas as pd
from pydantic import BaseModel

from zice.config.live import Inaturalist, Network
from zice.errors import ZiceError
from zice.sources.batch import fetch_all
from zice.sources.download import fetch_reply

logger = logging.getLogger(__name__)


class Photo(BaseModel):
    id: int
    url: str | None = None
    license_code: str | None = None
    attribution: str | None = None


class Taxon(BaseModel):
    name: str = ""


class Observation(BaseModel):
    id: int
    taxon: Taxon | None = None
    photos: list[Photo] = []


class Reply(BaseModel):
    results: list[Observation]


def list_photographs(
    names: Mapping[str, list[str]], settings: Inaturalist, network: Network
) -> pd.DataFrame:
    """`names` gives each species' own name and its synonyms. One request a species."""
    asked = {_url(species, settings): species for species in sorted(names)}
    replies, _ = fetch_all(
        asked, lambda client, url: fetch_reply(client, url, Reply), network, "photograph lists"
    )
    rows = [
        row | {"name": asked[url]}
        for url, reply in replies.items()
        for row in islice(_photographs(reply, names[asked[url]], settings), settings.per_species)
    ]
    if not rows:
        raise ZiceError(
            f"iNaturalist gave no photograph for any of {len(names)} species. Allow more "
            "`inaturalist.licences`, or set `inaturalist.use: false`."
        )
    table = pd.DataFrame(rows, dtype="str")
    logger.info("Photographs for %d of %d species.", table["name"].nunique(), len(names))
    return table


def _url(species: str, settings: Inaturalist) -> str:
    query = {
        "taxon_name": species,
        "quality_grade": "research",
        "photos": "true",
        "photo_license": ",".join(sorted(settings.licences)),
        "order_by": "votes",
        "per_page": max(10, 2 * settings.per_species),
    }
    return f"{settings.api}/observations?{urlencode(query)}"


def _photographs(reply: Reply, names: list[str], settings: Inaturalist) -> Iterator[dict[str, str]]:
    """One of each observation, for variety. Taxon and licence are checked, not taken on trust."""
    for observation in reply.results:
        binomial = " ".join(observation.taxon.name.split()[:2]) if observation.taxon else ""
        usable = [p for p in observation.photos if p.url and p.license_code in settings.licences]
        if binomial in names and usable:
            photo = usable[0]
            page = f"https://www.inaturalist.org/observations/{observation.id}"
            yield {
                "file": f"inaturalist/{photo.id}",
                "source": "iNaturalist",
                "credit": "; ".join(filter(None, [photo.attribution, page])),
                "licence": str(photo.license_code).upper().replace("CC-", "CC "),
                "url": str(photo.url).replace("/square.", "/medium."),
            }
