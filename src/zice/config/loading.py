"""Turn the user's layers of settings into one config, or explain what is wrong with them."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import reduce
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from zice.config.base import Settings
from zice.config.config import Config
from zice.config.layers import Layer, add_layer, default_layer
from zice.config.reading import command_layer, read_layer
from zice.errors import ZiceError

LOCAL = Path("config.yaml")
MISNAMED = [Path("config.yml"), Path("config.yaml.txt")]
# Inputs that are not paths. Every path but `cache` is an input too.
NAMED_INPUTS = {
    "verification.source",
    "gbif.use",
    "inaturalist.use",
    "inaturalist2018.use",
    "bhl.use",
}


def project_root() -> Path:
    """The folder with the Snakefile: inside the installed package, or the checkout."""
    package = Path(__file__).parent.parent
    return package / "bundled" if (package / "bundled").is_dir() else package.parent.parent


def read_layers(files: Sequence[Path], values: Layer, arguments: Sequence[str]) -> list[Layer]:
    """./config.yaml, each `--configfile`, then the values of `--config`.

    The files are read again, since Snakemake passes over repeated keys and merges by other rules.
    """
    if LOCAL.exists() or LOCAL.is_symlink():
        files = [LOCAL, *files]
    elif not files and (misnamed := [path for path in MISNAMED if path.exists()]):
        raise ZiceError(f"Settings are read from {LOCAL}. Give {misnamed[0]} that name.")
    return [*map(read_layer, files), command_layer(values, arguments)]


def load_config(*layers: Layer) -> Config:
    """The defaults with each layer laid over them in turn, by the rules that config.yaml states."""
    merged = reduce(add_layer, layers, default_layer(Config))
    config = _validate(merged)
    _check_inputs_are_used(config)
    # Each network's own `training` is laid over the general one.
    training = config.training.model_dump() | (config.demo.model_dump() if config.is_demo else {})
    for entry in (*merged["models"].values(), *merged["benchmark"]["methods"].values()):
        if entry["method"] == "prototypical":
            entry["training"] = training | entry.get("training", {})
    return _validate(merged)


def _check_inputs_are_used(config: Config) -> None:
    if config.is_demo:
        unused = config.model_dump()
        advice = (
            "Set `illustrations.path` or `commons.category`, or `benchmark.dataset` for CUB or "
            "AWA2, or `labelling.scans` to label only. The synthetic demo runs only where no "
            "input is set."
        )
    elif config.only_labels:
        unused = config.model_dump(
            exclude={"data": True, "labelling": True, "illustrations": {"decisions"}}
        )
        advice = (
            "Set `illustrations.path` or `commons.category` to fit a model, or leave that out to "
            "label `labelling.scans` with the starter or with `labelling.model`."
        )
    else:
        return
    if inputs := ", ".join(_inputs(unused)):
        raise ZiceError(f"The config sets {inputs}, but names no illustrations. {advice}")


def _inputs(value: Any, place: str = "") -> Iterator[str]:
    """The names of the settings that point at real data."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _inputs(inner, f"{place}.{key}" if place else key)
    elif place != "cache":
        values = value if isinstance(value, list) else [value]
        has_path = any(isinstance(one, Path) for one in values)
        if (has_path and (place, value) != ("data", Path())) or (value and place in NAMED_INPUTS):
            yield f"`{place}`"


def _validate(merged: Layer) -> Config:
    data = Path(str(merged.get("data") or ".")).expanduser()
    try:
        return Config.model_validate(
            merged, context={"data": data, "workflow": project_root() / "workflow"}
        )
    except ValidationError as error:
        problems = "".join(f"\n  {_explain(problem)}" for problem in error.errors())
        raise ZiceError(f"The config is not valid:{problems}") from None


def _explain(problem: Mapping[str, Any]) -> str:
    place = ".".join(map(str, problem["loc"]))
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "extra_forbidden":
        name, message = str(problem["loc"][-1]), "no such setting"
        if close := get_close_matches(name, _setting_names(Settings), n=1):
            misplaced, typo = "it belongs in another section", f"did you mean `{close[0]}`?"
            message += f"; {misplaced if close == [name] else typo}"
    elif problem["type"] == "union_tag_not_found":
        message = "give its `method`"
    return f"{place}: {message}" if place else message


def _setting_names(section: type[Settings]) -> set[str]:
    return set(section.model_fields).union(*map(_setting_names, section.__subclasses__()))
