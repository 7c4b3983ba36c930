"""Run one stage for a workflow rule: `python -m zice.cli.stage STAGE ARGUMENTS_JSON ...`."""

import argparse
import importlib
import json
import logging
import sys

from pydantic import validate_call

from zice.errors import ZiceError

logger = logging.getLogger("zice")


def main() -> int:
    parser = argparse.ArgumentParser(description="Call `run` of a module in zice.stages.")
    parser.add_argument("stage")
    parser.add_argument("arguments", nargs="+", type=json.loads, help="JSON objects of keywords")
    parser.add_argument("--log", required=True)
    options = parser.parse_args()

    terminal = logging.StreamHandler()
    terminal.setLevel(logging.WARNING)
    log_file = logging.FileHandler(options.log, "w", encoding="utf-8")
    logging.basicConfig(format="%(message)s", handlers=[terminal, log_file])
    logger.setLevel(logging.INFO)

    run = importlib.import_module(f"zice.stages.{options.stage}").run
    try:
        validate_call(run)(
            **{key: value for part in options.arguments for key, value in part.items()}
        )
    except (ZiceError, OSError) as error:
        logger.error("\nStage %s stopped: %s\n", options.stage, error)
        logger.info("Where it happened:", exc_info=True)
        return 1
    except Exception:
        logger.exception("Stage %s failed:", options.stage)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
