"""Rules that hold for the project as a whole."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter

import yaml
from workflows import ROOT

from zice.labelling import judge
from zice.labelling.withholding import REJECTED

LAYERS = [
    *("cli", "api"),
    *("stages", "visen", "report", "labelling", "study", "models", "dataset", "evaluation"),
    *("embeddings", "pages", "images", "inference", "taxonomy", "demo", "sources", "net"),
    *("config", "storage"),
    *("ranks", "arrays", "hardware", "parallel", "progress", "errors", "version"),
]
MODULES = {
    ".".join(file.relative_to(ROOT / "src").with_suffix("").parts).removesuffix(".__init__"): file
    for file in (ROOT / "src/zice").rglob("*.py")
}


def imported(module):
    """The modules of ZICE that a module imports anywhere, even if only for type checking."""
    for node in ast.walk(ast.parse(MODULES[module].read_text())):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("zice"):
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                yield inner if inner in MODULES else node.module


def test_imports_point_down_the_layers():
    for module in MODULES.keys() - {"zice"}:
        allowed = LAYERS[LAYERS.index(module.split(".")[1]) :]
        for other in imported(module):
            assert other != "zice" and other.split(".")[1] in allowed, f"{module} imports {other}"


def test_no_module_imports_itself_through_others():
    TopologicalSorter({module: set(imported(module)) for module in MODULES}).prepare()


def test_code_is_in_the_form_that_reruns_follow_and_free_of_snakemake():
    for module, file in MODULES.items():
        tree = ast.parse(file.read_text())
        if file.name == "__init__.py" and module != "zice":
            assert len(tree.body) == 1 and ast.get_docstring(tree), file
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                assert not any(n.name.startswith(("zice", "snakemake")) for n in node.names), file
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, file
                assert module == "zice.cli.launcher" or "snakemake" not in node.module, file


def test_the_guide_explains_each_reason_to_withhold_an_answer():
    guide = (ROOT / "docs/curators.md").read_text()
    constants = [value for name, value in vars(judge).items() if name.isupper()]
    reasons = [value for value in constants if isinstance(value, str) and " " in value]
    assert judge.UNSURE in reasons
    assert [text for text in [*reasons, REJECTED] if f"| {text} |" not in guide] == []


def test_help_imports_nothing_heavy():
    script = "import sys, zice.cli.main as m; m.build_parser().format_help(); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True
    ).stdout.split()
    assert "argparse" in loaded and not {"numpy", "pandas", "torch", "pydantic"} & set(loaded)


def test_labelling_starts_without_the_libraries_that_are_slow_to_import():
    modules = "zice.labelling.listing, zice.labelling.writing, zice.sources.hub"
    script = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    slow = {"torch", "sklearn", "scipy.optimize", "scipy.stats", "requests", "httpx", "ftfy"}
    assert "pandas" in loaded and not slow & set(loaded)


def test_the_conda_environment_pins_what_ci_tests():
    pinned = yaml.safe_load((ROOT / "envs/zice.yaml").read_text())["dependencies"][-1]["pip"]
    assert set(pinned) <= set((ROOT / "envs/constraints.txt").read_text().splitlines())
