"""Make the dataset: choose the images to use, and split the species by their number of plates."""

from pathlib import Path

from zice.config.data import Split
from zice.dataset.building import apart_from, class_table, join_images, of_one_species, split_plates
from zice.dataset.records import with_scans_records
from zice.storage.artifacts import save_table


def run(
    catalogues: dict[str, Path],
    images: dict[str, Path],
    matches: dict[str, Path],
    engravings: Path,
    settings: Split,
    follow_synonyms: bool,
    verification_source: str | None,
    illustrations: Path,
    photographs: Path,
    verification: Path,
    classes: Path,
    splits: Path,
) -> None:
    plates, photos, others = (
        join_images(catalogues[kind], images[kind], matches[kind], engravings)
        for kind in ("illustrations", "photographs", "verification")
    )
    plates = with_scans_records(plates)
    plates, by_seed = split_plates(plates, settings, follow_synonyms, verification_source)
    photos = of_one_species(apart_from(plates, photos))
    save_table(plates, illustrations)
    save_table(photos, photographs)
    save_table(apart_from(plates, others).drop_duplicates("digest"), verification)
    save_table(by_seed, splits)
    save_table(class_table(plates, photos), classes)
