"""How well pages are read, in %. Needs the real data, and `make starter` first.

The real pages' counts and names are model-labelled. The other pages are composed from the plates
of books that the model has not met.
"""

import random
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from PIL import Image

from benchmarks import composing
from benchmarks.left_out import left_out_plates, left_out_reader
from benchmarks.measure import Bench, Row
from zice.arrays import unit_rows
from zice.images.features import image_features
from zice.labelling.labeller import Labeller
from zice.labelling.scans import Scan
from zice.pages.features import drawing_features
from zice.ranks import LEVELS
from zice.sources.digests import image_digests

COMPOSED, ORDINARY, SHEETS = 200, 600, 12
FOOD_PLANTS = ["Quercus robur", "Urtica dioica", "Rubus idaeus", "Salix alba", "Prunus spinosa"]
# The modern names of the plates in `pages/` whose printed Latin name can be read.
CAPTIONED = {
    "plate-146-fish-crow": "Corvus ossifragus",
    "plate-132-three-toed-woodpecker": "Picoides tridactylus",
    "plate-426-californian-vulture": "Gymnogyps californianus",
    "plate-216-wood-ibiss": "Mycteria americana",
    "plate-258-hudsonian-godwit": "Limosa haemastica",
    "plate-286-white-fronted-goose": "Anser albifrons",
}
Compose = Callable[[Image.Image, str, random.Random], Image.Image]


def rows(bench: Bench) -> Iterator[Row]:
    labeller, plates = Labeller(left_out_reader(bench)), left_out_plates(bench)
    for part in (real_pages, composed_pages, composed_sheets, ordinary_plates, printed_names):
        for case, hits in part(bench, labeller, plates):
            yield Row(f"pages:{case}", 100 * float(np.mean(hits)), None, f"% of {len(hits)}")


def label(
    labeller: Labeller, paths: list[str], whole: bool = False, captions: bool = True
) -> pd.DataFrame:
    """The first row of each figure."""
    scans = [Scan(file=path, location=path) for path in paths]
    labeller.label(scans, whole)
    for figure in [] if captions else [figure for scan in scans for figure in scan.figures]:
        (figure.verdict,) = labeller.judge(figure.features[None])
    return labeller.table(scans, []).drop_duplicates(["file", "figure"])


def largest(figures: pd.DataFrame, paths: list[str]) -> pd.DataFrame:
    """For each path the row of its largest animal, with the `count` of its figures."""
    sides = figures["box"].fillna("0,0,0,0").str.split(",", expand=True).astype(int)
    ranked = figures.assign(area=sides[2] * sides[3] * figures["species"].notna())
    ranked["count"] = ranked.groupby("file")["figure"].transform("count")
    first = ranked.sort_values("area").drop_duplicates("file", keep="last")
    return first.set_index("file").loc[paths].reset_index()


def safe_is_wrong(found: pd.DataFrame, truths: pd.DataFrame) -> pd.Series:
    wrong = pd.Series(False, found.index)
    for rank in LEVELS:
        wrong |= (found["safe_rank"] == rank) & (found["safe_taxon"] != truths[rank])
    return wrong


def counted(case: str, found: pd.Series, true: np.ndarray) -> Iterator[tuple[str, pd.Series]]:
    yield f"{case}-exact", found == true
    yield f"{case}-near", abs(found - true) <= np.maximum(true / 10, 1)


def real_pages(
    bench: Bench, labeller: Labeller, _: pd.DataFrame
) -> Iterator[tuple[str, pd.Series]]:
    pages = pd.read_csv(bench.data / "pages/pages.csv")
    paths = [str(bench.data / "pages" / file) for file in pages["file"]]
    found, is_sheet = largest(label(labeller, paths), paths), pages["kind"] == "multi-figure plate"
    yield from counted(
        "sheets", found["count"][is_sheet], pages["number_of_figures"][is_sheet].array
    )
    is_sideways = pages["sideways"] == "yes"
    yield "sideways-turned", found["rotation"][is_sideways].isin([90, 270])
    yield "upright-turned", found["rotation"][~is_sideways].fillna(0) > 0
    truths = pages["file"].str.extract(r"/(.*)\.jpg")[0].map(CAPTIONED)
    yield "real-captions", (found["species"] == truths)[truths.notna()]


