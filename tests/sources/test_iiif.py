"""Manifests in the shapes that the Presentation API's own examples have."""

import json

import pytest
from books import image_2, image_3, manifest_2, manifest_3
from hypothesis import given
from hypothesis import strategies as st

from zice.sources.iiif import UnreadableManifest, is_manifest, read_manifest
from zice.sources.iiif_images import Limits

B = "https://example.org/iiif/a"
PLAIN = {"@id": f"{B}.png", "@type": "dctypes:Image"}
LEVEL_2 = "http://iiif.io/api/image/2/level2.json"


def read(folder, manifest):
    (folder / "m.json").write_text(json.dumps(manifest), "utf-8-sig")
    return read_manifest(folder / "m.json")


@pytest.mark.parametrize(
    ("manifest", "body", "ending"),
    [
        (manifest_2, PLAIN, ".png"),
        (manifest_2, image_2(B), "/full/2250,/0/default.jpg"),
        (manifest_2, image_2(B, width=900, height=1200), "/full/full/0/default.jpg"),
        (manifest_2, image_2(B, "http://iiif.io/api/image/2/level0.json"), ".jpg"),
        (manifest_2, image_2(B, [LEVEL_2, {"maxWidth": 1000}]), "/full/750,/0/default.jpg"),
        (manifest_2, image_2(B, [LEVEL_2, {"maxArea": 480_000}]), "/full/600,/0/default.jpg"),
        (
            manifest_2,
            image_2(B, "http://library.stanford.edu/iiif/image-api/1.1/compliance.html#level1"),
            "/full/2250,/0/native.jpg",
        ),
        (manifest_2, {"@type": "oa:Choice", "default": PLAIN, "item": [image_2("x")]}, ".png"),
        (manifest_2, {"@type": "oa:Choice", "default": "rdf:nil", "item": [PLAIN]}, ".png"),
        (manifest_2, {"@type": "oa:SpecificResource", "style": "turned", "full": PLAIN}, ".png"),
        (
            manifest_2,
            {
                "@type": "oa:SpecificResource",
                "full": image_2(B),
                "selector": {"@type": "iiif:ImageApiSelector", "region": "10,20,900,600"},
            },
            "/10,20,900,600/full/0/default.jpg",
        ),
        (manifest_3, image_3(B, width=9000, height=6000), "/full/3000,/0/default.jpg"),
        (manifest_3, image_3(B, width="900", height="600"), "/full/max/0/default.jpg"),
        (manifest_3, image_3(B, "level0"), ".jpg"),
        (manifest_3, {"type": "Choice", "items": [image_3(B, "level0"), image_3("x")]}, ".jpg"),
        (
            manifest_3,
            image_3(B, width=90, height=60)
            | {"service": [{"@id": f"{B}/", "@type": "ImageService2", "profile": "level1"}]},
            "/full/full/0/default.jpg",
        ),
    ],
)
def test_the_address_of_a_canvass_image(tmp_path, manifest, body, ending):
    (canvas,) = read(tmp_path, manifest([body]))
    assert canvas.picture.url(Limits()) == B + ending and canvas.label == "Pl. 1"
    assert is_manifest(tmp_path / "m.json")


def test_a_detail_that_is_painted_over_the_page_is_not_the_page(tmp_path):
    manifest = manifest_2([PLAIN | {"width": 90, "height": 90}])
    detail = {"resource": image_2("x"), "on": "https://example.org/canvas/1#xywh=4,4,9,9"}
    manifest["sequences"][0]["canvases"][0]["images"].insert(0, detail)
    assert read(tmp_path, manifest)[0].picture.address == f"{B}.png"


def test_titles_credits_and_licences_are_plain_text(tmp_path):
    licence, html = (
        "https://example.org/cc0",
        "<p>Lent by <a href='x'>Muse&eacute;</a>.<br/>Thanks</p>",
    )
    titles = [{"@value": "Oiseaux", "@language": "fr"}, {"@value": "Birds", "@language": "en-GB"}]
    old = manifest_2([PLAIN], label=titles, attribution=html, license=[licence])
    statement = {"label": {"en": ["Attribution"]}, "value": {"none": [html]}}
    label = {"id": ["Burung"], "en": ["Birds"]}
    new = manifest_3([image_3(B)] * 2, label=label, requiredStatement=statement, rights=licence)
    new["items"][1]["rights"] = "https://example.org/restricted"
    *canvases, restricted = [*read(tmp_path, old), *read(tmp_path, new)]
    found = {(canvas.source, canvas.credit, canvas.licence) for canvas in canvases}
    assert found == {("Birds", "Lent by Museé. Thanks", licence)}
    assert restricted.licence == "https://example.org/restricted"


@pytest.mark.parametrize(
    ("manifest", "problem"),
    [
        (manifest_3([]) | {"type": "Collection"}, "give the manifests that it lists"),
        (manifest_3([{"id": f"{B}.mp3", "type": "Sound"}]), "lists no images"),
        (manifest_3([]) | {"items": [7]}, "damaged"),
    ],
)
def test_a_manifest_without_pages_says_why(tmp_path, manifest, problem):
    with pytest.raises(UnreadableManifest, match=problem):
        read(tmp_path, manifest)


def places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


ANY = st.recursive(
    st.none() | st.integers() | st.floats(allow_subnormal=False) | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("id"), inner),
    max_leaves=3,
)


@given(st.booleans(), st.integers(0, 999), ANY)
def test_any_value_anywhere_gives_pages_or_a_problem(tmp_path_factory, is_new, where, value):
    manifest = manifest_3([image_3(B)]) if is_new else manifest_2([image_2(B)])
    every = list(places(manifest))
    node, key = every[where % len(every)]
    node[key] = value
    try:
        (canvas,) = read(tmp_path_factory.mktemp("iiif"), manifest)
    except UnreadableManifest:
        return
    assert isinstance(canvas.picture.url(Limits()), str)
