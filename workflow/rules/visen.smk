# In: training plates, or a benchmark. Out: VisEn, as an encoder like any other.

from zice.config.benchmark import CAPTIONER
from zice.config.encoders import Encoder

# How images are shown to the captioner; all of its encoders agree on that.
SHOWN = next((CONFIG.encoders[name] for name in CONFIG.trained_encoders), Encoder(model=CAPTIONER))
SHOWN = SHOWN.model_copy(update={"head": False})
TRAINING = dict(settings=CONFIG.captioner, encoder=SHOWN, cache=CACHE)
PRETRAINED_FOLDER = CONFIG.data / Path(CONFIG.captioner.model).expanduser()
PRETRAINED = PRETRAINED_FOLDER if PRETRAINED_FOLDER.is_dir() else CONFIG.captioner.model


rule pretrained:
    """Fetch the CNN that the captioner starts from."""
    output:
        weights=directory(f"{OUT}/captioners/pretrained"),
    log:
        log_file("pretrained"),
    benchmark:
        timing_file("pretrained")
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=60,
    params:
        **stage(
            "weights",
            dict(model=PRETRAINED),
            watch=[PRETRAINED_FOLDER] * PRETRAINED_FOLDER.is_dir(),
        ),
    shell:
        STAGE


rule lineage_captioner:
    """Train the captioner to speak the lineages of the training plates."""
    input:
        illustrations=TABLES["illustrations"],
        images=rules.crop.output.images.format(kind="illustrations"),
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
        **stage("lineage_captioner", TRAINING),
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
        **stage("weights", dict(model=f"{OUT}/captioners/lineage/encoder")),
    shell:
        STAGE


ruleorder: trained_weights > weights


if CONFIG.is_benchmark:

    include: "../helpers/benchmark.smk"
    include: "benchmark_dataset.smk"
    include: "benchmark_features.smk"
    include: "benchmark_study.smk"
