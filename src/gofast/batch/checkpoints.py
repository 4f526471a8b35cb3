"""Finished blocks, kept as files so that a run that was stopped can go on."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import numpy as np

import gofast
from gofast.archive import Archive, write_archive
from gofast.batch.blocks import Block, Job
from gofast.errors import InputError
from gofast.progress import Progress
from gofast.sparse import Rows

KIND, VERSION, SUFFIX = "block of codes", 1, ".gofast-block"


def fingerprint(job: Job, positives: Rows) -> str:
    """A digest of everything that a solution depends on."""
    digest = hashlib.sha256(repr((gofast.__version__, VERSION, job.settings)).encode())
    for field in (*job.X, *positives, () if job.tuning_documents is None else job.tuning_documents):
        array = np.ascontiguousarray(field)
        digest.update(repr(array.shape).encode())
        digest.update(array.data)
    return digest.hexdigest()[:32]


class Checkpoints:
    """One job's blocks in a folder. Their names hold its fingerprint, so no other job's are ever read."""

    def __init__(self, folder: str | os.PathLike[str], job: Job, positives: Rows) -> None:
        self._folder = Path(folder)
        self._fingerprint = fingerprint(job, positives)
        self._n_codes = positives.height

    def keep(self, block: Block) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        path = self._folder / f"{self._fingerprint}-{block.codes[0]}{SUFFIX}"
        write_archive(path, KIND, VERSION, None, block.parts())

    def finished(self, progress: Progress) -> list[Block]:
        """The blocks that are whole, with no code twice."""
        blocks, seen = [], np.zeros(self._n_codes, bool)
        paths = sorted(self._folder.glob(f"{self._fingerprint}-*{SUFFIX}"))
        for path in paths:
            try:
                block = Block.from_archive(Archive(path, KIND, VERSION))
            except InputError:
                progress.note(f"{path} is damaged: its codes will be solved again")
                continue
            if not seen[
                block.codes
            ].any():  # Two runs at once, on different numbers of threads, cut blocks that overlap.
                seen[block.codes] = True
                blocks.append(block)
        if blocks:
            progress.note(f"Resuming: {seen.sum():,} of {len(seen):,} codes are already solved in {self._folder}")
        elif not paths and any(self._folder.glob(f"*{SUFFIX}")):
            progress.note(f"Starting afresh: the blocks in {self._folder} are for other data or settings")
        return blocks


def clear_checkpoints(folder: str | os.PathLike[str]) -> None:
    """Delete the blocks in a folder, half-written ones too, and the folder itself unless it holds anything else."""
    for path in Path(folder).glob(f"*{SUFFIX}*"):
        path.unlink(missing_ok=True)
    with suppress(OSError):
        Path(folder).rmdir()
