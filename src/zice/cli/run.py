"""Run the workflow in this folder: from named plates to a model, a dataset or the study."""

from argparse import ArgumentParser
from pathlib import Path

HELP = """\
usage: zice run [TARGET ...] [OPTION ...]

Run the workflow on ./config.yaml, which `zice init` writes. Without one, it runs
the synthetic demo. Only what is missing or out of date is made, in results/NAME/.
A config with only `labelling.scans` labels those scans with the starter model,
or with `labelling.model`. Its targets are `label`, `export` and `all`.

targets:
  model       the model to label with; it needs none of the study's models
  label       that model, and its labels for the scans in `labelling.scans`
  export      those labels as Darwin Core
  old_names   what the old names mean today, and the names to check
  mislabels   the plates whose caption is probably wrong
  dataset     the tables, features and embeddings, with a datasheet
  metrics     the study: every model, fitted and scored
  report      the study and its report
  all         the report, the model and any labels (the default)
A file in results/NAME/, or any stage of docs/workflow.md, is a target too.

options, after the targets:
  -n, --dry-run           list the steps that would run, and run none
  -c, --cores N           use at most N cores (all)
  --configfile FILE ...   settings that override ./config.yaml
  --config KEY=VALUE ...  single settings, as in `--config name=trial`
  -k, --keep-going        after a failure, go on with the steps that do not need it
  -R, --forcerun STAGE    run this stage again, and all that follows from it
  --profile FOLDER        run on a cluster, as with workflow/profiles/slurm
  --verbose               show Snakemake's own account; twice, its debugging too
Snakemake's other options work too; `zice run --help --verbose` lists them."""


def add_arguments(parser: ArgumentParser) -> None:
    pass


def main(arguments: list[str]) -> int:
    verbose = "--verbose" in arguments
    if {"-h", "--help"} & set(arguments) and not verbose:
        print(HELP)
        return 0
    from zice.cli.launcher import launch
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
    start, given = ["--cores=all", f"--snakefile={root / 'Snakefile'}"], [*map(bundled, arguments)]
    return launch([*start, *given])
