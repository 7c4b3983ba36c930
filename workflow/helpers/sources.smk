# Where each input comes from: the user, the demo or a live service.

from zice.config.data import Collection
from zice.sources.scans import walk
from zice.storage.cache import cache_key

DEMO = OUT / "inputs"
WANTED = grouped(
    wanted={
        "matches": f"{OUT}/taxonomy/illustrations.parquet",
        "backbone": f"{OUT}/taxonomy/backbone.parquet",
    }
)
# The user's own dump comes before either way to GBIF.
GBIF = None if CONFIG.taxonomy.backbone else CONFIG.gbif.use


def demo_inputs():
    return {"_demo": DEMO} if CONFIG.is_demo else {}


def or_demo(path, name):
    """The user's file, or else the demo's."""
    return path or (DEMO / name if CONFIG.is_demo else None)


def for_wanted(name, watch=None):
    arguments = grouped(wanted={"follow_synonyms": CONFIG.taxonomy.follow_synonyms})
    arguments["settings"] = getattr(CONFIG, name)
    return fetching(f"dataset.{name}", name, arguments, watch)


def inaturalist2018_files(_):
    """A digest of the names, sizes and dates in the user's folder, which is too large to read."""
    folder = CONFIG.inaturalist2018.path
    files = filter(Path.is_file, walk(folder)) if folder and folder.is_dir() else []
    listing = [(str(file), (stat := file.stat()).st_size, stat.st_mtime_ns) for file in files]
    return cache_key(listing)


def inaturalist2018_annotations(*names):
    folder = CONFIG.inaturalist2018.path
    in_use = CONFIG.inaturalist2018.use and folder and folder.is_dir()
    return [folder / f"{name}.json" for name in names] if in_use else []


def listings(wildcards):
    services = {
        "commons": wildcards.kind == "illustrations" and CONFIG.lists_illustrations,
        "inaturalist": wildcards.kind == "photographs" and CONFIG.inaturalist.use,
        "inaturalist2018": wildcards.kind == "photographs" and CONFIG.inaturalist2018.use,
    }
    return [f"{OUT}/listings/{name}.parquet" for name, on in services.items() if on]


def collection(kind):
    given = getattr(CONFIG, kind)
    path = given.path if kind == "verification" else or_demo(given.path, f"{kind}.csv")
    return Collection(path=path, root=given.root, more=given.more, columns=given.columns)


def decided(part, kind="illustrations"):
    """The `named` or the `rejected` figures, if there are any decisions."""
    given = kind == "illustrations" and CONFIG.illustrations.decisions
    return [f"{OUT}/decisions/{part}.parquet"] if given else []


def folders_of_decided_scans():
    return [*CONFIG.illustrations.decided_scans, *scans_to_label()]


@cache
def files_of_decisions():
    """The tables of decisions, and the files that hold their scans."""
    from zice.labelling.decisions.locating import decided_files

    return or_exit(decided_files, CONFIG.illustrations.decisions, folders_of_decided_scans(), CACHE)


def catalogued_files(wildcards):
    return files_of(wildcards.kind)


@cache
def files_of(kind):
    """The user's tables, and every image on disk that they name."""
    from zice.sources.catalogue import local_files

    is_decided = bool(decided("named", kind))
    listed = or_exit(local_files, getattr(CONFIG, kind), kind != "verification" and not is_decided)
    return listed + (files_of_decisions() if is_decided else [])


def not_animal_files(_):
    from zice.sources.catalogue import local_files

    return or_exit(local_files, Collection(path=CONFIG.saved_model.not_animals), False)


def backbone_params():
    if GBIF == "dump":
        return fetching("dataset.gbif_dump", "gbif", dict(settings=CONFIG.gbif))
    if GBIF == "api":
        names = dict(
            photographs=CONFIG.photographs,
            corrections=CONFIG.taxonomy.corrections,
            inaturalist2018=CONFIG.inaturalist2018 if CONFIG.inaturalist2018.use else None,
            text_folder=CONFIG.text.folder,
            text_exclude=CONFIG.text.exclude,
        )
        files = [CONFIG.photographs.path, CONFIG.taxonomy.corrections, CONFIG.text.folder]
        files += CONFIG.photographs.more
        files += inaturalist2018_annotations("categories")
        return fetching(
            "dataset.gbif_api", "gbif", dict(settings=CONFIG.gbif, others=names), watch=files
        )
    dump = or_demo(CONFIG.taxonomy.backbone, "backbone.zip")
    return stage("dataset.backbone", dict(dump=dump, cache=CACHE), watch=[CONFIG.taxonomy.backbone])
