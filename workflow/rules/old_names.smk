# In: the split, and the plates whose names matched nothing. Out: inferred names, and their trial.

from zice.config.study import STARTER

BEST = CONFIG.models["best"]
START_FROM = CONFIG.saved_model.start_from
BASE_MODEL = STARTER if START_FROM == "starter" else START_FROM
RESOLVING = dict(tree=BEST, encoder=CONFIG.encoders[BEST.encoder], cache=CACHE)
TO_CHECK = OUT / "names_to_check.csv"

# The run would write its own guesses there, and the next would take them for certain.
if CONFIG.taxonomy.corrections and CONFIG.taxonomy.corrections.resolve() == TO_CHECK.resolve():
    sys.exit(f"taxonomy.corrections: each run writes {TO_CHECK} anew. Name a copy of it.")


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
        to_check=str(TO_CHECK),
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
            watch=[BASE_MODEL],
        ),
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
