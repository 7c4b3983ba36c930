# In: addresses of live services. Out: listings of plates and photographs, and pages of text.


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
        **fetching("dataset.commons", "commons", dict(settings=CONFIG.commons)),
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
        **for_wanted(
            "inaturalist2018",
            watch=inaturalist2018_annotations("categories", "train2018", "val2018"),
        ),
        folder=inaturalist2018_files,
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
