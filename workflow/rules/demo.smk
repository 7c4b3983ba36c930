"""Out: the demo's synthetic inputs, which then take the path of any collection."""

DEMO = OUT / "inputs"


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
        **stage("demo"),
    shell:
        STAGE


def demo_inputs():
    return {"_demo": DEMO} if CONFIG.is_demo else {}


def or_demo(path, name):
    """The user's file, or else the demo's."""
    return path or (DEMO / name if CONFIG.is_demo else None)
