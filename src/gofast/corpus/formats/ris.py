"""RIS, from reference managers and literature databases. Its keywords are not read as codes."""

import re
from collections.abc import Iterator
from functools import lru_cache

from gofast.core.document import Document
from gofast.corpus.citation_text import own_text
from gofast.corpus.dates import parse_date
from gofast.corpus.formats.context import Context
from gofast.io.reading import RECORD_LIMIT, TOO_LONG, Source, as_doi, as_pmid, tidy

_FROM_PUBMED = re.compile(r"pubmed(?! central)|medline|nlm")
_MAY_NAME_PMID = ("AN", "UR", "L2", "U1", "U2", "C2", "C3", "M1", "N1")
_TITLES, _JOURNALS = ("TI", "T1", "CT", "BT"), ("J2", "JA", "JO", "JF", "T2")
_TAGS = (*_TITLES, "AB", "N2", "PY", "Y1", "DA", *_JOURNALS, "DO", "DI", "L3", "M3", "DB", "DP", "ID", "PM", "C5")
# Only at a value's start: further in, notes and lists of references name other papers.
_NAMED_PMID = re.compile(
    r"""(?: PMID:?\ * | PUBMED\  | (?=\d+\ ?\[(?i:pmid)\]) | \S*?
          (?: pubmed\.ncbi\.nlm\.nih\.gov/ | ncbi\.nlm\.nih\.gov/pubmed/ | europepmc\.org/(?:abstract|article)/MED/
            | [?&]id=pmid: | ovidweb\.cgi\S*?&D=(?:med|mes|prem|pmnm)\w*&\S*?AN= ) )
        (\d{1,9})\b""",
    re.VERBOSE,
)


class Record(dict[str, list[str]]):
    """Each tag's values, as they are written. They are tidied when asked for, since most never are."""

    def all(self, tag: str) -> list[str]:
        """The tag's values that are not empty."""
        return list(filter(None, map(tidy, self[tag]))) if tag in self else []

    def first(self, *tags: str) -> str:
        """The first value of the first of the tags that has one, or the empty string."""
        for tag in tags:
            if tag in self:
                for value in self[tag]:
                    if tidied := tidy(value):
                        return tidied
        return ""


def recognises(source: Source) -> bool:
    if re.search(r"(?m)^TY  ?- ?[\w ]*\t*\n+[A-Z][A-Z0-9]  ?-", source.head[:4096]):
        return True
    return bool(re.match(r"\s*[A-Z][A-Z0-9]  ?- ", source.head) and re.search(r"\nER  ?-", source.head))


def read(source: Source, context: Context) -> Iterator[Document]:
    for number, record in enumerate(_records(source), 1):
        year, date = _published(record.first("PY"), record.first("Y1"), record.first("DA"))
        pmid = _pmid(record)
        yield Document(
            pmid or _other_id(record) or f"{context.id_prefix}record{number}",
            *own_text(record.first(*_TITLES), " ".join(record.all("AB") or record.all("N2"))),
            year,
            date=date,
            journal=record.first(*_JOURNALS) or None,
            doi=as_doi(record.first("DO", "DI", "L3", "M3")) or as_doi(record.first("UR")),
            pmid=pmid,
        )


@lru_cache(maxsize=16384)
def _published(*texts: str) -> tuple[int | None, str | None]:
    dates = list(map(parse_date, texts))
    year = next((year for year, _ in dates if year), None)
    dates.append(parse_date(f"{year} {texts[-1]}"))  # EndNote's DA has only the month and day.
    return year, next((date for dated_year, date in dates if date and dated_year == year), None)


def _other_id(record: Record) -> str:
    """The DOI, or else the database's id. A bare number gets a prefix, or it would pass for a PMID."""
    if name := record.first("DO"):
        return name
    name = record.first("AN", "ID")
    return f"{record.first('DB', 'DP') or 'ID'}:{name}" if as_pmid(name) else name


def _pmid(record: Record) -> str | None:
    """RIS has no tag for it, so each exporter has chosen its own."""
    database = record.first("DB", "DP").lower()
    link = record.first("UR")
    tags = ["PM"]
    if "embase.com" in link:
        tags += ["C5"]
    elif "scopus" in database:
        tags += ["C2"]
    elif database.startswith("ovid medline"):
        tags += ["AN", "ID"]
    elif not database or _FROM_PUBMED.search(database):
        tags += ["AN"]
    for tag in tags:
        if (value := record.first(tag)) and (pmid := as_pmid(value)):
            return pmid
    values = (value for tag in _MAY_NAME_PMID if tag in record for value in record.all(tag))
    return next((found[1] for value in values if (found := _NAMED_PMID.match(value))), None)


def _records(source: Source) -> Iterator[Record]:
    """Yield each record with the tags that are read. It ends at ER, or if that is missing, at the next one's TY."""
    # Copying through a web page leaves one space. In other files "T2 - weighted" is the rest of a sentence.
    spaces = "{1,2}" if re.search(r"(?m)^(?:TY|ER) -", source.head) else "{2}"
    dash = rf"[ \t\xa0]{spaces}[-–](?=\s)"
    opening = rf"[A-Z][A-Z0-9]{dash}"
    fields = re.compile(rf"\n(TY|{'|'.join(_TAGS + _MAY_NAME_PMID)}){dash}(.*(?:\n(?!{opening}).*)*)")
    record_end = re.compile(rf"\nER{dash}")
    unfinished: list[str] = []
    line, length = 0, 0  # The line before the unfinished text, and that text's length.
    for block in source.text_blocks():
        block = "\n" + block.replace("\ufeff", "")  # Joined files keep their byte-order marks.
        *ended, rest = record_end.split(block)
        if ended:
            line += sum(text.count("\n") for text in unfinished) + block.count("\n", 0, len(block) - len(rest))
            ended[0], unfinished, length = "".join([*unfinished, ended[0]]), [], 0
        for text in ended:
            yield from _gathered(fields.findall(text + "\n"))
        unfinished.append(rest[:-1])
        if (length := length + len(rest)) > RECORD_LIMIT:
            raise source.error(line + 1, TOO_LONG)
    rest = "".join([*unfinished, "\n"])
    if found := re.search(rf"\n{opening}", rest):
        problem = "the last record has no ER line: the file is cut off"
        raise source.error(line + rest.count("\n", 0, found.end()), problem)


def _gathered(fields: list[tuple[str, str]]) -> Iterator[Record]:
    record = Record()
    for tag, value in fields:
        if tag not in record:
            record[tag] = [value]
        elif tag == "TY":
            yield record
            record = Record(TY=[value])
        else:
            record[tag].append(value)
    if record:
        yield record
