# In: a collection's training plates. Out: VisEn, as an encoder like any other.


rule lineage_captioner:
    """Train the captioner to generate the lineages of the training plates."""
    input:
        illustrations=TABLES["illustrations"],
        images=rules.inspect_images.output.images.format(kind="illustrations"),
        pretrained=rules.pretrained.output.weights,
    output:
        captioner=directory(f"{OUT}/captioners/lineage"),
    log:
        log_file("lineage_captioner"),
    benchmark:
        timing_file("lineage_captioner")
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        **on_gpu(mem_mb=12000),
        runtime=1440,
    params:
        **stage("visen.lineage_captioner", TRAINING),
    shell:
        STAGE


rule trained_weights:
    """Make an encoder of the captioner's CNN."""
    input:
        _captioner=rules.lineage_captioner.output.captioner,
    output:
        weights=directory(f"{OUT}/encoders/{{encoder}}"),
    log:
        log_file("trained_weights-{encoder}"),
    benchmark:
        timing_file("trained_weights-{encoder}")
    wildcard_constraints:
        encoder="|".join(CONFIG.trained_encoders) or "(?!)",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        **stage("dataset.weights", dict(model=f"{OUT}/captioners/lineage/encoder")),
    shell:
        STAGE


ruleorder: trained_weights > weights
