"""The services' replies, made up for the demo's animals.

Commons, GBIF and iNaturalist's API follow the shapes of recorded replies. Nothing is recorded of
BHL or of iNaturalist 2018's files: those follow their documented formats.
"""

import gzip
import hashlib
import io
import json
import tarfile
import zlib
from pathlib import Path

import pandas as pd

from zice.demo.collection import SYNONYMS, write_demo
from zice.ranks import LEVELS

ROOT = "Category:Iconographia Zoologica"
TITLE = (
    "File:{name} - 1700-1880 - Print - Iconographia Zoologica - Special Collections University of "
    "Amsterdam - UBA01 IZ{number:08d}.tif"
)


class Commons:
    """A root with subcategories that lead back to it. `files` are titles by page id."""

    def __init__(self, files, url, categories=3, page_size=500):
        self.files, self.url, self.page_size = files, url, page_size
        names = [f"Category:Group {n} in Iconographia Zoologica" for n in range(categories)]
        self.members = {ROOT: [{"pageid": 0, "ns": 14, "title": name} for name in names]}
        members = [{"pageid": key, "ns": 6, "title": title} for key, title in files.items()]
        for n, name in enumerate(names):
            loop = {"pageid": 0, "ns": 14, "title": ROOT}
            self.members[name] = [*members[n::categories], *members[:1], loop]

    def __call__(self, query):
        if "cmtitle" in query:
            members, start = self.members.get(query["cmtitle"], []), int(query.get("cmcontinue", 0))
            end = start + self.page_size
            more = {"continue": {"cmcontinue": str(end), "continue": "-||"}}
            reply = {"batchcomplete": "", "query": {"categorymembers": members[start:end]}}
            return reply | (more if end < len(members) else {})
        ids = [int(key) for key in query["pageids"].split("|")]
        if len(ids) > 50:
            return {"error": {"code": "toomanyvalues", "info": "The limit is 50."}}
        # One batch's properties come in two replies, as the API may send them.
        split = len(ids) > self.page_size
        filled = set(ids["iicontinue" in query :: 2] if split else ids)
        pages = {key: self._page(key, query["iiurlwidth"], key in filled) for key in ids}
        more = {"continue": {"iicontinue": "next|20170301", "continue": "||"}}
        done = not split or "iicontinue" in query
        return {"query": {"pages": pages}} | ({"batchcomplete": ""} if done else more)

    def _page(self, key, width, filled):
        info = {
            "mime": "application/ogg" if self.files[key].endswith(".ogg") else "image/tiff",
            "thumburl": f"{self.url}/thumb/{key}/lossy-page1-{width}px.tif.jpg?utm_source=api",
            "descriptionshorturl": f"https://commons.wikimedia.org/w/index.php?curid={key}",
            "extmetadata": {
                "Artist": {"value": '<a href="//example.org">Smit &amp; Wolf</a>'},
                "DateTimeOriginal": {"value": "1850<div>date QS:P571,+1850-00-00T00:00:00Z</div>"},
                "LicenseShortName": {"value": "Public domain"},
            },
        }
        page = {"pageid": key, "ns": 6, "title": self.files[key]}
        return page | ({"imageinfo": [info]} if filled else {})


def gbif_usage(name, rank, status="ACCEPTED"):
    return {
        "key": name,
        "name": f"{name} L.",
        "canonicalName": name,
        "rank": rank,
        "status": status,
    }


