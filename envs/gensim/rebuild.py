"""A build backend that makes gensim's wheel from its source release.

gensim 4.4.0 has no wheel for Python 3.14, and the C files in its source release are too old to
compile there, so Cython writes them anew. Delete this folder once gensim has such a wheel.
"""

import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

VERSION = "4.4.0"
# The release lacks the Cython source of its Levenshtein index, which ZICE does not use.
LEFT_OUT = {"setup.py": "fastss", "gensim/similarities/__init__.py": "levenshtein"}


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None
) -> str:
    with TemporaryDirectory() as folder:
        _pip("download", "--no-binary=gensim", "--dest", folder, f"gensim=={VERSION}")
        with tarfile.open(Path(folder, f"gensim-{VERSION}.tar.gz")) as archive:
            archive.extractall(folder, filter="data")
        source = Path(folder, f"gensim-{VERSION}")
        for stale in [*source.rglob("*.c"), *source.rglob("*.cpp")]:
            stale.unlink()
        for name, word in LEFT_OUT.items():
            lines = (source / name).read_text("utf-8").splitlines(keepends=True)
            (source / name).write_text("".join(x for x in lines if word not in x), "utf-8")
        _pip("wheel", "--wheel-dir", wheel_directory, str(source))
    return next(Path(wheel_directory).glob("gensim-*.whl")).name


def _pip(command: str, *arguments: str) -> None:
    options = ["--no-deps", "--no-build-isolation"]
    subprocess.run([sys.executable, "-m", "pip", command, *options, *arguments], check=True)
