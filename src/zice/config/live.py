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
Licence = Literal["cc0", "cc-by", "cc-by-sa", "cc-by-nd", "cc-by-nc", "cc-by-nc-sa", "cc-by-nc-nd"]


class Limit(Settings):
    connections: PositiveInt = 1
    per_minute: PositiveFloat | None = None
    per_day: PositiveInt | None = None
    megabits: PositiveFloat | None = None


class Http(Settings):
    timeout: PositiveFloat = 60
    attempts: PositiveInt = 6
    backoff: NonNegativeFloat = 2
    longest_wait: PositiveFloat = 900
    failure_share: Share = 0.05
    largest_mb: PositiveFloat = 500
    connections: PositiveInt = 4
    limits: dict[str, Limit] = Field(default={})


class Refresh(Settings):
    """What was fetched before the given moment is fetched again."""

    commons: PastDatetime | None = None
    gbif: PastDatetime | None = None
    inaturalist: PastDatetime | None = None
    inaturalist2018: PastDatetime | None = None
    bhl: PastDatetime | None = None
    images: PastDatetime | None = None
    weights: PastDatetime | None = None


class Commons(Settings):
    category: str | None = None
    depth: NonNegativeInt = 20
    width: Literal[250, 330, 500, 960, 1280, 1920, 3840] = 960
    api: Address = "https://commons.wikimedia.org/w/api.php"


class Gbif(Settings):
    use: Literal["dump", "api"] | None = None
    release: Release = "2023-08-28"
    dumps: Address = "https://hosted-datasets.gbif.org/datasets/backbone"
    checklist: str = Field(default="d7dddbf4-2cf0-4f39-9b2a-bb099caae36c", min_length=1)
    api: Address = "https://api.gbif.org/v2"


class Inaturalist(Settings):
    use: bool = False
    per_species: int = Field(default=3, ge=1, le=20)
    licences: list[Licence] = Field(default=["cc0", "cc-by", "cc-by-sa"], min_length=1)
    api: Address = "https://api.inaturalist.org/v1"


class Inaturalist2018(Settings):
    use: bool = False
    path: InputPath | None = None
    per_species: PositiveInt = 20
    url: Address = "https://ml-inat-competition-datasets.s3.amazonaws.com/2018"
    md5: dict[str, str] = Field(
        default={
            "train2018.json.tar.gz": "bfa29d89d629cbf04d826a720c0a68b0",
            "val2018.json.tar.gz": "f2ed8bfe3e9901cdefceb4e53cd3775d",
        }
    )


class Bhl(Settings):
    use: bool = False
    pages_per_species: PositiveInt = 10
    languages: list[str] = Field(default=["ENG"], min_length=1)
    url: Address = "https://bhl-open-data.s3.amazonaws.com"
    page_prefix: str = "ocr/item-{item:06d}/item-{item:06d}-{page:08d}-"

    @model_validator(mode="after")
    def _prefix_is_usable(self) -> Self:
        try:
            self.page_prefix.format(item=1, page=1)
        except (LookupError, AttributeError, TypeError) as error:
            raise ValueError("`page_prefix` may only name {item} and {page}") from error
        return self


class Network(Settings):
    """All that one job needs to reach the outside."""

    cache: Path
    contact: str | None = None
    http: Http = Http()
    refresh: datetime | None = None
    failures: Path | None = None  # where the job lists what it could not fetch


class LiveSources(Settings):
    """Top-level settings; `Config` includes them."""

    contact: str | None = None
    http: Http = Http()
    refresh: Refresh = Refresh()
    commons: Commons = Commons()
    gbif: Gbif = Gbif()
    inaturalist: Inaturalist = Inaturalist()
    inaturalist2018: Inaturalist2018 = Inaturalist2018()
    bhl: Bhl = Bhl()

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
