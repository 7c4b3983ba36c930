# In: the user's tables and folders. Out: each image's row, its file on disk, and its crops.


rule catalogue:
    """List the images with their names and credits."""
    input:
        **demo_inputs(),
        listings=listings,
        decisions=lambda w: decided("named", w.kind),
    output:
        catalogue=f"{OUT}/catalogue/{{kind}}.parquet",
    log:
        log_file("catalogue-{kind}"),
    benchmark:
        timing_file("catalogue-{kind}")
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=1440,
    params:
        **fetching(
            "dataset.catalogue",
            "images",
            lambda w: dict(kind=w.kind, collection=collection(w.kind)),
            watch=catalogued_files,
        ),
    shell:
        STAGE


rule download:
    """Fetch the images that are not on disk."""
    input:
        catalogue=rules.catalogue.output.catalogue,
    output:
        files=f"{OUT}/files/{{kind}}.parquet",
    log:
        log_file("download-{kind}"),
    benchmark:
        timing_file("download-{kind}")
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=1440,
    params:
        **fetching("dataset.download", "images", watch=catalogued_files),
    shell:
        STAGE


rule inspect_images:
    """Check each image, and find its drawing and its crops."""
    input:
        files=rules.download.output.files,
    output:
        images=f"{OUT}/images/{{kind}}/images.parquet",
        crops=f"{OUT}/images/{{kind}}/crops.parquet",
        drawings=f"{OUT}/images/{{kind}}/drawings.parquet",
        sketches=f"{OUT}/images/{{kind}}/sketches.npy",
        _rows=f"{OUT}/images/{{kind}}/sketches.parquet",
    log:
        log_file("inspect_images-{kind}"),
    benchmark:
        timing_file("inspect_images-{kind}")
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=READING_MB,
        runtime=240,
    params:
        **stage("dataset.inspect_images", lambda w: dict(kind=w.kind, cache=CACHE)),
    shell:
        STAGE
