"""Arrays that lie on a GPU, by way of DLPack."""

from __future__ import annotations

import ctypes
import math
import sys
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from octex._errors import InvalidInputError

_CUDA = 2
_DEFAULT_STREAM = 1
_TYPES = {(0, 64): np.int64, (1, 64): np.uint64, (2, 32): np.float32, (2, 64): np.float64}


class _DLTensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_uint64),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


_contents = ctypes.PYFUNCTYPE(ctypes.POINTER(_DLTensor), ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


@dataclass(frozen=True)
class Tensor:
    """Values that lie one after another on a GPU."""

    gpu: int
    address: int
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    capsule: object
    """It keeps the memory alive."""

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: slice) -> Tensor:
        first, end, _ = rows.indices(len(self))
        skipped = first * math.prod(self.shape[1:]) * self.dtype.itemsize
        return replace(self, address=self.address + skipped, shape=(end - first, *self.shape[1:]))


def is_on_gpu(values: Any) -> bool:
    try:
        return hasattr(values, "__dlpack_device__") and values.__dlpack_device__()[0] == _CUDA
    except TypeError:  # Arrow names no device for an array that DLPack cannot describe.
        return False


def matrix(values: Any) -> Tensor | None:
    """A matrix of floats on a GPU as float32 there. None for anything else."""
    if not is_on_gpu(values):
        return None
    if _is_torch(values) and values.is_floating_point():
        values = values.detach().float().contiguous()
    elif _is_cupy(values) and values.dtype.kind == "f":
        with _own_gpu(values):
            values = values.astype(np.float32, order="C", copy=False)
    found = _view(values)
    fits = found is not None and found.dtype == np.float32 and len(found.shape) == 2
    return found if fits and values.shape[1] > 0 else None


def room(out: Any, shape: tuple[int, ...]) -> tuple[Tensor, Tensor]:
    """The tensors that are to take the ids and the distances."""
    views = [_view(each) for each in out if is_on_gpu(each)] if isinstance(out, tuple) else []
    match views:
        case [Tensor() as ids, Tensor() as distances] if (
            len(out) == len(views)
            and ids.shape == distances.shape == shape
            and ids.dtype.kind in "iu"
            and distances.dtype.kind == "f"
        ):
            return ids, distances
    raise InvalidInputError(
        f"out must be two contiguous tensors on a GPU, of shape {shape}:"
        " one of int64 for the ids, and one of float32 or float64 for the distances"
    )


def _view(values: Any) -> Tensor | None:
    """None unless the values are contiguous, and of a type that a search reads or writes."""
    with _own_gpu(values):
        capsule = values.__dlpack__(stream=_DEFAULT_STREAM)
    tensor = _contents(capsule, b"dltensor").contents
    shape = tuple(tensor.shape[: tensor.ndim])
    dtype = _TYPES.get((tensor.code, tensor.bits))
    contiguous = not tensor.strides or all(
        length <= 1 or tensor.strides[axis] == math.prod(shape[axis + 1 :])
        for axis, length in enumerate(shape)
    )
    if dtype is None or not contiguous:
        return None
    address = tensor.data + tensor.byte_offset
    return Tensor(tensor.device_id, address, shape, np.dtype(dtype), capsule)


def _own_gpu(values: Any) -> AbstractContextManager[object]:
    """Makes the values' GPU the current one, on which both libraries order their streams."""
    scope: AbstractContextManager[object] = nullcontext()
    if _is_torch(values):
        scope = sys.modules["torch"].cuda.device(values.device)
    elif _is_cupy(values):
        scope = values.device
    return scope


def _is_torch(values: object) -> bool:
    return "torch" in sys.modules and isinstance(values, sys.modules["torch"].Tensor)


def _is_cupy(values: object) -> bool:
    return "cupy" in sys.modules and isinstance(values, sys.modules["cupy"].ndarray)
