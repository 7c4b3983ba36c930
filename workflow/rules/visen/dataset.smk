# In: CUB or AWA2, and Xian et al.'s splits. Out: images, roles, class embeddings and true captions.


rule archive:
    """Download and unpack an archive."""
    output:
        folder=directory(f"{OUT}/archives/{{archive}}"),
    log:
        log_file("archive-{archive}"),
    benchmark:
        timing_file("archive-{archive}")
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=1440,
    params:
        **fetching(
            "visen.archive", "images", lambda w: dict(zip(["url", "inside"], ARCHIVES[w.archive]))
        ),
    shell:
        STAGE


rule attribute_dataset:
    """List the images and classes, and split them."""
    input:
        _archives=downloaded(*ARCHIVES),
    output:
        images=f"{DATASET}/images.parquet",
        roles=f"{DATASET}/roles.parquet",
        attributes=f"{DATASET}/attributes.npy",
        _embeddings=list(EMBEDDINGS.values()),
        _rows=[
            f"{DATASET}/attributes.parquet",
            *(f"{DATASET}/class_vectors/{name}.parquet" for name in ATTRIBUTE_SET.sources),
        ],
    log:
        log_file("attribute_dataset"),
    benchmark:
        timing_file("attribute_dataset")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        **stage(
            "visen.attribute_dataset",
            ATTRIBUTE_SET.model_dump(
                include={"dataset", "splits", "class_vectors", "attribute_power", "seed"}
            )
            | FOLDERS
            | dict(embeddings=EMBEDDINGS, cache=CACHE),
            watch=[*GIVEN.values(), *ATTRIBUTE_SET.class_vectors.values()],
        ),
    shell:
        STAGE


SPLIT_TABLES = {name: f"{DATASET}/{name}.parquet" for name in ("images", "roles")}


rule true_captions:
    """Say which attributes each image shows."""
    input:
        images=SPLIT_TABLES["images"],
        attributes=rules.attribute_dataset.output.attributes,
        _archives=downloaded("folder"),
    output:
        captions=f"{DATASET}/captions.npy",
        _rows=f"{DATASET}/captions.parquet",
        words=f"{DATASET}/words.parquet",
    log:
        log_file("true_captions"),
    benchmark:
        timing_file("true_captions")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        **stage(
            "visen.true_captions",
            dict(
                dataset=ATTRIBUTE_SET.dataset,
                folder=FOLDERS["folder"],
                supervision=ATTRIBUTE_SET.supervision,
            ),
            watch=[GIVEN.get("folder")],
        ),
    shell:
        STAGE
