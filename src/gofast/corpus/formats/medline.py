"""MEDLINE text: .nbib files, and what PubMed saves as its "PubMed" format. Its headings are names, not ids."""

import re
from collections.abc import Iterator
from functools import lru_cache

from gofast.corpus.dates import parse_date
from gofast.corpus.document import Document
from gofast.corpus.formats.context import Context, Count
from gofast.corpus.formats.sections import without_labels
from gofast.reading import RECORD_LIMIT, TOO_LONG, Source, as_pmid, tidy

_START = "\nPMID-"
_HEADING = re.compile(r"\nMH  - *([^\n]*)")
_CHEMICAL = re.compile(r"\nRN  -[^(\n]*\(([^\n]*)\)")
_FIELD = re.compile(r"\n(TI  |AB  |DP  |TA  |SO  |BTI |TT  |OAB |OABL|RIN )- *([^\n]*)")
_STRAY_LINE = re.compile(r"\n(?![A-Z][A-Z0-9 ][A-Z0-9 ][A-Z0-9 ]-|[ \t\n]|\Z)")


def recognises(source: Source) -> bool:
    return re.search(r"(?m)^PMID- ?.*\n[A-Z][A-Z0-9 ]{3}-", source.head[:4096]) is not None


def read(source: Source, context: Context) -> Iterator[Document]:
    line, whole, sourced = 1, True, False
    for line, record in _records(source):
        if stray := _STRAY_LINE.search(record):
            place = line + record.count("\n", 0, stray.end())
            raise source.error(place, "expected a tag such as `TI  - `, or an indented line; is the file cut off?")
        record = record.replace("\n      ", " ")
        if "\n " in record or "\n\t" in record:
            record = re.sub(r"\n[ \t]+", " ", record)
        pmid = as_pmid(record[: record.find("\n")].strip() if "\n" in record else record.strip())
        if not pmid:
            raise source.error(line, "a PMID must be a number of up to nine digits")
        fields = dict(reversed(_FIELD.findall(record)))
        # The format has no end mark, but PubMed ends every article with its source.
        whole = "SO  " in fields or "BTI " in fields or not sourced
        sourced = "SO  " in fields
        if context.skip_retracted and ("RIN " in fields or "\nPT  - Retracted Publication" in record):
            context.counts[Count.RETRACTED] += 1
        else:
            yield _document(pmid, fields, record)
    if not whole:
        raise source.error(line, "the last record has no SO line, unlike the one before: the file is cut off")


def _records(source: Source) -> Iterator[tuple[int, str]]:
    """Yield each record's line, and its text after `PMID-`."""
    line, rest, started = 0, "\n", False
    for block in source.text_blocks():
        *records, rest = (rest + block).split(_START)
        for record in records:
            if started:
                yield line, record
            line, started = line + record.count("\n") + 1, True
        if len(rest) > RECORD_LIMIT:
            raise source.error(line, TOO_LONG)
    yield line, rest


def _document(pmid: str, fields: dict[str, str], record: str) -> Document:
    title = tidy(fields.get("TI  ", ""))
    if title in ("", "[Not Available]."):
        title = tidy(fields.get("BTI ") or fields.get("TT  ") or title)
    abstract = fields.get("AB  ") or (fields.get("OABL", "eng").startswith("eng") and fields.get("OAB ")) or ""
    headings = _HEADING.findall(record)
    year, date = parse_date(fields.get("DP  ", ""))
    return Document(
        pmid,
        title,
        without_labels(tidy(abstract)),
        year,
        tuple(dict.fromkeys(map(_descriptor, headings))),
        date,
        tidy(fields.get("TA  ", "")) or None,
        tuple(dict.fromkeys([_descriptor(heading) for heading in headings if "*" in heading])),
        tuple(map(tidy, _CHEMICAL.findall(record))),
    )


@lru_cache(maxsize=65536)
def _descriptor(heading: str) -> str:
    """The name in `*Liver/drug effects/*pathology`."""
    return tidy(heading.partition("/")[0]).lstrip("*")
