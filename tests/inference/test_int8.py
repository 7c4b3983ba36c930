"""The product in int8, against NumPy's in floats."""

import numpy as np
import pytest
import torch

from zice.hardware import has_int8, instruction_limit
from zice.inference import int8
from zice.inference.runtime import compiled, ops, ov


@pytest.mark.parametrize("narrow", [False, True], ids=["as this processor does", "without VNNI"])
def test_channels_a_hundred_times_the_others_leave_it_close(narrow, monkeypatch):
    if narrow:
        monkeypatch.setattr(int8, "lacks_vnni", lambda: True)
    random = np.random.default_rng(0)
    x, weight = (random.standard_normal((rows, 256), np.float32) for rows in (50, 96))
    x[:, [3, 200]] *= 100
    given = ops.parameter(x.shape, np.float32)
    found = compiled(lambda: ov.Model([int8.int8_product(given, weight)], [given]), True)(x)
    expected = x @ weight.T
    assert np.linalg.norm(found - expected) / np.linalg.norm(expected) < 0.03


def test_the_trial_agrees_with_what_the_processor_says_of_itself():
    if not has_int8() or instruction_limit():
        pytest.skip("needs an x86-64 processor that is not held back")
    says = torch.cpu.get_capabilities()
    assert int8.lacks_vnni() != (says["avx512_vnni"] or says["avx_vnni"])
