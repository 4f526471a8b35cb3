"""A job array's share of the codes, and the files in which shards hand their blocks to `gofast merge`."""

import glob
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, Self

import msgspec
import numpy as np

from gofast.core.build_id import build_name
from gofast.core.errors import InputError
from gofast.core.index import take
from gofast.core.progress import Progress
from gofast.core.sparse import Rows
from gofast.io.archive import Archive, write_archive
from gofast.svm import Solved
from gofast.svm.running.blocks import Block, Job, deal, join
from gofast.svm.running.checkpoints import FOLDER_SUFFIX, checkpoints_of, clear_checkpoints
from gofast.svm.running.prepared_file import open_prepared
from gofast.svm.running.solving import Resources, solve_codes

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
            raise InputError(
                f"a shard is I/N, such as 3/16, with I from 1 to N and N up to {MAX_SHARDS:,}; got {text!r}"
            )
        return cls(int(found[1]), int(found[2]))


class Record(msgspec.Struct, frozen=True):
    shard: Shard
    prepared: str  # The name of the file that it was solved from.
    digest: str  # Of that file's data and settings.


class ShardFile(NamedTuple):
    path: Path
    record: Record
    archive: Archive


def solve_shard(shard: Shard, prepared: Archive, job: Job, positives: Rows, model: str, resources: Resources) -> None:
    """Solve this shard's share of a job that came from `prepared`, and write it beside the model."""
    codes = deal(np.arange(positives.height), positives, shard.total)[shard.number - 1]
    path = Path(f"{model}.shard-{shard.number}-of-{shard.total}")
    folder = checkpoints_of(path)
    share = replace(job, rejections=job.rejections.of_codes(codes)) if job.rejections else job
    solved = solve_codes(share, take(positives, codes), resources._replace(checkpoints=folder))
    record = Record(shard, Path(prepared.path).name, prepared.record)
    write_archive(path, KIND, VERSION, record, Block(codes, solved, build_name()).parts())
    clear_checkpoints(folder)
    resources.progress.note(f"wrote {path}, with {len(codes):,} of the {positives.height:,} codes")


def find_prepared(shards: Sequence[ShardFile]) -> Archive:
    """The file beside the shards that they were solved from."""
    places = [shard.path.with_name(Path(shard.record.prepared).name) for shard in shards]
    for path in filter(Path.exists, places):
        if (prepared := open_prepared(path)).record == shards[0].record.digest:
            return prepared
    raise InputError.at(places[0], None, "merging needs this file of prepared text, as the shards had it, beside them")


def join_shards(shards: Sequence[ShardFile], X: Rows, n_codes: int, progress: Progress) -> Solved:
    blocks = [Block.from_archive(shard.archive) for shard in shards]
    if not np.array_equal(np.sort(np.concatenate([block.codes for block in blocks])), np.arange(n_codes)):
        raise InputError(
            "these shards are from builds of gofast that share out the codes differently: run all with one"
        )
    return join(blocks, X, progress)


def open_shards(names: Iterable[str | os.PathLike[str]]) -> list[ShardFile]:
    """Open a whole set of shards. A name is a shard's file, or the model that the shards were trained for.

    Raises InputError naming every shard that is missing, repeated or from another run.
    """
    files = [_open(path) for name in names for path in _files_of(name)]
    if not files:
        raise InputError("no shard has finished yet")
    if problems := list(_problems(files)):
        raise InputError(f"cannot merge these shards; {'; '.join(problems)}")
    return files


def _files_of(name: str | os.PathLike[str]) -> list[Path]:
    path = Path(name)
    shards = sorted(path.parent.glob(f"{glob.escape(path.name)}.shard-*-of-*"))
    # A shard that is still running, or was stopped, has only its folder of finished blocks.
    return [file for file in shards or [path] if not (file.suffix == FOLDER_SUFFIX and file.is_dir())]


def _open(path: Path) -> ShardFile:
    archive = Archive(path, KIND, VERSION)
    return ShardFile(path, msgspec.convert(archive.record, Record), archive)


def _problems(files: Sequence[ShardFile]) -> Iterator[str]:
    """The run that most of the files are from is taken to be the one that is meant."""
    (digest, total), _ = Counter((file.record.digest, file.record.shard.total) for file in files).most_common(1)[0]
    copies: dict[int, list[Path]] = defaultdict(list)
    other_data, other_split = [], []
    for path, record, _ in files:
        if record.digest != digest:
            other_data.append(path)
        elif record.shard.total != total:
            other_split.append(path)
        else:
            copies[record.shard.number].append(path)
    if other_data:
        yield f"mismatched, from other data or settings than {copies[min(copies)][0]}: {_some_of(other_data)}"
    if other_split:
        yield f"mismatched, not from a split into {total}: {_some_of(other_split)}"
    if repeated := sorted(number for number, paths in copies.items() if len(paths) > 1):
        yield f"repeated: {_ranges(repeated)} of {total} ({_some_of([p for n in repeated for p in copies[n]])})"
    if missing := [number for number in range(1, total + 1) if number not in copies]:
        yield f"missing: {_ranges(missing)} of {total}"


def _some_of(paths: Sequence[Path]) -> str:
    return ", ".join(map(str, paths[:8])) + (f" and {len(paths) - 8} more" if len(paths) > 8 else "")


def _ranges(numbers: Sequence[int]) -> str:
    """Such as 2,5-7: what Slurm's --array takes, to run them again."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
