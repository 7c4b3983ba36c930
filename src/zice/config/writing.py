"""Write config.yaml from the settings classes: `zice config > config.yaml`."""

import inspect
import sys
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

import yaml

from zice.config.base import Settings
from zice.config.classical import Cdl, Classical, Eszsl, Sae, Sync
from zice.config.config import Config
from zice.config.encoders import Encoder
from zice.config.layers import REPLACEABLE, default_layer
from zice.config.live import Services
from zice.config.models import Method, Prototypical, Tree
from zice.config.visen import VisenSettings

WIDTH = 100
HEADER = f"""\
# Every setting, at its default. As it stands, this runs the synthetic demo, which never runs once
# any input is set. Your own config.yaml, or a --configfile, needs only the settings that differ.
#
# - A setting or section that you delete takes its default. So does a section that you leave empty.
# - `null` unsets a path or an option, empties a list, and drops an encoder, a model or a method.
# - A value or list that you give replaces the earlier one. The rest of its section stays.
# - A key may stand only once in a file, so add to a section where it already is.

# This file gives these two sections in full, so deleting an encoder's or a model's line drops it.
# In a file without `replace`, an entry that you give is added or changed, and the others stay.
replace: [{", ".join(REPLACEABLE)}]
"""
PARTS: dict[str, type[Settings]] = {
    "The collection and its study": Config,
    "Live sources (docs/sources.md), which are all off until switched on": Services,
    "VisEn and the attribute benchmarks (docs/visen.md)": VisenSettings,
}
ENTRY_OPTIONS: dict[str, dict[str, type[Settings]]] = {
    "encoders": {"Each encoder takes": Encoder},
    "models": {
        "Each model takes": Method,
        "`prototypical` also takes": Prototypical,
        "`tree` also takes": Tree,
        "Each classical method also takes": Classical,
        "`eszsl` also takes": Eszsl,
        "`sae` also takes": Sae,
        "`sync` also takes": Sync,
        "`cdl` also takes": Cdl,
    },
}


def config_text() -> str:
    """Every setting at its default, with its comment."""
    lines = HEADER.splitlines()
    for title, part in PARTS.items():
        lines += ["", f"# --- {title} ".ljust(WIDTH, "-")]
        for key in inspect.get_annotations(part):
            lines += ["", *_setting(part, key, default_layer(part)[key], "")]
    return "\n".join(lines) + "\n"


def _setting(section: type[Settings], key: str, value: Any, indent: str) -> Iterator[str]:
    default, comment = section.model_fields[key].default, _comment(section, key)
    if not (isinstance(value, dict) and value):
        yield from _commented(f"{indent}{key}: {_flow(value)}", comment, indent)
        return
    yield from _wrapped(comment, f"{indent}# ")
    for title, entry in ENTRY_OPTIONS.get(key, {}).items():
        yield from ("#", f"# {title}:", *_options(entry))
    yield f"{indent}{key}:"
    for name, inner in value.items():
        if isinstance(default, Settings):
            yield from _setting(type(default), name, inner, f"{indent}  ")
        else:
            yield f"{indent}  {name}: {_flow(inner)}"


def _options(entry: type[Settings]) -> Iterator[str]:
    """The options that this class adds to those of its parent."""
    defaults = default_layer(entry)
    for key in inspect.get_annotations(entry):
        if key != "method" or entry is Method:
            value = defaults.get(key, {})
            line = f"#   {key}: {'...' if isinstance(value, dict) else _flow(value)}"
            yield from _commented(line, _comment(entry, key), "#   ")


def _commented(line: str, comment: str, indent: str) -> Iterable[str]:
    beside = f"{line}  # {comment}" if comment else line
    return (
        [beside] if indent and len(beside) <= WIDTH else [*_wrapped(comment, f"{indent}# "), line]
    )


def _wrapped(comment: str, start: str) -> list[str]:
    return textwrap.wrap(comment, WIDTH, initial_indent=start, subsequent_indent=start)


def _flow(value: Any) -> str:
    text = yaml.safe_dump([value], default_flow_style=True, sort_keys=False, width=sys.maxsize)
    return text.strip()[1:-1]


def _comment(section: type[Settings], key: str) -> str:
    return " ".join((section.model_fields[key].description or "").split())
