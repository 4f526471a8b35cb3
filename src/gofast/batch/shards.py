"""A job array's share of the codes, and the files in which shards hand their blocks to `gofast merge`."""

import glob
import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, Self

import msgspec
import numpy as np

from gofast.archive import Archive, write_archive
from gofast.batch.blocks import Block, Codes, deal
from gofast.errors import InputError
from gofast.sparse import Rows

KIND, VERSION = "shard", 1
MAX_SHARDS = 100_000


class Shard(NamedTuple):
    number: int  # From 1.
    total: int

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read "3/16"."""
        found = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", text)
        if not found or not 1 <= int(found[1]) <= int(found[2]) <= MAX_SHARDS:
            raise InputError(f"a shard is I/N, such as 3/16, with I from 1 to N and N up to {MAX_SHARDS:,}; got {text!r}")
        return cls(int(found[1]), int(found[2]))

    def codes(self, positives: Rows) -> Codes:
        """Its share, which is about as much work as any other's."""
        return deal(np.arange(positives.height), positives, self.total)[self.number - 1]

    def path(self, model: str | os.PathLike[str]) -> Path:
        """Its file, beside the model that it is part of."""
        return Path(f"{os.fspath(model)}.shard-{self.number}-of-{self.total}")


class _Record(msgspec.Struct, frozen=True):
    shard: Shard
    prepared: str  # The name of the file that it was solved from, which holds a digest of the data and the settings.


class _File(NamedTuple):
    path: Path
    record: _Record
    archive: Archive


def write_shard(path: Path, shard: Shard, prepared: Path, block: Block) -> None:
    write_archive(path, KIND, VERSION, _Record(shard, prepared.name), block.parts())


def read_shards(names: Iterable[str | os.PathLike[str]]) -> tuple[Path, list[Block]]:
    """The prepared data that a whole set of shards was solved from, and their blocks.

    A name is a shard's file, or the model that the shards were trained for. Raises InputError naming every shard that
    is missing, repeated or from another run.
    """
    files = [_open(path) for name in names for path in _files_of(name)]
    if not files:
        raise InputError("there are no shards to merge")
    runs = Counter((file.record.prepared, file.record.shard.total) for file in files)
    prepared, total = runs.most_common(1)[0][0]
    by_number: dict[int, list[_File]] = {}
    problems = []
    example = next(file.path for file in files if (file.record.prepared, file.record.shard.total) == (prepared, total))
    if others := [file.path for file in files if file.record.prepared != prepared]:
        problems.append(f"from other data or settings than {example}: {_listed(others)}")
    if others := [file.path for file in files if file.record.prepared == prepared and file.record.shard.total != total]:
        problems.append(f"from a split into another number of shards than {total}: {_listed(others)}")
    for file in files:
        if (file.record.prepared, file.record.shard.total) == (prepared, total):
            by_number.setdefault(file.record.shard.number, []).append(file)
    if repeated := [number for number, copies in sorted(by_number.items()) if len(copies) > 1]:
        copies = [file.path for number in repeated for file in by_number[number]]
        problems.append(f"repeated: {_ranges(repeated)} of {total} ({_listed(copies)})")
    if missing := [number for number in range(1, total + 1) if number not in by_number]:
        problems.append(f"missing: {_ranges(missing)} of {total}")
    if problems:
        raise InputError(f"cannot merge these shards; {'; '.join(problems)}")
    places = [file.path.with_name(Path(prepared).name) for file in files]
    if not (found := next(filter(Path.exists, places), None)):
        raise InputError.at(places[0], None, "missing: merging needs the shards' prepared data beside them")
    return found, [Block.from_archive(file.archive) for file in files]


def _files_of(name: str | os.PathLike[str]) -> list[Path]:
    path = Path(name)
    shards = path.parent.glob(f"{glob.escape(path.name)}.shard-*-of-*") if path.name else ()
    # A shard that is still running, or was stopped, has only its folder of finished blocks.
    return [file for file in sorted(shards) or [path] if not (file.is_dir() and file.suffix == ".blocks")]


def _open(path: Path) -> _File:
    archive = Archive(path, KIND, VERSION)
    return _File(path, msgspec.convert(archive.record, _Record), archive)


def _listed(paths: Sequence[Path]) -> str:
    return ", ".join(map(str, paths[:8])) + (f" and {len(paths) - 8} more" if len(paths) > 8 else "")


def _ranges(numbers: Sequence[int]) -> str:
    """Such as 2,5-7: what Slurm's --array takes, to run them again."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
