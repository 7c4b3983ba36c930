# In: a backbone and the catalogue. Out: the backbone's index, and each name's outcome.


NAMED = expand(rules.catalogue.output.catalogue, kind=["illustrations", "verification"])


rule backbone:
    """Index the backbone of names."""
    input:
        **({"catalogues": NAMED} if GBIF == "api" else {}),
        **demo_inputs(),
    output:
        backbone=f"{OUT}/taxonomy/backbone.parquet",
    log:
        log_file("backbone"),
    benchmark:
        timing_file("backbone")
    localrule: bool(GBIF)
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=2000,
        runtime=480 if GBIF else 10,
    params:
        **backbone_params(),
    shell:
        STAGE


rule match:
    """Match the names."""
    input:
        catalogue=rules.catalogue.output.catalogue,
        backbone=rules.backbone.output.backbone,
    output:
        matches=f"{OUT}/taxonomy/{{kind}}.parquet",
    log:
        log_file("match-{kind}"),
    benchmark:
        timing_file("match-{kind}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        **stage(
            "dataset.match",
            dict(corrections=CONFIG.taxonomy.corrections),
            watch=[CONFIG.taxonomy.corrections],
        ),
    shell:
        STAGE
