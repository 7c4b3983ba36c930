"""The report at ZICE's size, on the files that the stages of `scale` leave in their folder.

Only `paper` and `best` are fitted there, once each. Every configured model and run gets a copy of
their results, with the plates shuffled, so that the report has as much to read as after a study.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from zice.config.config import Config
from zice.config.loading import load_config
from zice.dataset.tables import Dataset, DatasetFiles
from zice.images.views import Crop
from zice.labelling.old_names.checklist import COLUMNS
from zice.report.results import Results
from zice.stages.study import report
from zice.storage.artifacts import save_table
from zice.study.protocol import score_fits
from zice.study.runs import load_fits, plan_runs
from zice.taxonomy.backbone import write_backbone

TABLES = (
    *("illustrations", "classes", "splits", "photographs", "text", "backbone", "images", "crops"),
    *("metrics", "families", "prototype_map", "shift"),
)


def write_report(folder: Path, pictures: list[str]) -> Callable[[], object]:
    config = load_config()
    files = {name: folder / f"{name}.parquet" for name in TABLES}
    files |= {name: folder / f"{name}.csv" for name in ("mislabelled", "to_check")}
    dataset = DatasetFiles.model_validate(files).load()

    digests = dataset.plates[["digest"]]
    paths = np.resize(pictures, len(digests))
    save_table(digests.assign(path=paths, problem=None), files["images"])
    save_table(digests.assign(**Crop("centre", 0, 0, False)._asdict()), files["crops"])
    write_backbone([], "generated", files["backbone"])
    pd.DataFrame(columns=COLUMNS).to_csv(files["to_check"], index=False)
    (folder / "stage.tsv").write_text("s\tmax_rss\n0\t0\n")

    predictions = _write_study(folder, dataset, config)
    fits = {name: folder / name for name in ("paper", "best")}
    results = Results(config, files | {"model": folder / "model"}, predictions, fits)
    return lambda: report.run(results, folder, folder / "report.html", folder / "report")


def _write_study(folder: Path, dataset: Dataset, config: Config) -> dict[str, Path]:
    """Write the metrics of all models, and return the file of each one's predictions."""
    verification, random = (
        pd.read_parquet(folder / "verification.parquet"),
        np.random.default_rng(0),
    )
    paper, best = (
        score_fits(load_fits(folder / name), dataset, verification, config.plan(name), 0.9)
        for name in ("paper", "best")
    )
    files, all_metrics = {}, []
    for name in config.active_models:
        model = config.models[name]
        hits, metrics = paper if model.method == "prototypical" else best
        copies = []
        for run in plan_runs(config.plan(name), model.seeds, []):
            if not run.hold_out:
                key = {"split_seed": run.split_seed, "seed": run.seed}
                shuffled = hits.groupby("setting")["digest"].transform(random.permutation)
                copies.append(hits.assign(digest=shuffled, **key))
                all_metrics.append(metrics.assign(model=name, **key))
        files[name] = folder / f"predictions-{name}.parquet"
        save_table(pd.concat(copies), files[name])
    save_table(pd.concat(all_metrics), folder / "metrics.parquet")
    return files
