# Where an attribute set's folders and features are.

from zice.config.visen import RES101

ATTRIBUTE_SET = CONFIG.benchmark
# For each setting that names a folder: the archive that stands in for it, and the folder in that.
ARCHIVES = {
    "folder": (getattr(ATTRIBUTE_SET.archives, ATTRIBUTE_SET.dataset), ""),
    "proposed": (ATTRIBUTE_SET.archives.proposed, f"xlsa17/data/{ATTRIBUTE_SET.dataset.upper()}/"),
    "standard": (
        ATTRIBUTE_SET.archives.standard,
        f"standard_split/{ATTRIBUTE_SET.dataset.upper()}/",
    ),
}
NEEDED = {
    "folder": ATTRIBUTE_SET.encoded_features,
    "proposed": True,
    "standard": "standard" in ATTRIBUTE_SET.splits,
}
GIVEN = {name: getattr(ATTRIBUTE_SET, name) for name in ARCHIVES if NEEDED[name]}
DOWNLOADED = {name: OUT / "archives" / name for name, given in GIVEN.items() if not given}
FOLDERS = (
    dict.fromkeys(ARCHIVES)
    | GIVEN
    | {name: path / ARCHIVES[name][1] for name, path in DOWNLOADED.items()}
)


wildcard_constraints:
    archive="|".join(ARCHIVES),
    split="|".join(ATTRIBUTE_SET.splits),
    part="tuning|final",
    features=r"[\w+-]+",


def downloaded(*names):
    return [DOWNLOADED[name] for name in names if name in DOWNLOADED]


READY = {RES101: FOLDERS["proposed"] / "res101.mat"} | ATTRIBUTE_SET.ready_features
CAPTIONED = [name for name in ATTRIBUTE_SET.encoded_features if name in CONFIG.trained_encoders]


def features_file(name, split, part):
    if name in CAPTIONED:
        return f"{OUT}/visen/{split}-{part}/{'head' if CONFIG.encoders[name].head else 'trunk'}.npy"
    return f"{DATASET}/{'ready' if name in READY else 'encoded'}/{name}.npy"


def features_files(part):
    return lambda w: [features_file(name, w.split, part) for name in w.features.split("+")]


EMBEDDINGS = {name: f"{DATASET}/class_vectors/{name}.npy" for name in ATTRIBUTE_SET.sources}
MAIN_SPLIT = ATTRIBUTE_SET.splits[0]
PLAIN = [name for name in ATTRIBUTE_SET.features if name not in CAPTIONED and "+" not in name]
# Figure 3 sets VisEn beside the plain features, and needs the images themselves.
PICTURED = {
    name: features_file(name, MAIN_SPLIT, "final")
    for name in [*CAPTIONED[:1], *PLAIN[:1]]
    if ATTRIBUTE_SET.encoded_features
}


def attribute_set_targets():
    return [rules.attribute_report.output.page]
