"""Compile a network with OpenVINO, keep it in the cache, and run it from any thread."""

import logging
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from zice.hardware import allows_bfloat16, instruction_limit
from zice.parallel import cores
from zice.storage.cache import cache_key
from zice.storage.mapped import cached_file

# OpenVINO imports its converter if it can, and that reports each import over the network.
sys.modules.setdefault("openvino.tools.ovc", None)  # type: ignore[arg-type]
import openvino as ov  # noqa: E402
from openvino import opset13 as ops  # noqa: E402

__all__ = ["Compiled", "Node", "compiled", "ops", "ov"]

logger = logging.getLogger(__name__)

type Node = Any  # of a graph
KEPT_KERNELS = 200  # for each core
# OpenVINO's bindings let go of the GIL while they set themselves up, and deadlock if a second
# thread then makes the same call. So each thread's first call is made alone.
_first_use = threading.Lock()


class Compiled:
    """Each call runs on one core, so a result does not depend on how many there are."""

    def __init__(self, model: ov.CompiledModel, stored: ov.Tensor | None = None) -> None:
        self._model, self._own = model, threading.local()
        self._stored = stored  # the model's weights point into it

    def __call__(self, given: np.ndarray) -> np.ndarray:
        given = np.ascontiguousarray(given)
        if hasattr(self._own, "request"):
            return self._infer(given)
        with _first_use:
            self._own.request = self._model.create_infer_request()
            return self._infer(given)

    def _infer(self, given: np.ndarray) -> np.ndarray:
        return self._own.request.infer([given], share_inputs=True)[0]


def compiled(
    build: Callable[[], ov.Model],
    exact: bool,
    cache: Path | None = None,
    recipe: object = None,
    any_size: bool = False,
) -> Compiled:
    """The network that `build` gives, which is kept in the `cache` under its `recipe`.

    Unless it is to be `exact`, it computes in bfloat16 where the processor can. One that takes
    images of `any_size` keeps only its latest kernels, since those of each size take megabytes.
    """
    core = ov.Core()
    abilities = core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    precision = "bf16" if "BF16" in abilities and allows_bfloat16() and not exact else "f32"
    settings = {
        "INFERENCE_PRECISION_HINT": precision,
        "NUM_STREAMS": cores(),
        "INFERENCE_NUM_THREADS": cores(),
        "ENABLE_HYPER_THREADING": True,
        "ENABLE_CPU_PINNING": False,  # other jobs share these cores
    }
    if any_size:
        settings["CPU_RUNTIME_CACHE_CAPACITY"] = KEPT_KERNELS
    if not cache:
        return Compiled(core.compile_model(build(), "CPU", settings))
    processor = [core.get_property("CPU", "FULL_DEVICE_NAME"), abilities, instruction_limit()]
    path = cache / "networks" / f"{cache_key([recipe, ov.__version__, processor, precision])}.blob"

    def write(path: Path) -> None:
        logger.info("Preparing the network for this processor.")
        path.write_bytes(core.compile_model(build(), "CPU", settings).export_model().getbuffer())

    data = np.memmap(cached_file(path, write, cache), mode="c")
    stored = ov.Tensor(np.asarray(data), shared_memory=True)
    return Compiled(core.import_model(stored, "CPU", settings), stored)
