"""Reading documents from any mix of files."""

import warnings
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from gofast.corpus._repeats import Repeats
from gofast.corpus.ahead import chain_ahead
from gofast.corpus.document import Document, batches
from gofast.corpus.formats import FROM_PUBMED, Format, format_of, plain, pmids, pubmed
from gofast.corpus.formats.context import Context, Count, summary
from gofast.corpus.updates import Updates, in_release_order
from gofast.errors import GofastWarning, InputError
from gofast.progress import SILENT, Progress
from gofast.reading import Input, PathName, list_files, rereadable
from gofast.threads import thread_count

MAX_READERS = 4  # Each holds a file's documents, and more would only wait for the one thread that makes objects.
_READ_AT_ONCE = 256  # Documents: few enough to be still in the processor's cache when they are checked for repeats.

Batch = tuple[Format, list[Document]]


def read_documents(
    paths: PathName | Iterable[PathName],
    *,
    human_indexed: bool = False,
    skip_retracted: bool = False,
    name_files: bool = False,
    threads: int | None = None,
    progress: Progress = SILENT,
) -> Iterator[Document]:
    """Stream the documents of files, folders or standard input ("-"), in order, in bounded memory.

    Format and compression are recognised by content. PubMed's update files are applied to the files before them, and
    a list of PMIDs is fetched. `human_indexed` removes the headings that PubMed's XML marks as a machine's, and
    `skip_retracted` leaves out the papers that PubMed marks as retracted. A document with no id gets its number,
    such as `3`; with several files or `name_files`, that is `new.tsv:3`.

    Raises InputError, with the file and place, for input that is malformed or cut off, and if there are no documents.
    """
    files = plain.without_subject_files(list_files(paths))
    if not files:
        raise InputError("no files were given, so there are no documents")
    return _read(files, Context(human_indexed, skip_retracted, thread_count(threads), progress), name_files)


def id_prefix(file: str) -> str:
    """What goes before the number of a document that has no id, to say which file it is from."""
    return f"{Path(file).name}:"


def _read(files: list[str], settings: Context, name_files: bool) -> Iterator[Document]:
    counts: list[Counter[Count]] = [Counter()]
    repeats = Repeats(counts[0])
    total = 0
    with (
        rereadable(files) as inputs,
        closing(_batches(in_release_order(inputs), settings, counts, name_files)) as stream,
    ):
        for kind, batch in stream:
            documents = repeats.without(batch, kind in FROM_PUBMED)
            total += len(documents)
            yield from documents
    changes = summary(sum(counts, Counter[Count]()))
    if not total:
        where = inputs[0].name + (f" and {len(inputs) - 1:,} more" if inputs[1:] else "")
        raise InputError.at(where, None, "there are no documents" + (f" left ({changes})" if changes else ""))
    if changes:
        settings.progress.note(f"read {total:,} document{'s' * (total != 1)}; {changes}")
    repeats.warn()


def _batches(
    inputs: Sequence[Input], settings: Context, counts: list[Counter[Count]], name_files: bool
) -> Generator[Batch, None, None]:
    if len(inputs) == 1:
        prefix = id_prefix(inputs[0].name) if name_files else ""
        yield from _read_file(inputs[0], replace(settings, id_prefix=prefix, counts=counts[0]))
        return
    readers = min(settings.threads, MAX_READERS)
    from_pubmed = dict.fromkeys(filter(_is_pubmed, inputs))
    updates = Updates(list(from_pubmed), readers, settings.progress) if len(from_pubmed) > 1 else None

    def stream(given: Input) -> Generator[Batch, None, None]:
        overruled = updates.judge(given) if updates and given in from_pubmed else None
        context = replace(settings, threads=1, id_prefix=id_prefix(given.name), overruled=overruled, counts=Counter())
        yield from _read_file(given, context)
        if context.counts:
            counts.append(context.counts)

    # Threads pay only for PubMed's XML, which is decompressed and parsed without the GIL.
    for parallel, group in groupby(inputs, from_pubmed.__contains__):
        if parallel and readers > 1:
            yield from chain_ahead(map(stream, group), readers)
        else:
            for given in group:
                yield from stream(given)


def _is_pubmed(given: Input) -> bool:
    with given.open() as source:
        return pubmed.recognises(source)


def _read_file(given: Input, context: Context) -> Generator[Batch, None, None]:
    with given.open() as source:
        kind = format_of(source)
        if context.human_indexed and kind not in (pubmed, pmids):
            _warn("only PubMed's XML says which headings a machine assigned: other formats' are all kept")
        if context.skip_retracted and kind not in FROM_PUBMED:
            _warn("only PubMed's own records say which papers are retracted: other formats' are all kept")
        for batch in batches(kind.read(source, context), _READ_AT_ONCE):
            yield kind, batch


def _warn(message: str) -> None:
    warnings.warn(message, GofastWarning, stacklevel=2)
