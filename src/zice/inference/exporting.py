"""Turn a PyTorch network into an OpenVINO graph."""

import torch
from torch import nn

from zice.inference.runtime import ov


def exported(module: nn.Module, shape: tuple[int, ...]) -> ov.Model:
    """For inputs of one shape."""
    from openvino.frontend import FrontEndManager
    from openvino.frontend.pytorch.fx_decoder import TorchFXPythonDecoder

    with torch.inference_mode(False):
        program = torch.export.export(module, (torch.zeros(shape),))
    decoder = TorchFXPythonDecoder.from_exported_program(program, dynamic_shapes=False)
    frontend = FrontEndManager().load_by_framework("pytorch")
    return frontend.convert(frontend.load(decoder))
