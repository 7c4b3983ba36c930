# In: scans and a model. Out: labels, a review page, Darwin Core.

from zice.config.study import STARTER
from zice.storage.cache import folder_digests

LABELLING = CONFIG.labelling
# The label stage takes these as settings, since it looks after them itself, as in `zice label`.
LABELS, REVIEW = f"{OUT}/labels/labels.csv", f"{OUT}/labels/review"
SCAN_SHARDS = range(LABELLING.shards if LABELLING.shards > 1 else 0)

# A model that this run fits is an input. Any other is a setting, where None is the starter.
if CONFIG.given_model:
    FITTED, GIVEN = {}, {"model": LABELLING.model}
    FETCHED = {"_encoder": f"{OUT}/shards/encoder.txt"}
else:
    FITTED, GIVEN, FETCHED = {"model": f"{OUT}/model"}, {}, {}


def labelling_starter_digests(_):
    return folder_digests(STARTER, CACHE) if CONFIG.given_model == STARTER else None


rule given_model:
    """Open the model, and fetch its encoder."""
    output:
        # Made afresh for each labelling, since compute nodes cannot fetch an encoder that is lost.
        encoder=temp(f"{OUT}/shards/encoder.txt"),
    log:
        log_file("given_model"),
    benchmark:
        timing_file("given_model")
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=60,
    params:
        **stage("labelling.given_model", dict(model=LABELLING.model)),
    shell:
        STAGE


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
                skip=[*filter(None, [LABELLING.candidates, LABELLING.model]), OUT],
                network=label_network(),
                shards=LABELLING.shards,
            ),
            watch=lambda _: scans_to_label(),
        ),
    shell:
        STAGE


rule label_shard:
    """Read a share of the scans."""
    input:
        **(FITTED | FETCHED),
        scans=rules.list_scans.output.scans,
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
        **on_gpu(mem_mb=READING_MB),
        runtime=480,
    params:
        **stage(
            "labelling.label_shard",
            lambda w: dict(shard=w.shard, whole=LABELLING.whole, cache=CACHE, **GIVEN),
        ),
    shell:
        STAGE


rule label:
    """Label the scans."""
    input:
        **(FITTED | FETCHED),
        scans=rules.list_scans.output.scans,
        _read=expand(rules.label_shard.output.read, shard=SCAN_SHARDS),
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
        **growing(on_gpu(READING_MB) if LABELLING.shards == 1 else {"mem_mb": 3000}, mb_for_scans),
        runtime=480,
    params:
        **stage(
            "labelling.label",
            LABELLING.model_dump(exclude={"scans", "columns", "model", "shards"})
            | dict(labels=LABELS, review=REVIEW, cache=CACHE, **GIVEN),
            watch=[LABELLING.candidates, LABELLING.model],
        ),
        starter=labelling_starter_digests,
    shell:
        STAGE


rule export:
    """Export the safe answers and the decisions as Darwin Core."""
    input:
        **FITTED,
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
                **GIVEN,
            ),
            watch=CONFIG.illustrations.decisions,
        ),
    shell:
        STAGE
