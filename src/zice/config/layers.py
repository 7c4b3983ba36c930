"""Lay one file's settings over those that came before it."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from pydantic_core import to_jsonable_python

from zice.config.base import Settings
from zice.config.config import Config
from zice.errors import ZiceError

Layer = Mapping[str, Any]

REPLACEABLE = ["encoders", "models"]
"""What a layer's `replace` may list: tables that it then gives in full, rather than adds to."""

ALWAYS_REPLACED = {"benchmark.methods", "inaturalist2018.md5"}


def default_layer(section: type[Settings]) -> dict[str, Any]:
    """Every default, as a file would give it. Laid over the defaults, it changes nothing."""
    layer: dict[str, Any] = {}
    for key, field in section.model_fields.items():
        if isinstance(field.default, Settings):
            layer[key] = default_layer(type(field.default))
        elif isinstance(field.default, dict):
            layer[key] = {name: _as_written(entry) for name, entry in field.default.items()}
        elif not field.is_required():
            layer[key] = to_jsonable_python(field.default)
    return layer


def add_layer(base: Layer, layer: Layer) -> dict[str, Any]:
    settings = deepcopy(dict(layer))
    replace = settings.pop("replace", None) or []
    if not isinstance(replace, list) or any(name not in REPLACEABLE for name in replace):
        raise ZiceError(f"`replace` must be a list that holds only {' or '.join(REPLACEABLE)}.")
    emptied: dict[str, Any] = {name: {} for name in replace if name in settings}
    given = {name: settings[name] or {} for name in emptied}
    return _add_section(Config, {**base, **emptied}, settings | given, "")


def _as_written(entry: Any) -> Any:
    if not isinstance(entry, Settings):
        return entry
    return entry.model_dump(mode="json", include={"method", *entry.model_fields_set})


def _add_section(section: type[Settings], base: Layer, layer: Layer, prefix: str) -> dict[str, Any]:
    """Values of the wrong kind are kept as they are, for validation to name."""
    merged, defaults = dict(base), default_layer(section)
    for key, value in layer.items():
        old, place = base.get(key), f"{prefix}{key}"
        if value is None and isinstance(old, Mapping):
            if old != defaults.get(key):
                raise ZiceError(
                    f"`{place}` is empty or null here, but an earlier config file sets it. "
                    "Delete the line to keep those settings, or give each one its new value."
                )
            value = old
        elif value is None and isinstance(defaults.get(key), list):
            value = []
        elif value is None and defaults.get(key) == "":
            value = ""
        elif isinstance(value, Mapping) and isinstance(old, Mapping) and key in defaults:
            default = section.model_fields[key].default
            if isinstance(default, Settings):
                value = _add_section(type(default), old, value, f"{place}.")
            else:
                value = _add_entries(old, value, replace=place in ALWAYS_REPLACED)
        merged[key] = value
    return merged


def _add_entries(base: Layer, layer: Layer, replace: bool) -> dict[str, Any]:
    """For a table of named entries, such as `models`. A null entry is dropped."""
    only_drops = bool(layer) and all(entry is None for entry in layer.values())
    merged = {} if replace and not only_drops else dict(base)
    for name, entry in layer.items():
        merged[name] = _add_options(merged.get(name), entry)
    return {name: entry for name, entry in merged.items() if entry is not None}


def _add_options(old: Any, new: Any) -> Any:
    if not isinstance(new, Mapping):
        return new
    # Another method has other options, so none carry over.
    if not isinstance(old, Mapping) or new.get("method", old.get("method")) != old.get("method"):
        old = {}
    merged = {**old, **{key: _add_options(old.get(key), value) for key, value in new.items()}}
    return {key: value for key, value in merged.items() if value is not None}
