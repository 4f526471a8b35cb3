"""Filtering the rows of annotation files, and merging them into each document's labels."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from gofast.core.progress import SILENT, Progress
from gofast.corpus.annotations import gaf, gene2go, gpad, table
from gofast.corpus.annotations.annotation import Annotation, listed
from gofast.corpus.annotations.evidence import DEFAULT_EVIDENCE, NOTHING_KNOWN, evidence_codes
from gofast.corpus.annotations.filtering import RowFilter
from gofast.corpus.annotations.genes import Gene, add_accepted, gene_of, note_decisions
from gofast.corpus.annotations.species import taxa_of
from gofast.io.reading import PathName, Source, list_files, open_source

FORMATS = (gaf, gpad, gene2go, table)  # In the order in which they are tried. Each has `recognises` and `read`.
_Labels = defaultdict[str, dict[str, None]]  # Each document's codes, as an ordered set.


@dataclass
class Annotations:
    """Labels by document id. Codes are as the files give them: `labelled` resolves them against a vocabulary."""

    labels: dict[str, list[str]] = field(default_factory=dict)
    decisions: dict[str, dict[str, bool]] = field(default_factory=dict)  # Codes accepted or rejected, latest last.
    genes: dict[str, Gene] = field(default_factory=dict)
    amends_documents: bool = True  # Only decisions were read, so they apply to the documents' own labels.
    reviewed: list[Annotation] = field(default_factory=list)  # Decisions, and NOT rows that name no gene.

    @property
    def documents(self) -> list[str]:
        """The ids of the documents that have a label or a decision."""
        return list(self.labels | self.decisions)


def read_annotations(
    paths: PathName | Iterable[PathName],
    *,
    species: Iterable[str | int] | str | int = (),
    evidence: Iterable[str] | str = DEFAULT_EVIDENCE,
    keep_genes: bool = False,
    progress: Progress = SILENT,
) -> Annotations:
    """Read and merge GAF, GPAD, gene2go and tables, each recognised by its content. Raises InputError.

    `species` are names or NCBI taxa (all by default), and `evidence` codes, groups or "all"; a row that states neither
    passes. A NOT row is never a label. With `keep_genes`, `.genes` has each gene's papers, codes and decisions.
    """
    taxa = taxa_of(species)
    allowed = evidence_codes(listed(evidence) or DEFAULT_EVIDENCE)
    annotations = Annotations()
    labels: _Labels = defaultdict(dict)
    for path in list_files(paths):
        wanted = RowFilter(taxa, allowed, keep_genes)
        with open_source(path) as source, progress.step(f"Reading {source.name}"):
            _merge(_rows(source, wanted), wanted, labels, annotations)
        progress.note(f"{source.name}: {wanted.summary()}")
        annotations.amends_documents &= wanted.is_review
    annotations.labels = {document: list(codes) for document, codes in labels.items()}
    annotations.decisions = _decisions(annotations.reviewed)
    if keep_genes:
        add_accepted(annotations.genes, annotations.reviewed)
        note_decisions(annotations.genes.values(), annotations.reviewed)
    return annotations


def _rows(source: Source, wanted: RowFilter) -> Iterable[Annotation]:
    if not source.is_workbook and not source.head.strip():
        raise source.error(None, "the file is empty")
    reader = next((reader for reader in FORMATS if reader.recognises(source)), None)
    if reader is None:
        raise source.error(None, "not annotations: expected GAF, GPAD, gene2go or a table of documents and codes")
    rows: Iterable[Annotation] = reader.read(source, wanted)
    return rows


def _merge(rows: Iterable[Annotation], wanted: RowFilter, labels: _Labels, into: Annotations) -> None:
    for row in rows:
        if row.accepted is not None and row.documents:
            wanted.decisions += 1
            into.reviewed.append(row)
            continue
        gene = _noted_gene(row, into.genes) if wanted.keep_genes and row.gene and row.accepted is None else None
        if wanted.keep_genes and not wanted.admits_evidence(row.evidence):  # Else the reader has seen to it.
            wanted.count_dropped(row.taxon, row.evidence)
        elif row.negated:
            wanted.negated += 1
            if not row.gene:  # It can only be about the paper, whichever its genes are.
                into.reviewed.append(row)
        elif not row.documents:
            wanted.no_document += 1
        else:
            wanted.kept += 1
            for document in row.documents:
                labels[document][row.code] = None
                if gene and row.code not in (codes := gene.papers.setdefault(document, [])):
                    codes.append(row.code)


def _decisions(reviewed: list[Annotation]) -> dict[str, dict[str, bool]]:
    """The later of two decisions holds, but a paper keeps a code that is accepted for any one of its genes."""
    by_gene: dict[tuple[str, str], dict[str, bool]] = {}
    for row in reviewed:
        for document in row.documents if row.accepted is not None else ():
            earlier = by_gene.pop((document, row.code), {})
            others = {gene: made for gene, made in earlier.items() if gene and row.gene}
            by_gene[document, row.code] = others | {row.gene: bool(row.accepted)}
    decisions: dict[str, dict[str, bool]] = {}
    for (document, code), made in by_gene.items():
        decisions.setdefault(document, {})[code] = any(made.values())
    return decisions


def _noted_gene(row: Annotation, genes: dict[str, Gene]) -> Gene:
    gene = gene_of(row, genes)
    if row.negated:
        gene.denied.add(row.code)
    elif row.evidence != NOTHING_KNOWN:
        gene.known.setdefault(row.code, set()).add(row.evidence)
    return gene
