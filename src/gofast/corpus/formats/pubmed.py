"""PubMed's XML: baseline and update files, and the replies of E-utilities."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from typing import TYPE_CHECKING

from gofast import _core
from gofast.core.document import Document
from gofast.core.threads import chain_ahead, stop_if_abandoned
from gofast.corpus.citation_text import own_text
from gofast.corpus.dates import parse_date
from gofast.corpus.formats.context import Context, Count
from gofast.corpus.pmid_set import PmidSet
from gofast.io.reading import NOT_UTF8, RECORD_LIMIT, Source

if TYPE_CHECKING:
    from gofast._core.formats import MedlineParser, PubmedParser, PubmedRecord

# A record can overrule an earlier one in its own file, so this many are held back: more than a file of NLM's has.
WINDOW = 50_000
_TOO_LATE = (
    f"PMID {{pmid}} is revised or deleted more than {WINDOW:,} records after it first came: "
    "give the files one by one, not joined into one"
)

# What is known of a PMID: its highest version, and the document or the reason why there is none.
Held = dict[int, tuple[int, Document | Count | None]]


def recognises(source: Source) -> bool:
    return source.xml_root in ("PubmedArticleSet", "PubmedArticle", "PubmedBookArticle")


def read(source: Source, context: Context) -> Iterator[Document]:
    held: Held = {}
    released = PmidSet()
    parser = _core.formats.PubmedParser(RECORD_LIMIT, human_indexed=context.human_indexed)
    for records in parse(source, parser, context.threads):
        for record in records:
            pmid, version, deleted, retracted, by_machine = record[:5]
            if pmid in held:
                earlier_version, earlier = held[pmid]
                if earlier is not None:
                    context.counts[Count.DELETED if deleted and version >= earlier_version else Count.REVISED] += 1
                if version < earlier_version:
                    continue
            elif pmid in released:
                raise source.error(None, _TOO_LATE.format(pmid=pmid))
            if deleted:
                held[pmid] = version, None
            elif reason := context.overruled and context.overruled(pmid, version):
                held[pmid] = version, reason
            elif retracted and context.skip_retracted:
                held[pmid] = version, Count.RETRACTED
            else:
                if by_machine and context.human_indexed:
                    context.counts[Count.MACHINE_INDEXED] += 1
                held[pmid] = version, as_document(record, context.human_indexed)
        if len(held) > WINDOW * 1.1:
            oldest = {pmid: held.pop(pmid) for pmid in list(islice(held, len(held) - WINDOW))}
            for pmid in oldest:
                released.add(pmid)
            yield from _release(oldest, context)
    yield from _release(held, context)


def mentions(source: Source) -> Iterator[tuple[int, int, bool]]:
    """Yield only each record's PMID, its version, and whether it is a deletion."""
    for records in parse(source, _core.formats.PubmedParser(RECORD_LIMIT, ids_only=True)):
        yield from (record[:3] for record in records)


def as_document(record: PubmedRecord, human_indexed: bool = False) -> Document:
    """With `human_indexed`, the parser has already left out the headings that a machine assigned."""
    pmid, _, _, retracted, by_machine, title, abstract, when, journal, codes, major, chemicals, doi = record
    title, abstract = own_text(title, abstract)
    year, date = parse_date(when)
    name, own_doi, by_machine = str(pmid), doi.lower() or None, by_machine and not human_indexed
    return Document(
        name, title, abstract, year, codes, date, journal, major, chemicals, own_doi, (), by_machine, retracted, name
    )


def parse(source: Source, parser: PubmedParser | MedlineParser, threads: int = 1) -> Iterator[list[PubmedRecord]]:
    """Feed the source to the native parser of XML or of MEDLINE text, and yield each block's records."""
    blocks = source.utf8_blocks()
    if threads > 1 and source.is_file:
        blocks = chain_ahead([blocks], 1)  # Decompressing takes half as long as parsing.
    try:
        with closing(blocks):
            for block in chain(blocks, [b""]):
                stop_if_abandoned()
                yield parser.feed(block)
    except SyntaxError as error:
        raise source.error(error.lineno, error.msg) from None
    except UnicodeDecodeError as error:
        before = error.object[max(0, error.start - 30) : error.end].decode(errors="replace")
        raise source.error(None, f"after {before!r}, {NOT_UTF8}") from None


def _release(held: Held, context: Context) -> Iterator[Document]:
    for _, outcome in held.values():
        if isinstance(outcome, Document):
            yield outcome
        elif outcome:
            context.counts[outcome] += 1
