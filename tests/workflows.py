"""Run the real workflow on small inputs, with a tiny encoder that needs no download."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from zice.config.loading import load_config
from zice.demo.collection import demo_lineages, write_demo
from zice.demo.drawing import Traits, draw_animal, seeded
from zice.storage.artifacts import save_table

ROOT = Path(__file__).parent.parent
KEPT_MODELS = ("paper", "best", "majority")
HOSTILE = "=<img src=x onerror=alert(1)> & $\\bad{ 100%"


def write_tiny_encoder(folder, seed=0):
    """A one-block vision transformer with random weights, as a timm folder."""
    import timm
    import torch
    from safetensors.torch import save_file

    arguments = {"img_size": 64, "embed_dim": 48, "depth": 1, "num_heads": 2, "global_pool": "avg"}
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        model = timm.create_model("vit_tiny_patch16_224", num_classes=0, **arguments)
    folder.mkdir(parents=True, exist_ok=True)
    save_file(model.state_dict(), folder / "model.safetensors")
    preprocessing = {"input_size": [3, 64, 64], "mean": [0.5] * 3, "std": [0.5] * 3, "crop_pct": 1}
    description = {
        "architecture": "vit_tiny_patch16_224",
        "num_classes": 0,
        "model_args": arguments,
        "pretrained_cfg": preprocessing,
    }
    (folder / "config.json").write_text(json.dumps(description))
    return folder


def small_config(folder, keep=KEPT_MODELS):
    """Overrides that make a run take seconds: one tiny encoder, few models, one split."""
    encoder = {"model": str(write_tiny_encoder(folder / "tiny")), "patches": 16}
    dropped = {name: None for name in load_config().models if name not in keep}
    return {
        "cache": str(folder / "cache"),
        "encoders": {"inception": encoder},
        "models": {"best": {"encoder": "inception"}} | dropped,
        "split": {"seeds": [0]},
        "training": {"seeds": 1, "dimensions": 32, "max_epochs": 30, "learning_rate": 0.01},
        "text": {"dimensions": 16},
        "study": {"tsne_iterations": 250},
    }


def write_config(folder, config):
    (folder / "config.yaml").write_text(yaml.safe_dump(config))


def snakemake_command(folder, *arguments, root=ROOT, cores=2):
    start = [sys.executable, "-m", "snakemake", *map(str, arguments)]
    return [*start, f"--snakefile={root}/Snakefile", f"--directory={folder}", f"--cores={cores}"]


def snakemake(folder, *arguments, check=True, root=ROOT, cores=2, env=None):
    """Run in `folder`, whose config.yaml applies. Returns the process, all output in `stdout`."""
    done = subprocess.run(
        snakemake_command(folder, *arguments, root=root, cores=cores),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=os.environ | (env or {}),
    )
    assert not check or done.returncode == 0, done.stdout[-6000:]
    return done


def planned_jobs(folder, *arguments, **options):
    """The jobs that a run would start, named as their logs are: `split`, `train-paper`."""
    plan = snakemake(folder, *arguments, "--dry-run", **options).stdout
    return set(re.findall(r"^\s+log: \S*/logs/(\S+)\.log$", plan, re.MULTILINE))


def write_collection(folder):
    """A user's folder: the demo's drawings as a collection of its own, with relative paths."""
    write_demo(folder / "data")
    table = pd.read_csv(folder / "data/illustrations.csv")
    table["credit"] = HOSTILE
    table.loc[len(table)] = {"file": "plates/absent.jpg", "name": "Corvus corax"}
    table.to_csv(folder / "data/illustrations.csv", index=False)
    (folder / "data/corrections.csv").write_text("name,correction\n")
    (folder / "data/scans").mkdir(exist_ok=True)
    for number, lineage in enumerate(demo_lineages()[::20]):
        scan = draw_animal(Traits.of(lineage), (255, 255, 255), seeded("scan", number))
        scan.save(folder / f"data/scans/scan{number}.png")
    config = small_config(folder, keep=(*KEPT_MODELS, "hierarchy_text")) | {
        "name": "museum",
        "data": "data",
        "cache": "cache",
        "illustrations": {"path": "illustrations.csv"},
        "photographs": {"path": "photographs.csv"},
        "taxonomy": {"backbone": "backbone.zip", "corrections": "corrections.csv"},
        "text": {"folder": "text", "dimensions": 16},
        "verification": {"source": "grey_book"},
        "labelling": {"scans": "scans", "reliability": 0.7},
    }
    config["encoders"]["inception"]["model"] = "../tiny"
    write_config(folder, config)
    return folder


def lend_cache(lender, folder):
    """Spare a run nine tenths of the costly image work, so that each stage still has some to do."""
    for name in ("inspections", "drawings", "reprints", "features"):
        for source in (lender / "cache" / name).iterdir():
            entries = pd.concat(map(pd.read_parquet, source.glob("part-*"))).sort_values("key")
            lent = entries[np.arange(len(entries)) % 10 > 0]
            save_table(lent, folder / source.relative_to(lender) / "part-lent.parquet")


def change_config(folder, **sections):
    config = yaml.safe_load((folder / "config.yaml").read_text())
    for name, values in sections.items():
        config[name] = config.get(name, {}) | values if isinstance(values, dict) else values
    write_config(folder, config)


def newly_embedded(folder):
    """How many illustrations the last `features` job had to encode."""
    log = (folder / "results/museum/logs/features-inception-illustrations.log").read_text()
    return sum(map(int, re.findall(r"Embedding (\d+) new", log)))
