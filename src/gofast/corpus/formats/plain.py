"""Plain text: a file is one document, named after the file.

As in Annif's full-text corpora, `paper.txt` takes its codes from a `paper.tsv` or `paper.key` beside it.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from gofast.core.document import Document
from gofast.core.placeholders import is_placeholder
from gofast.corpus.formats.context import Context
from gofast.io.reading import RECORD_LIMIT, TOO_LONG, Source, clean_id, open_source

_HEADER_NEEDED = "no header names a column title, abstract or text"
_TAGGED = "this is a database's export of tagged records, which is not read: export RIS"
# What opens a line of such an export: "TI  - ", "TI: ", "%T ", "Title:" or "TITLE" alone.
_FIELD_LABEL = re.compile(
    r"""^\ *(?: (TI|T1|AB|N2|AU|A1|SO|JF|PY|YR|DO|DI|UI|AN|%[TXAJD]) [-:\ ]
              | (?i:(title|abstract|authors?|source|doi|pmid|document\ type|accession\ number))
                (?:\(s\))?\ *(?::|$) )""",
    re.MULTILINE | re.VERBOSE,
)
# One of Embase's two layouts of a table.
_ROW_FOR_EACH_FIELD = re.compile(r'(?m)^"?TITLE"?[,;\t].*\n(?:.*\n){0,30}?"?(?:ABSTRACT|AUTHOR NAMES)"?[,;\t]')
# What is plainly meant as something else must not pass as one long document.
_MISTAKES = [
    (r"!gaf-version|!gpa-version|!gpad-version|#tax_id\t", "this holds annotations, not documents: use --annotations"),
    (r"format-version:|\[Term\]|@prefix ", "this is a vocabulary, not documents: use --vocabulary"),
    (r"(?s:.*?\n)??@[A-Za-z]+\s*\{[^\s,]*,\s*\w+\s*=|@\w+\s*\{", "BibTeX is not read: export RIS"),
    (r"%0 |FN (?:Clarivate|Thomson|ISI)|<1\. ?>\n|RECORD 1\n", _TAGGED),
    (r"PMID-|TY  -", "the first record is malformed or cut off"),
    (
        r"(?:1\. (?s:.*?)\n|1: (?s:.*?)\s)PMID:\s+\d",
        'this is PubMed\'s "Abstract" or "Summary" text: save as "PubMed" format',
    ),
    (
        r"(?:(?:PMC\d++|(?:https://doi.org/)?10\.\d++/\S++)\s*+){2,}+\Z",
        "only PMIDs can be fetched, not PMC ids or DOIs",
    ),
    (r"(?:[^\t\n]++\t.*+\n*+){2,}+.*\Z", _HEADER_NEEDED),
]
_DATA_SUFFIXES = {
    ".json",
    ".jsonl",
    ".ndjson",
    ".xml",
    ".nxml",
    ".ris",
    ".nbib",
    ".medline",
    ".pubtator",
    ".obo",
    ".gaf",
}


def recognises(source: Source) -> bool:
    return True


def read(source: Source, context: Context) -> Iterator[Document]:
    if source.head.strip() and (problem := _mistake(source)):
        raise source.error(None, problem)
    blocks, length = [], 0
    for block in source.text_blocks():
        blocks.append(block)
        length += len(block)
        if length > RECORD_LIMIT:
            raise source.error(None, f"{TOO_LONG}: a file of plain text is one document")
    text = "".join(blocks).rstrip()  # Its start stays, so that offsets count from the start of the file.
    if text or not context.is_alone:
        name = re.sub(r"(?i)\.txt$", "", source.plain_name) if source.is_file else f"{context.id_prefix}1"
        subjects = subject_file(source.name) if source.is_file else None
        yield Document(
            clean_id(name), abstract="" if is_placeholder(text) else text, codes=_subjects(subjects) if subjects else ()
        )


def without_subject_files(files: list[str]) -> list[str]:
    """Leave out the files that only hold the codes of a text beside them."""
    beside = set(map(subject_file, files))
    return [file for file in files if Path(file) not in beside]


def _mistake(source: Source) -> str | None:
    if not (source.is_workbook or source.xml_root) and is_tagged(source.head):
        return _TAGGED
    if source.is_workbook or source.suffix in (".csv", ".tsv", ".tab"):
        return _HEADER_NEEDED
    if source.xml_root and (source.suffix != ".txt" or source.head.startswith("<?xml")):
        return (
            f"XML with the root <{source.xml_root}> is not PubMed's, JATS or BioC; from a reference manager, export RIS"
        )
    problem = next((problem for sign, problem in _MISTAKES if re.match(sign, source.head.lstrip())), None)
    if not problem and source.suffix in _DATA_SUFFIXES:
        return f"its content is not that of a {source.suffix} file of documents"
    return problem


def is_tagged(text: str) -> bool:
    """Whether it is made of tagged records. One paper may have a "Title:" and an "Abstract", but not several."""
    if _ROW_FOR_EACH_FIELD.search(text):
        return True
    found = _FIELD_LABEL.findall(text)
    tags = {tag for tag, _ in found if tag}
    repeated = {label for label, count in Counter(word.lower() for _, word in found if word).items() if count > 1}
    has_tags = len(tags) > 2 and not tags.isdisjoint(["TI", "T1", "%T"])
    return has_tags or len(repeated) > 2 or (len(repeated) == 2 and "title" in repeated)


def subject_file(name: str) -> Path | None:
    if not name.endswith(".txt"):
        return None
    for path in (Path(name).with_suffix(".tsv"), Path(name).with_suffix(".key")):
        if path.is_file():
            with open_source(path) as source:
                # A table of documents or results that happens to share the name has no URI in its first column.
                if path.suffix == ".key" or re.match(r"\s*(<\S+>|https?://|\Z)", source.head):
                    return path
    return None


def _subjects(path: Path) -> tuple[str, ...]:
    with open_source(path) as source:
        subjects = (line.partition("\t")[0].strip().strip("<>") for line in source.lines())
        return tuple(dict.fromkeys(filter(None, subjects)))
