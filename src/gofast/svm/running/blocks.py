"""The unit of work: a block of codes, solved over one read-only matrix.

A code's model does not depend on how the codes are cut into blocks, but the time does.
"""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gofast.core.build_id import build_name
from gofast.core.progress import Progress
from gofast.core.sparse import Rows
from gofast.io.archive import Archive, Part
from gofast.svm import LinearModels, Solved, Solver, SolverSettings
from gofast.svm.rejections import Rejections
from gofast.svm.selected import SelectingSolver, Selection
from gofast.svm.solver import TEAM

Codes = NDArray[np.int64]

# The solver's lanes run part empty at the end of a block, so a smaller one wastes more; a larger one risks more work.
BLOCK_CODES = 1024
_LAST_PARTS = 4


class Block(NamedTuple):
    codes: Codes  # Which of all the codes these are.
    solved: Solved
    build: str  # The `build_name` of the process that solved it.

    def parts(self) -> dict[str, Part]:
        return {
            "weights": self.solved.models.rows,
            "intercepts": self.solved.models.intercepts,
            "codes": self.codes,
            "held_out": self.solved.held_out,
            "converged": self.solved.converged,
            "build": self.build.encode(),
        }

    @classmethod
    def from_archive(cls, archive: Archive) -> Self:
        models = LinearModels(archive.rows("weights"), archive.array("intercepts"))
        solved = Solved(models, archive.rows("held_out"), archive.array("converged"))
        # The shards of gofast 0.1.0 do not record their build.
        build = archive.array("build").tobytes().decode() if "build" in archive else "0.1.0"
        return cls(archive.array("codes"), solved, build)


@dataclass(eq=False)
class Job:
    """All that a block needs but its own positives. Each process that holds it packs the matrix once, on first use."""

    X: Rows
    settings: SolverSettings
    selection: Selection | None = None  # Gives each code only its own best words.
    tuning_documents: NDArray[np.bool_] | None = None  # Those whose held-out scores are wanted, if not all.
    rejections: Rejections | None = None  # X's last rows, which only the codes that they reject may learn from.
    name: str = "codes"  # What the progress bar and the checkpoints call it, such as "fold 2".

    def __post_init__(self) -> None:
        self._solver: Solver | SelectingSolver | None = None
        self._packing = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Job, tuple(getattr(self, field.name) for field in fields(self))

    def release(self) -> None:
        """Free the packed matrix."""
        self._solver = None

    def solve(self, codes: Codes, positives: Rows, advance: Callable[[int], None] | None = None) -> Block:
        """Solve one block, on one thread. `positives` has a row for each of its codes."""
        with self._packing:
            if self._solver is None:
                n_labelled = self.rejections.n_labelled if self.rejections else self.X.height
                self._solver = SelectingSolver(self.X, self.selection, n_labelled) if self.selection else Solver(self.X)
        wanted, omitted = self.tuning_documents, self.rejections.of_codes(codes).omitted() if self.rejections else None
        if isinstance(self._solver, SelectingSolver):
            solved = self._solver.solve(positives, self.settings, omitted, advance)
        else:
            estimate = wanted is None or bool(wanted.any())
            solved = self._solver.solve(
                positives, self.settings, omitted=omitted, estimate_held_out=estimate, threads=1, advance=advance
            )
        held_out = solved.held_out if wanted is None else solved.held_out.keep(wanted[solved.held_out.columns])
        return Block(codes, Solved(solved.models, held_out, solved.converged), build_name())


def deal(codes: Codes, positives: Rows, n_parts: int) -> list[Codes]:
    """Give the codes to the parts in turn, the commonest first, so that every part is about the same work.

    They go TEAM at a time, unless that would leave a part empty, since the solver takes common codes together.
    Codes with the same first document go side by side, since it solves equal ones once.
    """
    first_documents = np.append(positives.columns, np.int32(0))[positives.starts[codes]]
    order = codes[np.lexsort((first_documents, -np.diff(positives.starts)[codes]))]
    owners = np.arange(len(order)) // np.clip(len(order) // n_parts, 1, TEAM) % n_parts
    return [order[owners == part] for part in range(n_parts)]


def plan(codes: Codes, positives: Rows, workers: int) -> list[Codes]:
    """Blocks of equal work, the same number for every worker.

    Workers differ in speed, so the last round is cut finer: those that are ahead then take more of it.
    """
    blocks = deal(codes, positives, min(len(codes), workers * math.ceil(len(codes) / (workers * BLOCK_CODES))))
    if workers == 1:
        return blocks
    last = np.concatenate(blocks[-workers:])
    parts = math.ceil(_LAST_PARTS * len(last) / (workers * BLOCK_CODES))
    return blocks[:-workers] + deal(last, positives, min(len(last), workers * parts))


def join(blocks: Sequence[Block], X: Rows, progress: Progress) -> Solved:
    """Put the blocks' codes back in order."""
    if len(builds := sorted({block.build for block in blocks})) > 1:
        progress.note(
            f"the codes were solved by {' and by '.join(builds)}: the model agrees with a run on one machine within "
            "the solver's tolerance, but not to the bit"
        )
    codes = [block.codes for block in blocks]
    order = np.argsort(np.concatenate([np.empty(0, np.int64), *codes]), kind="stable")

    def joined(arrays: Sequence[NDArray[Any]], dtype: type) -> NDArray[Any]:
        return np.concatenate([np.empty(0, dtype), *arrays])

    def stacked(matrices: Sequence[Rows], width: int) -> Rows:
        rows = [matrix.row(number) for matrix in matrices for number in range(matrix.height)]
        return Rows.of_entries([rows[place] for place in order.tolist()], width)

    solved = [block.solved for block in blocks]
    return Solved(
        LinearModels(
            stacked([part.models.rows for part in solved], X.width),
            joined([part.models.intercepts for part in solved], np.float32)[order],
        ),
        stacked([part.held_out for part in solved], X.height),
        joined([part.converged for part in solved], np.bool_)[order],
    )
