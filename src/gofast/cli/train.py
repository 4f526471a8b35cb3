"""Train a model from labelled documents: one exact SVM for each code, and its threshold.

  gofast train pubmed25n0001.xml.gz --vocabulary desc2025.xml --output mesh.gofast
  gofast train papers.jsonl --annotations goa_human.gaf.gz --vocabulary go-basic.obo --output go.gofast

Labels come from --annotations, or else from the documents. A document with none is left out: it is not a negative.
A vocabulary is optional. It gives the codes their names and hierarchy, and brings old labels up to date.
"""

from argparse import ArgumentParser, Namespace

from gofast.cli.console import Console
from gofast.cli.inputs import add_documents, add_labels, add_vocabulary, load_labelled, load_vocabulary
from gofast.cli.options import add_threads, add_training, training_settings
from gofast.model.settings import TrainingSettings
from gofast.output.formats import refuse_overwriting
from gofast.saving import check_writable


def configure(parser: ArgumentParser) -> None:
    add_documents(parser)
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the model file to write")
    add_vocabulary(parser)
    add_labels(parser)
    add_training(parser)
    add_threads(parser)


def run(arguments: Namespace, console: Console) -> None:
    from gofast.model.prepared import prepare
    from gofast.model.training import finish, solve

    settings, threads = TrainingSettings(**training_settings(arguments)), arguments.threads
    refuse_overwriting(arguments.output, [*arguments.documents, *(arguments.annotations or ()), arguments.vocabulary])
    check_writable(arguments.output)
    vocabulary = load_vocabulary(arguments, console)
    prepared = prepare(load_labelled(arguments, console, vocabulary), vocabulary, settings, threads, console)
    solved = solve(prepared.X, prepared.positives, prepared.settings, threads, console)
    finish(prepared, solved, threads, console).save(arguments.output)
    console.note(f"wrote {arguments.output}")
