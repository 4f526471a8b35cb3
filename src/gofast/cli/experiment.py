"""Repeat either paper's study on your data.

Each writes a TSV file for every table, results.json and report.html. The same seed gives the same numbers.
"""

import argparse
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from gofast.cli import inputs
from gofast.cli.console import Console
from gofast.cli.options import add_threads
from gofast.cli.outputs import refuse_inputs
from gofast.core.errors import InputError

# Each is the module experiment_NAME, with `configure(parser)` and `study(arguments, console) -> Report`.
STUDIES = {
    "svm": "Srinivasan and Qiu (2007): an SVM for each code",
    "ranker": "Ruch (2006): ranking codes by their names",
}


def configure(parser: argparse.ArgumentParser) -> None:
    studies = parser.add_subparsers(title="studies", metavar="STUDY", required=True)
    for name, summary in STUDIES.items():
        module = import_module(f"gofast.cli.experiment_{name}")
        study = studies.add_parser(
            name, help=summary, description=module.__doc__, formatter_class=parser.formatter_class
        )
        inputs.add_documents(study)
        inputs.add_vocabulary(study, required=True)
        study.add_argument("-o", "--output", metavar="DIR", required=True, help="the folder to write; made if need be")
        study.add_argument("--seed", type=int, default=0, metavar="N", help="for every random choice (default: 0)")
        add_threads(study)
        study.add_argument(
            "-q", "--quiet", action="store_true", default=argparse.SUPPRESS, help="print no progress and no counts"
        )
        inputs.add_labels(study)
        module.configure(study)
        study.set_defaults(study=module.study)


def add_study_group(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    """The group for a study's own options, with the one that both have."""
    group = parser.add_argument_group("the study")
    choices = "a GO aspect, MeSH branch or root; can repeat (default: all)"
    group.add_argument("--hierarchy", action="append", metavar="NAME", help=choices)
    return group


def _guard_report(arguments: argparse.Namespace, tables: Iterable[str]) -> None:
    names = "results.json", "report.html", *(f"{name}.tsv" for name in tables)
    paths = [str(Path(arguments.output, name)) for name in names]
    refuse_inputs(arguments, [*paths, *filter(None, [getattr(arguments, "save_ranker", None)])])


def run(arguments: argparse.Namespace, console: Console) -> None:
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
