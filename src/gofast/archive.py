"""One file of named arrays that can be mapped into memory: the container of models, caches and checkpoints.

Layout, little-endian: the 8 bytes of MAGIC; the header's length and CRC-32, as two uint32; the header, in JSON; then
each array, at a multiple of 64 bytes from the end of the padded header. Nothing in it is ever executed.
"""

import mmap
import os
import struct
import time
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from gofast.cache import cache_folder
from gofast.errors import InputError
from gofast.saving import replacing
from gofast.sparse import Rows

MAGIC = b"\x89gofast\n"
_PREFIX = struct.Struct("<8sII")
_ALIGNMENT = 64
_QUICK_CHECK = 2**20  # Bytes. A check of fewer is not worth remembering.
_CLOCK_TICK = 2.0  # Seconds, on the coarsest file system. A file younger than this may change and keep its time.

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
        entries[name] = _Entry(array.dtype.str, array.shape, size, zlib.crc32(array.data))
        size += _padded(array.nbytes)
    header = msgspec.json.encode(_Header(kind, version, size, entries, msgspec.Raw(msgspec.json.encode(record))))
    with replacing(path, durable=durable) as file:
        opening = memoryview(_PREFIX.pack(MAGIC, len(header), zlib.crc32(header)) + header)
        for piece in (opening, *(array.data for array in arrays.values())):
            written = file.write(piece)
            file.write(bytes(-written % _ALIGNMENT))


def is_archive(path: str | os.PathLike[str]) -> bool:
    if not Path(path).is_file():  # Looking into a pipe would use it up.
        return False
    with Path(path).open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


class Archive:
    """An open archive. Opening reads only the header; an array is checked against its checksum when it is asked for."""

    def __init__(self, path: str | os.PathLike[str], kind: str, version: int, *, remember: bool = False) -> None:
        """Raise InputError unless the file is a whole archive of this kind, in this format or an earlier one.

        With `remember`, the user's cache notes the long checks that pass, and they are not made again until the file
        changes. A file that is opened often then opens in the same time whatever its size.
        """
        self.path = path
        self._prefix = ""
        with Path(path).open("rb") as file:
            prefix = file.read(_PREFIX.size)
            if len(prefix) < _PREFIX.size or not prefix.startswith(MAGIC):
                raise InputError.at(path, None, f"not a gofast {kind}")
            self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            status = os.fstat(file.fileno())
        _, length, checksum = _PREFIX.unpack(prefix)
        text = self._map[_PREFIX.size : _PREFIX.size + length]
        if zlib.crc32(text) != checksum:
            raise self.damaged("its header fails its checksum")
        found = msgspec.json.decode(text)
        if found["kind"] != kind:
            raise InputError.at(path, None, f"a gofast {found['kind']}, not a {kind}")
        if found["version"] > version:
            problem = f"a {kind} in format {found['version']}, but this gofast reads up to format {version}"
            raise InputError.at(path, None, f"{problem}: upgrade gofast, or make the {kind} again")
        self._header = msgspec.json.decode(text, type=_Header)
        self._base = _padded(_PREFIX.size + length)
        if len(self._map) != self._base + self._header.size:
            raise self.damaged(f"it has {len(self._map):,} bytes, not {self._base + self._header.size:,}")
        self._passed = None
        if remember and time.time() - status.st_ctime > _CLOCK_TICK:
            self._passed = cache_folder("checked") / f"{status.st_ino}-{status.st_ctime_ns}-{checksum}"

    def passes(self, name: str, size: int, check: Callable[[], object]) -> bool:
        """Make a check that reads `size` bytes of this section, unless this very file is known to have passed it."""
        if self._passed is None or size < _QUICK_CHECK:
            return bool(check())
        note = self._passed / f"{self._prefix}{name}".replace("/", ".")
        if os.access(note, os.F_OK):
            return True
        if not check():
            return False
        with suppress(OSError):  # Without a cache, the check is made every time.
            self._passed.mkdir(parents=True, exist_ok=True)
            note.touch()
        return True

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
        """A read-only view of the mapped file. Keep it: each call may compute the checksum."""
        entry = self._header.arrays.get(self._prefix + name)
        if entry is None:
            raise self.damaged(f"it has no {self._prefix}{name}")
        array: NDArray[Any] = np.ndarray(entry.shape, entry.dtype, self._map, self._base + entry.offset)
        if not self.passes(name, array.nbytes, lambda: zlib.crc32(array.data) == entry.checksum):
            raise self.damaged(f"{self._prefix}{name} fails its checksum")
        return array

    def rows(self, name: str) -> Rows:
        starts, columns, values, width = (self.array(f"{name}.{field}") for field in Rows._fields)
        return Rows(starts, columns, values, width.item())
