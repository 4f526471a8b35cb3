"""One file of named arrays: the container of models, caches and checkpoints.

Layout, little-endian: ARCHIVE_MAGIC; the header's length and CRC-32, as two uint32; the header, in JSON; then
each array, at a multiple of 64 bytes from the end of the padded header. Nothing in it is ever executed.
"""

import mmap
import os
import struct
from collections.abc import Mapping
from io import BufferedReader
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from zlib_ng.zlib_ng import crc32  # Several times as fast as zlib's.

from gofast.core.errors import InputError
from gofast.core.sparse import Rows
from gofast.io.guard import ARCHIVE_MAGIC
from gofast.io.saving import replacing

_PREFIX = struct.Struct("<8sII")
_ALIGNMENT = 64
_PIECE = 2**19  # Bytes read at once: few enough to be still in the processor's cache for the checksum.

Part = NDArray[Any] | Rows | bytes


class _Entry(msgspec.Struct, array_like=True):
    dtype: str
    shape: tuple[int, ...]
    offset: int
    checksum: int


class _Header(msgspec.Struct):
    kind: str
    version: int
    size: int
    arrays: dict[str, _Entry]
    record: msgspec.Raw


def _padded(size: int) -> int:
    return size + -size % _ALIGNMENT


def prefixed(prefix: str, parts: Mapping[str, Part]) -> dict[str, Part]:
    """Name one component's parts so that `Archive.section(prefix)` finds them."""
    return {f"{prefix}/{name}": part for name, part in parts.items()}


def write_archive(
    path: str | os.PathLike[str],
    kind: str,
    version: int,
    record: object,
    parts: Mapping[str, Part],
    *,
    durable: bool = True,
) -> None:
    """Write the parts and a JSON record of how they were made. The file appears whole or not at all.

    Unless it is `durable`, a power cut may leave it damaged, which its checksums then show.
    """
    arrays: dict[str, NDArray[Any]] = {}
    for name, part in parts.items():
        if isinstance(part, Rows):
            arrays |= {f"{name}.{field}": np.ascontiguousarray(value) for field, value in part._asdict().items()}
        else:
            arrays[name] = np.frombuffer(part, np.uint8) if isinstance(part, bytes) else np.ascontiguousarray(part)
    entries, size = {}, 0
    for name, array in arrays.items():
        entries[name] = _Entry(array.dtype.str, array.shape, size, crc32(array.data))
        size += _padded(array.nbytes)
    header = msgspec.json.encode(_Header(kind, version, size, entries, msgspec.Raw(msgspec.json.encode(record))))
    with replacing(path, durable=durable) as file:
        opening = memoryview(_PREFIX.pack(ARCHIVE_MAGIC, len(header), crc32(header)) + header)
        for piece in (opening, *(array.data for array in arrays.values())):
            written = file.write(piece)
            file.write(bytes(-written % _ALIGNMENT))


class Archive:
    """An archive, read whole and checked. Nothing that then happens to its file can harm it."""

    def __init__(self, path: str | os.PathLike[str], kind: str, version: int) -> None:
        """Raise InputError unless the file is a whole archive of this kind, in this format or an earlier one."""
        self.path = path
        self._prefix = ""
        with Path(path).open("rb") as file:
            opened = os.fstat(file.fileno())
            try:
                self._header = self._read_header(file, kind, version, opened.st_size)
                self._read_arrays(file)
            except InputError:
                now = os.fstat(file.fileno())
                if file.seekable() and (now.st_size, now.st_ctime_ns) != (opened.st_size, opened.st_ctime_ns):
                    raise InputError.at(path, None, "the file changed while it was being read: try again") from None
                raise

    def _read_header(self, file: BufferedReader, kind: str, version: int, size: int) -> _Header:
        prefix = file.read(_PREFIX.size)
        if len(prefix) < _PREFIX.size or not prefix.startswith(ARCHIVE_MAGIC):
            raise InputError.at(self.path, None, f"not a gofast {kind}")
        if not file.seekable():
            raise InputError.at(self.path, None, f"a {kind} cannot come from a pipe: name its file")
        _, length, checksum = _PREFIX.unpack(prefix)
        text = file.read(min(length, size))
        if crc32(text) != checksum:
            raise self.damaged("its header fails its checksum")
        found = msgspec.json.decode(text)
        if found["kind"] != kind:
            raise InputError.at(self.path, None, f"a gofast {found['kind']}, not a {kind}")
        if found["version"] > version:
            problem = f"a {kind} in format {found['version']}, but this gofast reads up to format {version}"
            raise InputError.at(self.path, None, f"{problem}: upgrade gofast, or make the {kind} again")
        header = msgspec.json.decode(text, type=_Header)
        if size != (expected := _padded(file.tell()) + header.size):
            raise self.damaged(f"it has {size:,} bytes, not {expected:,}")
        return header

    def _read_arrays(self, file: BufferedReader) -> None:
        self._base = _padded(file.tell())
        # Plain memory, with no file behind it. numpy would ask for huge pages, which a virtual machine is slow to find.
        self._map = mmap.mmap(-1, self._base + self._header.size, mmap.MAP_PRIVATE)
        for name, entry in self._header.arrays.items():
            start, checksum = file.seek(self._base + entry.offset), 0
            content = memoryview(self._map)[start : start + self.array(name).nbytes]
            for first in range(0, len(content), _PIECE):
                piece = content[first : first + _PIECE]
                checksum = crc32(piece[: file.readinto(piece)], checksum)
            if checksum != entry.checksum:
                raise self.damaged(f"{name} fails its checksum")

    def damaged(self, reason: str) -> InputError:
        return InputError.at(self.path, None, f"the file is damaged ({reason}): copy it or make it again")

    @property
    def record(self) -> Any:
        return msgspec.json.decode(self._header.record)

    def section(self, prefix: str) -> "Archive":
        """The parts that were written under `prefixed(prefix, ...)`, by their own names."""
        section = object.__new__(Archive)
        vars(section).update(vars(self), _prefix=f"{self._prefix}{prefix}/")
        return section

    def __contains__(self, name: str) -> bool:
        return self._prefix + name in self._header.arrays

    def array(self, name: str) -> NDArray[Any]:
        """The array of this name, which is read-only."""
        entry = self._header.arrays.get(self._prefix + name)
        if entry is None:
            raise self.damaged(f"it has no {self._prefix}{name}")
        array: NDArray[Any] = np.ndarray(entry.shape, entry.dtype, self._map, self._base + entry.offset)
        array.flags.writeable = False
        return array

    def rows(self, name: str) -> Rows:
        starts, columns, values, width = (self.array(f"{name}.{field}") for field in Rows._fields)
        return Rows(starts, columns, values, width.item())
