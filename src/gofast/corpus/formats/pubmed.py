"""PubMed's XML: baseline and update files, and the replies of E-utilities."""

from collections.abc import Iterator
from itertools import islice

from gofast import _core
from gofast.core.document import Document
from gofast.corpus.formats.context import Context, Count
from gofast.corpus.formats.native_parser import as_document, parse
from gofast.corpus.pmid_set import PmidSet
from gofast.io.reading import RECORD_LIMIT, Source

# A record can overrule an earlier one in its own file, so this many are held back: more than a file of NLM's has.
WINDOW = 50_000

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


def _release(held: Held, context: Context) -> Iterator[Document]:
    for _, outcome in held.values():
        if isinstance(outcome, Document):
            yield outcome
        elif outcome:
            context.counts[outcome] += 1


_TOO_LATE = (
    f"PMID {{pmid}} is revised or deleted more than {WINDOW:,} records after it first came: "
    "give the files one by one, not joined into one"
)
