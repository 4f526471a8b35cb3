"""Rank codes for each gene, from the papers that are linked to it.

  gofast genes papers.jsonl --annotations human.gaf.gz --model go.gofast
  gofast genes new.nbib --links genes.tsv --annotations human.gaf.gz --model go.gofast --new --output new.gaf

The links come from --links, a table of genes and PMIDs, or else from the annotations that pass the filters. A code's
score is that of the gene's best paper. The column `annotated` says whether the gene already has the code (yes), has
a more specific one (implied), or has a NOT that covers it (negated). A paper never supports a code that
a review's decisions, given as further --annotations, reject for it.

GAF 2.2 holds the assigned codes only, as electronic annotations (IEA).
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from gofast.cli.console import Console
from gofast.cli.inputs import add_annotations, add_documents, load_annotations, load_documents
from gofast.cli.options import add_scorer, add_threads, load_scorer
from gofast.cli.outputs import guard_outputs
from gofast.core.errors import InputError
from gofast.output.formats import TABLE_FORMATS, choose_format

if TYPE_CHECKING:
    from gofast.corpus.annotations import Gene

FORMATS = (*TABLE_FORMATS, "gaf")


def configure(parser: ArgumentParser) -> None:
    add_documents(parser)
    add_scorer(parser)
    parser.add_argument(
        "--links", "--genes", action="append", metavar="FILE", help="a table of genes and their PMIDs; can repeat"
    )
    add_annotations(parser)
    group = parser.add_argument_group("output")
    group.add_argument("-o", "--output", metavar="FILE", help="write here, not to standard output")
    group.add_argument("--format", type=str.lower, choices=FORMATS, help="default: by the output's suffix, else tsv")
    group.add_argument(
        "--top", type=int, metavar="N", help="the best N codes (default: the best ten and every other assigned one)"
    )
    group.add_argument("--new", action="store_true", help="only codes that annotations do not state, imply or deny")
    group = parser.add_argument_group("GAF")
    group.add_argument("--database", metavar="DB", help="of the genes whose ids name none, such as UniProtKB")
    group.add_argument("--taxon", metavar="SPECIES", help="of the genes whose files give none (default: --species)")
    group.add_argument("--assigned-by", default="gofast", metavar="NAME", help="your group (default: gofast)")
    add_threads(parser)


def run(arguments: Namespace, console: Console) -> None:
    from gofast.genes import rank_genes
    from gofast.output.gaf import require_gaf_fields, write_gaf
    from gofast.output.genes import write_genes

    format = choose_format(arguments.output, arguments.format, FORMATS)
    guard_outputs(arguments, arguments.output)
    genes = _genes(arguments, console)
    scorer = load_scorer(arguments, console)
    if format == "gaf":
        require_gaf_fields(genes, scorer.vocabulary)
    documents = load_documents(arguments, console)
    ranked = rank_genes(
        scorer, documents, genes, arguments.top, new_only=arguments.new, threads=arguments.threads, progress=console
    )
    if format == "gaf":
        n_rows = write_gaf(ranked, scorer.vocabulary, arguments.output, arguments.assigned_by, progress=console)
        console.note(f"wrote {n_rows:,} electronic annotations")
    else:
        write_genes(ranked, arguments.output, format)


def _genes(arguments: Namespace, console: Console) -> list[Gene]:
    from gofast.corpus.annotations import read_links
    from gofast.corpus.annotations.annotation import listed
    from gofast.corpus.annotations.genes import note_decisions, with_annotations
    from gofast.corpus.annotations.species import taxa_of, taxon_in

    if not arguments.links and not arguments.annotations:
        raise InputError("say which papers are about which genes, with --annotations or --links")
    if arguments.new and not arguments.annotations:
        raise InputError("--new needs the genes' present codes: give --annotations")
    annotations = load_annotations(arguments, console, keep_genes=True) if arguments.annotations else None
    genes = list(annotations.genes.values()) if annotations else []
    if arguments.links:
        genes = with_annotations(read_links(arguments.links, arguments.species or ()).values(), genes)
        if annotations:
            note_decisions(genes, annotations.reviewed)
            matched = sum(gene.id in annotations.genes for gene in genes)
            console.note(f"found annotations for {matched:,} of {len(genes):,} linked genes")
    elif not genes and annotations and annotations.documents:
        raise InputError("the annotations name no genes: give a table of genes and PMIDs with --links")
    genes = [gene for gene in genes if gene.papers]
    if not genes:
        raise InputError("no gene is linked to a paper by a row that passes the filters for species and evidence")
    species = listed(arguments.taxon or arguments.species or ())
    taxon = taxon_in(species[0]) if len(species) == 1 and taxa_of(species) else ""
    for gene in genes:
        gene.taxon = gene.taxon or taxon
        if arguments.database and ":" not in gene.id:
            gene.id = f"{arguments.database}:{gene.id}"
    return genes
