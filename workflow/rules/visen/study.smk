# In: a benchmark's splits and features. Out: `metrics.parquet` and the report.


rule benchmark_fit:
    """Tune and test every method on one split and one kind of features."""
    input:
        **SPLIT_TABLES,
        sources=rules.benchmark_dataset.output.sources,
        tuning_features=features_files("tuning"),
        final_features=features_files("final"),
    output:
        scores=f"{OUT}/fits/{{split}}/{{features}}.parquet",
    log:
        log_file("benchmark_fit-{split}-{features}"),
    benchmark:
        timing_file("benchmark_fit-{split}-{features}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=4000,
        runtime=240,
    params:
        **stage(
            "visen.benchmark_fit",
            lambda w: dict(
                split=w.split,
                name=w.features,
                methods=ATTRIBUTE_SET.methods,
                cdl_iterations=ATTRIBUTE_SET.cdl_iterations,
                seed=ATTRIBUTE_SET.seed,
            ),
            code=[method.module for method in ATTRIBUTE_SET.methods.values()],
        ),
    shell:
        STAGE


rule benchmark_metrics:
    """Gather the scores, and choose `best`."""
    input:
        parts=expand(
            rules.benchmark_fit.output.scores, split=ATTRIBUTE_SET.splits, features=ATTRIBUTE_SET.features
        ),
    output:
        metrics=f"{OUT}/metrics.parquet",
    log:
        log_file("benchmark_metrics"),
    benchmark:
        timing_file("benchmark_metrics")
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        **stage("visen.benchmark_metrics", dict(main_split=MAIN_SPLIT, seed=ATTRIBUTE_SET.seed)),
    shell:
        STAGE


rule benchmark_report:
    """Write the report, and its tables and figures as files."""
    input:
        **SPLIT_TABLES,
        metrics=rules.benchmark_metrics.output.metrics,
        spoken=expand(
            rules.visen_features.output.spoken,
            split=[MAIN_SPLIT] if CAPTIONED else [],
            part="final",
        ),
        pictured=[features_file(name, MAIN_SPLIT, "final") for name in PICTURED],
    output:
        page=f"{OUT}/report.html",
        folder=directory(f"{OUT}/report"),
    log:
        log_file("benchmark_report"),
    benchmark:
        timing_file("benchmark_report")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=3000,
        runtime=30,
    params:
        **stage(
            "visen.benchmark_report",
            dict(
                settings=ATTRIBUTE_SET,
                captioner=CONFIG.captioner,
                encoders={name: CONFIG.encoders[name] for name in ATTRIBUTE_SET.encoded_features},
                captioned=CAPTIONED,
                pictured_names=PICTURED,
            ),
        ),
    shell:
        STAGE
