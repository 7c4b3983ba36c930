"""The pages of a IIIF manifest, in version 2 or 3 of the Presentation API."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from zice.errors import ZiceError
from zice.sources.iiif_images import Node, Picture, each, identifier

MAX_BYTES = 100 << 20
SNIFFED_BYTES = 1 << 20
SIGNS = rb'iiif\.io\\?/api\\?/presentation|"(sc:)?(Manifest|Canvas)"'
DAMAGED = "the IIIF manifest is damaged or cut off"


class UnreadableManifest(ZiceError):
    """The message is the reason, without the manifest's name."""


@dataclass(frozen=True)
class Canvas:
    picture: Picture | None
    label: str | None
    source: str | None  # the manifest's label
    credit: str | None
    licence: str | None


def is_manifest(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            is_json = re.match(rb"(\xef\xbb\xbf)?\s*\{", start := file.read(64))
            return bool(is_json and re.search(SIGNS, start + file.read(SNIFFED_BYTES)))
    except OSError:
        return False


def read_manifest(path: Path) -> list[Canvas]:
    """A canvas is a page. Of version 2's sequences, the first is the book's own order."""
    if path.stat().st_size > MAX_BYTES:
        raise UnreadableManifest(f"the manifest is larger than the limit of {MAX_BYTES >> 20} MB")
    try:
        manifest = json.loads(path.read_bytes())
        if _kind(manifest) == "Collection":
            raise UnreadableManifest("this is a IIIF collection; give the manifests that it lists")
        sequence: Node = next(iter(each(manifest.get("sequences"))), {})
        nodes = each(sequence.get("canvases") or manifest.get("items"))
        canvases = [_canvas(node, manifest) for node in nodes if _kind(node) in ("Canvas", "")]
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise UnreadableManifest(DAMAGED) from error
    if not any(canvas.picture for canvas in canvases):
        raise UnreadableManifest("the IIIF manifest lists no images")
    return canvases


def _canvas(canvas: Node, manifest: Node) -> Canvas:
    # A detail may be painted over the page, which is the image that covers all the canvas.
    painted = sorted(_painted(canvas), key=lambda found: (found[0], -found[1].pixels))
    _, picture, image = painted[0] if painted else (False, None, {})
    owners = [image, canvas, manifest]  # the nearest statement holds
    licences = (_text(owner.get("rights") or owner.get("license")) for owner in owners)
    providers = _text([provider.get("label") for provider in each(manifest.get("provider"))])
    return Canvas(
        picture=picture,
        label=_text(canvas.get("label")),
        source=_text(manifest.get("label")),
        credit=next(filter(None, map(_credit, owners)), providers),
        licence=next(filter(None, licences), None),
    )


def _painted(canvas: Node) -> Iterator[tuple[bool, Picture, Node]]:
    """Whether each image covers only a part of the canvas, and the image."""
    listed = [item for page in each(canvas.get("items")) for item in each(page.get("items"))]
    for annotation in [*each(canvas.get("images")), *listed]:
        if "painting" not in str(annotation.get("motivation", "painting")):
            continue
        is_part = "xywh=" in str(annotation.get("on") or annotation.get("target"))
        for body in each(annotation.get("resource") or annotation.get("body")):
            image, region = _image(body)
            if _kind(image) in ("Image", "") and (picture := Picture.of(image, region, canvas)):
                yield is_part, picture, image


def _image(body: Any) -> tuple[Node, str | None]:
    """The first of a choice of images; and the `x,y,w,h` that is shown, if not all is."""
    if not isinstance(body, dict):
        return ({"id": body} if body != "rdf:nil" else {}), None
    if _kind(body) == "Choice":
        options = [option for key in ("default", "item", "items") for option in each(body.get(key))]
        return next((found for found in map(_image, options) if found[0]), ({}, None))
    image = _image(whole)[0] if (whole := body.get("full") or body.get("source")) else body
    region = re.search(
        r"(?:xywh=|'region': ')(\d+,\d+,[1-9]\d*,[1-9]\d*)",
        f"{body.get('selector')} {identifier(body)}",
    )
    return image, region[1] if region else None


def _kind(node: Node) -> str:
    """The type, without version 2's prefix."""
    kinds = each(node.get("type") or node.get("@type"))
    return str(kinds[0]).rpartition(":")[2] if kinds else ""


def _credit(node: Node) -> str | None:
    statements = [statement.get("value") for statement in each(node.get("requiredStatement"))]
    return _text(statements or node.get("attribution"))


def _text(value: Any) -> str | None:
    """A property's values as plain text: in English or no language, or else in the first."""
    pairs = list(_values(value))
    languages = [language for language, _ in pairs if language]
    chosen = "en" if "en" in languages else next(iter(languages), "")
    plain = (
        html.unescape(re.sub(r"<(br|/p)\b[^<>]*>|(</?[a-zA-Z][^<>]*>)", _without_tag, text))
        for language, text in pairs
        if language in (chosen, "")
    )
    joined = "; ".join(filter(None, (" ".join(text.split()) for text in plain)))
    return joined.encode(errors="replace").decode() or None  # JSON can hold half a character


def _without_tag(tag: re.Match[str]) -> str:
    return "" if tag[2] else " "


def _values(value: Any, language: str = "") -> Iterator[tuple[str, str]]:
    for item in each(value):
        if isinstance(item, list):
            yield from _values(item, language)
        elif not isinstance(item, dict):
            yield language.partition("-")[0].replace("none", ""), str(item)
        elif "@value" in item:
            yield from _values(item["@value"], item.get("@language") or "")
        elif address := identifier(item):
            yield "", address
        else:
            for key, texts in item.items():
                yield from _values(texts, key)
