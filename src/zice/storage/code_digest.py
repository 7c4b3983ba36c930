"""Digests of source code, so that results go stale exactly when the code behind them changes."""

import hashlib
import re
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# A pattern, not a parser: every start of Snakemake pays for this. Ruff keeps imports regular.
IMPORT = re.compile(rb"^\s*from (zice[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
# Docstrings and comments. Other strings are matched too, so that a `#` inside one is kept.
PROSE = re.compile(
    rb'\A""".*?"""|(:)\n +""".*?"""|#[^\n]*'
    rb"""|("{3}.*?"{3}|'{3}.*?'{3}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')""",
    re.DOTALL,
)
# Settings reach a job as values, and those are tracked on their own. A release is no change.
# Nor is the way in which progress is shown.
UNTRACKED = ("zice.config", "zice.version", "zice.progress")


def code_digest(*modules: str) -> str:
    """Digest modules, all of ZICE that they import, and the `assets/` folders beside them."""
    files: set[Path] = set()
    pending = list(modules)
    while pending:
        file = _source_file(pending.pop())
        if file and file not in files:
            files.add(file)
            pending += _imports(file)
    files |= {asset for file in files for asset in _assets(file)}
    return hashlib.sha256(b"".join(_read(file) for file in sorted(files))).hexdigest()[:16]


@cache
def _source_file(module: str) -> Path | None:
    file = PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")
    return file if not module.startswith(UNTRACKED) and file.is_file() else None


@cache
def _read(file: Path) -> bytes:
    """An asset as it is; a module without its docstrings, comments and blank lines."""
    if file.suffix != ".py":
        return file.read_bytes()
    lines = PROSE.sub(rb"\1\2", file.read_bytes().replace(b"\r\n", b"\n")).splitlines()
    return b"".join(line.rstrip() + b"\n" for line in lines if line.strip())


@cache
def _imports(file: Path) -> list[str]:
    found = []
    for module, names in IMPORT.findall(_read(file)):
        found.append(module.decode())
        found += [f"{module.decode()}.{name}" for name in re.findall(r"\w+", names.decode())]
    return found


@cache
def _assets(file: Path) -> list[Path]:
    """`package/assets/NAME/` holds the templates and data files of `package/NAME.py`."""
    return [path for path in (file.parent / "assets" / file.stem).rglob("*") if path.is_file()]
