"""Repeat either paper's study on your data.

Each writes a TSV file for every table, results.json and report.html. The same seed gives the same numbers.
"""

from __future__ import annotations

from argparse import SUPPRESS, ArgumentParser, Namespace, _ArgumentGroup
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from gofast.cli import inputs
from gofast.cli.console import Console
from gofast.cli.options import add_threads, listed
from gofast.cli.outputs import refuse_inputs
from gofast.core.errors import InputError
from gofast.experiments.svm import settings as svm

if TYPE_CHECKING:
    from gofast.experiments.report import Report

PAPER_EVIDENCE = "TAS,IDA"

_SVM_HELP = """\
Repeat Srinivasan and Qiu's study: an SVM for each code, thresholds, feature selection and relaxed scoring.

  gofast experiment svm citations.jsonl.gz --vocabulary descriptors.tsv.gz --hierarchy A --output study
  gofast experiment svm papers.jsonl --annotations human.gaf.gz --species human --vocabulary go-basic.obo -o study

As in the paper, and unlike in other commands, annotations count only with TAS or IDA evidence, unless --evidence
says otherwise.
"""
_RANKER_HELP = """\
Repeat Ruch's study: the term matcher, the vector space, their fusion, synonyms and noun phrases.

  gofast experiment ranker citations.jsonl.gz --vocabulary descriptors.tsv.gz --output study
  gofast experiment ranker papers.jsonl --annotations human.gaf.gz --vocabulary go-basic.obo --exclude GO:0005515 -o go

The last row of table 5 is gofast's default ranker.
"""


def configure(parser: ArgumentParser) -> None:
    studies = parser.add_subparsers(title="studies", metavar="STUDY", required=True)
    for name, summary, description, add_options, run_study in (
        ("svm", "Srinivasan and Qiu (2007): an SVM for each code", _SVM_HELP, _configure_svm, _svm_study),
        ("ranker", "Ruch (2006): ranking codes by their names", _RANKER_HELP, _configure_ranker, _ranker_study),
    ):
        study = studies.add_parser(name, help=summary, description=description, formatter_class=parser.formatter_class)
        inputs.add_documents(study)
        inputs.add_vocabulary(study, required=True)
        study.add_argument("-o", "--output", metavar="DIR", required=True, help="the folder to write; made if need be")
        study.add_argument("--seed", type=int, default=0, metavar="N", help="for every random choice (default: 0)")
        add_threads(study)
        study.add_argument(
            "-q", "--quiet", action="store_true", default=SUPPRESS, help="print no progress and no counts"
        )
        inputs.add_labels(study)
        group = study.add_argument_group("the study")
        choices = "a GO aspect, MeSH branch or root; can repeat (default: all)"
        group.add_argument("--hierarchy", action="append", metavar="NAME", help=choices)
        add_options(study, group)
        study.set_defaults(study=run_study)


def _guard_report(arguments: Namespace, tables: Iterable[str]) -> None:
    names = "results.json", "report.html", *(f"{name}.tsv" for name in tables)
    paths = [str(Path(arguments.output, name)) for name in names]
    refuse_inputs(arguments, [*paths, *filter(None, [getattr(arguments, "save_ranker", None)])])


def run(arguments: Namespace, console: Console) -> None:
    from gofast.experiments.report import check_folder

    if arguments.seed < 0:
        raise InputError(f"--seed must be 0 or more; got {arguments.seed}")
    earlier = check_folder(Path(arguments.output))
    _guard_report(arguments, {"data", *earlier})
    report = arguments.study(arguments, console)
    given = "documents annotations vocabulary species evidence exclude major human_indexed skip_retracted"
    report.settings = {name: value for name in given.split() if (value := getattr(arguments, name))} | report.settings
    for what, reason in report.skipped:
        console.note(f"skipped: {what}: {reason}")
    if report.tables.keys() <= {"data"}:
        reasons = "; ".join(f"{what}: {reason}" for what, reason in report.skipped[-3:])
        raise InputError(f"the data supports none of the tables ({reasons})")
    _guard_report(arguments, report.tables)
    console.note(f"wrote {len(report.tables)} tables, results.json and {report.write(arguments.output)}")
    if left := sorted(earlier - report.tables.keys()):
        console.note(f"still there from an earlier run, and not part of this report: {'.tsv, '.join(left)}.tsv")


def _configure_svm(parser: ArgumentParser, group: _ArgumentGroup) -> None:
    evidence = parser._option_string_actions["--evidence"]
    evidence.help = f"{evidence.help} (default: {PAPER_EVIDENCE})".replace(" (the default)", "")
    defaults = svm.Settings()
    tables = "; ".join(f"{number}: {subject}" for number, subject in svm.TABLES.items())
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


def _svm_study(arguments: Namespace, console: Console) -> Report:
    from gofast.corpus.labelled import labelled
    from gofast.experiments.svm.data import default_fields, with_fields
    from gofast.experiments.svm.study import run_study
    from gofast.vocabulary import Vocabulary

    settings = svm.Settings(
        tuple(arguments.hierarchy or ()),
        listed(arguments.table) or tuple(svm.TABLES),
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


def _configure_ranker(parser: ArgumentParser, group: _ArgumentGroup) -> None:
    group.add_argument(
        "--table",
        action="append",
        metavar="N",
        help="can repeat (default: all). 2: each module; 3: the same for GO; 4: fusion; 5: synonyms and noun phrases",
    )
    group.add_argument("--tuning", type=int, default=500, metavar="N", help="most documents to tune on (default: 500)")
    group.add_argument("--test", type=int, default=1000, metavar="N", help="most documents to test on (default: 1000)")
    group.add_argument(
        "--save-ranker", metavar="FILE", help="refit the default ranker on the tuning documents, for `--ranker FILE`"
    )


def _ranker_study(arguments: Namespace, console: Console) -> Report:
    from gofast.experiments.ranker.study import Settings, run_study, split
    from gofast.lexical.ranker.tuning import tune
    from gofast.lexical.settings import save_settings

    hierarchies = tuple(arguments.hierarchy or ())
    settings = Settings(hierarchies, listed(arguments.table), arguments.tuning, arguments.test, arguments.seed)
    inputs.guard_outputs(arguments, arguments.save_ranker)
    vocabulary = inputs.load_vocabulary(arguments, console)
    assert vocabulary is not None
    documents = list(inputs.load_labelled(arguments, console, vocabulary))
    if arguments.save_ranker:
        tuning, _ = split(documents, vocabulary, settings)
        save_settings(tune(vocabulary, tuning, within=hierarchies, threads=arguments.threads), arguments.save_ranker)
    return run_study(documents, vocabulary, settings, threads=arguments.threads, progress=console)
