"""What each subcommand does."""

import os
import sys
from pathlib import Path
from typing import Any

from zice.errors import ZiceError
from zice.storage.ownership import check_replaceable, making_file


def run(arguments: list[str]) -> None:
    from zice.config.loading import project_root

    root = project_root()

    def bundled(argument: str) -> str:
        """Lets the docs' `workflow/configs/...` and `workflow/profiles/...` work in any folder."""
        option, equals, path = argument.rpartition("=")
        shipped = (
            path.startswith("workflow/") and not Path(path).exists() and (root / path).exists()
        )
        return f"{option}{equals}{root / path}" if shipped else argument

    # The last `--cores` counts, so the user's own overrides this one.
    start = [sys.executable, "-m", "snakemake", "--cores=all", f"--snakefile={root / 'Snakefile'}"]
    os.execv(sys.executable, [*start, *map(bundled, arguments)])


def config() -> None:
    from zice.config.writing import config_text

    sys.stdout.buffer.write(config_text().encode())


def label(output: Path, cache: Path | None, **options: Any) -> None:
    _check_output("label", output, [".csv"], options["candidates"], *options["scans"])
    if review := options["review"]:
        if review.is_file():
            raise ZiceError(f"--review {review} must be a folder.")
        check_replaceable(review, "label")
    from zice.stages.labelling import label as stage

    stage.run(labels=output, cache=_cache(cache), **options)


def export(labels: Path, decisions: Path | None, model: Path | None, output: Path) -> None:
    _check_output("export", output, [".csv", ".zip"], labels, decisions)
    from zice.stages.labelling import export as stage

    with making_file(output, "export"):
        stage.run(labels, model, [output], decisions)


def match(names: Path, backbone: Path, output: Path | None, cache: Path | None) -> None:
    from zice.storage.atomic import save_text
    from zice.storage.tables import to_csv
    from zice.taxonomy.backbone import open_dump
    from zice.taxonomy.old_names.suggestions import match_table, read_names

    if output:
        _check_output("match", output, [".csv"], names)
    text = to_csv(match_table(read_names(names), open_dump(backbone, _cache(cache))))
    if output:
        with making_file(output, "match"):
            save_text(text, output)
    else:
        sys.stdout.buffer.write(text.encode())


def _cache(given: Path | None) -> Path:
    from platformdirs import user_cache_path

    return given or user_cache_path("zice")


def _check_output(command: str, output: Path, suffixes: list[str], *inputs: Path | None) -> None:
    """Refuse now what would fail, or destroy a file of the user's, after the work is done."""
    if output.suffix.lower() not in suffixes or output.is_dir():
        raise ZiceError(f"--output {output} must be a {' or '.join(suffixes)} file.")
    if output.resolve() in [path.resolve() for path in inputs if path]:
        raise ZiceError(f"--output {output} is also an input. Choose another name.")
    check_replaceable(output, command)
    output.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(output.parent, os.W_OK):
        raise ZiceError(f"--output {output} is in a folder that may not be written to.")
