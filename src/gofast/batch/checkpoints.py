"""Finished blocks, kept as files so that a run that was stopped can go on."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import numpy as np

import gofast
from gofast.archive import Archive, Part, write_archive
from gofast.batch.blocks import Block, Job
from gofast.errors import InputError
from gofast.progress import Progress
from gofast.sparse import Rows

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
    """One job's blocks in a folder. Their names hold a digest of all that a solution depends on."""

    def __init__(self, folder: str | os.PathLike[str], job: Job, positives: Rows) -> None:
        self._folder = Path(folder)
        tuning = b"all" if job.tuning_documents is None else job.tuning_documents
        self._digest = digest(job.X, positives, repr(job.settings).encode(), tuning)
        self._n_codes = positives.height

    def keep(self, block: Block) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        path = self._folder / f"{self._digest}-{block.codes[0]}{SUFFIX}"
        write_archive(path, KIND, VERSION, None, block.parts())

    def finished(self, progress: Progress) -> list[Block]:
        """The blocks that are whole, with no code twice."""
        blocks, seen = [], np.zeros(self._n_codes, bool)
        paths = sorted(self._folder.glob(f"{self._digest}-*{SUFFIX}"))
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
            progress.note(f"resuming: {seen.sum():,} of {len(seen):,} codes are already solved in {self._folder}")
        elif not paths and any(self._folder.glob(f"*{SUFFIX}")):
            progress.note(f"starting afresh: the blocks in {self._folder} are for other data or settings")
        return blocks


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
    for path in Path(folder).glob(f"*{SUFFIX}*"):
        path.unlink(missing_ok=True)
    with suppress(OSError):
        Path(folder).rmdir()
