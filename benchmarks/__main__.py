"""Run the benchmarks (on Linux), and update results/benchmarks.csv."""

import argparse
import importlib
from pathlib import Path

import pandas as pd
from platformdirs import user_cache_path

from benchmarks.measure import Bench

CASES = (
    "label",
    "features",
    "decode",
    "hierarchy",
    "training",
    "matching",
    "commands",
    "curating",
    "pages",
    "books",
    "live",
    "scale",
    "scale_best",
    "gpu",
)
OUTPUT = Path("results/benchmarks.csv")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of {', '.join(CASES)}; all by default")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--pairs", type=int, default=3, help="runs of each side of a comparison")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(CASES):
        parser.error(f"no such case: {min(unknown)}")
    bench = Bench(options.data, user_cache_path("zice") / "benchmarks", options.pairs)
    bench.scratch.mkdir(parents=True, exist_ok=True)
    for case in options.cases or CASES:
        rows = importlib.import_module(f"benchmarks.{case}").rows(bench)
        table = pd.DataFrame(row._asdict() | {"ratio": row.ratio} for row in rows).round(4)
        if table.empty:
            continue
        print(table.to_string(index=False, na_rep=""), flush=True)
        earlier = [pd.read_csv(OUTPUT)] if OUTPUT.exists() else []
        pd.concat([*earlier, table]).drop_duplicates("case", keep="last").to_csv(
            OUTPUT, index=False
        )


if __name__ == "__main__":
    main()
