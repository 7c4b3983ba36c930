"""List the images in a category tree of Wikimedia Commons, with thumbnails and credits."""

import logging
from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any
from urllib.parse import urlencode

import pandas as pd
from markupsafe import Markup
from pydantic import AliasPath, BaseModel, BeforeValidator, Field, ValidationError

from zice.config.live import Commons, NetworkSettings
from zice.errors import ZiceError
from zice.net.download import fetch_reply
from zice.net.http import Client, FetchError, connect, retry_after
from zice.progress import Progress, progress
from zice.sources.commons_titles import Title, fold_derivatives, parse_title

logger = logging.getLogger(__name__)

FILE, CATEGORY = 6, 14
MAX_THUMBNAILS = 50
MAXLAG = 5
TRANSIENT_ERRORS = ("maxlag", "ratelimited", "readonly", "internal_api_error")
METADATA = "Artist|Attribution|Credit|DateTimeOriginal|LicenseShortName"


class Entry(BaseModel):
    value: Any = ""


class ImageInfo(BaseModel):
    mime: str = "image/"
    thumburl: str | None = None
    descriptionshorturl: str = ""
    # PHP writes an empty mapping as a list.
    extmetadata: Annotated[dict[str, Entry], BeforeValidator(lambda value: value or {})] = {}

    def text(self, field: str) -> str:
        return Markup(self.extmetadata.get(field, Entry()).value).striptags()


class Page(BaseModel):
    pageid: int = 0
    ns: int = FILE
    title: str = ""
    imageinfo: list[ImageInfo] = []


class Query(BaseModel):
    categorymembers: list[Page] = []
    pages: dict[str, Page] = {}


class Reply(BaseModel, alias_generator=lambda name: name.rstrip("_")):
    query: Query
    continue_: dict[str, str | int] = {}


class Refusal(BaseModel):
    code: str = Field(validation_alias=AliasPath("error", "code"))
    info: str = Field("", validation_alias=AliasPath("error", "info"))


def list_category(settings: Commons, network: NetworkSettings) -> pd.DataFrame:
    """One row for each plate: the catalogue's columns, and the titles of its `derivatives`."""
    root = (settings.category or "").replace("_", " ").removeprefix("Category:")
    try:
        with connect(settings.api, network) as client:
            ids = {parse_title(page.title): page.pageid for page in _files(client, settings, root)}
            images = _image_info(client, settings, sorted(ids.values()))
    except FetchError as error:
        raise ZiceError(f"Commons ({settings.api}) could not be listed: {error}.") from error
    plates = fold_derivatives(title for title, page in ids.items() if page in images)
    if not plates:
        raise ZiceError(
            f"commons.category: `Category:{root}` holds no images. The foot of any of the plates' "
            "pages on Commons names its categories. If it has just been filled, set "
            "`refresh.commons`."
        )
    logger.info("%d files, of which %d are distinct plates.", len(ids), len(plates))
    rows = [
        _row(title, images[ids[title]])
        | {"source": root, "derivatives": "|".join(other.file for other in derivatives)}
        for title, derivatives in plates.items()
    ]
    return pd.DataFrame(rows, dtype="str").sort_values("file", ignore_index=True)


def _files(client: Client, settings: Commons, root: str) -> Iterator[Page]:
    """Breadth first, since categories can hold each other."""
    pending, visited = deque([(f"Category:{root}", 0)]), {f"Category:{root}"}
    with Progress("Listing", unit="categories") as bar:
        while pending:
            title, depth = pending.popleft()
            asked = {"list": "categorymembers", "cmtitle": title, "cmtype": "file|subcat"}
            for part in _query(client, settings.api, asked | {"cmlimit": "500"}):
                for page in part.categorymembers:
                    if page.ns == FILE:
                        yield page
                    elif (
                        page.ns == CATEGORY and depth < settings.depth and page.title not in visited
                    ):
                        visited.add(page.title)
                        pending.append((page.title, depth + 1))
            bar.advance()


def _image_info(client: Client, settings: Commons, ids: list[int]) -> dict[int, ImageInfo]:
    """Leaves out sounds, films and documents, and files deleted since they were listed."""
    found: dict[int, ImageInfo] = {}
    for start in progress(range(0, len(ids), MAX_THUMBNAILS), "Listing thumbnails", unit="batches"):
        asked = {
            "prop": "imageinfo",
            "iiprop": "url|mime|extmetadata",
            "iiurlwidth": str(settings.width),
            "iiextmetadatafilter": METADATA,
            "pageids": "|".join(map(str, ids[start : start + MAX_THUMBNAILS])),
        }
        for part in _query(client, settings.api, asked):
            for page in part.pages.values():
                if page.imageinfo and page.imageinfo[0].mime.startswith("image/"):
                    # For a single file, the API continues into its older versions.
                    found.setdefault(page.pageid, page.imageinfo[0])
    return found


def _query(client: Client, api: str, asked: dict[str, str]) -> Iterator[Query]:
    first = {"action": "query", "format": "json", "maxlag": MAXLAG} | asked
    url, visited = f"{api}?{urlencode(first)}", set()
    while url not in visited:
        visited.add(url)
        reply = fetch_reply(client, url, Reply, partial(_ask, client, url))
        yield reply.query
        if not reply.continue_:
            return
        url = f"{api}?{urlencode(first | reply.continue_)}"
    raise FetchError("its continuation goes round in a circle")


def _ask(client: Client, url: str) -> bytes:
    """MediaWiki refuses with HTTP 200."""
    response = client.get(url)
    body = b"".join(client.chunks(response))
    try:
        fault = Refusal.model_validate_json(body)
    except ValidationError:
        return body
    wait = max(MAXLAG, retry_after(response))
    raise FetchError(f"{fault.code}: {fault.info}", fault.code.startswith(TRANSIENT_ERRORS), wait)


def _row(title: Title, image: ImageInfo) -> dict[str, str | None]:
    makers = [image.text("Attribution") or image.text("Artist"), image.text("Credit")]
    page = f"Wikimedia Commons {image.descriptionshorturl}".strip()
    return {
        "file": title.file,
        "name": title.name,
        "date": title.date or image.text("DateTimeOriginal").split("date QS:")[0].strip() or None,
        "shelf_mark": title.shelf_mark,
        "credit": "; ".join(filter(None, [*makers, page])),
        "licence": image.text("LicenseShortName") or None,
        "url": image.thumburl,
    }
