"""Messages between the grader and a worker.

The grader's messages are pickles. A worker is not trusted, so its messages are JSON and raw
array bytes, capped in size.
"""

import io
import json
import math
import numbers
import operator
import pickle
import struct
from dataclasses import dataclass
from typing import Any

import numpy as np

from iriskit import limits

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
    pass


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        # Pickle would make a strided view contiguous, and memory order is part of the tests.
        if isinstance(value, np.ndarray) and not value.flags.forc:
            every_other = (slice(None, None, 2),) * value.ndim
            padded = np.zeros([2 * length for length in value.shape], value.dtype)
            padded[every_other] = value
            return operator.getitem, (padded, every_other)
        return NotImplemented


def pack_request(request: dict[str, Any]) -> bytes:
    stream = io.BytesIO()
    _Pickler(stream, protocol=4).dump(request)
    return HEADER.pack(stream.tell(), 0) + stream.getvalue()


def plain(value: Any) -> Any:
    """A student's value as lists, scalars and arrays, with `Opaque` for whatever else it holds."""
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
            return array.item() if type(value) is int else array
        unpacked = array.tolist()
        if unpacked is not value:
            return convert(unpacked, depth + 1)
        if isinstance(value, numbers.Number):
            return float(value)  # type: ignore[arg-type]
        return Opaque(type(value).__name__)

    return convert(value, 0)


def pack_reply(reply: dict[str, Any]) -> bytes:
    blob = bytearray()

    def tagged(value: Any) -> dict[str, Any]:
        if isinstance(value, Handle):
            return {"$handle": value.number}
        if isinstance(value, Opaque):
            return {"$opaque": value.type_name[:60]}
        start = len(blob)
        blob.extend(value.tobytes())
        return {"$array": [value.dtype.str, value.shape, start]}

    text = json.dumps(reply, default=tagged).encode()
    if len(text) > JSON_BYTES:
        raise TooLarge
    return HEADER.pack(len(text), len(blob)) + text + blob


def unpack_reply(text: bytes, blob: bytes) -> dict[str, Any]:
    """Raises ValueError for anything that `pack_reply` could not have written."""
    unclaimed = len(blob)

    def untagged(node: dict[str, Any]) -> Any:
        nonlocal unclaimed
        if "$handle" in node:
            return Handle(int(node["$handle"]))
        if "$opaque" in node:
            return Opaque(str(node["$opaque"])[:60])
        if "$array" not in node:
            return node
        code, shape, start = node["$array"]
        dtype = np.dtype(str(code))
        if not all(type(length) is int and 0 <= length <= limits.RESULT_BYTES for length in shape):
            raise ValueError("impossible shape")
        count = math.prod(shape[:64])
        unclaimed -= count * dtype.itemsize
        if dtype.kind not in ARRAY_KINDS or unclaimed < 0:
            raise ValueError("not a plain array")
        array = np.frombuffer(blob, dtype, count, start).reshape(shape)
        if dtype.kind == "U":
            array.tobytes().decode("utf-32-le", "surrogatepass")
        return array

    try:
        reply = json.loads(text, object_hook=untagged)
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

    def receive(self) -> dict[str, Any]:
        header = self._reader.read(HEADER.size)
        if not header:
            raise EOFError
        return pickle.loads(self._reader.read(HEADER.unpack(header)[0]))

    def send(self, **reply: Any) -> None:
        self._writer.write(pack_reply(reply))
        self._writer.flush()
