# In: addresses of live services. Out: listings of plates and photographs, and pages of text.

from zice.config.live import Network
from zice.sources.failures import read_ledger

# Read once: what a job writes there must put its rule out of date in the next run, not this one.
RETRIES = {path.stem: read_ledger(path).retries for path in (OUT / "failures").glob("*.json")}
WANTED = {
    "matches": f"{OUT}/taxonomy/illustrations.parquet",
    "backbone": f"{OUT}/taxonomy/backbone.parquet",
}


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


rule commons:
    """List the plates in a category of Wikimedia Commons."""
    output:
        listing=f"{OUT}/listings/commons.parquet",
    log:
        log_file("commons"),
    benchmark:
        timing_file("commons")
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=240,
    params:
        **fetching("commons", "commons", dict(settings=CONFIG.commons)),
    shell:
        STAGE


rule inaturalist:
    """List iNaturalist's photographs of the illustrated species."""
    input:
        **WANTED,
    output:
        listing=f"{OUT}/listings/inaturalist.parquet",
    log:
        log_file("inaturalist"),
    benchmark:
        timing_file("inaturalist")
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=480,
    params:
        **for_wanted("inaturalist"),
    shell:
        STAGE


rule inaturalist2018:
    """Gather the iNaturalist 2018 data set's photographs of the illustrated species."""
    input:
        **WANTED,
    output:
        listing=f"{OUT}/listings/inaturalist2018.parquet",
    log:
        log_file("inaturalist2018"),
    benchmark:
        timing_file("inaturalist2018")
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=3000,
        runtime=1440,
    params:
        **for_wanted("inaturalist2018"),
    shell:
        STAGE


rule bhl:
    """Gather the Biodiversity Heritage Library's pages on the illustrated species."""
    input:
        **WANTED,
    output:
        folder=directory(f"{OUT}/text/bhl"),
        listing=f"{OUT}/listings/bhl.parquet",
    log:
        log_file("bhl"),
    benchmark:
        timing_file("bhl")
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=3000,
        runtime=1440,
    params:
        **for_wanted("bhl"),
    shell:
        STAGE
