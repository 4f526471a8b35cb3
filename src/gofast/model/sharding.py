"""Training as a job array: the text is prepared once, each shard solves its codes, and a merge finishes the model."""

import fcntl
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from gofast.core.build_id import build_name
from gofast.core.errors import InputError
from gofast.core.index import take
from gofast.core.progress import Progress
from gofast.io.archive import Archive, write_archive
from gofast.io.reading import list_files
from gofast.model.model import Model
from gofast.model.prepared import Prepared
from gofast.model.solving import Resources, solve
from gofast.model.training import finish
from gofast.svm.running import checkpoints_of, clear_checkpoints
from gofast.svm.running.blocks import Block, join
from gofast.svm.running.checkpoints import digest
from gofast.svm.running.shards import Record, Shard, ShardFile, write_shard

KIND, VERSION = "set of prepared documents", 2


def prepared_path(model: str, inputs: Iterable[str], options: Mapping[str, object]) -> Path:
    """Where the shards of this model find their prepared text. Any change to an input or an option moves it.

    It goes by the files' sizes and times, so that a thousand shards need not each read all of MEDLINE to find it.
    """
    stamps = []
    for name in list_files(inputs):
        if name == "-" or not Path(name).is_file():
            raise InputError.at(name, None, "shards cannot share a pipe: save it as a file")
        beside = (Path(name).with_suffix(suffix) for suffix in (".tsv", ".key") if name.lower().endswith(".txt"))
        for path in (Path(name), *filter(Path.is_file, beside)):  # A plain text takes its codes from a file beside it.
            status = path.stat()
            stamps.append((str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    key = digest(repr((stamps, sorted(options.items()))).encode(errors="backslashreplace"))
    return Path(model).with_name(f"gofast-{key[:16]}.prepared")


def prepare_once(path: Path, prepare: Callable[[], Prepared], progress: Progress) -> None:
    """The first process to get here prepares the text. The others wait, and take over if it dies."""
    if not path.exists():
        with _locked(path.with_name(f".{path.name}.lock")):
            if not path.exists():
                parts = prepare().parts()
                write_archive(path, KIND, VERSION, digest(*parts.values()), parts)
                progress.note(f"prepared the text in {path}")
                return
    progress.note(f"using the text prepared in {path}")


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    with path.open("a") as file:
        with suppress(OSError):  # Where the file system has no locks, shards may repeat the work, to the same end.
            fcntl.flock(file, fcntl.LOCK_EX)
        try:
            yield
        finally:
            path.unlink(missing_ok=True)


def train_shard(prepared_file: Path, shard: Shard, model: str, threads: int | None, progress: Progress) -> None:
    archive = Archive(prepared_file, KIND, VERSION)
    prepared = Prepared.from_archive(archive)
    codes, path = shard.codes(prepared.positives), shard.path(model)
    folder = checkpoints_of(path)
    positives, rejections = take(prepared.positives, codes), prepared.rejections.of_codes(codes)
    solved = solve(prepared.X, positives, rejections, prepared.settings, Resources(threads, progress, folder))
    write_shard(path, Record(shard, prepared_file.name, archive.record), Block(codes, solved, build_name()))
    clear_checkpoints(folder)
    progress.note(f"wrote {path}, with {len(codes):,} of the {len(prepared.codes):,} codes")


def find_prepared(shards: Sequence[ShardFile]) -> Path:
    """The file beside the shards that they were solved from."""
    places = [shard.path.with_name(Path(shard.record.prepared).name) for shard in shards]
    for path in filter(Path.exists, places):
        if Archive(path, KIND, VERSION).record == shards[0].record.digest:
            return path
    raise InputError.at(places[0], None, "merging needs this file of prepared text, as the shards had it, beside them")


def merge(prepared_file: Path, shards: Sequence[ShardFile], resources: Resources) -> Model:
    prepared = Prepared.from_archive(Archive(prepared_file, KIND, VERSION))
    blocks = [Block.from_archive(shard.archive) for shard in shards]
    if not np.array_equal(np.sort(np.concatenate([block.codes for block in blocks])), np.arange(len(prepared.codes))):
        raise InputError(
            "these shards are from builds of gofast that share out the codes differently: run all with one"
        )
    return finish(prepared, join(blocks, prepared.X.width, prepared.X.height, resources.progress), resources)
