"""Ask GBIF's match API about names, and turn its replies into rows like those of the dump."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache, partial
from urllib.parse import urlencode

from pydantic import AliasPath, BaseModel, Field
from pydantic.alias_generators import to_camel
from pygbif.gbifutils import NoResultException
from pygbif.species import name_backbone
from requests import PreparedRequest

from zice.config.live import Gbif, NetworkSettings
from zice.net.batch import fetch_all
from zice.net.download import fetch_reply
from zice.net.http import Client, FetchError, user_agent
from zice.ranks import LINEAGE

PYGBIF_API = "https://api.gbif.org/v2"
STATUSES = {
    "ACCEPTED": "accepted",
    "PROVISIONALLY_ACCEPTED": "doubtful",
    "SYNONYM": "synonym",
    "AMBIGUOUS_SYNONYM": "synonym",
    "MISAPPLIED": "misapplied",
}

Row = dict[str, str | None]


class Shape(BaseModel, alias_generator=to_camel, coerce_numbers_to_str=True):
    pass


class Usage(Shape):
    key: str
    name: str = ""
    canonical_name: str | None = None
    authorship: str | None = None
    rank: str = ""
    status: str | None = None


class Diagnostics(Shape):
    match_type: str  # required: the service has been seen to answer with only a message
    status: str | None = None  # where early releases of v2 put the usage's
    alternatives: list[Match] = []


class Match(Shape):
    usage: Usage | None = None
    accepted_usage: Usage | None = None
    classification: list[Usage] = []
    diagnostics: Diagnostics
    release: str = ""  # ours: which index answered


class Metadata(Shape):
    created: str = "at an unknown date"
    key: str = Field("unknown", validation_alias=AliasPath("mainIndex", "clbDatasetKey"))


def look_up(
    names: Iterable[str], settings: Gbif, network: NetworkSettings
) -> tuple[list[Row], str]:
    """The animals that GBIF knows under or near these names, and the version that answered."""

    @cache
    def release(client: Client) -> str:
        url = f"{settings.api}/species/match/metadata?{checklist}"
        try:
            about = Metadata.model_validate(client.retry(lambda: client.get(url).json()))
        except FetchError, ValueError:
            return "release not stated"
        return f"release {about.key}, indexed {about.created}"

    def ask(client: Client, name: str) -> str:
        return json.dumps(_match(client, settings, name) | {"release": release(client)})

    checklist = urlencode({"checklistKey": settings.checklist})
    asked = {
        f"{settings.api}/species/match?{urlencode({'scientificName': name})}&{checklist}": name
        for name in sorted(set(names))
    }
    replies, _ = fetch_all(
        asked,
        lambda client, url: fetch_reply(client, url, Match, partial(ask, client, asked[url])),
        network,
        "names",
    )
    releases = " and ".join(sorted({reply.release for reply in replies.values()}))
    version = f"GBIF match API v2, checklist {settings.checklist}, {releases}"
    return backbone_rows(replies.values()), version


def backbone_rows(replies: Iterable[Match]) -> list[Row]:
    """Every usage in the replies, whatever its match type: our own matcher judges them."""
    ancestors: dict[str | None, Row] = {}
    usages: dict[str | None, Row] = {}
    for match in (m for reply in replies for m in (reply, *reply.diagnostics.alternatives)):
        if not match.usage:
            continue
        *above, taxon = _lineage_rows([*match.classification, match.accepted_usage or match.usage])
        ancestors |= {row["id"]: row for row in (*above, taxon)}
        status = STATUSES.get(match.usage.status or match.diagnostics.status or "")
        accepted = match.accepted_usage.key if match.accepted_usage else None
        usages[match.usage.key] = (
            taxon | _row(match.usage) | {"status": status, "accepted": accepted}
        )
    # Only a usage states its status, so it overrides the same taxon in another's lineage.
    rows = (ancestors | usages).values()
    return [row for row in rows if row.get("kingdom") == "Animalia" and row["name"]]


def _lineage_rows(taxa: list[Usage]) -> Iterator[Row]:
    lineage: Row = {}
    parent = None
    for taxon in {taxon.key: taxon for taxon in taxa}.values():
        row = _row(taxon)
        if row["rank"] in LINEAGE:
            lineage[taxon.rank.lower()] = row["name"]
        yield lineage | row | {"parent": parent, "status": "accepted"}
        parent = taxon.key


def _row(usage: Usage) -> Row:
    return {
        "id": usage.key,
        # The Catalogue of Life writes a subgenus into a species' name.
        "name": re.sub(r" \([A-Z]\w+\)(?= [a-z])", "", usage.canonical_name or usage.name),
        "author": usage.authorship,
        "rank": usage.rank.lower().replace("_", " "),
    }


def _match(client: Client, settings: Gbif, name: str) -> dict[str, object]:
    # pygbif fixes the address and the User-Agent, but hands `auth` and `hooks` on to requests.
    def as_ours(request: PreparedRequest) -> PreparedRequest:
        request.url = (request.url or "").replace(PYGBIF_API, settings.api, 1)
        request.headers["User-Agent"] = f"{user_agent(request.url, client.network.contact)} pygbif"
        return request

    client.take_turn()
    try:
        reply = name_backbone(
            scientificName=name,
            kingdom="Animalia",
            checklistKey=settings.checklist,
            verbose=True,
            timeout=client.settings.timeout,
            auth=as_ours,
            hooks={"response": lambda response, **_: client.check(response)},
        )
    except (NoResultException, KeyError) as error:
        raise FetchError("the reply is not JSON") from error
    return reply if isinstance(reply, dict) else {}
