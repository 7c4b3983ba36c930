"""Name the species in historical zoological illustrations.

>>> import zice
>>> table = zice.label("scans", model="results/plates/model")  # doctest: +SKIP
"""

import importlib
from typing import TYPE_CHECKING

__all__ = ["ZiceError", "__version__", "label"]

from zice.errors import ZiceError
from zice.version import __version__

if TYPE_CHECKING:
    from zice.api import label


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `import zice` stays light.
    if name == "label":
        return importlib.import_module("zice.api").label
    raise AttributeError(f"module 'zice' has no attribute {name!r}")
