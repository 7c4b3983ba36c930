# In: the dataset, decisions and scans. Out: the model, labels, a review page, Darwin Core.

LABELLING = CONFIG.labelling
# The label stage takes these as settings, since it looks after them itself, as in `zice label`.
LABELS, REVIEW = f"{OUT}/labels/labels.csv", f"{OUT}/labels/review"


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
                reliability=LABELLING.reliability,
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


if LABELLING.scans:

    rule list_scans:
        """List the scans to label."""
        output:
            # Made afresh for each labelling, so that lost downloads are fetched again.
            scans=temp(f"{OUT}/shards/scans.parquet"),
        log:
            log_file("list_scans"),
        benchmark:
            timing_file("list_scans")
        localrule: True
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=3000,
            runtime=1440,
        params:
            **stage(
                "labelling.list_scans",
                dict(
                    given=LABELLING.scans,
                    columns=LABELLING.columns,
                    skip=[*filter(None, [LABELLING.candidates]), OUT / "labels", OUT / "model"],
                    network=label_network(),
                    shards=CONFIG.shards,
                ),
                watch=lambda _: scans_to_label(),
            ),
        shell:
            STAGE

    rule label_shard:
        """Read a share of the scans."""
        input:
            scans=rules.list_scans.output.scans,
            model=rules.model.output.model,
        output:
            read=temp(f"{OUT}/shards/scans-{{shard}}.parquet"),
        log:
            log_file("label_shard-{shard}"),
        benchmark:
            timing_file("label_shard-{shard}")
        conda:
            ENVIRONMENT
        threads: 8
        resources:
            **on_gpu(mem_mb=4000),
            runtime=480,
        params:
            **stage(
                "labelling.label_shard",
                lambda w: dict(shard=w.shard, whole=LABELLING.whole, cache=CACHE),
            ),
        shell:
            STAGE

    rule label:
        """Label the scans."""
        input:
            scans=rules.list_scans.output.scans,
            model=rules.model.output.model,
            _read=expand(rules.label_shard.output.read, shard=SHARDS),
        output:
            _labels=LABELS,
            _review=directory(REVIEW),
        log:
            log_file("label"),
        benchmark:
            timing_file("label")
        conda:
            ENVIRONMENT
        threads: 8
        resources:
            **growing(on_gpu(mem_mb=3000, wanted=CONFIG.shards == 1), mb_for_scans),
            runtime=480,
        params:
            **stage(
                "labelling.label",
                LABELLING.model_dump(exclude={"scans", "columns"})
                | dict(labels=LABELS, review=REVIEW, cache=CACHE),
                watch=[LABELLING.candidates],
            ),
        shell:
            STAGE

    rule export:
        """Export the safe answers and the decisions as Darwin Core."""
        input:
            model=rules.model.output.model,
            labels=[LABELS],
        output:
            outputs=multiext(f"{OUT}/labels/darwin_core", ".csv", ".zip"),
        log:
            log_file("export"),
        benchmark:
            timing_file("export")
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            **growing({"mem_mb": 1000}, lambda input: 20 * input.size_mb),
            runtime=120,
        params:
            **stage(
                "labelling.export",
                dict(
                    decisions=CONFIG.illustrations.decisions,
                    publication=CONFIG.publication,
                    cache=CACHE,
                ),
                watch=CONFIG.illustrations.decisions,
            ),
        shell:
            STAGE