def composed_pages(
    bench: Bench, labeller: Labeller, plates: pd.DataFrame
) -> Iterator[tuple[str, pd.Series]]:
    plates, prose = plates[:COMPOSED], composing.read_prose(bench.data)

    def labelled(kind: str, compose: Compose) -> pd.DataFrame:
        paths = [str(bench.scratch / f"{kind}-{number}.jpg") for number in plates.index]
        for path, plate in zip(paths, plates.itertuples(), strict=True):
            image = Image.open(plate.path).convert("RGB")
            compose(image, plate.name, random.Random(plate.Index)).save(path, quality=88)
        return largest(label(labeller, paths), paths)

    def with_caption(image: Image.Image, name: str, generator: random.Random) -> Image.Image:
        page = composing.captioned(image, name, generator)
        return composing.sideways(page, generator) if generator.random() < 0.3 else page

    def with_foreign_caption(
        image: Image.Image, name: str, generator: random.Random
    ) -> Image.Image:
        others = FOOD_PLANTS if generator.random() < 0.25 else sorted(set(plates["name"]) - {name})
        return with_caption(image, generator.choice(others), generator)

    clean = largest(label(labeller, plates["path"].tolist()), plates["path"].tolist())
    yield "family-clean", clean["family"] == plates["family"]
    kinds: dict[str, Compose] = {
        "in-text": lambda image, _, generator: composing.text_page(prose, generator, image),
        "on-bed": lambda image, _, generator: composing.on_bed(image, generator),
        "sideways": lambda image, _, generator: composing.sideways(image, generator),
    }
    for kind, compose in kinds.items():
        yield f"family-{kind}", labelled(kind, compose)["family"] == plates["family"]
    found = labelled("caption", with_caption)
    yield "species-clean", clean["species"] == plates["species"]
    yield "species-captioned", found["species"] == plates["species"]
    yield "safe-species-captioned", found["safe_rank"] == "species"
    yield "safe-wrong-captioned", safe_is_wrong(found, plates)
    found = labelled("foreign", with_foreign_caption)
    paths = found["file"].tolist()
    alone = largest(label(labeller, paths, captions=False), paths)
    spoilt = safe_is_wrong(found, plates) & ~safe_is_wrong(alone, plates)
    yield "safe-spoilt-by-caption", spoilt[found["safe_rank"].notna()]


def composed_sheets(
    bench: Bench, labeller: Labeller, plates: pd.DataFrame
) -> Iterator[tuple[str, pd.Series]]:
    """From fishes, which lie on bare paper."""
    plates = plates[plates["source"] == "jordan_fishes"].drop_duplicates("species")
    paths, keys = [str(bench.scratch / f"sheet-{number}.jpg") for number in range(SHEETS)], []
    for number, path in enumerate(paths):
        chosen = plates.sample(6 + number % 15, random_state=number)
        images = [Image.open(one).convert("RGB") for one in chosen["path"]]
        composing.sheet(images, chosen["name"].tolist(), random.Random(number)).save(
            path, quality=88
        )
        keys += [(path, figure, one) for figure, one in enumerate(chosen["species"], 1)]
    key, found = pd.DataFrame(keys, columns=["file", "figure", "true"]), label(labeller, paths)
    true_counts = key.groupby("file").size()[paths].to_numpy()
    yield from counted("composed-sheets", largest(found, paths)["count"], true_counts)
    found = key.merge(found, how="left")
    yield "species-by-key", found["species"] == found["true"]


def ordinary_plates(
    bench: Bench, labeller: Labeller, plates: pd.DataFrame
) -> Iterator[tuple[str, pd.Series]]:
    # The finder's thresholds were set on every fourth plate, so those are left out.
    files = pd.read_csv(bench.data / "plates/plates.csv")["file"]
    files = files[files.index % 4 > 0].sample(ORDINARY, random_state=0)
    paths = [str(bench.data / "plates" / file) for file in files]
    found = largest(label(labeller, paths), paths)
    yield "plates-split", found["count"] > 1
    yield "plates-turned", found["rotation"] > 0
    yield "plates-split-or-turned", (found["count"] > 1) | (found["rotation"] > 0)
    plates = plates[: 2 * COMPOSED]
    paths = plates["path"].tolist()
    for case, whole in (("top1", False), ("top1-whole", True)):
        yield case, largest(label(labeller, paths, whole), paths)["species"] == plates["species"]


def printed_names(
    bench: Bench, labeller: Labeller, plates: pd.DataFrame
) -> Iterator[tuple[str, pd.Series]]:
    """The study's features of plates with their name printed large on them."""
    plates, model = plates[:COMPOSED], labeller.model
    paths = [str(bench.scratch / f"named-{number}.jpg") for number in plates.index]
    for path, plate in zip(paths, plates.fillna("").itertuples(), strict=True):
        image = Image.open(plate.path).convert("RGB")
        composing.overprinted(image, plate.english or plate.species).save(path, quality=90)
    cases = {
        "clean": (plates["path"], drawing_features),
        "printed": (paths, drawing_features),
        "printed-unblanked": (paths, image_features),
    }
    for case, (files, encode) in cases.items():
        images = pd.DataFrame({"path": files, "digest": image_digests(files, bench.scratch)})
        features, _ = encode(images, model.weights, model.encoder, bench.scratch)
        first = labeller.candidates.scores(unit_rows(features.astype(np.float32))).argmax(axis=1)
        yield (
            f"study-top1-{case}",
            plates["species"] == labeller.candidates.table["species"].array[first],
        )
