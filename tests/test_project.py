"""Rules that hold for the project as a whole."""

import ast
import subprocess
import sys

import yaml
from workflows import ROOT

LAYERS = ["cli", "stages", "report", "labelling", "experiments", "models", "evaluation"]
LAYERS += ["embeddings", "images", "taxonomy", "sources"]


def test_imports_point_down_and_in_the_form_that_reruns_follow():
    for file in (ROOT / "src/zice").rglob("*.py"):
        package = file.relative_to(ROOT / "src/zice").parts[0]
        above = LAYERS[: LAYERS.index(package)] if package in LAYERS else LAYERS
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                assert not any(
                    name.name.startswith(("zice", "snakemake")) for name in node.names
                ), file
            elif isinstance(node, ast.ImportFrom) and package != "__init__.py":
                assert not node.level and not node.module.startswith("snakemake"), file
                assert not node.module.startswith(tuple(f"zice.{layer}" for layer in above)), file


def test_help_imports_nothing_heavy():
    script = "import sys, zice.cli.main as m; m.build_parser().format_help(); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True
    ).stdout.split()
    assert "argparse" in loaded and not {"numpy", "pandas", "torch", "pydantic"} & set(loaded)


def test_the_conda_environment_pins_what_ci_tests():
    pinned = yaml.safe_load((ROOT / "envs/zice.yaml").read_text())["dependencies"][-1]["pip"]
    assert set(pinned) <= set((ROOT / "envs/constraints.txt").read_text().splitlines())
