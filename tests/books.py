"""Small PDFs, ZIPs and IIIF manifests, written by hand in the shape of their specifications."""

import io
import zipfile

import numpy as np
from PIL import Image


def picture(seed, size=(240, 320)):
    blocks = np.random.default_rng(seed).integers(0, 256, (4, 3, 3), np.uint8)
    return Image.fromarray(blocks).resize(size, Image.Resampling.BICUBIC)


def encoded(image, kind="JPEG", **options):
    image.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def assert_shows(found, expected, tolerance=4):
    assert found.size == expected.size
    assert abs(np.asarray(found, float) - np.asarray(expected, float)).mean() < tolerance


def write_pdf(path, pages, trailer=""):
    """Each page is a dict of `draw`, and optionally `image` (/I in `draw`), `page` and `extra`."""
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b""]
    objects.append(b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>")

    def add(head, stream=None):
        body = f"<<{head}>>" if stream is None else f"<<{head}/Length {len(stream)}>>stream\n"
        objects.append(body.encode() + (b"" if stream is None else stream + b"\nendstream"))
        return f"{len(objects)} 0 R"

    kids = []
    for page in pages:
        resources = "/Font<</F 3 0 R>>"
        if image := page.get("image"):
            head = f"/Subtype/Image/Width {image.width}/Height {image.height}/Filter/DCTDecode"
            head += f"/ColorSpace/DeviceRGB/BitsPerComponent 8{page.get('extra', '')}"
            data = encoded(image, quality=92, **page.get("jpeg", {}))
            resources += f"/XObject<</I {add(head, data)}>>"
        contents = add("", page["draw"].encode())
        head = f"/Type/Page/Parent 2 0 R/MediaBox[0 0 360 480]/Resources<<{resources}>>"
        kids.append(add(f"{head}/Contents {contents}{page.get('page', '')}"))
    objects[1] = f"<</Type/Pages/Count {len(kids)}/Kids[{' '.join(kids)}]>>".encode()
    data, table = b"%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    end = f"trailer<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(data)}\n%%EOF"
    path.write_bytes(data + (table + end).encode())
    return path


def scanned(seed, size=(240, 320), **more):
    return {"image": picture(seed, size), "draw": "q 360 0 0 480 0 0 cm /I Do Q"} | more


def write_zip(path, members, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def manifest_2(resources, **properties):
    canvases = [
        {
            "@id": f"https://example.org/canvas/{n}",
            "@type": "sc:Canvas",
            "label": f"Pl. {n}",
            "width": 6000,
            "height": 8000,
            "images": [
                {
                    "@type": "oa:Annotation",
                    "motivation": "sc:painting",
                    "resource": resource,
                    "on": f"https://example.org/canvas/{n}",
                }
            ],
        }
        for n, resource in enumerate(resources, 1)
    ]
    head = {"@context": "http://iiif.io/api/presentation/2/context.json", "@type": "sc:Manifest"}
    return head | properties | {"sequences": [{"@type": "sc:Sequence", "canvases": canvases}]}


def manifest_3(bodies, **properties):
    def canvas(n, body):
        name = f"https://example.org/canvas/{n}"
        painting = {"type": "Annotation", "motivation": "painting", "body": body, "target": name}
        items = [{"type": "AnnotationPage", "items": [painting]}] if body else []
        size = {"width": 6000, "height": 8000}
        return {
            "id": name,
            "type": "Canvas",
            "label": {"none": [f"Pl. {n}"]},
            "items": items,
        } | size

    head = {"@context": "http://iiif.io/api/presentation/3/context.json", "type": "Manifest"}
    return head | properties | {"items": [canvas(n, body) for n, body in enumerate(bodies, 1)]}


def image_2(base, profile="http://iiif.io/api/image/2/level1.json", **more):
    service = {"@id": base, "profile": profile}
    return {"@id": f"{base}.jpg", "@type": "dctypes:Image", "service": service} | more


def image_3(base, profile="level2", **more):
    service = {"id": base, "type": "ImageService3", "profile": profile}
    return {"id": f"{base}.jpg", "type": "Image", "service": [service]} | more
