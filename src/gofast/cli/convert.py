"""Write documents as gofast reads them, in its own JSON Lines or as a table.

Use it to see what a file gives, to join documents to their annotations, or to read a slow format only once.

    gofast convert pubmed25n*.xml.gz --output citations.jsonl.gz
    gofast convert papers.ris --annotations human.gaf.gz --vocabulary go-basic.obo --output papers.xlsx
"""

from argparse import ArgumentParser, Namespace

from gofast.cli import inputs
from gofast.cli.console import Console


def configure(parser: ArgumentParser) -> None:
    inputs.add_documents(parser)
    add_output(parser)
    inputs.add_vocabulary(parser, help="map the codes, and the names of headings, to this vocabulary's live ids")
    parser.add_argument("--threads", type=int, metavar="N", help="default: all cores")
    inputs.add_labels(parser)


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output; .gz and the like compress")
    parser.add_argument(
        "--format", choices=["jsonl", "tsv", "csv", "xlsx"], help="default: by the output's suffix, or else jsonl"
    )


def run(arguments: Namespace, console: Console) -> None:
    from gofast.output.documents import write_documents

    vocabulary = inputs.load_vocabulary(arguments, console)
    annotations = inputs.load_annotations(arguments, console)
    if vocabulary is not None or annotations is not None or arguments.major or arguments.exclude:
        documents = inputs.load_labelled(arguments, console, vocabulary, annotations=annotations, keep_unlabelled=True)
    else:
        documents = inputs.load_documents(arguments, console)
    write_documents(documents, arguments.output, arguments.format, progress=console)
