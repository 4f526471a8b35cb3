"""Writing genes' codes as GAF 2.2. They are predictions, so their evidence code is always IEA."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import date
from operator import attrgetter

from gofast import __version__
from gofast.core.errors import InputError
from gofast.core.progress import SILENT, Progress
from gofast.corpus.annotations import Gene
from gofast.genes.ranking import GeneCode
from gofast.io.reading import as_doi, as_pmid
from gofast.output.formats import Destination, open_output
from gofast.vocabulary import Vocabulary, go
from gofast.vocabulary.hierarchy import distances

_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_PMCID = re.compile(r"PMC\d+")
_DATABASE_ID = re.compile(r"[A-Z][A-Za-z_]+:[\w.:-]+")  # Such as FB:FBrf0000001, but not new.tsv:3.
_COMPLEX_TYPES = ("protein_complex", "protein-containing complex", go.PROTEIN_COMPLEX)


def require_gaf_fields(genes: Iterable[Gene], vocabulary: Vocabulary) -> None:
    """Raise InputError unless there is a value for every column that GAF requires."""
    if go.ASPECTS.keys().isdisjoint(vocabulary.hierarchies):
        raise InputError("GAF needs each code's aspect: use the Gene Ontology as the vocabulary")
    for gene in genes:
        if ":" not in gene.id:
            raise InputError(f"GAF needs the database of the gene {gene.id}: write it as DB:ID, or give --database")
        if not gene.taxon.isdecimal():
            raise InputError(f"GAF needs the species of the gene {gene.id}: give --taxon")


def write_gaf(
    ranked: Iterable[tuple[Gene, list[GeneCode]]],
    vocabulary: Vocabulary,
    path: Destination,
    assigned_by: str = "gofast",
    *,
    progress: Progress = SILENT,
) -> int:
    """Write a row for each assigned code and supporting paper, and return the number of rows.

    Those that go against a NOT or against GO's rules are left out, and counted in a note.
    """
    today = date.today()
    header = ["gaf-version: 2.2", f"generated-by: {assigned_by}", f"date-generated: {today}"]
    if _DATE.fullmatch(vocabulary.release or ""):
        header += [f"go-version: http://purl.obolibrary.org/obo/go/releases/{vocabulary.release}/go.owl"]
    header += [f"Predicted from the text of each paper by gofast {__version__}. No curator has checked these rows."]
    n_rows = 0
    left_out: Counter[str] = Counter()
    with open_output(path) as file:
        file.write("".join(f"!{_field(line)}\n" for line in header).encode())
        for gene, codes in ranked:
            require_gaf_fields([gene], vocabulary)
            database, _, accession = gene.id.partition(":")
            for found in filter(attrgetter("assigned"), codes):
                if objection := _objection(gene, found, vocabulary):
                    left_out[objection] += len(found.papers)
                    continue
                aspect = go.ASPECTS[vocabulary.hierarchy(found.code) or ""]
                relation = "part_of" if _is_complex(found.code, vocabulary) else aspect.relation
                left_out["from a retracted paper (GORULE:0000022)"] += len(found.retracted)
                for reference in (_reference(paper) for paper in found.papers if paper not in found.retracted):
                    if reference is None:
                        left_out["from a paper whose id is no PMID, DOI, PMCID or DB:ID"] += 1
                        continue
                    # IEA needs a With/From. A row is inferred from the gene's own papers, so that is the gene itself.
                    cells = [
                        *(database, accession, gene.symbol or accession, relation),
                        *(found.code, reference, "IEA", gene.id, aspect.letter),
                        *(gene.name, "", gene.type or "gene_product", f"taxon:{gene.taxon}"),
                        *(f"{today:%Y%m%d}", assigned_by, "", ""),
                    ]
                    file.write(("\t".join(map(_field, cells)) + "\n").encode())
                    n_rows += 1
    if left_out := +left_out:
        progress.note("left out of the GAF: " + ", ".join(f"{count:,} {why}" for why, count in left_out.items()))
    return n_rows


def _objection(gene: Gene, found: GeneCode, vocabulary: Vocabulary) -> str | None:
    """Why the gene may not have an electronic annotation to the code, if it may not."""
    if found.annotated == "negated":
        return "against a NOT"
    if vocabulary.hierarchy(found.code) not in go.ASPECTS:
        return "to a code in none of GO's aspects"
    if vocabulary.is_barred(found.code):
        return "to a term that GO bars from annotation"
    if found.code in go.BINDING:
        return "to binding or protein binding (GORULE:0000005)"
    if (gene.type in _COMPLEX_TYPES or gene.id.startswith("ComplexPortal:")) and _is_complex(found.code, vocabulary):
        return "of a complex to a complex (GORULE:0000039)"
    return None


def _is_complex(code: str, vocabulary: Vocabulary) -> bool:
    """A part of a complex, such as one side of the nuclear pore, need not be a complex itself."""
    return go.PROTEIN_COMPLEX in distances([code], lambda c: set(vocabulary[c].parents) - set(vocabulary[c].wholes))


def _field(text: str) -> str:
    """GAF has no quoting, so a tab or a line end must not get into a cell."""
    return " ".join(text.split())


def _reference(document: str) -> str | None:
    if pmid := as_pmid(document):
        return f"PMID:{pmid}"
    if doi := as_doi(document):
        return f"DOI:{doi.replace('|', '%7C')}"
    if _PMCID.fullmatch(document):
        return f"PMCID:{document}"
    return document if _DATABASE_ID.fullmatch(document) else None
