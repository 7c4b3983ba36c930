# In: the dataset. Out: each model's fits, its hits on every plate, and `metrics.parquet`.


rule tune:
    """Tune the learning rate and weight decay of `paper` on validation."""
    input:
        **grouped(inputs=model_inputs("paper")),
    output:
        tuning=f"{OUT}/tuning.parquet",
    log:
        log_file("tune"),
    benchmark:
        timing_file("tune")
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=4000,
        runtime=1440,
    params:
        **stage(
            "study.tune",
            dict(
                settings=CONFIG.models["paper"].model_dump(
                    exclude={"training": {"tuned", "seeds"}}
                ),
                split_seed=CONFIG.split.seeds[0],
                trials=CONFIG.study.tuning_trials,
            ),
        ),
    shell:
        STAGE


rule train:
    """Fit one model in each of its runs."""
    input:
        unpack(training_inputs),
    output:
        runs=directory(f"{OUT}/runs/{{model}}"),
    log:
        log_file("train-{model}"),
    benchmark:
        timing_file("train-{model}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=4000,
        runtime=480,
    params:
        **stage(
            "study.train",
            lambda w: dict(settings=CONFIG.models[w.model], plan=CONFIG.plan(w.model)),
            code=lambda w: [CONFIG.models[w.model].module],
        ),
    shell:
        STAGE


rule evaluate:
    """Score one model's runs."""
    input:
        **grouped(dataset=TABLES),
        runs=rules.train.output.runs,
        verification=f"{DATASET}/verification.parquet",
    output:
        predictions=f"{OUT}/scores/{{model}}/predictions.parquet",
        metrics=f"{OUT}/scores/{{model}}/metrics.parquet",
    log:
        log_file("evaluate-{model}"),
    benchmark:
        timing_file("evaluate-{model}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1500,
        runtime=60,
    params:
        **stage(
            "study.evaluate",
            lambda w: dict(
                model=w.model, plan=CONFIG.plan(w.model), reliability=CONFIG.labelling.reliability
            ),
        ),
    shell:
        STAGE


rule metrics:
    """Gather the metrics of all models."""
    input:
        parts=expand(rules.evaluate.output.metrics, model=CONFIG.active_models)
        + [rules.old_names_trial.output.metrics],
    output:
        metrics=f"{OUT}/metrics.parquet",
    log:
        log_file("metrics"),
    benchmark:
        timing_file("metrics")
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        **stage("study.metrics"),
    shell:
        STAGE
