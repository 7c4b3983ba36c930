"""The config, and rules that hold for the project as a whole."""

import ast
import subprocess
import sys

import pytest
import yaml
from workflows import ROOT

from zice.config.config import Config
from zice.config.loading import load_config, read_layer
from zice.errors import ZiceError

LAYERS = ["cli", "stages", "report", "labelling", "experiments", "models", "evaluation"]
LAYERS += ["embeddings", "images", "taxonomy", "sources"]


def test_config_yaml_shows_every_setting_at_its_default():
    shown = read_layer(ROOT / "config.yaml")
    assert load_config(shown) == load_config()
    for name, value in load_config().model_dump().items():
        assert name in shown
        if isinstance(value, dict) and name not in {"models", "encoders"}:
            assert set(shown[name]) == set(value)
    assert set(shown["models"]) == set(load_config().models)
    assert set(shown) == set(Config.model_fields)


@pytest.mark.parametrize(
    ("layer", "cause"),
    [
        (
            {"training": {"learning_rat": 1}},
            "training.learning_rat: no such setting; did you mean `learning_rate`",
        ),
        (
            {"models": {"best": {"shrinkage": 2}}},
            "shrinkage: Input should be less than or equal to 1",
        ),
        (
            {"illustrations": {"path": "nowhere.csv"}},
            "illustrations.path: nowhere.csv does not exist",
        ),
        ({"illustrations": {"path": str(ROOT)}}, "taxonomy.backbone"),
        ({"models": {"best": {"encoder": "vgg"}}}, "`vgg` is not in `encoders`"),
        ({"models": {"paper": None}}, "needs the model `paper`"),
        ({"name": "../elsewhere"}, "name: String should match"),
    ],
)
def test_a_wrong_config_names_the_cause(layer, cause):
    with pytest.raises(ZiceError, match=cause):
        load_config(layer)


def test_a_collection_never_borrows_from_the_demo():
    own = load_config({"illustrations": {"path": str(ROOT)}, "taxonomy": {"backbone": str(ROOT)}})
    assert own.sources_off == ["text", "photographs"] and own.results.name != "demo"
    assert "paper" in own.active_models and "hierarchy_text" not in own.active_models
    assert own.models["paper"].training.seeds == 5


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
