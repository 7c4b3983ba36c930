"""Time a function in a process of its own, so that its peak memory is its own too."""

import resource
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple


class Row(NamedTuple):
    case: str
    ours: float
    baseline: float | None
    unit: str

    @property
    def ratio(self) -> float | None:
        """Above 1, we are ahead."""
        if self.baseline is None:
            return None
        return self.baseline / self.ours if self.unit in {"s", "MB"} else self.ours / self.baseline


@dataclass(frozen=True)
class Bench:
    data: Path  # real data, which may be absent
    scratch: Path  # generated inputs, kept between runs


@dataclass(frozen=True)
class Measured:
    seconds: float
    megabytes: float
    result: Any


def measure(prepare: Callable[..., Callable[[], Any]], *arguments: Any) -> Measured:
    """`prepare(*arguments)` does the imports and the loading, and returns the work to time."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_run, prepare, arguments).result()


def compare(case: str, ours: Measured, baseline: Measured | None = None) -> Iterator[Row]:
    yield Row(case, ours.seconds, baseline and baseline.seconds, "s")
    yield Row(f"{case}:memory", ours.megabytes, baseline and baseline.megabytes, "MB")


def _run(prepare: Callable[..., Callable[[], Any]], arguments: tuple[Any, ...]) -> Measured:
    work = prepare(*arguments)
    start = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - start
    # The process's own `ru_maxrss` would start from its parent's.
    status = Path("/proc/self/status").read_text()
    own = int(status.split("VmHWM:")[1].split()[0])
    return Measured(
        seconds, max(own, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) / 1024, result
    )
