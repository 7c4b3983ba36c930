# In: the dataset, the saved model and the study's results. Out: the datasheet and the report.


TSNE = dict(perplexity=CONFIG.study.tsne_perplexity, iterations=CONFIG.study.tsne_iterations)


PAPER_FEATURES = model_inputs("paper")["features"]
RUNS = each(rules.train.output.runs, model=["paper", "best"])
# What both the datasheet and the report read.
DESCRIBED = TABLES | dict(
    illustrations=rules.old_names.output.illustrations,
    photographs=rules.split.output.photographs,
    text=rules.text.output._rows,
    backbone=rules.backbone.output.backbone,
)
SHAREABLE = {"results.config": CONFIG.shareable()}


rule families:
    """Classify and map the plates of the largest families."""
    input:
        **grouped(dataset=TABLES),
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
        **grouped(dataset=TABLES),
        **grouped(runs=RUNS),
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
        **grouped(results=dict(files=DESCRIBED)),
        contents=sorted(
            {*dataset_files(), *(str(Path(f).with_suffix(".parquet")) for f in dataset_files())}
        ),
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
        **stage("dataset.datasheet", SHAREABLE | dict(cache=CACHE)),
    shell:
        STAGE


REPORTED = dict(
    files=DESCRIBED
    | dict(
        images=rules.inspect_images.output.images.format(kind="illustrations"),
        crops=rules.inspect_images.output.crops.format(kind="illustrations"),
        metrics=rules.metrics.output.metrics,
        families=rules.families.output.families,
        prototype_map=rules.shift.output.prototype_map,
        shift=rules.shift.output.shift,
        mislabelled=rules.mislabels.output.mislabelled,
        to_check=rules.old_names.output.to_check,
        model=rules.model.output.model,
    ),
    predictions=each(rules.evaluate.output.predictions, model=CONFIG.active_models),
    fits=RUNS,
)


rule report:
    """Write the report, and its tables and figures as files."""
    input:
        **grouped(results=REPORTED),
        _dataset=rules.dataset.output,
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
        runtime=30,
    params:
        **stage("study.report", SHAREABLE | dict(timings=OUT / "timings")),
    shell:
        STAGE
