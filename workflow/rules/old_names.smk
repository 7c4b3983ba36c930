# In: the split, and the plates whose names matched nothing. Out: inferred names, and their trial.

BEST = CONFIG.models["best"]
RESOLVING = dict(tree=BEST, encoder=CONFIG.encoders[BEST.encoder], cache=CACHE)


rule old_names:
    """Infer old names from their pictures, and list the names to check."""
    input:
        **grouped(inputs=saved_model_inputs()),
        weights=f"{OUT}/encoders/{BEST.encoder}",
        backbone=rules.backbone.output.backbone,
        images=rules.inspect_images.output.images.format(kind="illustrations"),
        crops=rules.inspect_images.output.crops.format(kind="illustrations"),
    output:
        illustrations=f"{DATASET}/illustrations.parquet",
        inferred=f"{OUT}/old_names/inferred.npy",
        _rows=f"{OUT}/old_names/inferred.parquet",
        to_check=f"{OUT}/names_to_check.csv",
        summary=f"{OUT}/old_names/summary.txt",
    log:
        log_file("old_names"),
    benchmark:
        timing_file("old_names")
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        **on_gpu(mem_mb=8000),
        runtime=480,
    params:
        **stage(
            "labelling.old_names",
            RESOLVING
            | dict(
                settings=CONFIG.saved_model,
                follow_synonyms=CONFIG.taxonomy.follow_synonyms,
                synthetic=CONFIG.is_demo,
            ),
            watch=[None if ON_STARTER else START_FROM],
        ),
        starter=starter_digests,
    shell:
        STAGE


rule old_names_trial:
    """Measure the inference on names whose meaning is known."""
    input:
        **grouped(inputs=saved_model_inputs()),
        weights=f"{OUT}/encoders/{BEST.encoder}",
        backbone=rules.backbone.output.backbone,
    output:
        metrics=f"{OUT}/old_names/metrics.parquet",
        fitted=f"{OUT}/old_names/weights.json",
    log:
        log_file("old_names_trial"),
    benchmark:
        timing_file("old_names_trial")
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=6000,
        runtime=120,
    params:
        **stage(
            "labelling.old_names_trial",
            RESOLVING
            | dict(split_seed=CONFIG.split.seeds[0], printed_names=CONFIG.taxonomy.printed_names),
            watch=[CONFIG.taxonomy.printed_names],
        ),
    shell:
        STAGE
