"""RIS, from reference managers and literature databases. Its keywords are not read as codes."""

import re
from collections import defaultdict
from collections.abc import Iterator

from gofast.corpus.dates import parse_date
from gofast.corpus.document import Document
from gofast.corpus.formats.context import Context
from gofast.reading import RECORD_LIMIT, TOO_LONG, Source, as_pmid, tidy

Record = dict[str, list[str]]

_TAGGED = re.compile(r"\ufeff?([A-Z][A-Z0-9])\s\s[-–](?:\s|$)")
# Copying through a web page leaves one space. In other files "T2 - weighted" is the rest of a sentence.
_LOOSELY_TAGGED = re.compile(r"\ufeff?([A-Z][A-Z0-9])\s\s?[-–](?:\s|$)")
_FROM_PUBMED = re.compile(r"pubmed(?! central)|medline|nlm")
_MAY_NAME_PMID = ("AN", "UR", "L2", "U2", "C2", "C3", "M1", "N1")
# Only at a value's start: further in, notes and lists of references name other papers.
_NAMED_PMID = re.compile(
    r"(?:PMID:? *|PUBMED |\S*pubmed\.ncbi\.nlm\.nih\.gov/|\S*ncbi\.nlm\.nih\.gov/pubmed/)(\d{1,9})\b"
)


def recognises(source: Source) -> bool:
    return re.search(r"(?m)^TY  ?- ?\w*[ \t]*\n+[A-Z][A-Z0-9]  ?-", source.head[:4096]) is not None


def read(source: Source, context: Context) -> Iterator[Document]:
    for number, record in enumerate(_records(source), 1):
        dates = [parse_date(_first(record, tag)) for tag in ("PY", "Y1", "DA")]
        year = next((year for year, _ in dates if year), None)
        dates.append(parse_date(f"{year} {_first(record, 'DA')}"))  # EndNote's DA has only the month and day.
        yield Document(
            _identify(record) or f"{context.id_prefix}record{number}",
            _first(record, "TI", "T1", "CT", "BT"),
            tidy(" ".join(record.get("AB", []))) or tidy(" ".join(record.get("N2", []))),
            year,
            date=next((date for dated_year, date in dates if date and dated_year == year), None),
            journal=_first(record, "J2", "JA", "JO", "JF", "T2") or None,
        )


def _records(source: Source) -> Iterator[Record]:
    record: Record = defaultdict(list)
    parts: list[str] = []  # Of the value being read.
    tag, start, length = "", 0, 0
    pattern = _LOOSELY_TAGGED if re.search("(?m)^TY - ", source.head) else _TAGGED
    for number, line in enumerate(source.lines(), 1):
        tagged = pattern.match(line)
        length += len(line)
        if length > RECORD_LIMIT:
            raise source.error(start, TOO_LONG)
        if not tagged:
            parts.append(line)
            continue
        if tag:
            record[tag].append(" ".join(parts))
        tag, parts = tagged[1], [line[tagged.end() :]]
        if tag in ("TY", "ER") and record:
            yield record
            record = defaultdict(list)
        if tag == "ER":
            tag = ""
        elif not record:
            start, length = number, 0
    if tag:
        raise source.error(start, "the last record has no ER line: the file is cut off")


def _first(record: Record, *tags: str) -> str:
    return next(filter(None, (tidy(value) for tag in tags for value in record.get(tag, []))), "")


def _identify(record: Record) -> str:
    """The PMID, or else the DOI or the database's id. No other number may pass for a PMID."""
    if name := _pmid(record) or _first(record, "DO"):
        return name
    name = _first(record, "AN", "ID")
    return f"{_first(record, 'DB', 'DP') or 'ID'}:{name}" if as_pmid(name) else name


def _pmid(record: Record) -> str | None:
    """RIS has no tag for it, so each exporter has chosen its own."""
    database = _first(record, "DB", "DP").lower()
    link = _first(record, "UR")
    tags = ["PM"]
    if "embase.com" in link:
        tags += ["C5"]
    elif "scopus" in database:
        tags += ["C2"]
    elif database.startswith("ovid medline"):
        tags += ["AN", "ID"]
    elif not database or _FROM_PUBMED.search(database):
        tags += ["AN"]
    if pmid := next(filter(None, (as_pmid(_first(record, tag)) for tag in tags)), None):
        return pmid
    values = (value.strip() for tag in _MAY_NAME_PMID for value in record.get(tag, []))
    return next((found[1] for value in values if (found := _NAMED_PMID.match(value))), None)
