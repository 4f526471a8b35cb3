"""Repeat Srinivasan and Qiu's study: an SVM for each code, thresholds, feature selection and relaxed scoring.

  gofast experiment svm citations.jsonl.gz --vocabulary descriptors.tsv.gz --hierarchy A --output study
  gofast experiment svm papers.jsonl --annotations human.gaf.gz --species human --vocabulary go-basic.obo -o study

As in the paper, and unlike in other commands, annotations count only with TAS or IDA evidence, unless --evidence
says otherwise.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from gofast.cli import inputs
from gofast.cli.console import Console
from gofast.cli.experiment import add_study_group
from gofast.cli.options import listed
from gofast.experiments.svm.settings import TABLES, Settings

if TYPE_CHECKING:
    from gofast.experiments.report import Report

PAPER_EVIDENCE = "TAS,IDA"


def configure(parser: ArgumentParser) -> None:
    evidence = parser._option_string_actions["--evidence"]
    evidence.help = f"{evidence.help} (default: {PAPER_EVIDENCE})".replace(" (the default)", "")
    group, defaults = add_study_group(parser), Settings()
    tables = "; ".join(f"{number}: {subject}" for number, subject in TABLES.items())
    group.add_argument("--table", action="append", metavar="N", help=f"can repeat (default: all). {tables}")
    group.add_argument(
        "--fields",
        action="append",
        metavar="NAMES",
        help="among title, abstract, chemicals and headings (default: all four for GO, and else title,abstract)",
    )
    group.add_argument(
        "--mesh", metavar="FILE", help="MeSH descriptors, so that a heading gives words, not just its id"
    )
    for option, default, subject in (
        ("--min-documents", defaults.min_documents, "the fewest documents that a code must have"),
        ("--splits", defaults.splits, "parts that are tested in turn"),
        ("--folds", defaults.folds, "parts of each training set, for choosing thresholds"),
    ):
        group.add_argument(option, type=int, default=default, metavar="N", help=f"{subject} (default: {default})")


def study(arguments: Namespace, console: Console) -> Report:
    from gofast.corpus.labelled import labelled
    from gofast.experiments.svm.data import default_fields, with_fields
    from gofast.experiments.svm.study import run_study
    from gofast.vocabulary import Vocabulary

    settings = Settings(
        tuple(arguments.hierarchy or ()),
        listed(arguments.table) or tuple(TABLES),
        arguments.min_documents,
        arguments.splits,
        arguments.folds,
        arguments.seed,
    )
    vocabulary = inputs.load_vocabulary(arguments, console)
    assert vocabulary is not None
    if arguments.annotations:
        arguments.evidence = arguments.evidence or [PAPER_EVIDENCE]
    annotations = inputs.load_annotations(arguments, console, keep_genes=True)
    genes = annotations.genes if annotations else {}
    if len(taxa := {gene.taxon for gene in genes.values() if gene.taxon and gene.papers}) > 1:
        console.note(f"the annotations are of {len(taxa)} species, and the paper's of one: see --species")

    fields = listed(arguments.fields) or default_fields(vocabulary)
    mesh = Vocabulary.load(arguments.mesh) if arguments.mesh else None
    documents = labelled(
        with_fields(inputs.load_documents(arguments, console), fields, vocabulary, mesh),
        annotations,
        vocabulary,
        major_only=arguments.major,
        exclude=arguments.exclude or (),
        progress=console,
    )
    report = run_study(documents, vocabulary, settings, genes=genes, threads=arguments.threads, progress=console)
    report.settings = {"fields": fields, **({"mesh": arguments.mesh} if mesh else {}), **report.settings}
    return report
