"""Threads for work that releases the GIL, such as decoding and inference."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor


def machine_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def cores() -> int:
    """The cores this process may use. Snakemake gives a job's share in `OMP_NUM_THREADS`."""
    return min(int(os.environ.get("OMP_NUM_THREADS") or machine_cores()), machine_cores())


def thread_map[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], workers: int | None = None
) -> Iterator[Result]:
    """Like `map`, on all cores by default, and only a few results ahead of the reader."""
    workers = workers or cores()
    with ThreadPoolExecutor(workers) as pool:
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(pool.submit(function, item))
            if len(running) > 4 * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
