"""Lay the user's settings over the defaults, and explain what is wrong with them."""

from collections.abc import Mapping
from difflib import get_close_matches
from functools import reduce
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from zice.config.base import Settings
from zice.config.classical import CLASSICAL_MODELS
from zice.config.config import Config
from zice.config.encoders import DEFAULT_ENCODERS
from zice.config.models import DEFAULT_MODELS
from zice.errors import ZiceError

Layer = Mapping[str, Any]


def project_root() -> Path:
    """The folder with the Snakefile: inside the installed package, or the checkout."""
    package = Path(__file__).parent.parent
    return package / "bundled" if (package / "bundled").is_dir() else package.parent.parent


def read_layer(path: Path) -> Layer:
    try:
        layer = yaml.load(path.read_bytes(), yaml.CSafeLoader) or {}
    except yaml.YAMLError as error:
        raise ZiceError(f"{path} is not valid YAML: {error}") from error
    if not isinstance(layer, dict):
        raise ZiceError(f"{path} must hold `setting: value` lines.")
    return layer


def load_config(*layers: Layer) -> Config:
    """Later layers win. An entry of `models` or `encoders` that is null is removed."""
    defaults = {"encoders": DEFAULT_ENCODERS, "models": DEFAULT_MODELS | CLASSICAL_MODELS}
    merged: dict[str, Any] = reduce(_overlay, layers, defaults)
    for section in ("encoders", "models"):
        if isinstance(merged[section], dict):
            merged[section] = {k: v for k, v in merged[section].items() if v is not None}
    config = _validate(merged)
    # Each network's own `training` is laid over the general one.
    training = config.training.model_dump() | (config.demo.model_dump() if config.is_demo else {})
    merged["models"] = {
        name: _overlay({"training": training}, model)
        if model["method"] == "prototypical"
        else model
        for name, model in merged["models"].items()
    }
    return _validate(merged)


def _overlay(base: Layer, layer: Layer) -> dict[str, Any]:
    merged = dict(base)
    for key, value in layer.items():
        old = merged.get(key)
        if isinstance(value, Mapping) and isinstance(old, Mapping):
            # Another method has other settings, so none carry over.
            same_method = value.get("method", old.get("method")) == old.get("method")
            value = _overlay(old, value) if same_method else value
        merged[key] = value
    return merged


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
    place, message = (
        ".".join(map(str, problem["loc"])),
        problem["msg"].removeprefix("Value error, "),
    )
    if problem["type"] == "extra_forbidden":
        close = get_close_matches(str(problem["loc"][-1]), _setting_names(Settings), n=1)
        misplaced = close == [problem["loc"][-1]]
        hint = (
            "; it belongs in another section"
            if misplaced
            else f"; did you mean `{''.join(close)}`?"
        )
        message = "no such setting" + (hint if close else "")
    return f"{place}: {message}" if place else message


def _setting_names(section: type[Settings]) -> set[str]:
    return set(section.model_fields).union(*map(_setting_names, section.__subclasses__()))
