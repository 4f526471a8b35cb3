"""Filtering the rows of annotation files, and merging them into each document's labels."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from gofast.corpus.annotations import gaf, gene2go, gpad, table
from gofast.corpus.annotations.annotation import Annotation
from gofast.corpus.annotations.evidence import DEFAULT_EVIDENCE, NOTHING_KNOWN, evidence_codes
from gofast.corpus.annotations.genes import Gene, gene_of
from gofast.corpus.annotations.species import taxa_of
from gofast.progress import SILENT, Progress
from gofast.reading import PathName, Source, list_files, open_source

FORMATS = (gaf, gpad, gene2go, table)  # In the order in which they are tried. Each has `recognises` and `read`.


@dataclass
class Annotations:
    """Labels by document id. Codes are as the files give them: `labelled` resolves them against a vocabulary."""

    labels: dict[str, list[str]] = field(default_factory=dict)
    decisions: dict[str, dict[str, bool]] = field(default_factory=dict)  # Codes accepted or rejected, latest last.
    genes: dict[str, Gene] = field(default_factory=dict)
    amends_documents: bool = True  # Only decisions were read, so they apply to the documents' own labels.

    @property
    def documents(self) -> list[str]:
        """The ids of the documents that have a label or a decision."""
        return list(self.labels | self.decisions)


@dataclass
class _Tally:
    kept: int = 0
    decisions: int = 0
    other_species: int = 0
    other_evidence: Counter[str] = field(default_factory=Counter)
    negated: int = 0
    no_document: int = 0

    def summary(self) -> str:
        commonest = ", ".join(f"{code} {count:,}" for code, count in self.other_evidence.most_common(5))
        unmapped = sum(count for code, count in self.other_evidence.items() if code.startswith("ECO:"))
        reasons = {
            "of other species": self.other_species,
            f"with other evidence ({commonest}{', ...' * (len(self.other_evidence) > 5)})": (
                self.other_evidence.total() - unmapped
            ),
            "with an ECO id that has no GO evidence code": unmapped,
            "with NOT": self.negated,
            "with no PMID": self.no_document,
        }
        dropped = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items() if count)
        kept = f"{self.decisions:,} decisions" if self.decisions else f"{self.kept:,} annotations"
        return f"kept {kept}; dropped {dropped}" if dropped else f"kept {kept}"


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
    passes. A NOT row is never a label. With `keep_genes`, `.genes` holds each gene's papers and codes.
    """
    taxa = frozenset(taxon for name in _listed(species) for taxon in taxa_of(name))
    allowed = evidence_codes(_listed(evidence) or DEFAULT_EVIDENCE)
    annotations = Annotations()
    for path in list_files(paths):
        with open_source(path) as source, progress.step(f"Reading {source.name}"):
            tally = _merge(_rows(source, bool(taxa)), annotations, taxa, allowed, keep_genes)
            if tally == _Tally() and not source.is_workbook and not source.head.strip():
                raise source.error(None, "the file is empty")
            progress.note(f"{source.name}: {tally.summary()}")
        annotations.amends_documents &= tally == _Tally(decisions=tally.decisions)
    annotations.amends_documents &= bool(annotations.decisions)
    for document, codes in annotations.labels.items():
        annotations.labels[document] = list(dict.fromkeys(codes))
    return annotations


def _listed(names: Iterable[str | int] | str | int) -> list[str]:
    names = [names] if isinstance(names, str | int) else names
    return [part.strip() for name in names for part in str(name).split(",") if part.strip()]


def _rows(source: Source, needs_species: bool) -> Iterable[Annotation]:
    reader = next((reader for reader in FORMATS if reader.recognises(source)), None)
    if reader is None:
        raise source.error(None, "not annotations: expected GAF, GPAD, gene2go or a table of documents and codes")
    if reader is gpad and needs_species:
        raise source.error(None, "GPAD does not give a gene's species: leave out the species filter, or use the GAF")
    rows: Iterable[Annotation] = reader.read(source)
    return rows


def _merge(
    rows: Iterable[Annotation], into: Annotations, taxa: frozenset[str], allowed: frozenset[str] | None, genes: bool
) -> _Tally:
    tally = _Tally()
    labels, other_evidence = into.labels, tally.other_evidence
    for row in rows:
        if taxa and row.taxon and row.taxon not in taxa:
            tally.other_species += 1
            continue
        gene = gene_of(row, into.genes) if genes and row.gene else None
        if gene and row.negated:
            gene.denied.add(row.code)
        elif gene and row.evidence != NOTHING_KNOWN and row.accepted is not False:
            gene.known.setdefault(row.code, set()).add(row.evidence)
        if row.accepted is not None:
            tally.decisions += 1
            for document in row.documents:
                decisions = into.decisions.setdefault(document, {})
                decisions.pop(row.code, None)
                decisions[row.code] = row.accepted
        elif row.evidence == NOTHING_KNOWN if allowed is None else row.evidence not in allowed and row.evidence:
            other_evidence[row.evidence] += 1
        elif row.negated:
            tally.negated += 1
        elif not row.documents:
            tally.no_document += 1
        else:
            tally.kept += 1
            for document in row.documents:
                labels.setdefault(document, []).append(row.code)
                if gene and row.code not in (codes := gene.papers.setdefault(document, [])):
                    codes.append(row.code)
    return tally
