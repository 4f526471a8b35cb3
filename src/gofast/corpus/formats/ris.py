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
_NAMED_PMID = re.compile(r"(?:PMID:? *|pubmed\.ncbi\.nlm\.nih\.gov/|ncbi\.nlm\.nih\.gov/pubmed/)(\d{1,9})\b")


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
    """The PMID, which has no tag of its own, or else the DOI or the database's id."""
    database = _first(record, "DB", "DP")
    origin = f"{database} {_first(record, 'DP')}".lower()
    accession = _first(record, "AN")
    numbers = [_first(record, "PM"), _first(record, "C2") if "scopus" in origin else ""]
    if not database or re.search("pubmed|medline|nlm", origin):
        numbers.append(accession)
    if pmid := next(filter(None, map(as_pmid, numbers)), None):
        return pmid
    if named := _NAMED_PMID.search(
        " ".join(value for tag in ("UR", "L2", "U2", "M1", "N1") for value in record.get(tag, []))
    ):
        return named[1]
    # Another database's number must not pass for a PMID.
    return _first(record, "DO") or (
        f"{database}:{accession}" if database and accession else accession or _first(record, "ID")
    )
