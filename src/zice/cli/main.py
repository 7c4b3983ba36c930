"""The `zice` command. Each subcommand imports what it needs, so `--help` is instant."""

import argparse
import logging
import sys
from pathlib import Path

from zice.cli import commands
from zice.errors import ZiceError
from zice.version import __version__


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="zice", description="Name the species in historical zoological illustrations."
    )
    parser.add_argument("--version", action="version", version=f"zice {__version__}")
    subcommands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, summary: str) -> argparse.ArgumentParser:
        command = subcommands.add_parser(name, help=summary, description=summary)
        command.set_defaults(command=getattr(commands, name))
        return command

    add("run", "Run the workflow in this folder. Takes Snakemake's arguments.")
    add("config", "Print every setting with its default, to save as config.yaml.")

    label = add("label", "Give each scan a ranked shortlist and a safe answer.")
    label.add_argument(
        "scans",
        nargs="+",
        type=Path,
        metavar="SCAN",
        help="files, folders, or tables of `file` and `name`",
    )
    label.add_argument("--output", required=True, type=Path, metavar="FILE.csv")
    label.add_argument(
        "--top", type=int, default=5, metavar="K", help="length of the shortlist (5)"
    )
    label.add_argument(
        "--within", metavar="TAXON", help="rank all species of a taxon that the model lists"
    )
    label.add_argument("--candidates", type=Path, metavar="NAMES.txt", help="rank these species")
    label.add_argument(
        "--reliability",
        type=float,
        metavar="P",
        help="of the safe answer (the model's, usually 0.9)",
    )
    label.add_argument("--review", type=Path, metavar="FOLDER", help="also write a review page")

    export = add("export", "Write labels and review decisions as Darwin Core.")
    export.add_argument("labels", type=Path, metavar="LABELS.csv")
    export.add_argument("--decisions", type=Path, metavar="FILE.csv", help="from the review page")
    export.add_argument(
        "--output",
        required=True,
        type=Path,
        metavar="FILE",
        help=".csv for a table, .zip for an archive",
    )
    for command in (label, export):
        command.add_argument(
            "--model", type=Path, metavar="DIR", help="results/NAME/model (the starter model)"
        )

    match = add("match", "Match a list or table of names against a GBIF backbone dump.")
    match.add_argument(
        "names", type=Path, metavar="NAMES", help="one a line, or a table with `name`"
    )
    match.add_argument("--backbone", required=True, type=Path, metavar="FILE", help="backbone.zip")
    match.add_argument("--output", type=Path, metavar="FILE.csv", help="instead of standard output")
    for command in (label, match):
        command.add_argument(
            "--cache", type=Path, metavar="DIR", help="instead of the user's cache folder"
        )
    return parser


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    logging.basicConfig(format="%(message)s")
    try:
        if arguments[:1] == ["run"]:
            commands.run(arguments[1:])
        options = vars(build_parser().parse_args(arguments))
        options.pop("command")(**options)
    except (ZiceError, OSError) as error:
        print(f"zice: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
