# Where each input comes from: the user, the demo or a live service.

from functools import cache

from zice.config.data import Collection
from zice.config.live import Network
from zice.sources.failures import read_ledger

DEMO = OUT / "inputs"
# Read once: what a job writes there must put its rule out of date in the next run, not this one.
RETRIES = {path.stem: read_ledger(path).retries for path in (OUT / "failures").glob("*.json")}
WANTED = {
    "matches": f"{OUT}/taxonomy/illustrations.parquet",
    "backbone": f"{OUT}/taxonomy/backbone.parquet",
}
# The user's own dump comes before either way to GBIF.
GBIF = None if CONFIG.taxonomy.backbone else CONFIG.gbif.use


def demo_inputs():
    return {"_demo": DEMO} if CONFIG.is_demo else {}


def or_demo(path, name):
    """The user's file, or else the demo's."""
    return path or (DEMO / name if CONFIG.is_demo else None)


def fetching(name, source, arguments=None, watch=None):
    """Like `stage`, for a stage that also takes `network`.

    The rule reruns when `refresh.SOURCE` changes, or its last run left something to ask for again.
    Snakemake does not track `files`, so a new contact, timeout or limit recomputes nothing.
    """
    params = stage(name, arguments, watch=watch)
    refresh = getattr(CONFIG.refresh, source)

    def job(wildcards):
        return "-".join([name, *wildcards])

    def files(wildcards, input, output):
        failures = OUT / "failures" / f"{job(wildcards)}.json"
        network = Network(
            cache=CACHE,
            contact=CONFIG.contact,
            http=CONFIG.http,
            refresh=refresh,
            failures=failures,
        )
        return [params["files"](wildcards, input, output), to_json({"network": network}).decode()]

    return params | {"files": files, "asked": lambda w: f"{refresh} {RETRIES.get(job(w), 0)}"}


def for_wanted(name):
    settings = getattr(CONFIG, name)
    return fetching(
        name, name, dict(settings=settings, follow_synonyms=CONFIG.taxonomy.follow_synonyms)
    )


def listings(wildcards):
    sources = {
        "commons": wildcards.kind == "illustrations" and CONFIG.lists_illustrations,
        "inaturalist": wildcards.kind == "photographs" and CONFIG.inaturalist.use,
        "inaturalist2018": wildcards.kind == "photographs" and CONFIG.inaturalist2018.use,
    }
    return [f"{OUT}/listings/{name}.parquet" for name, on in sources.items() if on]


def collection(kind):
    given = getattr(CONFIG, kind)
    path = given.path if kind == "verification" else or_demo(given.path, f"{kind}.csv")
    return Collection(path=path, root=given.root)


def decisions(kind):
    return CONFIG.illustrations.decisions if kind == "illustrations" else []


def catalogued_files(wildcards):
    return files_of(wildcards.kind)


@cache
def files_of(kind):
    """The user's tables, and every image on disk that they name."""
    from zice.sources.catalogue import local_files

    return or_exit(local_files, getattr(CONFIG, kind), decisions(kind), kind != "verification")


def backbone_params():
    if GBIF == "dump":
        return fetching("gbif_dump", "gbif", dict(settings=CONFIG.gbif))
    if GBIF == "api":
        names = dict(
            photographs=CONFIG.photographs,
            corrections=CONFIG.taxonomy.corrections,
            inaturalist2018=CONFIG.inaturalist2018 if CONFIG.inaturalist2018.use else None,
            text_folder=CONFIG.text.folder,
            text_exclude=CONFIG.text.exclude,
        )
        files = [CONFIG.photographs.path, CONFIG.taxonomy.corrections, CONFIG.text.folder]
        return fetching("gbif_api", "gbif", dict(settings=CONFIG.gbif, **names), watch=files)
    dump = or_demo(CONFIG.taxonomy.backbone, "backbone.zip")
    return stage("backbone", dict(dump=dump, cache=CACHE), watch=[CONFIG.taxonomy.backbone])
