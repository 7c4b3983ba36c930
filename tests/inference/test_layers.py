import subprocess
import sys

import numpy as np

from zice.inference.layers import Layers
from zice.inference.runtime import compiled, ops, ov


def test_int8_survives_outliers_in_a_channel_and_in_a_token():
    random = np.random.default_rng(0)
    tensors = {"weight": random.standard_normal((64, 256), np.float32), "bias": np.ones(64, "f")}
    tokens = random.standard_normal((20, 256), np.float32)
    tokens[:, 7] *= 100
    tensors["weight"][:, 7] /= 100
    tokens[3] *= 1000
    tokens[4] = 0
    given = ops.parameter(list(tokens.shape), np.float32)
    graph = ov.Model([Layers(tensors.get, int8=True, heads=1).linear(given, "")], [given])
    expected = tokens @ tensors["weight"].T + 1
    error = compiled(lambda: graph, exact=True)(tokens) - expected
    # With a scale for each token alone, the worst error here is over 0.4.
    assert (np.linalg.norm(error, axis=1) / np.linalg.norm(expected, axis=1)).max() < 0.15


def test_openvinos_telemetry_is_never_loaded(tmp_path):
    """A stand-in for it ends the process if it is imported."""
    (tmp_path / "openvino_telemetry.py").write_text("raise SystemExit(7)")

    def status(code):
        return subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode

    assert status("import openvino") == 7
    assert status("import zice.inference.runtime") == 0
