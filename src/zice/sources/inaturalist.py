"""List a few licensed photographs of each species, from iNaturalist's API."""

import logging
from collections.abc import Iterator, Mapping
from urllib.parse import urlencode

import pandas as pd
from pydantic import BaseModel

from zice.config.live import Inaturalist, Network
from zice.errors import ZiceError
from zice.sources.batch import fetch_all
from zice.sources.download import fetch_reply
from zice.sources.http import Client

logger = logging.getLogger(__name__)

ANIMALIA = 1
# Hybrids have ranks of their own, and a `complex` bears the name of one of its species.
RANKS = {"species", "subspecies", "variety", "form"}
MOST_TAXA = 500


class Photo(BaseModel):
    id: int
    url: str | None = None
    license_code: str | None = None
    attribution: str | None = None


class Taxon(BaseModel):
    id: int
    name: str = ""
    rank: str = ""
    ancestor_ids: list[int] = []

    def is_among(self, names: list[str]) -> bool:
        """An animal of one of these species. A plant may bear the same name."""
        return (
            ANIMALIA in self.ancestor_ids
            and self.rank in RANKS
            and "\N{MULTIPLICATION SIGN}" not in self.name
            and " ".join(self.name.split()[:2]) in names
        )


class Taxa(BaseModel):
    results: list[Taxon]


class Observation(BaseModel):
    id: int
    taxon: Taxon | None = None
    photos: list[Photo] = []


class Reply(BaseModel):
    total_results: int
    results: list[Observation]


def list_photographs(
    names: Mapping[str, list[str]], settings: Inaturalist, network: Network
) -> pd.DataFrame:
    """`names` gives each species' own name and its synonyms."""
    asked = {_url({"taxon_name": species}, settings): species for species in sorted(names)}
    found, _ = fetch_all(
        asked,
        lambda client, url: _search(client, asked[url], names[asked[url]], settings),
        network,
        "photograph lists",
    )
    rows = [row | {"name": asked[url]} for url, listed in found.items() for row in listed]
    if not rows:
        raise ZiceError(
            f"iNaturalist gave no photograph for any of {len(names)} species. Allow more "
            "`inaturalist.licences`, or set `inaturalist.use: false`."
        )
    table = pd.DataFrame(rows, dtype="str")
    logger.info("Photographs for %d of %d species.", table["name"].nunique(), len(names))
    return table


def _search(
    client: Client, species: str, names: list[str], settings: Inaturalist
) -> list[dict[str, str]]:
    """By name, which takes one request, and by the taxon's id only if that is not enough.

    A name is searched word by word, so `Bufo bufo` finds every species of its genus.
    """
    reply = fetch_reply(client, _url({"taxon_name": species}, settings), Reply)
    rows = list(_photographs(reply, names, settings))
    if len(rows) < settings.per_species and reply.total_results > len(reply.results):
        query = {"q": species, "taxon_id": ANIMALIA, "rank": "species", "per_page": MOST_TAXA}
        taxa = fetch_reply(client, f"{settings.api}/taxa?{urlencode(query)}", Taxa).results
        if ids := ",".join(str(taxon.id) for taxon in taxa if taxon.is_among(names)):
            reply = fetch_reply(client, _url({"taxon_id": ids}, settings), Reply)
            rows += [row for row in _photographs(reply, names, settings) if row not in rows]
    return rows[: settings.per_species]


def _url(taxon: dict[str, str], settings: Inaturalist) -> str:
    query = taxon | {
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
        usable = [p for p in observation.photos if p.url and p.license_code in settings.licences]
        if observation.taxon and observation.taxon.is_among(names) and usable:
            photo = usable[0]
            page = f"https://www.inaturalist.org/observations/{observation.id}"
            yield {
                "file": f"inaturalist/{photo.id}",
                "source": "iNaturalist",
                "credit": "; ".join(filter(None, [photo.attribution, page])),
                "licence": str(photo.license_code).upper().replace("CC-", "CC "),
                "url": str(photo.url).replace("/square.", "/medium."),
            }
