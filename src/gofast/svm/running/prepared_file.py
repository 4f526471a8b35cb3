"""The file of prepared text that a job array shares: it is written once, and read by each shard and by the merge."""

import fcntl
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from gofast.core.errors import InputError
from gofast.core.progress import Progress
from gofast.io.archive import Archive, Part, write_archive
from gofast.io.reading import list_files
from gofast.svm.running.checkpoints import digest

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


def prepare_once(path: Path, prepare: Callable[[], Mapping[str, Part]], progress: Progress) -> None:
    """The first process to get here prepares the text. The others wait, and take over if it dies."""
    if not path.exists():
        with _locked(path.with_name(f".{path.name}.lock")):
            if not path.exists():
                parts = prepare()
                write_archive(path, KIND, VERSION, digest(*parts.values()), parts)
                progress.note(f"prepared the text in {path}")
                return
    progress.note(f"using the text prepared in {path}")


def open_prepared(path: Path) -> Archive:
    """Its record is the digest of its content."""
    return Archive(path, KIND, VERSION)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    with path.open("a") as file:
        with suppress(OSError):  # Where the file system has no locks, shards may repeat the work, to the same end.
            fcntl.flock(file, fcntl.LOCK_EX)
        try:
            yield
        finally:
            path.unlink(missing_ok=True)
