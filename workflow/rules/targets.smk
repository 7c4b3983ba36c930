# A name for each stage whose rule has wildcards; the other rules are targets as they are.

import atexit
import os
import time

STARTED = time.time()

ENCODERS = sorted({CONFIG.models[model].encoder for model in CONFIG.active_models})
STAGE_TARGETS = {
    "catalogues": expand(rules.catalogue.output, kind=KINDS),
    "downloads": expand(rules.download.output, kind=KINDS),
    "crops": expand(rules.crop.output, kind=KINDS),
    "matches": expand(rules.match.output, kind=KINDS),
    "encoders": expand(rules.weights.output, encoder=ENCODERS),
    "image_features": [file for file in dataset_files() if "/dataset/features/" in file],
    "embeddings": [file for file in dataset_files() if "/dataset/embeddings/" in file],
    "training": expand(rules.train.output, model=CONFIG.active_models),
}

for target, files in STAGE_TARGETS.items():

    rule:
        name:
            target
        input:
            files,


def collection_targets():
    labels = rules.export.output if LABELLING.scans else []
    return [*rules.report.output, *rules.model.output, *labels]


def say_last(lines):
    """At exit, to come after Snakemake's own last lines."""
    atexit.register(print, "", *lines, sep="\n", file=sys.stderr)


onsuccess:
    lines = [f"Results are in {OUT}/"]
    if (OUT / "report.html").exists():
        lines = [f"The report is {OUT}/report.html"]
    if CONFIG.is_demo:
        zice = os.path.relpath(Path(sys.executable).with_name("zice"))
        command = "run all --configfile workflow/configs/plates-online.yaml"
        lines.append(f"The demo is synthetic. For real plates: {zice} {command}")
    say_last(lines)


onerror:
    causes = sorted((OUT / "logs").glob("*.error"))
    say_last([file.read_text() for file in causes if file.stat().st_mtime > STARTED - 1])
