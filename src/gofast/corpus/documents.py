"""Reading documents from any mix of files."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from gofast.core.document import Document, batches
from gofast.core.errors import InputError
from gofast.core.progress import SILENT, Progress
from gofast.core.threads import chain_ahead, thread_count
from gofast.corpus.formats import FROM_PUBMED, OF_CITATIONS, Format, format_of, plain, pmids, pubmed
from gofast.corpus.formats.context import Context, Count, summary
from gofast.corpus.formats.fields import name_missing_text
from gofast.corpus.repeats import Repeats
from gofast.corpus.updates import Updates, in_release_order
from gofast.io.reading import Input, PassedOver, PathName, list_files, open_source, rereadable

MAX_READERS = 4  # Each holds a file's documents, and more would only wait for the one thread that makes objects.
_READ_AT_ONCE = 256  # Documents: few enough to be still in the processor's cache when they are checked for repeats.

Batch = tuple[Format, list[Document]]


def read_documents(
    paths: PathName | Iterable[PathName],
    *,
    human_indexed: bool = False,
    skip_retracted: bool = False,
    threads: int | None = None,
    progress: Progress = SILENT,
) -> Iterator[Document]:
    """Stream the documents of files, folders or standard input ("-"), in order, in bounded memory.

    Format and compression are recognised by content. PubMed's update files are applied to the files before them, and
    a list of PMIDs is fetched. `human_indexed` removes the headings that PubMed's XML marks as a machine's, and
    `skip_retracted` leaves out the papers that PubMed marks as retracted. A document with no id is named by
    its file and number, such as `new.tsv:3`. What was left unread, such as a sheet of another layout, is named
    in a GofastWarning at the end.

    Raises InputError, with the file and place, for input that is malformed or cut off, and if there are no documents.
    """
    files = plain.without_subject_files(list_files(paths))
    if not files:
        raise InputError("no files were given, so there are no documents")
    return _read(files, Context(human_indexed, skip_retracted, thread_count(threads), progress))


def _read(files: list[str], settings: Context) -> Iterator[Document]:
    counts: list[Counter[Count]] = [Counter()]
    repeats = Repeats()
    passed_over = PassedOver()
    total = 0
    with (
        rereadable(files) as inputs,
        closing(_batches(in_release_order(inputs), settings, counts, passed_over)) as stream,
    ):
        for kind, batch in stream:
            documents = repeats.without(batch, kind in FROM_PUBMED)
            counts[0][Count.REPEATED] += len(batch) - len(documents)
            total += len(documents)
            counts[0][Count.KEPT_MACHINE_INDEXED] += sum([document.machine_indexed for document in documents])
            counts[0][Count.KEPT_RETRACTED] += sum([document.retracted for document in documents])
            yield from documents
    changes = summary(sum(counts, Counter[Count]()))
    if not total:
        where = inputs[0].name + (f" and {len(inputs) - 1:,} more" if inputs[1:] else "")
        raise InputError.at(where, None, "there are no documents" + (f" left ({changes})" if changes else ""))
    if changes:
        settings.progress.note(f"read {total:,} document{'s' * (total != 1)}; {changes}")
    passed_over.warn()
    repeats.warn()


def _batches(
    inputs: Sequence[Input], settings: Context, counts: list[Counter[Count]], passed_over: PassedOver
) -> Generator[Batch, None, None]:
    if len(inputs) == 1:
        yield from _read_file(inputs[0], replace(settings, is_alone=True, counts=counts[0]), passed_over)
        return
    readers = min(settings.threads, MAX_READERS)
    from_pubmed = dict.fromkeys(filter(_is_pubmed, inputs))
    updates = Updates(list(from_pubmed), readers, settings.progress) if len(from_pubmed) > 1 else None

    def stream(given: Input) -> Generator[Batch, None, None]:
        overruled = updates.judge(given) if updates and given in from_pubmed else None
        context = replace(settings, threads=1, overruled=overruled, counts=Counter())
        yield from _read_file(given, context, passed_over)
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


def _read_file(given: Input, context: Context, passed_over: PassedOver) -> Generator[Batch, None, None]:
    with open_source(given.path, given.name, passed_over) as source:
        kind = format_of(source)
        context = replace(context, id_prefix=f"{Path(source.name).name}:")
        has_titles = has_abstracts = False
        for batch in batches(kind.read(source, context), _READ_AT_ONCE):
            has_titles = has_titles or any(document.title for document in batch)
            has_abstracts = has_abstracts or any(document.abstract for document in batch)
            yield kind, batch
        if kind in OF_CITATIONS:
            name_missing_text(source, has_titles, has_abstracts)
        if context.human_indexed and kind not in (pubmed, pmids) and not context.counts[Count.MACHINE_INDEXED]:
            source.pass_over("all headings are kept: only PubMed's XML says which headings a machine assigned")
        if context.skip_retracted and kind not in FROM_PUBMED and not context.counts[Count.RETRACTED]:
            source.pass_over("all papers are kept: only PubMed's own records say which papers are retracted")
