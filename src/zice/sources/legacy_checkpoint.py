"""Read a checkpoint from before PyTorch 1.6, which `torch.load` opens only by running its code.

Such a file is three pickles of header, the saved object, the list of its storages, and their bytes.
"""

import pickle
from collections import Counter, OrderedDict
from io import BufferedReader
from typing import Any

import torch

HEADER_PICKLES = 3
LENGTH_BYTES = 8  # before each storage, its number of elements


def load_legacy(file: BufferedReader, size: int) -> Any:
    """Raises UnpicklingError if it names more than tensors, and ValueError if it is damaged."""
    reader = _Reader(file, size)
    try:
        for _ in range(HEADER_PICKLES):
            reader.load()
        saved, keys = reader.load(), reader.load()
        if sorted(keys) != sorted(reader.storages):
            raise ValueError("a storage has no bytes")
    except _Forbidden:
        raise
    except Exception as error:  # a damaged pickle can raise nearly any
        raise ValueError(error) from error
    for storage in map(reader.storages.__getitem__, keys):
        length = int.from_bytes(file.read(LENGTH_BYTES), "little")
        filled = file.readinto(storage.view(torch.uint8).numpy().data)
        if (length, filled) != (len(storage), storage.nbytes):
            raise ValueError("a storage is cut off")
    return saved


def _tensor(storage: torch.Tensor, offset: int, shape: Any, strides: Any, *_: Any) -> torch.Tensor:
    return storage.as_strided(shape, strides, storage.storage_offset() + offset)


ALLOWED = {
    "__builtin__.set": set,
    "_codecs.encode": lambda text, _: text.encode("latin1"),  # bytes
    "collections.Counter": Counter,
    "collections.OrderedDict": OrderedDict,
    "torch.Size": torch.Size,
    "torch.device": torch.device,
    "torch._utils._rebuild_tensor": _tensor,
    "torch._utils._rebuild_tensor_v2": _tensor,
    "torch._utils._rebuild_parameter": lambda tensor, *_: tensor,
    "torch.DoubleStorage": torch.float64,
    "torch.FloatStorage": torch.float32,
    "torch.HalfStorage": torch.float16,
    "torch.BFloat16Storage": torch.bfloat16,
    "torch.LongStorage": torch.int64,
    "torch.IntStorage": torch.int32,
    "torch.ShortStorage": torch.int16,
    "torch.CharStorage": torch.int8,
    "torch.ByteStorage": torch.uint8,
    "torch.BoolStorage": torch.bool,
}


class _Forbidden(pickle.UnpicklingError):
    pass


# The faster Unpickler may take gigabytes for one damaged index.
class _Reader(pickle._Unpickler):
    def __init__(self, file: BufferedReader, size: int) -> None:
        super().__init__(file, encoding="utf-8")
        self.storages: dict[str, torch.Tensor] = {}
        self._bytes_left = size

    def find_class(self, module: str, name: str) -> Any:
        if f"{module}.{name}" not in ALLOWED:
            raise _Forbidden(f"{module}.{name}")
        return ALLOWED[f"{module}.{name}"]

    def persistent_load(self, saved: tuple[Any, ...]) -> torch.Tensor:
        """A storage, which is filled once the pickles are read."""
        _kind, dtype, key, _device, length, view = saved
        if key not in self.storages:
            self._bytes_left -= length * dtype.itemsize
            if self._bytes_left < 0:
                raise ValueError("the storages are larger than the file")
            self.storages[key] = torch.zeros(length, dtype=dtype)
        return self.storages[key].narrow(0, *view[1:]) if view else self.storages[key]
