"""Finished blocks, kept as files so that a run that was stopped can go on."""

import hashlib
import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

import gofast
from gofast.core.errors import InputError
from gofast.core.progress import Progress
from gofast.core.sparse import Rows
from gofast.io.archive import Archive, Part, write_archive
from gofast.svm.running.blocks import Block, Job

KIND, VERSION, SUFFIX = "block of codes", 1, ".gofast-block"
FOLDER_SUFFIX = ".blocks"


def digest(*parts: Part) -> str:
    """A name for this content, under this version of gofast."""
    hashed = hashlib.sha256(gofast.__version__.encode())
    for part in parts:
        for field in part if isinstance(part, Rows) else [part]:
            content = memoryview(field) if isinstance(field, bytes) else np.ascontiguousarray(field).data
            hashed.update(repr(content.shape).encode())
            hashed.update(content)
    return hashed.hexdigest()[:32]


class Checkpoints:
    """One job's blocks in a folder, which it may share with jobs of other names.

    A solution depends on the job, whose digest is in the blocks' names, and on the build, which each block records.
    """

    def __init__(self, folder: str | os.PathLike[str], job: Job, positives: Rows) -> None:
        self._folder, self._name, self._n_codes = Path(folder), job.name.replace(" ", "-"), positives.height
        tuning = b"all" if job.tuning_documents is None else job.tuning_documents
        rejected = [job.rejections.codes] if job.rejections else []
        self._digest = digest(job.X, positives, repr((job.settings, job.selection)).encode(), tuning, *rejected)

    def keep(self, block: Block) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        path = self._folder / f"{self._name}-{self._digest}-{block.codes[0]}{SUFFIX}"
        write_archive(path, KIND, VERSION, None, block.parts(), durable=False)

    def finished(self, builds: Collection[str], progress: Progress) -> list[Block]:
        """The blocks that one of these builds solved, with no code twice."""
        whole = list(self._whole(progress))
        blocks, seen = [], np.zeros(self._n_codes, bool)
        for block in whole:
            # Two runs at once, on different numbers of threads, cut blocks that overlap.
            if block.build in builds and not seen[block.codes].any():
                seen[block.codes] = True
                blocks.append(block)
        if blocks:
            progress.note(f"resuming: {seen.sum():,} of {len(seen):,} codes are already solved in {self._folder}")
        elif whole:
            progress.note(f"starting afresh: the blocks in {self._folder} are from another build, {whole[0].build}")
        elif any(self._digest not in path.name for path in self._folder.glob(f"{self._name}-*{SUFFIX}")):
            progress.note(f"starting afresh: the blocks in {self._folder} are for other data or settings")
        return blocks

    def _whole(self, progress: Progress) -> Iterator[Block]:
        for path in sorted(self._folder.glob(f"{self._name}-{self._digest}-*{SUFFIX}")):
            try:
                yield Block.from_archive(Archive(path, KIND, VERSION))
            except InputError:
                progress.note(f"{path} is damaged: its codes will be solved again")


def checkpoints_of(output: str | os.PathLike[str]) -> Path | None:
    """The folder for the blocks of a run that writes this file. A pipe or a device has none."""
    path = Path(output)
    if path.exists() and not path.is_file():
        return None
    return Path(f"{path.resolve() if path.is_symlink() else path}{FOLDER_SUFFIX}")


def clear_checkpoints(folder: str | os.PathLike[str] | None) -> None:
    """Delete the blocks in a folder, half-written ones too, and the folder itself unless it holds anything else."""
    if folder is None:
        return
    for path in (*Path(folder).glob(f"*{SUFFIX}"), *Path(folder).glob(".*.partial")):
        path.unlink(missing_ok=True)
    with suppress(OSError):
        Path(folder).rmdir()
