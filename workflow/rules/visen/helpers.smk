# Where a benchmark's folders and features are.

from zice.config.visen import RES101

BENCHMARK = CONFIG.benchmark
# For each setting that names a folder: the archive that stands in for it, and the folder in that.
ARCHIVES = {
    "folder": (getattr(BENCHMARK.archives, BENCHMARK.dataset), ""),
    "proposed": (BENCHMARK.archives.proposed, f"xlsa17/data/{BENCHMARK.dataset.upper()}/"),
    "standard": (BENCHMARK.archives.standard, f"standard_split/{BENCHMARK.dataset.upper()}/"),
}
NEEDED = {
    "folder": BENCHMARK.encoded_features,
    "proposed": True,
    "standard": "standard" in BENCHMARK.splits,
}
GIVEN = {name: getattr(BENCHMARK, name) for name in ARCHIVES if NEEDED[name]}
DOWNLOADED = {name: OUT / "archives" / name for name, given in GIVEN.items() if not given}
FOLDERS = (
    dict.fromkeys(ARCHIVES)
    | GIVEN
    | {name: path / ARCHIVES[name][1] for name, path in DOWNLOADED.items()}
)


wildcard_constraints:
    archive="|".join(ARCHIVES),
    split="|".join(BENCHMARK.splits),
    part="tuning|final",
    features=r"[\w+-]+",


def downloaded(*names):
    return [DOWNLOADED[name] for name in names if name in DOWNLOADED]


READY = {RES101: FOLDERS["proposed"] / "res101.mat"} | BENCHMARK.ready_features
CAPTIONED = [name for name in BENCHMARK.encoded_features if name in CONFIG.trained_encoders]


def features_file(name, split, part):
    if name in CAPTIONED:
        return f"{OUT}/visen/{split}-{part}/{'head' if CONFIG.encoders[name].head else 'trunk'}.npy"
    return f"{DATASET}/{'ready' if name in READY else 'encoded'}/{name}.npy"


def features_files(part):
    return lambda w: [features_file(name, w.split, part) for name in w.features.split("+")]


MAIN_SPLIT = BENCHMARK.splits[0]
PLAIN = [name for name in BENCHMARK.features if name not in CAPTIONED and "+" not in name]
# Figure 3 sets VisEn beside the plain features, and needs the images themselves.
PICTURED = [*CAPTIONED[:1], *PLAIN[:1]] if BENCHMARK.encoded_features else []


def benchmark_targets():
    return [rules.benchmark_report.output.page]
