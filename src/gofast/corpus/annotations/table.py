"""Tables of documents and their codes: two bare columns, a QuickGO export, or the decisions of a review."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, dropwhile, islice

from gofast.corpus.annotations.annotation import Annotation, BadRows, is_negated
from gofast.corpus.annotations.evidence import from_eco
from gofast.corpus.annotations.filtering import RowFilter
from gofast.corpus.annotations.species import taxon_in
from gofast.corpus.annotations.verdicts import VERDICTS
from gofast.io.reading import Source, as_pmid, clean_id, unless_missing
from gofast.io.reading.cells import unguarded
from gofast.io.reading.status_columns import MarkedTable, find_marked_table, truth_in, unmarked_rows
from gofast.vocabulary.identifiers import looks_like_code, short_id

DOCUMENT_HEADERS = (
    *("document", "document id", "doc id", "pmid", "pmids", "pubmed id", "pubmed", "reference", "db reference"),
    *("paper", "papers", "article", "doc"),
)
GENE_COLUMNS = {
    "taxon": ("taxon", "taxon id", "tax id", "species", "organism"),
    "database": ("gene product db", "db"),
    "gene": ("gene product id", "db object id", "gene id", "gene", "genes", "gene product", "protein", "uniprot"),
    "symbol": ("symbol", "gene symbol", "db object symbol", "gene name"),
}
NEGATION_COLUMNS = {
    "qualifier": ("qualifier", "qualifiers", "annotated"),  # The last is in gofast's own table of genes.
    "relation": ("relation",),
    "negation": ("negation", "negated", "is negated", "not"),
}
_COLUMNS = {
    "document": (*DOCUMENT_HEADERS, "id"),
    "code": (
        *("code", "codes", "go id", "go", "mesh id", "mesh ui", "ui", "descriptor ui", "term id", "uri", "go term"),
        *("mesh", "term", "label", "labels", "subject uris", "subject", "heading", "descriptor", "class", "category"),
    ),
    "assigned": ("assigned",),  # In gofast's own suggestions.
    "evidence": ("go evidence code", "evidence code", "evidence", "eco id"),
    **NEGATION_COLUMNS,
    **GENE_COLUMNS,
}
_UNFINISHED_ID = re.compile(r"GO:[0-9]{0,6}|D0[0-9]{3,4}")
_EVIDENCE = re.compile(r"[A-Z]{2,3}|ECO:[0-9]+")  # Other tables keep a sentence in a column of that name.


def recognises(source: Source) -> bool:
    return not source.xml_root and not source.head.lstrip().startswith(("{", "[", "!", "format-version:"))


def read(source: Source, wanted: RowFilter) -> Iterator[Annotation]:
    table = find_marked_table(source, _COLUMNS, ["document", "code"], VERDICTS, lists=["code", "qualifier"])
    wanted.is_review = table is not None and table.affirms
    row = None
    for row in _named_columns(source, table, wanted) if table else _two_columns(source):
        if wanted.needs(row.taxon, row.evidence):
            yield row
        else:
            wanted.count_dropped(row.taxon, row.evidence)
    if source.ended_in_line and row and _UNFINISHED_ID.fullmatch(row.code):
        raise source.error(None, f"the last code is {row.code!r}: the file seems to be cut off")


def _named_columns(source: Source, table: MarkedTable, wanted: RowFilter) -> Iterator[Annotation]:
    bad = BadRows(source)
    n_rows = line = 0
    for line, (document, codes, assigned, evidence, *negations, taxon, database, gene, symbol), accepted in table:
        n_rows += 1
        if not document:
            bad.add(line, f"the column {table.fields['document']!r} is empty")
            continue
        if accepted is None and table.affirms:
            wanted.undecided += 1
            continue
        if accepted is None and assigned and not truth_in(source, line, table.fields["assigned"], assigned):
            wanted.unassigned += 1
            continue
        negated = any(negations) and negates(source, line, *negations)
        if negated and accepted:  # What was accepted is the NOT.
            accepted = None
        documents, evidence = documents_in(document), unless_missing(evidence).upper()
        evidence = from_eco(evidence) if accepted is None and _EVIDENCE.fullmatch(evidence) else ""
        gene, symbol = unguarded(gene), unguarded(symbol)
        if accepted is not None and not _codes_in(codes):
            source.pass_over("left out {count} decision(s) with no code", line=line)
        for code in _codes_in(codes):
            yield Annotation(
                code, documents, evidence, negated, taxon_in(taxon), database, gene or symbol, symbol, accepted=accepted
            )
    bad.report(n_rows, last_line=-1)  # The table has made sure that its last row is whole.


def negates(source: Source, line: int, qualifier: str, relation: str, negation: str) -> bool:
    """Whether the cells of NEGATION_COLUMNS say NOT."""
    if any(is_negated(cell) or cell.casefold() in VERDICTS.fails for cell in (qualifier, relation, negation)):
        return True
    return bool(unless_missing(negation)) and truth_in(source, line, "negation", negation)


def _two_columns(source: Source) -> Iterator[Annotation]:
    """A document and then its codes, with no header that gofast knows."""
    rows = unmarked_rows(source, VERDICTS)
    opening = list(islice(rows, 100))
    pairs = [cells for _, cells in opening if len(cells) > 1]
    coded = [2 * sum(any(map(_is_code, _codes_in(cells[i]))) for cells in pairs) > len(pairs) for i in (0, 1)]
    swapped = coded == [True, False]
    if any(coded):  # What stands above the first code or PMID is a title or a header.
        opening = list(dropwhile(lambda row: not _is_data(row[1]), opening))
    bad = BadRows(source)
    n_rows = line = 0
    for line, cells in chain(opening, rows):
        n_rows += 1
        document, codes, *more = [*(cells[1::-1] if swapped else cells[:2]), *cells[2:], ""]
        if len(cells) < 2 or not document:
            bad.add(line, "expected a document and a code" if document else "the document's id is empty")
        elif not all(map(_is_code, filter(None, more))):
            raise source.error(
                line, "not GAF, GPAD or gene2go, and a table of over two columns needs a header with document and code"
            )
        else:
            for code in _codes_in("|".join([codes, *more])):
                yield Annotation(code, documents_in(document))
    bad.report(n_rows, line)


def documents_in(cell: str) -> tuple[str, ...]:
    """The id in a cell, or its PMIDs if it lists several. GO's own references are not documents."""
    if cell.startswith("GO_REF:") or not unless_missing(cell):
        return ()
    if pmid := as_pmid(cell):
        return (pmid,)
    parts = [part for part in re.split(r"[|;,]", cell) if part.strip()]
    pmids = tuple(filter(None, map(as_pmid, parts)))
    return pmids if pmids and (len(pmids) == len(parts) or "PMID:" in cell) else (clean_id(unguarded(cell)),)


@lru_cache(maxsize=1 << 16)
def _codes_in(cell: str) -> tuple[str, ...]:
    """Bars and semicolons always part codes. Commas and spaces do so only between ids: a name may hold them."""
    codes = []
    for part in filter(None, map(str.strip, re.split(r"[|;]", unguarded(unless_missing(cell))))):
        words = part.replace(",", " ").split()
        codes += words if len(words) > 1 and all(map(looks_like_code, words)) else [part]
    return tuple(map(short_id, codes))


def _is_data(cells: list[str]) -> bool:
    return any(as_pmid(cell) or any(map(looks_like_code, _codes_in(cell))) for cell in cells)


def _is_code(text: str) -> bool:
    return looks_like_code(text) and not as_pmid(text)
