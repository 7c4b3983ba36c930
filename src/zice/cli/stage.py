"""Run one stage for a workflow rule: `python -m zice.cli.stage STAGE ARGUMENTS_JSON ...`."""

import argparse
import importlib
import json
import logging
import os
import sys
import traceback
from contextlib import ExitStack, suppress
from functools import reduce
from pathlib import Path
from typing import Any

from pydantic import validate_call

from zice.cli.closing import cause_file
from zice.cli.garbage import collect_seldom
from zice.errors import ZiceError
from zice.progress import FOLDER_VARIABLE
from zice.storage.ownership import making_file, making_folder

logger = logging.getLogger("zice")


def main() -> int:
    collect_seldom()
    parser = argparse.ArgumentParser(description="Call `run` of a module in zice.stages.")
    parser.add_argument("stage", help="a module's name there, such as dataset.split")
    parser.add_argument("arguments", nargs="+", type=json.loads, help="JSON objects of keywords")
    parser.add_argument("--log", required=True)
    options = parser.parse_args()
    name = options.stage.rpartition(".")[2]

    terminal = logging.StreamHandler()
    terminal.setLevel(logging.WARNING)
    log_file = logging.FileHandler(options.log, "w", encoding="utf-8")
    logging.basicConfig(format="%(message)s", handlers=[terminal, log_file])
    logger.setLevel(logging.INFO)

    # The workflow repeats this file last, below Snakemake's own long account of a failure.
    cause = cause_file(Path(options.log))
    cause.unlink(missing_ok=True)
    if is_brief := FOLDER_VARIABLE in os.environ:
        os.environ[FOLDER_VARIABLE] += f"/{Path(options.log).stem}"

    try:
        run = importlib.import_module(f"zice.stages.{options.stage}").run
        keywords = {key: value for part in options.arguments for key, value in part.items()}
        with ExitStack() as outputs:
            for key in keywords.pop("_folders", []):
                keywords[key] = outputs.enter_context(making_folder(Path(keywords[key]), name))
            for file in keywords.pop("_files", []):
                outputs.enter_context(making_file(Path(file), name))
            validate_call(run)(**_nest(keywords))
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        expected = isinstance(error, ZiceError | OSError)
        message = f"Stage {name} stopped: {error if expected else repr(error)}"
        is_saved = False
        # On a full disk these fail too, and only the terminal gets the cause.
        with suppress(OSError):
            cause.write_text(message, encoding="utf-8")
            logger.info(message, exc_info=True)
            is_saved = True
        if not (is_brief and is_saved):
            print(message if expected else traceback.format_exc(), file=sys.stderr)
        return 1
    return 0


def _nest(keywords: dict[str, Any]) -> dict[str, Any]:
    """Turn `{"images.photographs": path}` into `{"images": {"photographs": path}}`."""
    nested: dict[str, Any] = {}
    for key, value in keywords.items():
        *groups, last = key.split(".")
        reduce(lambda inner, group: inner.setdefault(group, {}), groups, nested)[last] = value
    return nested


if __name__ == "__main__":
    sys.exit(main())
