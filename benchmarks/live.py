"""List, download and match a collection of ZICE's size on loopback: `python -m benchmarks.live`.

The real workflow runs against stand-ins for Commons and GBIF. No rate limit applies on loopback,
so this is ZICE's own cost; on the internet the services' limits set the pace.
"""

import io
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import pandas as pd
import yaml

from benchmarks.measure import Bench, Row
from tests.loopback.server import Server
from tests.loopback.services import TITLE, Commons
from zice.config.loading import project_root
from zice.demo.collection import demo_lineages, write_backbone
from zice.demo.drawing import Traits, draw_animal, seeded

FILES = 26_500
SPECIES_A_FILE = 8
FILES_A_CATEGORY = 20
TARGETS = [f"results/zice/{step}/illustrations.parquet" for step in ("files", "taxonomy")]


def rows(_: Bench, files: int = FILES) -> Iterator[Row]:
    """The whole run, its largest job, and a rerun from the cache."""
    with tempfile.TemporaryDirectory() as scratch, Server() as server:
        folder = Path(scratch)
        server.answer = _services(files, folder, server.url)
        addresses = {"commons": {"api": f"{server.url}/api"}, "gbif": {"dumps": server.url}}
        local = {"cache": "cache", "contact": "benchmark@example.org"}
        (folder / "config.yaml").write_text(yaml.safe_dump(addresses | local))

        first, requests = _run(folder), len(server.log)
        timings = sorted((folder / "results/zice/timings").glob("*.tsv"))
        peak = max(pd.read_csv(file, sep="\t")["max_rss"].max() for file in timings)
        again = _run(folder, "--forceall")
        fetched = pd.read_parquet(folder / TARGETS[0])["path"].count()
        if fetched != files or len(server.log) != requests:
            raise RuntimeError(f"{fetched} of {files} files arrived, or some were fetched twice")
    yield Row("live", first, None, "s")
    yield Row("live:memory", peak, None, "MB")
    yield Row("live-from-cache", again, None, "s")


def _services(files: int, folder: Path, url: str):
    syllables = ["".join(pair) for pair in product("bcdlmnprst", "aeiou")]
    words = ["".join(parts) for parts in product(syllables, repeat=3)]
    choice = random.Random(0).choice
    genera = [word.capitalize() for word in words[:files]]
    names = sorted({f"{choice(genera)} {choice(words)}" for _ in range(SPECIES_A_FILE * files)})
    higher = demo_lineages()[0][:4]
    write_backbone(folder / "dump.zip", [(*higher, name.split()[0], name) for name in names])
    # A third of the names are misspelt, so that the search for near misses has its work.
    captions = (choice(names) + choice(["", "", "x"]) for _ in range(files))
    titles = {n: TITLE.format(name=name, number=n) for n, name in enumerate(captions, 1)}
    commons = Commons(titles, url, categories=max(files // FILES_A_CATEGORY, 1))

    thumbnail = io.BytesIO()
    plate = draw_animal(Traits.of(demo_lineages()[0]), (250, 240, 215), seeded("plates", higher))
    plate.resize((960, 1200)).save(thumbnail, "JPEG", quality=90)

    def answer(path: str, query: dict[str, str]):
        if path.endswith("backbone.zip"):
            return (folder / "dump.zip").read_bytes()
        return commons(query) if path == "/api" else thumbnail.getvalue()

    return answer


def _run(folder: Path, *options: str) -> float:
    root, start = project_root(), time.perf_counter()
    command = [sys.executable, "-m", "snakemake", *TARGETS, *options, "--cores=8", "--quiet=all"]
    command += [f"--snakefile={root}/Snakefile", f"--directory={folder}"]
    subprocess.run([*command, f"--configfile={root}/workflow/configs/zice.yaml"], check=True)
    return time.perf_counter() - start
