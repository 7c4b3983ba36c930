"""List a few licensed photographs of each species, from iNaturalist's API."""

import itertools
from collections.abc import Callable, Container, Iterator, Mapping
from urllib.parse import urlencode

import pandas as pd
from pydantic import BaseModel

from zice.config.live import Inaturalist, NetworkSettings
from zice.errors import ZiceError
from zice.net.batch import fetch_all
from zice.net.download import fetch_reply
from zice.net.http import Client

ANIMALIA = 1
# Hybrids have ranks of their own, and a `complex` bears the name of one of its species.
RANKS = {"species", "subspecies", "variety", "form"}
TAXA_PER_PAGE = 500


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
    matched_term: str | None = None  # in a search for taxa, the name by which it was found

    @property
    def is_animal_species(self) -> bool:
        """Whether this is an animal species or a part of one, and no hybrid."""
        return (
            ANIMALIA in self.ancestor_ids
            and self.rank in RANKS
            and "\N{MULTIPLICATION SIGN}" not in self.name
        )

    def is_among(self, names: list[str]) -> bool:
        return self.is_animal_species and " ".join(self.name.split()[:2]) in names

    def is_within(self, ids: set[int]) -> bool:
        return self.is_animal_species and not ids.isdisjoint([self.id, *self.ancestor_ids])


class Taxa(BaseModel):
    total_results: int = 0
    results: list[Taxon]


class Observation(BaseModel):
    id: int
    taxon: Taxon | None = None
    photos: list[Photo] = []


class Reply(BaseModel):
    total_results: int
    results: list[Observation]


def list_photographs(
    names: Mapping[str, list[str]], settings: Inaturalist, network: NetworkSettings
) -> pd.DataFrame:
    """`names` gives each species' own name and its synonyms."""
    asked = {_url({"taxon_name": species}, settings): species for species in sorted(names)}
    found, _ = fetch_all(
        asked,
        lambda client, url: _search(client, asked[url], names, settings),
        network,
        "photograph lists",
    )
    rows = [row | {"name": asked[url]} for url, listed in found.items() for row in listed]
    if not rows:
        raise ZiceError(
            f"iNaturalist gave no photograph for any of {len(names)} species. Allow more "
            "`inaturalist.licences`, or set `inaturalist.use: false`."
        )
    # A photograph that two species claim, as when iNaturalist has merged them, tells neither.
    return pd.DataFrame(rows, dtype="str").drop_duplicates("file", keep=False, ignore_index=True)


def _search(
    client: Client, species: str, names: Mapping[str, list[str]], settings: Inaturalist
) -> list[dict[str, str]]:
    """By name, which takes one request, and by the taxon's id only if that is not enough.

    A name is searched word by word, so `Bufo bufo` finds every species of its genus.
    """
    own = names[species]
    reply = fetch_reply(client, _url({"taxon_name": species}, settings), Reply)
    rows = list(_photographs(reply, lambda taxon: taxon.is_among(own), settings))
    is_complete = reply.total_results <= len(reply.results)
    if len(rows) >= settings.per_species or (rows and is_complete):
        return rows[: settings.per_species]
    taxa = list(_find_taxa(client, species, settings))
    ids = {taxon.id for taxon in taxa if taxon.is_among(own) and taxon.rank == "species"}
    if ids := ids or _renamed(taxa, own, names):
        if not (is_complete and reply.results):
            by_id = {"taxon_id": ",".join(map(str, sorted(ids)))}
            reply = fetch_reply(client, _url(by_id, settings), Reply)
        more = _photographs(reply, lambda taxon: taxon.is_within(ids), settings)
        rows += [row for row in more if row not in rows]
    return rows[: settings.per_species]


def _renamed(taxa: list[Taxon], own: list[str], wanted: Container[str]) -> set[int]:
    """The taxa that once bore one of these names, unless they are another wanted species."""
    return {
        taxon.id
        for taxon in taxa
        if taxon.is_animal_species and taxon.matched_term in own and taxon.name not in wanted
    }


def _find_taxa(client: Client, species: str, settings: Inaturalist) -> Iterator[Taxon]:
    """The taxa with a present or former name like this one. It may now be a subspecies."""
    query = {"q": species, "taxon_id": ANIMALIA, "rank": "species,subspecies"}
    for page in itertools.count(1):
        asked = urlencode(query | {"per_page": TAXA_PER_PAGE, "page": page})
        reply = fetch_reply(client, f"{settings.api}/taxa?{asked}", Taxa)
        yield from reply.results
        if page * TAXA_PER_PAGE >= reply.total_results:
            return


def _url(taxon: dict[str, str], settings: Inaturalist) -> str:
    query = taxon | {
        "quality_grade": "research",
        "photos": "true",
        "photo_license": ",".join(sorted(settings.licences)),
        "order_by": "votes",
        "per_page": max(10, 2 * settings.per_species),
    }
    return f"{settings.api}/observations?{urlencode(query)}"


def _photographs(
    reply: Reply, is_wanted: Callable[[Taxon], bool], settings: Inaturalist
) -> Iterator[dict[str, str]]:
    """One photograph of each observation whose taxon and licence are right."""
    for observation in reply.results:
        usable = [p for p in observation.photos if p.url and p.license_code in settings.licences]
        if observation.taxon and is_wanted(observation.taxon) and usable:
            photo = usable[0]
            page = f"https://www.inaturalist.org/observations/{observation.id}"
            yield {
                "file": f"inaturalist/{photo.id}",
                "source": "iNaturalist",
                "credit": "; ".join(filter(None, [photo.attribution, page])),
                "licence": str(photo.license_code).upper().replace("CC-", "CC "),
                "url": str(photo.url).replace("/square.", "/medium."),
            }
