"""The members of a project's zip. What is read is checked before memory is spent on it."""

import json
import math
import zipfile
from typing import IO, Any, TypeVar

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from .. import progress
from ..problems import UserError
from ..readers.limits import free_memory
from ..text import Text

T = TypeVar("T")
_BYTES_AT_A_TIME = 1 << 20
# Python objects take many times the room of the JSON that spells them.
_JSON_GROWTH = 12


def checked(value: object, kind: type[T]) -> T:
    if type(value) is not kind:
        raise TypeError(kind)
    return value


def finite(value: float) -> float:
    if not math.isfinite(value):
        raise ValueError(value)
    return float(value)


def read_json(archive: zipfile.ZipFile, name: str) -> Any:
    with _opened(archive, name, _JSON_GROWTH) as member:
        return json.loads(member.read(archive.getinfo(name).file_size))


def write_array(archive: zipfile.ZipFile, name: str, array: NDArray[Any]) -> None:
    """In its own order in memory, because the order of additions decides a sum's last digit."""
    by_column = abs(array.strides[0]) < abs(array.strides[1])
    flat = array.ravel("F" if by_column else "C").view(np.uint8)
    with archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as member:
        npy.write_array_header_1_0(member, {"descr": array.dtype.str, "fortran_order": by_column, "shape": array.shape})
        for start in range(0, len(flat), _BYTES_AT_A_TIME):
            progress.report(start / len(flat))
            member.write(flat[start : start + _BYTES_AT_A_TIME].data)


def read_array(archive: zipfile.ZipFile, name: str, kind: str, shape: tuple[int, int]) -> NDArray[Any]:
    # Twice its size leaves room for the working copy that an analysis may need.
    with _opened(archive, name, 2) as member:
        npy.read_magic(member)
        found, by_column, dtype = npy.read_array_header_1_0(member)
        size = archive.getinfo(name).file_size - member.tell()
        if (found, dtype.str, size) != (shape, kind, math.prod(shape) * dtype.itemsize):
            raise ValueError(name)
        flat = np.empty(size, np.uint8)
        for start in range(0, size, _BYTES_AT_A_TIME):
            progress.report(start / size)
            flat.data[start : start + _BYTES_AT_A_TIME] = member.read(_BYTES_AT_A_TIME)
    return flat.view(dtype).reshape(shape, order="F" if by_column else "C")


def _opened(archive: zipfile.ZipFile, name: str, growth: int) -> IO[bytes]:
    info = archive.getinfo(name)
    # The other methods unpack without a bound.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(name)
    if (needed := info.file_size * growth) > (free := free_memory()):
        raise UserError(
            Text(
                "It needs {needed:.1f} GB of memory, and {free:.1f} GB are free.", needed=needed / 1e9, free=free / 1e9
            )
        )
    return archive.open(info)
