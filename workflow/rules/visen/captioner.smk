# Out: the CNN that a captioner starts from, and how it trains, for collections and attribute sets.

from zice.config.visen import CAPTIONER
from zice.config.encoders import Encoder

# How images are shown to the captioner; all of its encoders agree on that.
SHOWN = next((CONFIG.encoders[name] for name in CONFIG.trained_encoders), Encoder(model=CAPTIONER))
SHOWN = SHOWN.model_copy(update={"head": False})
TRAINING = dict(training=dict(settings=CONFIG.captioner, encoder=SHOWN, cache=CACHE))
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
            "dataset.weights",
            dict(model=PRETRAINED),
            watch=[PRETRAINED_FOLDER] if PRETRAINED_FOLDER.is_dir() else [],
        ),
    shell:
        STAGE
