# In: an attribute set's splits and features. Out: `metrics.parquet` and the report.


rule attribute_fit:
    """Tune and test every method on one split and one kind of features."""
    input:
        **SPLIT_TABLES,
        _embeddings=list(EMBEDDINGS.values()),
        tuning_features=features_files("tuning"),
        final_features=features_files("final"),
    output:
        metrics=f"{OUT}/fits/{{split}}/{{features}}.parquet",
        scores=f"{OUT}/scores/{{split}}/{{features}}.npy",
        _rows=f"{OUT}/scores/{{split}}/{{features}}.parquet",
    log:
        log_file("attribute_fit-{split}-{features}"),
    benchmark:
        timing_file("attribute_fit-{split}-{features}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=4000,
        runtime=240,
    params:
        **stage(
            "visen.attribute_fit",
            lambda w: dict(
                split=w.split,
                name=w.features,
                embeddings=EMBEDDINGS,
                methods=ATTRIBUTE_SET.methods,
                cdl_iterations=ATTRIBUTE_SET.cdl_iterations,
                seed=ATTRIBUTE_SET.seed,
            ),
            code=[method.module for method in ATTRIBUTE_SET.methods.values()],
        ),
    shell:
        STAGE


SCORES = {
    split: each(f"{OUT}/scores/{split}/{{features}}.npy", features=ATTRIBUTE_SET.features)
    for split in ATTRIBUTE_SET.splits
}


rule attribute_metrics:
    """Gather the metrics, and average the leading configurations into `best`."""
    input:
        **SPLIT_TABLES,
        **grouped(scores=SCORES),
        parts=expand(
            rules.attribute_fit.output.metrics,
            split=ATTRIBUTE_SET.splits,
            features=ATTRIBUTE_SET.features,
        ),
    output:
        metrics=f"{OUT}/metrics.parquet",
    log:
        log_file("attribute_metrics"),
    benchmark:
        timing_file("attribute_metrics")
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        **stage("visen.attribute_metrics", dict(main_split=MAIN_SPLIT, seed=ATTRIBUTE_SET.seed)),
    shell:
        STAGE


rule attribute_report:
    """Write the report, and its tables and figures as files."""
    input:
        **SPLIT_TABLES,
        metrics=rules.attribute_metrics.output.metrics,
        generated=expand(
            rules.visen_features.output.generated,
            split=[MAIN_SPLIT] if CAPTIONED else [],
            part="final",
        ),
        _pictured=list(PICTURED.values()),
    output:
        page=f"{OUT}/report.html",
        folder=directory(f"{OUT}/report"),
    log:
        log_file("attribute_report"),
    benchmark:
        timing_file("attribute_report")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=3000,
        runtime=30,
    params:
        **stage(
            "visen.attribute_report",
            dict(
                settings=ATTRIBUTE_SET,
                captioner=CONFIG.captioner,
                encoders={name: CONFIG.encoders[name] for name in ATTRIBUTE_SET.encoded_features},
                captioned=CAPTIONED,
                pictured=PICTURED,
            ),
        ),
    shell:
        STAGE
