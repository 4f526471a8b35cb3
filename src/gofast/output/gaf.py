"""Writing genes' codes as GAF 2.2. They are predictions, so their evidence code is always IEA."""

from collections.abc import Iterable
from datetime import date

from gofast import __version__
from gofast.corpus.annotations import Gene
from gofast.errors import InputError
from gofast.genes import GeneCode
from gofast.output.formats import Destination, open_output
from gofast.reading import as_pmid
from gofast.vocabulary import Vocabulary, go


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
) -> int:
    """Write a row for each assigned code and supporting paper, but none against a NOT. Return the number of rows."""
    today = date.today()
    header = ["gaf-version: 2.2", f"generated-by: {assigned_by}", f"date-generated: {today}"]
    header += [f"go-version: {vocabulary.release}"] * bool(vocabulary.release)
    header += [f"Predicted from the text of each paper by gofast {__version__}. No curator has checked these rows."]
    n_rows = 0
    with open_output(path) as file:
        file.write("".join(f"!{_field(line)}\n" for line in header).encode())
        for gene, codes in ranked:
            require_gaf_fields([gene], vocabulary)
            database, _, accession = gene.id.partition(":")
            for found in codes:
                aspect = go.ASPECTS.get(vocabulary.hierarchy(found.code) or "")
                if not aspect or not found.assigned or found.annotated == "negated":
                    continue
                is_complex = go.PROTEIN_COMPLEX in [found.code, *vocabulary.ancestors(found.code)]
                for paper in found.papers:
                    cells = [
                        *(database, accession, gene.symbol or accession, "part_of" if is_complex else aspect.relation),
                        *(found.code, _reference(paper), "IEA", "", aspect.letter),
                        *(gene.name, "", gene.type or "gene_product", f"taxon:{gene.taxon}"),
                        *(f"{today:%Y%m%d}", assigned_by, "", ""),
                    ]
                    file.write(("\t".join(map(_field, cells)) + "\n").encode())
                n_rows += len(found.papers)
    return n_rows


def _field(text: str) -> str:
    """GAF has no quoting, so a tab or a line end must not get into a cell."""
    return " ".join(text.split())


def _reference(document: str) -> str:
    if as_pmid(document):
        return f"PMID:{as_pmid(document)}"
    prefix = "DOI:" if document.startswith("10.") else "PMCID:" if document.startswith("PMC") else "gofast:"
    return "_".join((document if document[:4].upper() == "DOI:" else prefix + document).replace("|", " ").split())
