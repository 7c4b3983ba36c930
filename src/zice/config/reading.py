"""Read settings from files and from the command line."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from zice.config.layers import Layer
from zice.errors import ZiceError

# Snakemake keeps only the last use of each of these options.
OPTIONS = {"--config": {"--config", "-C"}, "--configfile": {"--configfile", "--configfiles"}}


def read_layer(path: Path) -> Layer:
    if not path.is_file():
        raise ZiceError(f"The config {path} is not a file.")
    try:
        content = path.read_bytes()
        _refuse_repeats(yaml.compose(content, yaml.CSafeLoader), path)
        layer = yaml.load(content, yaml.CSafeLoader) or {}
    except OSError as error:
        raise ZiceError(f"{path} cannot be read: {error.strerror}.") from error
    except yaml.reader.ReaderError as error:
        raise ZiceError(f"{path} cannot be read as text. Save it as UTF-8.") from error
    except (yaml.YAMLError, ValueError) as error:
        cause = str(error).replace('"<byte string>"', path.name)
        hint = "\nIndent with spaces, not tabs." if b"\t" in content else ""
        raise ZiceError(f"{path} is not valid YAML: {cause}{hint}") from error
    if not isinstance(layer, dict):
        raise ZiceError(f"{path} must hold `setting: value` lines.")
    return layer


def command_layer(values: Layer, arguments: Sequence[str]) -> Layer:
    """The values of `--config`, unless Snakemake has dropped some of the command's settings."""
    for option, spellings in OPTIONS.items():
        if sum(argument.partition("=")[0] in spellings for argument in arguments) > 1:
            raise ZiceError(f"{option} is given twice. Give it once, with all its values after it.")
    for key, _, text in (
        argument.removeprefix("--config=").partition("=") for argument in arguments
    ):
        if isinstance(values.get(key), Mapping):
            with suppress(yaml.YAMLError):
                _refuse_repeats(yaml.compose(text, yaml.CSafeLoader), "--config", f"{key}.")
    return {key: _with_nulls(value) for key, value in values.items()}


def _refuse_repeats(node: yaml.Node | None, origin: Path | str, prefix: str = "") -> None:
    """YAML readers keep only the last of two equal keys, and say nothing."""
    if not isinstance(node, yaml.MappingNode):
        return
    lines: dict[str, int] = {}
    for key, value in node.value:
        place, line = f"{prefix}{key.value}", key.start_mark.line + 1
        if place in lines:
            where = f", on lines {lines[place]} and {line}" if lines[place] != line else ""
            raise ZiceError(
                f"{origin} gives `{place}` twice{where}. "
                "Give it once, with all that belongs to it in one place."
            )
        lines[place] = line
        _refuse_repeats(value, origin, f"{place}.")


def _with_nulls(value: Any) -> Any:
    """Snakemake hands on the `null` of `--config` as text."""
    if isinstance(value, Mapping):
        return {key: _with_nulls(inner) for key, inner in value.items()}
    return None if value in ("null", "Null", "NULL", "~", "") else value
