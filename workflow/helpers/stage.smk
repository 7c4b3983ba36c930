# Settings, and how a rule calls its stage and knows when to rerun.

import atexit
import gc
import json
import shlex
import sys
from functools import cache
from math import ceil
from pathlib import Path

from pydantic_core import to_json

from zice.storage.code_digest import PACKAGE, code_digest
from zice.config.loading import load_config, read_layers
from zice.errors import ZiceError
from zice.parallel import machine_cores
from zice.sources.digests import contents_digest

# Each job on a cluster starts Snakemake twice, and need not wait for its objects to be collected.
atexit.register(gc.freeze)


def or_exit(function, *arguments):
    """Call a function, and end with a plain message if it raises `ZiceError`."""
    try:
        return function(*arguments)
    except ZiceError as error:
        sys.exit(str(error))


GIVEN_SETTINGS = workflow.config_settings
LAYERS = or_exit(read_layers, GIVEN_SETTINGS.configfiles, GIVEN_SETTINGS.config, sys.argv)
CONFIG = or_exit(load_config, *LAYERS)

OUT = CONFIG.results
DATASET = OUT / "dataset"
CACHE = CONFIG.cache_folder
KINDS = ["illustrations", "photographs", "verification"]
MIN_GPU_JOB_MB = 12000  # CUDA's libraries alone take gigabytes of the host's memory
READING_MB = 6000  # to read pages on 8 threads, each of which has its own OCR buffers
ENVIRONMENT = f"{workflow.basedir}/envs/zice.yaml"

USES_CONDA = any(m.name == "CONDA" for m in workflow.deployment_settings.deployment_method)
# A conda environment brings the libraries, and finds ZICE itself where Snakemake did.
BORROW = f"import sys; sys.path.append({str(PACKAGE.parent)!r}); from zice.cli.stage import main; sys.exit(main())"
LAUNCH = ["python", "-c", BORROW] if USES_CONDA else [sys.executable, "-m", "zice.cli.stage"]
STAGE = shlex.join(LAUNCH) + " {params.call:q} {params.files:q} --log {log:q}"

# More jobs than real cores only compete for them. On a cluster, Snakemake ignores this limit.
CORES = min(workflow.global_resources["_cores"].value or 1, machine_cores())
if workflow.is_main_process and not workflow.resource_settings.nodes:
    workflow.register_resource("_cores", CORES)


wildcard_constraints:
    kind="|".join(KINDS),
    model=r"[\w-]+",
    encoder=r"[\w-]+",
    shard=r"\d+",


def stage(name, arguments=None, code=None, watch=None):
    """The `params` of a rule that calls `run` of `zice.stages.NAME`, such as `dataset.split`.

    `run` gets the rule's inputs and outputs by name, except those whose name starts with `_`, and
    `arguments`. The rule reruns when these change, or the stage's code, or the modules in `code`,
    or the content of the user's files in `watch`. Each may be a function of the wildcards.
    """

    def value(given, wildcards):
        return given(wildcards) if callable(given) else given

    def call(wildcards):
        return [name, to_json(value(arguments, wildcards) or {}).decode()]

    def files(wildcards, input, output):
        named = (*input.items(), *output.items())
        given = {key: paths for key, paths in named if not key.startswith("_")}
        made = {key: paths for key, paths in output.items() if key in given}
        folders = [key for key, path in made.items() if is_folder(path)]
        plain = flatten([paths for key, paths in made.items() if key not in folders])
        return json.dumps(given | {"_folders": folders, "_files": plain})

    def versions(wildcards):
        watched = tuple(filter(None, value(watch, wildcards) or []))
        modules = value(code, wildcards) or []
        return [code_digest(f"zice.stages.{name}", *modules), watched_digest(watched)]

    return {"call": call, "files": files, "versions": versions}


@cache
def watched_digest(paths):
    """Once a run. Snakemake asks for a job's `params` several times, and a folder may be huge."""
    return contents_digest(paths, CACHE)


def grouped(**groups):
    """Inputs or outputs that the stage takes as one mapping, or one class of files, for each keyword.

    Snakemake's names are flat, so `images={"photographs": FILE}` travels as `images.photographs`.
    """
    flat = {}
    for name, group in groups.items():
        if isinstance(group, dict):
            flat |= grouped(**{f"{name}.{key}": inner for key, inner in group.items()})
        else:
            flat[name] = group
    return flat


def each(pattern, **wildcard):
    """Like `expand` over one wildcard, but a mapping from each value to its file."""
    ((name, values),) = wildcard.items()
    return dict(zip(values, expand(pattern, **{name: values})))


def is_folder(output):
    """Whether its rule marks an output with `directory()`."""
    marked = (file for rule in workflow.rules for file in rule.output if file.is_directory)
    return isinstance(output, str) and any(file.match(output) for file in marked)


def on_gpu(mem_mb, wanted=True):
    """The resources of a job that needs `mem_mb` on a CPU, and uses a GPU if `gpu` is set."""
    if CONFIG.gpu and wanted:
        return {"gpu": 1, "mem_mb": max(mem_mb, MIN_GPU_JOB_MB)}
    return {"mem_mb": mem_mb}


def growing(resources, more_mb):
    """The same resources, with more memory by a function of the job's inputs."""
    return resources | {"mem_mb": lambda _, input: resources["mem_mb"] + ceil(more_mb(input))}


def log_file(name):
    return f"{OUT}/logs/{name}.log"


def timing_file(name):
    return f"{OUT}/timings/{name}.tsv"
