"""Spare a short process the search for cycles among its libraries' objects.

That takes a fifth of the time of labelling one scan, while importing and again at the end.
"""

import atexit
import gc
import os
import sys

OBJECTS_PER_COLLECTION = 50_000
STDERR = 2


def collect_seldom() -> None:
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    atexit.register(_skip_last_collection)


def _skip_last_collection() -> None:
    gc.freeze()
    # triton, which timm imports, would then list its objects as leaks, after Python has ended.
    if "triton" in sys.modules:
        sys.stderr.flush()
        os.dup2(os.open(os.devnull, os.O_WRONLY), STDERR)
