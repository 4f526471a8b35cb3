"""Write documents as gofast reads them, in its own JSON Lines or as a table; or their weighted words, as a matrix.

Use it to see what a file gives, to join documents to their annotations, or to read a slow format only once.

    gofast convert pubmed25n*.xml.gz --output citations.jsonl.gz
    gofast convert papers.ris --annotations human.gaf.gz --vocabulary go-basic.obo --output papers.xlsx
    gofast convert test.jsonl --format libsvm --fit-on train.jsonl --output test.txt
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING

from gofast.cli import inputs
from gofast.cli.console import Console
from gofast.cli.options import add_threads
from gofast.core.errors import InputError

if TYPE_CHECKING:
    from gofast.corpus import Document

_MATRIX_FORMATS = ("xc", "libsvm")


def configure(parser: ArgumentParser) -> None:
    inputs.add_documents(parser)
    add_output(parser, *_MATRIX_FORMATS)
    inputs.add_vocabulary(parser, help="map the codes, and the names of headings, to this vocabulary's live ids")
    add_threads(parser)
    inputs.add_labels(parser)
    group = parser.add_argument_group("matrices (--format xc or libsvm)")
    group.add_argument(
        "--fit-on", action="append", metavar="DOCS", help="for a test file: the training documents; can repeat"
    )
    group.add_argument("--weighting", metavar="SMART", help="default: atc")


def add_output(parser: ArgumentParser, *more_formats: str) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output; .gz and the like compress")
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=["jsonl", "tsv", "csv", "xlsx", *more_formats],
        help="default: by the output's suffix, or else jsonl",
    )


def run(arguments: Namespace, console: Console) -> None:
    inputs.guard_outputs(arguments, arguments.output)
    if arguments.format in _MATRIX_FORMATS:
        _write_matrix(arguments, console)
        return
    if arguments.fit_on or arguments.weighting:
        raise InputError("--fit-on and --weighting go with --format xc or libsvm")
    from gofast.output.documents import write_documents

    write_documents(_documents(arguments, console), arguments.output, arguments.format, progress=console)


def _documents(arguments: Namespace, console: Console) -> Iterator[Document]:
    vocabulary = inputs.load_vocabulary(arguments, console)
    annotations = inputs.load_annotations(arguments, console)
    if vocabulary is not None or annotations is not None or arguments.major or arguments.exclude:
        return inputs.load_labelled(arguments, console, vocabulary, annotations=annotations, keep_unlabelled=True)
    return inputs.load_documents(arguments, console)


def _write_matrix(arguments: Namespace, console: Console) -> None:
    from gofast.output.matrix import write_matrix

    write_matrix(
        _documents(arguments, console),
        arguments.output,
        arguments.format,
        fit_on=arguments.fit_on and _documents(Namespace(**vars(arguments) | {"documents": arguments.fit_on}), console),
        weighting=arguments.weighting or "atc",
        threads=arguments.threads,
        progress=console,
    )
