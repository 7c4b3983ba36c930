# In: the dataset and the study's results. Out: the datasheet and the report.


TSNE = dict(perplexity=CONFIG.study.tsne_perplexity, iterations=CONFIG.study.tsne_iterations)


PAPER_FEATURES = model_inputs("paper")["features"]


rule families:
    """Classify and map the plates of the largest families."""
    input:
        **TABLES,
        features=PAPER_FEATURES,
    output:
        families=f"{OUT}/study/families.parquet",
    log:
        log_file("families"),
    benchmark:
        timing_file("families")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        **stage("study.families", TSNE),
    shell:
        STAGE


rule shift:
    """Embed the verification set beside the prototypes."""
    input:
        **TABLES,
        runs=expand(rules.train.output.runs, model=["paper", "best"]),
        verification=rules.split.output.verification,
    output:
        prototype_map=f"{OUT}/study/prototype_map.parquet",
        shift=f"{OUT}/study/shift.parquet",
    log:
        log_file("shift"),
    benchmark:
        timing_file("shift")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        **stage("study.shift", TSNE | dict(source=CONFIG.verification.source)),
    shell:
        STAGE


rule dataset:
    """Write the datasheet and the checksums."""
    input:
        files=dataset_files(),
        _backbone=rules.backbone.output.backbone,
    output:
        datasheet=f"{DATASET}/datasheet.md",
        manifest=f"{DATASET}/manifest.json",
    log:
        log_file("dataset"),
    benchmark:
        timing_file("dataset")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        **stage("dataset.datasheet", dict(config=CONFIG.shareable(), cache=CACHE)),
    shell:
        STAGE


rule report:
    """Write the report, and its tables and figures as files."""
    input:
        _metrics=rules.metrics.output,
        _predictions=expand(rules.evaluate.output.predictions, model=CONFIG.active_models),
        _runs=rules.shift.input.runs,
        _maps=[*rules.families.output, *rules.shift.output],
        _mislabelled=rules.mislabels.output,
        _dataset=rules.dataset.output,
        _images=expand(rules.inspect_images.output, kind="illustrations"),
    output:
        report=report(f"{OUT}/report.html", category="Report"),
        parts=report(
            directory(f"{OUT}/report"),
            patterns=["{name}.svg", "{name}.csv"],
            category="Tables and figures",
        ),
    log:
        log_file("report"),
    benchmark:
        timing_file("report")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        **stage("study.report", dict(config=CONFIG.shareable())),
    shell:
        STAGE
