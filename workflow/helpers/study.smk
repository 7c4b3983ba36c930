# Which files of the dataset each encoder, embedding and model needs.


from zice.config.study import STARTER
from zice.storage.cache import folder_digests

START_FROM = CONFIG.saved_model.start_from
ON_STARTER = START_FROM == "starter"
TABLES = {name: f"{DATASET}/{name}.parquet" for name in ("classes", "splits")}
# The study reads the plates before any name is inferred, so that no guess can reach or rerun it.
TABLES["illustrations"] = f"{OUT}/study/illustrations.parquet"
SHARDS = range(CONFIG.shards if CONFIG.shards > 1 else 0)
FEATURES = f"{DATASET}/features/{{encoder}}/{{kind}}.npy"


def encoding(wildcards):
    return dict(kind=wildcards.kind, settings=CONFIG.encoders[wildcards.encoder], cache=CACHE)


def embedding_file(name, encoder):
    files = {"hierarchy": "hierarchy.parquet", "text": "text.npy"}
    return str(DATASET / "embeddings" / files.get(name, f"{name}-{encoder}.npy"))


def model_inputs(model):
    """The files that a model learns from, as `ModelInputFiles` names them."""
    settings = CONFIG.models[model]
    reads_names = CONFIG.encoders[settings.encoder].reads_names
    embeddings = [name for name in settings.sources if name != "names" or reads_names]
    files = {
        "dataset": TABLES,
        "features": FEATURES.format(encoder=settings.encoder, kind="illustrations"),
        "embeddings": {name: embedding_file(name, settings.encoder) for name in embeddings},
    }
    if settings.method == "tree" and "photographs" in settings.sources:
        files["photographs"] = f"{DATASET}/photographs.parquet"
        files["photograph_features"] = FEATURES.format(encoder=settings.encoder, kind="photographs")
    if settings.method == "tree" and "names" in embeddings:
        files["prompts"] = embedding_file("prompts", settings.encoder)
    return files


def saved_model_inputs():
    """Those of `best`, less the class embeddings: it has no text, and encodes its own names."""
    files = model_inputs("best")
    return {key: paths for key, paths in files.items() if key not in {"embeddings", "prompts"}}


def starter_digests(_):
    """The starter is followed by its content alone, since the package may move."""
    return folder_digests(STARTER, CACHE) if ON_STARTER else None


def training_inputs(wildcards):
    settings, files = CONFIG.models[wildcards.model], grouped(inputs=model_inputs(wildcards.model))
    if CONFIG.plan(wildcards.model).in_depth and CONFIG.verification.path:
        files["verification_features"] = FEATURES.format(
            encoder=settings.encoder, kind="verification"
        )
    if settings.method == "prototypical" and settings.training.tuned:
        files["tuning"] = f"{OUT}/tuning.parquet"
    return files


def dataset_files():
    """The tables, the text embedding, and all that the configured models learn from."""
    files = {*rules.split.output, rules.text.output.embedding}
    for model in CONFIG.active_models:
        files.update(grouped(**model_inputs(model)).values())
    files.add(rules.old_names.output.illustrations)
    return sorted(set(map(str, files)) - {TABLES["illustrations"]})


def collection_targets():
    labels = rules.export.output if CONFIG.labelling.scans else []
    return [*rules.report.output, *rules.model.output, *labels]
