# In: the images in use. Out: their features, from the cache where it has them.


rule features_shard:
    """Encode a share of the images."""
    input:
        table=lambda w: rules.split.output[w.kind],
        images=rules.inspect_images.output.images,
        crops=rules.inspect_images.output.crops,
        drawings=rules.inspect_images.output.drawings,
        weights=f"{OUT}/encoders/{{encoder}}",
    output:
        features=temp(f"{OUT}/shards/{{encoder}}/{{kind}}-{{shard}}.npy"),
        _rows=temp(f"{OUT}/shards/{{encoder}}/{{kind}}-{{shard}}.parquet"),
    log:
        log_file("features_shard-{encoder}-{kind}-{shard}"),
    benchmark:
        timing_file("features_shard-{encoder}-{kind}-{shard}")
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        **on_gpu(mem_mb=4000),
        runtime=240,
    params:
        **stage(
            "dataset.features", lambda w: encoding(w) | dict(shard=w.shard, shards=CONFIG.shards)
        ),
    shell:
        STAGE


rule features:
    """Encode the images."""
    input:
        table=lambda w: rules.split.output[w.kind],
        images=rules.inspect_images.output.images,
        crops=rules.inspect_images.output.crops,
        drawings=rules.inspect_images.output.drawings,
        weights=f"{OUT}/encoders/{{encoder}}",
        parts=expand(rules.features_shard.output.features, shard=SHARDS, allow_missing=True),
        _rows=expand(rules.features_shard.output._rows, shard=SHARDS, allow_missing=True),
    output:
        features=FEATURES,
        _rows=FEATURES.replace(".npy", ".parquet"),
    log:
        log_file("features-{encoder}-{kind}"),
    benchmark:
        timing_file("features-{encoder}-{kind}")
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        **on_gpu(mem_mb=4000, wanted=CONFIG.shards == 1),
        runtime=480,
    params:
        **stage("dataset.features", encoding),
    shell:
        STAGE
