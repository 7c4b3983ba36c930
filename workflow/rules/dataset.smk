# In: images and matches. Out: the dataset's tables, with reprints folded and species split.


rule reprints:
    """Find copies and reprints of one engraving."""
    input:
        **grouped(images=each(rules.inspect_images.output.images, kind=KINDS)),
        **grouped(sketches=each(rules.inspect_images.output.sketches, kind=KINDS)),
        **grouped(matches=each(rules.match.output.matches, kind=KINDS)),
    output:
        engravings=f"{OUT}/images/engravings.parquet",
    log:
        log_file("reprints"),
    benchmark:
        timing_file("reprints")
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=3000,
        runtime=240,
    params:
        **stage("dataset.reprints", dict(cache=CACHE)),
    shell:
        STAGE


rule split:
    """Split the species by their number of plates."""
    input:
        **grouped(catalogues=each(rules.catalogue.output.catalogue, kind=KINDS)),
        **grouped(images=each(rules.inspect_images.output.images, kind=KINDS)),
        **grouped(matches=each(rules.match.output.matches, kind=KINDS)),
        engravings=rules.reprints.output.engravings,
    output:
        illustrations=TABLES["illustrations"],
        photographs=f"{DATASET}/photographs.parquet",
        verification=f"{DATASET}/verification.parquet",
        classes=f"{DATASET}/classes.parquet",
        splits=f"{DATASET}/splits.parquet",
    log:
        log_file("split"),
    benchmark:
        timing_file("split")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        **stage(
            "dataset.split",
            dict(
                settings=CONFIG.split,
                follow_synonyms=CONFIG.taxonomy.follow_synonyms,
                verification_source=CONFIG.verification.source,
            ),
        ),
    shell:
        STAGE
