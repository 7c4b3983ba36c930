# In: an attribute set's images. Out: plain features, and for each split captioners with theirs.


rule ready_features:
    """Read features from a MATLAB file."""
    input:
        images=SPLIT_TABLES["images"],
        _archives=downloaded("proposed"),
    output:
        features=f"{DATASET}/ready/{{features}}.npy",
        _rows=f"{DATASET}/ready/{{features}}.parquet",
    log:
        log_file("ready_features-{features}"),
    benchmark:
        timing_file("ready_features-{features}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=3000,
        runtime=10,
    params:
        **stage(
            "visen.ready_features",
            lambda w: dict(file=READY[w.features]),
            watch=lambda w: [ATTRIBUTE_SET.ready_features.get(w.features, ATTRIBUTE_SET.proposed)],
        ),
    shell:
        STAGE


rule attribute_features:
    """Encode the images."""
    input:
        images=SPLIT_TABLES["images"],
        weights=f"{OUT}/encoders/{{encoder}}",
    output:
        features=f"{DATASET}/encoded/{{encoder}}.npy",
        _rows=f"{DATASET}/encoded/{{encoder}}.parquet",
    log:
        log_file("attribute_features-{encoder}"),
    benchmark:
        timing_file("attribute_features-{encoder}")
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        **on_gpu(mem_mb=4000),
        runtime=480,
    params:
        **stage(
            "visen.attribute_features",
            lambda w: dict(settings=CONFIG.encoders[w.encoder], cache=CACHE),
        ),
    shell:
        STAGE


rule attribute_captioner:
    """Train a captioner: for tuning on the training classes, or finally on all seen classes."""
    input:
        **SPLIT_TABLES,
        captions=rules.true_captions.output.captions,
        words=rules.true_captions.output.words,
        pretrained=rules.pretrained.output.weights,
    output:
        captioner=directory(f"{OUT}/captioners/{{split}}-{{part}}"),
    log:
        log_file("attribute_captioner-{split}-{part}"),
    benchmark:
        timing_file("attribute_captioner-{split}-{part}")
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        **on_gpu(mem_mb=12000),
        runtime=2880,
    params:
        **stage("visen.attribute_captioner", lambda w: TRAINING | dict(w)),
    shell:
        STAGE


rule visen_features:
    """Encode and caption the images with a trained captioner."""
    input:
        **SPLIT_TABLES,
        captions=rules.true_captions.output.captions,
        captioner=rules.attribute_captioner.output.captioner,
    output:
        trunk=f"{OUT}/visen/{{split}}-{{part}}/trunk.npy",
        head=f"{OUT}/visen/{{split}}-{{part}}/head.npy",
        _rows=[f"{OUT}/visen/{{split}}-{{part}}/{name}.parquet" for name in ("trunk", "head")],
        generated=f"{OUT}/visen/{{split}}-{{part}}/captions.parquet",
    log:
        log_file("visen_features-{split}-{part}"),
    benchmark:
        timing_file("visen_features-{split}-{part}")
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        **on_gpu(mem_mb=4000),
        runtime=480,
    params:
        **stage("visen.visen_features", lambda w: dict(w, encoder=SHOWN, cache=CACHE)),
    shell:
        STAGE
