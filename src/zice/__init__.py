"""Name the species in historical zoological illustrations.

>>> import zice
>>> labels = zice.label("scans")  # doctest: +SKIP
>>> owls = zice.search("scans", text="owl in flight")  # doctest: +SKIP
"""

import importlib
from typing import TYPE_CHECKING

__all__ = ["Model", "ZiceError", "__version__", "embed", "export", "label", "match", "search"]

from zice.errors import ZiceError
from zice.version import __version__

if TYPE_CHECKING:
    from zice.api import Model, embed, export, label, match, search


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `import zice` stays light.
    if name in __all__:
        return getattr(importlib.import_module("zice.api"), name)
    raise AttributeError(f"module 'zice' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
