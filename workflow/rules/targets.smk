# A name for each stage whose rule has wildcards; the other rules are targets as they are.

ENCODERS = sorted({CONFIG.models[model].encoder for model in CONFIG.active_models})
STAGE_TARGETS = {
    "catalogues": expand(rules.catalogue.output, kind=KINDS),
    "downloads": expand(rules.download.output, kind=KINDS),
    "crops": expand(rules.inspect_images.output, kind=KINDS),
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
