"""PubMed's XML: baseline and update files, and the replies of E-utilities."""

from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain, islice
from typing import TYPE_CHECKING

from gofast import _core
from gofast.corpus.ahead import chain_ahead
from gofast.corpus.dates import parse_date
from gofast.corpus.document import Document
from gofast.corpus.formats.context import Context, Count
from gofast.corpus.pmid_set import PmidSet
from gofast.reading import NOT_UTF8, RECORD_LIMIT, Source

if TYPE_CHECKING:
    from gofast._core.formats import PubmedRecord

# A record can overrule an earlier one in its own file, so this many are held back: more than a file of NLM's has.
WINDOW = 50_000

# What is known of a PMID: its highest version, and the document or the reason why there is none.
Held = dict[int, tuple[int, Document | Count | None]]


def recognises(source: Source) -> bool:
    return source.xml_root in ("PubmedArticleSet", "PubmedArticle", "PubmedBookArticle")


def read(source: Source, context: Context) -> Iterator[Document]:
    held: Held = {}
    released = PmidSet()
    for records in parse(source, threads=context.threads, human_indexed=context.human_indexed):
        for pmid, version, deleted, retracted, removed, title, abstract, when, journal, codes, major, names in records:
            if pmid in held:
                earlier_version, earlier = held[pmid]
                if earlier is not None:
                    context.counts[Count.DELETED if deleted and version >= earlier_version else Count.REVISED] += 1
                if version < earlier_version:
                    continue
            elif released and pmid in released:
                raise source.error(None, _TOO_LATE.format(pmid=pmid))
            if deleted:
                held[pmid] = version, None
            elif reason := context.overruled and context.overruled(pmid, version):
                held[pmid] = version, reason
            elif retracted and context.skip_retracted:
                held[pmid] = version, Count.RETRACTED
            else:
                if removed:
                    context.counts[Count.MACHINE_INDEXED] += 1
                year, date = parse_date(when)
                held[pmid] = version, Document(str(pmid), title, abstract, year, codes, date, journal, major, names)
        if len(held) > WINDOW * 1.1:
            oldest = {pmid: held.pop(pmid) for pmid in list(islice(held, len(held) - WINDOW))}
            for pmid in oldest:
                released.add(pmid)
            yield from _release(oldest, context)
    yield from _release(held, context)


def parse(source: Source, *, threads: int = 1, **options: bool) -> Iterator[list["PubmedRecord"]]:
    """Yield the native parser's records, a block's worth at a time."""
    parser = _core.formats.PubmedParser(RECORD_LIMIT, **options)
    blocks = _utf8_blocks(source)
    if threads > 1 and source.is_file:
        blocks = chain_ahead([blocks], 1)  # Decompressing takes about as long as parsing.
    try:
        with closing(blocks):
            yield from map(parser.feed, chain(blocks, [b""]))
    except SyntaxError as error:
        raise source.error(error.lineno, error.msg) from None
    except UnicodeDecodeError as error:
        context = error.object[max(0, error.start - 30) : error.end].decode(errors="replace")
        raise source.error(None, f"after {context!r}, {NOT_UTF8}") from None


def _utf8_blocks(source: Source) -> Generator[bytes, None, None]:
    yield from source.blocks() if source.is_utf8 else map(str.encode, source.text_blocks())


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
