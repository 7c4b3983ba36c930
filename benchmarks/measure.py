"""Time a function in a process of its own, so that its peak memory is its own too."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple
from unittest.mock import patch

from zice.hardware import has_bfloat16

ZICE = Path(sys.executable).with_name("zice")
NATIVE: dict[str, str] = {}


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
    pairs: int  # how often each side of a comparison is run


@dataclass(frozen=True)
class Measured:
    seconds: float
    megabytes: float
    result: Any


def measure(prepare: Callable[..., Callable[[], Any]], *arguments: Any) -> Measured:
    """`prepare(*arguments)` does the imports and the loading, and returns the work to time."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_run, prepare, arguments).result()


def program(*arguments: object) -> Callable[[], None]:
    """A whole command as work to `measure`, start-up included."""

    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program is compiled once

    def work() -> None:
        subprocess.run([*map(str, arguments)], check=True, capture_output=True)

    return work


def command(*arguments: object) -> Callable[[], None]:
    return program(ZICE, *arguments)


def processors() -> dict[str, dict[str, str]]:
    """What the libraries may use of the processor, by the ending of a case's name."""
    if not has_bfloat16():
        return {"-no-bfloat16": NATIVE}
    # Held to AVX2, OpenVINO mixes kernels of both widths on a processor with AVX-512, and crashes.
    return {"": NATIVE, "-no-bfloat16": {"ONEDNN_MAX_CPU_ISA": "AVX512_CORE_VNNI"}}


def paired(
    bench: Bench,
    ours: Callable[[], Measured],
    baseline: Callable[[], Measured],
    processor: dict[str, str] = NATIVE,
) -> tuple[Measured, Measured]:
    """The median of each side's runs. They take turns, so a busy machine slows both."""
    with patch.dict(os.environ, processor):
        sides = zip(*[(ours(), baseline()) for _ in range(bench.pairs)], strict=True)
    first, second = (
        Measured(median(r.seconds for r in runs), median(r.megabytes for r in runs), runs[0].result)
        for runs in sides
    )
    return first, second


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
