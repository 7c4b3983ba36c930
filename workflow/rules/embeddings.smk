# In: the classes, and text or photographs of them. Out: the class embeddings.


# The user's own vectors or text come before BHL's.
BHL = {"_bhl": rules.bhl.output.folder} if CONFIG.bhl.use and not CONFIG.text.folder else {}
TEXT = str(BHL["_bhl"]) if BHL else or_demo(CONFIG.text.folder, "text")
TEXT_FOLDER = None if CONFIG.text.vectors else TEXT


rule hierarchy:
    """Embed the classes by their lineage."""
    input:
        classes=TABLES["classes"],
    output:
        embedding=f"{DATASET}/embeddings/hierarchy.parquet",
    log:
        log_file("hierarchy"),
    benchmark:
        timing_file("hierarchy")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        **stage("dataset.hierarchy"),
    shell:
        STAGE


rule word_vectors:
    """Train word vectors on the folder of text."""
    input:
        **BHL,
        **demo_inputs(),
        backbone=rules.backbone.output.backbone,
    output:
        vectors=f"{OUT}/text/vectors.npy",
        _rows=f"{OUT}/text/vectors.parquet",
    log:
        log_file("word_vectors"),
    benchmark:
        timing_file("word_vectors")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=3000,
        runtime=480,
    params:
        **stage(
            "dataset.word_vectors",
            dict(folder=TEXT_FOLDER, settings=CONFIG.text),
            watch=[CONFIG.text.folder],
        ),
    shell:
        STAGE


rule text:
    """Embed the classes by the word vectors of their names."""
    input:
        **({"vectors": rules.word_vectors.output.vectors} if TEXT_FOLDER else {}),
        classes=TABLES["classes"],
        backbone=rules.backbone.output.backbone,
    output:
        embedding=f"{DATASET}/embeddings/text.npy",
        _rows=f"{DATASET}/embeddings/text.parquet",
    log:
        log_file("text"),
    benchmark:
        timing_file("text")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        **stage("dataset.text", dict(vectors=CONFIG.text.vectors), watch=[CONFIG.text.vectors]),
    shell:
        STAGE


rule photographs:
    """Embed the classes by their photographs."""
    input:
        classes=TABLES["classes"],
        photographs=f"{DATASET}/photographs.parquet",
        features=FEATURES.replace("{kind}", "photographs"),
    output:
        embedding=f"{DATASET}/embeddings/photographs-{{encoder}}.npy",
        _rows=f"{DATASET}/embeddings/photographs-{{encoder}}.parquet",
    log:
        log_file("photographs-{encoder}"),
    benchmark:
        timing_file("photographs-{encoder}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        **stage("dataset.photographs"),
    shell:
        STAGE


rule names:
    """Embed the classes by their names, as an image-text model reads them."""
    input:
        backbone=rules.backbone.output.backbone,
        classes=TABLES["classes"],
        weights=f"{OUT}/encoders/{{encoder}}",
    output:
        embedding=f"{DATASET}/embeddings/names-{{encoder}}.npy",
        prompts=f"{DATASET}/embeddings/prompts-{{encoder}}.npy",
        _rows=[f"{DATASET}/embeddings/{name}-{{encoder}}.parquet" for name in ("names", "prompts")],
    log:
        log_file("names-{encoder}"),
    benchmark:
        timing_file("names-{encoder}")
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        **on_gpu(6000),
        runtime=240,
    params:
        **stage("dataset.names", lambda w: dict(settings=CONFIG.encoders[w.encoder], cache=CACHE)),
    shell:
        STAGE
