# Out: the demo's synthetic inputs, which then take the path of any collection.


rule demo:
    """Draw the demo collection."""
    output:
        folder=directory(DEMO),
    log:
        log_file("demo"),
    benchmark:
        timing_file("demo")
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        **stage("dataset.demo"),
    shell:
        STAGE
