# In: an encoder's name, address or folder. Out: its weights. Collections and attribute sets use this.


rule weights:
    """Fetch an encoder's weights."""
    output:
        weights=directory(f"{OUT}/encoders/{{encoder}}"),
    log:
        log_file("weights-{encoder}"),
    benchmark:
        timing_file("weights-{encoder}")
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=60,
    params:
        **fetching(
            "dataset.weights",
            "weights",
            lambda w: dict(model=encoder_model(w)),
            watch=lambda w: [m for m in [encoder_model(w)] if isinstance(m, Path)],
        ),
    shell:
        STAGE
