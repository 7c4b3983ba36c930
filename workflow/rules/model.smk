# In: the dataset and decisions. Out: the model to label with, and doubtful captions.


rule decisions:
    """Merge the review page's decisions, and find their scans."""
    output:
        named=f"{OUT}/decisions/named.parquet",
        rejected=f"{OUT}/decisions/rejected.parquet",
        to_check=f"{OUT}/decisions_to_check.csv",
    log:
        log_file("decisions"),
    benchmark:
        timing_file("decisions")
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=240,
    params:
        **stage(
            "labelling.decisions",
            lambda _: dict(
                tables=CONFIG.illustrations.decisions,
                folders=folders_of_decided_scans(),
                cache=CACHE,
            ),
            watch=lambda _: files_of_decisions(),
        ),
    shell:
        STAGE


rule model:
    """Fit the model to label with, on all named plates."""
    input:
        **grouped(inputs=saved_model_inputs()),
        weights=f"{OUT}/encoders/{BEST.encoder}",
        backbone=rules.backbone.output.backbone,
        images=expand(rules.inspect_images.output.images, kind=["illustrations", "photographs"]),
        rejected=decided("rejected"),
        inferred=rules.old_names.output.inferred,
        _rows=rules.old_names.output._rows,
    output:
        model=directory(f"{OUT}/model"),
    log:
        log_file("model"),
    benchmark:
        timing_file("model")
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=8000,
        runtime=240,
    params:
        **stage(
            "labelling.model",
            dict(
                tree=BEST,
                settings=CONFIG.saved_model,
                encoder=CONFIG.encoders[BEST.encoder],
                reliability=CONFIG.labelling.reliability,
                synthetic=CONFIG.is_demo,
                cache=CACHE,
            ),
            watch=lambda w: [None if ON_STARTER else START_FROM, *not_animal_files(w)],
        ),
        starter=starter_digests,
    shell:
        STAGE


rule starter:
    """Cut the saved model down to one that the package can hold."""
    input:
        model=rules.model.output.model,
        images=rules.inspect_images.output.images.format(kind="illustrations"),
        drawings=rules.inspect_images.output.drawings.format(kind="illustrations"),
    output:
        starter=directory(f"{OUT}/starter"),
        turned=f"{OUT}/turned.npy",
        _rows=f"{OUT}/turned.parquet",
    log:
        log_file("starter"),
    benchmark:
        timing_file("starter")
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        **on_gpu(mem_mb=4000),
        runtime=60,
    params:
        **stage("labelling.starter", dict(note=CONFIG.note, cache=CACHE)),
    shell:
        STAGE


rule mislabels:
    """List the plates whose caption is probably wrong."""
    input:
        **grouped(inputs=model_inputs("best")),
    output:
        mislabelled=f"{OUT}/mislabelled.csv",
    log:
        log_file("mislabels"),
    benchmark:
        timing_file("mislabels")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=3000,
        runtime=60,
    params:
        **stage("labelling.mislabels", dict(settings=BEST)),
    shell:
        STAGE
