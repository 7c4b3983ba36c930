"""The `zice` command. Each subcommand imports what it needs, so `--help` is instant."""

import argparse
import logging
import sys

from zice.cli import config, export, init, label, match, run, search
from zice.cli.garbage import collect_seldom
from zice.errors import ZiceError
from zice.version import __version__

# Each has `add_arguments` and `main`, and its docstring is its help.
COMMANDS = (label, search, export, match, init, run, config)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="zice", description="Name the species in historical zoological illustrations."
    )
    parser.add_argument("--version", action="version", version=f"zice {__version__}")
    subcommands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in COMMANDS:
        name = module.__name__.rpartition(".")[2]
        command = subcommands.add_parser(name, help=module.__doc__, description=module.__doc__)
        command.set_defaults(command=module.main)
        module.add_arguments(command)
    return parser


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    collect_seldom()
    try:
        if arguments[:1] == ["run"]:
            return run.main(arguments[1:])
        logging.basicConfig(format="%(message)s")
        options = vars(build_parser().parse_args(arguments))
        options.pop("command")(**options)
    except (ZiceError, OSError) as error:
        print(f"zice: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
