"""Write one self-contained page for accepting or rejecting the suggestions for a batch of documents.

  gofast review new.nbib --model go.gofast --output batch.html

The page exports its decisions as a table, which `gofast train --annotations` merges with the earlier labels.
"""

import argparse
import sys

from gofast.cli import inputs, options
from gofast.cli.console import Console
from gofast.core.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    inputs.add_documents(parser)
    options.add_scorer(parser)
    inputs.add_labels(parser)
    parser.add_argument(
        "--top", type=int, metavar="N", help="suggestions for each document (default: ten, and every other assigned)"
    )
    parser.add_argument("-o", "--output", metavar="PAGE", help="the HTML file to write (default: standard output)")
    options.add_threads(parser)


def run(arguments: argparse.Namespace, console: Console) -> None:
    from gofast.output.review import write_review

    if arguments.output is None and sys.stdout.isatty():
        raise InputError("name the page to write, such as --output review.html")
    inputs.guard_outputs(arguments, arguments.output)
    scorer = options.load_scorer(arguments, console)
    vocabulary = scorer.label_vocabulary
    documents = inputs.load_labelled(arguments, console, vocabulary, keep_unlabelled=True)
    count = write_review(
        arguments.output,
        documents,
        scorer,
        arguments.top,
        within=arguments.within or (),
        exclude=arguments.exclude or (),
        threads=arguments.threads,
        progress=console,
    )
    console.note(f"wrote a page of {count:,} documents: open it in a browser")
