"""The address of a canvas's image, at a size that the IIIF Image API lets us choose."""

import math
import re
from dataclasses import dataclass
from typing import Any, NamedTuple

Node = dict[str, Any]

# Enough for the small figures and print of a sheet, and about 1 MB a page.
SIDE = 3000


def each(value: Any) -> list[Any]:
    """JSON-LD writes one value with or without a list around it."""
    return [one for one in (value if isinstance(value, list) else [value]) if one is not None]


def identifier(node: Node) -> str | None:
    """Not a language map's `id`, which is Indonesian and holds a list."""
    found = node.get("id") or node.get("@id")
    return found.strip().encode(errors="replace").decode() if isinstance(found, str) else None


class Limits(NamedTuple):
    """The largest image that a service gives."""

    width: float = math.inf
    height: float = math.inf
    area: float = math.inf

    @classmethod
    def of(cls, service: Node) -> Limits:
        """From an `info.json`, or a manifest's copy of it. Version 2 has them in the profile."""
        parts = [
            part for part in [service, *each(service.get("profile"))] if isinstance(part, dict)
        ]
        width, height, area = (
            min(_number(part.get(key)) or math.inf for part in parts)
            for key in ("maxWidth", "maxHeight", "maxArea")
        )
        return cls(width, height if height < math.inf else width, area)


@dataclass(frozen=True)
class Picture:
    address: str  # of the image as the manifest names it
    size: tuple[int, int]  # 0 where it is not stated
    service: str | None = None  # only one that scales images
    version: int = 2  # of the Image API
    region: str = "full"
    limits: Limits = Limits()  # noqa: RUF009

    @classmethod
    def of(cls, image: Node, region: str | None, canvas: Node) -> Picture | None:
        if not (address := (identifier(image) or "").partition("#")[0]):
            return None
        services = [one for one in each(image.get("service")) if isinstance(one, dict)]
        service = next(filter(_scales, services), {})
        sizes = (
            (_number(node.get("width")), _number(node.get("height")))
            for node in (service, image, canvas)
        )
        size = next(filter(all, sizes), (0, 0))
        if not (base := identifier(service)):
            return cls(address, size)
        if region:
            _, _, width, height = map(_number, region.split(","))
            size = width, height
        base = base.removesuffix("/info.json").rstrip("/")
        return cls(address, size, base, _version(service), region or "full", Limits.of(service))

    @property
    def pixels(self) -> int:
        return math.prod(self.size)

    def url(self, host_limits: Limits) -> str:
        """A width is the one way to ask for a size that all scaling services know."""
        if not self.service:
            return self.address
        size = "max" if self.version == 3 else "full"
        if self.pixels:
            width, height = self.size
            limits = Limits(*map(min, self.limits, host_limits, strict=True))
            by_area = math.sqrt(limits.area / self.pixels)
            scale = min(
                SIDE / max(self.size), limits.width / width, limits.height / height, by_area
            )
            size = f"{max(1, int(width * scale + 1e-6))}," if scale < 1 else size
        quality = "native" if self.version == 1 else "default"
        return f"{self.service}/{self.region}/{size}/0/{quality}.jpg"


def _scales(service: Node) -> bool:
    """Level 0 is a folder of fixed files, and other services log in or search."""
    return bool(re.search(r"level[12]", str(service.get("profile"))))


def _version(service: Node) -> int:
    stated = " ".join(str(service.get(key)) for key in ("type", "@type", "@context", "profile"))
    if found := re.search(r"(?:ImageService|api/image/)([123])", stated):
        return int(found[1])
    return 1 if "library.stanford.edu" in stated else 3 if "id" in service else 2


def _number(value: Any) -> int:
    found = re.fullmatch(r"(\d{1,15})(\.\d*)?", str(value), re.ASCII)
    return int(found[1]) if found else 0
