"""Spare a short process the search for cycles among its libraries' objects.

That takes a fifth of the time of labelling one scan, while importing and again at the end.
"""

import atexit
import gc
import sys

OBJECTS_PER_COLLECTION = 50_000


def collect_seldom() -> None:
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    atexit.register(_skip_last_collection)


def _skip_last_collection() -> None:
    # triton, which timm imports, would list each of its objects on the terminal as a leak.
    if "triton" not in sys.modules:
        gc.freeze()
