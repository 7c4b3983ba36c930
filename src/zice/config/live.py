"""Settings for the live services."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PastDatetime,
    PositiveFloat,
    PositiveInt,
    ValidationInfo,
    model_validator,
)

from zice.config.base import InputPath, Settings, Share

Address = Annotated[
    str, Field(pattern=r"^https?://[^\s/]+\S*$"), AfterValidator(lambda url: url.rstrip("/"))
]
# YAML reads a bare 2023-08-28 as a date.
Release = Annotated[str, Field(pattern=r"^(current|\d{4}-\d\d-\d\d)$"), BeforeValidator(str)]
# `--config` gives nested numbers as text.
Width = Annotated[
    Literal[250, 330, 500, 960, 1280, 1920, 3840],
    BeforeValidator(lambda width: int(width) if str(width).isdecimal() else width),
]
Licence = Literal["cc0", "cc-by", "cc-by-sa", "cc-by-nd", "cc-by-nc", "cc-by-nc-sa", "cc-by-nc-nd"]


class Limit(Settings):
    connections: PositiveInt = 1
    per_minute: PositiveFloat | None = None
    per_day: PositiveInt | None = None
    megabits: PositiveFloat | None = None


class Http(Settings):
    timeout: PositiveFloat = 60
    """Seconds of silence."""
    attempts: PositiveInt = 6
    """For each request that meets a transient failure."""
    backoff: NonNegativeFloat = 2
    """Seconds before the second attempt. It doubles, up to 60."""
    longest_wait: PositiveFloat = 3600
    """A longer Retry-After, in seconds, stops the stage."""
    failure_share: Share = 0.05
    """A stage stops when more of its files fail, and more than five."""
    largest_mb: PositiveFloat = 500
    """For one image or reply."""
    connections: PositiveInt = 4
    """To a host with no limit of its own."""
    limits: dict[str, Limit] = Field(default={})
    """By host: {example.org: {connections: 2, per_minute: 60, per_day: 5000, megabits: 10}}"""


class Refresh(Settings):
    """What was fetched before the given moment is fetched again."""

    commons: PastDatetime | None = None
    """The listing."""
    gbif: PastDatetime | None = None
    inaturalist: PastDatetime | None = None
    """The lists of photographs."""
    inaturalist2018: PastDatetime | None = None
    bhl: PastDatetime | None = None
    images: PastDatetime | None = None
    """Plates and photographs that have a `url`."""
    weights: PastDatetime | None = None
    """Checkpoints that have an address."""


class Commons(Settings):
    category: str | None = None
    """List this category of Wikimedia Commons as illustrations."""
    depth: NonNegativeInt = 20
    """Levels of subcategories to enter."""
    width: Width = 960
    """Of thumbnails: 250, 330, 500, 960, 1280, 1920 or 3840."""
    api: Address = "https://commons.wikimedia.org/w/api.php"


class Gbif(Settings):
    use: Literal["dump", "api"] | None = None
    """`dump` downloads the backbone, and `api` asks about each name."""
    release: Release = "2023-08-28"
    """Of the dump: a folder under `dumps`, or current."""
    dumps: Address = "https://hosted-datasets.gbif.org/datasets/backbone"
    checklist: str = Field(default="d7dddbf4-2cf0-4f39-9b2a-bb099caae36c", min_length=1)
    """For the API: the backbone. The Catalogue of Life is 7ddf754f-d193-4cc9-b351-99906754a03b."""
    api: Address = "https://api.gbif.org/v2"


class Inaturalist(Settings):
    use: bool = False
    per_species: int = Field(default=3, ge=1, le=20)
    """At most 20."""
    licences: list[Licence] = Field(default=["cc0", "cc-by", "cc-by-sa"], min_length=1)
    """Also cc-by-nd, cc-by-nc, cc-by-nc-sa and cc-by-nc-nd."""
    api: Address = "https://api.inaturalist.org/v1"


class Inaturalist2018(Settings):
    use: bool = False
    path: InputPath | None = None
    """The unpacked folder or train_val2018.tar.gz. Without it, 120 GB are streamed."""
    per_species: PositiveInt = 20
    url: Address = "https://ml-inat-competition-datasets.s3.amazonaws.com/2018"
    md5: dict[str, str] = Field(
        default={
            "train2018.json.tar.gz": "bfa29d89d629cbf04d826a720c0a68b0",
            "val2018.json.tar.gz": "f2ed8bfe3e9901cdefceb4e53cd3775d",
        }
    )
    """Giving any replaces them all."""


class Bhl(Settings):
    use: bool = False
    pages_per_species: PositiveInt = 10
    languages: list[str] = Field(default=["ENG"], min_length=1)
    """MARC codes."""
    url: Address = "https://bhl-open-data.s3.amazonaws.com"
    page_prefix: str = "ocr/item-{item:06d}/item-{item:06d}-{page:08d}-"
    """How a page's key starts."""

    @model_validator(mode="after")
    def _prefix_is_usable(self) -> Self:
        try:
            self.page_prefix.format(item=1, page=1)
        except (LookupError, AttributeError, TypeError) as error:
            raise ValueError("`page_prefix` may only name {item} and {page}") from error
        return self


class NetworkSettings(Settings):
    """The settings that one job needs to download."""

    cache: Path
    contact: str | None = None
    http: Http = Http()
    refresh: datetime | None = None
    failures: Path | None = None  # where the job lists what it could not fetch


class Services(Settings):
    """Top-level settings; `Config` includes them."""

    contact: str | None = None
    """Your e-mail address or user page, sent in the User-Agent. Wikimedia requires it."""
    commons: Commons = Commons()
    gbif: Gbif = Gbif()
    """Used where `taxonomy.backbone` is not given."""
    inaturalist: Inaturalist = Inaturalist()
    """Photographs of each illustrated species, in addition to `photographs.path`."""
    inaturalist2018: Inaturalist2018 = Inaturalist2018()
    """The paper's photographs. For non-commercial research only."""
    bhl: Bhl = Bhl()
    """Text from the Biodiversity Heritage Library, where neither `text.vectors` nor `text.folder`
    is given.
    """
    http: Http = Http()
    refresh: Refresh = Refresh()
    """Fetch again what was fetched before a moment in the past, such as "2026-05-01 14:30"."""

    @model_validator(mode="after")
    def _has_contact(self, info: ValidationInfo) -> Self:
        # Only `load_config` passes a context; settings saved with a dataset leave the contact out.
        if info.context and self.commons.category and not (self.contact or "").strip():
            raise ValueError(
                "contact: Wikimedia asks for the e-mail address or user page of whoever runs "
                "this. Put `contact: ADDRESS` in config.yaml, or add `--config contact=ADDRESS`"
            )
        return self

    @property
    def lists_illustrations(self) -> bool:
        return bool(self.commons.category)

    @property
    def supplies_taxonomy(self) -> bool:
        return self.gbif.use is not None

    @property
    def supplies_photographs(self) -> bool:
        return self.inaturalist.use or self.inaturalist2018.use

    @property
    def supplies_text(self) -> bool:
        return self.bhl.use