def gbif_match(name, lineages):
    """`lineages` are by species, and by genus."""
    genus = name.split()[0]
    found = next((key for key in (name, genus) if SYNONYMS.get(key, key) in lineages), None)
    if not found:
        return {"diagnostics": {"matchType": "NONE", "confidence": 100}, "synonym": False}
    taxa = zip(
        ("kingdom", *LEVELS), ("Animalia", *lineages[SYNONYMS.get(found, found)]), strict=False
    )
    classification = [{"key": n, "name": n, "rank": rank.upper()} for rank, n in taxa if n]
    rank = classification[-1]["rank"]
    reply = {
        "usage": gbif_usage(found, rank, "SYNONYM" if found in SYNONYMS else "ACCEPTED"),
        "classification": classification,
        "diagnostics": {"matchType": "EXACT" if found == name else "HIGHERRANK"},
        "synonym": found in SYNONYMS,
    }
    if found in SYNONYMS:
        reply["acceptedUsage"] = gbif_usage(SYNONYMS[found], rank, None)
    return reply


def observation(key, name, url, licence="cc-by", rank="species", kingdom=1):
    """Kingdom 1 is iNaturalist's Animalia."""
    photo = {"id": key, "license_code": licence, "url": url, "attribution": "(c) an observer"}
    taxon_id = zlib.crc32(f"{kingdom} {rank} {name}".encode())
    taxon = {"id": taxon_id, "name": name, "rank": rank, "ancestor_ids": [48460, kingdom, taxon_id]}
    return {"id": key, "taxon": taxon, "photos": [photo]}


def inaturalist_search(observations, path, query, former=None):
    """`/observations` or `/taxa`. As at the service, a name matches if it holds every word.

    `former` gives the earlier name of each renamed taxon, by which it is found too.
    """
    words = set(query.get("taxon_name", query.get("q", "")).lower().split())
    ids = {int(key) for key in query.get("taxon_id", "48460").split(",")}

    def term(taxon):
        names = [taxon["name"], (former or {}).get(taxon["name"], "")]
        return next((name for name in names if words <= set(name.lower().split())), None)

    found = [s for s in observations if term(s["taxon"]) and ids & set(s["taxon"]["ancestor_ids"])]
    if path.endswith("/taxa"):
        taxa = {seen["taxon"]["id"]: seen["taxon"] for seen in found}.values()
        found = [taxon | {"matched_term": term(taxon)} for taxon in taxa]
    size, page = int(query["per_page"]), int(query.get("page", 1))
    return {"total_results": len(found), "results": found[(page - 1) * size : page * size]}


