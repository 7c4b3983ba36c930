"""Turn a PyTorch network into an OpenVINO graph."""

import warnings

import torch
from torch import nn

from zice.inference.runtime import ov


def traced(module: nn.Module, shape: tuple[int, ...]) -> ov.Model:
    """For inputs of one shape."""
    from openvino.frontend import FrontEndManager
    from openvino.frontend.pytorch.ts_decoder import TorchScriptPythonDecoder

    with warnings.catch_warnings(action="ignore"), torch.inference_mode(False):
        decoder = TorchScriptPythonDecoder(module, example_input=torch.zeros(shape))
    frontend = FrontEndManager().load_by_framework("pytorch")
    graph = frontend.convert(frontend.load(decoder))
    graph.input().get_node().set_element_type(ov.Type.f32)
    graph.reshape(list(shape))
    return graph
