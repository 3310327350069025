"""Messages between the grader and a worker.

The grader's messages are pickles. A worker is not trusted, so its messages are JSON and raw
array bytes, capped in size.
"""

import copyreg
import io
import json
import numbers
import pickle
import struct
from dataclasses import dataclass
from typing import Any

import numpy as np

from iriskit import limits
from iriskit.worker import tables

HEADER = struct.Struct("<II")
JSON_BYTES = 4 * limits.MB
ARRAY_KINDS = "biufcSU"


@dataclass(frozen=True)
class Handle:
    """An object that stays in the worker."""

    number: int


@dataclass(frozen=True)
class Opaque:
    """A value that is not plain data. Only the name of its type travels."""

    type_name: str


class TooLarge(Exception):
    """A result is past the limits of size or nesting."""


def _rebuilt(data: bytes, dtype: str, shape: tuple[int, ...], order: str) -> np.ndarray:
    array = np.ndarray(shape, dtype, data)
    if order != "strided":
        return array.copy("F" if order == "F" else "C")
    view = np.zeros([2 * length for length in shape], dtype)[(slice(None, None, 2),) * len(shape)]
    view[...] = array
    return view


def _reduced(array: np.ndarray) -> Any:
    """Pickle's own way is slower, and loses the layout of a view, which some tests depend on."""
    if array.dtype.kind not in ARRAY_KINDS:
        return array.__reduce__()
    order = "C" if array.flags.c_contiguous else "F" if array.flags.f_contiguous else "strided"
    return _rebuilt, (array.tobytes(), array.dtype.str, array.shape, order)


# A pickle then holds these two as numbers. Finding them by name took most of the unpickling.
for code, name in enumerate(("_rebuilt", "Handle"), start=240):
    copyreg.add_extension(__name__, name, code)
_PICKLING_RULES = {np.ndarray: _reduced, Handle: lambda handle: (Handle, (handle.number,))}


def pickled(value: object) -> bytes:
    stream = io.BytesIO()
    pickler = pickle.Pickler(stream, protocol=4)
    pickler.dispatch_table = copyreg.dispatch_table | _PICKLING_RULES | tables.pickling_rules()
    pickler.dump(value)
    return stream.getvalue()


def pack_request(request: dict[str, Any]) -> bytes:
    body = pickled(request)
    return HEADER.pack(len(body), 0) + body


def plain(value: Any) -> Any:
    """A copy of a student's value, which the next call may change: as lists, scalars and arrays,
    with `Opaque` for whatever else it holds."""
    if (
        type(value) is np.ndarray
        and value.dtype.kind in "iuf"
        and value.nbytes <= limits.RESULT_BYTES
    ):
        return value.copy()
    items = size = 0

    def convert(value: Any, depth: int) -> Any:
        nonlocal items, size
        items += 1
        if depth > limits.RESULT_DEPTH or items > limits.RESULT_ITEMS:
            raise TooLarge
        if value is None or type(value) in (bool, float, Handle):
            return value
        if isinstance(value, str):
            size += len(value)
            if size > limits.RESULT_BYTES:
                raise TooLarge
            return str.__str__(value)
        if tables.is_table(value):
            size += 8 * value.size
            if size > limits.RESULT_BYTES:
                raise TooLarge
            return tables.taken_apart(value)
        is_sequence = isinstance(value, list | tuple)
        if is_sequence and len(value) <= 32:
            return [convert(item, depth + 1) for item in value]
        try:
            array = np.asarray(value)
        except (ValueError, TypeError):
            if is_sequence:
                return [convert(item, depth + 1) for item in value]
            return Opaque(type(value).__name__)
        size += array.nbytes
        if size > limits.RESULT_BYTES:
            raise TooLarge
        if array.dtype.kind in ARRAY_KINDS:
            return array.item() if type(value) is int else array.copy()
        unpacked = array.tolist()
        if unpacked is not value:
            return convert(unpacked, depth + 1)
        if isinstance(value, numbers.Number):
            return float(value)  # type: ignore[arg-type]
        return Opaque(type(value).__name__)

    return convert(value, 0)


class Packer:
    """Turns a worker's message into bytes. It is kept, since making a JSON coder is slow."""

    def __init__(self) -> None:
        self._encode = json.JSONEncoder(default=self._tagged, check_circular=False).encode

    def _tagged(self, value: Any) -> dict[str, Any]:
        if isinstance(value, Handle):
            return {"$handle": value.number}
        if isinstance(value, Opaque):
            return {"$opaque": value.type_name[:60]}
        if isinstance(value, tables.PlainTable):
            return {"$table": [value.is_series, value.index, value.headings, value.columns]}
        start = self._size
        self._blob.append(value.tobytes())
        self._size += value.nbytes
        return {"$array": [value.dtype.str, value.shape, start]}

    def pack(self, reply: dict[str, Any]) -> bytes:
        self._blob: list[bytes] = []
        self._size: int = 0
        text = self._encode(reply).encode()
        if len(text) > JSON_BYTES:
            raise TooLarge
        return b"".join([HEADER.pack(len(text), self._size), text, *self._blob])


class Unpacker:
    """Turns a worker's bytes back into a message, and trusts none of them."""

    def __init__(self) -> None:
        self._decode = json.JSONDecoder(object_hook=self._untagged).raw_decode

    def _untagged(self, node: dict[str, Any]) -> Any:
        if "$handle" in node:
            return Handle(int(node["$handle"]))
        if "$opaque" in node:
            return Opaque(str(node["$opaque"])[:60])
        if "$table" in node:
            return tables.put_together(tables.PlainTable(*node["$table"]))
        if "$array" not in node:
            return node
        code, shape, start = node["$array"]
        dtype = np.dtype(str(code))
        is_plain = dtype.kind in ARRAY_KINDS and dtype.itemsize and type(start) is int
        if (
            not is_plain
            or not 0 <= min(shape, default=0) <= max(shape, default=0) <= limits.RESULT_BYTES
        ):
            raise ValueError("not a plain array")
        # NumPy checks that the array lies inside the blob.
        array = (
            np.ndarray(shape, dtype, self._blob, start)
            if self._blob
            else np.zeros(0, dtype).reshape(shape)
        )
        self._unclaimed -= array.nbytes
        if self._unclaimed < 0:
            raise ValueError("the same bytes are claimed twice")
        if dtype.kind == "U":
            array.tobytes().decode("utf-32-le", "surrogatepass")
        return array

    def unpack(self, text: bytes, blob: bytes) -> dict[str, Any]:
        """Raises ValueError for anything that a `Packer` could not have written."""
        self._blob, self._unclaimed = blob, len(blob)
        try:
            reply, _ = self._decode(text.decode())
        except (TypeError, OverflowError, RecursionError, SyntaxError) as error:
            raise ValueError(str(error)) from None
        if not isinstance(reply, dict):
            raise ValueError("not a message")
        return reply


class Channel:
    """The worker's end of the line."""

    def __init__(self, read_fd: int, write_fd: int) -> None:
        self._reader = io.BufferedReader(io.FileIO(read_fd, "r", closefd=False))
        self._writer = io.BufferedWriter(io.FileIO(write_fd, "w", closefd=False))
        self._packer = Packer()

    def receive(self) -> dict[str, Any]:
        header = self._reader.read(HEADER.size)
        if not header:
            raise EOFError
        return pickle.loads(self._reader.read(HEADER.unpack(header)[0]))

    def send(self, **message: Any) -> None:
        self._writer.write(self._packer.pack(message))
        self._writer.flush()