def tar_gz(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return gzip.compress(packed.getvalue(), mtime=0)


def inaturalist2018_files(names, images):
    """`names` are the categories; `images` maps a path in the archive to its category and bytes."""
    categories = [{"id": n, "name": name, "kingdom": "Animalia"} for n, name in enumerate(names)]
    tables = {"categories.json": categories}
    for start, name in enumerate(["train2018.json", "val2018.json"]):
        part = list(enumerate(images.items()))[start::2]
        tables[name] = {
            "images": [
                {"id": n, "file_name": file, "license": 1, "rights_holder": "An observer"}
                for n, (file, _) in part
            ],
            "annotations": [{"id": n, "image_id": n, "category_id": c} for n, (_, (c, _)) in part],
            "categories": [entry | {"name": str(entry["id"])} for entry in categories],
            "licenses": [{"id": 1, "name": "Attribution License"}],
        }
    files = {f"{name}.tar.gz": tar_gz({name: json.dumps(t).encode()}) for name, t in tables.items()}
    return files | {"train_val2018.tar.gz": tar_gz({f: data for f, (_, data) in images.items()})}


def bhl_files(pages):
    """`pages` maps a page to its item, name and text. Item 1 is English, 2 German, 3 virtual."""
    tables = {
        "title": [("TitleID", "FullTitle", "LanguageCode"), (1, '"Birds', "ENG"), (2, "V", "GER")],
        "item": [("ItemID", "TitleID", "BarCode"), (1, 1, "a"), (2, 2, "b"), (3, 1, "vi210914v1")],
        "page": [("PageID", "ItemID"), *((page, item) for page, (item, *_) in pages.items())],
        "pagename": [
            ("NameBankID", "NameConfirmed", "PageID"),
            *(("", name, page) for page, (_, name, _) in pages.items()),
        ],
    }
    files = {
        f"data/{name}.txt.gz": gzip.compress(
            "".join("\t".join(map(str, row)) + "\r\n" for row in rows).encode("utf-8-sig"), mtime=0
        )
        for name, rows in tables.items()
    }
    return files | {
        f"ocr/item-{item:06d}/item-{item:06d}-{page:08d}-0007.txt": text.encode()
        for page, (item, _, text) in pages.items()
        if text
    }


def bucket(files, key, query):
    if "prefix" not in query:
        return files.get(key)
    found = (f"<Contents><Key>{k}</Key></Contents>" for k in files if k.startswith(query["prefix"]))
    space = "http://s3.amazonaws.com/doc/2006-03-01/"
    return f'<ListBucketResult xmlns="{space}">{"".join(found)}</ListBucketResult>'.encode()


class World:
    """Every service at once, as a server's `answer`."""

    def __init__(self, folder: Path, lineages, url):
        write_demo(folder, lineages)
        self.folder, self.url = folder, url
        self.lineages = {row[-1]: row for row in lineages} | {row[-2]: row[:-1] for row in lineages}
        self.plates = pd.read_csv(folder / "illustrations.csv")
        self.photographs = pd.read_csv(folder / "photographs.csv")
        titles = {n: TITLE.format(name=name, number=n) for n, name in self.plates["name"].items()}
        self.commons = Commons(titles, url, page_size=20)

        species = [row[-1] for row in lineages]
        paragraphs = (folder / "text/natural_history.txt").read_text().split("\n\n")
        texts = ("\n\n".join(p for p in paragraphs if name in p) for name in species)
        self.bhl = bhl_files(
            {n: (1, *page) for n, page in enumerate(zip(species, texts, strict=True), 1)}
        )
        # Bytes after a JPEG's end make it another file than the API's photograph.
        images = {
            f"train_val2018/Aves/{species.index(name)}/{n}.jpg": (
                species.index(name),
                (folder / file).read_bytes() + b"2018",
            )
            for n, (file, name) in enumerate(self.photographs[["file", "name"]].to_numpy()[:3])
        }
        self.inaturalist2018 = inaturalist2018_files(species, images)

    def addresses(self):
        md5 = {name: hashlib.md5(data).hexdigest() for name, data in self.inaturalist2018.items()}
        return {
            "commons": {"api": f"{self.url}/w/api.php"},
            "gbif": {"dumps": f"{self.url}/backbone", "api": f"{self.url}/v2"},
            "inaturalist": {"api": f"{self.url}/v1"},
            "inaturalist2018": {"url": f"{self.url}/2018", "md5": md5},
            "bhl": {"url": f"{self.url}/bhl"},
        }

    def __call__(self, path, query):
        match path.split("/")[1:]:
            case ["w", "api.php"]:
                return self.commons(query)
            case ["thumb", key, _]:
                return (self.folder / self.plates["file"][int(key)]).read_bytes()
            case ["backbone", "2023-08-28", "backbone.zip"]:
                return (self.folder / "backbone.zip").read_bytes()
            case ["v2", "species", "match"]:
                return gbif_match(query["scientificName"], self.lineages)
            case ["v2", "species", "match", "metadata"]:
                return {"created": "2026-07-18", "mainIndex": {"clbDatasetKey": "53147"}}
            case ["v1", "observations" | "taxa"]:
                photo = f"{self.url}/photos/{{}}/square.jpg?1598551272"
                names = self.photographs["name"].items()
                seen = [observation(n, name, photo.format(n)) for n, name in names]
                return inaturalist_search(seen, path, query)
            case ["photos", key, "medium.jpg"]:
                return (self.folder / self.photographs["file"][int(key)]).read_bytes()
            case ["2018", name]:
                return self.inaturalist2018.get(name)
            case ["bhl", *key]:
                return bucket(self.bhl, "/".join(key), query)
        return None
