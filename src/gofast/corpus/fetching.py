"""Fetching from PubMed the papers that a file names."""

from collections.abc import Iterator

from gofast.corpus.annotations import gaf, gene2go, gpad, merging
from gofast.corpus.annotations.filtering import RowFilter
from gofast.corpus.formats import format_of, pmids, table
from gofast.corpus.formats.context import Context
from gofast.corpus.formats.fields import FIELDS
from gofast.corpus.formats.pubmed_cache import fetch_documents
from gofast.io.reading import PathName, find_table, list_files, open_source

__all__ = ["cited_ids", "fetch_documents"]


def cited_ids(path: PathName, *, holds_annotations: bool = False) -> Iterator[str]:
    """Yield the ids in a list, table, file of documents or annotation file, whatever a row's evidence or qualifier."""
    readers = merging.FORMATS if holds_annotations else (gaf, gpad, gene2go)
    for file in list_files(path):
        with open_source(file) as source:
            if reader := next((reader for reader in readers if reader.recognises(source)), None):
                every_row = RowFilter(taxa=frozenset(), evidence=None, keep_genes=False)
                yield from (name for row in reader.read(source, every_row) for name in row.documents)
                continue
            kind = format_of(source)
            if kind is pmids or (kind is table and find_table(source, {"pmid": FIELDS["pmid"]})):
                yield from pmids.read_pmids(source)
            else:
                yield from (document.id for document in kind.read(source, Context(id_prefix=f"{source.plain_name}:")))
